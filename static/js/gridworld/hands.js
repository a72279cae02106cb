// Changing the world by hand. Both end in a new setting, from which the server learns afresh.

import { announce, change } from "../lab.js";
import { placeOf } from "./film.js";

const KEYS = { ArrowUp: "u", ArrowRight: "r", ArrowDown: "d", ArrowLeft: "l", Backspace: "undo" };
const KINDS = { S: "Start", G: "Goal", H: "Pit", C: "Cliff", "#": "Wall", ".": "Floor", F: "Floor" };

export function driveWithKeys(root, isDriving) {
  let moves = "";
  let unanswered = false;

  function drive(move) {
    moves = move === "undo" ? moves.slice(0, -1) : moves + move;
    unanswered = true;
    // The move and its update are what is announced, not the results.
    change({ moves }, { quiet: true }).then(() => {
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
export function paintByHand(seats, brush, redraw) {
  let world;
  let cursor; // where the keyboard is, whether or not that is shown
  let stroke; // the letter being painted, while the pointer is down
  const keyArea = seats[0].area;
  const painter = {
    cells: [],
    get cursor() {
      return keyArea.matches(":focus-visible") ? cursor : undefined;
    },
    follow(fresh) {
      if (world?.width !== fresh.width || !(cursor in fresh.cells)) cursor = fresh.start;
      if (!stroke) painter.cells = [...fresh.cells];
      world = fresh;
    },
  };

  /** A brush rubs out what it would have painted. */
  const letterFor = (state) => (painter.cells[state] === brush() && brush() !== "S" ? "." : brush());

  function paint(state, letter) {
    // The start can be moved but not painted over, so there is always exactly one.
    if (state === undefined || painter.cells[state] === "S") return;
    if (letter === "S") painter.cells[painter.cells.indexOf("S")] = ".";
    painter.cells[state] = letter;
    redraw();
  }

  function send() {
    const rows = painter.cells.join("").match(new RegExp(`.{${world.width}}`, "g"));
    change({ map: rows.join("/"), moves: "" });
  }

  function showCursor() {
    announce(`${KINDS[painter.cells[cursor]]} at ${placeOf(world, cursor)}.`);
    redraw();
  }

  for (const { area, board } of seats) {
    area.addEventListener("pointerdown", (event) => {
      const state = board.cellAt(event);
      if (!brush() || event.button || state === undefined) return;
      area.setPointerCapture(event.pointerId);
      stroke = letterFor(state);
      paint(state, stroke);
    });
    area.addEventListener("pointermove", (event) => stroke && paint(board.cellAt(event), stroke));
    area.addEventListener("lostpointercapture", () => {
      if (!stroke) return;
      stroke = undefined;
      send();
    });
  }

  keyArea.addEventListener("focus", () => brush() && showCursor());
  keyArea.addEventListener("blur", () => brush() && redraw());
  keyArea.addEventListener("keydown", (event) => {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (!brush() || altKey || ctrlKey || metaKey) return;
    if (key === " " || key === "Enter") {
      paint(cursor, letterFor(cursor));
      send();
    } else if (key.startsWith("Arrow")) {
      cursor = beside(world, cursor, KEYS[key]);
    } else return;
    event.preventDefault();
    showCursor();
  });
  return painter;
}

/** The next cell in a direction, or the same one at the edge. */
function beside({ width, cells }, state, move) {
  const column = state % width;
  const step = { u: -width, d: width, l: column ? -1 : 0, r: column < width - 1 ? 1 : 0 }[move];
  return state + step in cells ? state + step : state;
}
