// Works out where a run stands by replaying its moves on the run map.
//
// A run is stored as nothing but a list of moves (see `moves.js`), so to undo one is to drop it from
// the list. For example, replaying ["d6", "d1", "d1", "d6", "d6", "k25"] shows the dice 6 0 0 6 6,
// where each 0 is a die that has been rerolled and is still to be entered.
//
// The run map (`run_map.js`) numbers every place where a run can be between plays. Each is a node, and a
// node at which a play starts is a situation: a stage with its score, plays left and relics.

import { FACES, handOf } from "./keeps.js";
import { DICE_COUNT, isKept, KEEP_ALL, KEEP_NONE } from "./masks.js";
import { isDieMove, isKeepMove, isRelicMove, moveNumber } from "./moves.js";
import { GAME, isCleared, isSituation, isTerminal, START_NODE, stageEntryAt } from "./run_map.js";

/** @import { RelicBranch } from "./run_map.js" */

/**
 * A run as the browser stores it. Players have these keys in storage, so they must not change.
 * @typedef {object} Run
 * @property {string[]} moves
 * @property {string} [date] The date of a real game.
 * @property {string} [changedOn] The game's date when the player last changed a real run.
 * @property {number} [seed] The seed of a practice game's dice.
 * @property {{place: number, total: number, rerollsLeft: number}} [joined] Where the moves start, if
 *   the player began to enter them in mid-run. `place` is a situation of the run map.
 * @property {(string[] | {corrected: string[]})[]} [undone] What was undone, the latest first. Each is
 *   either a group of moves that were dropped, or all the moves as a correction had left them.
 * @property {string[]} [unmended] The moves as they were, if the last change was a correction.
 * @property {Run} [earlier] The run that this one replaced.
 */

/**
 * All that a decision depends on.
 * @typedef {object} State
 * @property {number} node
 * @property {number} total
 * @property {number} rerollsLeft
 * @property {number[]} dice From left to right. A die that is still to be entered is `BLANK`.
 */

/**
 * @typedef {object} Play A play that has been scored.
 * @property {number} situation Where it was made.
 * @property {number[][]} rolls
 * @property {number[]} masks The dice that were kept before each reroll.
 * @property {number} hand
 * @property {number} relic The relic that it earned, or 0.
 */

/**
 * @typedef {object} History
 * @property {"dice" | "decision" | "relic" | "nothing"} awaits What must come next.
 * @property {number[][]} rolls The complete rolls of the play in progress.
 * @property {number[]} masks The dice that were kept before each reroll of the play in progress.
 * @property {number[]} moveIndexOfDie By position, the index of the move that last entered that die.
 * @property {Play[]} plays
 * @property {(State & {mask: number})[]} decisions Every keep so far, with the state that it was made in.
 */

/**
 * Where a run stands, and how it got there.
 * @typedef {State & History} Progress
 */

export const BLANK = 0;

/**
 * Return where a run stands after its moves. Throw a `RangeError` if one of them is not legal.
 * @param {Run} run
 */
export function replay({ moves, joined }) {
  /** @type {Progress} */
  const progress = {
    node: START_NODE,
    total: 0,
    rerollsLeft: 0,
    dice: [],
    awaits: "dice",
    rolls: [],
    masks: [],
    moveIndexOfDie: [],
    plays: [],
    decisions: [],
  };
  enterNode(progress, joined?.place ?? START_NODE);
  if (joined) {
    progress.total = joined.total;
    progress.rerollsLeft = joined.rerollsLeft;
  }
  moves.forEach((move, index) => {
    if (isDieMove(move)) progress.moveIndexOfDie[progress.dice.indexOf(BLANK)] = index;
    applyMove(progress, move);
  });
  return progress;
}

/**
 * Advance `progress`, in place, by one move.
 * @param {Progress} progress @param {string} move
 */
export function applyMove(progress, move) {
  const { awaits, node } = progress;
  const number = moveNumber(move);
  const branch = stageEntryAt(node).branches.find(({ relic }) => relic === number);
  if (awaits === "dice" && isDieMove(move) && FACES.includes(number)) enterDie(progress, number);
  else if (awaits === "decision" && isKeepMove(move)) keepDice(progress, number);
  else if (awaits === "relic" && isRelicMove(move) && branch) takeRelic(progress, branch);
  else throw new RangeError(`${move} cannot come here`);
}

/**
 * Fill the leftmost blank die. If that completes the play's last roll, score the hand.
 * @param {Progress} progress @param {number} face
 */
function enterDie(progress, face) {
  progress.dice[progress.dice.indexOf(BLANK)] = face;
  if (progress.dice.includes(BLANK)) return;
  progress.rolls.push([...progress.dice]);
  if (progress.rerollsLeft > 0) progress.awaits = "decision";
  else scoreHand(progress);
}

/** @param {Progress} progress @param {number} mask */
function keepDice(progress, mask) {
  const { node, total, rerollsLeft, dice } = progress;
  progress.decisions.push({ node, total, rerollsLeft, dice, mask });
  if (mask === KEEP_ALL) {
    scoreHand(progress);
    return;
  }
  progress.masks.push(mask);
  progress.dice = dice.map((face, position) => (isKept(mask, position) ? face : BLANK));
  progress.rerollsLeft -= 1;
  progress.awaits = "dice";
}

/** @param {Progress} progress */
function scoreHand(progress) {
  const { node: situation, rolls, masks } = progress;
  const hand = handOf(progress.dice);
  progress.plays.push({ situation, rolls, masks, hand, relic: 0 });
  progress.total += GAME.gains[situation][hand];
  enterNode(progress, GAME.links[situation][hand]);
}

/** @param {Progress} progress @param {RelicBranch} branch */
function takeRelic(progress, branch) {
  progress.plays[progress.plays.length - 1].relic = branch.relic;
  enterNode(progress, branch.situation);
}

/**
 * Move to a node with the dice cleared. If only one relic can come there, take it without asking.
 * @param {Progress} progress @param {number} node
 */
function enterNode(progress, node) {
  progress.node = node;
  progress.dice = Array(DICE_COUNT).fill(BLANK);
  progress.rolls = [];
  progress.masks = [];
  progress.rerollsLeft = GAME.rerolls;

  const { branches } = stageEntryAt(node);
  if (isTerminal(node)) progress.awaits = "nothing";
  else if (isSituation(node)) progress.awaits = "dice";
  else if (branches.length === 1) takeRelic(progress, branches[0]);
  else progress.awaits = "relic";
}

/**
 * Return how many dice of the roll are still to be entered.
 * @param {State} state
 */
export const blankCount = ({ dice }) => dice.filter((face) => face === BLANK).length;

/**
 * Return the mask of the dice that were carried into the present roll. A first roll has none.
 * @param {Progress} progress
 */
export const latestMask = ({ masks }) => masks.at(-1) ?? KEEP_NONE;

/**
 * Return the dice that the last play scored or, if no play has ended yet, the present dice.
 * @param {Progress} progress
 */
export const lastScoredDice = ({ plays, dice }) => plays.at(-1)?.rolls.at(-1) ?? dice;

/** @param {Progress} progress */
export function stagesCleared({ node }) {
  const { stage } = stageEntryAt(node);
  return isCleared(node) ? stage : stage - 1;
}
