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
function keepDrafts() {
  const { visit } = document.documentElement.dataset;
  if (sessionStorage.visit !== visit) sessionStorage.clear();
  sessionStorage.visit = visit;

  const drafts = JSON.parse(sessionStorage.drafts ?? "{}");
  const saved = all("[data-saved]").flatMap(({ dataset }) => dataset.saved.split(" "));
  for (const [key, { submission, name }] of Object.entries(drafts)) {
    if (saved.includes(submission ?? name)) delete drafts[key];
  }
  sessionStorage.drafts = JSON.stringify(drafts);
  for (const form of all("[data-draft]")) keepDraft(form, drafts);
}

// A draft has the values that the user gave, and the `submission` and `seen` of the form that they were typed into.
function keepDraft(form, drafts) {
  const { draft: name, period, about } = form.dataset;
  const wasSent = "sent" in form.dataset;
  const blank = tokensOf(form);
  const notice = byId("draft-notice").content.firstElementChild.cloneNode(true);
  const subject = () => name + (about ? new URLSearchParams(new FormData(byId(about))) : "");
  // A refused draft is kept under no period, so that it follows the user to one that has room.
  const ownKey = () => (draft.wasRefused ? subject() : `${subject()} ${period}`);

  let key = [`${subject()} ${period}`, subject()].find((each) => drafts[each]);
  const sentHere = wasSent && Object.values(drafts).find((each) => each.submission === blank.submission);
  let draft = { name, typed: {}, ...structuredClone(drafts[key] ?? sentHere) };
  if (draft.period !== period) delete draft.typed.date;
  draft.period = period;

  function store() {
    delete drafts[key];
    key = ownKey();
    if (Object.keys(draft.typed).length) drafts[key] = draft;
    sessionStorage.drafts = JSON.stringify(drafts);
  }

  function note(field) {
    if (wasSent || isChanged(field)) draft.typed[field.name] = valueOf(form, field);
    else delete draft.typed[field.name];
    Object.assign(draft, tokensOf(form));
  }

  function clear() {
    draft = { name, period, typed: {} };
    form.reset();
    setTokens(form, blank);
    notice.remove();
    store();
  }

  if (wasSent) {
    forgetPost();
    draft.wasRefused ||= Boolean(byId("error-summary"));
  }
  typedFields(form).filter(isChanged).forEach(note); // Typed before this file came.
  if (restore(form, draft.typed)) {
    if (!wasSent) setTokens(form, draft);
    form.before(notice);
  }
  store();

  form.addEventListener("input", ({ target }) => {
    if (typedFields(form).includes(target)) note(target);
    store();
  });
  form.addEventListener("submit", () => {
    Object.assign(draft, tokensOf(form));
    store();
  });
  notice.querySelector("button").addEventListener("click", () => {
    clear();
    typedFields(form)[0].focus();
  });
  form.querySelector("[data-cancels]")?.addEventListener("click", clear);
  if (about) addEventListener("pagehide", store); // Its subject may have changed.
}

function tokensOf({ elements }) {
  return { submission: elements.submission?.value, seen: elements.seen?.value };
}

function setTokens({ elements }, { submission, seen }) {
  if (submission) elements.submission.value = submission;
  if (seen) elements.seen.value = seen;
}

function typedFields(form) {
  return all("[type=text]:not([data-secret]), [type=radio], [type=checkbox]:not([name^=confirm]), textarea, select", form);
}

function valueOf(form, field) {
  return field.type === "checkbox" ? field.checked : form.elements[field.name].value;
}

function isChanged(field) {
  if (field.matches("[type=radio], [type=checkbox]")) return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
  return field.value !== field.defaultValue;
}

// Says whether that changed anything. Whatever it fills in is unfolded.
function restore(form, typed) {
  const differing = typedFields(form).filter((field) => field.name in typed && typed[field.name] !== valueOf(form, field));
  for (const field of differing) {
    form.elements[field.name][field.type === "checkbox" ? "checked" : "value"] = typed[field.name];
    for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }
  return differing.length > 0;
}
