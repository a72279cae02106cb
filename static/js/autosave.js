// Saves a form as it is filled in. Until the server has the answers, this browser keeps them too.
// The field `_base` holds them as last saved from here: see app/services/drafting.py.

const PAUSE_MS = 600;
const RETRY_MS = 3000;
const PATIENCE_MS = 10000;

const isTick = (control) => control.type === "radio" || control.type === "checkbox";
const stateOf = (control) => (isTick(control) ? control.checked : control.value);

function wasTouched(control) {
  if (!control.options) return stateOf(control) !== (isTick(control) ? control.defaultChecked : control.defaultValue);
  return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
}

// Storage may be full or switched off, and saving to the server must go on without it.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// Each page keeps its own copy, under a key that ends in when it was opened. Oldest first.
export const copiesOf = (copyKey) =>
  withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(copyKey)).sort()) ?? [];

// Saves at a pause in the typing, or after `longestWaitMs` without one, then calls
// `onSaved(reply, isLatest)`. Returns a function that saves now, and says whether all is saved.
export function autosave(form, longestWaitMs, onSaved) {
  const { _base: base, _csrf: csrf } = form.elements;
  const { url, copyKey } = form.dataset;
  const leftBehind = copiesOf(copyKey);
  const ownKey = `${copyKey}:${Date.now()}:${Math.random()}`;
  const status = document.getElementById("saving");
  const controls = [...form.querySelectorAll("[name]:not(button, [type=hidden], [type=file])")];
  // What was sent and not confirmed. The server may or may not have it, so it goes again before
  // anything newer: only then is the base known.
  let unconfirmed = null;
  let timer;
  let deadline = null;
  let saving = Promise.resolve(true);

  function answers() {
    const fields = [...new FormData(form)].filter(([, value]) => typeof value === "string");
    return String(new URLSearchParams(fields.filter(([name]) => name !== base.name && name !== csrf.name)));
  }

  function say(text, isBad = false) {
    // Only trouble interrupts a screen reader while its user types.
    status.setAttribute("aria-live", isBad ? "polite" : "off");
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("unsaved", isBad);
  }

  function remember() {
    const states = controls.map((control) => [control.name, stateOf(control)]);
    const copy = JSON.stringify({ states, base: base.value, unconfirmed });
    return withStorage((storage) => storage.setItem(ownKey, copy) ?? true);
  }

  function fail(why) {
    say(`Not saved. ${why} ${remember() ? "This browser keeps what you typed." : "Copy what you typed."}`, true);
    return false;
  }

  function changed() {
    remember();
    if (!status.classList.contains("unsaved")) say("Saving…");
    deadline ??= performance.now() + longestWaitMs;
    saveIn(Math.min(PAUSE_MS, deadline - performance.now()));
  }

  function saveIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(save, milliseconds);
  }

  // One request at a time, so that an older answer never overtakes a newer one.
  function save() {
    clearTimeout(timer);
    deadline = null;
    saving = saving.then(send);
    return saving;
  }

  async function send() {
    const sent = (unconfirmed ??= answers());
    const body = new URLSearchParams(sent);
    for (const field of [base, csrf]) body.set(field.name, field.value);
    remember();
    let reply;
    try {
      const response = await fetch(url, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
      if (response.redirected || response.status === 403) return fail("Your log-in has run out: reload the page.");
      reply = response.status === 413 ? { problem: "That is too long." } : await response.json();
    } catch {
      saveIn(RETRY_MS);
      return fail("No connection; trying again.");
    }
    unconfirmed = null;
    const isLatest = sent === answers();
    if (reply.problem) return isLatest ? fail(reply.problem) : send();
    base.value = reply.base;
    if (isLatest) {
      withStorage((storage) => storage.removeItem(ownKey));
      say("Saved");
    } else {
      changed();
    }
    onSaved(reply, isLatest);
    return isLatest && !takeUpCopy();
  }

  // Puts in the form what another page left unsent, if any did. That replaces the form's answers,
  // so they must be saved first; the server then merges the two.
  function takeUpCopy() {
    const key = leftBehind.shift();
    if (!key) return false;
    const copy = withStorage((storage) => JSON.parse(storage.getItem(key)));
    if (!copy?.states) return takeUpCopy();
    for (const name of new Set(controls.map((control) => control.name))) {
      const group = controls.filter((control) => control.name === name);
      const states = copy.states.filter(([kept]) => kept === name);
      if (states.length !== group.length) continue;
      group.forEach((control, index) => (control[isTick(control) ? "checked" : "value"] = states[index][1]));
    }
    ({ base: base.value, unconfirmed } = copy);
    withStorage((storage) => storage.removeItem(key));
    changed();
    return true;
  }

  // Something may have been typed before this script arrived.
  if (controls.some(wasTouched)) changed();
  else takeUpCopy();
  form.addEventListener("input", (event) => controls.includes(event.target) && changed());
  addEventListener("online", save);
  return async () => (await save()) || (unconfirmed === null && save());
}
