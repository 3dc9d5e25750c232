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
if (byId("plan")) keepUnsavedName(byId("save-scenario"));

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
