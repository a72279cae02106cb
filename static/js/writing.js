// Saves a written answer as it is typed. Until the server has it, the browser keeps a copy.

const PAUSE_MS = 800;
const LONGEST_WAIT_MS = 5000;

const form = document.getElementById("writing");
const { text: box, photo, _csrf: csrf } = form.elements;
const [saved, unsaved, preview, restored] = ["saved", "unsaved", "preview", "restored"].map((id) =>
  document.getElementById(id),
);
const key = form.dataset.copyKey;

let onServer = box.value;
let timer;
let waitingSince = null;
let sending = null;

// Storage may be full or switched off, and saving to the server must go on without it.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function changed() {
  withStorage((storage) => storage.setItem(key, box.value));
  saved.textContent = "Saving…";
  waitingSince ??= performance.now();
  saveIn(Math.min(PAUSE_MS, waitingSince + LONGEST_WAIT_MS - performance.now()));
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

async function save() {
  // One request at a time, so that an older text never lands after a newer one.
  if (sending) return saveIn(PAUSE_MS);
  const text = box.value;
  waitingSince = null;
  sending = new AbortController();
  const giveUp = setTimeout(() => sending.abort(), 3 * LONGEST_WAIT_MS);
  try {
    const body = new URLSearchParams({ _csrf: csrf.value, text });
    const reply = await fetch(`${form.action}/draft`, { method: "POST", body, signal: sending.signal });
    if (reply.status >= 500) throw new Error(reply.statusText);
    if (reply.ok) succeeded(text, await reply.text());
    else failed(await reply.text());
  } catch {
    failed("The server cannot be reached; trying again.");
    saveIn(LONGEST_WAIT_MS);
  } finally {
    clearTimeout(giveUp);
    sending = null;
  }
}

function succeeded(text, html) {
  onServer = text;
  preview.innerHTML = html;
  unsaved.textContent = "";
  if (box.value === text) {
    withStorage((storage) => storage.removeItem(key));
    saved.textContent = "Draft saved.";
  }
}

function failed(why) {
  const kept = withStorage((storage) => storage.getItem(key)) === box.value;
  saved.textContent = "";
  unsaved.textContent = `Not saved. ${why} ${kept ? "This browser keeps your text." : "Copy your text first."}`;
}

function restore() {
  const copy = withStorage((storage) => storage.getItem(key));
  if (copy === null) return;
  if (copy.trim() === onServer.trim()) return withStorage((storage) => storage.removeItem(key));
  const draft = onServer;
  box.value = copy;
  restored.hidden = false;
  restored.querySelector("button").addEventListener("click", () => {
    box.value = draft;
    restored.hidden = true;
    box.focus();
    changed();
  });
  changed();
}

box.addEventListener("input", changed);
form.addEventListener("submit", () => clearTimeout(timer));
photo.addEventListener("change", () => {
  const { largestMb } = photo.dataset;
  const tooLarge = photo.files[0]?.size > largestMb * 1e6;
  photo.setCustomValidity(tooLarge ? `That photo is over ${largestMb} MB. Choose a smaller one.` : "");
  photo.reportValidity();
  if (tooLarge) photo.value = "";
});
// A refused photo is dropped, so it must not go on to block handing in.
photo.addEventListener("blur", () => photo.setCustomValidity(""));
restore();
