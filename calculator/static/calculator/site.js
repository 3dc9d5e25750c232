// Comforts only. Every page works without this file.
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
keepDrafts(); // Last, as storage may be blocked.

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
    if (!persisted) return;
    // reload() would send a POST again, and an address with a fragment would only scroll.
    location.replace(location.href.split("#")[0]);
    sessionStorage.arrival = "back_forward";
  });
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

// What is typed stays in this tab until it is saved, the page is opened anew, or its user signs out.
function keepDrafts() {
  const arrival = sessionStorage.arrival ?? performance.getEntriesByType("navigation")[0]?.type;
  const session = document.documentElement.dataset.session;
  if (sessionStorage.session && sessionStorage.session !== session) sessionStorage.clear();
  sessionStorage.session = session;
  delete sessionStorage.arrival;

  const drafts = JSON.parse(sessionStorage.drafts ?? "{}");
  const store = () => (sessionStorage.drafts = JSON.stringify(drafts));
  const saved = all("[data-saved]").map(({ dataset }) => dataset.saved);
  for (const [key, { submission }] of Object.entries(drafts)) {
    // Its token stays, so that after Back the same values are known to be a repeat.
    if (submission && saved.includes(submission)) drafts[key] = { submission };
  }

  const inAnyLanguage = (address) => new URL(address).pathname.slice(3);
  const path = inAnyLanguage(location.href);
  const staysHere = arrival === "reload" || (document.referrer && inAnyLanguage(document.referrer) === path);
  for (const form of all("[data-keeps-typing]")) {
    const key = `${path}#${form.getAttribute("id")}`;
    const keep = () => {
      drafts[key] = draftOf(form);
      store();
    };
    if (form.dataset.keepsTyping === "sent") {
      forgetPost();
      keep();
    } else if (arrival === "back_forward" || (staysHere && drafts[key]?.typed)) {
      restore(form, drafts[key] ?? {});
    } else if (drafts[key]?.typed) {
      delete drafts[key];
    }
    form.addEventListener("input", keep);
    form.addEventListener("submit", keep);
  }
  store();
}

function typedFields(form) {
  return [...form.elements].filter((field) => field.matches("[type=text]:not([data-secret]), [type=radio], [type=checkbox]:not([name^=confirm]), textarea, select"));
}

// A form that is only a button, such as "Replace the recovery key", has none: it must do what it now says.
function draftOf(form) {
  const typed = {};
  for (const field of typedFields(form)) {
    if (form.dataset.keepsTyping === "sent" || isChanged(field)) typed[field.name] = valueOf(form, field);
  }
  const { submission, seen } = form.elements;
  return typedFields(form).length ? { typed, submission: submission?.value, seen: seen?.value } : {};
}

function valueOf(form, field) {
  return field.type === "checkbox" ? field.checked : form.elements[field.name].value;
}

function isChanged(field) {
  if (field.matches("[type=radio], [type=checkbox]")) return field.checked !== field.defaultChecked;
  if (field.options) return !field.selectedOptions[0]?.defaultSelected;
  return field.value !== field.defaultValue;
}

function restore(form, { typed = {}, submission, seen }) {
  if (submission) form.elements.submission.value = submission;
  if (seen) form.elements.seen.value = seen;
  for (const field of typedFields(form)) {
    if (typed[field.name] === undefined || typed[field.name] === valueOf(form, field)) continue;
    form.elements[field.name][field.type === "checkbox" ? "checked" : "value"] = typed[field.name];
    for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }
}
