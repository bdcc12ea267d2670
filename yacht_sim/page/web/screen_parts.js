// The parts that the four screens share: the layout, scoreboard, headline, buttons and list of keeps.
//
// The style sheet gives each part a minimum height, so that nothing jumps from one tap to the next.
//
// The aim is what the player plays for: to win, to score most on average, or to reach a goal. A mask has a
// bit set for each die that is kept, and a node is the run's place in `run_map.js`.

import { smallDiceRow } from "./dice_views.js";
import { button, descriptionList, div, element, paragraph, span, strong } from "./elements.js";
import { handOf } from "./keeps.js";
import { KEEP_ALL, KEEP_NONE } from "./masks.js";
import { formatCount, formatNumber, formatOdds } from "./number_format.js";
import { comparisonLabel, describeKeep, describeLikelyHands } from "./phrases.js";
import { currentOutlook } from "./ranking.js";
import { stagesCleared } from "./run.js";
import { GAME, isLost, isSituation, stageEntryAt } from "./run_map.js";
import { isGoal } from "./solver.js";

/**
 * @import { Child } from "./elements.js"
 * @import { Option } from "./ranking.js"
 * @import { Progress, State } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

/**
 * @typedef {object} ScreenContents
 * @property {Child[]} view The scoreboard, the headline and the dice.
 * @property {Child[]} controls The buttons.
 * @property {Child[]} aside Further reading, which goes last or, on a wide screen, to the side.
 */

const OUT_OF_REACH = ". Out of reach, so now for points";

/**
 * Lay out a screen. On a phone held sideways, the controls go beside the view.
 * @param {Partial<ScreenContents> & {preface?: Child[]}} contents
 */
export function layOutScreen({ preface = [], view = [], controls = [], aside = [] }) {
  const table = [div("preface", ...preface), div("view", ...view), div("controls", ...controls)];
  return element(
    "main",
    {},
    element("section", { class: "table" }, ...table),
    element("section", { class: "aside" }, ...aside),
  );
}

/**
 * Return the line that says what the aim means, and gives a run's chance of success.
 * @param {Aim} aim @param {Progress} progress
 */
export function aimLine(aim, progress) {
  // This is worked out even when it is not shown, so that any wait for the solver comes before the
  // player starts to enter a roll and not after the fifth die.
  const { success, failure } = currentOutlook(aim, progress);
  const isOutOfReach = success === 0 && progress.awaits !== "nothing";
  return aimParagraph(aim, isOutOfReach ? OUT_OF_REACH : `. Chance ${formatOdds(success, failure)}`);
}

/**
 * Return that line for a card of the drill, which gives no chance.
 * @param {Aim} aim @param {boolean} isOutOfReach
 */
export function cardAimLine(aim, isOutOfReach) {
  return aimParagraph(aim, isOutOfReach ? OUT_OF_REACH : ", as surely as can be");
}

/** @param {Aim} aim @param {string} ending What follows an aim that a run can miss, as score cannot be. */
function aimParagraph(aim, ending) {
  let text = "Score: the highest total on average";
  if (aim === "win") text = `Win: clear every stage${ending}`;
  else if (isGoal(aim)) text = `Goal: a total of ${formatNumber(aim)}${ending}`;
  return element("p", { id: "aim", class: "note" }, text);
}

/**
 * @param {State} state
 * @param {object} [options]
 * @param {boolean} [options.showTotal]
 * @param {boolean} [options.isEssential] Whether the player must read it to choose a keep without advice.
 */
export function scoreboard({ node, total, rerollsLeft }, { showTotal = true, isEssential = false } = {}) {
  const { stage, target, multiplier } = stageEntryAt(node);
  const inPlay = isSituation(node);
  const stageResult = isLost(node) ? "Lost" : "Cleared";
  return descriptionList(isEssential ? "scoreboard essential" : "scoreboard", {
    Stage: `${stage}/${GAME.stages}`,
    Score: inPlay ? `${formatNumber(GAME.scores[node])}/${formatNumber(target)}` : stageResult,
    Relics: `×${formatNumber(multiplier)}`,
    Plays: inPlay ? `${GAME.playsLeft[node]}` : "–",
    Rerolls: inPlay ? `${rerollsLeft}` : "–",
    Total: showTotal ? formatNumber(total) : "–",
  });
}

