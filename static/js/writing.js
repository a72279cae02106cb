// A written answer's page: it is saved and previewed as it is typed.

import { autosave } from "./autosave.js";

const LONGEST_WAIT_MS = 4000;

const form = document.getElementById("writing");
const { text: box, photo, _base: base } = form.elements;
let isSettled = false;

const save = autosave(form, LONGEST_WAIT_MS, (reply, isLatest) => {
  document.getElementById("preview").innerHTML = reply.preview;
  if (isLatest && reply.text !== reply.base) {
    box.value = base.value = reply.text;
    document.getElementById("elsewhere").hidden = false;
  }
});

// A save that is under way moves the base, so the form waits for it.
form.addEventListener("submit", async (event) => {
  if (isSettled) return;
  event.preventDefault();
  const text = box.value;
  await save();
  if (box.value !== text) return;
  isSettled = true;
  form.requestSubmit(event.submitter);
  isSettled = false;
});

photo.addEventListener("change", () => {
  const { largestMb } = photo.dataset;
  const tooLarge = photo.files[0]?.size > largestMb * 1e6;
  photo.setCustomValidity(tooLarge ? `That photo is over ${largestMb} MB. Choose a smaller one.` : "");
  photo.reportValidity();
  if (tooLarge) photo.value = "";
});
// A refused photo is dropped, so it must not go on to block handing in.
photo.addEventListener("blur", () => photo.setCustomValidity(""));
