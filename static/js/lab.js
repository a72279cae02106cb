// A lab's page: fetch a new run whenever a setting changes, and put it in place of the old.

import { drawFigures, showFrame, updateFigure } from "./figures.js";
import { Player } from "./player.js";

const bench = document.querySelector("[data-bench]");
const byId = (id) => document.getElementById(id);
const apparatus = byId("lab-top");

let wanted; // the latest request, until it is sent
let fetching; // settles when there is none left to send

/** Run the lab with some settings changed from those in the form. */
export function change(settings, options) {
  const query = new URLSearchParams(new FormData(byId("lab-settings")));
  for (const [name, value] of Object.entries(settings)) query.set(name, value);
  return request(`?${query}`, options);
}

/** Have a screen reader say this. */
export function announce(text) {
  byId("lab-news").textContent = text;
}

// One request is out at a time, so a dragged slider skips the values that it has already passed.
function request(address, options) {
  wanted = { url: new URL(address, location.href), ...options };
  return (fetching ??= fetchWhileWanted());
}

async function fetchWhileWanted() {
  bench.ariaBusy = "true";
  while (wanted) {
    const current = wanted;
    wanted = undefined;
    const state = await load(current);
    if (state === "waiting" && !wanted) {
      current.url.searchParams.set("waiting", 1);
      wanted = { url: current.url, quiet: current.quiet, keepForm: true };
    }
  }
  fetching = undefined;
  bench.ariaBusy = "false";
}

async function load({ url, keepForm, remember, quiet, goesUp }) {
  if (document.body.classList.contains("projector")) url.searchParams.set("projector", 1);
  let page;
  try {
    const response = await fetch(url, { headers: { "x-lab-script": "1" } });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    const notice = Object.assign(document.createElement("p"), { className: "notice bad" });
    notice.textContent = "The server could not be reached. Press Run to try again.";
    byId("toast").replaceChildren(notice);
    return "stopped";
  }
  byId("toast").replaceChildren();
  const status = page.getElementById("lab-status");
  // Anything but a lab's page, such as the log-in form, is for the browser to show.
  if (!status) return location.assign(url);

  const { state } = status.dataset;
  const isDue = (region) => {
    if (region === status) return true;
    if (region.id === "lab-settings" && keepForm) return false;
    if (state !== "waiting") return state === "done";
    // While it polls, the rest of the page is left alone, so that it can still be used.
    return url.searchParams.has("waiting")
      ? region.id === "lab-progress"
      : !region.matches(".outcome");
  };
  if (state !== "stopped") setAddress(status.dataset.url, url, remember);
  await swap([...page.querySelectorAll("[data-region]")].filter(isDue));
  if (state === "done" ? !quiet : state !== bench.dataset.state) announce(newsOf(state));
  bench.dataset.state = state;
  if (state === "done") bench.dispatchEvent(new Event("lab:run"));
  if (goesUp && state !== "stopped") {
    scrollTo(0, 0);
    if (!apparatus.contains(document.activeElement)) apparatus.focus({ preventScroll: true });
  }
  // The setting that was refused may be a long way down the page.
  const refusal = status.querySelector(".bad");
  if (refusal?.getBoundingClientRect().top < 0) byId("toast").append(refusal);
  return state;
}

function newsOf(state) {
  if (state === "waiting") return "Running.";
  const where = state === "done" ? bench : byId("lab-status");
  const notices = [...where.querySelectorAll("[data-news]")].map((notice) => notice.textContent);
  const results = [...where.querySelectorAll("[data-result]")].map((result) => {
    const name = result.parentNode.firstElementChild;
    const column = result.closest("table")?.rows[0].cells[result.cellIndex];
    const label = [name, column].flatMap((heading) => heading?.textContent.trim() ?? []);
    return `${label.join(", ")}: ${result.textContent}.`;
  });
  return [...notices, ...results].join(" ");
}

function setAddress(canonical, asked, remember) {
  const address = new URL(canonical, location.href);
  if (asked.searchParams.has("projector")) address.searchParams.set("projector", 1);
  address.hash = remember ? "" : location.hash;
  history[remember ? "pushState" : "replaceState"](null, "", address);
}

