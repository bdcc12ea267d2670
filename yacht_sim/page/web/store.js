// All that the page remembers, and the changes that its screens share.

import { GAME } from "./game.js";
import { replay } from "./run.js";

/**
 * @import { Card } from "./game.js"
 * @import { Run } from "./run.js"
 * @import { Aim } from "./solver.js"
 *
 * @typedef {object} Memory
 * @property {"advice" | "today" | "practice" | "drill"} tab
 * @property {Aim} aim
 * @property {number} goal The last one typed.
 * @property {Run} real
 * @property {Run} practice
 * @property {string} spoiled The date whose plan may be shown.
 * @property {number | null} picked The mask of the dice tapped, in place of the advice.
 * @property {number | null} offered A keep that the tutor or the drill is judging.
 * @property {Record<"win" | "score", (Card | [...Card, missed: true])[]>} decks The next card first.
 * @property {[right: number, asked: number]} tally
 */

const KEY = `yacht-sim 1 ${GAME.id}`;
const RUNS_KEPT = 3;

export const storage = { works: true };
export const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

export function localDate() {
  const now = new Date();
  return new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

/** @type {Memory} */
export const memory = {
  tab: "advice",
  aim: GAME.usualAim,
  goal: 0,
  real: { moves: [], date: localDate() },
  practice: { moves: [], seed: newSeed() },
  spoiled: "",
  picked: null,
  offered: null,
  decks: structuredClone(GAME.drills),
  tally: [0, 0],
};

export function recall() {
  try {
    /** @type {Memory} */
    const saved = { ...memory, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
    replay(saved.real);
    replay(saved.practice);
    Object.assign(memory, saved);
  } catch {
    // Storage is barred or its contents are damaged, so the page starts afresh.
  }
}

export function remember() {
  try {
    localStorage.setItem(KEY, JSON.stringify(memory));
  } catch {
    storage.works = false;
  }
}

/** Any change but a tap on a die starts the choosing again. @param {Partial<Memory>} changes */
export function change(changes) {
  Object.assign(memory, { picked: null, offered: null }, changes);
  remember();
  dispatchEvent(new Event("changed"));
}

/** @param {Run} run @param {string[]} moves @returns {Run} */
export const withMoves = (run, ...moves) => ({ ...run, moves: [...run.moves, ...moves] });

/** @param {Run} run @param {number} count @returns {Run | undefined} */
export function cutTo(run, count) {
  return count >= 0 ? { ...run, moves: run.moves.slice(0, count) } : run.earlier;
}

/** @param {Run} old @param {Run} run @returns {Run} */
export function replacing(old, run, depth = RUNS_KEPT) {
  if (!(old.moves.length || old.joined)) return { ...run, earlier: old.earlier };
  const earlier =
    depth > 1 && old.earlier ? replacing(old.earlier, old, depth - 1) : { ...old, earlier: undefined };
  return { ...run, earlier };
}

export function newRealRun(date = localDate()) {
  change({ real: replacing(memory.real, { moves: [], date }) });
}
