// Finds the best line of play through a day's known dice, by dynamic programming. This is a twin of
// Python's `daily/planner`, and tests hold it to the same lines, with ties broken alike.
//
// A hypothesis is a guess at how the game deals. It lists the day's dice in one sequence, and an index into
// the sequence is called a slot. A situation is where a run stands as a play begins; it is one kind of node
// in `run_map.js`, and the others are a stage just cleared and a stage just lost.
//
// A state is a situation and the slot at which its play starts. An action is an outcome of that play: its
// hand and the slots that it uses. With the dice known, each action leads to exactly one state, so
//
//   value(situation, slot) = the best, over the outcomes that can be reached from the slot, of
//                            the outcome's gain + value(next situation, next slot)
//
// Where a die or a relic is not known, expected values are used.

import { layoutOf } from "./day_plans.js";
import { DICE_COUNT, KEEP_ALL } from "./masks.js";
import { keepMove, relicMove } from "./moves.js";
import {
  findPlayOutcomes,
  handOfPackedDice,
  KEEP_OF_PACKED_DICE,
  NEW_PLAY,
  packDice,
} from "./play_outcomes.js";
import { keepValues } from "./play_solver.js";
import {
  nextPlayStart,
  playStart,
  predictMove,
  relicAfterClear,
  sequenceAt,
  slotsUsed,
} from "./predictions.js";
import { applyMove, replay } from "./run.js";
import { GAME, isCleared, isLost, isSituation, stageEntryAt } from "./run_map.js";
import { solveSituation } from "./solver.js";
import { checkTime, tryWithinTime } from "./time_limit.js";

/**
 * @import { Hypothesis } from "./day_plans.js"
 * @import { PartialPlay, PlayOutcomes } from "./play_outcomes.js"
 * @import { Progress } from "./run.js"
 */

/**
 * The value of the rest of a run. The fewest stages missed is best, then the most points, and then the
 * fewest rerolls.
 * @typedef {{stagesMissed: number, points: number, rerolls: number}} Value
 */

const BACKGROUND_SLICE_MS = 10;

// After a die that is not known, the slot is not known either. This one is past the end of any sequence.
const UNKNOWN_SLOT = 9_999;

/** What has been worked out for the hypothesis that was planned on last. */
let plannerCache = emptyPlannerCache(null);

/** @param {Hypothesis | null} hypothesis */
function emptyPlannerCache(hypothesis) {
  return {
    hypothesis,
    /** @type {Map<string, Value>} */
    stateValues: new Map(),
    /** @type {Map<string, PlayOutcomes>} */
    playOutcomes: new Map(),
    /** @type {Map<string, {stagesMissed: Float64Array[], points: Float64Array[]}>} */
    chancePlayValues: new Map(),
  };
}

/**
 * Return `cache`'s result for `key`, which is computed first if need be.
 * @template Result
 * @param {Map<string, Result>} cache @param {string} key @param {() => Result} compute
 */
function getOrCompute(cache, key, compute) {
  let result = cache.get(key);
  if (result === undefined) {
    result = compute();
    cache.set(key, result);
    checkTime();
  }
  return result;
}

/**
 * Return `moves` followed by the best moves from there, up to the end of the run or an unknown die.
 * @param {Hypothesis} hypothesis @param {string[]} moves
 */
export function bestLine(hypothesis, moves) {
  startPlanning(hypothesis);
  const progress = replay({ moves });
  const line = [...moves];
  while (progress.awaits !== "nothing") {
    const move = nextMoveOfLine(hypothesis, progress);
    if (move === null) break;
    applyMove(progress, move);
    line.push(move);
  }
  return line;
}

/**
 * Turn the cache over to a hypothesis, and fill it in the background by planning the whole day.
 *
 * When the player then makes a wrong keep, most of the work of planning again is already done.
 * @param {Hypothesis} hypothesis
 */
export function startPlanning(hypothesis) {
  if (hypothesis === plannerCache.hypothesis) return;
  plannerCache = emptyPlannerCache(hypothesis);
  const planOneSlice = () => {
    if (hypothesis !== plannerCache.hypothesis) return;
    const line = tryWithinTime(BACKGROUND_SLICE_MS, () => bestLine(hypothesis, []));
    if (line === null) setTimeout(planOneSlice);
  };
  setTimeout(planOneSlice);
}

