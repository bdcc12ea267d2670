// Figures and moves in the game's words.

import { GAME, isLost, isSituation } from "./game.js";
import { ALL_FIVE, facesAt } from "./run.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { Play } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

export const COUNTS = ["no", "one", "two", "three", "four", "five"];

const FORMATS = [0, 1, 2].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));
const MILLIONS = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 2,
});

/** @param {number} value */
export const figure = (value, digits = Math.abs(value) < 10 ? 2 : Number(Math.abs(value) < 100)) =>
  FORMATS[digits].format(value);

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Never rounded to a certainty. @param {number} chance */
export function percent(chance, against = 1 - chance) {
  if (chance <= 0 || against <= 0) return chance <= 0 ? "0%" : "100%";
  return against < 1e-4 ? ">99.99%" : chance < 1e-4 ? "<0.01%" : `${(100 * chance).toFixed(2)}%`;
}

/** How many tries it takes, roughly. @param {number} chance */
function tries(chance) {
  const count = Number((1 / chance).toPrecision(chance < 1e-3 ? 2 : 3));
  return count >= 1e15 ? "over 1,000 trillion" : count >= 1e6 ? MILLIONS.format(count) : figure(count, 0);
}

/** @param {number} chance */
export const odds = (chance, against = 1 - chance) =>
  chance > 0 && chance < 0.01 ? `1 in ${tries(chance)}` : percent(chance, against);

/** A part of a review's sum. Luck and mistakes can pass 100%. @param {Aim} aim @param {number} value */
export function amount(aim, value) {
  if (aim !== "score")
    return value > 1 + 1e-9 ? `${(100 * value).toFixed(2)}%` : percent(value).replace("<", "under ");
  return value && value < 0.01 ? "under 0.01 points" : `${figure(value)} point${value === 1 ? "" : "s"}`;
}

/** @param {Aim} aim @param {number} cost */
export function costWords(aim, cost) {
  if (aim === "score" || !cost) return amount(aim, cost);
  return cost < 0.1 ? `1 run in ${tries(cost)}` : `${Math.round(100 * cost)} runs in 100`;
}

/** In the aim or, where that cannot part them, in points. @param {Option} option @param {Option} best */
export const isWorse = (option, best) => option.cost > 0 || best.score - option.score >= 0.005;

/** @param {Aim} aim @param {Option} option @param {Option} best */
export function standingWords(aim, option, best) {
  if (!isWorse(option, best)) return option === best ? "Best" : "As good";
  return option.cost
    ? `Costs ${costWords(aim, option.cost)}`
    : `As sure, −${amount("score", best.score - option.score)}`;
}

/** @param {Aim} aim @param {Option} option @param {Option} best */
export function lossWords(aim, option, best) {
  if (!isWorse(option, best)) return "That is as good as the best.";
  const fewer = `${amount("score", best.score - option.score)} on average`;
  if (aim === "score" || !option.cost)
    return `${option.cost ? "It" : "It is as sure, but"} gives up ${fewer}.`;
  const [from, to] = [best, option].map(({ success, failure }) => odds(success, failure));
  if (from === to) return `It costs ${costWords(aim, option.cost)}.`;
  return `Your chance of ${aimWords(aim)} falls from ${from} to ${to}.`;
}

/** @param {Aim} aim */
export const aimWords = (aim) =>
  typeof aim === "number" ? `reaching ${figure(aim)}` : aim === "win" ? "winning" : "score";

/** @param {number} mask @param {number[]} dice */
export function keepWords(mask, dice) {
  if (mask === ALL_FIVE) return "Confirm";
  return mask ? `Keep ${facesAt(mask, dice).sort().join(" ")}` : "Reroll all";
}

/** @param {Option} option */
export function likelyHands({ hands }, most = 3) {
  return [...hands.keys()]
    .filter((hand) => hands[hand] >= 0.005)
    .sort((a, b) => hands[b] - hands[a])
    .slice(0, most)
    .map((hand) => `${GAME.hands[hand]} ${Math.round(100 * hands[hand])}%`)
    .join(", ");
}

/** @param {Aim} aim @param {Option} option @param {number} total */
export function prospect(aim, option, total) {
  if (aim === "score") return `Ends on ${figure(total + option.score)} on average`;
  const chance = odds(option.success, option.failure);
  return aim === "win" ? `Wins the run: ${chance}` : `Reaches ${figure(aim)}: ${chance}`;
}

/** @param {Play} play */
export function playWords({ place, hand }) {
  const next = GAME.links[place][hand];
  const verdict = isSituation(next) ? "" : isLost(next) ? ", stage lost" : ", cleared";
  return `${GAME.hands[hand]} +${figure(GAME.gains[place][hand])}${verdict}`;
}
