// Best play on fair dice, by dynamic programming over the run map.
//
// The run map (`run_map.js`) numbers every place where a run can be between plays. Each is a node: either
// a situation, in which a play starts, or a stage just cleared or lost. A node's outlook is the chances and
// the mean score that best play can expect from there. It follows from the outlooks at the nodes that come
// next. Each is worked out the first time that it is asked for, and cached.
//
// When the aim is to reach a goal, the outlook also depends on how many points are still needed. One
// outlook holds for a whole range of such needs, so each node caches a short sorted list of ranges.

import { EMPTY_KEEP } from "./keeps.js";
import { handChances, solvePlay } from "./play_solver.js";
import { GAME, isLost, isSituation, isTerminal, stageEntryAt } from "./run_map.js";
import { checkTime } from "./time_limit.js";

/**
 * What the player plays for: to win the run, the highest mean total, or a total to reach (a goal).
 * @typedef {"win" | "score" | number} Aim
 */

/**
 * What best play can expect. Each chance has its opposite beside it, because a chance near 1 loses
 * the digits that its opposite keeps.
 * @typedef {object} Outlook
 * @property {number} stageLoss The chance of losing the present stage.
 * @property {number} stageClear
 * @property {number} failure The chance of missing the goal or, with no goal, of losing the run.
 * @property {number} success
 * @property {number} score The mean of the points that are still to be gained.
 */

/**
 * An outlook that holds while the points still needed for the goal lie within a range, ends included.
 * @typedef {Outlook & {leastNeeded: number, mostNeeded: number}} RangedOutlook
 */

/** The goal needs more plays solved than a phone has the time and memory for. */
export class TooMuchWork extends Error {}

const MAX_OUTLOOKS_PER_GOAL = 400_000;

/**
 * By kind of aim and then by node, the outlooks found so far, in order of their ranges.
 * @type {Record<"win" | "score" | "goal", RangedOutlook[][]>}
 */
const outlookCache = { win: [], score: [], goal: [] };
let cachedGoal = -1; // Only the latest goal's outlooks are kept.
let goalOutlookCount = 0;

/** @param {Aim} aim @returns {aim is number} */
export const isGoal = (aim) => typeof aim === "number";

/** @param {Aim} aim */
export const kindOfAim = (aim) => (isGoal(aim) ? "goal" : aim);

/**
 * Return the outlook of a run that is at `node` with `total` points.
 * @param {Aim} aim @param {number} node @param {number} total
 * @returns {RangedOutlook}
 */
export function outlookAt(aim, node, total) {
  if (isGoal(aim) && aim !== cachedGoal) {
    outlookCache.goal = [];
    cachedGoal = aim;
    goalOutlookCount = 0;
  }
  const needed = isGoal(aim) ? aim - total : 0;
  const byNode = isGoal(aim) ? outlookCache.goal : outlookCache[aim];
  byNode[node] ??= [];
  const outlooks = byNode[node];
  const index = firstRangeReaching(outlooks, needed);
  const isCached = index < outlooks.length && outlooks[index].leastNeeded <= needed;
  if (!isCached) {
    outlooks.splice(index, 0, computeOutlook(aim, node, total));
    if (isGoal(aim)) {
      goalOutlookCount += 1;
      if (goalOutlookCount > MAX_OUTLOOKS_PER_GOAL) throw new TooMuchWork();
    }
    checkTime();
  }
  return outlooks[index];
}

/**
 * Return the index of the first outlook whose range ends at or above `needed`, by binary search.
 * @param {RangedOutlook[]} outlooks @param {number} needed
 */
function firstRangeReaching(outlooks, needed) {
  let low = 0;
  let high = outlooks.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (outlooks[middle].mostNeeded < needed) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Aim} aim @param {number} node @param {number} total */
function computeOutlook(aim, node, total) {
  if (isTerminal(node)) return terminalOutlook(aim, node, total);
  if (isSituation(node)) {
    const { outlookAfterHand, keepTable } = solveSituation(aim, node, total);
    return meanOutlook(outlookAfterHand, handChances(keepTable, EMPTY_KEEP, GAME.rerolls));
  }
  // The stage is cleared, and what comes next depends on the relic.
  const { branches } = stageEntryAt(node);
  const outlook = meanOutlook(
    branches.map((branch) => outlookAt(aim, branch.situation, total)),
    branches.map((branch) => branch.chance),
  );
  outlook.stageLoss = 0;
  outlook.stageClear = 1;
  return outlook;
}

