// Updates the result and the address as the user types. All arithmetic stays on the server.
"use strict";

updateWhileTyping(byId("plan"), byId("answer"), byId("calculate").dataset);

function updateWhileTyping(form, answer, texts) {
  const inputs = all("[type=text]", form);
  const brief = byId("brief-answer");
  const changedMark = byId("scenario-changed");
  const typedQuery = () => `?${new URLSearchParams(new FormData(form))}`;
  const answers = new Map([[location.search, document.documentElement.outerHTML]]); // For Back while offline.
  let addressSearch = location.search;
  let isDraft = false; // Whether typing made this history entry, and so may rewrite it.
  let isAddressBehind = false;
  let spareWrites = 20;
  let typingIn = "";
  let timer, request;

  function writeAddress() {
    isAddressBehind = spareWrites === 0;
    if (isAddressBehind) return;
    spareWrites--;
    addressSearch = typedQuery();
    const startsDraft = !isDraft && addressSearch !== location.search;
    history[startsDraft ? "pushState" : "replaceState"](history.state, "", `${addressSearch}#result`);
    isDraft ||= startsDraft;
  }

  function pointLinks(selector, search) {
    for (const element of all(selector)) {
      const attribute = element.matches("form") ? "action" : "href";
      element.setAttribute(attribute, element.getAttribute(attribute).split("?")[0] + search);
    }
  }

  function withdrawResult(search = typedQuery()) {
    clearTimeout(timer);
    if (request?.step === "type") request.controller.abort(); // Any other still has to reach Recent.
    request = null;
    answer.inert = brief.inert = true;
    document.title = texts.title;
    pointLinks("#options a, link[hreflang], #clear-recent", search);
    pointLinks("[data-follows-plan]", typedQuery());
  }

  function say(text) {
    answer.replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: text }));
    brief.textContent = text;
    answer.inert = brief.inert = false;
  }

  async function update(step, search = typedQuery()) {
    const controller = new AbortController();
    const own = (request = { step, controller });
    timer = setTimeout(say, 500, texts.waiting);
    setTimeout(() => controller.abort(), step === "calculate" ? 30000 : 5000);
    const headers = { "X-Step": step, "X-Typing": typingIn };
    const html = await fetch(texts.live + search, { signal: controller.signal, headers })
      .then((response) => response.ok && response.text())
      .catch(() => null);
    if (request !== own) return;
    clearTimeout(timer);
    if (html) answers.set(search, html);
    const fresh = new DOMParser().parseFromString(answers.get(search) ?? "", "text/html");
    const field = inputs.find((input) => input === document.activeElement);
    const top = field?.getBoundingClientRect().top;
    show(fresh);
    if (field) scrollBy(0, field.getBoundingClientRect().top - top);
    byId("announcement").textContent = "";
    if (step === "calculate") land(fresh.getElementById("error-summary"));
    else byId("announcement").textContent = (form.querySelector(".error") ?? byId("summary") ?? answer).textContent;
  }

  // The inputs themselves stay, and with them the caret and the undo history.
  function show(fresh) {
    const take = (id) => byId(id).replaceChildren(...(fresh.getElementById(id)?.children ?? []));
    for (const input of inputs) {
      take(`${input.id}_error`);
      if (byId(`${input.id}_error`).firstChild) input.setAttribute("aria-invalid", "true");
      else input.removeAttribute("aria-invalid");
      input.setAttribute("aria-describedby", `${input.id}_helptext ${input.id}_error`);
    }
    byId("error-summary")?.remove();
    if (!fresh.getElementById("answer")) return say(texts.failed);
    take("answer");
    take("brief-answer");
    if (changedMark) changedMark.className = fresh.getElementById("scenario-changed")?.className ?? "";
    take("recent-plans");
    byId("recent").hidden = !byId("recent-plans").firstChild;
    answer.inert = brief.inert = false;
    document.title = fresh.title;
  }

  function land(errorSummary) {
    if (errorSummary) byId("main").prepend(errorSummary);
    const target = errorSummary ?? byId("result") ?? answer;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  // The mark stands until an answer says that the numbers are the saved ones.
  function markScenarioChanged() {
    if (changedMark) changedMark.className = "";
  }

  function inputChanged({ target, isComposing }) {
    markScenarioChanged();
    withdrawResult();
    if (isComposing) return;
    typingIn = target.name;
    writeAddress();
    timer = setTimeout(update, 150, "type");
  }

  form.addEventListener("input", inputChanged);
  form.addEventListener("compositionend", inputChanged);
  // An unfinished number is pointed out once it is left, and after any click that left it has landed.
  form.addEventListener("focusout", () => {
    const mayBeUnfinished = typingIn && (answer.inert || !byId("result"));
    typingIn = "";
    if (!mayBeUnfinished) return;
    withdrawResult();
    timer = setTimeout(update, 300, "type");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    withdrawResult();
    writeAddress();
    isDraft = false;
    typingIn = "";
    update("calculate");
  });
  addEventListener("popstate", () => {
    isDraft = false;
    if (location.search === addressSearch) return;
    addressSearch = location.search;
    isAddressBehind = false;
    typingIn = "";
    let values = new URLSearchParams(addressSearch);
    if (!inputs.some((input) => values.has(input.name))) values = new URLSearchParams(texts.example);
    for (const input of inputs) input.value = values.get(input.name) ?? "";
    markScenarioChanged();
    withdrawResult(addressSearch);
    update("open", addressSearch);
  });
  // Safari throws after 100 history calls in 30 seconds.
  setInterval(() => {
    spareWrites = Math.min(spareWrites + 1, 20);
    if (isAddressBehind) writeAddress();
  }, 400);

  byId("inputs").className = ""; // From here on, saving follows the fields.
  for (const input of inputs) {
    input.removeAttribute("pattern");
    if (input.value !== input.defaultValue) inputChanged({ target: input }); // Typed before this file came.
  }
}
