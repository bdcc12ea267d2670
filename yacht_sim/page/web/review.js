// Splits a finished run's result into expectation, luck and mistakes, as `yacht-sim review` does:
//
//   result = expectation + luck - mistakes
//
// The expectation is what best play gets on average, the mistakes are what the player's keeps gave up
// against the best keeps, and luck is whatever is left over. All four are points if the player's aim is
// score, and chances of success otherwise.

import { sumOf } from "./arrays.js";
import { findOption, rankKeeps } from "./ranking.js";
import { GAME, START_NODE } from "./run_map.js";
import { outlookAt } from "./solver.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { Progress, State } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

/**
 * @typedef {object} JudgedDecision
 * @property {State & {mask: number}} decision
 * @property {Option[]} options The best first.
 * @property {Option} chosen
 */

/** @param {Aim} aim @param {Progress} progress */
export function reviewRun(aim, progress) {
  /** @type {JudgedDecision[]} */
  const judged = progress.decisions.map((decision) => {
    const options = rankKeeps(aim, decision);
    return { decision, options, chosen: findOption(options, decision.mask, decision.dice) };
  });
  const mistakes = sumOf(judged.map(({ chosen }) => chosen.cost));
  const expectation = valueForAim(aim, START_NODE, 0);
  const result = valueForAim(aim, progress.node, progress.total);
  const costly = judged.filter(({ chosen }) => chosen.cost > 0);
  return {
    expectation,
    result,
    mistakes,
    luck: result - expectation + mistakes,
    meanCost: mistakes / Math.max(judged.length, 1),
    grade: gradeFor(mistakes, judged),
    costliestFirst: costly.sort((a, b) => b.chosen.cost - a.chosen.cost),
  };
}

/**
 * Return the mean final total, or else the chance of success, under best play from a node.
 * @param {Aim} aim @param {number} node @param {number} total
 */
function valueForAim(aim, node, total) {
  const { score, success } = outlookAt(aim, node, total);
  return aim === "score" ? total + score : success;
}

/**
 * Grade the mistakes as a share of what keeping at random would have cost at the same decisions.
 * @param {number} mistakes @param {JudgedDecision[]} judged
 */
function gradeFor(mistakes, judged) {
  const randomCosts = judged.map(({ options }) => sumOf(options.map(({ cost }) => cost)) / options.length);
  const share = mistakes > 0 ? mistakes / sumOf(randomCosts) : 0;
  return GAME.grades.find(({ maxShare }) => share <= maxShare)?.grade ?? "";
}
