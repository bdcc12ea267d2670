// Fair advice beside the real game.

import { askStanding, showRecord } from "./dialogs.js";
import { box, button, die, paragraph } from "./elements.js";
import { legAt } from "./game.js";
import { optionFor, rankKeeps } from "./ranking.js";
import { ALL_FIVE, replay } from "./run.js";
import { outlookAt } from "./solver.js";
import { change, cutTo, localDate, memory, newRealRun, withMoves } from "./store.js";
import {
  actions,
  decisionButtons,
  diceRow,
  endHeadline,
  headline,
  instruction,
  keepKind,
  keepList,
  lastDice,
  lastPlay,
  scoreboard,
  screenOf,
} from "./table.js";
import { costWords, prospect } from "./words.js";

/** @import { Standing } from "./run.js" */

/** @param {string} move */
const enter = (move) => change({ real: withMoves(memory.real, move) });

export function adviceScreen() {
  const { real } = memory;
  const now = replay(real);
  outlookAt(memory.aim, now.place, now.total); // any wait comes now, not after the fifth die
  const [table, aside] = now.awaits === "decision" ? advice(now) : [entry(now), [adviceNote()]];
  const before = cutTo(real, real.moves.length - 1);
  const tools = box(
    "tools",
    button("undo", "", before && (() => change({ real: before })), "Undo"),
    button("join", "", askStanding, "Set run"),
    button("copy", "", () => showRecord(real), "Record"),
    button("new", "", () => newRealRun(), "New run"),
  );
  return screenOf([scoreboard(now), ...table, tools, lastPlay(now)], aside);
}

/** @param {Standing} now */
function advice(now) {
  const { aim } = memory;
  const options = rankKeeps(aim, now);
  const mask = memory.picked ?? options[0].mask;
  const chosen = optionFor(options, mask, now.dice);
  const cost = chosen === options[0] ? "" : `${costWords(aim, chosen, options[0])} against the best. `;
  const table = [
    headline(instruction(mask, now.dice), cost + prospect(aim, chosen, now.total), keepKind(mask)),
    diceRow(now.dice, mask, true),
    decisionButtons(mask, now.dice, (kept) => enter(`k${kept}`)),
  ];
  return [table, keepList(aim, options, now.dice, chosen)];
}

/** @param {Standing} now */
function entry(now) {
  if (now.awaits === "nothing") {
    const again = button("again", "primary", () => newRealRun(), "Start a new run");
    return [endHeadline(now), diceRow(lastDice(now), 0), actions(again)];
  }
  if (now.awaits === "relic") {
    const relics = legAt(now.place).ways.map(([relic]) =>
      button(`relic-${relic}`, "relic", () => enter(`r${relic}`), `×${relic}`),
    );
    return [
      headline("Which relic came?", "The stage is cleared."),
      diceRow(lastDice(now), 0),
      actions(...relics),
    ];
  }
  const mask = now.masks.at(-1) ?? 0;
  const left = now.dice.filter((face) => !face).length;
  const keys = [1, 2, 3, 4, 5, 6].map((face) =>
    button(`face-${face}`, "key", () => enter(`d${face}`), die(face)),
  );
  const title = now.masks.length
    ? `Tap the new ${mask === ALL_FIVE - (1 << now.dice.indexOf(0)) ? "die" : "dice"}`
    : "Tap the roll";
  return [
    headline(title, `From left to right: ${left} to go.`),
    diceRow(now.dice, mask),
    box("actions keypad", ...keys),
  ];
}

function adviceNote() {
  const { date, moves } = memory.real;
  const stale = moves.length && date !== localDate() ? `This run is from ${date}. ` : "";
  return paragraph(
    `${stale}The advice is fair: it knows nothing of the dice to come. On a keyboard, type 1 to 6; Enter takes the advice, and Backspace undoes.`,
    "note",
  );
}
