// The short strings in which a run is stored. Each move is a letter and a number:
//
//   d4   a die came up 4
//   k5   the player kept the dice in mask 5 (see `masks.js`), so k31 confirms the hand
//   r3   a ×3 relic came
//
// No move is stored where there is no choice: for a relic that is the only one that can come, or for
// confirming the hand after the last reroll.

/** @param {number} face */
export const dieMove = (face) => `d${face}`;

/** @param {number} mask */
export const keepMove = (mask) => `k${mask}`;

/** @param {number} relic */
export const relicMove = (relic) => `r${relic}`;

/** @param {string} move */
export const isDieMove = (move) => move[0] === "d";

/** @param {string} move */
export const isKeepMove = (move) => move[0] === "k";

/** @param {string} move */
export const isRelicMove = (move) => move[0] === "r";

/**
 * Return a move's face, mask or relic.
 * @param {string} move
 */
export const moveNumber = (move) => Number(move.slice(1));

/**
 * Split moves that were written with nothing between them, such as "d6d1k31".
 * @param {string} text
 * @returns {string[]}
 */
export const splitMoves = (text) => text.match(/\D\d+/g) ?? [];
