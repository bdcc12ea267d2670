// The game's rules, as a map of everywhere that a run can be between two plays.
//
// `page/game_data.py` works the map out and embeds it in the page as JSON. The scripts only look
// things up in it, so they hold no scoring rule of their own.
//
// The map's nodes are numbered in three consecutive ranges:
//   1. situations, where a play starts (a stage, its score so far, the plays left and the relics);
//   2. nodes where a stage has just been cleared;
//   3. nodes where a stage has just been lost.
// A run starts at node 0. Scoring a hand always leads to a node with a higher number.

/**
 * @typedef {object} RelicBranch One way in which a run can go on after it clears a stage.
 * @property {number} relic The multiplier of the relic that is earned, or 0 if there is none.
 * @property {number} chance
 * @property {number} situation The first situation of the next stage.
 */

/**
 * @typedef {object} StageEntry A stage, entered with certain relics.
 * @property {number} stage Counted from 1.
 * @property {number} target
 * @property {number} multiplier The product of the relics held.
 * @property {RelicBranch[]} branches Empty in the last stage.
 */

/**
 * @import { Card } from "./cards.js"
 *
 * @typedef {object} Game
 * @property {string} id A hash of the rules, which keeps their stored runs apart from others.
 * @property {string} name The name of the rules.
 * @property {string} recordHeader A run record's first lines, up to the name of its objective.
 * @property {number} stages
 * @property {number} plays In each stage.
 * @property {number} rerolls In each play.
 * @property {string[]} handNames By hand.
 * @property {number[]} handPoints By hand, before any multiplier.
 * @property {number[]} handOfRoll The hand that each of the 252 sorted rolls makes.
 * @property {StageEntry[]} stageEntries
 * @property {number[]} stageEntryOf By node, its index in `stageEntries`.
 * @property {number[]} playsLeft By situation.
 * @property {number[]} scores By situation, the score so far in the stage.
 * @property {number[][]} links By situation and hand, the node that scoring the hand leads to.
 * @property {number[][]} gains By situation and hand, what scoring the hand adds to the run's total.
 * @property {{least: number, most: number}[]} totalRanges By situation, the totals that a run can have.
 * @property {number} firstLostNode
 * @property {"win" | "score"} defaultAim
 * @property {{grade: string, maxShare: number}[]} grades The best first; see `review.js`.
 * @property {number} mistakesExplained How many of a run's mistakes the review lists.
 * @property {Record<"win" | "score", Card[]>} drills The drill's starting deck for each aim.
 * @property {string | number | null} timeZone Where the game's day turns: a zone's name, or the
 *   seconds by which it is ahead of UTC, or null for the device's own zone.
 */

/** @type {Game} */
export const GAME = JSON.parse(document.getElementById("game")?.textContent ?? "");

export const START_NODE = 0;

/** @param {number} node */
export const stageEntryAt = (node) => GAME.stageEntries[GAME.stageEntryOf[node]];

/** @param {number} node */
export const isSituation = (node) => node < GAME.links.length;

/** @param {number} node */
export const isLost = (node) => node >= GAME.firstLostNode;

/** @param {number} node */
export const isCleared = (node) => !isSituation(node) && !isLost(node);

/**
 * Return whether the run ends at a node, because a stage was lost or the last stage was cleared.
 * @param {number} node
 */
export function isTerminal(node) {
  return isLost(node) || (isCleared(node) && stageEntryAt(node).branches.length === 0);
}

/**
 * Return how many plays of its stage were made before a situation.
 * @param {number} situation
 */
export const playsMadeInStage = (situation) => GAME.plays - GAME.playsLeft[situation];
