// Fits a day's plan to the run that is being played, and cuts it into the steps that the Today tab shows.
//
// A line is the list of moves of the best run on the day's dice. A hypothesis is a guess at how the game
// deals those dice, and several may fit what has been seen.
//
// The page shows the line that Python planned for as long as the run follows it. After that, a new line is
// planned on the simplest hypothesis that still fits the run's dice. A step is marked as in doubt if
// the other hypotheses that fit would deal it differently, or if it rests on an untested assumption.

import { DAY_PLANS } from "./day_plans.js";
import { DICE_COUNT, KEEP_ALL } from "./masks.js";
import { isDieMove, isKeepMove, isRelicMove, moveNumber, splitMoves } from "./moves.js";
import { bestLine, startPlanning } from "./planner.js";
import { hypothesesAllowing, hypothesesFitting, predictMove } from "./predictions.js";
import { applyMove, lastScoredDice, replay } from "./run.js";
import { playsMadeInStage, stageEntryAt } from "./run_map.js";

/**
 * @import { Assumption, DayPlan, Hypothesis } from "./day_plans.js"
 * @import { Progress, Run, State } from "./run.js"
 */

/**
 * @typedef {object} Step One screen of the plan: a roll with what to keep of it, or a relic.
 * @property {number} start The index in the line of its first move.
 * @property {number} end The index just past its last move.
 * @property {State} state What the screen shows.
 * @property {number} [mask] The dice to keep, if it is a roll.
 * @property {number} [relic] The relic, if it is one.
 * @property {boolean} isKnown False for a relic that is not known, and is only taken to be the likeliest.
 * @property {string} doubt Why the game might deal it differently, or "".
 */

/**
 * @typedef {object} RunPlan
 * @property {string[]} line The moves from the start of the run, including those already made.
 * @property {Step[]} steps The whole line, in steps.
 * @property {Step[]} stepsAhead Those that the run has not finished yet.
 * @property {Progress} finish Where the line ends.
 * @property {boolean} isOriginal Whether it is the line that Python planned.
 * @property {string} trust As for a `DayPlan`.
 */

/**
 * Return the plan for a run, or null if none of the dice that lie ahead of it are known.
 * @param {DayPlan} dayPlan @param {Run} run
 * @returns {RunPlan | null}
 */
export function planForRun(dayPlan, { moves, joined }) {
  if (joined) return null; // Without its first rolls, there is no telling which dice it has used.
  const originalLine = splitMoves(dayPlan.line);
  const isOriginal = lineStartsWith(originalLine, moves);
  const hypothesis = hypothesesFitting(dayPlan.hypotheses, moves).at(0);
  if (hypothesis) startPlanning(hypothesis);

  let line;
  if (isOriginal) line = originalLine;
  else if (hypothesis) line = bestLine(hypothesis, moves);
  else return null;

  // Dice that were guessed, or stated by the user, have no evidence that could raise doubts. Python has
  // already checked its own line against the evidence, and calls it "disputed" if it found any.
  const hasEvidence = dayPlan.trust !== "guess" && dayPlan.trust !== "stated";
  const mayBeInDoubt = hasEvidence && (!isOriginal || dayPlan.trust === "disputed");
  const doubts = mayBeInDoubt ? doubtsAboutMoves(dayPlan, line) : [];
  const steps = cutIntoSteps(line, hypothesis, doubts);
  const stepsAhead = steps.filter((step) => step.end > moves.length);

  const finish = replay({ moves: line });
  const foreseesRoll = stepsAhead.length > 0 && line.slice(moves.length).some(isDieMove);
  if (finish.awaits !== "nothing" && !foreseesRoll) return null;

  let { trust } = dayPlan;
  if (mayBeInDoubt && hypothesis) trust = stepsAhead.some((step) => step.doubt) ? "disputed" : "calibrated";
  return { line, steps, stepsAhead, finish, isOriginal, trust };
}

/**
 * Return whether a run began with a roll that neither its date's line nor any hypothesis deals.
 * @param {Run} run
 */