/**
 * Return the next move, or null at an unknown die. An unknown relic is taken to be the likeliest.
 * @param {Hypothesis} hypothesis @param {Progress} progress
 */
function nextMoveOfLine(hypothesis, progress) {
  if (progress.awaits === "decision") return keepMove(bestPlannedKeep(hypothesis, progress));
  const { move } = predictMove(hypothesis, progress);
  if (move === null && progress.awaits === "relic") {
    const [likeliest] = stageEntryAt(progress.node).branches.toSorted((a, b) => b.chance - a.chance);
    return relicMove(likeliest.relic);
  }
  return move;
}

/**
 * Return the mask of the best keep for the roll that is on the table.
 * @param {Hypothesis} hypothesis @param {Progress} progress
 */
function bestPlannedKeep(hypothesis, { node, plays, masks, dice }) {
  const layout = layoutOf(hypothesis);
  const start = playStart(layout, plays);
  const outcomes = findPlayOutcomes(layout, sequenceAt(hypothesis, node), start, {
    packedDice: packDice(dice),
    slotsUsed: slotsUsed(layout, masks),
    rollCount: masks.length + 1,
    firstMask: KEEP_ALL,
  });
  return bestOutcome(hypothesis, node, start, outcomes).firstMask;
}

/**
 * Return the value of a situation whose play starts at `slot`.
 * @param {Hypothesis} hypothesis @param {number} situation @param {number} slot
 * @returns {Value}
 */
function stateValue(hypothesis, situation, slot) {
  const sequence = sequenceAt(hypothesis, situation);
  const start = slot < sequence.length ? slot : UNKNOWN_SLOT;
  return getOrCompute(plannerCache.stateValues, `${situation} ${start}`, () => {
    // The outcomes depend only on the dice, so all the situations that read one sequence share them.
    const outcomes = getOrCompute(
      plannerCache.playOutcomes,
      `${hypothesis.sequences.indexOf(sequence)} ${start}`,
      () => findPlayOutcomes(layoutOf(hypothesis), sequence, start, NEW_PLAY),
    );
    return bestOutcome(hypothesis, situation, start, outcomes).value;
  });
}

/**
 * Return the value of the best of a play's outcomes, and the keep that leads towards it.
 * @param {Hypothesis} hypothesis
 * @param {number} situation
 * @param {number} start The slot of the play's first die.
 * @param {PlayOutcomes} outcomes
 */
function bestOutcome(hypothesis, situation, start, outcomes) {
  // Of outcomes with equal values, the one with the lowest `tieRank` wins, and then the first.
  let best = { value: { stagesMissed: Infinity, points: 0, rerolls: 0 }, firstMask: KEEP_ALL, tieRank: -1 };
  for (const play of outcomes.unknown) {
    const value = chancePlayValue(hypothesis, situation, start, play);
    if (compareValues(value, best.value) > 0) best = { value, firstMask: play.firstMask, tieRank: -1 };
  }
  for (const play of outcomes.known) {
    const hand = handOfPackedDice(play.packedDice);
    const value = valueOfScoring(hypothesis, situation, hand, start + play.slotsUsed);
    value.rerolls = value.rerolls + play.rollCount - 1; // This play's own rerolls count too.
    const tieRank = firstHandOfGroup(hypothesis, situation, hand);
    const advantage = compareValues(value, best.value);
    if (advantage > 0 || (advantage === 0 && tieRank < best.tieRank)) {
      best = { value, firstMask: play.firstMask, tieRank };
    }
  }
  return best;
}

/**
 * Return a positive number if `a` is better than `b`, a negative one if it is worse, and 0 for a tie.
 * @param {Value} a @param {Value} b
 */
function compareValues(a, b) {
  return b.stagesMissed - a.stagesMissed || a.points - b.points || b.rerolls - a.rerolls;
}

/**
 * Return the lowest-numbered hand that leads to the same node and relic as `hand`. Python's planner groups
 * hands in this way and tries the groups in this order, so the same order must decide ties here.
 * @param {Hypothesis} hypothesis @param {number} situation @param {number} hand
 */
function firstHandOfGroup(hypothesis, situation, hand) {
  const links = GAME.links[situation];
  const bringsItsOwnRelic = layoutOf(hypothesis).relicsByHand && isCleared(links[hand]);
  return bringsItsOwnRelic ? hand : links.indexOf(links[hand]);
}

