// A belief over a corridor, and a recurrent network's memory in the T-maze.

import { add, panel, scene, together } from "./sketch.js";

const CUES = ["The cue says up", "The cue says down"];

export function beliefs(stage, { ring, readings, beliefs }) {
  const panels = scene(
    stage,
    "Where am I?",
    "Bars are the belief now, over a ring of doors (D) and walls. Below, each row is the belief " +
      "after one reading: the deeper the colour, the likelier the cell.",
  );
  const width = stage.clientWidth;
  const [left, floor, top] = [40, 130, 188];
  const cell = (width - left) / ring.length;
  const row = Math.max(12, Math.min(26, 320 / readings.length));
  const svg = panel(panels, "", width, top + row * readings.length);
  const highest = Math.max(...beliefs.flat());
  const middle = (at) => left + (at + 0.5) * cell;
  const box = (at, y, height) => ({ x: left + at * cell, y, width: cell, height });
  [...ring].forEach((letter, at) => {
    add(svg, "rect", { class: letter === "D" ? "door" : "wall", ...box(at, floor + 4, 30) });
    if (letter === "D" && cell > 10) {
      add(svg, "text", { class: "reversed", x: middle(at), y: floor + 19 }, letter);
    }
    if (at % Math.ceil(20 / cell) === 0) add(svg, "text", { x: middle(at), y: floor + 46 }, `${at}`);
  });
  add(svg, "text", { class: "start", y: floor + 46 }, "Cell");
  const layer = add(svg, "g");

  const draw = (index) => {
    layer.replaceChildren();
    beliefs[index].forEach((belief, at) => {
      const height = (belief / highest) * (floor - 18);
      const bar = { x: middle(at) - 0.35 * cell, y: floor - height, width: 0.7 * cell, height };
      add(layer, "rect", { class: "solid", ...bar });
      const label = `${Math.round(100 * belief)}%`;
      if (cell > 22 && belief >= 0.005) add(layer, "text", { x: middle(at), y: bar.y - 8 }, label);
    });
    [...readings].forEach((reading, step) => {
      const y = top + step * row;
      const heard = 2 * step + 1 <= index;
      const label = `${step + 1}: ${reading}`;
      add(layer, "text", { class: heard ? "start strong" : "start", y: y + row / 2 }, label);
      beliefs[2 * step + 1].forEach((belief, at) => {
        const style = `--share: ${heard ? (100 * belief) / highest : 0}%`;
        add(layer, "rect", { class: "tile", style, ...box(at, y, row) });
      });
    });
  };
  const numbers = (index) => {
    const heard = [...readings].slice(0, (index + 1) / 2);
    const earlier = heard.map((reading, step) => `After ${step + 1}: ${reading}`);
    const rows = [...ring].map((letter, at) => [
      at,
      letter === "D" ? "door" : "wall",
      beliefs[index][at],
      ...heard.map((_, step) => beliefs[2 * step + 1][at]),
    ]);
    return [{ columns: ["Cell", "It is a", "Belief now", ...earlier], rows }];
  };
  return { draw, numbers };
}

export function replay(stage, { length, walks }) {
  const panels = scene(
    stage,
    "What the recurrent network remembers",
    "The median run, under each cue. Each column is the hidden state h after one step, blue for " +
      "positive and red for negative. In the corridor both see the same, so any difference is memory.",
  );
  const columns = Math.max(...walks.map(({ cells }) => cells.length));
  const draw = together(walks.map((walk, cue) => maze(panels, length, walk, cue, columns)));
  const numbers = (index) =>
    walks.map(({ cells, hidden }, cue) => ({
      title: CUES[cue],
      columns: ["Step", "Cell", ...hidden[0].map((_, unit) => `h${unit + 1}`)],
      rows: hidden.slice(0, index + 1).map((state, step) => [step, cells[step], ...state]),
    }));
  return { draw, numbers };
}

function maze(panels, length, { cells, actions, hidden, ended }, cue, columns) {
  const [left, width, middle, top, unit] = [24, 336, 58, 128, 9];
  const bottom = top + unit * hidden[0].length;
  const svg = panel(panels, CUES[cue], left + width + 1, bottom + 34);
  const cell = width / (length + 1);
  const arm = 36;
  const centre = (at, turn = 0) => ({ x: left + (at + 0.5) * cell, y: middle + turn * arm });
  const room = (at, turn, text = "") => {
    const { x, y } = centre(at, turn);
    add(svg, "rect", { class: "room", x: x - cell / 2, y: y - arm / 2, width: cell, height: arm });
    // Words keep to the top of a room, out of the walker's way.
    add(svg, "text", { class: "strong", x, y: y - 10 }, text);
  };
  for (let at = 0; at <= length; at++) room(at, 0);
  const sign = centre(0, -0.85);
  add(svg, "text", { class: "strong large", ...sign }, cue ? "↓" : "↑");
  room(length, -1, cue ? "−1" : "+1");
  room(length, 1, cue ? "+1" : "−1");

  const column = width / columns;
  const upright = `translate(10 ${(top + bottom) / 2}) rotate(-90)`;
  add(svg, "text", { class: "strong", transform: upright }, `${hidden[0].length} hidden units`);
  add(svg, "text", { class: "strong", x: left + width / 2, y: bottom + 26 }, "Step");
  for (let step = 0; step < columns; step += Math.ceil(20 / column)) {
    add(svg, "text", { x: left + (step + 0.5) * column, y: bottom + 10 }, `${step}`);
  }
  add(svg, "rect", { class: "rule", x: left, y: top, width, height: bottom - top });
  const layer = add(svg, "g");

  return (index) => {
    layer.replaceChildren();
    const turn = ended && index >= cells.length ? (actions.at(-1) ? 1 : -1) : 0;
    const { x, y } = centre(cells[index] ?? cells.at(-1), turn);
    add(layer, "circle", { class: "dot ink", cx: x, cy: y + (turn ? 7 : 0), r: 8 });
    hidden.slice(0, index + 1).forEach((state, step) => {
      state.forEach((value, at) => {
        const style = `--tint: var(--series-${value > 0 ? 1 : 2}); --share: ${100 * Math.abs(value)}%`;
        const box = { x: left + step * column, y: top + at * unit, width: column, height: unit };
        add(layer, "rect", { class: "tile", style, ...box });
      });
    });
  };
}
