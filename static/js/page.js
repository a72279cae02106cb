// What every page shares: figures, focus after a swap, clocks and copy buttons.

async function enhance(root) {
  if (root.querySelector("figure.plot")) {
    (await import("./figures.js")).drawFigures(root);
  }
}

function toast(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad" });
  notice.textContent = message;
  document.getElementById("toast").replaceChildren(notice);
}

// The server keeps the real time; this only counts down from what it said.
function runClock(clock) {
  const end = performance.now() + clock.dataset.seconds * 1000;
  const timer = setInterval(show, 500);
  function show() {
    const left = Math.max(0, Math.ceil((end - performance.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (left === 0) {
      clearInterval(timer);
      clock.dispatchEvent(new Event("time-up", { bubbles: true }));
    }
  }
  show();
}

document.addEventListener("htmx:before:request", () => {
  document.getElementById("toast").replaceChildren();
});

document.addEventListener("htmx:after:swap", () => {
  enhance(document);
  const wanted = document.querySelector("[data-focus]");
  wanted?.removeAttribute("data-focus");
  wanted?.focus();
});

document.addEventListener("htmx:error", (event) => {
  if (event.detail.error?.name !== "AbortError") {
    toast("The server could not be reached. What you typed is still here: try again.");
  }
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard is there only over HTTPS or on this machine.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  }
});

const zone = document.querySelector("select[data-guess-zone]");
const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && [...zone.options].some((option) => option.value === here)) zone.value = here;

document.querySelectorAll(".clock[data-seconds]").forEach(runClock);
document.querySelector("[data-focus]")?.focus();
document.querySelector("[data-focus]")?.removeAttribute("data-focus");
enhance(document);
