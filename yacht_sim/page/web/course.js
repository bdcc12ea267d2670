// The line that a run should follow on its day, cut into steps, and how far to trust each.

import { allowing, dealtBy, PLANS, thatDeal } from "./dealing.js";
import { GAME, legAt } from "./game.js";
import { bestLine, planAhead } from "./planner.js";
import { ALL_FIVE, lastDice, makeMove, replay } from "./run.js";

/**
 * @import { Plan, Theory } from "./dealing.js"
 * @import { Moment, Run, Standing } from "./run.js"
 *
 * @typedef {object} Step A roll with what to do about it, or a relic.
 * @property {number} start
 * @property {number} end
 * @property {Moment} moment
 * @property {number} [mask]
 * @property {number} [relic]
 * @property {boolean} known False for a relic that only stands in.
 * @property {string} doubt
 *
 * @typedef {NonNullable<ReturnType<typeof courseOf>>} Course
 */

/** @param {Plan} plan @returns {string[]} */
const lineOf = (plan) => plan.line.match(/\D\d+/g) ?? [];

/** @param {string[]} moves @param {string[]} line */
const begins = (moves, line) => moves.every((move, index) => move === line[index]);

/** Whether the run's very first roll is one that its date's plan cannot deal. @param {Run} run */
export function opensOtherwise({ moves, joined, date = "" }) {
  const [plan, first] = [PLANS.dates[date], moves.slice(0, 5)];
  if (!plan || joined || first.length < 5) return false;
  return !begins(first, lineOf(plan)) && !thatDeal(plan.theories, first).length;
}

/** None if no more of the dice are known. @param {Plan} plan @param {Run} run */
export function courseOf(plan, { moves, joined }) {
  if (joined) return null;
  const original = begins(moves, lineOf(plan));
  const [theory] = thatDeal(plan.theories, moves);
  if (!original && !theory) return null;
  if (theory) planAhead(theory);
  const line = original ? lineOf(plan) : bestLine(theory, moves);
  const settled = ["guess", "stated"].includes(plan.trust) || (original && plan.trust !== "disputed");
  const { steps, end } = stepsOf(plan, line, theory, settled);
  const ahead = steps.filter((step) => step.end > moves.length);
  const foresees = line.slice(moves.length).some((move) => move[0] === "d");
  if (end.awaits !== "nothing" && !(foresees && ahead.length)) return null;

  const judged = ahead.some((step) => step.doubt) ? "disputed" : "calibrated";
  return { line, steps, ahead, end, original, trust: settled || !theory ? plan.trust : judged };
}

/**
 * @param {Plan} plan @param {string[]} line @param {Theory | undefined} theory The one that deals it.
 * @param {boolean} settled If so, no step is in doubt.
 */
function stepsOf(plan, line, theory, settled) {
  const [now, steps] = [replay({ moves: [] }), /** @type {Step[]} */ ([])];
  let [rivals, doubt] = [settled ? [] : plan.theories, ""];
  line.forEach((move, index) => {
    const [kind, value, plays] = [move[0], Number(move.slice(1)), now.plays.length];
    const known = kind !== "r" || !theory || Boolean(dealtBy(theory, now).move);
    const moment = { ...now, dice: kind === "r" ? lastDice(now) : now.dice };
    if (kind !== "k" && !settled) doubt ||= doubtOn(plan, rivals, now, move);
    rivals = allowing(rivals, now, move);
    makeMove(now, move);
    if (kind === "d" && now.plays.length === plays) return;
    const what = kind === "r" ? { relic: value } : { mask: kind === "k" ? value : ALL_FIVE };
    steps.push({ start: steps.at(-1)?.end ?? 0, end: index + 1, moment, known, doubt, ...what });
    doubt = "";
  });
  return { steps, end: now };
}

/** @param {Plan} plan @param {Theory[]} rivals @param {Standing} now @param {string} move */
function doubtOn({ assumptions }, rivals, now, move) {
  const dealt = rivals.map((rival) => dealtBy(rival, now));
  const agreed = dealt.every((one) => one.sure && one.move === move);
  if (now.awaits === "relic") return agreed ? "" : "the evidence leaves room for another relic";
  const assumed = assumptions.find(([oneTape, counter, least]) => {
    const play = oneTape ? now.plays.length : GAME.plays - GAME.playsLeft[now.place];
    return { stage: legAt(now.place).stage - 1, play, roll: now.rolls.length }[counter] >= least;
  });
  return assumed?.[3] ?? (agreed ? "" : "the evidence leaves room for other dice");
}
