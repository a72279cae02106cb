// The four rooms: values sweep by sweep, each option's parts, and a manager with its worker.

import { add, panel, scale, scene, together } from "./sketch.js";

const CELL = 22;
const MOVES = ["up", "right", "down", "left"];

const nameOf = ({ cells }, state) => `[${cells[state]}]`;

/** Draw the walls and floor. Returns the tiles, a layer over them, and each state's centre. */
function rooms(panels, title, { size, cells, start, goal }, series, roomBelow = 0) {
  const side = size * CELL;
  const svg = panel(panels, title, side, side + roomBelow, series);
  add(svg, "rect", { class: "wall", width: side, height: side, rx: 6 });
  const tiles = cells.map(([row, column]) => {
    const square = { x: column * CELL, y: row * CELL, width: CELL, height: CELL };
    return add(svg, "rect", { class: "tile", ...square });
  });
  const centre = (state) => cells[state].map((place) => (place + 0.5) * CELL).reverse();
  const layer = add(svg, "g");
  const landmarks = () => {
    for (const [letter, state] of Object.entries({ S: start, G: goal })) {
      const [x, y] = centre(state);
      add(svg, "circle", { class: "landmark", cx: x, cy: y, r: 8.5 });
      add(svg, "text", { class: "strong", x, y }, letter);
    }
  };
  return { side, tiles, layer, centre, landmarks };
}

function shade(tile, share) {
  tile.style.setProperty("--share", `${100 * share}%`);
}

export function sweeps(stage, { plan, names, values }) {
  const panels = scene(
    stage,
    "Value spreading from the goal",
    "S is the start and G the goal. A blank cell is still worth 0, and colour deepens towards 1.",
  );
  panels.classList.add("abreast");
  const draws = names.map((name, series) => {
    const { tiles, landmarks } = rooms(panels, name, plan, series);
    const tips = tiles.map((tile) => add(tile, "title"));
    landmarks();
    return (index) => {
      values[index][series].forEach((value, state) => {
        // The root lets the small values far from the goal show.
        shade(tiles[state], Math.sqrt(value));
        tips[state].textContent = `${nameOf(plan, state)}: ${value}`;
      });
    };
  });
  const numbers = (index) => {
    const row = (_, state) => [nameOf(plan, state), ...values[index].map((menu) => menu[state])];
    return [{ columns: ["Cell", ...names], rows: plan.cells.map(row) }];
  };
  return { draw: together(draws), numbers };
}

export function options(stage, { plan, options }) {
  const panels = scene(
    stage,
    "The eight options",
    "Shaded cells are the initiation set, arrows the policy, and rings the cells where it ends. " +
      "Step through them to choose one.",
  );
  panels.classList.add("single");
  const { tiles, layer, centre } = rooms(panels, "", plan, 1);
  const draw = (index) => {
    const { starts, moves, stops } = options[index];
    tiles.forEach((tile, state) => shade(tile, starts.includes(state) ? 0.22 : 0));
    layer.replaceChildren();
    starts.forEach((state, at) => {
      const transform = `translate(${centre(state)}) rotate(${90 * moves[at]})`;
      add(layer, "path", { class: "arrow", transform, d: "M0 5V-5m-3.5 3.5L0 -5l3.5 3.5" });
    });
    for (const [cx, cy] of stops.map(centre)) add(layer, "circle", { class: "curve", cx, cy, r: 9 });
  };
  const numbers = (index) => {
    const { starts, moves, stops } = options[index];
    const rows = [...new Set([...stops, ...starts])].map((state) => [
      nameOf(plan, state),
      MOVES[moves[starts.indexOf(state)]] ?? "cannot start",
      stops.includes(state) ? "yes" : "no",
    ]);
    return [{ columns: ["Cell", "Move from here", "Ends on arriving"], rows }];
  };
  return { draw, numbers };
}

export function replay(stage, { plan, walks }) {
  const panels = scene(
    stage,
    "Manager and worker",
    "A typical last episode. Each bar is one choice by the manager, tall for an option and short " +
      "for a single move, and each tick is one step by the worker. Dots mark the decisions.",
  );
  const longest = Math.max(...walks.map(({ choices }) => choices.length));
  const draw = together(walks.map((walk, series) => walker(panels, plan, walk, series, longest)));
  const numbers = (index) =>
    walks.map(({ name, states, decisions, choices }) => ({
      title: name,
      columns: ["Step", "Manager's decision", "Its choice", "Cell reached"],
      rows: choices
        .slice(0, index)
        .map((choice, at) => [at + 1, decisions[at] + 1, choice, nameOf(plan, states[at + 1])]),
    }));
  return { draw, numbers };
}

function walker(panels, plan, { name, states, decisions, isOption }, series, longest) {
  const { side, layer, centre, landmarks } = rooms(panels, name, plan, series, 84);
  landmarks();
  const x = scale([0, longest], [0, side]);
  const stride = x(1);
  return (index) => {
    const steps = Math.min(index, decisions.length);
    const taken = decisions.slice(0, steps);
    layer.replaceChildren();
    add(layer, "polyline", { class: "curve", points: states.slice(0, steps + 1).map(centre) });
    for (const decision of new Set(taken)) {
      const [first, last] = [taken.indexOf(decision), taken.lastIndexOf(decision)];
      const [cx, cy] = centre(states[first]);
      add(layer, "circle", { class: "dot", cx, cy, r: isOption[first] ? 6 : 3.5 });
      const height = isOption[first] ? 20 : 9;
      const width = (last - first + 0.75) * stride;
      add(layer, "rect", { class: "solid", x: x(first), y: side + 44 - height, width, height, rx: 1 });
    }
    const ticks = taken.map((_, step) => `M${x(step + 0.375)} ${side + 50}v12`);
    add(layer, "path", { class: "ground", d: ticks.join("") });
    const [cx, cy] = centre(states[steps]);
    add(layer, "circle", { class: "dot ink", cx, cy, r: 7 });
    add(layer, "text", { class: "start", y: side + 13 }, `Manager's choices: ${new Set(taken).size}`);
    add(layer, "text", { class: "start", y: side + 74 }, `Worker's steps: ${steps}`);
  };
}
