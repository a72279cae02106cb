// Draws one agent's grid: the table on one canvas, and what moves on another above it.

import { brief } from "../labs/numbers.js";
import { greedyActions } from "./film.js";
import { css, mix, readPalette } from "./ink.js";

const OFFSETS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
]; // up, right, down, left, as [x, y]
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const LARGEST_CELL = 190;
const TRAIL = 40;
const WHITE = [255, 255, 255];

export class Board {
  #area;
  #below;
  #above;
  #drawn = [];

  constructor(area) {
    this.#area = area;
    [this.#below, this.#above] = [...area.querySelectorAll("canvas")].map((canvas) =>
      canvas.getContext("2d"),
    );
  }

  /** Fit the canvases to the space and the colours in force, and forget what was drawn. */
  layOut(world, mostHeight) {
    this.world = world;
    this.palette = readPalette(this.#area);
    this.font = getComputedStyle(this.#area).fontFamily;
    const { width, cells } = world;
    const height = cells.length / width + (world.wind.some(Boolean) ? 0.45 : 0);
    const fits = Math.min(this.#area.clientWidth / width, mostHeight / height, LARGEST_CELL);
    this.size = Math.max(Math.floor(fits), 4);
    for (const pen of [this.#below, this.#above]) {
      pen.canvas.width = Math.round(this.size * width * devicePixelRatio);
      pen.canvas.height = Math.round(this.size * height * devicePixelRatio);
      pen.canvas.style.width = `${this.size * width}px`;
      pen.scale(devicePixelRatio, devicePixelRatio);
      Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
      Object.assign(pen, { lineJoin: "round", lineCap: "round" });
    }
    const best = (_, state) => Math.max(...world.optimal.subarray(4 * state, 4 * state + 4));
    this.scale = Math.max(...cells.map(best).map(Math.abs)) || 1;
    this.#drawn = [];
    this.#drawWind();
  }

  cellAt({ clientX, clientY }) {
    const { left, top } = this.#above.canvas.getBoundingClientRect();
    const column = Math.floor((clientX - left) / this.size);
    const state = Math.floor((clientY - top) / this.size) * this.world.width + column;
    const inside = column >= 0 && column < this.world.width && state in this.world.cells;
    return inside ? state : undefined;
  }

  /** Redraw the cells that have changed. `cells` differs from the world's while it is painted. */
  drawTable(reel, view, cells = this.world.cells) {
    cells.forEach((letter, state) => {
      const values = reel.values(state);
      const now = [letter, view, view === "visits" && reel.visitsTo(state), ...values];
      if (this.#drawn[state]?.every((part, at) => part === now[at])) return;
      this.#drawn[state] = now;
      this.#inCell(this.#below, state, (pen) => {
        if ("S.F".includes(letter)) this.#drawFloor(pen, reel, state, values, view);
        else this.#drawFeature(pen, letter);
        this.#outline(pen, letter === "S");
      });
    });
  }

  /** Draw the agent `share` of the way through a step, with the entries read and written lit. */
  drawStep(reel, step, share, reads) {
    const pen = this.#clear();
    if (!step) return this.#drawAgent(this.#centre(this.world.start));
    const trail = reel.trail(step, step.moved ? TRAIL : 1000);
    const [from, to] = trail.at(-1).map((state) => this.#centre(state));
    const along = step.moved && !step.over ? share : 1;
    const place = from.map((part, axis) => part + (to[axis] - part) * along);
    trail.forEach((move, at) => {
      const last = at === trail.length - 1;
      const ends = [this.#centre(move[0]), last ? place : this.#centre(move[1])];
      this.#line(ends, css(this.palette.ink, (0.25 * (at + 1)) / trail.length), 0.04);
    });
    if (step.updated && !step.over) {
      for (const action of reads) this.#light(pen, step.nextState, action, this.palette.target);
      const written = share < 1 ? this.palette.old : this.palette.new;
      this.#light(pen, step.state, step.action, written);
    }
    return this.#drawAgent(place);
  }

  /** Draw where the arrows lead from the start, without slipping. */
  drawRoute(reel) {
    this.#clear();
    const { cells, landing, start } = this.world;
    const route = [start];
    for (let state = start; "S.F".includes(cells[state]); route.push(state)) {
      state = landing[4 * state + greedyActions(reel.values(state))[0]];
      if (route.includes(state)) break;
    }
    const points = route.map((state) => this.#centre(state));
    // Broad and faint, like a highlighter, so that the numbers under it can still be read.
    this.#line(points, css(this.palette.route, 0.38), 0.3);
    this.#drawAgent(points.at(-1));
  }

  /** Frame the cell that the keyboard would paint, if any. */
  drawCursor(state) {
    const pen = this.#clear();
    if (state === undefined) return;
    this.#inCell(pen, state, () => {
      pen.beginPath();
      pen.rect(2 - this.size / 2, 2 - this.size / 2, this.size - 4, this.size - 4);
      this.#strokeWithHalo(pen, this.palette.ink);
    });
  }

  #clear() {
    const pen = this.#above;
    pen.clearRect(0, 0, pen.canvas.width / devicePixelRatio, pen.canvas.height / devicePixelRatio);
    return pen;
  }

  #drawFloor(pen, reel, state, values, view) {
    const { size, palette } = this;
    const best = Math.max(...values);
    const greedy = greedyActions(values);
    const arrows = greedy.length < 4 ? greedy : [];
    if (view === "q") {
      values.forEach((value, action) => {
        this.#triangle(pen, action);
        pen.fillStyle = css(this.#shade(value));
        pen.fill();
        pen.strokeStyle = css(palette.paper, 0.55);
        if (size >= 20) pen.stroke();
        const [x, y] = OFFSETS[action];
        const weight = arrows.includes(action) ? 700 : 400;
        if (size >= 58)
          this.#text(pen, brief(value, size < 160 ? 2 : 3), x * 0.305, y * 0.35, 0.145, weight);
      });
      for (const action of arrows) this.#arrow(pen, action, size >= 58 ? 0.1 : 0.2);
    } else if (view === "values") {
      this.#fill(pen, this.#shade(best), brief(best));
    } else if (view === "policy") {
      this.#fill(pen, this.#shade(best));
      for (const action of arrows) this.#arrow(pen, action, 0.3);
    } else if (view === "visits") {
      const visits = reel.visitsTo(state);
      const share = Math.sqrt(visits / reel.mostVisits);
      this.#fill(pen, mix(palette.floor, palette.gain, share), brief(visits));
    } else if (this.world.reachable[state]) {
      const gap = reel.gap(state);
      this.#fill(pen, this.#shade(-gap), brief(gap));
    } else {
      this.#fill(pen, palette.floor);
    }
  }

  /** Strong at the best value there is, with a little room left for anything beyond it. */
  #shade(value) {
    const size = Math.abs(value) / this.scale;
    const share = size <= 1 ? 0.7 * size ** 0.8 : 1 - 0.3 / size;
    return mix(this.palette.floor, value < 0 ? this.palette.loss : this.palette.gain, share);
  }

  #drawFeature(pen, letter) {
    const { palette, size } = this;
    this.#fill(pen, { "#": palette.wall, G: palette.goal }[letter] ?? palette.pit);
    const word = { G: "goal", H: "pit", C: "cliff" }[letter];
    if (word && size >= 36) this.#text(pen, word, 0, 0.3, size < 60 ? 0.27 : 0.2, 600, WHITE);
    else if (word && size >= 12) this.#text(pen, letter, 0, 0, 0.5, 600, WHITE);
  }

  #outline(pen, isStart) {
    const half = this.size / 2;
    pen.lineWidth = this.size >= 20 ? 2 : 0.5;
    pen.strokeStyle = css(this.palette.paper);
    pen.strokeRect(-half, -half, this.size, this.size);
    if (!isStart) return;
    pen.lineWidth = 2;
    pen.strokeStyle = css(this.palette.ink);
    pen.strokeRect(2 - half, 2 - half, this.size - 4, this.size - 4);
    if (this.size >= 36) this.#text(pen, "S", -0.36, -0.35, 0.17, 700);
  }

