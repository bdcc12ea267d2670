// The arithmetic of one play: which dice to keep, given what each final hand is worth.
//
// Throwing several dice is the same as throwing them one at a time. So the value of a keep is the
// mean of the six keeps that have one more die, and one pass over the 462 keeps of `keeps.js` works
// out every average. Chances flow the other way, from each keep to the six larger ones.
//
// `solver.js` calls this for each play of a run. It gives each hand a cost, which is a number to make as
// small as possible, such as the chance of then losing the stage, or the mean score with a minus sign.

import { FIRST_ROLL, KEEPS, WITH_ONE_MORE_DIE } from "./keeps.js";
import { GAME } from "./run_map.js";

/**
 * `keepTable[rerollsLeft - 1][roll]` is the keep to make. Rolls are indexed by their keep numbers, and
 * a roll that maps to itself is confirmed.
 * @typedef {Uint16Array[]} KeepTable
 */

/** Values that are this close, relative to their size, differ only by rounding. */
export const TIE_TOLERANCE = 1e-12;

const HAND_OF_ROLL = Uint8Array.from(GAME.handOfRoll);
const EVERY_KEEP = Uint16Array.from(KEEPS.keys());

// Working arrays, by keep. They are reused because a goal can need 400,000 plays to be solved.
const mainCosts = new Float64Array(KEEPS.length);
const tieBreakCosts = new Float64Array(KEEPS.length);
const chancesBeforeThrow = new Float64Array(KEEPS.length);
const chancesAfterThrow = new Float64Array(KEEPS.length);

/**
 * Return the keep table that makes the mean cost of the final hand least.
 * @param {number[]} mainCostOfHand
 * @param {number[]} tieBreakCostOfHand Decides between keeps whose main costs are equal.
 * @returns {KeepTable}
 */
export function solvePlay(mainCostOfHand, tieBreakCostOfHand) {
  const keepTable = [];
  setRollValues(mainCosts, mainCostOfHand);
  setRollValues(tieBreakCosts, tieBreakCostOfHand);
  while (keepTable.length < GAME.rerolls) {
    averageOverThrows(mainCosts);
    averageOverThrows(tieBreakCosts);
    // Keeping all five dice confirms the hand, so it costs what the hand costs.
    setRollValues(mainCosts, mainCostOfHand);
    setRollValues(tieBreakCosts, tieBreakCostOfHand);
    keepTable.push(chooseBestKeeps());
  }
  return keepTable;
}

/**
 * Give each roll in `values` the value of the hand that it makes.
 * @param {Float64Array} values By keep. @param {number[]} valueOfHand
 */
function setRollValues(values, valueOfHand) {
  for (let roll = 0; roll < HAND_OF_ROLL.length; roll++) {
    values[FIRST_ROLL + roll] = valueOfHand[HAND_OF_ROLL[roll]];
  }
}

/**
 * Give each keep of fewer than five dice the mean value of the rolls that it can lead to.
 * @param {Float64Array} values By keep. The rolls' values must be there already.
 */
function averageOverThrows(values) {
  for (let keep = FIRST_ROLL - 1; keep >= 0; keep--) {
    let sum = 0;
    for (let side = 0; side < 6; side++) sum += values[WITH_ONE_MORE_DIE[6 * keep + side]];
    values[keep] = sum / 6;
  }
}

/**
 * Return, for every set of dice, which subset of it is the cheapest to keep.
 *
 * Each keep, from the smallest up, offers its best subset to the six keeps with one more die. On a
 * tie the larger keep stays as it is. The two cost arrays end up holding the costs of those subsets.
 */
function chooseBestKeeps() {
  const bestSubset = EVERY_KEEP.slice();
  for (let keep = 0; keep < FIRST_ROLL; keep++) {
    const main = mainCosts[keep];
    const tieBreak = tieBreakCosts[keep];
    const mainLow = main - TIE_TOLERANCE * Math.abs(main);
    const mainHigh = main + TIE_TOLERANCE * Math.abs(main);
    const tieBreakHigh = tieBreak + TIE_TOLERANCE * Math.abs(tieBreak);
    for (let side = 0; side < 6; side++) {
      const larger = WITH_ONE_MORE_DIE[6 * keep + side];
      if (mainCosts[larger] < mainLow) continue;
      if (mainCosts[larger] > mainHigh || tieBreakCosts[larger] > tieBreakHigh) {
        mainCosts[larger] = main;
        tieBreakCosts[larger] = tieBreak;
        bestSubset[larger] = bestSubset[keep];
      }
    }
  }
  return bestSubset;
}

/**
 * Return the mean value of the final hand after each keep, if `keepTable` is followed from then on.
 *
 * The result is indexed by the rerolls that are left after the keep's own throw, and then by keep.
 * @param {KeepTable} keepTable @param {number[]} valueOfHand
 */
export function keepValues(keepTable, valueOfHand) {
  /** @type {Float64Array[]} */
  const byRerollsLeft = [];
  for (let rerollsLeft = 0; rerollsLeft <= GAME.rerolls; rerollsLeft++) {
    const values = new Float64Array(KEEPS.length);
    setRollValues(values, valueOfHand);
    if (rerollsLeft > 0) {
      for (let roll = FIRST_ROLL; roll < KEEPS.length; roll++) {
        const keep = keepTable[rerollsLeft - 1][roll];
        if (keep !== roll) values[roll] = byRerollsLeft[rerollsLeft - 1][keep];
      }
    }
    averageOverThrows(values);
    byRerollsLeft.push(values);
  }
  return byRerollsLeft;
}

/**
 * Return the chance of ending on each hand, after making `keep` and then following `keepTable`.
 * @param {KeepTable} keepTable
 * @param {number} keep
 * @param {number} rerollsAfter The rerolls that are left after this keep's throw.
 */
export function handChances(keepTable, keep, rerollsAfter) {
  const chances = GAME.handNames.map(() => 0);
  chancesBeforeThrow.fill(0);
  chancesBeforeThrow[keep] = 1;
  const confirms = keep >= FIRST_ROLL;
  for (let rerollsLeft = confirms ? 0 : rerollsAfter; rerollsLeft >= 0; rerollsLeft--) {
    chancesAfterThrow.set(chancesBeforeThrow);
    spreadOverThrows(chancesAfterThrow);
    chancesBeforeThrow.fill(0);
    for (let roll = FIRST_ROLL; roll < KEEPS.length; roll++) {
      const nextKeep = rerollsLeft > 0 ? keepTable[rerollsLeft - 1][roll] : roll;
      if (nextKeep === roll) chances[HAND_OF_ROLL[roll - FIRST_ROLL]] += chancesAfterThrow[roll];
      else chancesBeforeThrow[nextKeep] += chancesAfterThrow[roll];
    }
  }
  return chances;
}

/**
 * Share the chance of each keep of fewer than five dice among the rolls that it can lead to.
 * @param {Float64Array} chances By keep. Afterwards only the rolls' elements mean anything.
 */
function spreadOverThrows(chances) {
  for (let keep = 0; keep < FIRST_ROLL; keep++) {
    const share = chances[keep] / 6;
    if (share === 0) continue;
    for (let side = 0; side < 6; side++) chances[WITH_ONE_MORE_DIE[6 * keep + side]] += share;
  }
}
