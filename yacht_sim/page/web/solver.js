// Best play over the run map, worked out as it is asked for.

import { GAME, isLost, isOver, isSituation, legAt } from "./game.js";
import { handChances, solvePlay } from "./lattice.js";

/**
 * @typedef {"win" | "score" | number} Aim A number is a total to reach.
 *
 * Each chance has its opposite beside it, since only the smaller one keeps its digits.
 * @typedef {object} Outlook
 * @property {number} stageLoss
 * @property {number} stageClear
 * @property {number} failure In the aim; with no goal, that is to lose.
 * @property {number} success
 * @property {number} score Still to be gained.
 *
 * One outlook holds for a whole range of points still wanted, so a goal needs few of them.
 * @typedef {Outlook & {least: number, most: number}} Span
 */

export class OutOfTime extends Error {}
export class TooMuchWork extends Error {}

const MOST_PLAYS = 400_000;
const work = { plays: 0, steps: 0, deadline: Infinity, goal: -1 };

/** @type {Record<"win" | "score" | "goal", Span[][]>} By place, rising. */
const solved = { win: [], score: [], goal: [] };

/**
 * Solving stops with `OutOfTime` after this long, and goes on from there when asked again.
 * @param {number} milliseconds
 */
export function allowTime(milliseconds) {
  work.deadline = performance.now() + milliseconds;
}

/** To be called once a piece of work is safely stored. */
export function keepTime() {
  if (++work.steps % 16 === 0 && performance.now() > work.deadline) throw new OutOfTime();
}

/** @param {Aim} aim @param {number} place @param {number} total @returns {Span} */
export function outlookAt(aim, place, total) {
  if (typeof aim === "number" && aim !== work.goal) {
    solved.goal = [];
    Object.assign(work, { goal: aim, plays: 0 });
  }
  const [wanted, places] = typeof aim === "number" ? [aim - total, solved.goal] : [0, solved[aim]];
  places[place] ??= [];
  const spans = places[place];
  const index = firstReaching(spans, wanted);
  if (index === spans.length || spans[index].least > wanted) {
    spans.splice(index, 0, workOut(aim, place, total, wanted));
    if (typeof aim === "number" && ++work.plays > MOST_PLAYS) throw new TooMuchWork();
    keepTime();
  }
  return spans[index];
}

/** @param {Aim} aim @param {number} place @param {number} total @param {number} wanted */
function workOut(aim, place, total, wanted) {
  if (isOver(place)) return ending(aim, place, wanted);
  if (isSituation(place)) {
    const { after, sheet } = playAt(aim, place, total);
    return blend(after, handChances(sheet, 0, GAME.rerolls));
  }
  const { ways } = legAt(place);
  const chances = ways.map(([, chance]) => chance);
  const onward = ways.map(([, , next]) => outlookAt(aim, next, total));
  return Object.assign(blend(onward, chances), { stageLoss: 0, stageClear: 1 });
}

/**
 * The outlook after each hand, and the best keeps.
 * @param {Aim} aim @param {number} situation @param {number} total
 */
export function playAt(aim, situation, total) {
  const after = GAME.links[situation].map((place, hand) => {
    const gain = GAME.gains[situation][hand];
    const { stageLoss, stageClear, failure, success, score, least, most } = outlookAt(
      aim,
      place,
      total + gain,
    );
    return {
      stageLoss,
      stageClear,
      failure,
      success,
      score: score + gain,
      least: least + gain,
      most: most + gain,
    };
  });
  const risks = risksOf(aim, after);
  const shortfalls = after.map(({ score }) => -score);
  const sheet = aim === "score" ? solvePlay(shortfalls, risks) : solvePlay(risks, shortfalls);
  return { after, sheet };
}

/**
 * The chance of failure up to a constant, from its more exact side. With no goal it is that of the
 * stage: relics do not depend on play, so to lose least is to fail each stage least.
 * @param {Aim} aim @param {Outlook[]} outlooks
 */
export function risksOf(aim, outlooks) {
  const pairs = outlooks.map((one) =>
    typeof aim === "number" ? [one.failure, one.success] : [one.stageLoss, one.stageClear],
  );
  const hopeless = pairs.every(([, success]) => success < 0.5);
  return pairs.map(([failure, success]) => (hopeless ? -success : failure));
}

/** @param {Span[]} spans @param {number[]} chances @returns {Span} */
export function blend(spans, chances) {
  const sum = {
    stageLoss: 0,
    stageClear: 0,
    failure: 0,
    success: 0,
    score: 0,
    least: -Infinity,
    most: Infinity,
  };
  spans.forEach((span, index) => {
    sum.stageLoss += chances[index] * span.stageLoss;
    sum.stageClear += chances[index] * span.stageClear;
    sum.failure += chances[index] * span.failure;
    sum.success += chances[index] * span.success;
    sum.score += chances[index] * span.score;
    sum.least = Math.max(sum.least, span.least);
    sum.most = Math.min(sum.most, span.most);
  });
  return sum;
}

/** @param {Aim} aim @param {number} place @param {number} wanted @returns {Span} */
function ending(aim, place, wanted) {
  const stageLoss = Number(isLost(place));
  const success = typeof aim === "number" ? Number(wanted <= 0) : 1 - stageLoss;
  const least = typeof aim === "number" && !success ? 1 : -Infinity;
  const most = typeof aim === "number" && success ? 0 : Infinity;
  return { stageLoss, stageClear: 1 - stageLoss, failure: 1 - success, success, score: 0, least, most };
}

/** @param {Span[]} spans @param {number} wanted */
function firstReaching(spans, wanted) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].most < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
