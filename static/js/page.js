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

const MOST_TRIES = 10;
const LONGEST_WAIT = 10;

// Sends a form again while the server says that it did nothing and that a later try may work.
// Where the connection broke, nobody knows what was done, so only a numbered answer is sent
// again: that counts once however often it arrives.
async function fetchPatiently(address, request) {
  const isRepeatable = request.body?.has?.("_number");
  for (let tries = 1; ; tries++) {
    let seconds = tries;
    try {
      const reply = await fetch(address, request);
      const asked = Number(reply.headers.get("retry-after"));
      const isRefused = [429, 503].includes(reply.status) && asked > 0;
      const isCutOff = [502, 504].includes(reply.status);
      if (isCutOff) throw new Error("The proxy could not reach the server.");
      if (!isRefused || asked > LONGEST_WAIT || tries === MOST_TRIES) {
        if (tries > 1) document.getElementById("toast").replaceChildren();
        return reply;
      }
      seconds = asked;
      toast("The server cannot take this just now. Your answer is kept, and is being sent again.");
    } catch (error) {
      if (request.signal.aborted || !isRepeatable || tries === MOST_TRIES) throw error;
      toast("The server could not be reached. What you typed is still here, and is being sent again.");
    }
    // Spread out, so that a hall turned away together does not come back together.
    await new Promise((resolve) => setTimeout(resolve, seconds * (1000 + 500 * Math.random())));
  }
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.matches("form, button")) {
    document.getElementById("toast").replaceChildren();
    ctx.fetch = fetchPatiently;
  }
});

document.addEventListener("htmx:after:swap", () => {
  enhance(document);
  const wanted = document.querySelector("[data-focus]");
  wanted?.removeAttribute("data-focus");
  wanted?.focus();
});

document.addEventListener("htmx:error", (event) => {
  toast("The server could not be reached. What you typed is still here: try again.");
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
