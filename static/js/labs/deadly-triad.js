// The states in a row, each under a bar of its estimated value, with arrows for the policy's moves.

import { figure } from "./numbers.js";
import { scene } from "./sketch.js";

const WIDTH = 434;
const BARS = { top: 22, bottom: 162 };
const BOX = { width: 57, top: 186, height: 40 };
const UNDER = BOX.top + BOX.height;

export function states(stage, { formulas, next, shares, values }) {
  const panels = scene(
    stage,
    "Each state's estimated value",
    "The bars should all be 0. Each box is a state: its value in terms of the weights, and its " +
      "share of the training. Arrows are the policy's moves.",
  );
  const share = (state) => `${Math.round(100 * shares[state])}%`;
  const slots = formulas.length + next.includes(null);
  const centre = (slot) => (WIDTH * (slot + 0.5)) / slots;
  const high = Math.max(0, ...values.flat());
  const low = Math.min(0, ...values.flat());
  const level = (value) => BARS.top + ((BARS.bottom - BARS.top) * (high - value)) / (high - low);

  const drawings = formulas.map((formula, state) => {
    const x = centre(state);
    return `<g class="${shares[state] ? "" : "untrained"}">
      <rect class="bar" x="${x - 16}" width="32"/>
      <text class="amount" x="${x}"/>
      ${box(x, formula, share(state))}
      <path class="move" d="${arrow(x, centre(next[state] ?? slots - 1))}"/>
    </g>`;
  });
  panels.innerHTML = `
    <svg class="states" viewBox="0 0 ${WIDTH} 292" role="img" aria-label="Each state's value">
      <marker id="arrowhead" viewBox="0 0 8 8" refX="7" refY="4" orient="auto"
        markerWidth="6" markerHeight="6"><path d="M0 0 8 4 0 8z"/></marker>
      ${drawings.join("")}
      ${next.includes(null) ? box(centre(slots - 1), "end", "worth 0") : ""}
      <path class="truth" d="M0 ${level(0)}H${WIDTH}"/>
    </svg>`;

  const bars = stage.querySelectorAll(".bar");
  const amounts = stage.querySelectorAll(".amount");
  const draw = (frame) =>
    values[frame].forEach((value, state) => {
      bars[state].setAttribute("y", level(Math.max(value, 0)));
      bars[state].setAttribute("height", Math.abs(level(value) - level(0)));
      amounts[state].setAttribute("y", level(value) + (value < 0 ? 14 : -5));
      amounts[state].textContent = figure(value, 3);
    });
  const numbers = (frame) => {
    const columns = ["State", "Its value is", "Leads to", "Share of training", "Estimate"];
    const rows = values[frame].map((value, state) => {
      const onward = next[state] === null ? "the end" : next[state] + 1;
      return [state + 1, formulas[state], onward, share(state), value];
    });
    return [{ columns, rows }];
  };
  return { draw, numbers };
}

function box(x, name, note) {
  return `
    <rect class="state" x="${x - BOX.width / 2}" y="${BOX.top}" rx="7"
      width="${BOX.width}" height="${BOX.height}"/>
    <text x="${x}" y="${BOX.top + 17}">${name}</text>
    <text class="share" x="${x}" y="${BOX.top + 33}">${note}</text>`;
}

/** A curve under the boxes, deeper the farther it goes, or a loop if it goes nowhere. */
function arrow(from, to) {
  const [start, end] = from === to ? [to + 22, to + 6] : [from, to - 12];
  const depth = UNDER + 30 + Math.abs(to - from) / 7;
  return `M${start} ${UNDER}C${start} ${depth} ${end} ${depth} ${end} ${UNDER + 1}`;
}
