// The days' plans as Python exported them, and what a theory of a day deals to a run.
// A day's dice lie on a *tape*, one to a *slot*. Which slots a play reads hangs on its keeps.

import { GAME, isSituation, legAt } from "./game.js";
import { isKept, makeMove, replay, thrownBy } from "./run.js";

/**
 * @import { Play, Standing } from "./run.js"
 *
 * @typedef {object} Layout
 * @property {boolean} byPosition Kept dice use up slots too.
 * @property {boolean} fixedRolls Each roll starts five slots after the last.
 * @property {boolean} relicsByHand A relic goes by the hand that clears, not by the slot.
 * @property {number} stride A play starts at a multiple of this.
 * @property {number[][]} nextStage Without and with a relic, by the slot at which a stage ends.
 *
 * @typedef {object} Theory
 * @property {number} layout
 * @property {string[]} tapes One for the run, or for each stage. A die that is not known is 0.
 * @property {string[]} relics A letter for the way on from each ending, or one for them all.
 * @property {number[]} relicsOf By leg.
 *
 * @typedef {object} Plan
 * @property {string} line The moves of the best run.
 * @property {string} trust
 * @property {string} basis Where the dice come from.
 * @property {string} tried What came of this line in a saved game.
 * @property {[oneTape: boolean, counter: "stage" | "play" | "roll", least: number, reason: string][]} assumptions
 * @property {Theory[]} theories The plainest first.
 *
 * @typedef {{move: string, sure: boolean}} Dealt The move is empty if it is not known.
 */

/** @type {{layouts: Layout[], dates: Record<string, Plan>}} */
export const PLANS = { layouts: [], dates: {} };

export async function unpackPlans() {
  const text = atob(document.getElementById("plans")?.textContent ?? "");
  const bytes = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
  const json = bytes.stream().pipeThrough(new DecompressionStream("deflate"));
  Object.assign(PLANS, await new Response(json).json());
}

/** @param {Theory} theory */
export const layoutOf = (theory) => PLANS.layouts[theory.layout];

/** @param {Theory} theory @param {number} place */
export const tapeAt = ({ tapes }, place) => tapes[Math.min(legAt(place).stage, tapes.length) - 1];

/** From a play's first slot to just past its last die. @param {Layout} layout @param {number[]} masks */
export function slotsUsed({ byPosition, fixedRolls }, masks) {
  const takesFive = (/** @type {number} */ roll) => byPosition || (fixedRolls && roll < masks.length - 1);
  return masks.reduce((used, mask, roll) => used + (takesFive(roll) ? 5 : thrownBy(mask)), 5);
}

/** Where the next play starts, once one has led to `place`. @param {Layout} layout @param {number} place @param {number} end */
export function startAfter({ stride, nextStage }, place, end) {
  if (isSituation(place)) return Math.ceil(end / stride) * stride;
  const starts = nextStage[Number(Boolean(legAt(place).ways[0]?.[0]))];
  return starts[Math.min(end, starts.length - 1)];
}

/** @param {Layout} layout @param {Play[]} plays */
export function playStart(layout, plays) {
  return plays.reduce(
    (start, { place, hand, masks }) =>
      startAfter(layout, GAME.links[place][hand], start + slotsUsed(layout, masks)),
    0,
  );
}

/** The way on from a clear, if it is known. @param {Theory} theory @param {number} place @param {number} hand @param {number} end */
export function wayOn(theory, place, hand, end) {
  const letters = theory.relics[theory.relicsOf[GAME.legOf[place]]];
  const letter = letters[letters.length < 2 ? 0 : layoutOf(theory).relicsByHand ? hand : end - 1] ?? "?";
  return {
    way: letter === "?" ? undefined : legAt(place).ways[parseInt(letter, 36) - 10],
    sure: /[A-Z]/.test(letter),
  };
}

/** The die or relic that the run awaits. @param {Theory} theory @param {Standing} now @returns {Dealt} */
export function dealtBy(theory, { awaits, place, plays, dice, masks }) {
  const layout = layoutOf(theory);
  if (awaits === "relic") {
    const last = plays[plays.length - 1];
    const end = playStart(layout, plays.slice(0, -1)) + slotsUsed(layout, last.masks);
    const { way, sure } = wayOn(theory, place, last.hand, end);
    return { move: way ? `r${way[0]}` : "", sure };
  }
  const before =
    layout.fixedRolls || !masks.length ? 5 * masks.length : slotsUsed(layout, masks.slice(0, -1));
  const earlier = dice.slice(0, dice.indexOf(0));
  const thrown = earlier.filter((_, index) => layout.byPosition || !isKept(masks.at(-1) ?? 0, index));
  const face = Number(tapeAt(theory, place)[playStart(layout, plays) + before + thrown.length] ?? 0);
  return { move: face ? `d${face}` : "", sure: face > 0 };
}

/** Those that could have dealt the next move. @param {Theory[]} theories @param {Standing} now @param {string} move */
export function allowing(theories, now, move) {
  return theories.filter((theory) => {
    const due = move[0] === "k" ? null : dealtBy(theory, now);
    return !due?.sure || due.move === move;
  });
}

/** @param {Theory[]} theories @param {string[]} moves */
export function thatDeal(theories, moves) {
  const now = replay({ moves: [] });
  return moves.reduce((left, move) => {
    const still = allowing(left, now, move);
    makeMove(now, move);
    return still;
  }, theories);
}
