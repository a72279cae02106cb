// Play, pause, step and scrub through frames. What a frame looks like is up to the caller.

import { tableOf } from "./labs/numbers.js";

const STEP_GLIDE_MS = 450;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  #root;
  #scrubber;
  #speed;
  #numbers;
  #tabulated;
  #film = { length: 1 };
  #request = 0;
  index = 0;
  playing = false;

  /** `root` holds the markup of the `controls` macro, and hears the keyboard. */
  constructor(root) {
    this.#root = root;
    this.#scrubber = root.querySelector("[data-scrubber]");
    this.#speed = root.querySelector("[data-speed]");
    this.#numbers = root.querySelector(".frame-numbers");
    this.#numbers.addEventListener("toggle", () => this.#tabulate());
    const actions = {
      first: () => this.seek(0),
      back: () => this.seek(this.index - 1),
      play: () => (this.playing ? this.seek(this.index) : this.play()),
      step: () => this.glideTo(this.index + 1),
      last: () => this.seek(Infinity),
      earlier: () => this.seek(this.#film.marks?.findLast((mark) => mark < this.index) ?? 0),
      later: () => this.seek(this.#film.marks?.find((mark) => mark > this.index) ?? Infinity),
    };
    for (const button of root.querySelectorAll("[data-action]")) {
      button.addEventListener("click", actions[button.dataset.action]);
    }
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    root.addEventListener("keydown", (event) => {
      const action = actions[actionFor(event)];
      if (!action) return;
      event.preventDefault();
      action();
    });
  }

  /**
   * `draw(index, share)` shows a frame, `share` of the way through any movement in it.
   * `describe(index)` words the position, and `marks` are where chapters start.
   * `numbers(index)` lists the tables of the frame last drawn, each `{title, columns, rows}`.
   */
  load(film, index = Infinity) {
    this.#film = film;
    this.#tabulated = undefined;
    this.#root.toggleAttribute("data-still", film.length === 1);
    this.#scrubber.max = film.length - 1;
    this.seek(index);
  }

  get atEnd() {
    return this.index === this.#film.length - 1;
  }

  seek(index) {
    this.#setPlaying(false);
    this.#show(index, 1);
  }

  glideTo(index) {
    if (stillness.matches || !this.#film.glides || index >= this.#film.length) {
      return this.seek(index);
    }
    this.#setPlaying(false);
    this.#show(index, 0);
    let share = 0;
    this.#animate((elapsed) => {
      share = Math.min(1, share + elapsed / STEP_GLIDE_MS);
      this.#show(index, share);
      return share < 1;
    });
  }

  play() {
    this.#setPlaying(true);
    if (this.atEnd) this.#show(0, 1);
    let position = this.index + 0.6;
    this.#animate((elapsed) => {
      const rate = this.#film.rate * this.#speed.value;
      position += (rate * elapsed) / 1000;
      const glides = this.#film.glides && !stillness.matches && rate <= 20;
      const index = Math.floor(position);
      if (index >= this.#film.length - 1) return this.seek(Infinity);
      if (glides) this.#show(index, Math.min(1, (position - index) / 0.6));
      else if (index !== this.index) this.#show(index, 1);
      return true;
    });
  }

  /** Call `tick` on each screen refresh, with the milliseconds gone, while it returns true. */
  #animate(tick) {
    let before;
    const next = (now) => {
      // A hidden tab gets no refreshes, and should not leap ahead when it comes back.
      const elapsed = Math.min(now - (before ?? now), 100);
      before = now;
      if (this.#root.isConnected && tick(elapsed)) this.#request = requestAnimationFrame(next);
    };
    this.#request = requestAnimationFrame(next);
  }

  #show(index, share) {
    this.index = Math.max(0, Math.min(index, this.#film.length - 1));
    this.#film.draw(this.index, share);
    this.#scrubber.value = this.index;
    const caption = this.#root.querySelector("[data-caption]");
    const text = this.#film.describe(this.index);
    if (caption.textContent !== text) caption.textContent = this.#scrubber.ariaValueText = text;
    this.#tabulate();
  }

  // Tables are built only while they are open and the film is still, so playing never waits.
  #tabulate() {
    if (!this.#numbers.open || this.playing || this.#tabulated === this.index) return;
    this.#tabulated = this.index;
    const moment = this.#film.describe(this.index);
    const tables = this.#film.numbers(this.index).map((table) => tableOf(table, moment));
    this.#numbers.lastElementChild.replaceChildren(...tables);
  }

  #setPlaying(playing) {
    cancelAnimationFrame(this.#request);
    this.playing = playing;
    this.#root.toggleAttribute("data-playing", playing);
    this.#root.querySelector("[data-action=play] span").textContent = playing ? "Pause" : "Play";
    // A screen reader could not keep up with every frame.
    for (const words of this.#root.querySelectorAll("[aria-live]")) {
      words.ariaLive = playing ? "off" : "polite";
    }
  }
}

function actionFor({ key, target, defaultPrevented, altKey, ctrlKey, metaKey }) {
  if (defaultPrevented || altKey || ctrlKey || metaKey) return undefined;
  if (target.matches("select, .plot-table, input:not([data-scrubber])")) return undefined;
  if (key === " ") return target.matches("button, summary") ? undefined : "play";
  return {
    ArrowLeft: "back",
    ArrowRight: "step",
    Home: "first",
    End: "last",
    PageUp: "earlier",
    PageDown: "later",
  }[key];
}
