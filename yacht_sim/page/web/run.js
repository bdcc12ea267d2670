// A run is a list of moves, so undoing is dropping the last. Replaying them walks the run map.
// A move is `d4` for a die that shows 4, `k5` for a keep by its mask of places, or `r3` for a relic.

import { GAME, isLost, isOver, isSituation, legAt } from "./game.js";
import { handOf } from "./lattice.js";

/**
 * @typedef {{place: number, total: number, rerollsLeft: number}} Start
 * @typedef {Start & {dice: number[]}} Moment A die that is awaited is 0.
 * @typedef {{place: number, rolls: number[][], masks: number[], hand: number, relic: number}} Play
 *
 * @typedef {object} Run
 * @property {string[]} moves
 * @property {string} [date] Of a real game.
 * @property {number} [seed] Of a practice game.
 * @property {Start} [joined] Where it was taken up, if not at the start.
 * @property {string[][]} [undone] What was taken back, the latest first.
 * @property {string[]} [unmended] Its moves before a correction that was the last thing done.
 * @property {Run} [earlier] The run that it replaced.
 *
 * @typedef {object} Progress
 * @property {"dice" | "decision" | "relic" | "nothing"} awaits
 * @property {number[][]} rolls Of the play in progress.
 * @property {number[]} masks
 * @property {number[]} origins For each die, the move that entered it.
 * @property {Play[]} plays
 * @property {(Moment & {mask: number})[]} decisions
 *
 * @typedef {Moment & Progress} Standing
 */

export const ALL_FIVE = 31;

/** @param {number} mask @param {number} index */
export const isKept = (mask, index) => Boolean((mask >> index) & 1);

/** @param {number} mask @param {number[]} dice */
export const facesAt = (mask, dice) => dice.filter((_, index) => isKept(mask, index));

const THROWN = Array.from({ length: 32 }, (_, mask) => 5 - facesAt(mask, [1, 1, 1, 1, 1]).length);

/** @param {number} mask */
export const thrownBy = (mask) => THROWN[mask];

/** How many dice of the roll are still to come. @param {Moment} moment */
export const diceAwaited = ({ dice }) => dice.filter((face) => !face).length;

/** The leftmost of dice that are alike. @param {number[]} faces @param {number[]} dice */
export function maskOf(faces, dice) {
  return faces.reduce(
    (mask, face) => mask | (1 << dice.findIndex((shown, index) => shown === face && !isKept(mask, index))),
    0,
  );
}

/** @param {Run} run */
export function replay({ moves, joined }) {
  /** @type {Standing} */
  const now = {
    place: 0,
    total: 0,
    rerollsLeft: 0,
    dice: [],
    awaits: "dice",
    rolls: [],
    masks: [],
    origins: [],
    plays: [],
    decisions: [],
  };
  arrive(now, joined?.place ?? 0);
  Object.assign(now, joined);
  moves.forEach((move, index) => {
    if (move[0] === "d") now.origins[now.dice.indexOf(0)] = index;
    makeMove(now, move);
  });
  return now;
}

/** @param {Standing} now @param {string} move */
export function makeMove(now, move) {
  const [kind, value] = [move[0], Number(move.slice(1))];
  const way = legAt(now.place).ways.find(([relic]) => relic === value);
  if (kind === "d" && now.awaits === "dice" && value >= 1 && value <= 6) land(now, value);
  else if (kind === "k" && now.awaits === "decision") keepDice(now, value);
  else if (kind === "r" && now.awaits === "relic" && way) takeRelic(now, way);
  else throw new RangeError(`${move} cannot come here`);
}

/** @param {Standing} now @param {number} face */
function land(now, face) {
  now.dice[now.dice.indexOf(0)] = face;
  if (now.dice.includes(0)) return;
  now.rolls.push([...now.dice]);
  now.awaits = "decision";
  if (!now.rerollsLeft) confirmHand(now);
}

/** @param {Standing} now @param {number} mask */
function keepDice(now, mask) {
  const { place, total, rerollsLeft, dice } = now;
  now.decisions.push({ place, total, rerollsLeft, dice, mask });
  if (mask === ALL_FIVE) {
    confirmHand(now);
    return;
  }
  now.masks.push(mask);
  now.dice = dice.map((face, index) => (isKept(mask, index) ? face : 0));
  now.rerollsLeft -= 1;
  now.awaits = "dice";
}

/** @param {Standing} now */
function confirmHand(now) {
  const { place, rolls, masks } = now;
  const hand = handOf(now.dice);
  now.plays.push({ place, rolls, masks, hand, relic: 0 });
  now.total += GAME.gains[place][hand];
  arrive(now, GAME.links[place][hand]);
}

/** @param {Standing} now @param {[number, number, number]} way */
function takeRelic(now, [relic, , next]) {
  now.plays[now.plays.length - 1].relic = relic;
  arrive(now, next);
}

/** @param {Standing} now @param {number} place */
function arrive(now, place) {
  const { ways } = legAt(place);
  Object.assign(now, { place, dice: [0, 0, 0, 0, 0], rolls: [], masks: [], rerollsLeft: GAME.rerolls });
  now.awaits = isOver(place) ? "nothing" : isSituation(place) ? "dice" : "relic";
  if (now.awaits === "relic" && ways.length === 1) takeRelic(now, ways[0]);
}

/** @param {Standing} now */
export const stagesCleared = ({ place }) => legAt(place).stage - Number(isSituation(place) || isLost(place));

/** The dice that ended the last play. @param {Standing} now */
export const lastDice = (now) => now.plays.at(-1)?.rolls.at(-1) ?? now.dice;

/** The text that `review`, `calibrate` and `today --record` read. @param {Run} run @param {string | number} aim */
export function recordOf(run, aim) {
  const now = replay(run);
  const lines = now.plays.map((play) => written(play) + (play.relic ? ` relic ${play.relic}` : ""));
  if (now.rolls.length) lines.push(`${written(now)} ...`);
  // Read from the start of a run, these plays would be another game.
  const joined = "# Taken up mid-run. Type the earlier plays above these, then remove each #.";
  const body = run.joined ? [joined, ...lines.map((line) => `# ${line}`)] : lines;
  const header = GAME.header + (typeof aim === "number" ? `reach-${aim}` : aim);
  return `${[header, run.date ? `date: ${run.date}` : "# Practice", ...body].join("\n")}\n`;
}

/** @param {{rolls: number[][], masks: number[]}} play */
function written({ rolls, masks }) {
  const words = rolls.map((dice, roll) => {
    const marks = dice.map((face, index) => (isKept(masks[roll], index) ? face : "-")).join("");
    return dice.join("") + (roll < masks.length ? ` keep ${masks[roll] ? marks : "none"}` : "");
  });
  return words.join(" ");
}
