// Predicts a run's next die or relic under a hypothesis about the day's dice.
//
// A hypothesis is a guess at how the game deals. It lists the day's dice in one sequence, and an
// index into the sequence is called a slot. Its layout is the rule for which slots a run reads, given its
// keeps. In the simplest layout, in the sequence "6116624", the first roll is 6 1 1 6 6; if the sixes are
// kept, the next two slots make it 6 2 4 6 6.
//
// A node is a place in `run_map.js`: a situation in which a play starts, or a stage just cleared or lost.

import { layoutOf } from "./day_plans.js";
import { DICE_COUNT, isKept, thrownCount } from "./masks.js";
import { dieMove, isKeepMove, relicMove } from "./moves.js";
import { applyMove, BLANK, latestMask, replay } from "./run.js";
import { GAME, isSituation, stageEntryAt } from "./run_map.js";

/**
 * @import { Hypothesis, Layout } from "./day_plans.js"
 * @import { Play, Progress } from "./run.js"
 * @import { RelicBranch } from "./run_map.js"
 */

/**
 * @typedef {object} Prediction
 * @property {string | null} move The die or relic that comes, or null if the hypothesis does not say.
 * @property {boolean} isSure Whether any other move would refute the hypothesis.
 */

/**
 * Return the sequence that is read in a node's stage.
 * @param {Hypothesis} hypothesis @param {number} node
 */
export function sequenceAt({ sequences }, node) {
  return sequences.length === 1 ? sequences[0] : sequences[stageEntryAt(node).stage - 1];
}

/**
 * Return how many slots a play uses, from its first die to its last.
 * @param {Layout} layout @param {number[]} masks The dice that were kept before each reroll.
 */
export function slotsUsed({ keptDiceDraw, fixedRolls }, masks) {
  let used = DICE_COUNT;
  for (const [index, mask] of masks.entries()) {
    const isLastRoll = index === masks.length - 1;
    const usesFiveSlots = keptDiceDraw || (fixedRolls && !isLastRoll);
    used += usesFiveSlots ? DICE_COUNT : thrownCount(mask);
  }
  return used;
}

/**
 * Return the slot at which the next play starts.
 * @param {Layout} layout
 * @param {number} node Where the play before it led.
 * @param {number} end The slot just past the last die of that play.
 */
export function nextPlayStart(layout, node, end) {
  // Within a stage, the next play starts at the first multiple of `playStride` that is still unread.
  if (isSituation(node)) return Math.ceil(end / layout.playStride) * layout.playStride;
  const earnsRelic = Boolean(stageEntryAt(node).branches[0]?.relic);
  const startByEnd = earnsRelic ? layout.nextStageWithRelic : layout.nextStageWithoutRelic;
  // The last element serves for every end that is beyond the sequence.
  return startByEnd[Math.min(end, startByEnd.length - 1)];
}

/**
 * Return the slot at which a play starts, given all the plays before it.
 * @param {Layout} layout @param {Play[]} earlierPlays
 */
export function playStart(layout, earlierPlays) {
  let start = 0;
  for (const { situation, hand, masks } of earlierPlays) {
    start = nextPlayStart(layout, GAME.links[situation][hand], start + slotsUsed(layout, masks));
  }
  return start;
}

/**
 * Return which relic follows a cleared stage. `branch` is null if the hypothesis does not say.
 *
 * A stage entry's relic code has a letter for each way in which the stage can end: for each hand if
 * relics go by hand, and otherwise for each last slot. If the letters would all be alike it has just
 * one, and if there is no choice of relic it is empty. "A" is the first branch, "B" the second, and so
 * on. A lower-case letter is likely but not sure, and "?" is not known.
 * @param {Hypothesis} hypothesis
 * @param {number} node The node of the cleared stage.
 * @param {number} hand The hand that cleared it.
 * @param {number} end The slot just past that hand's last die.
 * @returns {{branch: RelicBranch | null, isSure: boolean}}
 */
export function relicAfterClear(hypothesis, node, hand, end) {
  const code = hypothesis.relicCodes[hypothesis.relicCodeOf[GAME.stageEntryOf[node]]];
  const stageEnding = layoutOf(hypothesis).relicsByHand ? hand : end - 1;
  const letter = code.length === 1 ? code : code.charAt(stageEnding);
  if (letter === "" || letter === "?") return { branch: null, isSure: false };
  const capital = letter.toUpperCase();
  const branchIndex = capital.charCodeAt(0) - "A".charCodeAt(0);
  return { branch: stageEntryAt(node).branches[branchIndex], isSure: letter === capital };
}

/**
 * Predict the die or relic that a run awaits.
 * @param {Hypothesis} hypothesis @param {Progress} progress
 * @returns {Prediction}
 */
export function predictMove(hypothesis, progress) {
  const layout = layoutOf(hypothesis);
  const { awaits, node, plays } = progress;
  if (awaits === "relic") {
    const lastPlay = plays[plays.length - 1];
    const end = playStart(layout, plays.slice(0, -1)) + slotsUsed(layout, lastPlay.masks);
    const { branch, isSure } = relicAfterClear(hypothesis, node, lastPlay.hand, end);
    return { move: branch ? relicMove(branch.relic) : null, isSure };
  }
  const face = Number(sequenceAt(hypothesis, node)[slotOfNextDie(layout, progress)] ?? BLANK);
  return face === BLANK ? { move: null, isSure: false } : { move: dieMove(face), isSure: true };
}

/** @param {Layout} layout @param {Progress} progress */
function slotOfNextDie(layout, progress) {
  const { plays, masks, dice } = progress;
  let slot = playStart(layout, plays);
  // Skip the play's earlier rolls, and then the dice of this roll that lie to the left.
  if (layout.fixedRolls) slot += DICE_COUNT * masks.length;
  else if (masks.length > 0) slot += slotsUsed(layout, masks.slice(0, -1));
  for (let position = 0; position < dice.indexOf(BLANK); position++) {
    if (layout.keptDiceDraw || !isKept(latestMask(progress), position)) slot += 1;
  }
  return slot;
}

/**
 * Return the hypotheses that are not refuted if `move` comes next.
 * @param {Hypothesis[]} hypotheses @param {Progress} progress @param {string} move
 */
export function hypothesesAllowing(hypotheses, progress, move) {
  if (isKeepMove(move)) return hypotheses;
  return hypotheses.filter((hypothesis) => {
    const prediction = predictMove(hypothesis, progress);
    return !prediction.isSure || prediction.move === move;
  });
}

/**
 * Return the hypotheses that could have dealt all of a run's moves, from its start.
 * @param {Hypothesis[]} hypotheses @param {string[]} moves
 */
export function hypothesesFitting(hypotheses, moves) {
  const progress = replay({ moves: [] });
  let fitting = hypotheses;
  for (const move of moves) {
    fitting = hypothesesAllowing(fitting, progress, move);
    applyMove(progress, move);
  }
  return fitting;
}
