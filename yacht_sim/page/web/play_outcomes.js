// Finds every outcome that one play can have on known dice, by a breadth-first search over its keeps.
//
// The day's dice are listed in one sequence, and an index into it is called a slot. An outcome is
// the hand that the play ends on and the number of slots that it uses; the rest of the run depends on
// nothing else. In the sequence "4441233", confirming at once gives Three of a Kind in five slots, and
// keeping 4 4 4 gives a Full House in seven. That is under the simplest layout, which is the rule for
// which slots a roll reads. `planner.js` chooses among the outcomes.
//
// Five dice are packed into one integer, with an octal digit for each and the leftmost lowest. The
// digit is the face, or 0 if that is not known. So the roll 1 2 3 4 6 is 0o64321.

import { addDieToKeep, FIRST_ROLL } from "./keeps.js";
import { DICE_COUNT, isKept, KEEP_ALL, KEEP_NONE, thrownCount } from "./masks.js";
import { GAME } from "./run_map.js";

/** @import { Layout } from "./day_plans.js" */

/**
 * @typedef {object} PartialPlay A play after some of its rolls.
 * @property {number} packedDice
 * @property {number} slotsUsed
 * @property {number} rollCount
 * @property {number} firstMask The keep to make at the start of the search in order to get here.
 */

/**
 * @typedef {object} PlayOutcomes
 * @property {PartialPlay[]} known For each hand and count of slots, the way there with the fewest rolls.
 * @property {PartialPlay[]} unknown The rolls that show a die that is not known, where the search stops.
 */

/** A play before its first roll. */
export const NEW_PLAY = { packedDice: 0, slotsUsed: 0, rollCount: 0, firstMask: KEEP_ALL };

const BITS_PER_DIE = 3;
const DIE_BITS = 0b111;
const MAX_SLOTS_PER_PLAY = 64;

/** By packed dice, the keep number of those that are known. If all five are, it is that of a roll. */
export const KEEP_OF_PACKED_DICE = tabulateKeepsOfPackedDice();

function tabulateKeepsOfPackedDice() {
  const keeps = new Uint16Array(2 ** (BITS_PER_DIE * DICE_COUNT));
  for (let packed = 1; packed < keeps.length; packed++) {
    // Take off the leftmost die. The other four make a smaller number, whose keep is already in the table.
    const face = packed & DIE_BITS;
    const otherDice = keeps[packed >> BITS_PER_DIE];
    keeps[packed] = face >= 1 && face <= 6 ? addDieToKeep(otherDice, face) : otherDice;
  }
  return keeps;
}

/** @param {number[]} dice */
export const packDice = (dice) => dice.reduceRight((packed, face) => (packed << BITS_PER_DIE) | face);

/** @param {number} packedDice All five must be known. */
export const handOfPackedDice = (packedDice) => GAME.handOfRoll[KEEP_OF_PACKED_DICE[packedDice] - FIRST_ROLL];

/**
 * Return the outcomes that a play can still have.
 * @param {Layout} layout
 * @param {string} sequence
 * @param {number} start The slot of the play's first die.
 * @param {PartialPlay} soFar `NEW_PLAY`, or a play in progress whose `firstMask` is `KEEP_ALL`.
 * @returns {PlayOutcomes}
 */
export function findPlayOutcomes(layout, sequence, start, soFar) {
  // The maps' keys also set the order of the results, which breaks ties as Python's planner does.
  /** @type {Map<number, PartialPlay>} */
  const known = new Map();
  /** @type {Map<number, PartialPlay>} */
  const unknown = new Map();

  /** @param {PartialPlay} play */
  function recordOutcome(play) {
    const keep = KEEP_OF_PACKED_DICE[play.packedDice];
    if (keep < FIRST_ROLL) {
      // Some die is not known. The key sorts plays with more rolls first, and then by their known dice.
      unknown.set(keep - FIRST_ROLL * play.rollCount, play);
    } else {
      // The key sorts plays that use fewer slots first, and then by their hands.
      const key = GAME.handNames.length * play.slotsUsed + handOfPackedDice(play.packedDice);
      if (!known.has(key)) known.set(key, play);
    }
  }

  if (soFar.rollCount > 0) recordOutcome(soFar);
  const queue = [soFar];
  const queued = new Set();
  // The loop also visits the plays that it appends to the queue.
  for (const play of queue) {
    // A first roll keeps nothing. Later ones try every mask but `KEEP_ALL`, which would be a confirm.
    const highestMask = play.rollCount === 0 ? KEEP_NONE : KEEP_ALL - 1;
    for (let mask = highestMask; mask >= KEEP_NONE; mask--) {
      const next = throwDice(layout, sequence, start, play, mask);
      if (play === soFar) next.firstMask = mask;
      recordOutcome(next);

      const keep = KEEP_OF_PACKED_DICE[next.packedDice];
      if (keep < FIRST_ROLL || next.rollCount > GAME.rerolls) continue;
      // The order of the dice matters to later rolls only if each position has its own slot.
      const diceKey = layout.keptDiceDraw ? next.packedDice : keep;
      const key = MAX_SLOTS_PER_PLAY * diceKey + next.slotsUsed;
      if (!queued.has(key)) {
        queued.add(key);
        queue.push(next);
      }
    }
  }
  return { known: valuesInKeyOrder(known), unknown: valuesInKeyOrder(unknown) };
}

/**
 * Return the play after one more roll, in which the dice outside `mask` are read from the sequence.
 * @param {Layout} layout
 * @param {string} sequence
 * @param {number} start The slot of the play's first die.
 * @param {PartialPlay} play
 * @param {number} mask
 * @returns {PartialPlay}
 */
function throwDice({ keptDiceDraw, fixedRolls }, sequence, start, play, mask) {
  const slotsBefore = fixedRolls ? DICE_COUNT * play.rollCount : play.slotsUsed;
  let slot = start + slotsBefore;
  let { packedDice } = play;
  for (let position = 0; position < DICE_COUNT; position++) {
    const kept = isKept(mask, position);
    if (!kept) {
      // The last three bits of a digit's character code are its value. Past the end of the sequence the
      // code is NaN, which gives 0, an unknown die.
      const face = sequence.charCodeAt(slot) & DIE_BITS;
      const shift = BITS_PER_DIE * position;
      packedDice = (packedDice & ~(DIE_BITS << shift)) | (face << shift);
    }
    if (!kept || keptDiceDraw) slot += 1;
  }
  return {
    packedDice,
    slotsUsed: slotsBefore + (keptDiceDraw ? DICE_COUNT : thrownCount(mask)),
    rollCount: play.rollCount + 1,
    firstMask: play.firstMask,
  };
}

/** @param {Map<number, PartialPlay>} plays */
function valuesInKeyOrder(plays) {
  return [...plays].sort(([a], [b]) => a - b).map(([, play]) => play);
}
