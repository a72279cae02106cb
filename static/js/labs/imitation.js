// The three carts, and the states that cloning and DAgger have labels for.

import { figure } from "./numbers.js";
import { add, panel, plot, scale, scene, together } from "./sketch.js";

const TRACK_END = 3;
const LANE = 74;

export function carts(stage, { carts, gusts, lostBeyond }) {
  const panels = scene(
    stage,
    "Three carts in the same wind",
    "Each starts at 1 and should come to rest at 0. This is the clone's worst test episode in its " +
      "median run. An arrow is a push, and a hollow cart has no label within reach.",
  );
  const width = stage.clientWidth;
  const height = 26 + LANE * carts.length + 18;
  const svg = panel(panels, "", width, height);
  const x = scale([-TRACK_END, TRACK_END], [24, width - 24]);
  for (const edge of [0, x(lostBeyond)]) {
    const zone = { x: edge, y: 26, width: x(-lostBeyond), height: LANE * carts.length, rx: 4 };
    add(svg, "rect", { class: "danger", ...zone });
    add(svg, "text", { x: edge + zone.width / 2, y: 38 }, "lost");
  }
  for (let tick = -TRACK_END; tick <= TRACK_END; tick++) {
    add(svg, "text", { x: x(tick), y: height - 7 }, figure(tick));
  }
  add(svg, "path", { class: "guide", d: `M${x(0)} 26V${height - 18}` });
  add(svg, "text", { class: "end", x: x(0) - 70, y: 11 }, "Gust");
  const gust = add(svg, "path", { class: "arrow", transform: `translate(${x(0)} 11)` });

  const lanes = carts.map(({ name, path }, series) => {
    const ground = 26 + LANE * (series + 1) - 10;
    const lane = add(svg, "g", { style: `--tint: var(--series-${series + 1})` });
    add(lane, "path", { class: "ground", d: `M0 ${ground}H${width}` });
    const layer = add(lane, "g");
    return (t) => {
      const [position, , push, missed] = path[t];
      const shown = Math.max(-TRACK_END, Math.min(TRACK_END, position));
      layer.replaceChildren();
      layer.setAttribute("transform", `translate(${x(shown)} ${ground})`);
      const body = { x: -20, y: -26, width: 40, height: 19, rx: 4 };
      add(layer, "rect", { class: missed ? "hollow" : "solid", ...body });
      for (const cx of [-11, 11]) add(layer, "circle", { class: "ink", cx, cy: -5.5, r: 5 });
      const side = `translate(${Math.sign(push) * 22} -16)`;
      add(layer, "path", { class: "arrow", transform: side, d: arrow(40 * Math.tanh(2 * push)) });
      const away = shown === position ? "" : position > 0 ? "end" : "start";
      const label = away ? `${name}, far off at ${figure(position, 3)}` : name;
      const nudge = away ? Math.sign(position) * 20 : 0;
      add(layer, "text", { class: `strong ${away}`, x: nudge, y: -37 }, label);
    };
  });
  const draw = together([...lanes, (t) => gust.setAttribute("d", arrow(22 * gusts[t]))]);
  const numbers = (t) => {
    const rows = carts.map(({ name, path }) => {
      const [position, velocity, push, missed] = path[t];
      return [name, position, velocity, push, missed ? "yes" : "no"];
    });
    const columns = ["Driver", "Position x", "Velocity v", "Push u", "No label in reach"];
    return [{ title: `The gust is ${figure(gusts[t])} standard deviations`, columns, rows }];
  };
  return { draw, numbers };
}

function arrow(length) {
  const head = Math.sign(length) * Math.min(5, Math.abs(length));
  return Math.abs(length) < 1 ? "" : `M0 0H${length}m${-head} -4l${head} 4l${-head} 4`;
}

export function rounds(stage, { clone, rounds, reach, lostBeyond }) {
  const panels = scene(
    stage,
    "Where the labels are",
    `Dots are labels, and diamonds the latest round's. ${reach ? "Shading is their reach. " : ""}` +
      "Lines are the ten test episodes of the same run, dashed if lost.",
  );
  // Fit the height to nearly all the labels: a runaway cart's few would squash the rest.
  const speeds = rounds.at(-1).labels.map(([, v]) => Math.abs(v)).sort((a, b) => a - b);
  const fastest = Math.max(1, Math.round(speeds[Math.floor(0.9 * speeds.length)]));
  const plane = (title, series) => {
    const { x, y, layer, points } = plot(
      panels,
      title,
      { title: "Position x", range: [-lostBeyond - 0.4, lostBeyond + 0.4], ticks: [-2, -1, 0, 1, 2] },
      { title: "Velocity v", range: [-1.2 * fastest, 1.2 * fastest], ticks: [-fastest, 0, fastest] },
      { series, width: 400, height: 280 },
    );
    return ({ labels, old, paths, lost }) => {
      layer.replaceChildren();
      const covered = add(layer, "g", { class: "wash" });
      const radii = { rx: x(reach) - x(0), ry: y(0) - y(reach) };
      paths.forEach((path, episode) => {
        add(layer, "polyline", { class: lost[episode] ? "stray" : "trace", points: points(path) });
      });
      labels.forEach(([position, velocity], index) => {
        const [cx, cy] = [x(position), y(velocity)];
        if (reach) add(covered, "ellipse", { cx, cy, ...radii });
        if (index < old) add(layer, "circle", { class: "dot", cx, cy, r: 3 });
        else add(layer, "path", { class: "dot ink", d: `M${cx} ${cy - 5}l5 5l-5 5l-5 -5z` });
      });
    };
  };
  plane("Clone: the expert drove", 1)(clone);
  const dagger = plane("DAgger: the learner drives", 2);
  const numbers = (index) => {
    const both = Object.entries({ Clone: clone, DAgger: rounds[index] });
    return [testEpisodes(both), labelsHeld(both)];
  };
  return { draw: (index) => dagger(rounds[index]), numbers };
}

function testEpisodes(learners) {
  const rows = learners.flatMap(([name, { paths, lost }]) =>
    paths.map((path, episode) => {
      const furthest = Math.max(...path.map(([position]) => Math.abs(position)));
      return [name, episode + 1, furthest, path.at(-1)[0], lost[episode] ? "yes" : "no"];
    }),
  );
  const columns = ["Learner", "Episode", "Furthest from 0", "Final position", "Lost"];
  return { title: "Test episodes", columns, rows };
}

function labelsHeld(learners) {
  const rows = learners.flatMap(([name, { labels, old }]) =>
    labels.map((state, index) => [name, ...state, index < old ? "no" : "yes"]),
  );
  return { title: "Labels", columns: ["Learner", "Position x", "Velocity v", "New"], rows };
}
