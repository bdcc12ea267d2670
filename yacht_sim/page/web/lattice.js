// The 462 keeps, numbered as in Python, and walks over them: down with values, up with chances.

import { GAME } from "./game.js";

export const FIRST_ROLL = 210;
export const TIE = 1e-12; // values this close, relatively, differ by rounding alone

/** @type {number[][]} */
export const KEEPS = [[]];
for (const keep of KEEPS) {
  for (let face = keep.at(-1) ?? 1; face <= 6 && keep.length < 5; face++) {
    KEEPS.push([...keep, face]);
  }
}
const NUMBERS = new Map(KEEPS.map((keep, number) => [keep.join(""), number]));

/** @param {number[]} faces In any order. */
export const keepNumber = (faces) => NUMBERS.get([...faces].sort().join("")) ?? 0;

/** @param {number[]} dice */
export const handOf = (dice) => GAME.handOfRoll[keepNumber(dice) - FIRST_ROLL];

const ONE_MORE = Uint16Array.from(
  KEEPS.slice(0, FIRST_ROLL).flatMap((keep) =>
    KEEPS.slice(1, 7).map(([face]) => keepNumber([...keep, face])),
  ),
);

/** @param {number} keep @param {number} face */
export const oneMore = (keep, face) => ONE_MORE[6 * keep + face - 1];

const HAND_OF_ROLL = Uint8Array.from(GAME.handOfRoll);
const OWN_NUMBERS = Uint16Array.from(KEEPS.keys());
const [FIRSTS, SECONDS, ROLLED, KEPT] = [0, 0, 0, 0].map(() => new Float64Array(KEEPS.length));

/** @param {Float64Array} values @param {ArrayLike<number>} ofHands */
function setRolls(values, ofHands) {
  for (let roll = 0; roll < 252; roll++) values[FIRST_ROLL + roll] = ofHands[HAND_OF_ROLL[roll]];
}

/** @param {Float64Array} values Given for the rolls; filled in for each smaller keep. */
function averageDown(values) {
  for (let keep = FIRST_ROLL - 1; keep >= 0; keep--) {
    let sum = 0;
    for (let face = 0; face < 6; face++) sum += values[ONE_MORE[6 * keep + face]];
    values[keep] = sum / 6;
  }
}

/** Give each keep the least (first, second) among its parts; on a tie, its own. */
function chooseUp() {
  const best = OWN_NUMBERS.slice();
  for (let keep = 0; keep < FIRST_ROLL; keep++) {
    const first = FIRSTS[keep];
    const second = SECONDS[keep];
    const low = first - TIE * Math.abs(first);
    const high = first + TIE * Math.abs(first);
    const secondHigh = second + TIE * Math.abs(second);
    for (let face = 0; face < 6; face++) {
      const larger = ONE_MORE[6 * keep + face];
      if (FIRSTS[larger] >= low && (FIRSTS[larger] > high || SECONDS[larger] > secondHigh)) {
        FIRSTS[larger] = first;
        SECONDS[larger] = second;
        best[larger] = best[keep];
      }
    }
  }
  return best;
}

/**
 * The keeps that make the hands' (first, second) least on average, by rerolls left less one.
 * @param {number[]} first @param {number[]} second
 */
export function solvePlay(first, second) {
  const sheet = [];
  setRolls(FIRSTS, first);
  setRolls(SECONDS, second);
  while (sheet.length < GAME.rerolls) {
    averageDown(FIRSTS);
    averageDown(SECONDS);
    setRolls(FIRSTS, first);
    setRolls(SECONDS, second);
    sheet.push(chooseUp());
  }
  return sheet;
}

/**
 * What each keep averages if `sheet` is followed, by the rerolls left after its throw.
 * @param {Uint16Array[]} sheet @param {number[]} ofHands
 */
export function keepValues(sheet, ofHands) {
  /** @type {Float64Array[]} */
  const byRerolls = [];
  for (let left = 0; left <= GAME.rerolls; left++) {
    const values = new Float64Array(KEEPS.length);
    setRolls(values, ofHands);
    for (let roll = FIRST_ROLL; left && roll < KEEPS.length; roll++)
      values[roll] =
        sheet[left - 1][roll] === roll ? values[roll] : byRerolls[left - 1][sheet[left - 1][roll]];
    averageDown(values);
    byRerolls.push(values);
  }
  return byRerolls;
}

/**
 * The chance of ending on each hand, if the dice not in `keep` are thrown and `sheet` is followed.
 * @param {Uint16Array[]} sheet @param {number} keep @param {number} rerollsAfter
 */
export function handChances(sheet, keep, rerollsAfter) {
  const hands = GAME.hands.map(() => 0);
  KEPT.fill(0)[keep] = 1;
  for (let left = keep < FIRST_ROLL ? rerollsAfter : 0; left >= 0; left--) {
    ROLLED.set(KEPT);
    KEPT.fill(0);
    for (let part = 0; part < FIRST_ROLL; part++) {
      const share = ROLLED[part] / 6;
      for (let face = 0; share && face < 6; face++) ROLLED[ONE_MORE[6 * part + face]] += share;
    }
    for (let roll = FIRST_ROLL; roll < KEEPS.length; roll++) {
      const next = left ? sheet[left - 1][roll] : roll;
      if (next === roll) hands[HAND_OF_ROLL[roll - FIRST_ROLL]] += ROLLED[roll];
      else KEPT[next] += ROLLED[roll];
    }
  }
  return hands;
}
