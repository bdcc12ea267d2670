// The best line on a day's dice, as `yacht-sim today --record` finds it, with its ties broken alike.
// Five dice in order are a *code* of three bits each, the leftmost lowest.

import { dealtBy, layoutOf, playStart, slotsUsed, startAfter, tapeAt, wayOn } from "./dealing.js";
import { GAME, isLost, isSituation, legAt } from "./game.js";
import { FIRST_ROLL, keepValues, oneMore } from "./lattice.js";
import { ALL_FIVE, isKept, makeMove, replay, thrownBy } from "./run.js";
import { allowTime, keepTime, OutOfTime, playAt } from "./solver.js";

/**
 * @import { Layout, Theory } from "./dealing.js"
 * @import { Standing } from "./run.js"
 *
 * @typedef {[stagesMissed: number, points: number, rerolls: number]} Merit Of the rest of a run.
 * @typedef {{keep: number, used: number, rolls: number, first: number}} Ending
 *   The dice that are known, the slots and rolls that it took, and the next keep on the way there.
 */

const IDLE_SLICE = 10; // milliseconds
const NOWHERE = 9_999; // a slot past any tape, for when the place on it is lost
const KEEP_OF_CODE = new Uint16Array(8 ** 5);
for (let code = 1; code < KEEP_OF_CODE.length; code++) {
  const [face, others] = [code & 7, KEEP_OF_CODE[code >> 3]];
  KEEP_OF_CODE[code] = face && face < 7 ? oneMore(others, face) : others;
}

/** @type {{theory: Theory | null, found: Map<string, any>}} */
const planned = { theory: null, found: new Map() };

/** @template Value @param {string} key @param {() => Value} workOut @returns {Value} */
function once(key, workOut) {
  if (!planned.found.has(key)) {
    planned.found.set(key, workOut());
    keepTime();
  }
  return planned.found.get(key);
}

/** The run's moves, and on to its end or to a die that is not known. @param {Theory} theory @param {string[]} moves */
export function bestLine(theory, moves) {
  planAhead(theory);
  const [now, line] = [replay({ moves }), [...moves]];
  for (let move = nextMove(theory, now); move; move = nextMove(theory, now)) {
    makeMove(now, move);
    line.push(move);
  }
  return line;
}

/** Plan the whole day between taps, so that a slip finds its answer waiting. @param {Theory} theory */
export function planAhead(theory) {
  if (theory === planned.theory) return;
  const goOn = () => {
    allowTime(IDLE_SLICE);
    try {
      if (theory === planned.theory) bestLine(theory, []);
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      setTimeout(goOn);
    } finally {
      allowTime(Infinity);
    }
  };
  Object.assign(planned, { theory, found: new Map() });
  setTimeout(goOn);
}

/** For a relic that is not known, the likeliest stands in. @param {Theory} theory @param {Standing} now */
function nextMove(theory, now) {
  const { awaits, place, plays, masks } = now;
  if (awaits === "nothing") return "";
  if (awaits === "dice") return dealtBy(theory, now).move;
  if (awaits === "relic") {
    const [likeliest] = legAt(place).ways.reduce((most, way) => (way[1] > most[1] ? way : most));
    return dealtBy(theory, now).move || `r${likeliest}`;
  }
  const layout = layoutOf(theory);
  const [start, code] = [playStart(layout, plays), now.dice.reduceRight((sum, face) => 8 * sum + face)];
  const table = { code, used: slotsUsed(layout, masks), rolls: masks.length + 1 };
  return `k${bestEnding(theory, place, start, endingsFrom(layout, tapeAt(theory, place), start, table)).first}`;
}

/**
 * Each hand with each count of slots, by its fewest rerolls; and each throw that shows unknown dice.
 * @param {Layout} layout @param {string} tape @param {number} start
 * @param {{code: number, used: number, rolls: number}} table
 */
function endingsFrom(layout, tape, start, table) {
  /** @type {[Map<number, Ending>, Map<number, Ending>, Set<number>]} */
  const [hands, unknown, seen] = [new Map(), new Map(), new Set()];
  const queue = [{ ...table, first: ALL_FIVE }];
  /** @param {number} code @param {number} used @param {number} rolls @param {number} first */
  const reach = (code, used, rolls, first) => {
    const keep = KEEP_OF_CODE[code];
    if (keep < FIRST_ROLL) unknown.set(keep - FIRST_ROLL * rolls, { keep, used, rolls, first });
    else {
      const key = 16 * used + GAME.handOfRoll[keep - FIRST_ROLL];
      if (!hands.has(key)) hands.set(key, { keep, used, rolls, first });
    }
    return keep >= FIRST_ROLL && rolls <= GAME.rerolls;
  };
  if (table.rolls) reach(table.code, table.used, table.rolls, ALL_FIVE);
  for (const from of queue) {
    const used = layout.fixedRolls ? 5 * from.rolls : from.used;
    for (let mask = from.rolls ? ALL_FIVE - 1 : 0; mask >= 0; mask--) {
      const code = rolled(layout, tape, start + used, from.code, mask);
      const [more, first] = [
        used + (layout.byPosition ? 5 : thrownBy(mask)),
        from === queue[0] ? mask : from.first,
      ];
      if (!reach(code, more, from.rolls + 1, first)) continue;
      const alike = 64 * (layout.byPosition ? code : KEEP_OF_CODE[code]) + more;
      if (!seen.has(alike)) queue.push({ code, used: more, rolls: from.rolls + 1, first });
      seen.add(alike);
    }
  }
  const inOrder = (/** @type {Map<number, Ending>} */ found) =>
    [...found].sort(([a], [b]) => a - b).map(([, one]) => one);
  return { hands: inOrder(hands), unknown: inOrder(unknown) };
}

