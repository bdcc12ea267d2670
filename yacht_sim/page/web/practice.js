// A run on random dice, with a tutor who speaks only of costly mistakes.

import { showRecord } from "./dialogs.js";
import { addToDrill } from "./drill.js";
import { box, button, element, paragraph, smallDice, span } from "./elements.js";
import { GAME, legAt } from "./game.js";
import { optionFor, rankKeeps, reviewOf } from "./ranking.js";
import { makeMove, replay } from "./run.js";
import { outlookAt } from "./solver.js";
import { change, cutTo, memory, newSeed, replacing } from "./store.js";
import {
  actions,
  decisionButtons,
  diceRow,
  endHeadline,
  headline,
  lastPlay,
  scoreboard,
  screenOf,
} from "./table.js";
import { amount, keepWords, reasons } from "./words.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { Run, Standing } from "./run.js"
 */

const COSTLY_CHANCE = 0.01;
const SLIPS_SHOWN = 5;

export function practiceScreen() {
  const run = dealt(memory.practice);
  const now = replay(run);
  outlookAt(memory.aim, now.place, now.total);
  const [table, aside] = now.awaits === "nothing" ? ended(now) : playing(run, now);
  const before = cutTo(run, run.moves.map((move) => move[0]).lastIndexOf("k"));
  const tools = box(
    "tools",
    button("undo", "", before && (() => change({ practice: before })), "Undo"),
    button("copy", "", () => showRecord(run), "Record"),
    button("new", "", startPractice, "New run"),
  );
  return screenOf([scoreboard(now), ...table, tools, lastPlay(now)], aside);
}

function startPractice() {
  change({ practice: replacing(memory.practice, { moves: [], seed: newSeed() }) });
}

/** The run, dealt on to its next decision. A draw hangs on the seed, so undoing cannot fish. @param {Run} run */
function dealt(run) {
  const [now, moves] = [replay(run), [...run.moves]];
  while (now.awaits === "dice" || now.awaits === "relic") {
    const roll = now.awaits === "dice" ? 5 * now.rolls.length + now.dice.indexOf(0) : -1;
    let draw = uniform((run.seed ?? 0) + Math.imul(64 * now.plays.length + roll, 0x9e3779b9));
    if (now.awaits === "dice") moves.push(`d${1 + Math.floor(6 * draw)}`);
    else {
      const { ways } = legAt(now.place);
      const way = ways.find(([, chance]) => {
        draw -= chance;
        return draw < 0;
      });
      moves.push(`r${(way ?? ways[0])[0]}`);
    }
    makeMove(now, moves[moves.length - 1]);
  }
  return { ...run, moves };
}

/** In [0, 1), by MurmurHash3's finaliser. @param {number} key */
function uniform(key) {
  const once = Math.imul(key ^ (key >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
}

/** @param {Run} run @param {Standing} now */
function playing(run, now) {
  const { aim, offered, picked } = memory;
  const options = rankKeeps(aim, now);
  const keep = (/** @type {number} */ mask) =>
    change({ practice: { ...run, moves: [...run.moves, `k${mask}`] } });
  if (offered !== null) {
    const why = reasons(aim, now.dice, optionFor(options, offered, now.dice), options[0]);
    const table = [
      headline("That would cost you", why[why.length - 1], "warning"),
      diceRow(now.dice, offered),
      actions(
        button("anyway", "", () => keep(offered), "Play on"),
        button("rethink", "primary", () => change({}), "Choose again"),
      ),
    ];
    return [
      table,
      [element("div", { class: "tutor", role: "alert" }, ...why.slice(0, -1).map((line) => paragraph(line)))],
    ];
  }
  const offer = (/** @type {number} */ mask) => {
    if (!isCostly(optionFor(options, mask, now.dice), options[0], now)) return keep(mask);
    addToDrill(now);
    return change({ offered: mask });
  };
  const table = [
    headline("Your move", `You rolled ${now.dice.join(" ")}. Tap the dice to keep.`),
    diceRow(now.dice, picked ?? 0, true),
    decisionButtons(picked ?? 0, now.dice, offer, false),
  ];
  return [
    table,
    [
      paragraph(
        "The dice are random, and there are no hints. The tutor stops you only before a costly mistake.",
        "note",
      ),
    ],
  ];
}

/**
 * One chance in a hundred; or, where the chance is not in doubt, a point of hand at this multiplier.
 * @param {Option} chosen @param {Option} best @param {Standing} now
 */
function isCostly(chosen, best, now) {
  const forPoints = memory.aim === "score" || Math.min(best.success, best.failure) < COSTLY_CHANCE;
  const byPoints = forPoints && best.score - chosen.score >= legAt(now.place).multiplier;
  return byPoints || (memory.aim !== "score" && chosen.cost >= COSTLY_CHANCE);
}

/** @param {Standing} now */
function ended(now) {
  const { aim } = memory;
  const { expectation, luck, mistakes, result, meanCost, grade, slips } = reviewOf(aim, now);
  const sums = [
    ["Best play expects", amount(aim, expectation)],
    ["Luck", `${luck < 0 ? "−" : "+"}${amount(aim, Math.abs(luck))}`],
    ["Mistakes", `${mistakes ? "−" : ""}${amount(aim, mistakes)}`],
    ["Your result", amount(aim, result)],
  ].map(([term, value]) => box("", element("dt", {}, term), element("dd", {}, value)));
  const worst = slips.slice(0, SLIPS_SHOWN).map(({ decision: { dice, mask, place }, best, cost }) => {
    const moment = `Stage ${legAt(place).stage}, play ${GAME.plays - GAME.playsLeft[place] + 1}`;
    const better = span("hands", `${moment}. Better: ${keepWords(best.mask, dice).toLowerCase()}.`);
    const parts = [
      smallDice(dice, mask),
      element("strong", {}, keepWords(mask, dice)),
      span("cost", `−${amount(aim, cost)}`),
    ];
    return element("li", {}, box("option", ...parts, better));
  });
  const mark = box(
    "grade",
    element("strong", { id: "grade" }, grade),
    `A decision cost you ${amount(aim, meanCost)} on average.`,
  );
  return [
    [endHeadline(now), mark, actions(button("again", "primary", startPractice, "Play again"))],
    [
      element("dl", { class: "sums" }, ...sums),
      worst.length > 0 && element("h3", {}, "Your costliest decisions"),
      element("ol", { class: "options" }, ...worst),
    ],
  ];
}
