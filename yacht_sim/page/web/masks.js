// Which of the five dice are kept, as a bit mask. Bit 0 is the leftmost die.
//
// For example, mask 0b00101 keeps the first and third dice, so of the roll 6 1 4 1 2 it keeps 6 and 4.

export const DICE_COUNT = 5;
export const KEEP_NONE = 0;
export const KEEP_ALL = 0b11111; // To keep all five dice is to confirm the hand.

/** @param {number} mask @param {number} position Counted from 0. */
export const isKept = (mask, position) => Boolean((mask >> position) & 1);

/** @param {number} position */
export const maskOfDie = (position) => 1 << position;

/**
 * Return the mask with one die released if it was kept, or kept if it was not.
 * @param {number} mask @param {number} position
 */
export const toggleDie = (mask, position) => mask ^ maskOfDie(position);

/** @param {number} mask @param {number[]} dice */
export const keptFaces = (mask, dice) => dice.filter((_, position) => isKept(mask, position));

// The planner asks for these counts in its innermost loop, so they are worked out once.
const THROWN_COUNTS = Array.from({ length: KEEP_ALL + 1 }, (_, mask) => {
  return [0, 1, 2, 3, 4].filter((position) => !isKept(mask, position)).length;
});

/**
 * Return how many dice a mask leaves to be rerolled.
 * @param {number} mask
 */
export const thrownCount = (mask) => THROWN_COUNTS[mask];

/**
 * Return the mask that keeps `faces` out of `dice`. Of dice that are alike, it keeps the leftmost.
 * @param {number[]} faces @param {number[]} dice
 */
export function maskKeeping(faces, dice) {
  let mask = KEEP_NONE;
  for (const face of faces) {
    mask |= maskOfDie(dice.findIndex((shown, position) => shown === face && !isKept(mask, position)));
  }
  return mask;
}
