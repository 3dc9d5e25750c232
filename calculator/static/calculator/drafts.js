// Keeps what is typed into a form. It follows site.js, which forgets old drafts on every page.
"use strict";

keepDrafts();

function keepDrafts() {
  const drafts = JSON.parse(sessionStorage.drafts);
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
