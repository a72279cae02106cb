// Changing the world by hand. Both end in a new setting, from which the server learns afresh.

import { change } from "../lab.js";

const KEYS = { ArrowUp: "u", ArrowRight: "r", ArrowDown: "d", ArrowLeft: "l", Backspace: "undo" };

export function driveWithKeys(root, isDriving) {
  let moves = "";
  let unanswered = false;

  function drive(move) {
    moves = move === "undo" ? moves.slice(0, -1) : moves + move;
    unanswered = true;
    change({ moves }).then(() => {
      unanswered = false;
      moves = document.getElementById("lab-settings").elements.moves.value;
    });
  }

  root.addEventListener("keydown", (event) => {
    const { key, altKey, ctrlKey, metaKey, target } = event;
    if (!isDriving() || !KEYS[key] || altKey || ctrlKey || metaKey) return;
    // Arrow keys also lead through the three modes, and must be able to pass this one.
    if (target.matches("select, [name=view], [name=mode]")) return;
    event.preventDefault();
    drive(KEYS[key]);
  });
  root.addEventListener("click", ({ target, pointerType }) => {
    if (target.dataset.move) drive(target.dataset.move);
    if (target.matches("[name=mode]") && pointerType) root.focus({ preventScroll: true });
  });
  return {
    /** Take up a run's moves, unless keys have been pressed since it was asked for. */
    follow(made) {
      if (!unanswered) moves = made;
    },
  };
}

/** `brush()` is the letter to paint, or false when not painting. */
export function paintWithPointer(seats, brush, redraw) {
  const painter = {
    cells: [],
    follow(world) {
      width = world.width;
      if (!stroke) painter.cells = [...world.cells];
    },
  };
  let width;
  let stroke; // the letter being painted, while the pointer is down

  function paint(state) {
    // The start can be moved but not painted over, so there is always exactly one.
    if (state === undefined || painter.cells[state] === "S") return;
    if (stroke === "S") painter.cells[painter.cells.indexOf("S")] = ".";
    painter.cells[state] = stroke;
    redraw();
  }

  for (const { element, board } of seats) {
    const area = element.querySelector(".board");
    area.addEventListener("pointerdown", (event) => {
      const state = board.cellAt(event);
      if (!brush() || event.button || state === undefined) return;
      area.setPointerCapture(event.pointerId);
      stroke = painter.cells[state] === brush() && brush() !== "S" ? "." : brush();
      paint(state);
    });
    area.addEventListener("pointermove", (event) => stroke && paint(board.cellAt(event)));
    area.addEventListener("lostpointercapture", () => {
      if (!stroke) return;
      stroke = undefined;
      const rows = painter.cells.join("").match(new RegExp(`.{${width}}`, "g"));
      change({ map: rows.join("/"), moves: "" });
    });
  }
  return painter;
}
