// The phrases in which the screens describe keeps, their costs, and plays.
//
// An option is a keep together with what can be expected after it. Its cost is what it gives up against
// the best keep: mean points if the player's aim is score, and otherwise chance of success.

import { handOf } from "./keeps.js";
import { KEEP_ALL, KEEP_NONE, keptFaces } from "./masks.js";
import { formatCount, formatNumber, formatOdds, formatPercent, formatReciprocal } from "./number_format.js";
import { isWorse } from "./ranking.js";
import { GAME, isLost, isSituation } from "./run_map.js";
import { isGoal } from "./solver.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { Play } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

const LIKELY_HANDS_SHOWN = 3;
const LEAST_CHANCE_SHOWN = 0.005; // Anything less would read as 0%.

/**
 * Return the aim as it reads after "for" or "chance of": "winning", "score" or "reaching 4,000".
 * @param {Aim} aim
 */
export function describeAim(aim) {
  if (isGoal(aim)) return `reaching ${formatNumber(aim)}`;
  return aim === "win" ? "winning" : "score";
}

/**
 * Return a keep's short name: "Keep 3 3 5", "Keep the 4", "Reroll all" or "Confirm".
 * @param {number} mask @param {number[]} dice
 */
export function describeKeep(mask, dice) {
  if (mask === KEEP_ALL) return "Confirm";
  if (mask === KEEP_NONE) return "Reroll all";
  const faces = keptFaces(mask, dice).sort();
  // "Keep 4" could be read as keeping four dice.
  if (faces.length === 1) return `Keep the ${faces[0]}`;
  return `Keep ${faces.join(" ")}`;
}

/**
 * Return a keep as a headline: "Keep 3 3 5", "Reroll all five" or "Confirm Full House".
 * @param {number} mask @param {number[]} dice
 */
export function keepInstruction(mask, dice) {
  if (mask === KEEP_ALL) return `Confirm ${GAME.handNames[handOf(dice)]}`;
  if (mask === KEEP_NONE) return "Reroll all five";
  return describeKeep(mask, dice);
}

/** @param {number} points */
function describePoints(points) {
  return points > 0 && points < 0.01 ? "under 0.01 points" : formatCount(points, "point");
}

/**
 * Return an amount in the aim's own unit: points for score, and otherwise a percentage.
 * @param {Aim} aim @param {number} amount
 */
export function describeAmount(aim, amount) {
  if (aim === "score") return describePoints(amount);
  // A run's luck and mistakes are sums of chances, so they can pass 100%.
  if (amount > 1 + 1e-9) return `${(100 * amount).toFixed(2)}%`;
  return formatPercent(amount).replace("<", "under ");
}

/**
 * Return what a keep costs, such as "2.5 points", "1 run in 250" or "30 runs in 100".
 * @param {Aim} aim @param {number} cost
 */
export function describeCost(aim, cost) {
  if (aim === "score" || cost === 0) return describeAmount(aim, cost);
  if (cost < 0.1) return `1 run in ${formatReciprocal(cost)}`;
  return `${Math.round(100 * cost)} runs in 100`;
}

/**
 * Return a few words that compare an option with the best, for its row in the list of keeps.
 * @param {Aim} aim @param {Option} option @param {Option} best
 */
export function comparisonLabel(aim, option, best) {
  if (option === best) return "Best";
  if (!isWorse(option, best)) return "As good";
  if (option.cost > 0) return `Costs ${describeCost(aim, option.cost)}`;
  return `As sure, −${describePoints(best.score - option.score)}`;
}

/**
 * Return a sentence that says what an option gives up against the best.
 * @param {Aim} aim @param {Option} option @param {Option} best
 */
export function comparisonSentence(aim, option, best) {
  if (!isWorse(option, best)) return "That is as good as the best.";
  const pointsLost = describePoints(best.score - option.score);
  if (option.cost === 0) return `It is as sure, but gives up ${pointsLost} on average.`;
  if (aim === "score") return `It gives up ${pointsLost} on average.`;
  const bestOdds = formatOdds(best.success, best.failure);
  const optionOdds = formatOdds(option.success, option.failure);
  if (bestOdds === optionOdds) return `It costs ${describeCost(aim, option.cost)}.`;
  return `Your chance of ${describeAim(aim)} falls from ${bestOdds} to ${optionOdds}.`;
}

/**
 * Return the hands that an option most often ends on, such as "Three of a Kind 40%, Full House 22%".
 * @param {Option} option
 */
export function describeLikelyHands({ handChances }) {
  return [...handChances.keys()]
    .filter((hand) => handChances[hand] >= LEAST_CHANCE_SHOWN)
    .sort((a, b) => handChances[b] - handChances[a])
    .slice(0, LIKELY_HANDS_SHOWN)
    .map((hand) => `${GAME.handNames[hand]} ${Math.round(100 * handChances[hand])}%`)
    .join(", ");
}

/**
 * Return how the run can be expected to end after an option, in the terms of the aim.
 * @param {Aim} aim @param {Option} option @param {number} total The run's total so far.
 */
export function describeOutlook(aim, option, total) {
  if (aim === "score") return `Ends on ${formatNumber(total + option.score)} on average`;
  const odds = formatOdds(option.success, option.failure);
  return aim === "win" ? `Wins the run: ${odds}` : `Reaches ${formatNumber(aim)}: ${odds}`;
}

/**
 * Return what came of a play, such as "Full House +12, cleared, relic ×3".
 * @param {Play} play
 */
export function describePlay({ situation, hand, relic }) {
  const parts = [`${GAME.handNames[hand]} +${formatNumber(GAME.gains[situation][hand])}`];
  const node = GAME.links[situation][hand];
  if (!isSituation(node)) parts.push(isLost(node) ? "stage lost" : "cleared");
  if (relic) parts.push(`relic ×${relic}`);
  return parts.join(", ");
}