async function swap(regions) {
  const focused = document.activeElement;
  const preventScroll = !focused.matches(":focus-visible");
  const drawing = [];
  for (const region of regions) {
    const old = byId(region.id);
    for (const { id } of old.querySelectorAll("details[id][open]")) {
      region.querySelector(`#${id}`)?.setAttribute("open", "");
    }
    // A chart that is already drawn takes the new numbers, which is quicker and does not flicker.
    const kept = [...region.querySelectorAll("[data-figure] > figure.plot")].flatMap((fresh) => {
      const drawn = old.querySelector(
        `[data-figure="${fresh.parentNode.dataset.figure}"] > figure`,
      );
      const heightOf = (figure) => figure?.querySelector(".plot-area").style.height;
      if (heightOf(drawn) !== heightOf(fresh)) return [];
      fresh.replaceWith(drawn);
      return [[drawn, fresh]];
    });
    old.replaceWith(region);
    drawing.push(...kept.map((pair) => updateFigure(...pair)), enhance(region));
  }
  if (!focused.isConnected) (byId(focused.id) ?? apparatus).focus({ preventScroll });
  await Promise.all(drawing);
}

async function enhance(root) {
  root.querySelectorAll("[data-slides]").forEach(followField);
  const films = [...root.querySelectorAll("[data-film]")].map(mountFilm);
  await Promise.all([drawFigures(root), ...films]);
}

function followField(slider) {
  const [top, bottom = 1] = byId(slider.dataset.slides).value.split("/");
  slider.value = top / bottom;
}

async function mountFilm(root) {
  const film = JSON.parse(root.querySelector("script").textContent);
  const { captions, rate, opens } = film;
  const { draw, numbers } = await frames(root, film);
  root.ariaLabel = root.querySelector("h2, figcaption")?.textContent ?? root.ariaLabel;
  const { length } = captions;
  const show = { length, rate, draw, numbers, describe: (index) => captions[index] };
  new Player(root).load(show, opens < 0 ? length + opens : opens);
}

/** A film's frames are those of its chart, or else are drawn by the lab's own script. */
async function frames(root, { data, tables }) {
  const stage = root.querySelector("[data-stage]");
  const chart = stage.querySelector("figure.plot");
  if (chart) return { draw: (index) => showFrame(chart, index), numbers: (at) => [tables[at]] };
  const script = await import(`./labs/${bench.dataset.bench}.js`);
  return script[root.dataset.film](stage, data);
}

function submit(form, submitter) {
  const query = new URLSearchParams(new FormData(form, submitter));
  if (form.id === "lab-settings") request(`?${query}`, { keepForm: true });
  else follow(form, `?${query}`);
}

/** Go where a link or form leads. With `data-lab="top"`, the eye and the keyboard go up too. */
function follow(control, address) {
  request(address, { remember: true, goesUp: control.dataset.lab === "top" });
}

bench.addEventListener("input", ({ target }) => {
  if (!target.dataset.slides) return;
  byId(target.dataset.slides).value = target.value;
  submit(target.form);
});

bench.addEventListener("change", ({ target }) => {
  if (target.form?.id !== "lab-settings" || target.dataset.slides) return;
  target.form.querySelectorAll("[data-slides]").forEach(followField);
  submit(target.form);
});

bench.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-lab]")) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.closest("#projector")) {
    event.preventDefault();
    toggleProjector();
  }
  const link = event.target.closest("a[data-lab]");
  if (!link) return;
  event.preventDefault();
  follow(link, link.href);
});

function toggleProjector() {
  const on = document.body.classList.toggle("projector");
  // A browser may refuse the full screen, and the page is as useful without.
  if (on) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  // With the player in focus, a presenter's clicker works at once.
  request(byId("lab-status").dataset.url).then(() => {
    if (on) bench.querySelector(".film")?.focus({ preventScroll: true });
  });
}

addEventListener("popstate", () => {
  document.body.classList.toggle("projector", new URL(location).searchParams.has("projector"));
  request(location.href);
});

enhance(bench);
if (bench.dataset.state === "waiting") {
  const url = new URL(location);
  url.searchParams.set("waiting", 1);
  request(url, { keepForm: true });
}
