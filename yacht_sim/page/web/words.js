// Figures and moves in the game's words.

import { GAME, isLost, isSituation } from "./game.js";
import { ALL_FIVE, facesAt } from "./run.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { Play } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

const FORMATS = [0, 1, 2].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));
const ROUGHLY = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 2,
});

/** @param {number} value */
export const figure = (value) =>
  FORMATS[Math.abs(value) < 10 ? 2 : Number(Math.abs(value) < 100)].format(value);

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Never rounded to a certainty. @param {number} chance */
export function odds(chance, against = 1 - chance) {
  if (chance <= 0 || against <= 0) return chance <= 0 ? "0%" : "100%";
  if (against < 0.001) return ">99.9%";
  if (chance >= 0.001) return `${(100 * chance).toFixed(1)}%`;
  return chance < 1e-14 ? "next to nothing" : `1 in ${ROUGHLY.format(1 / chance)}`;
}

/** @param {Aim} aim @param {number} value */
export function amount(aim, value) {
  if (aim !== "score") return odds(value);
  return value && value < 0.01 ? "under 0.01 points" : `${figure(value)} point${value === 1 ? "" : "s"}`;
}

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
  return aim === "win" ? `Wins the run ${chance}` : `Reaches ${figure(aim)}: ${chance}`;
}

/** @param {Aim} aim @param {Option} option @param {Option} best */
export function costWords(aim, option, best) {
  const points = best.score - option.score;
  if (option === best) return "Best";
  if (option.cost) return `−${amount(aim, option.cost)}`;
  return points >= 0.005 ? `As sure, −${amount("score", points)}` : "As good";
}

/** @param {Play} play */
export function playWords({ place, hand }) {
  const next = GAME.links[place][hand];
  const verdict = isSituation(next) ? "" : isLost(next) ? ", stage lost" : ", cleared";
  return `${GAME.hands[hand]} +${figure(GAME.gains[place][hand])}${verdict}`;
}

/**
 * Why `best` beats `chosen`.
 * @param {Aim} aim @param {number[]} dice @param {Option} chosen @param {Option} best
 */
export function reasons(aim, dice, chosen, best) {
  const lines = [chosen, best].map((option, index) => {
    const hands = option.mask === ALL_FIVE ? likelyHands(option).replace(" 100%", "") : likelyHands(option);
    const ends = option.mask === ALL_FIVE ? "settles for" : "ends on";
    return `${index ? "Better: " : "Yours: "}“${keepWords(option.mask, dice)}” ${ends} ${hands}.`;
  });
  if (chosen.stageLoss - best.stageLoss >= 0.005) {
    lines.push(
      `You would fail this stage ${odds(chosen.stageLoss)} of the time, against ${odds(best.stageLoss)}.`,
    );
  }
  if (aim !== "score" && chosen.cost >= 0.001) {
    const what = aim === "win" ? "winning" : `reaching ${figure(aim)}`;
    lines.push(
      `Your chance of ${what} falls from ${odds(best.success, best.failure)} to ${odds(chosen.success)}.`,
    );
  } else if (best.score > chosen.score) {
    lines.push(`It gives up ${amount("score", best.score - chosen.score)} on average.`);
  }
  return lines;
}
