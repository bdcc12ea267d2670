// Says in a sentence or two why the best keep beats another. This is a twin of `coach/reasons.py`,
// and a test holds the two to the same words.
//
// Sort the hands from the lowest score to the highest. Each step up from one hand to the next changes
// what the run is worth. The best keep's lead is a sum over those steps: the change in worth, times
// how much more often the best keep gets past that step. A step can also lower the worth, when the
// higher hand ends the stage early and so forfeits its remaining plays.
//
// The sentence names whichever cause gives most of the lead: keeping the stage open, the risk of failing
// it, this play's points, or the chance of one hand. Where the two keeps' figures would be written alike,
// it says in words which is the greater.
//
// The aim is what the player plays for: "win", "score", or a total to reach. A keep's cost is how far it
// falls below the best keep in that aim. A situation is the number of the run's position between plays.

import { indexOfMax, indicesByValue, sumOf } from "./arrays.js";
import { KEEPS } from "./keeps.js";
import { KEEP_ALL, KEEP_NONE } from "./masks.js";
import { formatNumber, formatOdds, formatPercent, NUMBER_WORDS, usualDecimals } from "./number_format.js";
import { isWorse } from "./ranking.js";
import { GAME, isSituation, stageEntryAt } from "./run_map.js";
import { risksOf, solveSituation } from "./solver.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { State } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

/**
 * @typedef {object} ComparedKeep One of the two keeps that are compared.
 * @property {Option} option
 * @property {string} name What the sentence calls it, such as "keeping 3 3" or "yours".
 * @property {boolean} confirms Whether it keeps all five dice.
 * @property {number} gain The mean points that it scores in this play.
 */

/**
 * @typedef {object} HandStep A step up from one hand to the hand with the next higher score.
 * @property {number} hand The higher of the two.
 * @property {number} bestChance The chance that the best keep ends on that hand or a higher one.
 * @property {number} worseChance The same for the worse keep.
 * @property {number} leadByReaching What the step adds to the best keep's lead, if it raises the worth.
 * @property {number} leadByAvoiding What it adds, if it lowers the worth.
 */

// Multiplying by this makes halves round up, whatever the rounding noise. It also breaks ties in `handSteps`.
const NUDGE = 1 + 1e-9;
const LEAST_CHANCE_GAP = 1e-12; // Two chances of a hand that are closer differ only by rounding.

/**
 * Return why the best keep beats the player's, or "" if the two are as good as each other.
 * @param {Aim} aim
 * @param {State} state
 * @param {Option[]} options The best first.
 * @param {Option | null} yours If null, the best is compared with the most tempting of the worse keeps.
 */
export function explainBestKeep(aim, state, options, yours) {
  const situation = state.node;
  const other = yours ?? mostTemptingOption(situation, options);
  if (!other || !isWorse(other, options[0])) return "";
  const best = comparedKeep(situation, options[0], nameOfKeep(options[0]));
  const worse = comparedKeep(situation, other, yours ? "yours" : nameOfKeep(other));
  if (aim === "win" && other.cost > 0) return explainStageRisk(situation, best, worse);

  // Where the two keeps are equally sure of the aim, it is points that part them.
  const byPoints = aim === "score" || other.cost === 0;
  const steps = handSteps(situation, worthOfHands(aim, state, byPoints), best.option, worse.option);
  const leadByReaching = sumOf(steps.map((step) => step.leadByReaching));
  const leadByAvoiding = sumOf(steps.map((step) => step.leadByAvoiding));
  if (leadByAvoiding > leadByReaching) return explainHoldingBack(situation, steps, best, worse, byPoints);

  // A simpler cause is given if it accounts for over half of the lead.
  const halfLead = (leadByReaching + leadByAvoiding) / 2;
  // Failing the stage forfeits roughly the points still to come after this play, or the chance of success.
  const atStake = byPoints ? best.option.score - best.gain : best.option.success;
  const leadFromStageRisk = (worse.option.stageLoss - best.option.stageLoss) * atStake;
  // In the last stage a failure forfeits no later stages, so the risk is not given as the cause there.
  const isLastStage = stageEntryAt(situation).stage === GAME.stages;
  if (!isLastStage && leadFromStageRisk > halfLead) return explainStageRisk(situation, best, worse);
  if (byPoints && best.gain - worse.gain > halfLead) return explainPointsNow(best, worse);
  return explainDecisiveHand(steps, best, worse);
}

