// Small SVG pictures for the labs' films. static/css/lab-pictures.css styles them.

import { figure } from "./numbers.js";

/** Append an SVG element. */
export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

/** Append an HTML element. */
function block(parent, tag, className, textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/** Head a stage with a title and a key, and return a grid for its panels. */
export function scene(stage, title, key) {
  stage.replaceChildren();
  block(stage, "h2", "sketch-title", title);
  block(stage, "p", "sketch-key", key);
  return block(stage, "div", "sketch-panels");
}

/** Append a titled picture, drawn in the colour of a series, counted from 0. */
export function panel(panels, title, width, height, series = 0) {
  const holder = block(panels, "figure", "sketch");
  holder.style.setProperty("--tint", `var(--series-${series + 1})`);
  if (title) block(holder, "figcaption", "", title);
  const label = title || panels.parentNode.firstChild.textContent;
  return add(holder, "svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
}

export function scale([from, to], [start, end]) {
  return (value) => start + ((value - from) / (to - from)) * (end - start);
}

/**
 * Append a panel with axes, each `{title, range, ticks}`. Returns their scales, a layer that
 * is clipped to them, and `points`, which words a list of [x, y] for a polyline.
 */
export function plot(panels, title, across, up, { series = 0, width = 320, height = 250 } = {}) {
  // Scaling a wide picture down to a phone would shrink its text too.
  width = Math.min(width, panels.clientWidth);
  const svg = panel(panels, title, width, height, series);
  const [left, right, top, bottom] = [50, width - 10, 8, height - 38];
  const x = scale(across.range, [left, right]);
  const y = scale(up.range, [bottom, top]);
  for (const tick of across.ticks) {
    add(svg, "path", { class: "rule", d: `M${x(tick)} ${top}V${bottom}` });
    add(svg, "text", { x: x(tick), y: bottom + 11 }, figure(tick));
  }
  for (const tick of up.ticks) {
    add(svg, "path", { class: "rule", d: `M${left} ${y(tick)}H${right}` });
    add(svg, "text", { class: "end", x: left - 5, y: y(tick) }, figure(tick));
  }
  add(svg, "text", { class: "strong", x: (left + right) / 2, y: height - 9 }, across.title);
  const upright = `translate(8 ${(top + bottom) / 2}) rotate(-90)`;
  add(svg, "text", { class: "strong", transform: upright }, up.title);
  const box = { x: left, y: top, width: right - left, height: bottom - top };
  const layer = add(svg, "svg", { ...box, viewBox: Object.values(box).join(" ") });
  const points = (pairs) => pairs.map(([a, b]) => `${x(a)},${y(b)}`).join(" ");
  return { x, y, layer, points };
}

/** Join several panels' drawing functions into one. */
export function together(draws) {
  return (index) => draws.forEach((draw) => draw(index));
}
