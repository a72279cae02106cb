// A paper's page: its answers are saved as they are typed, until the server says that it is over.

import { autosave } from "./autosave.js";

// Short, since the clock may end at any moment.
const LONGEST_WAIT_MS = 600;

const form = document.getElementById("paper");
let isOver = false;

const save = autosave(form, LONGEST_WAIT_MS, (reply) => {
  for (const [name, html] of Object.entries(reply.readings)) {
    document.getElementById(`note-${name}`).innerHTML = html;
  }
  document.getElementById("elsewhere").hidden = !reply.elsewhere;
  isOver = reply.over;
  if (isOver) location.reload();
});

// A plain post would leave the page, which with no connection would not come back.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const handsIn = event.submitter?.value === "hand-in";
  if (handsIn && !confirm("Hand in now? You cannot change your answers afterwards.")) return;
  if ((await save()) && handsIn && !isOver) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "_do", value: "hand-in" }));
    form.submit();
  }
});

form.addEventListener("time-up", async function ask() {
  await save();
  if (!isOver) setTimeout(ask, 1000);
});
