// All that the page remembers, and the changes that its screens share.

import { GAME } from "./game.js";
import { replay } from "./run.js";

/**
 * @import { Card } from "./game.js"
 * @import { Run } from "./run.js"
 * @import { Aim } from "./solver.js"
 *
 * @typedef {object} Choosing What is under way on one screen.
 * @property {number | null} picked The mask of the dice tapped, in place of the advice.
 * @property {number | null} tapped The last of those dice.
 * @property {number | null} offered A keep that the tutor or the drill is judging.
 * @property {Card | null} answered The card that it was offered for.
 * @property {number | null} fixing The die that is being corrected.
 * @property {"ask" | "dice" | number | null} mending How the game left the plan; a number is a step's end.
 *
 * @typedef {object} Lasting
 * @property {"advice" | "today" | "practice" | "drill"} tab
 * @property {Aim} aim
 * @property {number} goal The last one typed.
 * @property {Run} real
 * @property {Run} practice
 * @property {number} touched When the real run last changed.
 * @property {string} spoiled The date whose plan may be shown.
 * @property {Record<"win" | "score" | "goal", Card[]>} decks The next card first.
 * @property {[right: number, asked: number]} tally
 *
 * @typedef {Choosing & Lasting} Memory
 */

const KEY = `yacht-sim 1 ${GAME.id}`;
const RUNS_KEPT = 3;
const LONGEST_PAUSE = 3_600_000; // in a run that goes on past midnight

/** @type {Choosing} */
const AFRESH = { picked: null, tapped: null, offered: null, answered: null, fixing: null, mending: null };

/** `text` is what was last read or written, so that a failed write is not taken for another tab's. */
export const storage = { works: true, text: "" };
export const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/** In the page's time zone, or else the phone's. */
export function gameDate(moment = new Date()) {
  const { zone } = GAME;
  if (typeof zone === "string") return moment.toLocaleDateString("sv", { timeZone: zone }); // year first
  const ahead = zone ?? -60 * moment.getTimezoneOffset();
  return new Date(moment.getTime() + 1000 * ahead).toISOString().slice(0, 10);
}

/** @type {Memory} */
export const memory = {
  ...AFRESH,
  tab: "advice",
  aim: GAME.usualAim,
  goal: 0,
  real: { moves: [], date: gameDate() },
  practice: { moves: [], seed: newSeed() },
  touched: 0,
  spoiled: "",
  decks: structuredClone({ ...GAME.drills, goal: GAME.drills[GAME.usualAim] }),
  tally: [0, 0],
};

export function recall() {
  try {
    const text = localStorage.getItem(KEY) ?? "";
    if (text === storage.text) return;
    /** @type {Memory} */
    const saved = { ...memory, ...AFRESH, ...JSON.parse(text) };
    replay(saved.real);
    replay(saved.practice);
    Object.assign(memory, saved, { decks: { ...memory.decks, ...saved.decks } });
    storage.text = text;
  } catch {
    // Storage is barred or its contents are damaged, so the page goes on with what it has.
  }
}

export function remember() {
  try {
    const text = JSON.stringify(memory);
    localStorage.setItem(KEY, text);
    Object.assign(storage, { works: true, text });
  } catch {
    storage.works = false;
  }
}

/** Any change starts the choosing again, unless it says otherwise. @param {Partial<Memory>} changes */
export function change(changes) {
  Object.assign(memory, AFRESH, changes.real && { touched: Date.now() }, changes);
  remember();
  dispatchEvent(new Event("changed"));
}

/** @param {Run} run @param {string[]} moves @returns {Run} */
export const withMoves = (run, ...moves) => ({
  ...run,
  moves: [...run.moves, ...moves],
  undone: [],
  unmended: undefined,
});

/** With other moves than it had, which one undo brings back. @param {Run} run @param {string[]} moves @returns {Run} */
export const mended = (run, moves) => ({ ...run, moves, undone: [], unmended: run.moves });

/** @param {Run} run @param {number} count @returns {Run} */
export function undoneTo(run, count) {
  const { moves, undone = [], unmended } = run;
  if (unmended) return withMoves({ ...run, moves: unmended });
  return { ...run, moves: moves.slice(0, count), undone: [moves.slice(count), ...undone] };
}

/** @param {Run} run @returns {Run} */
export function redone(run) {
  const [next, ...undone] = run.undone ?? [];
  return { ...run, moves: [...run.moves, ...next], undone };
}

/** @param {Run} run */
export const hasBegun = (run) => run.moves.length > 0 || Boolean(run.joined);

/** The latest first. @param {Run | undefined} run @returns {Run[]} */
export const recentRuns = (run) => (run ? [run, ...recentRuns(run.earlier)] : []);

/** @param {Run} old @param {Run} run @returns {Run} */
export function replacing(old, run) {
  const kept = recentRuns(old).filter(hasBegun).slice(0, RUNS_KEPT);
  const runs = [run, ...kept].map((one) => ({ ...one }));
  runs.forEach((one, index) => {
    one.earlier = runs[index + 1];
  });
  return runs[0];
}

export function newRealRun(date = gameDate()) {
  change({ real: replacing(memory.real, { moves: [], date }) });
}

/** Put an earlier date's run aside, unless it is in use. */
export function turnTheDay() {
  const { real, touched } = memory;
  const idle = Date.now() - touched > LONGEST_PAUSE;
  const unused = !hasBegun(real) && gameDate(new Date(touched)) < gameDate();
  if ((real.date ?? "") < gameDate() && (idle || unused)) newRealRun();
}
