// Ranks every keep of a roll for the player's aim, as `yacht-sim advise` does.
//
// The aim is to win, to score most on average, or to reach a given total. An outlook, from `solver.js`, is
// the chances and the mean score that best play can expect. A node, or situation, is the number that
// `run_map.js` gives to the run's stage, score, plays left and relics.

import { indicesByValue, sumOf } from "./arrays.js";
import { KEEPS, keepNumber } from "./keeps.js";
import { KEEP_ALL, KEEP_NONE, keptFaces, maskKeeping } from "./masks.js";
import { handChances, TIE_TOLERANCE } from "./play_solver.js";
import { latestMask } from "./run.js";
import { isSituation, stageEntryAt } from "./run_map.js";
import { costsOf, meanOutlook, outlookAt, solveSituation } from "./solver.js";

/**
 * @import { Progress, State } from "./run.js"
 * @import { Aim, Outlook } from "./solver.js"
 */

/**
 * @typedef {object} RankedKeep
 * @property {number} keep Its number in `keeps.js`.
 * @property {number} mask The dice of this roll that make it up.
 * @property {number[]} handChances By hand, the chance that the play ends on it.
 * @property {number} rank Counted from 1. Keeps that are equally good for the aim share a rank.
 * @property {number} cost What it gives up against the best keep: mean points if the aim is score,
 *   and otherwise chance of success.
 */

/**
 * A keep that is open to the player, with the outlook if best play follows it.
 * @typedef {RankedKeep & Outlook} Option
 */

const LEAST_POINTS_THAT_MATTER = 0.005; // Mean scores that are closer than this count as equal.

/**
 * Return an option for each different keep of the roll, the best first.
 * @param {Aim} aim @param {State} state
 * @returns {Option[]}
 */
export function rankKeeps(aim, { node, total, dice, rerollsLeft }) {
  const { outlookAfterHand, keepTable } = solveSituation(aim, node, total);
  const keeps = distinctKeeps(dice);
  const chancesByKeep = keeps.map((keep) => handChances(keepTable, keep, rerollsLeft - 1));
  const outlooks = chancesByKeep.map((chances) => meanOutlook(outlookAfterHand, chances));

  const costs = costsOf(aim, outlooks);
  const mainGaps = gapsAboveLeast(costs.main);
  const tieBreakGaps = gapsAboveLeast(costs.tieBreak);
  // When the aim is to win, the gaps are in the chance of losing this stage. To turn them into chances
  // of losing the run, they are multiplied by the chance of winning all the later stages.
  const costScale = aim === "win" ? winChanceAfterClear(node) : 1;

  // The keep table's own choice goes first, so that the advice among ties is what the solver plays.
  const best = keeps.indexOf(keepTable[rerollsLeft - 1][keepNumber(dice)]);
  const others = [...keeps.keys()].filter((index) => index !== best);
  others.sort((a, b) => mainGaps[a] - mainGaps[b] || tieBreakGaps[a] - tieBreakGaps[b]);

  return [best, ...others].map((index) => ({
    ...outlooks[index],
    keep: keeps[index],
    mask: maskKeeping(KEEPS[keeps[index]], dice),
    handChances: chancesByKeep[index],
    rank: 1 + mainGaps.filter((gap) => gap < mainGaps[index]).length,
    cost: mainGaps[index] * costScale,
  }));
}

/**
 * Return the aim by which a decision is judged. That is score once the player's own is out of reach,
 * because every keep is then as good as any other for it.
 * @param {Aim} aim @param {State} state
 * @returns {Aim}
 */
export function aimInForce(aim, state) {
  if (aim === "score" || rankKeeps(aim, state)[0].success > 0) return aim;
  return "score";
}

/**
 * Return the number of each keep that can be made from five dice, once each.
 * @param {number[]} dice
 * @returns {number[]}
 */
function distinctKeeps(dice) {
  const keeps = new Set();
  for (let mask = KEEP_ALL; mask >= KEEP_NONE; mask--) keeps.add(keepNumber(keptFaces(mask, dice)));
  return [...keeps];
}

/**
 * Return how far each value is above the least. Values that differ only by rounding get the same gap.
 * @param {number[]} values
 */
function gapsAboveLeast(values) {
  const order = indicesByValue(values);
  const least = values[order[0]];
  const gaps = values.map(() => 0);
  // `level` is the lowest of the present group of values that count as equal.
  let level = least;
  for (const index of order) {
    if (values[index] - level > TIE_TOLERANCE * Math.abs(level)) level = values[index];
    gaps[index] = level - least;
  }
  return gaps;
}

/**
 * Return the chance of winning the run, given that the stage of `situation` is cleared.
 * @param {number} situation
 */
function winChanceAfterClear(situation) {
  const { branches } = stageEntryAt(situation);
  if (branches.length === 0) return 1;
  return sumOf(branches.map((branch) => branch.chance * outlookAt("win", branch.situation, 0).success));
}

/**
 * Return the option that keeps the same faces as `mask` does.
 * @param {Option[]} options @param {number} mask @param {number[]} dice
 */
export function findOption(options, mask, dice) {
  const keep = keepNumber(keptFaces(mask, dice));
  return options.find((option) => option.keep === keep) ?? options[0];
}

/**
 * Return whether an option is worse than the best, either for the aim or else in mean points.
 * @param {Option} option @param {Option} best
 */
export function isWorse(option, best) {
  return option.cost > 0 || best.score - option.score >= LEAST_POINTS_THAT_MATTER;
}

/**
 * Return what best play can expect from where a run stands. A roll counts only once all of it is entered.
 * @param {Aim} aim @param {Progress} progress
 * @returns {Outlook}
 */
export function currentOutlook(aim, progress) {
  const { awaits, node, total, dice, rerollsLeft } = progress;
  if (awaits === "decision") return rankKeeps(aim, progress)[0];
  if (!isSituation(node)) return outlookAt(aim, node, total);
  const { outlookAfterHand, keepTable } = solveSituation(aim, node, total);
  const keep = keepNumber(keptFaces(latestMask(progress), dice));
  return meanOutlook(outlookAfterHand, handChances(keepTable, keep, rerollsLeft));
}
