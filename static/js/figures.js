// Draws each <figure class="plot"> that app/figures wrote. The server has done the computing.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };
const TOKEN = /^var\(--[\w-]+\)$/;

const plots = new Map(); // by figure element
let loading;

/** Draw every figure in or at `root` that is not drawn yet. */
export async function drawFigures(root = document) {
  const figures = [...root.querySelectorAll("figure.plot")];
  if (root.matches?.("figure.plot")) figures.push(root);
  forgetRemoved();
  await Promise.all(figures.map((figure) => plotOf(figure).drawn));
}

/** Show frame `index`, counted from 0, of an animated figure. Resolves once it is on screen. */
export async function showFrame(figure, index) {
  const plot = plotOf(figure);
  plot.frame = plot.spec.frames[Math.min(index, plot.spec.frames.length - 1)];
  await plot.drawn;
  await render(plot);
}

/** Make a figure show what `other`, an undrawn figure element, holds, without a flicker. */
export async function updateFigure(figure, other) {
  const plot = plotOf(figure);
  plot.spec = specOf(other);
  plot.frame = undefined;
  for (const part of ["figcaption", ".plot-table"]) {
    const contents = other.querySelector(part).cloneNode(true).childNodes;
    figure.querySelector(part).replaceChildren(...contents);
  }
  plot.area.ariaLabel = other.querySelector(".plot-area").ariaLabel;
  await plot.drawn;
  await render(plot);
}

function plotOf(figure) {
  if (!plots.has(figure)) {
    const plot = { area: figure.querySelector(".plot-area"), spec: specOf(figure) };
    plot.drawn = draw(plot);
    plots.set(figure, plot);
  }
  return plots.get(figure);
}

function specOf(figure) {
  return JSON.parse(figure.querySelector("script").textContent);
}

async function draw(plot) {
  await loadPlotly();
  await render(plot);
  followLinks(plot.area);
  resizes.observe(plot.area);
}

function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("../vendor/plotly-cartesian.min.js", import.meta.url);
    script.addEventListener("load", resolve);
    script.addEventListener("error", reject);
    document.head.append(script);
  });
  return loading;
}

function render({ area, spec, frame }) {
  const data = spec.data.map((trace, index) => ({ ...trace, ...frame?.data?.[index] }));
  const layout = {
    template: { layout: theme(area) },
    width: area.clientWidth || undefined,
    height: area.clientHeight || undefined,
    // Series that the reader hid through the legend stay hidden from frame to frame.
    legend: { uirevision: true },
    ...spec.layout,
    ...frame?.layout,
  };
  if (data[0]?.type === "bar") layout.xaxis = thinned(layout.xaxis, area.clientWidth);
  return Plotly.react(area, withColours(data), withColours(layout), CONFIG);
}

/** Where many short labels, such as dates, would be turned on end, keep every other one. */
function thinned(axis, width) {
  const labels = axis?.ticktext ?? [];
  const longest = Math.max(...labels.map((text) => text.length));
  if (labels.length < 7 || longest > 6 || labels.length * longest * 11 < width) return axis;
  const kept = (_, index) => (labels.length - index) % 2 === 1;
  return { ...axis, tickvals: axis.tickvals.filter(kept), ticktext: labels.filter(kept) };
}

function theme(area) {
  // Fixed ranges leave a finger free to scroll the page.
  const axis = {
    automargin: true,
    fixedrange: true,
    gridcolor: "var(--line)",
    zerolinecolor: "var(--line)",
    zerolinewidth: 2,
    tickfont: { color: "var(--muted)" },
    ticklabelstandoff: 4,
    title: { standoff: 8, font: { size: 13 } },
  };
  return {
    font: { family: getComputedStyle(area).fontFamily, size: 13, color: "var(--ink)" },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    margin: { l: 12, r: 12, t: 20, b: 12 },
    legend: {
      orientation: "h",
      x: 0,
      y: 1.02,
      yanchor: "bottom",
      traceorder: "normal",
      font: { size: 12 },
    },
    hoverlabel: {
      bgcolor: "var(--paper)",
      bordercolor: "var(--muted)",
      font: { color: "var(--ink)" },
      namelength: -1,
    },
    dragmode: false,
    xaxis: axis,
    yaxis: axis,
  };
}

/** A copy of `value` with the stylesheet's colours filled in. Text is left alone. */
function withColours(value, key = "") {
  if (Array.isArray(value)) return value.map((entry) => withColours(entry, key));
  if (value && typeof value === "object") {
    return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, withColours(v, k)]));
  }
  return key.includes("color") && TOKEN.test(value) ? rgb(value) : value;
}

const colours = new Map();

// Plotly cannot read CSS variables, so an element resolves each one.
function rgb(token) {
  if (!colours.has(token)) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = token;
    colours.set(token, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(token);
}

function followLinks(area) {
  const linkAt = ({ points: [point] }) => point.data.meta === "links" && point.customdata;
  const setCursor = (cursor) => area.querySelector(".nsewdrag").style.setProperty("cursor", cursor);
  area.on("plotly_hover", (event) => setCursor(linkAt(event) ? "pointer" : "default"));
  area.on("plotly_unhover", () => setCursor("default"));
  area.on("plotly_click", (event) => {
    const link = linkAt(event);
    if (!link) return;
    // A site may be served under a prefix, which links written from / do not have.
    const root = (link.startsWith("/") && document.documentElement.dataset.root) || "";
    const url = new URL(root + link, location.href);
    if (url.origin === location.origin) location.assign(url);
  });
}

// htmx swaps figures out, and Plotly would keep their data for ever.
function forgetRemoved() {
  for (const [figure, { area }] of plots) {
    if (figure.isConnected) continue;
    resizes.unobserve(area);
    window.Plotly?.purge(area);
    plots.delete(figure);
  }
}

// This also catches a figure that was drawn while hidden, in a closed hint or solution.
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const plot = plots.get(target.closest("figure.plot"));
    if (plot && target.clientWidth && target.clientWidth !== target.layout.width) render(plot);
  }
});

function repaint() {
  colours.clear();
  forgetRemoved();
  for (const plot of plots.values()) plot.drawn.then(() => render(plot));
}

// Paper is light whatever the screen is, and has its own width.
for (const medium of ["(prefers-color-scheme: dark)", "print"]) {
  matchMedia(medium).addEventListener("change", repaint);
}
new MutationObserver(repaint).observe(document.documentElement, {
  attributeFilter: ["data-theme"],
});
