// Comforts only. Every page works without this file.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

byId("error-summary")?.focus();
tellTimeZone();
fetchAfreshOnReturn();
followSigningOut();
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-copy]")) copy(target);
});
forgetOldDrafts(); // Last, as storage may be blocked.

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
    forgetPost();
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) fetchAfresh();
  });
}

// Another tab may show a key or a ledger of the person who has just signed out.
function followSigningOut() {
  const { visit } = document.documentElement.dataset;
  const tabs = new BroadcastChannel("visit");
  tabs.postMessage(visit);
  tabs.onmessage = ({ data }) => data !== visit && fetchAfresh();
}

// reload() would send a POST again, and an address with a fragment would only scroll.
function fetchAfresh() {
  document.body.hidden = true;
  history.replaceState(null, "", location.href.split("#")[0]);
  location.replace(location.href);
}

// Back, Forward and reload then fetch this address, and neither send the form again nor show an error.
function forgetPost() {
  history.replaceState(history.state, "");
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
  button.setAttribute("aria-live", "polite");
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 2000);
}

// What is typed stays in this tab until it is saved or cleared, or its user signs out.
function forgetOldDrafts() {
  const { visit } = document.documentElement.dataset;
  if (sessionStorage.visit !== visit) sessionStorage.clear();
  sessionStorage.visit = visit;

  const drafts = JSON.parse(sessionStorage.drafts ?? "{}");
  const saved = all("[data-saved]").flatMap(({ dataset }) => dataset.saved.split(" "));
  for (const [key, { submission, name }] of Object.entries(drafts)) {
    if (saved.includes(submission ?? name)) delete drafts[key];
  }
  sessionStorage.drafts = JSON.stringify(drafts);
}
