// The gridworld's stage: one player for one or two agents, with painting and driving.

import { Board } from "../gridworld/board.js";
import { readFilm } from "../gridworld/film.js";
import { driveWithKeys, paintByHand } from "../gridworld/hands.js";
import { UpdatePanel, actionsRead } from "../gridworld/update.js";
import { change } from "../lab.js";
import { Player } from "../player.js";

const MOVES_A_SECOND = 6;
const root = document.getElementById("grid");
const seats = [...root.querySelectorAll(".agent")].map((element) => {
  const area = element.querySelector(".board");
  return { element, area, board: new Board(area), panel: new UpdatePanel(element) };
});
const picker = (name) => root.querySelector(`[name=${name}]:checked`).value;
const pick = (name, value) => {
  const options = [...root.querySelectorAll(`[name=${name}]`)];
  (options.find((option) => option.value === value) ?? options[0]).checked = true;
};
const isSweeping = (reel) => reel.agent.kind === "value-iteration";

const notes = new URLSearchParams(location.hash.slice(1));
const linkedFrame = /^\d+$/.test(notes.get("frame")) ? Number(notes.get("frame")) : undefined;

let film;
// These come before the player, which would otherwise take the arrow keys.
const driver = driveWithKeys(root, () => picker("mode") === "drive");
const painter = paintByHand(seats, () => picker("mode") === "paint" && picker("brush"), redraw);
const player = new Player(root);

async function load() {
  const script = document.querySelector("#grid-data script");
  if (!script) return;
  const [before, wasAtEnd, wasPlaying] = [film, player.atEnd, player.playing];
  const fresh = await readFilm(JSON.parse(script.textContent).data);
  if (!script.isConnected) return; // a newer run has arrived
  const frame = film ? undefined : linkedFrame;
  film = fresh;
  root.hidden = false;
  if (film.moves) pick("mode", "drive");
  driver.follow(film.moves);
  painter.follow(film.world);
  seats.forEach(({ element, panel }, at) => {
    element.hidden = at >= film.reels.length;
    panel.reset(film.agents[at]?.title);
  });
  root.dataset.agents = film.reels.length;
  layOut();

  const { length, marks } = film;
  const rate = film.reels.every(isSweeping) ? MOVES_A_SECOND / 2 : MOVES_A_SECOND;
  const numbers = () => film.reels.map((reel) => reel.numbers());
  const show = { length, marks, rate, glides: true, draw, describe, numbers };
  player.load(show, frame ?? (before && !wasAtEnd && !before.moves ? player.index : Infinity));
  showMode();
  if (film.moves && frame === undefined) player.glideTo(length - 2);
  else if (wasPlaying) player.play();
}

function layOut() {
  if (!film) return;
  const { width, rows } = film.world;
  // Two agents abreast need room for their cells, and for their arithmetic.
  root.classList.toggle("stacked", root.clientWidth / 2 < Math.max(26 * width, 270));
  root.classList.toggle("tall", film.reels.length === 1 && width / rows.length < 1.6);
  const projecting = document.body.classList.contains("projector");
  const height = Math.max(innerHeight * (projecting ? 0.64 : 0.52), 280);
  film.reels.forEach((_, at) => seats[at].board.layOut(film.world, height));
}

function draw(index, share) {
  const { chapter, row } = film.locate(index);
  film.reels.forEach((reel, at) => {
    const { board, panel } = seats[at];
    const step = reel.seek(chapter, row);
    board.drawTable(reel, picker("view"), painter.cells);
    if (picker("mode") === "paint") board.drawCursor(painter.cursor);
    else if (step || index === 0 || film.moves) {
      board.drawStep(reel, step, share, actionsRead(reel.agent.kind, step));
    } else board.drawRoute(reel);
    panel.show(reel, step, share, idleWords(reel, index));
  });
}

function idleWords(reel, index) {
  if (picker("mode") === "paint") return "After each stroke, it learns the new map from scratch.";
  if (index === 0) return "Nothing has been learned yet.";
  if (isSweeping(reel)) return "A sweep sets Q to E[r + γ·max Q(s′,·)].";
  if (index < film.length - 1)
    return "A new episode begins. The yellow band is the greedy route so far.";
  return "What it learned, with its greedy route in yellow.";
}

function describe(index) {
  const { chapter, row } = film.locate(index);
  const [done, total] = [film.chapters[chapter], film.chapters.at(-1)];
  const counted = (count, thing) =>
    `${count.toLocaleString("en-GB")} ${thing}${count === 1 ? "" : "s"}`;
  if (film.reels.every(isSweeping)) return `After ${counted(done, "sweep")}`;
  if (done === total) return `After ${counted(done, "episode")}`;
  return `Episode ${(done + 1).toLocaleString("en-GB")}, ${row ? `step ${row}` : "at the start"}`;
}

function redraw() {
  if (film) draw(player.index, 1);
}

function showMode() {
  const mode = picker("mode");
  root.dataset.using = mode;
  for (const bar of root.querySelectorAll("[data-mode]")) bar.hidden = bar.dataset.mode !== mode;
  // As an application, the grid gets the arrow keys that a screen reader would otherwise keep.
  const { area } = seats[0];
  area.role = mode === "watch" ? "img" : "application";
  area.tabIndex = mode === "watch" ? -1 : 0;
  if (mode === "drive" && !film.moves) player.seek(0);
}

// The frame and the view live after the #, as the server has no need of them.
function noteInAddress() {
  if (!film || player.playing) return;
  const shown = new URLSearchParams();
  if (!player.atEnd && !film.moves) shown.set("frame", player.index);
  if (picker("view") !== "q") shown.set("view", picker("view"));
  const address = new URL(location);
  address.hash = shown;
  if (address.href !== location.href) history.replaceState(null, "", address);
}

root.addEventListener("change", ({ target }) => {
  if (target.name === "mode") {
    showMode();
    if (target.value !== "drive" && film.moves) change({ moves: "" });
    if (target.value === "watch") player.seek(Infinity);
  }
  redraw();
});

root.querySelector("[data-ask]").addEventListener("click", () => {
  player.seek(player.index);
  noteInAddress();
  const { chapter, row } = film.locate(player.index);
  const form = document.getElementById("grid-question");
  const [reel] = film.reels;
  form.elements.at.value = isSweeping(reel) ? chapter : Math.max(reel.nextUpdate(chapter, row), 0);
  form.submit();
});

for (const event of ["click", "keyup", "change"]) root.addEventListener(event, noteInAddress);
root.closest("[data-bench]").addEventListener("lab:run", () => load().then(noteInAddress));

function refit() {
  layOut();
  redraw();
}
let fittedWidth;
new ResizeObserver(() => {
  if (root.clientWidth !== fittedWidth) requestAnimationFrame(refit);
  fittedWidth = root.clientWidth;
}).observe(root);
document.addEventListener("fullscreenchange", refit);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refit);

pick("view", notes.get("view"));
load();
