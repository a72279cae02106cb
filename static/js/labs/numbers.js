// Numbers as the labs write them: in a line of text, and as the tables of a frame.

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

/** A row's first cell is its heading. `moment` says which frame the numbers belong to. */
export function tableOf({ title = "", columns, rows }, moment) {
  const table = document.createElement("table");
  // The eye has the player's own caption just above.
  const spoken = Object.assign(document.createElement("span"), { className: "unseen" });
  spoken.textContent = ` ${moment}`;
  table.createCaption().append(title, spoken);
  const head = table.createTHead().insertRow();
  head.append(...columns.map((column) => cell(column, "col")));
  const body = table.createTBody();
  for (const [first, ...rest] of rows) {
    body.insertRow().append(cell(first, "row"), ...rest.map((value) => cell(value)));
  }
  return table;
}

function cell(value, scope) {
  const element = document.createElement(scope ? "th" : "td");
  if (scope) element.scope = scope;
  element.textContent = typeof value === "number" ? figure(value) : (value ?? "");
  return element;
}
