// Updates the result and the address as the user types. All arithmetic stays on the server.
"use strict";

updateWhileTyping(byId("plan"), byId("answer"), byId("calculate").dataset);

function updateWhileTyping(form, answer, texts) {
  const inputs = all("[type=text]", form);
  const typedQuery = () => `?${new URLSearchParams(new FormData(form))}`;
  let shownSearch = location.search;
  let isDraft = false; // Whether typing made this history entry, and so may rewrite it.
  let timer, request, lastResult;

  function pointLinksAt(search) {
    for (const element of all("[data-follows-plan], #options a, link[hreflang]")) {
      const attribute = element.matches("form") ? "action" : "href";
      element.setAttribute(attribute, element.getAttribute(attribute).split("?")[0] + search);
    }
  }

  function say(text) {
    answer.replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: text }));
    answer.inert = false;
  }

  function withdrawResult() {
    clearTimeout(timer);
    request?.abort();
    answer.inert = true; // The style sheet fades an inert result out.
    document.title = texts.title;
  }

  function writeAddress(hash) {
    shownSearch = typedQuery();
    const startsDraft = !isDraft && shownSearch !== location.search;
    history[startsDraft ? "pushState" : "replaceState"](null, "", shownSearch + hash);
    isDraft ||= startsDraft;
  }

  async function update({ typing = "", isSubmit = false } = {}) {
    const { signal } = (request = new AbortController());
    const wasPassed = lastResult && Date.now() - lastResult.at < 2000;
    const slow = setTimeout(() => signal.aborted || say(texts.waiting), 500);
    const fresh = await fetch(texts.live + location.search, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(5000)]),
      headers: { "X-Typing": typing, "X-Passed": wasPassed ? lastResult.plan : "" },
    })
      .then(async (response) => response.ok && new DOMParser().parseFromString(await response.text(), "text/html"))
      .catch(() => null);
    clearTimeout(slow);
    if (signal.aborted) return;
    keepingFocusInPlace(() => show(fresh));
    const plan = byId("result")?.dataset.plan;
    if (plan) lastResult = isSubmit ? null : { plan, at: Date.now() };
    if (isSubmit) land(fresh?.getElementById("error-summary"));
    else byId("announcement").textContent = (form.querySelector(".error") ?? byId("summary") ?? answer).textContent;
    return fresh;
  }

  // The inputs themselves stay, and with them the caret and the undo history.
  function show(fresh) {
    const part = (id) => (fresh ? fresh.getElementById(id) : null);
    for (const input of inputs) {
      byId(`${input.id}_error`).replaceChildren(...(part(`${input.id}_error`)?.children ?? []));
      input.ariaInvalid = part(input.id)?.ariaInvalid ?? null;
      input.setAttribute("aria-describedby", `${input.id}_helptext ${input.id}_error`);
    }
    byId("error-summary")?.remove();
    if (!fresh) return say(texts.failed);
    answer.replaceChildren(...part("answer").children);
    answer.inert = false;
    document.title = fresh.title;
  }

  function keepingFocusInPlace(change) {
    const field = inputs.find((input) => input === document.activeElement);
    const top = field?.getBoundingClientRect().top;
    change();
    if (field) scrollBy(0, field.getBoundingClientRect().top - top);
  }

  function land(errorSummary) {
    if (errorSummary) byId("main").prepend(errorSummary);
    const target = errorSummary ?? byId("result");
    target?.focus({ preventScroll: true });
    (target ?? answer).scrollIntoView();
  }

  function inputChanged({ target, isComposing }) {
    withdrawResult();
    pointLinksAt(typedQuery());
    if (isComposing) return;
    writeAddress(location.hash);
    timer = setTimeout(() => update({ typing: target.name }), 150);
  }

  async function followAddress() {
    withdrawResult();
    pointLinksAt((shownSearch = location.search));
    isDraft = false;
    for (const input of inputs) input.value = new URLSearchParams(location.search).get(input.name) ?? "";
    const fresh = await update();
    if (fresh) for (const input of inputs) input.value = fresh.getElementById(input.id).value;
  }

  form.addEventListener("input", inputChanged);
  form.addEventListener("compositionend", inputChanged);
  // An unfinished number is pointed out once it is left, and after any click that left it has landed.
  form.addEventListener("change", () => {
    if (byId("result") && !answer.inert) return;
    withdrawResult();
    timer = setTimeout(() => update({ typing: document.activeElement.name }), 300);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    withdrawResult();
    pointLinksAt(typedQuery());
    writeAddress("#result");
    isDraft = false;
    update({ isSubmit: true });
  });
  addEventListener("popstate", () => location.search === shownSearch || followAddress());
}