/** @param {Layout} layout @param {string} tape @param {number} slot @param {number} code @param {number} mask */
function rolled({ byPosition }, tape, slot, code, mask) {
  let result = code;
  for (let index = 0, at = slot; index < 5; index++) {
    const kept = isKept(mask, index);
    if (!kept) result = (result & ~(7 << (3 * index))) | ((tape.charCodeAt(at) & 7) << (3 * index));
    if (!kept || byPosition) at++;
  }
  return result;
}

/**
 * @param {Theory} theory @param {number} situation @param {number} start
 * @param {ReturnType<typeof endingsFrom>} endings
 */
function bestEnding(theory, situation, start, { hands, unknown }) {
  const [layout, links] = [layoutOf(theory), GAME.links[situation]];
  let best = { merit: /** @type {Merit} */ ([Infinity, 0, 0]), first: ALL_FIVE, precedence: -1 };
  // Past an unknown die, the next play's slot is known only if every play has the same room.
  const end = layout.stride === 5 * (GAME.rerolls + 1) ? Math.min(start + layout.stride, NOWHERE) : NOWHERE;
  for (const { keep, rolls, first } of unknown) {
    const [missed, points] = fairValues(theory, situation, end).map(
      (side) => side[GAME.rerolls + 1 - rolls][keep],
    );
    const merit = /** @type {Merit} */ ([start < NOWHERE ? rounded(missed) : missed, points, rolls - 1]);
    if (lead(merit, best.merit) > 0) best = { merit, first, precedence: -1 };
  }
  for (const { keep, used, rolls, first } of hands) {
    const hand = GAME.handOfRoll[keep - FIRST_ROLL];
    const [missed, points, rerolls] = meritAfter(theory, situation, hand, start + used);
    const merit = /** @type {Merit} */ ([missed, points, rerolls + rolls - 1]);
    const apart = layout.relicsByHand && !isSituation(links[hand]) && !isLost(links[hand]);
    const precedence = apart ? hand : links.indexOf(links[hand]);
    if ((lead(merit, best.merit) || best.precedence - precedence) > 0) best = { merit, first, precedence };
  }
  return best;
}

/** @param {Merit} ours @param {Merit} theirs */
const lead = (ours, theirs) => theirs[0] - ours[0] || ours[1] - theirs[1] || theirs[2] - ours[2];

/** Or the plan would give up thousands of points to avoid one loss in 1e15. @param {number} risk */
const rounded = (risk) => Math.round(risk * 1e9) / 1e9;

/** Stages missed and points under fair play, by rerolls left and keep. @param {Theory} theory @param {number} situation @param {number} end */
function fairValues(theory, situation, end) {
  return once(`fair ${situation} ${end}`, () => {
    const after = GAME.hands.map((_, hand) => meritAfter(theory, situation, hand, end));
    const { sheet } = playAt("win", situation, 0);
    return [0, 1].map((side) =>
      keepValues(
        sheet,
        after.map((merit) => merit[side]),
      ),
    );
  });
}

/** @param {Theory} theory @param {number} situation @param {number} hand @param {number} end @returns {Merit} */
function meritAfter(theory, situation, hand, end) {
  const [place, gain] = [GAME.links[situation][hand], GAME.gains[situation][hand]];
  if (isLost(place)) return [GAME.stages - legAt(place).stage + 1, gain, 0];
  const start = startAfter(layoutOf(theory), place, end);
  const way = isSituation(place) ? [0, 1, place] : wayOn(theory, place, hand, end).way;
  const sum = [0, 0, 0];
  for (const [, chance, next] of way ? [[0, 1, way[2]]] : legAt(place).ways) {
    const merit = meritAt(theory, next, start);
    for (const part of [0, 1, 2]) sum[part] += chance * merit[part];
  }
  const blended = !way && legAt(place).ways.length > 1 && end < NOWHERE;
  return [blended ? rounded(sum[0]) : sum[0], sum[1] + gain, sum[2]];
}

/** @param {Theory} theory @param {number} situation @param {number} slot @returns {Merit} */
function meritAt(theory, situation, slot) {
  const tape = tapeAt(theory, situation);
  const start = slot < tape.length ? slot : NOWHERE;
  return once(`at ${situation} ${start}`, () => {
    const fresh = () => endingsFrom(layoutOf(theory), tape, start, { code: 0, used: 0, rolls: 0 });
    const endings = once(`endings ${theory.tapes.indexOf(tape)} ${start}`, fresh);
    return bestEnding(theory, situation, start, endings).merit;
  });
}