export function firstRollContradictsPlan({ moves, joined, date = "" }) {
  const dayPlan = DAY_PLANS.dates[date];
  if (!dayPlan || joined || moves.length < DICE_COUNT) return false;
  const firstRoll = moves.slice(0, DICE_COUNT);
  if (lineStartsWith(splitMoves(dayPlan.line), firstRoll)) return false;
  return hypothesesFitting(dayPlan.hypotheses, firstRoll).length === 0;
}

/** @param {string[]} line @param {string[]} moves */
const lineStartsWith = (line, moves) => moves.every((move, index) => move === line[index]);

/**
 * Cut a line into steps. Each ends with a keep, a relic, or the die that completes a play's last roll.
 * @param {string[]} line
 * @param {Hypothesis | undefined} hypothesis The one that deals the line, if the page has it.
 * @param {string[]} doubts By move, as from `doubtsAboutMoves`. It is empty if nothing is in doubt.
 */
function cutIntoSteps(line, hypothesis, doubts) {
  const progress = replay({ moves: [] });
  /** @type {Step[]} */
  const steps = [];
  for (const [index, move] of line.entries()) {
    const { node, total, rerollsLeft, dice: diceBefore } = progress;
    const playCountBefore = progress.plays.length;
    const isKnown = !isRelicMove(move) || !hypothesis || predictMove(hypothesis, progress).move !== null;
    applyMove(progress, move);
    if (isDieMove(move) && progress.plays.length === playCountBefore) continue;

    const start = steps.at(-1)?.end ?? 0;
    const end = index + 1;
    const dice = isKeepMove(move) ? diceBefore : lastScoredDice(progress);
    const doubt = doubts.slice(start, end).find((reason) => reason !== "") ?? "";
    const step = { start, end, state: { node, total, rerollsLeft, dice }, isKnown, doubt };
    if (isRelicMove(move)) steps.push({ ...step, relic: moveNumber(move) });
    else steps.push({ ...step, mask: isKeepMove(move) ? moveNumber(move) : KEEP_ALL });
  }
  return steps;
}

/**
 * Return, for each move of a line, why the game might deal something else there, or "".
 * @param {DayPlan} dayPlan @param {string[]} line
 */
function doubtsAboutMoves({ hypotheses, assumptions }, line) {
  const progress = replay({ moves: [] });
  const doubts = [];
  let alternatives = hypotheses;
  for (const move of line) {
    doubts.push(isKeepMove(move) ? "" : doubtAboutMove(move, progress, alternatives, assumptions));
    // Once a move has come as planned, the hypotheses that disagreed with it raise no more doubts.
    alternatives = hypothesesAllowing(alternatives, progress, move);
    applyMove(progress, move);
  }
  return doubts;
}

/**
 * Return why the game might deal something other than `move`, or "".
 * @param {string} move A die or a relic.
 * @param {Progress} progress Where the run stands before it.
 * @param {Hypothesis[]} alternatives The hypotheses that fit the run so far.
 * @param {Assumption[]} assumptions
 */
function doubtAboutMove(move, progress, alternatives, assumptions) {
  const allAgree = alternatives.every((hypothesis) => {
    const prediction = predictMove(hypothesis, progress);
    return prediction.isSure && prediction.move === move;
  });
  if (isRelicMove(move)) return allAgree ? "" : "the evidence leaves room for another relic";
  const assumption = assumptions.find((candidate) => rollRestsOn(candidate, progress));
  if (assumption) return assumption.reason;
  return allAgree ? "" : "the evidence leaves room for other dice";
}

/** @param {Assumption} assumption @param {Progress} progress */
function rollRestsOn({ counter, least, countsPlaysOverRun }, { node, plays, rolls }) {
  const counts = {
    stage: stageEntryAt(node).stage - 1,
    play: countsPlaysOverRun ? plays.length : playsMadeInStage(node),
    roll: rolls.length,
  };
  return counts[counter] >= least;
}