/**
 * Return the outlook of a run that has ended. A lost run can still have reached its goal.
 * @param {Aim} aim @param {number} node @param {number} total
 * @returns {RangedOutlook}
 */
function terminalOutlook(aim, node, total) {
  const lost = isLost(node);
  const succeeded = isGoal(aim) ? total >= aim : !lost;
  return {
    stageLoss: lost ? 1 : 0,
    stageClear: lost ? 0 : 1,
    failure: succeeded ? 0 : 1,
    success: succeeded ? 1 : 0,
    score: 0,
    leastNeeded: isGoal(aim) && !succeeded ? 1 : -Infinity,
    mostNeeded: isGoal(aim) && succeeded ? 0 : Infinity,
  };
}

/**
 * Return the best keep table for a situation's play, and the outlook after scoring each hand.
 *
 * Those outlooks are as seen from the situation: their scores and ranges include the hand's own gain.
 * @param {Aim} aim @param {number} situation @param {number} total
 */
export function solveSituation(aim, situation, total) {
  const outlookAfterHand = GAME.links[situation].map((node, hand) => {
    const gain = GAME.gains[situation][hand];
    const next = outlookAt(aim, node, total + gain);
    return {
      stageLoss: next.stageLoss,
      stageClear: next.stageClear,
      failure: next.failure,
      success: next.success,
      score: next.score + gain,
      leastNeeded: next.leastNeeded + gain,
      mostNeeded: next.mostNeeded + gain,
    };
  });
  const { main, tieBreak } = costsOf(aim, outlookAfterHand);
  return { outlookAfterHand, keepTable: solvePlay(main, tieBreak) };
}

/**
 * Return two costs for each outlook: the one that the aim minimises, and the one that breaks its ties.
 * @param {Aim} aim @param {Outlook[]} outlooks
 */
export function costsOf(aim, outlooks) {
  const risks = risksOf(aim, outlooks);
  const negatedScores = outlooks.map((outlook) => -outlook.score);
  if (aim === "score") return { main: negatedScores, tieBreak: risks };
  return { main: risks, tieBreak: negatedScores };
}

/**
 * Return each outlook's chance of failure, give or take a constant that they all share.
 *
 * With no goal, this is the chance of losing the present stage. Relics do not depend on how one
 * plays, so the way to lose the fewest runs is to lose each stage as seldom as possible.
 * @param {Aim} aim @param {Outlook[]} outlooks
 */
export function risksOf(aim, outlooks) {
  const successes = outlooks.map((outlook) => (isGoal(aim) ? outlook.success : outlook.stageClear));
  // A small chance keeps more digits than one near 1. So if success is unlikely in every outlook, use
  // minus the chance of success, which is the chance of failure less 1.
  if (successes.every((success) => success < 0.5)) return successes.map((success) => -success);
  return outlooks.map((outlook) => (isGoal(aim) ? outlook.failure : outlook.stageLoss));
}

/**
 * Return the mean of outlooks, weighted by their chances. It holds where all their ranges overlap.
 * @param {RangedOutlook[]} outlooks @param {number[]} chances
 * @returns {RangedOutlook}
 */
export function meanOutlook(outlooks, chances) {
  const mean = {
    stageLoss: 0,
    stageClear: 0,
    failure: 0,
    success: 0,
    score: 0,
    leastNeeded: -Infinity,
    mostNeeded: Infinity,
  };
  outlooks.forEach((outlook, index) => {
    const chance = chances[index];
    mean.stageLoss += chance * outlook.stageLoss;
    mean.stageClear += chance * outlook.stageClear;
    mean.failure += chance * outlook.failure;
    mean.success += chance * outlook.success;
    mean.score += chance * outlook.score;
    mean.leastNeeded = Math.max(mean.leastNeeded, outlook.leastNeeded);
    mean.mostNeeded = Math.min(mean.mostNeeded, outlook.mostNeeded);
  });
  return mean;
}
