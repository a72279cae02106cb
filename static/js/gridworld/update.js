// Words one update: what happened, the formula with its numbers, and the number line.

import { figure } from "../labs/numbers.js";
import { ACTIONS, greedyActions, placeOf } from "./film.js";

const ALL = [0, 1, 2, 3];
const [LEFT_END, RIGHT_END] = [62, 258];

// For each algorithm: how its next value is written, and which of the next actions it reads.
const LOOKS = {
  "q-learning": ["max Q(s′,·)", ({ nextRow }) => greedyActions(nextRow).slice(0, 1)],
  sarsa: ["Q(s′,a′)", ({ nextAction }) => [nextAction]],
  "expected-sarsa": ["E[Q(s′,·)]", () => ALL],
  "double-q": ["Q′(s′, argmax Q)", ({ nextAction }) => [nextAction]],
  "monte-carlo": ["G′", () => []],
};

export function actionsRead(kind, step) {
  return !step || step.terminal ? [] : (LOOKS[kind]?.[1](step) ?? ALL);
}

export class UpdatePanel {
  #slots;
  #line;
  #worded;

  constructor(root) {
    const slots = [...root.querySelectorAll("[data-slot]")];
    this.#slots = Object.fromEntries(slots.map((slot) => [slot.dataset.slot, slot]));
    this.#line = root.querySelector(".number-line");
  }

  reset(title) {
    this.#slots.title.textContent = title;
    this.#worded = undefined;
  }

  /** With no step to show, say `idle`. */
  show(reel, step, share, idle) {
    const live = step && !step.over;
    const key = live ? step.at : idle;
    if (key !== this.#worded) {
      this.#worded = key;
      const over = "This agent's episode is over.";
      this.#slots.story.textContent = live ? story(reel, step) : step ? over : idle;
      this.#slots.sums.replaceChildren(
        ...sums(reel, live && step)
          .flat()
          .map(cell),
      );
    }
    const hasLine = Boolean(live) && !Number.isNaN(step.target);
    this.#line.classList.toggle("shown", hasLine);
    if (hasLine) this.#drawLine(step, share);
  }

  #drawLine({ old, target, new: written }, share) {
    const [low, high] = [Math.min(old, target, written), Math.max(old, target, written)];
    const place = (value) =>
      LEFT_END + (RIGHT_END - LEFT_END) * (figure(high) !== figure(low) ? (value - low) / (high - low) : 0.5);
    const now = place(old) + (place(written) - place(old)) * share;
    const crowded = Math.abs(place(old) - place(target)) < 110;
    for (const [name, value, x] of [
      ["old", old, place(old)],
      ["target", target, place(target)],
      ["new", written, now],
    ]) {
      const [mark, label] = [this.#slots[name], this.#slots[name].lastChild];
      mark.setAttribute("transform", `translate(${x})`);
      label.textContent = `${name} ${figure(value)}`;
      const side = (name === "old") === old <= target ? "end" : "start";
      label.setAttribute("text-anchor", crowded && name !== "new" ? side : "middle");
      label.setAttribute("x", crowded && name !== "new" ? (side === "end" ? -5 : 5) : 0);
    }
    this.#slots.travelled.setAttribute("d", `M${place(old)} 37H${now}`);
  }
}

function story({ world, agent }, step) {
  const { state, action, direction, landing } = step;
  const where = placeOf(world, state);
  if (!step.moved) return `Looking back, it updates its first “${ACTIONS[action]}” from ${where}.`;
  const events = [
    direction !== action && `slips ${ACTIONS[direction]}`,
    { G: "reaches the goal", H: "falls into a pit", C: "falls off the cliff" }[
      world.cells[landing]
    ],
    landing === state && "stays put",
  ].filter(Boolean);
  let after = "";
  if (!step.updated) after = " It learns nothing until the episode ends.";
  else if (agent.kind === "double-q") after = ` The coin picks table ${step.table + 1} as Q.`;
  else if (isWaiting(agent, step)) after = " The update waits for your next action.";
  const earns = `earns ${figure(step.reward)}`;
  return `From ${where} it ${[`goes ${ACTIONS[action]}`, ...events].join(", ")} and ${earns}.${after}`;
}

const isWaiting = (agent, step) => agent.kind === "sarsa" && Number.isNaN(step.target);

/** Rows of three cells. A cell is text, or a list of text and [class, text] pairs. */
function sums({ world, agent }, step) {
  const [oldWord, targetWord, newWord] = ["old", "target", "new"].map((name) => [name, name]);
  const formulas = (next) => [
    [[targetWord], `= r + γ·${next}`],
    ["δ", ["= ", targetWord, " − ", oldWord]],
    [[newWord], ["= ", oldWord, " + α·δ"]],
  ];
  const [nextValue] = LOOKS[agent.kind] ?? [];
  if (!step?.updated || isWaiting(agent, step)) {
    return nextValue ? formulas(nextValue).map((row) => [...row, ""]) : [];
  }
  const term = (value) => (value < 0 ? `(${figure(value)})` : figure(value));
  const [reward, gamma, alpha] = [step.reward, world.gamma, step.alpha].map((x) => figure(x));
  const [old, target, written] = ["old", "target", "new"].map((name) => [name, figure(step[name])]);
  if (nextValue) {
    // An error too small to show in the numbers beside it would look like a slip.
    const error = old[1] === target[1] ? 0 : step.error;
    const equals = error === step.error ? "=" : "≈";
    const numbers = [
      [`= ${reward} + ${gamma} × ${term(step.nextValue)} = `, target],
      ["= ", target, " − ", ["old", term(step.old)], ` ${equals} ${figure(error)}`],
      ["= ", old, ` + ${alpha} × ${term(error)} = `, written],
    ];
    const rows = formulas(step.terminal ? "0 (the end)" : nextValue);
    return rows.map((row, at) => [...row, numbers[at]]);
  }
  // These agents' working is wrong, hidden or the student's own, so only its ends are shown.
  const nextRow = step.nextRow.map((value) => figure(value)).join(", ");
  const working = Number.isNaN(step.target)
    ? ""
    : ["from ", targetWord, " ", target, `, δ ${figure(step.error)}`];
  return [
    [[oldWord], ["= ", old], `r = ${reward}, γ = ${gamma}, α = ${alpha}`],
    ["Q(s′,·)", step.terminal ? "is terminal" : "holds", nextRow],
    [[newWord], ["= ", written], working],
  ];
}

function cell(pieces) {
  const element = document.createElement("span");
  for (const piece of Array.isArray(pieces) ? pieces : [pieces]) {
    const [className, textContent] = Array.isArray(piece) ? piece : [];
    element.append(
      className ? Object.assign(document.createElement("b"), { className, textContent }) : piece,
    );
  }
  return element;
}
