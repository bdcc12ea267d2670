// Every keep of a roll, best first, and what a run's decisions came to.

import { GAME, isSituation, legAt } from "./game.js";
import { handChances, KEEPS, keepNumber, TIE } from "./lattice.js";
import { ALL_FIVE, facesAt, maskOf } from "./run.js";
import { blend, outlookAt, playAt, risksOf } from "./solver.js";

/**
 * @import { Aim, Outlook } from "./solver.js"
 * @import { Moment, Standing } from "./run.js"
 * @typedef {Outlook & {keep: number, mask: number, hands: number[], rank: number, cost: number}} Option
 */

/** @param {Aim} aim @param {Moment} moment @returns {Option[]} */
export function rankKeeps(aim, { place, total, dice, rerollsLeft }) {
  const { after, sheet } = playAt(aim, place, total);
  const masks = Array.from({ length: ALL_FIVE + 1 }, (_, mask) => ALL_FIVE - mask);
  const keeps = [...new Set(masks.map((mask) => keepNumber(facesAt(mask, dice))))];
  const hands = keeps.map((keep) => handChances(sheet, keep, rerollsLeft - 1));
  const ahead = hands.map((chances) => blend(after, chances));
  const risks = behind(risksOf(aim, ahead));
  const shortfalls = behind(ahead.map(({ score }) => -score));
  const [first, second] = aim === "score" ? [shortfalls, risks] : [risks, shortfalls];
  const scale = aim === "win" ? winAfterClear(place) : 1;
  const chosen = sheet[rerollsLeft - 1][keepNumber(dice)];
  const isOther = (/** @type {number} */ index) => Number(keeps[index] !== chosen);
  return [...keeps.keys()]
    .sort((a, b) => isOther(a) - isOther(b) || first[a] - first[b] || second[a] - second[b])
    .map((index) => ({
      ...ahead[index],
      keep: keeps[index],
      mask: maskOf(KEEPS[keeps[index]], dice),
      hands: hands[index],
      rank: 1 + first.filter((other) => other < first[index]).length,
      cost: first[index] * scale,
    }));
}

/** @param {Option[]} options @param {number} mask @param {number[]} dice */
export function optionFor(options, mask, dice) {
  const keep = keepNumber(facesAt(mask, dice));
  return options.find((option) => option.keep === keep) ?? options[0];
}

/** What best play can expect from here. A roll counts once all of it is in. @param {Aim} aim @param {Standing} now @returns {Outlook} */
export function outlookOf(aim, now) {
  const { awaits, place, total, masks, dice, rerollsLeft } = now;
  if (awaits === "decision") return rankKeeps(aim, now)[0];
  if (!isSituation(place)) return outlookAt(aim, place, total);
  const { after, sheet } = playAt(aim, place, total);
  return blend(after, handChances(sheet, keepNumber(facesAt(masks.at(-1) ?? 0, dice)), rerollsLeft));
}

/**
 * As `yacht-sim review` has it: result = expectation + luck - mistakes.
 * @param {Aim} aim @param {Standing} end
 */
export function reviewOf(aim, end) {
  const judged = end.decisions.map((decision) => {
    const options = rankKeeps(aim, decision);
    const careless = options.reduce((sum, option) => sum + option.cost, 0) / options.length;
    const chosen = optionFor(options, decision.mask, decision.dice);
    return { decision, options, chosen, careless, cost: chosen.cost };
  });
  const mistakes = judged.reduce((sum, { cost }) => sum + cost, 0);
  const share = mistakes && mistakes / judged.reduce((sum, { careless }) => sum + careless, 0);
  const [expectation, result] = [{ place: 0, total: 0 }, end].map(({ place, total }) => {
    const { score, success } = outlookAt(aim, place, total);
    return aim === "score" ? total + score : success;
  });
  return {
    expectation,
    result,
    mistakes,
    luck: result - expectation + mistakes,
    meanCost: mistakes / Math.max(judged.length, 1),
    grade: GAME.grades.find(([, most]) => share <= most)?.[0] ?? "",
    slips: judged.filter(({ cost }) => cost).sort((a, b) => b.cost - a.cost),
  };
}

/** @param {number} situation */
function winAfterClear(situation) {
  const { ways } = legAt(situation);
  const onward = ways.map(([, chance, next]) => chance * outlookAt("win", next, 0).success);
  return ways.length ? onward.reduce((sum, chance) => sum + chance) : 1;
}

/** How far each is above the least, with near-equal values made equal. @param {number[]} values */
function behind(values) {
  const level = [...values];
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  order.slice(1).forEach((index, before) => {
    const better = level[order[before]];
    if (values[index] - better <= TIE * Math.abs(better)) level[index] = better;
  });
  return level.map((value) => value - level[order[0]]);
}
