// The decisions that cost ordinary players most, as a deck. A missed card soon comes back.

import { box, button, paragraph } from "./elements.js";
import { GAME } from "./game.js";
import { optionFor, rankKeeps } from "./ranking.js";
import { reason } from "./reasons.js";
import { change, memory } from "./store.js";
import {
  actions,
  aimLine,
  decisionButtons,
  diceRow,
  headline,
  instruction,
  keepKind,
  keepList,
  pickDie,
  scoreboard,
  screenOf,
} from "./table.js";
import { costWords, isWorse } from "./words.js";

/**
 * @import { Card } from "./game.js"
 * @import { Moment } from "./run.js"
 */

const CARDS_BETWEEN = 2;

const deckName = () => (typeof memory.aim === "number" ? "goal" : memory.aim);

/** @param {Card} card */
const cardKey = ([place, left, dice, , ...goal]) => `${[place, left, [...dice].sort(), goal]}`;

/** @param {Moment} moment */
export function addToDrill({ place, rerollsLeft, dice, total }) {
  const { aim, decks } = memory;
  /** @type {Card} */
  const card = [place, rerollsLeft, [...dice], true];
  if (typeof aim === "number") card.push(aim, total);
  decks[deckName()] = [card, ...decks[deckName()].filter((other) => cardKey(other) !== cardKey(card))];
}

export function drillScreen() {
  const { answered, offered, picked, tally } = memory;
  const name = deckName();
  const card = answered ?? memory.decks[name].at(0);
  if (!card)
    return screenOf([headline("Nothing to drill", "Under these rules, no ordinary keep costs anything.")]);
  const [place, rerollsLeft, dice, missed, goal, total = 0] = card;
  const aim = goal ?? (name === "goal" ? GAME.usualAim : name); // only the tutor's cards have a total
  const moment = { place, rerollsLeft, dice, total };
  const options = rankKeeps(aim, moment);
  const top = [aimLine(aim), scoreboard(moment, goal !== undefined)];
  const count = box("last-play", `${tally[0]} right of ${tally[1]}`);
  if (!answered || offered === null) {
    const answer = (/** @type {number} */ mask) => {
      const [right, deck] = [!optionFor(options, mask, dice).cost, memory.decks[name].slice(1)];
      const again = structuredClone(card);
      again[3] = !right;
      deck.splice(right ? deck.length : CARDS_BETWEEN, 0, again);
      const decks = { ...memory.decks, [name]: deck };
      change({ decks, answered: card, offered: mask, tally: [tally[0] + Number(right), tally[1] + 1] });
    };
    const borrowed = name === "goal" && goal === undefined;
    const ask = `${borrowed ? "Only the tutor's cards have a goal. " : ""}Tap the dice to keep.`;
    const title = headline(missed ? "You missed this before" : "What would you do?", ask);
    const note = "These are the decisions that cost ordinary players most. One that you miss comes back.";
    return screenOf(
      [...top, title, diceRow(dice, picked ?? 0, pickDie)],
      [actions(...decisionButtons(picked ?? 0, dice, answer, false)), count],
      [paragraph(note, "note")],
    );
  }
  const chosen = optionFor(options, offered, dice);
  const shown = chosen.cost ? options[0].mask : offered;
  const verdict = chosen.cost
    ? `This is better: yours costs ${costWords(aim, chosen.cost)}.`
    : `Right.${isWorse(chosen, options[0]) ? " Another keep is as sure, and scores more." : ""}`;
  const why = reason(aim, moment, options, chosen === options[0] ? null : chosen);
  return screenOf(
    [...top, headline(instruction(shown, dice), verdict, keepKind(shown)), diceRow(dice, shown)],
    [
      actions(button("next", "primary", () => change({}), "Next decision")),
      why && paragraph(why, "reason"),
      count,
    ],
    keepList(aim, options, dice, chosen, false),
  );
}