/**
 * Return the option that scores most in this play, of those that are worse than the best.
 * @param {number} situation @param {Option[]} options
 */
function mostTemptingOption(situation, options) {
  /** @param {Option} option */
  const roundedGain = (option) => Math.round(1e6 * meanGain(situation, option));
  const worseOptions = options.filter((option) => isWorse(option, options[0]));
  return worseOptions.sort((a, b) => roundedGain(b) - roundedGain(a) || a.keep - b.keep).at(0);
}

/** @param {number} situation @param {Option} option */
function meanGain(situation, option) {
  return sumOf(option.handChances.map((chance, hand) => chance * GAME.gains[situation][hand]));
}

/** @param {number} situation @param {Option} option @param {string} name @returns {ComparedKeep} */
function comparedKeep(situation, option, name) {
  return { option, name, confirms: option.mask === KEEP_ALL, gain: meanGain(situation, option) };
}

/**
 * Return, by hand, what the run is worth after scoring it: in points, or else as minus the risk.
 * @param {Aim} aim @param {State} state @param {boolean} byPoints
 */
function worthOfHands(aim, { node, total }, byPoints) {
  const { outlookAfterHand } = solveSituation(aim, node, total);
  if (byPoints) return outlookAfterHand.map((outlook) => outlook.score);
  return risksOf(aim, outlookAfterHand).map((risk) => -risk);
}

/**
 * Return the steps between the hands, from the lowest up.
 * @param {number} situation @param {number[]} worthOfHand @param {Option} best @param {Option} worse
 * @returns {HandStep[]}
 */
function handSteps(situation, worthOfHand, best, worse) {
  const hands = indicesByValue(GAME.gains[situation]);
  return hands.slice(1).map((hand, index) => {
    const lowerHand = hands[index];
    const thisHandOrHigher = hands.slice(index + 1);
    const bestChance = sumOf(thisHandOrHigher.map((above) => best.handChances[above]));
    const worseChance = sumOf(thisHandOrHigher.map((above) => worse.handChances[above]));
    const change = worthOfHand[hand] - worthOfHand[lowerHand];
    // A rounding error at a large step could otherwise outweigh a real lead that is tiny.
    const moreOften = Math.abs(bestChance - worseChance) < LEAST_CHANCE_GAP ? 0 : bestChance - worseChance;
    // Each higher step is nudged a little more, so that of two equal steps the higher one is named.
    const lead = change * moreOften * NUDGE ** index;
    return {
      hand,
      bestChance,
      worseChance,
      leadByReaching: change > 0 ? lead : 0,
      leadByAvoiding: change < 0 ? lead : 0,
    };
  });
}

/**
 * Explain that the best keep wins by scoring less now, and so making the stage last longer.
 * @param {number} situation
 * @param {HandStep[]} steps
 * @param {ComparedKeep} best
 * @param {ComparedKeep} worse
 * @param {boolean} byPoints
 */
function explainHoldingBack(situation, steps, best, worse, byPoints) {
  const step = steps[indexOfMax(steps.map(({ leadByAvoiding }) => leadByAvoiding))];
  const worseName = capitalize(worse.name);
  const isNamedByPoints = best.confirms && formatGain(best.gain) !== formatGain(worse.gain);
  const bestName = capitalize(isNamedByPoints ? `scoring ${formatGain(best.gain)}` : best.name);
  // A hand leads to another situation of this stage, unless it clears or fails the stage.
  const stageGoesOn = isSituation(GAME.links[situation][step.hand]);
  if (stageGoesOn) {
    return (
      `${worseName} ${describeGain(worse)}. ` +
      `${bestName} leaves more room under the target, so that the next play need not end the stage.`
    );
  }
  const when = worse.confirms ? "now" : "with this play";
  // If the worse keep always clears the stage, the sentence gives its points in place of "100%".
  const points = `, for ${formatGain(worse.gain)}${worse.confirms ? "" : " on average"}`;
  const verb = best.confirms ? "keeps" : "leaves";
  const morePlays = describePlayCount(GAME.playsLeft[situation] - 1, "more play");
  const benefit = byPoints ? "more points" : "more tries at the hand that the goal needs";
  const clears = howOften(step.worseChance) || points;
  const staysOpen = howOften(1 - step.bestChance);
  // The best keep's figure would puzzle a reader if it, or its complement, matched the other's.
  const lookAlike = staysOpen !== "" && [staysOpen, howOften(step.bestChance)].includes(clears);
  const effect = lookAlike
    ? `is likelier to leave it open for ${morePlays}`
    : `${verb} it open for ${morePlays}${staysOpen}`;
  return `${worseName} clears the stage ${when}${clears}. ${bestName} ${effect}. More plays mean ${benefit}.`;
}

