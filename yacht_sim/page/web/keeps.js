// Numbers for the 462 sets of zero to five dice that a player can keep, ignoring their order.
//
// They are numbered by size and then by faces, as in Python's `game/lattice.py`: 0 is no dice, 1 to 6
// are the single dice, 7 is a pair of ones, and so on. The last 252 have five dice, so they also
// stand for the rolls.

import { DICE_COUNT } from "./masks.js";
import { GAME } from "./run_map.js";

export const FACES = [1, 2, 3, 4, 5, 6];
export const EMPTY_KEEP = 0;
export const FIRST_ROLL = 210; // The number of the first keep that has five dice.

/** The faces of each keep, in rising order. */
export const KEEPS = listKeeps();

function listKeeps() {
  /** @type {number[][]} */
  const keeps = [[]];
  // The loop also visits the keeps that it appends, so they come out in order of size.
  for (const faces of keeps) {
    if (faces.length === DICE_COUNT) break;
    // Adding no face below the last keeps the faces sorted, and makes each keep only once.
    for (let face = faces.at(-1) ?? 1; face <= 6; face++) keeps.push([...faces, face]);
  }
  return keeps;
}

const KEEP_NUMBERS = new Map(KEEPS.map((faces, keep) => [faces.join(""), keep]));

/** @param {number[]} faces In any order. */
export const keepNumber = (faces) => KEEP_NUMBERS.get(faces.toSorted().join("")) ?? EMPTY_KEEP;

/**
 * Return the number of the hand that five dice make.
 * @param {number[]} dice
 */
export const handOf = (dice) => GAME.handOfRoll[keepNumber(dice) - FIRST_ROLL];

/** Element `6 * keep + face - 1` is the keep that results from adding a die with `face` to `keep`. */
export const WITH_ONE_MORE_DIE = Uint16Array.from(
  KEEPS.slice(0, FIRST_ROLL).flatMap((faces) => FACES.map((face) => keepNumber([...faces, face]))),
);

/** @param {number} keep Of fewer than five dice. @param {number} face */
export const addDieToKeep = (keep, face) => WITH_ONE_MORE_DIE[6 * keep + face - 1];