/**
 * Return a new value: that of scoring a hand and then playing on as well as possible.
 * @param {Hypothesis} hypothesis
 * @param {number} situation
 * @param {number} hand
 * @param {number} end The slot just past the hand's last die.
 * @returns {Value}
 */
function valueOfScoring(hypothesis, situation, hand, end) {
  const node = GAME.links[situation][hand];
  const gain = GAME.gains[situation][hand];
  if (isLost(node)) {
    return { stagesMissed: GAME.stages - stageEntryAt(node).stage + 1, points: gain, rerolls: 0 };
  }
  const nextStart = nextPlayStart(layoutOf(hypothesis), node, end);
  // This is undefined if the run is won, or if the hypothesis names no relic for the cleared stage.
  const nextSituation = isSituation(node)
    ? node
    : relicAfterClear(hypothesis, node, hand, end).branch?.situation;
  const rest =
    nextSituation === undefined
      ? meanValueOverRelics(hypothesis, node, nextStart, end)
      : stateValue(hypothesis, nextSituation, nextStart);
  return { stagesMissed: rest.stagesMissed, points: rest.points + gain, rerolls: rest.rerolls };
}

/**
 * Return the mean value over the relics that can follow a cleared stage. After the last stage it is zero.
 * @param {Hypothesis} hypothesis
 * @param {number} node
 * @param {number} nextStart The slot at which the next stage starts.
 * @param {number} end The slot at which this stage ended.
 * @returns {Value}
 */
function meanValueOverRelics(hypothesis, node, nextStart, end) {
  const { branches } = stageEntryAt(node);
  const mean = { stagesMissed: 0, points: 0, rerolls: 0 };
  for (const { chance, situation } of branches) {
    const value = stateValue(hypothesis, situation, nextStart);
    mean.stagesMissed += chance * value.stagesMissed;
    mean.points += chance * value.points;
    mean.rerolls += chance * value.rerolls;
  }
  if (branches.length > 1 && end < UNKNOWN_SLOT) mean.stagesMissed = roundRisk(mean.stagesMissed);
  return mean;
}

/**
 * Return the expected value of a play that has met an unknown die.
 *
 * From there the dice are taken to be random, and the keeps to be those that are likeliest to win.
 * @param {Hypothesis} hypothesis @param {number} situation @param {number} start @param {PartialPlay} play
 * @returns {Value}
 */
function chancePlayValue(hypothesis, situation, start, { packedDice, rollCount }) {
  // The next play's slot is still known if the layout gives every play room for all its rolls.
  const { playStride } = layoutOf(hypothesis);
  const hasFixedRoom = playStride === DICE_COUNT * (GAME.rerolls + 1);
  const end = hasFixedRoom ? Math.min(start + playStride, UNKNOWN_SLOT) : UNKNOWN_SLOT;

  const tables = getOrCompute(plannerCache.chancePlayValues, `${situation} ${end}`, () => {
    const valueOfHand = GAME.handNames.map((_, hand) => valueOfScoring(hypothesis, situation, hand, end));
    const stagesMissedOfHand = valueOfHand.map((value) => value.stagesMissed);
    const pointsOfHand = valueOfHand.map((value) => value.points);
    const { keepTable } = solveSituation("win", situation, 0);
    return {
      stagesMissed: keepValues(keepTable, stagesMissedOfHand),
      points: keepValues(keepTable, pointsOfHand),
    };
  });

  // Seeing only some dice of a roll is the same as keeping those and throwing the others.
  const keep = KEEP_OF_PACKED_DICE[packedDice];
  const rerolls = rollCount - 1;
  const rerollsLeft = GAME.rerolls - rerolls;
  const stagesMissed = tables.stagesMissed[rerollsLeft][keep];
  return {
    stagesMissed: start < UNKNOWN_SLOT ? roundRisk(stagesMissed) : stagesMissed,
    points: tables.points[rerollsLeft][keep],
    rerolls,
  };
}

/**
 * Round an expected number of stages missed to nine decimal places. Otherwise the plan would give up
 * thousands of points to avoid one loss in 1e15.
 * @param {number} stagesMissed
 */
const roundRisk = (stagesMissed) => Math.round(stagesMissed * 1e9) / 1e9;
