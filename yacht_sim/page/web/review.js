// Splits a finished run's result into expectation, luck and mistakes, as `yacht-sim review` does:
//
//   result = expectation + luck - mistakes
//
// The expectation is what best play gets on average, the mistakes are what the player's keeps gave up
// against the best keeps, and luck is whatever is left over. All four are points if the player's aim is
// score, and chances of success otherwise.
//
// Once a goal or a win is out of reach, no keep changes that chance. The keeps from there on are judged for
// score. What they cost counts towards the grade, but is no part of the sum above.

import { sumOf } from "./arrays.js";
import { aimInForce, findOption, rankKeeps } from "./ranking.js";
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
 * @property {Aim} aim The aim by which it is judged.
 * @property {Option[]} options The best first.
 * @property {Option} chosen
 */

/** @param {Aim} aim @param {Progress} progress */
export function reviewRun(aim, progress) {
  /** @type {JudgedDecision[]} */
  const judged = progress.decisions.map((decision) => {
    const aimThen = aimInForce(aim, decision);
    const options = rankKeeps(aimThen, decision);
    return { decision, aim: aimThen, options, chosen: findOption(options, decision.mask, decision.dice) };
  });
  const withinReach = judged.filter((decision) => decision.aim === aim);
  const outOfReach = judged.filter((decision) => decision.aim !== aim);
  const mistakes = totalCost(withinReach);
  const expectation = valueForAim(aim, START_NODE, 0);
  const result = valueForAim(aim, progress.node, progress.total);
  return {
    expectation,
    result,
    mistakes,
    luck: result - expectation + mistakes,
    meanCost: mistakes / Math.max(judged.length, 1),
    outOfReachCount: outOfReach.length,
    pointsLost: totalCost(outOfReach),
    grade: gradeFor(withinReach, outOfReach),
    costliestFirst: [...mistakesByCost(withinReach), ...mistakesByCost(outOfReach)],
  };
}

/** @param {JudgedDecision[]} judged */
const totalCost = (judged) => sumOf(judged.map(({ chosen }) => chosen.cost));

/** @param {JudgedDecision[]} judged */
function mistakesByCost(judged) {
  return judged.filter(({ chosen }) => chosen.cost > 0).sort((a, b) => b.chosen.cost - a.chosen.cost);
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
 * Grade a run. Chances and points cannot be added, so each of its two parts gets a share of its own, and
 * counts by its number of decisions.
 * @param {JudgedDecision[]} withinReach @param {JudgedDecision[]} outOfReach
 */
function gradeFor(withinReach, outOfReach) {
  const count = Math.max(withinReach.length + outOfReach.length, 1);
  const share = sumOf(
    [withinReach, outOfReach].map((part) => shareOfRandomCost(part) * (part.length / count)),
  );
  return GAME.grades.find(({ maxShare }) => share <= maxShare)?.grade ?? "";
}

/**
 * Return what some decisions cost, as a share of what keeping at random would have cost at them.
 * @param {JudgedDecision[]} judged
 */
function shareOfRandomCost(judged) {
  const randomCosts = judged.map(({ options }) => sumOf(options.map(({ cost }) => cost)) / options.length);
  const cost = totalCost(judged);
  return cost > 0 ? cost / sumOf(randomCosts) : 0;
}
