// Marking by keyboard. The keys act only while the form has the focus.

const form = document.getElementById("marking");
const points = [...form.querySelectorAll("[name=point]")];

form.addEventListener("keydown", (event) => {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (event.key === "Enter" && command) {
    event.preventDefault();
    return form.requestSubmit();
  }
  if (event.target === form.elements.comment) {
    if (event.key === "Escape") points[0].focus();
    return;
  }
  if (command || event.altKey) return;
  const key = event.key.toLowerCase();
  const target = form.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (key === "a") {
    const all = points.every((point) => point.checked);
    for (const point of points) point.checked = !all;
  } else if (target) {
    target.focus();
    target.click();
  } else {
    return;
  }
  event.preventDefault();
});

points[0].focus({ preventScroll: true });
