// A run on random dice, with a tutor who speaks only of costly mistakes.

import { showRecord } from "./dialogs.js";
import { addToDrill } from "./drill.js";
import { box, button, element, paragraph, smallDice, span } from "./elements.js";
import { GAME, legAt } from "./game.js";
import { optionFor, rankKeeps, reviewOf } from "./ranking.js";
import { reason } from "./reasons.js";
import { makeMove, replay } from "./run.js";
import { change, memory, newSeed, replacing, withMoves } from "./store.js";
import {
  actions,
  aimLine,
  decisionButtons,
  diceRow,
  endHeadline,
  headline,
  pickDie,
  scoreboard,
  screenOf,
  toolBar,
} from "./table.js";
import { aimWords, amount, costWords, keepWords, lossWords } from "./words.js";

/**
 * @import { Parts } from "./advice.js"
 * @import { Option } from "./ranking.js"
 * @import { Run, Standing } from "./run.js"
 */

export function practiceScreen() {
  const run = dealt(memory.practice);
  const now = replay(run);
  const top = [aimLine(memory.aim, now), scoreboard(now)];
  const [view, controls, aside] = now.awaits === "nothing" ? ended(now) : playing(run, now);
  const tools = toolBar(
    "practice",
    run,
    now,
    ["Undo", run.moves.findLastIndex((move) => move[0] === "k")],
    [button("copy", "", () => showRecord(run), "Record"), button("new", "", startPractice, "New run")],
  );
  return screenOf([...top, ...view], [...controls, ...tools], aside);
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

/** @param {Run} run @param {Standing} now @returns {Parts} */
function playing(run, now) {
  const { aim, offered, picked } = memory;
  const options = rankKeeps(aim, now);
  const keep = (/** @type {number} */ mask) => change({ practice: withMoves(run, `k${mask}`) });
  if (offered !== null) {
    const chosen = optionFor(options, offered, now.dice);
    const better = element("strong", {}, `Better: ${keepWords(options[0].mask, now.dice).toLowerCase()}.`);
    return [
      [
        headline("That would cost you", lossWords(aim, chosen, options[0]), "warning"),
        diceRow(now.dice, offered, undefined, "Keep", "mine"),
      ],
      [
        actions(
          button("anyway", "", () => keep(offered), "Play on"),
          button("rethink", "primary", () => change({}), "Choose again"),
        ),
        element(
          "div",
          { class: "tutor", role: "alert" },
          better,
          paragraph(reason(aim, now, options, chosen), "reason"),
        ),
      ],
      [],
    ];
  }
  const offer = (/** @type {number} */ mask) => {
    if (!isCostly(optionFor(options, mask, now.dice), options[0], now)) return keep(mask);
    addToDrill(now);
    return change({ offered: mask });
  };
  return [
    [
      headline("Your move", `You rolled ${now.dice.join(" ")}. Tap the dice to keep.`),
      diceRow(now.dice, picked ?? 0, pickDie),
    ],
    [actions(...decisionButtons(picked ?? 0, now.dice, offer, false))],
    [
      paragraph(
        "The dice are random, and there are no hints. The tutor stops you only before a mistake that is costly for your aim.",
        "note",
      ),
    ],
  ];
}

/**
 * A point of hand at this multiplier; or one run in a hundred, or a tenth of a slim chance.
 * @param {Option} chosen @param {Option} best @param {Standing} now
 */
function isCostly({ cost }, best, now) {
  const least = memory.aim === "score" ? legAt(now.place).multiplier : Math.min(0.01, best.success / 10);
  return cost > 0 && cost >= least;
}

/** @param {Standing} now @returns {Parts} */
function ended(now) {
  const { aim } = memory;
  const { expectation, luck, mistakes, result, meanCost, grade, slips } = reviewOf(aim, now);
  const sums = [
    ["Best play expects", amount(aim, expectation)],
    ["Luck", `${luck < 0 ? "−" : "+"} ${amount(aim, Math.abs(luck))}`],
    ["Mistakes", `${mistakes ? "− " : ""}${amount(aim, mistakes)}`],
    ["Your result", amount(aim, result)],
  ].map(([term, value]) => box("", element("dt", {}, term), element("dd", {}, value)));
  const worst = slips.slice(0, GAME.mistakesExplained).map(({ decision, options, chosen }) => {
    const { dice, mask, place } = decision;
    const moment = `Stage ${legAt(place).stage}, play ${GAME.plays - GAME.playsLeft[place] + 1}`;
    const parts = [
      smallDice(dice, mask),
      element("strong", {}, keepWords(mask, dice)),
      span("cost", `Cost ${costWords(aim, chosen.cost)}`),
      span("hands", `${moment}. Better: ${keepWords(options[0].mask, dice).toLowerCase()}.`),
      span("hands reason", reason(aim, decision, options, chosen)),
    ];
    return element("li", {}, box("option", ...parts));
  });
  const cost = mistakes
    ? `A decision cost you ${costWords(aim, meanCost)} on average.`
    : "No decision cost you anything.";
  const mark = box(
    "grade",
    element("strong", { id: "grade" }, expectation ? grade : "–"),
    expectation ? `Graded for ${aimWords(aim)}. ${cost}` : "No grade: no run can reach that aim.",
  );
  return [
    [endHeadline(aim, now), mark],
    [actions(button("again", "primary", startPractice, "Play again"))],
    [
      element("dl", { class: "sums" }, ...sums),
      worst.length > 0 && element("h3", {}, "Your costliest decisions"),
      element("ol", { class: "options" }, ...worst),
    ],
  ];
}
