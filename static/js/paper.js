// Saves a paper's answers as they are typed. Until the server has one, this browser keeps it too.

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const PATIENCE_MS = 8000;

const form = document.getElementById("paper");
const status = document.getElementById("saving");
const storeKey = `paper:${form.dataset.url}:${form.dataset.started}`;
// By question, the state of its controls that the server has not yet confirmed.
const unsaved = new Map(JSON.parse(localStorage.getItem(storeKey) ?? "[]"));
let timer = null;
let saving = Promise.resolve(true);
let isOver = false;

const questionOf = (id) => form.querySelector(`[data-question="${id}"]`);
const controlsOf = (id) => [...(questionOf(id)?.querySelectorAll("[name]") ?? [])];
const isTick = (control) => control.type === "radio" || control.type === "checkbox";

function say(text, isBad = false) {
  status.textContent = text;
  status.classList.toggle("unsaved", isBad);
}

function remember() {
  if (unsaved.size) localStorage.setItem(storeKey, JSON.stringify([...unsaved]));
  else localStorage.removeItem(storeKey);
}

function saveSoon(wait) {
  timer ??= setTimeout(save, wait);
}

// One request at a time, so that an older answer never overtakes a newer one.
function save() {
  clearTimeout(timer);
  timer = null;
  saving = saving.then(send);
  return saving;
}

async function send() {
  const sent = new Map(unsaved);
  const body = new URLSearchParams({ _csrf: form.elements._csrf.value });
  for (const control of [...sent.keys()].flatMap(controlsOf)) {
    if (!isTick(control) || control.checked) body.append(control.name, control.value);
  }
  let reply;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(form.dataset.url, { method: "POST", body, signal });
    if (response.redirected || response.status === 403) {
      say("Not saved: your log-in has changed. Reload this page; your answers are kept here.", true);
      return false;
    }
    if (response.status === 422) {
      say((await response.json()).problem, true);
      return false;
    }
    reply = await response.json();
  } catch {
    say("No connection. Your answers are kept in this browser, and will be sent when it is back.", true);
    saveSoon(RETRY_MS);
    return false;
  }
  for (const [id, state] of sent) if (unsaved.get(id) === state) unsaved.delete(id);
  remember();
  for (const [name, html] of Object.entries(reply.readings)) {
    document.getElementById(`note-${name}`).innerHTML = html;
  }
  if (reply.over) {
    isOver = true;
    location.reload();
  } else if (!unsaved.size) {
    say("All saved");
  }
  return !reply.over;
}

form.addEventListener("input", (event) => {
  const id = event.target.closest("[data-question]").dataset.question;
  unsaved.set(id, controlsOf(id).map((control) => (isTick(control) ? control.checked : control.value)));
  remember();
  if (!status.classList.contains("unsaved")) say("Saving…");
  saveSoon(PAUSE_MS);
});

// A plain post would leave the page, which with no connection would not come back.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const handsIn = event.submitter?.value === "hand-in";
  if (handsIn && !confirm("Hand in now? You cannot change your answers afterwards.")) return;
  if ((await save()) && handsIn) {
    form.querySelectorAll("[data-question] [name]").forEach((control) => (control.disabled = true));
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "_do", value: "hand-in" }));
    form.submit();
  }
});

// The server decides when the paper is over, and says so in its reply.
form.addEventListener("time-up", async function ask() {
  await save();
  if (!isOver) setTimeout(ask, 1000);
});
addEventListener("online", save);

for (const [id, state] of unsaved) {
  controlsOf(id).forEach((control, index) => (control[isTick(control) ? "checked" : "value"] = state[index]));
}
if (unsaved.size) save();
