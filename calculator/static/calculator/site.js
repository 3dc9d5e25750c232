// Comforts only. Every page works without this file, and all arithmetic stays on the server.
"use strict";

const byId = (id) => document.getElementById(id);

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-print]")) print();
  if (!target.matches("[data-copy]")) return;
  const { copy, done } = target.dataset;
  try {
    await navigator.clipboard.writeText(copy);
  } catch {
    prompt(target.textContent, copy); // The clipboard needs HTTPS or localhost.
    return;
  }
  const label = (target.dataset.label ??= target.textContent);
  target.setAttribute("aria-live", "polite");
  target.textContent = done;
  setTimeout(() => (target.textContent = label), 2000);
});

// The server copes with a double click, but the first answer is the one worth seeing.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (event.timeStamp - form.dataset.sentAt < 500) event.preventDefault();
  form.dataset.sentAt = event.timeStamp;
});

byId("error-summary")?.focus();

const form = byId("plan");
if (form) updateWhileTyping(form, byId("answer"));

function updateWhileTyping(form, answer) {
  let timer;
  let request;
  let saving;

  const currentAddress = () => `${location.pathname}?${new URLSearchParams(new FormData(form))}`;

  function cancelUpdate() {
    clearTimeout(timer);
    request?.abort();
  }

  function inputChanged(event) {
    cancelUpdate();
    answer.inert = true; // The style sheet fades an inert result out.
    if (!event.isComposing) timer = setTimeout(update, 150);
  }

  async function update() {
    const { signal } = (request = new AbortController());
    const address = currentAddress();
    let fresh;
    try {
      const response = await fetch(address, { signal, headers: { "X-Live-Update": "1" } });
      if (response.ok) fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // Aborted or offline; both are handled below.
    }
    if (signal.aborted) return;
    if (fresh) show(fresh);
    else answer.textContent = form.dataset.offline;
    answer.inert = false;
    byId("announcement").textContent = (form.querySelector(".error") ?? answer.querySelector(".verdict") ?? answer).textContent;
    history.replaceState(null, "", address);
  }

  function show(fresh) {
    const swap = (id) => byId(id).replaceChildren(...fresh.getElementById(id).childNodes);
    // A name or note being written for this result outlives the update.
    saving = byId("saving") ?? saving;
    if (saving) fresh.getElementById("saving")?.replaceWith(saving);
    swap("answer");
    swap("options");
    // The inputs themselves stay, and with them the caret and the undo history.
    for (const input of form.querySelectorAll("input")) {
      swap(`${input.id}-about`);
      input.ariaInvalid = fresh.getElementById(input.id).ariaInvalid;
    }
    byId("error-summary")?.remove();
    document.title = fresh.title;
  }

  form.addEventListener("input", inputChanged);
  form.addEventListener("compositionend", inputChanged);
  form.addEventListener("submit", (event) => {
    cancelUpdate();
    if (currentAddress() !== location.pathname + location.search) return;
    // A live update has already put this query in the address, so a browser would only scroll.
    event.preventDefault();
    location.hash = "result";
    location.reload();
  });
  // Back can restore a page that was left before its update arrived.
  addEventListener("pageshow", () => answer.inert && update());
}
