// Turns the changes that the server sent back into tables. No value is learned here.

export const ACTIONS = ["up", "right", "down", "left"];
const LOG = ["entry", "direction", "nextAction", "alpha", "nextValue", "target", "error", "new"];

async function unpack(text, names) {
  // Uint8Array.from with a callback takes many times as long as this loop.
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const numbers = new Float32Array(await new Response(stream).arrayBuffer());
  const rows = numbers.length / names.length;
  return Object.fromEntries(
    names.map((name, column) => [name, numbers.subarray(column * rows, (column + 1) * rows)]),
  );
}

function startsOf(lengths) {
  const starts = [0];
  for (const length of lengths) starts.push(starts.at(-1) + length);
  return starts;
}

export async function readFilm(data) {
  const tables = await unpack(data.world.tables, ["landing", "nextState", "reward", "optimal"]);
  const { rows } = data.world;
  const world = { ...data.world, ...tables, cells: [...rows.join("")], width: rows[0].length };
  const reels = await Promise.all(
    data.agents.map(async (agent) => {
      const log = await unpack(agent.log, LOG);
      const patches = await unpack(agent.patches, ["entry", "value", "visits"]);
      return new Reel(world, agent, log, patches);
    }),
  );
  // A chapter opens on its first table, then has a frame for each row of its longest log.
  const starts = startsOf(
    data.chapters.map((_, chapter) => 1 + Math.max(...data.agents.map((a) => a.logged[chapter]))),
  );
  const marks = starts.slice(0, -1);
  const locate = (index) => {
    const chapter = marks.findLastIndex((mark) => mark <= index);
    return { chapter, row: index - marks[chapter] };
  };
  return { ...data, world, reels, marks, locate, length: starts.at(-1) };
}

/** One agent's tables, at any point of the film. */
class Reel {
  #log;
  #patches;
  #logStarts;
  #patchStarts;
  #chapter = Infinity;
  #applied = 0;

  constructor(world, agent, log, patches) {
    this.world = world;
    this.agent = agent;
    this.q = new Float32Array(agent.size);
    this.visits = new Float32Array(agent.size);
    this.#log = log;
    this.#patches = patches;
    this.#logStarts = startsOf(agent.logged);
    this.#patchStarts = startsOf(agent.patched);
    this.seek(agent.logged.length - 1, 0);
    this.mostVisits = Math.max(1, ...world.cells.map((_, state) => this.visitsTo(state)));
  }

  /** Go to the moment after `rows` rows of a chapter, and return the last of them, if any. */
  seek(chapter, rows) {
    const first = this.#logStarts[chapter];
    const count = Math.min(rows, this.agent.logged[chapter]);
    this.#windTo(chapter, first + Math.max(count - 1, 0));
    if (!count) return undefined;
    const step = this.#describe(first + count - 1);
    this.#windTo(chapter, first + count);
    return { ...step, first, over: rows > count };
  }

  /** The cells that a chapter has passed through up to a step, as [from, to] pairs. */
  trail({ first, at }, most) {
    const moves = [];
    for (let row = at; row >= first && moves.length < most; row--) {
      if (this.#log.nextAction[row] < 0) continue;
      const move = this.#move(row);
      moves.unshift([move >> 2, this.world.landing[move]]);
    }
    return moves;
  }

  /** The row of the log with the first update after a frame, or else with the last of all. */
  nextUpdate(chapter, rows) {
    const from = this.#logStarts[chapter] + Math.min(rows, this.agent.logged[chapter]);
    const { target } = this.#log;
    const at = target.findIndex((value, row) => row >= from && !Number.isNaN(value));
    return at >= 0 ? at : target.findLastIndex((value) => !Number.isNaN(value));
  }

  /** A state's four action values: the mean, where there are two tables. */
  values(state) {
    const first = this.#row(0, state);
    if (this.q.length === this.world.reward.length) return first;
    const second = this.#row(1, state);
    return first.map((value, action) => (value + second[action]) / 2);
  }

  /** The largest gap between a state's values and Q*. */
  gap(state) {
    const { optimal } = this.world;
    return Math.max(...this.values(state).map((q, a) => Math.abs(q - optimal[4 * state + a])));
  }

  /** All that the board's views show, with a row for each cell where the agent can act. */
  numbers() {
    const { cells, reachable } = this.world;
    const rows = cells.flatMap((letter, state) => {
      if (!"S.F".includes(letter)) return [];
      const values = this.values(state);
      const greedy = greedyActions(values).map((action) => ACTIONS[action]);
      const place = placeOf(this.world, state) + (letter === "S" ? " (start)" : "");
      const best = greedy.length < ACTIONS.length ? greedy.join(", ") : "any";
      const gap = reachable[state] ? this.gap(state) : "";
      return [[place, ...values, best, this.visitsTo(state), gap]];
    });
    const entries = ACTIONS.map((action) => `Q(${action})`);
    const columns = ["Cell", ...entries, "Greedy", "Visits", "Gap to Q*"];
    return { title: this.agent.title, columns, rows };
  }

  visitsTo(state) {
    let total = 0;
    for (let first = 4 * state; first < this.q.length; first += this.world.reward.length) {
      for (let action = 0; action < 4; action++) total += this.visits[first + action];
    }
    return total;
  }

  #row(table, state) {
    const first = table * this.world.reward.length + 4 * state;
    return [this.q[first], this.q[first + 1], this.q[first + 2], this.q[first + 3]];
  }

  #move(at) {
    return ((this.#log.entry[at] % this.world.reward.length) & ~3) + this.#log.direction[at];
  }

  #describe(at) {
    const { world } = this;
    const step = Object.fromEntries(LOG.map((name) => [name, this.#log[name][at]]));
    const move = this.#move(at);
    const table = Math.floor(step.entry / world.reward.length);
    const nextState = world.nextState[move];
    return {
      ...step,
      at,
      table,
      nextState,
      state: move >> 2,
      action: step.entry & 3,
      landing: world.landing[move],
      reward: world.reward[move],
      terminal: "GH".includes(world.cells[nextState]),
      moved: step.nextAction >= 0,
      updated: !Number.isNaN(step.new),
      old: this.q[step.entry],
      nextRow: this.#row(table, nextState),
    };
  }

  #windTo(chapter, end) {
    if (chapter < this.#chapter || end < this.#applied) {
      this.q.fill(this.world.initialQ);
      this.visits.fill(0);
      this.#chapter = -1;
      this.#applied = 0;
    }
    while (this.#chapter < chapter) {
      this.#chapter++;
      this.#applyLog(this.#logStarts[this.#chapter]);
      const { entry, value, visits } = this.#patches;
      for (
        let at = this.#patchStarts[this.#chapter];
        at < this.#patchStarts[this.#chapter + 1];
        at++
      ) {
        this.q[entry[at]] = value[at];
        this.visits[entry[at]] = visits[at];
      }
    }
    this.#applyLog(end);
  }

  #applyLog(end) {
    const { entry, new: written } = this.#log;
    for (; this.#applied < end; this.#applied++) {
      if (Number.isNaN(written[this.#applied])) continue;
      this.q[entry[this.#applied]] = written[this.#applied];
      this.visits[entry[this.#applied]]++;
    }
  }
}

export function placeOf({ width }, state) {
  return `row ${Math.floor(state / width) + 1}, column ${(state % width) + 1}`;
}

export function greedyActions(values) {
  const best = Math.max(...values);
  return [0, 1, 2, 3].filter((action) => values[action] >= best - 1e-9);
}
