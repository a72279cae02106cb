// Maths too wide for its place is set smaller. What is still too wide scrolls sideways, so the
// keyboard must be able to reach it.

const SMALLEST = 0.78;

function roomFor(formula) {
  let box = formula;
  while (getComputedStyle(box).display.startsWith("inline") || !box.clientWidth) {
    box = box.parentElement;
    if (!box) return 0;
  }
  return box.clientWidth;
}

function fit() {
  const formulas = [...document.querySelectorAll('math[display="block"], .math-lines, .math.inline')];
  for (const formula of formulas) {
    formula.style.zoom = "";
    formula.removeAttribute("tabindex");
  }
  // All are measured before any is changed, so that the page is laid out once.
  const shares = formulas.map((formula) => roomFor(formula) / Math.max(formula.scrollWidth, formula.offsetWidth ?? 0));
  formulas.forEach((formula, index) => {
    if (!(shares[index] < 1)) return;
    formula.style.zoom = Math.max(SMALLEST, shares[index] - 0.02);
    if (shares[index] - 0.02 < SMALLEST) formula.tabIndex = 0;
  });
  for (const box of document.querySelectorAll(".math.block, .given, .answer-option > span")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}

// A phone also sends this event when its address bar slides away.
let width = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== width) fit();
  width = innerWidth;
});
document.addEventListener("toggle", fit, true);
document.addEventListener("htmx:after:swap", fit);
document.fonts.ready.then(fit);
