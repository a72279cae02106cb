// Maths too wide for its place scrolls sideways, so the keyboard must be able to reach it.

function makeReachable() {
  for (const box of document.querySelectorAll('math[display="block"], .math, .given, .answer-option > span')) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

addEventListener("resize", makeReachable);
document.addEventListener("toggle", makeReachable, true);
document.addEventListener("htmx:after:swap", makeReachable);
// Widths change when the maths font arrives.
document.fonts.addEventListener("loadingdone", makeReachable);
makeReachable();