  #drawWind() {
    const { wind, cells } = this.world;
    wind.forEach((lift, column) => {
      if (!lift) return;
      const label = (pen) => this.#text(pen, `↑${lift}`, 0, -0.25, 0.3, 600);
      this.#inCell(this.#below, cells.length + column, label);
    });
  }

  #drawAgent([x, y]) {
    const pen = this.#above;
    pen.beginPath();
    pen.arc(x, y, Math.max(this.size * 0.11, Math.min(this.size * 0.35, 7)), 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: css(this.palette.ink), lineWidth: 2 });
    pen.strokeStyle = css(this.palette.paper);
    pen.fill();
    pen.stroke();
  }

  #light(pen, state, action, colour) {
    this.#inCell(pen, state, () => {
      this.#triangle(pen, action);
      pen.fillStyle = css(colour, 0.18);
      pen.fill();
      this.#strokeWithHalo(pen, colour);
    });
  }

  #strokeWithHalo(pen, colour) {
    const width = Math.max(this.size * 0.04, 2);
    Object.assign(pen, { strokeStyle: css(this.palette.paper), lineWidth: 1.75 * width });
    pen.stroke();
    Object.assign(pen, { strokeStyle: css(colour), lineWidth: width });
    pen.stroke();
  }

  #inCell(pen, state, draw) {
    pen.save();
    pen.translate(...this.#centre(state));
    pen.lineWidth = 1;
    draw(pen);
    pen.restore();
  }

  #centre(state) {
    const { width } = this.world;
    return [((state % width) + 0.5) * this.size, (Math.floor(state / width) + 0.5) * this.size];
  }

  #triangle(pen, action) {
    pen.beginPath();
    pen.moveTo(0, 0);
    for (const [x, y] of [CORNERS[action], CORNERS[(action + 1) % 4]]) {
      pen.lineTo((x * this.size) / 2, (y * this.size) / 2);
    }
    pen.closePath();
  }

  #arrow(pen, action, length) {
    const reach = length * this.size;
    pen.save();
    pen.rotate((action * Math.PI) / 2);
    pen.beginPath();
    for (const [x, y] of [
      [0, -1.2],
      [0.7, 0.1],
      [0, -0.2],
      [-0.7, 0.1],
    ]) {
      pen.lineTo(x * reach, y * reach);
    }
    pen.fillStyle = css(this.palette.ink);
    pen.fill();
    pen.restore();
  }

  #fill(pen, colour, label) {
    pen.fillStyle = css(colour);
    pen.fillRect(-this.size / 2, -this.size / 2, this.size, this.size);
    if (label && this.size >= 24) this.#text(pen, label, 0, 0, this.size < 40 ? 0.36 : 0.26, 600);
  }

  #text(pen, text, x, y, height, weight, colour = this.palette.ink) {
    pen.font = `${weight} ${Math.round(height * this.size)}px ${this.font}`;
    pen.fillStyle = css(colour);
    pen.fillText(text, x * this.size, y * this.size, this.size * (x ? 0.37 : 0.9));
  }

  #line(points, colour, width) {
    const pen = this.#above;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    Object.assign(pen, { strokeStyle: colour, lineWidth: Math.max(width * this.size, 2) });
    pen.stroke();
  }
}
