// The decisions that cost ordinary players most, as a deck. A missed card soon comes back.

import { box, button, paragraph } from "./elements.js";
import { GAME } from "./game.js";
import { optionFor, rankKeeps } from "./ranking.js";
import { change, memory } from "./store.js";
import {
  actions,
  decisionButtons,
  diceRow,
  headline,
  instruction,
  keepKind,
  keepList,
  scoreboard,
  screenOf,
} from "./table.js";
import { amount } from "./words.js";

/** @import { Moment } from "./run.js" */

const CARDS_BETWEEN = 2;

/** A card has no total, so it cannot be played for a goal. */
const drillAim = () => (typeof memory.aim === "number" ? GAME.usualAim : memory.aim);

/** @param {Moment} moment */
export function addToDrill({ place, rerollsLeft, dice }) {
  if (typeof memory.aim === "number") return;
  const key = `${[place, rerollsLeft, [...dice].sort()]}`;
  const others = memory.decks[memory.aim].filter(
    ([at, left, faces]) => `${[at, left, [...faces].sort()]}` !== key,
  );
  memory.decks[memory.aim] = [[place, rerollsLeft, [...dice], true], ...others];
}

export function drillScreen() {
  const aim = drillAim();
  const [card, ...rest] = memory.decks[aim];
  if (!card)
    return screenOf(
      [headline("Nothing to drill", "Under these rules, no ordinary keep costs anything.")],
      [],
    );
  const [place, rerollsLeft, dice, missed] = card;
  const moment = { place, rerollsLeft, dice, total: 0 };
  const options = rankKeeps(aim, moment);
  const { offered, picked, tally } = memory;
  const count = box("last-play", `${tally[0]} right of ${tally[1]}`);
  if (offered === null) {
    const ask = `Play ${aim === "win" ? "to win" : "for the best score"}. Tap the dice to keep.`;
    const answer = (/** @type {number} */ mask) => {
      const right = optionFor(options, mask, dice).rank === 1;
      change({ offered: mask, tally: [tally[0] + Number(right), tally[1] + 1] });
    };
    const table = [
      headline(missed ? "You missed this before" : "What would you do?", ask),
      diceRow(dice, picked ?? 0, true),
      decisionButtons(picked ?? 0, dice, answer, false),
    ];
    const note = paragraph(
      "These are the decisions that cost ordinary players most. One that you miss comes back.",
      "note",
    );
    return screenOf([scoreboard(moment, false), ...table, count], [note]);
  }
  const chosen = optionFor(options, offered, dice);
  const right = chosen.rank === 1;
  const shown = right ? offered : options[0].mask;
  const next = () => {
    const deck = [...rest];
    if (right) deck.push([place, rerollsLeft, dice]);
    else deck.splice(CARDS_BETWEEN, 0, [place, rerollsLeft, dice, true]);
    change({ decks: { ...memory.decks, [aim]: deck } });
  };
  const verdict = right ? "Right." : `This is better: yours costs ${amount(aim, chosen.cost)}.`;
  const table = [
    headline(instruction(shown, dice), verdict, keepKind(shown)),
    diceRow(dice, shown),
    actions(button("next", "primary", next, "Next decision")),
  ];
  return screenOf([scoreboard(moment, false), ...table, count], keepList(aim, options, dice, chosen, false));
}
