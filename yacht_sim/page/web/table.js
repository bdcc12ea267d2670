// The parts of a screen that show the table. Each has a least height, so that nothing jumps.

import { box, button, die, element, paragraph, smallDice, span } from "./elements.js";
import { GAME, isLost, isSituation, legAt } from "./game.js";
import { handOf } from "./lattice.js";
import { outlookOf } from "./ranking.js";
import { ALL_FIVE, isKept, stagesCleared, thrownBy } from "./run.js";
import { change, memory, redone, undoneTo } from "./store.js";
import { figure, keepWords, likelyHands, odds, playWords, plural, standingWords } from "./words.js";

/**
 * @import { Child } from "./elements.js"
 * @import { Option } from "./ranking.js"
 * @import { Moment, Run, Standing } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

/** What the aim means and, for a run, its chance. Any wait comes here, not after the fifth die. @param {Aim} aim @param {Standing} [now] */
export function aimLine(aim, now) {
  const outlook = now && outlookOf(aim, now);
  const what = aim === "win" ? "Win: clear every stage" : `Goal: a total of ${figure(Number(aim))}`;
  const chance = outlook ? `. Chance ${odds(outlook.success, outlook.failure)}` : ", as surely as can be";
  const settled = outlook?.success === 0 && now?.awaits !== "nothing" && ". Out of reach, so now for points";
  const words = aim === "score" ? "Score: the highest total on average" : what + (settled || chance);
  return element("p", { id: "aim", class: "note" }, words);
}

/** @param {Moment} moment */
export function scoreboard({ place, total, rerollsLeft }, showTotal = true) {
  const { stage, target, multiplier } = legAt(place);
  const open = isSituation(place);
  const verdict = isLost(place) ? "Lost" : "Cleared";
  const cells = [
    ["Stage", `${stage}/${GAME.stages}`],
    ["Score", open ? `${figure(GAME.scores[place])}/${figure(target)}` : verdict],
    ["Relics", `×${figure(multiplier)}`],
    ["Plays", open ? `${GAME.playsLeft[place]}` : "–"],
    ["Rerolls", open ? `${rerollsLeft}` : "–"],
    ["Total", showTotal ? figure(total) : "–"],
  ];
  const pairs = cells.map(([term, value]) => box("", element("dt", {}, term), element("dd", {}, value)));
  return element("dl", { class: "scoreboard" }, ...pairs);
}

/** What to do now, which a screen reader is told too. @param {string} title @param {string} detail */
export function headline(title, detail, kind = "") {
  return element("div", { id: "headline", class: kind }, element("h2", {}, title), " ", paragraph(detail));
}

/** @param {Aim} aim @param {Standing} now */
export function endHeadline(aim, now, first = "") {
  const stages = `${stagesCleared(now)} of ${plural(GAME.stages, "stage")} cleared`;
  const short = Number(aim) - now.total;
  const goal = short > 0 ? `Goal missed by ${figure(short)}` : "Goal reached";
  const title = typeof aim === "number" ? goal : isLost(now.place) ? "Run lost" : "Run won";
  return headline(title, `${first}${stages}, total ${figure(now.total)}`);
}

/** @param {number} mask */
export const keepKind = (mask) => (mask === ALL_FIVE ? "confirm" : mask ? "keep" : "reroll");

/** @param {number} mask @param {number[]} dice */
export function instruction(mask, dice) {
  if (!mask) return "Reroll all five";
  return mask === ALL_FIVE ? `Confirm ${GAME.hands[handOf(dice)]}` : keepWords(mask, dice);
}

/** @param {number[]} dice @param {number} mask The dice in gold. @param {(index: number) => void} [tap] */
export function diceRow(dice, mask, tap, verb = "Keep", tag = "keep") {
  const slots = dice.map((face, index) => {
    const kept = isKept(mask, index);
    const drawn = [
      die(face, kept ? "kept" : index === dice.indexOf(0) ? "next" : ""),
      span("tag", kept && tag),
    ];
    if (!(tap && face)) return box("slot", ...drawn);
    const named = {
      "aria-label": `${verb} die ${index + 1}, a ${face}`,
      "aria-pressed": verb === "Keep" ? kept : undefined,
    };
    return element(
      "button",
      { id: `die-${index}`, type: "button", class: "slot", onclick: () => tap(index), ...named },
      ...drawn,
    );
  });
  return box(`dice ${mask === ALL_FIVE ? "all-kept" : ""}`, ...slots);
}

