// Colours and numbers, as the gridworld shows them.

const NAMES = ["paper", "ink", "old", "target", "new"];
const OWN = ["floor", "gain", "loss", "wall", "goal", "pit", "route"];

/** The stylesheet's colours as [red, green, blue], since a canvas cannot read CSS variables. */
export function readPalette(element) {
  const probe = element.appendChild(document.createElement("span"));
  const palette = {};
  for (const name of [...NAMES, ...OWN]) {
    probe.style.color = `var(--${OWN.includes(name) ? "grid-" : ""}${name})`;
    palette[name] = getComputedStyle(probe)
      .color.match(/[\d.]+/g)
      .slice(0, 3)
      .map(Number);
  }
  probe.remove();
  return palette;
}

export const css = (colour, opacity = 1) => `rgb(${colour.join(" ")} / ${opacity})`;

export const mix = (from, to, share) =>
  from.map((part, channel) => Math.round(part + (to[channel] - part) * share));

/** At most `digits` significant figures, though never rounding whole units away. */
export function figure(value, digits = 4) {
  const size = Math.abs(value);
  let text;
  if (size >= 1e5 || (size > 0 && size < 1e-3)) {
    text = value.toExponential(Math.max(digits - 3, 0)).replace("+", "");
  } else {
    text = String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
  }
  return text.replaceAll("-", "−");
}

/** Short enough for a quarter of a cell. */
export function brief(value, digits = 3) {
  const size = Math.abs(value);
  if (size >= 1) return figure(value, size >= 1e5 ? 1 : digits);
  return size === 0 ? "0" : value.toFixed(2).replace("0.", ".").replace("-", "−");
}