/**
 * Return the headline, which says what to do now. Every screen has one, and screen readers announce it.
 * @param {string} title @param {string} detail
 */
export function headline(title, detail, className = "") {
  const contents = [element("h2", {}, title), " ", paragraph("", detail)];
  return element("div", { id: "headline", class: className }, ...contents);
}

/**
 * Return the headline for a run that has ended.
 * @param {Aim} aim @param {Progress} progress @param {string} detailPrefix Goes before the run's figures.
 */
export function endOfRunHeadline(aim, progress, detailPrefix = "") {
  const stages = `${stagesCleared(progress)} of ${formatCount(GAME.stages, "stage")} cleared`;
  const detail = `${detailPrefix}${stages}, total ${formatNumber(progress.total)}`;
  if (!isGoal(aim)) return headline(isLost(progress.node) ? "Run lost" : "Run won", detail);
  const shortfall = aim - progress.total;
  return headline(shortfall > 0 ? `Goal missed by ${formatNumber(shortfall)}` : "Goal reached", detail);
}

/**
 * Return the CSS class that gives a keep its colour.
 * @param {number} mask
 */
export function keepClass(mask) {
  if (mask === KEEP_ALL) return "confirm";
  return mask === KEEP_NONE ? "reroll" : "keep";
}

/**
 * Return a row of large buttons.
 * @param {Child[]} buttons
 */
export const actionRow = (...buttons) => div("actions", ...buttons);

/**
 * Return the Reroll and Confirm buttons. They are always in that order, so that a thumb can learn them.
 *
 * The one that keeps the dice in `mask` is highlighted, which makes it the button that Enter presses.
 * @param {number} mask The dice that are shown as kept.
 * @param {number[]} dice
 * @param {(mask: number) => void} onKeep
 */
export function decisionButtons(mask, dice, onKeep) {
  const keepsAll = mask === KEEP_ALL;
  const hand = handOf(dice);
  return [
    button(
      "reroll",
      keepsAll ? "reroll" : "reroll primary",
      keepsAll ? null : () => onKeep(mask),
      "Reroll",
      span("hint", rerollHint(mask, dice)),
    ),
    button(
      "confirm",
      keepsAll ? "confirm primary" : "confirm",
      () => onKeep(KEEP_ALL),
      "Confirm",
      span("hint", `${GAME.handNames[hand]}, ${formatCount(GAME.handPoints[hand], "point")}`),
    ),
  ];
}

/** @param {number} mask @param {number[]} dice */
function rerollHint(mask, dice) {
  if (mask === KEEP_ALL) return "tap a die first";
  if (mask === KEEP_NONE) return "all five";
  return describeKeep(mask, dice).toLowerCase();
}

/**
 * Return a heading and a list of every keep, with what it costs and the hands that it leads to.
 * @param {Aim} aim
 * @param {Option[]} options The best first.
 * @param {number[]} dice
 * @param {Option} chosen The option that is marked.
 * @param {(mask: number) => void} [onPick] If given, each row is a button.
 */
export function keepList(aim, options, dice, chosen, onPick) {
  const items = options.map((option) => {
    const contents = [
      smallDiceRow(dice, option.mask),
      strong(describeKeep(option.mask, dice)),
      span(option.cost > 0 ? "cost" : "cost free", comparisonLabel(aim, option, options[0])),
      span("hands", describeLikelyHands(option)),
    ];
    const row = onPick
      ? button(`keep-${option.keep}`, "option", () => onPick(option.mask), ...contents)
      : div("option", ...contents);
    row.setAttribute("aria-current", String(option === chosen));
    return element("li", {}, row);
  });
  return [element("h3", {}, "Every keep, and what it costs"), element("ol", { class: "options" }, ...items)];
}

/**
 * Return the paragraph that says why the best keep is best, or null if there is nothing to say.
 * @param {string} reason
 */
export const reasonParagraph = (reason) => (reason ? paragraph("reason", reason) : null);