/** @param {number} index */
export const pickDie = (index) => change({ picked: (memory.picked ?? 0) ^ (1 << index) });

/** @param {Child[]} controls */
export const actions = (...controls) => box("actions", ...controls);

/**
 * Reroll is always on the left and confirm on the right, in their own colours.
 * @param {number} mask @param {number[]} dice @param {(mask: number) => void} keep
 */
export function decisionButtons(mask, dice, keep, advised = true) {
  const thrown = thrownBy(mask);
  const hand = handOf(dice);
  const [reroll, confirm] = [thrown > 0, thrown === 0].map((chosen) => (chosen && advised ? "primary" : ""));
  const kept =
    thrown === 5 ? "keeping none" : thrown ? keepWords(mask, dice).toLowerCase() : "tap a die first";
  return [
    button(
      "reroll",
      `reroll ${reroll}`,
      thrown > 0 && (() => keep(mask)),
      `Reroll ${thrown === 5 ? "all" : thrown || ""}`,
      span("hint", kept),
    ),
    button(
      "confirm",
      `confirm ${confirm}`,
      () => keep(ALL_FIVE),
      "Confirm",
      span("hint", `${GAME.hands[hand]}, ${plural(GAME.points[hand], "point")}`),
    ),
  ];
}

/**
 * Undo first drops a question that is open, and never leaves its own run.
 * @param {"real" | "practice"} slot @param {Run} run @param {Standing} now
 * @param {[name: string, movesLeft: number]} undo @param {Child[]} others
 */
export function toolBar(slot, run, now, [name, count], others) {
  const { offered, fixing, mending } = memory;
  const asking = [offered, fixing, mending].some((question) => question !== null);
  const become = (/** @type {Run} */ next) => () => change({ [slot]: next });
  const undo = asking ? () => change({}) : count >= 0 && become(undoneTo(run, count));
  const redo = Boolean(run.undone?.length) && become(redone(run));
  const { earlier } = run;
  const before = earlier?.date && earlier.date !== run.date ? `the run of ${earlier.date}` : "the run before";
  return [
    box("tools", button("undo", "", undo, name), button("redo", "", redo, "Redo"), ...others),
    earlier && count < 0
      ? box("last-play", button("restore", "link", become(earlier), `Go back to ${before}`))
      : lastPlay(now),
  ];
}

/** @param {Standing} now */
function lastPlay({ plays }) {
  const play = plays.at(-1);
  const relic = play?.relic ? `, relic ×${play.relic}` : "";
  const dice = play && smallDice(play.rolls[play.rolls.length - 1], 0);
  return box("last-play", dice, play && span("", playWords(play) + relic));
}

/** @param {Aim} aim @param {Option[]} options @param {number[]} dice @param {Option} chosen */
export function keepList(aim, options, dice, chosen, tappable = true) {
  const rows = options.map((option) => {
    const parts = [
      smallDice(dice, option.mask),
      element("strong", {}, keepWords(option.mask, dice)),
      span(option.cost ? "cost" : "cost free", standingWords(aim, option, options[0])),
      span("hands", likelyHands(option)),
    ];
    const pick = () => {
      change({ picked: option.mask });
      document.querySelector(".frame")?.scrollTo({ top: 0 });
    };
    const row = tappable ? button(`keep-${option.keep}`, "option", pick, ...parts) : box("option", ...parts);
    row.setAttribute("aria-current", `${option === chosen}`);
    return element("li", {}, row);
  });
  return [element("h3", {}, "Every keep, and what it costs"), element("ol", { class: "options" }, ...rows)];
}

/**
 * On a phone held sideways, the preface and the controls go beside the view.
 * @param {Child[]} view @param {Child[]} controls @param {Child[]} aside @param {Child[]} preface
 */
export function screenOf(view, controls = [], aside = [], preface = []) {
  const parts = [box("preface", ...preface), box("view", ...view), box("controls", ...controls)];
  return element(
    "main",
    {},
    element("section", { class: "table" }, ...parts),
    element("section", { class: "aside" }, ...aside),
  );
}
