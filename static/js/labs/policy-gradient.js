// Runs climbing the corridor's value, and a normal policy narrowing.

import { add, plot, scene, together } from "./sketch.js";

export function climb(stage, { names, hill, best, dots }) {
  const panels = scene(
    stage,
    "Climbing the hill",
    `The curve is the exact value J(p) of each policy. Each dot is one of the first ` +
      `${dots[0][0].length} runs, and the ticks below show how they scatter round the best p.`,
  );
  const floor = -135;
  const draws = names.map((name, series) => {
    const { x, y, layer, points } = plot(
      panels,
      name,
      { title: "p = P(right)", range: [-0.02, 1.02], ticks: [0, 0.5, 1] },
      { title: "J(p)", range: [floor, 0], ticks: [0, -40, -80, -120] },
      { series, width: 290 },
    );
    add(layer, "path", { class: "guide", d: `M${x(best)} ${y(0)}V${y(floor)}` });
    add(layer, "text", { class: "start", x: x(best) + 4, y: y(-60) }, "best");
    add(layer, "polyline", { class: "ground", points: points(hill) });
    const runs = add(layer, "g");
    return (index) => {
      runs.replaceChildren();
      for (const [p, value] of dots[index][series]) {
        add(runs, "circle", { class: "dot", cx: x(p), cy: y(value), r: 4.5, opacity: 0.75 });
        add(runs, "path", { class: "curve", d: `M${x(p)} ${y(floor)}v-12`, opacity: 0.45 });
      }
    };
  });
  const numbers = (index) => {
    const columns = ["Run", ...names.flatMap((name) => [`${name}: p`, `${name}: J(p)`])];
    const row = (_, run) => [run + 1, ...dots[index].flatMap((method) => method[run])];
    return [{ columns, rows: dots[index][0].map(row) }];
  };
  return { draw: together(draws), numbers };
}

export function narrowing(stage, frames) {
  const panels = scene(
    stage,
    "The policy narrows",
    "Every frame uses the same random draws, so only the policy changes. The dotted curve is " +
      "where it began.",
  );
  const size = { width: 400, height: 260 };
  const actions = plot(
    panels,
    "The action's density at x = 1",
    { title: "Action a", range: [-3, 3], ticks: [-3, -2, -1, 0, 1, 2, 3] },
    { title: "Density", range: [0, 4.2], ticks: [0, 1, 2, 3, 4] },
    { series: 1, ...size },
  );
  const states = plot(
    panels,
    `${frames[0].paths.length} episodes`,
    { title: "Step", range: [0, 10], ticks: [0, 2, 4, 6, 8, 10] },
    { title: "Position x", range: [-5, 5], ticks: [-4, -2, 0, 2, 4] },
    size,
  );
  const draw = (index) => {
    const points = actions.points(frames[index].density);
    actions.layer.replaceChildren();
    add(actions.layer, "polyline", { class: "guide", points: actions.points(frames[0].density) });
    add(actions.layer, "polygon", { class: "wash", points });
    add(actions.layer, "polyline", { class: "curve", points });
    states.layer.replaceChildren();
    for (const path of frames[index].paths) {
      const points = states.points([...path.entries()]);
      add(states.layer, "polyline", { class: "curve", points, opacity: 0.55 });
    }
  };
  const numbers = (index) => {
    const { density, paths } = frames[index];
    return [
      {
        title: "Position x",
        columns: ["Episode", ...paths[0].map((_, step) => `Step ${step}`)],
        rows: paths.map((path, episode) => [episode + 1, ...path]),
      },
      { title: "At x = 1", columns: ["Action a", "Density"], rows: density },
    ];
  };
  return { draw, numbers };
}
