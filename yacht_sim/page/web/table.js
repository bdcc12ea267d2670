// The parts of a screen that show the table. Each has a fixed height, so that nothing jumps.

import { box, button, die, element, paragraph, smallDice, span } from "./elements.js";
import { GAME, isLost, isSituation, legAt } from "./game.js";
import { handOf } from "./lattice.js";
import { ALL_FIVE, facesAt, isKept, stagesCleared } from "./run.js";
import { change } from "./store.js";
import { costWords, figure, keepWords, likelyHands, playWords, plural } from "./words.js";

/**
 * @import { Child } from "./elements.js"
 * @import { Option } from "./ranking.js"
 * @import { Moment, Standing } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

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

/** @param {Standing} now */
export function endHeadline(now) {
  const stages = `${stagesCleared(now)} of ${plural(GAME.stages, "stage")} cleared`;
  return headline(isLost(now.place) ? "Run lost" : "Run won", `${stages}, total ${figure(now.total)}`);
}

/** @param {number} mask */
export const keepKind = (mask) => (mask === ALL_FIVE ? "confirm" : mask ? "keep" : "reroll");

/** @param {number} mask @param {number[]} dice */
export function instruction(mask, dice) {
  if (!mask) return "Reroll all five";
  return mask === ALL_FIVE ? `Confirm ${GAME.hands[handOf(dice)]}` : keepWords(mask, dice);
}

/** @param {number[]} dice @param {number} mask The dice in gold. */
export function diceRow(dice, mask, tappable = false) {
  const slots = dice.map((face, index) => {
    const kept = isKept(mask, index);
    const drawn = [
      die(face, kept ? "kept" : index === dice.indexOf(0) ? "next" : ""),
      span("tag", kept && "keep"),
    ];
    if (!tappable) return box("slot", ...drawn);
    const toggle = () => change({ picked: mask ^ (1 << index) });
    const named = { "aria-label": `Keep die ${index + 1}, a ${face}`, "aria-pressed": kept };
    return element(
      "button",
      { id: `die-${index}`, type: "button", class: "slot", onclick: toggle, ...named },
      ...drawn,
    );
  });
  return box(`dice ${mask === ALL_FIVE ? "all-kept" : ""}`, ...slots);
}

/** The dice that ended the last play. @param {Standing} now */
export const lastDice = (now) => now.plays.at(-1)?.rolls.at(-1) ?? now.dice;

/** @param {Child[]} controls */
export const actions = (...controls) => box("actions", ...controls);

/**
 * Reroll is always on the left and confirm on the right, in their own colours.
 * @param {number} mask @param {number[]} dice @param {(mask: number) => void} keep
 */
export function decisionButtons(mask, dice, keep, advised = true) {
  const thrown = 5 - facesAt(mask, dice).length;
  const hand = handOf(dice);
  const [reroll, confirm] = [thrown > 0, thrown === 0].map((chosen) => (chosen && advised ? "primary" : ""));
  const kept =
    thrown === 5 ? "keeping none" : thrown ? keepWords(mask, dice).toLowerCase() : "tap a die first";
  return actions(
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
  );
}

/** @param {Standing} now */
export function lastPlay({ plays }) {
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
      span(option.cost ? "cost" : "cost free", costWords(aim, option, options[0])),
      span("hands", likelyHands(option)),
    ];
    const pick = () => {
      change({ picked: option.mask });
      scrollTo({ top: 0 });
    };
    const row = tappable ? button(`keep-${option.keep}`, "option", pick, ...parts) : box("option", ...parts);
    row.setAttribute("aria-current", `${option === chosen}`);
    return element("li", {}, row);
  });
  return [element("h3", {}, "Every keep, and what it costs"), element("ol", { class: "options" }, ...rows)];
}

/** @param {Child[]} table @param {Child[]} aside */
export function screenOf(table, aside) {
  return element(
    "main",
    {},
    element("section", { class: "table" }, ...table),
    element("section", { class: "aside" }, ...aside),
  );
}
