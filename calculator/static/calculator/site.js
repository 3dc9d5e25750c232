// Comforts only. Every page works without this file, and all arithmetic stays on the server.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

byId("error-summary")?.focus();
tellTimeZone();
fetchAfreshOnReturn();
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-copy]")) copy(target);
});
keepSubmissionTokens();
if (byId("plan")) {
  keepUnsavedName(byId("save-scenario"));
  updateWhileTyping(byId("plan"), byId("answer"), byId("calculate").dataset);
}

function tellTimeZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  document.cookie = `${document.documentElement.dataset.zoneCookie}=${zone};path=/;samesite=lax;max-age=34560000`;
  for (const { dataset } of all("[data-offer-zone]")) byId(dataset.offerZone).defaultValue = zone;
}

// Over plain HTTP, WebKit keeps a page for Back despite no-store, with its secrets and its old figures.
function fetchAfreshOnReturn() {
  addEventListener("pagehide", ({ persisted }) => {
    if (!persisted) return;
    document.body.hidden = true;
    history.replaceState(history.state, ""); // Forgets a POST, which Back would send once the page is dropped.
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    // reload() would send a POST again, and an address with a fragment would only scroll.
    location.replace(location.href.split("#")[0]);
    sessionStorage.stateOnReturn = JSON.stringify(history.state ?? {}); // Last, as storage may be blocked.
  });
}

// Back fetches a form afresh. With its first token, typing the same again is known to be a repeat.
// A form that is only a button, such as "Replace the recovery key", must do what it now says.
function keepSubmissionTokens() {
  const { stateOnReturn } = sessionStorage; // To the browser, fetchAfreshOnReturn() makes a new visit.
  delete sessionStorage.stateOnReturn;
  if (stateOnReturn) history.replaceState(JSON.parse(stateOnReturn), "");
  const isReturn = stateOnReturn || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  for (const token of all("form:has([type=text]) [name=submission]")) {
    const id = token.form.getAttribute("id");
    if (isReturn) token.value = history.state?.[id] ?? token.value;
    token.form.addEventListener("submit", () => history.replaceState({ ...history.state, [id]: token.value }, ""));
  }
}

async function copy(button) {
  const text = byId(button.dataset.copy).textContent.trim();
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt(button.textContent, text); // The clipboard needs HTTPS or localhost.
    return;
  }
  const label = (button.dataset.label ??= button.textContent);
  button.ariaLive = "polite";
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 2000);
}

function keepUnsavedName(form) {
  for (const field of all("[type=text], textarea", form)) {
    field.value = sessionStorage[field.id] ?? "";
    field.addEventListener("input", () => (sessionStorage[field.id] = field.value));
    form.addEventListener("submit", () => delete sessionStorage[field.id]);
  }
}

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
