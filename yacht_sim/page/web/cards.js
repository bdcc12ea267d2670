// The Drill tab's flash cards. A card is one decision: a roll, the rerolls left, and a situation, which
// is the number that `run_map.js` gives to the run's stage, score, plays left and relics.
//
// Cards are kept in the browser's storage as arrays, whose order must not change. This module
// converts between those arrays and objects with named fields.

/** @import { State } from "./run.js" */

/**
 * A card as it is stored. Only a card from a practice run with a goal has the last two elements.
 * @typedef {[situation: number, rerollsLeft: number, dice: number[], missed?: boolean, goal?: number,
 *   total?: number]} Card
 */

/**
 * @typedef {object} CardFields
 * @property {State} state
 * @property {boolean} missed Whether the player got it wrong the last time.
 * @property {number} [goal]
 */

/** @param {Card} card @returns {CardFields} */
export function readCard([situation, rerollsLeft, dice, missed = false, goal, total = 0]) {
  return { state: { node: situation, rerollsLeft, dice, total }, missed, goal };
}

/** @param {CardFields} fields @returns {Card} */
export function makeCard({ state, missed, goal }) {
  const { node, rerollsLeft, dice, total } = state;
  // The run's total makes a difference only when there is a goal.
  if (goal === undefined) return [node, rerollsLeft, [...dice], missed];
  return [node, rerollsLeft, [...dice], missed, goal, total];
}

/**
 * Return a text that is equal for cards that pose the same decision, whatever the order of their dice.
 * @param {Card} card
 */
export function cardKey(card) {
  const { state, goal } = readCard(card);
  return [state.node, state.rerollsLeft, state.dice.toSorted(), goal, state.total].join();
}

/**
 * Return a stored deck with this page's cards in it, since it may have been stored by a page with others.
 *
 * The player's part of it is the cards that they have answered, or that the tutor added. Those all stay.
 * @param {Card[]} storedDeck @param {Card[]} pagesDeck
 */
export function mergeDecks(storedDeck, pagesDeck) {
  const storedKeys = new Set(storedDeck.map(cardKey));
  if (pagesDeck.every((card) => storedKeys.has(cardKey(card)))) return storedDeck;

  // A card that was never dealt has no `missed` element.
  const missedCards = storedDeck.filter(([, , , missed]) => missed === true);
  const learntCards = storedDeck.filter(([, , , missed]) => missed === false);
  const playersKeys = new Set([...missedCards, ...learntCards].map(cardKey));
  const newCards = pagesDeck.filter((card) => !playersKeys.has(cardKey(card)));
  return [...missedCards, ...newCards, ...learntCards];
}
