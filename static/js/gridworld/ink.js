// The gridworld's colours.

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
