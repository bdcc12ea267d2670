// Fair advice beside the real game.

import { askStanding, showRecord } from "./dialogs.js";
import { box, button, die, paragraph, span } from "./elements.js";
import { GAME, legAt } from "./game.js";
import { optionFor, rankKeeps } from "./ranking.js";
import { reason } from "./reasons.js";
import { diceAwaited, lastDice, replay, thrownBy } from "./run.js";
import { change, gameDate, memory, mended, newRealRun, withMoves } from "./store.js";
import {
  actions,
  aimLine,
  decisionButtons,
  diceRow,
  endHeadline,
  headline,
  instruction,
  keepKind,
  keepList,
  scoreboard,
  screenOf,
  toolBar,
} from "./table.js";
import { lossWords, prospect } from "./words.js";

/**
 * @import { Child } from "./elements.js"
 * @import { Run, Standing } from "./run.js"
 * @typedef {[view: Child[], controls: Child[], aside: Child[]]} Parts
 */

const FACES = [1, 2, 3, 4, 5, 6];

export function adviceScreen() {
  const now = replay(memory.real);
  const [view, controls, aside] = realTable(now);
  return screenOf(view, [...controls, ...realTools(now, "Undo", memory.real.moves.length - 1)], aside);
}

/** @param {Standing} now @returns {Parts} */
export function realTable(now) {
  const top = [aimLine(memory.aim, now), scoreboard(now)];
  const [view, controls, aside] =
    memory.fixing !== null
      ? correction(now, memory.fixing)
      : now.awaits === "decision"
        ? advice(now)
        : entry(now);
  return [[...top, ...view], controls, aside];
}

/** @param {Standing} now @param {string} undoName @param {number} undoTo */
export function realTools(now, undoName, undoTo) {
  return toolBar(
    "real",
    memory.real,
    now,
    [undoName, undoTo],
    [
      button("join", "", askStanding, "Set run"),
      button("copy", "", () => showRecord(memory.real), "Record"),
      button("new", "", () => newRealRun(), "New run"),
    ],
  );
}

/** @param {Standing} now @returns {Parts} */
function advice(now) {
  const { aim, real, tapped } = memory;
  const options = rankKeeps(aim, now);
  const mask = memory.picked ?? options[0].mask;
  const chosen = optionFor(options, mask, now.dice);
  const yours = chosen === options[0] ? null : chosen;
  const detail = yours ? lossWords(aim, yours, options[0]) : prospect(aim, chosen, now.total);
  const why = reason(aim, now, options, yours);
  const tap = (/** @type {number} */ index) => change({ picked: mask ^ (1 << index), tapped: index });
  const keep = (/** @type {number} */ kept) => change({ real: withMoves(real, `k${kept}`) });
  const fix = button("fix", "minor", () => change({ fixing: tapped ?? 4 }), "Fix", span("hint", "a die"));
  return [
    [headline(instruction(mask, now.dice), detail, keepKind(mask)), diceRow(now.dice, mask, tap)],
    [actions(...decisionButtons(mask, now.dice, keep), fix), keypad(withMoves(real, `k${mask}`))],
    [why && paragraph(why, "reason"), ...keepList(aim, options, now.dice, chosen)],
  ];
}

/** The dice of the last play stay in view until something of the next is entered. @param {Standing} now */
function showsLastPlay(now) {
  const last = memory.real.moves.at(-1) ?? "r";
  return now.awaits === "relic" || now.awaits === "nothing" || (last[0] === "d" && !now.dice.some(Boolean));
}

/** @param {Standing} now @returns {Parts} */
function entry(now) {
  const { real } = memory;
  const [ended, mask] = [showsLastPlay(now), now.masks.at(-1) ?? 0];
  const dice = ended ? lastDice(now) : now.dice;
  const unconfirmed = ended && real.moves.at(-1)?.[0] === "d";
  const confirm = `Confirm ${GAME.hands[now.plays.at(-1)?.hand ?? 0]} in the game`;
  const left = `From left to right: ${diceAwaited(now)} to go.`;
  const wanted = now.masks.length ? `Tap the new ${thrownBy(mask) === 1 ? "die" : "dice"}` : "Tap the roll";
  let title = headline(wanted, left);
  if (now.awaits === "nothing") title = endHeadline(memory.aim, now, unconfirmed ? `${confirm}. ` : "");
  else if (unconfirmed)
    title = headline(
      confirm,
      `Then tap ${now.awaits === "relic" ? "the relic that comes" : "the next roll"}.`,
      "confirm",
    );
  else if (now.awaits === "relic") title = headline("Which relic came?", "The stage is cleared.");
  const hint = paragraph(dice.some(Boolean) ? "Tap a die above to correct it." : "", "note");
  const again = now.awaits === "nothing" && button("again", "primary", () => newRealRun(), "Start a new run");
  const correct = (/** @type {number} */ fixing) => change({ fixing });
  return [
    [title, diceRow(dice, mask, correct, "Correct")],
    [actions(again || hint), keypad(real)],
    [adviceNote()],
  ];
}

/** The dice or relics that may come next. @param {Run} run */
function keypad(run) {
  const now = replay(run);
  const enter = (/** @type {string} */ move) => () => change({ real: withMoves(run, move) });
  if (now.awaits === "relic") {
    const relics = legAt(now.place).ways.map(([relic]) =>
      button(`relic-${relic}`, "relic", enter(`r${relic}`), `×${relic}`),
    );
    return box("actions keypad", ...relics);
  }
  // Two quick taps on one face are two dice, if the roll has room for them.
  const kind = diceAwaited(now) > 1 ? "key repeats" : "key";
  return faceKeys(kind, (face) => now.awaits === "dice" && enter(`d${face}`));
}

/** @param {string} kind @param {(face: number) => (() => void) | false} actionOf */
function faceKeys(kind, actionOf) {
  return box(
    "actions keypad",
    ...FACES.map((face) => button(`face-${face}`, kind, actionOf(face), die(face))),
  );
}

/** A kept die is corrected in the roll that threw it. @param {Standing} now @param {number} index @returns {Parts} */
function correction(now, index) {
  const { real } = memory;
  const dice = showsLastPlay(now) ? lastDice(now) : now.dice;
  const set = (/** @type {number} */ face) => () =>
    change({ real: mended(real, real.moves.with(now.origins[index], `d${face}`)) });
  return [
    [
      headline(`Correct die ${index + 1}`, "Tap the face that the game shows, or choose another die."),
      diceRow(dice, 1 << index, (fixing) => change({ fixing }), "Correct", "fix"),
    ],
    [actions(button("cancel", "", () => change({}), "Leave it")), faceKeys("key", set)],
    [],
  ];
}

function adviceNote() {
  const { date } = memory.real;
  const other = date === gameDate() ? "" : `This run is for ${date}. `;
  return paragraph(
    `${other}The advice knows nothing of the dice to come. If you follow it, just tap the next die. If not, first tap dice to hold or release them, until the gold ones are yours.`,
    "note",
  );
}
