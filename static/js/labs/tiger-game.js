// The playable Tiger. The browser only rolls the dice: beliefs and advice come from the server.

import { figure } from "./numbers.js";

const LISTEN = 0;
const SIDES = ["left", "right"];

class TigerGame extends HTMLElement {
  #table;
  #tiger;
  #sounds;
  #opened;
  #score = 0;
  #doors = 0;

  connectedCallback() {
    this.#table = JSON.parse(this.querySelector("script").textContent);
    for (const button of this.querySelectorAll("[data-act]")) {
      button.onclick = () => this.#act(Number(button.dataset.act));
    }
    this.#hideTiger();
  }

  #hideTiger() {
    this.#tiger = Math.random() < 0.5 ? 0 : 1;
    this.#sounds = [];
    this.#opened = false;
    this.#show("The tiger is behind one door and treasure behind the other.");
  }

  #act(action) {
    if (this.#opened) return this.#hideTiger();
    const reward = this.#table.rewards[action][this.#tiger];
    this.#score += reward;
    if (action === LISTEN) {
      const sound = Math.random() < this.#table.accuracy ? this.#tiger : 1 - this.#tiger;
      this.#sounds.push(sound);
      return this.#show(`You hear a growl on the ${SIDES[sound]}.`);
    }
    this.#opened = true;
    this.#doors += 1;
    const found = reward > 0 ? `Treasure: +${reward}.` : `The tiger: ${figure(reward)}.`;
    return this.#show(`${found} For the next round the tiger is hidden afresh, so the belief starts again.`);
  }

  #show(news) {
    const { beliefs, advice, longestLead } = this.#table;
    const lead = this.#sounds.reduce((total, sound) => total + (sound ? -1 : 1), 0);
    const entry = longestLead + Math.max(-longestLead, Math.min(longestLead, lead));
    const percent = (share) => `${(100 * share).toFixed(1)}%`;
    const texts = {
      news,
      listen: this.#opened ? "Next round" : "Listen",
      left: percent(beliefs[entry]),
      right: percent(1 - beliefs[entry]),
      advice: this.#opened ? `${advice[entry]} (before you opened)` : advice[entry],
      sounds: this.#sounds.map((sound) => "LR"[sound]).join(" ") || "none yet",
      score: figure(this.#score),
      doors: this.#doors,
    };
    for (const output of this.querySelectorAll("[data-show]")) {
      output.textContent = texts[output.dataset.show];
    }
    const standing = this.#opened
      ? `Your total is ${texts.score}.`
      : `Tiger left: ${texts.left}. The best plan says: ${texts.advice}.`;
    this.querySelector("[role=status]").textContent = `${news} ${standing}`;
    this.style.setProperty("--belief", percent(beliefs[entry]));
    this.querySelectorAll("[data-behind]").forEach((door, side) => {
      const behind = side === this.#tiger ? "tiger" : "treasure";
      const growl = this.#sounds.at(-1) === side ? "growl" : "";
      door.dataset.behind = this.#opened ? behind : growl;
    });
  }
}

customElements.define("tiger-game", TigerGame);
