// Why one keep beats another, in the words of `coach/reasons.py`, which explains the method.

import { GAME, isSituation, legAt } from "./game.js";
import { KEEPS } from "./lattice.js";
import { ALL_FIVE } from "./run.js";
import { playAt, risksOf } from "./solver.js";
import { COUNTS, figure, isWorse, odds, percent } from "./words.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { Moment } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

const NUDGE = 1 + 1e-9; // so that halves round up and ties go to the higher hand, whatever the noise

/**
 * Against your keep or, with none, the worse one that scores most now. Empty if it is level.
 * @param {Aim} aim @param {Moment} moment @param {Option[]} options @param {Option | null} yours
 */
export function reason(aim, { place, total }, options, yours) {
  const [top, gains] = [options[0], GAME.gains[place]];
  const gainOf = (/** @type {Option} */ one) => sum(one.hands.map((chance, hand) => chance * gains[hand]));
  const [other] = (yours ? [yours] : options)
    .filter((one) => isWorse(one, top))
    .sort((a, b) => Math.round(1e6 * gainOf(b)) - Math.round(1e6 * gainOf(a)) || a.keep - b.keep);
  if (!other) return "";
  const names = [yours ? "yours" : doing(other), doing(top)];
  if (other.cost && aim === "win") return onRisk(place, other, top, names);

  const byPoints = !other.cost || aim === "score";
  const { after } = playAt(aim, place, total);
  const worth = byPoints ? after.map(({ score }) => score) : risksOf(aim, after).map((risk) => -risk);
  const order = [...gains.keys()].sort((a, b) => gains[a] - gains[b]);
  const steps = order.slice(1).map((hand, below) => worth[hand] - worth[order[below]]);
  const [theirs, ours] = [other, top].map(({ hands }) =>
    steps.map((_, step) => sum(order.slice(step + 1).map((hand) => hands[hand]))),
  );
  const [rising, falling] = [Math.max, Math.min].map((side) =>
    steps.map((change, step) => side(change, 0) * (ours[step] - theirs[step]) * NUDGE ** step),
  );
  const [lead, theirGain, gain] = [sum(rising) + sum(falling), gainOf(other), gainOf(top)];

  if (sum(falling) > sum(rising)) {
    const step = falling.indexOf(Math.max(...falling));
    const [first, holding] = [names[0], confirms(top) ? `scoring ${points(gain)}` : names[1]].map(capital);
    if (isSituation(GAME.links[place][order[step + 1]]))
      return `${first} ${scores(other, theirGain)}. ${holding} leaves more room under the target, so that the next play need not end the stage.`;
    const benefit = byPoints ? "more points" : "more tries at the hand that the goal needs";
    const price = `, for ${points(theirGain)}${confirms(other) ? "" : " on average"}`;
    const open = `${confirms(top) ? "keeps" : "leaves"} it open for ${playCount(GAME.playsLeft[place] - 1, "more ")}`;
    return `${first} clears the stage ${confirms(other) ? "now" : "with this play"}${howOften(theirs[step]) || price}. ${holding} ${open}${howOften(1 - ours[step])}. More plays mean ${benefit}.`;
  }
  const lostWithTheStage = (other.stageLoss - top.stageLoss) * (byPoints ? top.score - gain : top.success);
  if (legAt(place).stage < GAME.stages && lostWithTheStage > lead / 2)
    return onRisk(place, other, top, names);
  if (byPoints && gain - theirGain > lead / 2) {
    const close = points(theirGain) === points(gain);
    return `In this play, ${names[0]} ${scores(other, theirGain, close)}, and ${names[1]} ${scores(top, gain, close)}.`;
  }
  const decisive = rising.indexOf(Math.max(...rising));
  const canMake = order.slice(decisive + 1).findIndex((hand) => top.hands[hand] > 0);
  const step = decisive + Math.max(canMake, 0);
  const hand = GAME.hands[order[step + 1]] + (step + 1 < steps.length ? " or better" : "");
  return contrast("In this play", hand, [theirs[step], ours[step]].map(share), names);
}

/** @param {number} place @param {Option} other @param {Option} top @param {string[]} names */
function onRisk(place, other, top, names) {
  const [when, losses] = [`With ${playCount(GAME.playsLeft[place])} left`, [other.stageLoss, top.stageLoss]];
  if (other.stageLoss >= 0.01)
    return contrast(
      when,
      "clearing the stage",
      losses.map((loss) => share(1 - loss)),
      names,
    );
  return contrast(
    when,
    "failing the stage",
    losses.map((loss) => odds(loss * NUDGE)),
    names,
  );
}

/** @param {string} when @param {string} what @param {string[]} chances @param {string[]} names */
function contrast(when, what, chances, names) {
  return `${when}, the chance of ${what} is ${chances[0]} for ${names[0]}, and ${chances[1]} for ${names[1]}.`;
}

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {string} words */
const capital = (words) => words[0].toUpperCase() + words.slice(1);

/** @param {Option} option */
const confirms = ({ mask }) => mask === ALL_FIVE;

/** @param {Option} option */
function doing({ keep }) {
  const faces = KEEPS[keep];
  if (faces.length % 5 === 0) return faces.length ? "confirming" : "rerolling all";
  return `keeping ${faces.length === 1 ? "the " : ""}${faces.join(" ")}`;
}

/** @param {Option} option @param {number} gain */
const scores = (option, gain, finely = false) =>
  `${confirms(option) ? "scores" : "averages"} ${points(gain, finely)}`;

/** @param {number} value */
const points = (value, finely = false) =>
  figure(value * NUDGE, finely || value < 10 ? 2 : Number(value < 100));

/** @param {number} chance */
const share = (chance) => percent(Number(chance.toFixed(12)) * NUDGE);

/** @param {number} chance */
const howOften = (chance) => (share(chance) === "100%" ? "" : ` ${share(chance)} of the time`);

/** @param {number} count */
const playCount = (count, more = "") => `${COUNTS[count] ?? count} ${more}play${count > 1 ? "s" : ""}`;
