// Deals the random dice and relics of a practice run.
//
// Each die comes from a draw, a random number from 0 to 1. The draw is a hash of the run's seed and of the
// die's place in the run: its play, its roll and its position. So undoing a keep and making it again
// brings the same dice, and the player cannot fish for better ones.

import { DICE_COUNT } from "./masks.js";
import { dieMove, relicMove } from "./moves.js";
import { applyMove, BLANK, replay } from "./run.js";
import { stageEntryAt } from "./run_map.js";

/** @import { Progress, Run } from "./run.js" */

const DRAWS_PER_PLAY = 64; // More than any play can use, so that no two plays share a draw.
const GOLDEN_RATIO_32 = 0x9e3779b9; // Spreads consecutive numbers over all 32 bits.

/**
 * Return the run with dice and relics added until the player has a decision to make, or the run ends.
 * @param {Run} run
 * @returns {Run}
 */
export function dealUntilDecision(run) {
  const progress = replay(run);
  const seed = run.seed ?? 0;
  const moves = [...run.moves];
  while (progress.awaits === "dice" || progress.awaits === "relic") {
    const move = progress.awaits === "dice" ? randomDieMove(seed, progress) : randomRelicMove(seed, progress);
    applyMove(progress, move);
    moves.push(move);
  }
  return { ...run, moves };
}

/** @param {number} seed @param {Progress} progress */
function randomDieMove(seed, { plays, rolls, dice }) {
  const drawNumber = DRAWS_PER_PLAY * plays.length + DICE_COUNT * rolls.length + dice.indexOf(BLANK);
  return dieMove(1 + Math.floor(6 * uniformDraw(seed, drawNumber)));
}

/** @param {number} seed @param {Progress} progress */
function randomRelicMove(seed, { plays, node }) {
  const { branches } = stageEntryAt(node);
  // A relic takes the last draw of the play that earned it.
  let remainder = uniformDraw(seed, DRAWS_PER_PLAY * plays.length - 1);
  for (const { relic, chance } of branches) {
    remainder -= chance;
    if (remainder < 0) return relicMove(relic);
  }
  // Rounding can leave the chances a little short of 1.
  return relicMove(branches[0].relic);
}

/**
 * Return a number from 0 up to but not including 1. The mixing is MurmurHash3's finaliser.
 * @param {number} seed @param {number} drawNumber
 */
function uniformDraw(seed, drawNumber) {
  let bits = seed + Math.imul(drawNumber, GOLDEN_RATIO_32);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}