/**
 * Compare the keeps' chances of clearing the stage or, if even the worse nearly always does, of failing it.
 * @param {number} situation @param {ComparedKeep} best @param {ComparedKeep} worse
 */
function explainStageRisk(situation, best, worse) {
  const isOftenLost = worse.option.stageLoss >= 0.01;
  const chances = [worse, best].map(({ option }) =>
    isOftenLost ? formatChance(1 - option.stageLoss) : formatOdds(option.stageLoss * NUDGE),
  );
  return (
    `With ${describePlayCount(GAME.playsLeft[situation], "play")} left, ` +
    `the chance of ${isOftenLost ? "clearing" : "failing"} the stage is ` +
    `${contrastChances(chances, isOftenLost ? "higher" : "lower", best, worse)}.`
  );
}

/**
 * Compare what the keeps score in this play.
 * @param {ComparedKeep} best @param {ComparedKeep} worse
 */
function explainPointsNow(best, worse) {
  if (formatGain(worse.gain, true) === formatGain(best.gain, true)) {
    return `In this play, ${best.name} scores more than ${worse.name} on average, but by less than 0.01 points.`;
  }
  const lookAlike = formatGain(worse.gain) === formatGain(best.gain);
  return (
    `In this play, ${worse.name} ${describeGain(worse, lookAlike)}, ` +
    `and ${best.name} ${describeGain(best, lookAlike)}.`
  );
}

/**
 * Compare the keeps' chances of reaching the hand that adds most to the lead.
 * @param {HandStep[]} steps @param {ComparedKeep} best @param {ComparedKeep} worse
 */
function explainDecisiveHand(steps, best, worse) {
  const decisive = indexOfMax(steps.map(({ leadByReaching }) => leadByReaching));
  // If the best keep cannot make that very hand, name the next one up that it can make.
  const step = steps.slice(decisive).find(({ hand }) => best.option.handChances[hand] > 0) ?? steps[decisive];
  const handName = GAME.handNames[step.hand];
  const hands = step === steps.at(-1) ? handName : `${handName} or better`;
  const chances = [formatChance(step.worseChance), formatChance(step.bestChance)];
  return `In this play, the chance of ${hands} is ${contrastChances(chances, "higher", best, worse)}.`;
}

/**
 * Set the worse keep's chance beside the best keep's.
 * @param {string[]} chances As they are written, the worse keep's first.
 * @param {"higher" | "lower"} direction How the best keep's chance differs from the other.
 * @param {ComparedKeep} best @param {ComparedKeep} worse
 */
function contrastChances([worseChance, bestChance], direction, best, worse) {
  const bestText = bestChance === worseChance ? `a little ${direction}` : bestChance;
  return `${worseChance} for ${worse.name}, and ${bestText} for ${best.name}`;
}

/** @param {Option} option */
function nameOfKeep({ keep, mask }) {
  if (mask === KEEP_ALL) return "confirming";
  if (mask === KEEP_NONE) return "rerolling all";
  const faces = KEEPS[keep];
  return faces.length === 1 ? `keeping the ${faces[0]}` : `keeping ${faces.join(" ")}`;
}

/** @param {ComparedKeep} keep */
function describeGain({ confirms, gain }, precise = false) {
  return `${confirms ? "scores" : "averages"} ${formatGain(gain, precise)}`;
}

/** @param {number} gain @param {boolean} precise Whether to give two decimals however large it is. */
const formatGain = (gain, precise = false) => formatNumber(gain * NUDGE, precise ? 2 : usualDecimals(gain));

/**
 * Return a percentage. The chance is rounded first, so that noise does not hide a certainty.
 * @param {number} chance
 */
const formatChance = (chance) => formatPercent(Number(chance.toFixed(12)) * NUDGE);

/**
 * Return " 40.00% of the time", or "" for something that always happens.
 * @param {number} chance
 */
function howOften(chance) {
  const percentage = formatChance(chance);
  return percentage === "100%" ? "" : ` ${percentage} of the time`;
}

/** @param {number} count @param {string} noun */
const describePlayCount = (count, noun) => `${NUMBER_WORDS[count] ?? count} ${noun}${count > 1 ? "s" : ""}`;

/** @param {string} text */
const capitalize = (text) => text[0].toUpperCase() + text.slice(1);
