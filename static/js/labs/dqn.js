// The network from each evaluation balances its own pole. One of them is shown large, with its Q.

import { figure } from "./numbers.js";
import { scene } from "./sketch.js";

const PUSHES = ["← left", "right →"];
// In the world's own metres. The small pictures magnify the lean and shorten the track.
const LARGE = { trackScale: 1, leanScale: 1, view: "-2.75 -1.25 5.5 1.5" };
const SMALL = { trackScale: 0.3, leanScale: 3, view: "-1.1 -1.2 2.2 1.42" };

const degrees = (angle) => (angle * 180) / Math.PI;

export function pole(stage, { stride, trackLimit, episodes }) {
  const panels = scene(
    stage,
    "Twenty networks, each with a pole",
    "Each small picture has the steps of training above it and the steps survived below, and " +
      "triples the lean. Choose one to enlarge it.",
  );
  panels.outerHTML = `
    <div class="pole-large">
      ${cart(LARGE, trackLimit)}
      <div>
        <p class="small" data-story aria-live="polite"></p>
        ${PUSHES.map(qBar).join("")}
      </div>
    </div>
    <div class="poles">${episodes.map((each) => choice(each, trackLimit)).join("")}</div>`;

  const buttons = [...stage.querySelectorAll(".poles button")];
  const large = stage.querySelector(".pole-large");
  let chosen = episodes.length - 1;
  let shown = 0;

  function momentOf({ frames, length, failed }) {
    const [x, angle, ...q] = frames[Math.min(shown, frames.length - 1)];
    const step = Math.min(shown * stride, length);
    return { x, angle, q, step, fallen: failed && step === length };
  }

  function draw(frame) {
    shown = frame;
    episodes.forEach((episode, index) => {
      const moment = momentOf(episode);
      pose(buttons[index], SMALL, moment);
      buttons[index].ariaPressed = index === chosen;
      buttons[index].querySelector("b").textContent = (moment.fallen ? "✗ " : "") + moment.step;
    });
    const moment = momentOf(episodes[chosen]);
    pose(large, LARGE, moment);
    large.querySelector("[data-story]").textContent =
      `Trained for ${episodes[chosen].trained.toLocaleString("en-GB")} steps: ` +
      `${moment.fallen ? "failed at" : "still up at"} step ${moment.step}.`;
    const highestQ = Math.max(1, ...episodes[chosen].frames.flatMap((row) => row.slice(2)));
    large.querySelectorAll(".q-bar").forEach((bar, action) => {
      const q = moment.q[action];
      bar.classList.toggle("greedy", q > moment.q[1 - action]);
      bar.querySelector("i").style.width = `${(100 * Math.max(q, 0)) / highestQ}%`;
      bar.querySelector("data").textContent = figure(q, 5);
    });
  }

  function numbers() {
    const values = PUSHES.map((push) => `Q(${push})`);
    const columns = ["Steps of training", "Steps lasted", "Position", "Lean in degrees", ...values];
    const rows = episodes.map((episode) => {
      const { x, angle, q, step, fallen } = momentOf(episode);
      const lasted = fallen ? `${step}, then failed` : step;
      return [episode.trained.toLocaleString("en-GB"), lasted, x, degrees(angle), ...q];
    });
    return [{ columns, rows }];
  }

  buttons.forEach((button, index) =>
    button.addEventListener("click", () => {
      chosen = index;
      draw(shown);
    }),
  );
  return { draw, numbers };
}

function cart({ trackScale, view }, trackLimit) {
  const end = trackLimit * trackScale;
  return `
    <svg viewBox="${view}" aria-hidden="true">
      <path class="track" d="M${-end} 0v.2M${-end} .12H${end}M${end} 0v.2"/>
      <g class="cart">
        <rect x="-.22" y="-.12" width=".44" height=".22" rx=".04"/>
        <path class="pole" d="M0 0V-1"/>
      </g>
    </svg>`;
}

function choice({ trained }, trackLimit) {
  const steps = trained.toLocaleString("en-GB");
  return `
    <button type="button">
      <span>${steps}</span><span class="unseen"> steps of training, balanced for </span>
      ${cart(SMALL, trackLimit)}<b></b>
    </button>`;
}

function qBar(push) {
  return `<div class="q-bar"><span>Q(${push})</span><span><i></i></span><data></data></div>`;
}

function pose(picture, { trackScale, leanScale }, { x, angle, fallen }) {
  const lean = leanScale * degrees(angle);
  picture.classList.toggle("fallen", fallen);
  picture.querySelector(".cart").setAttribute("transform", `translate(${x * trackScale} 0)`);
  picture.querySelector(".pole").setAttribute("transform", `translate(0 -.08) rotate(${lean})`);
}
