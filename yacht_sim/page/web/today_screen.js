// The Today tab, which leads the player through the best line for the day's dice, one step at a time.
//
// The game's dice are fixed for each date, so where they can be predicted, the best line (the moves of the
// best possible run) can be planned ahead. A plan's trust says how good the evidence for its dice is.
//
// The tab shares the real run, the page's copy of the player's game, with the Advice tab. It plans again
// from wherever that run has got to. Where the dice to come are not known, it shows the Advice tab's
// contents under a notice that says so.

import { realRunContents } from "./advice_screen.js";
import { DAY_PLANS } from "./day_plans.js";
import { openDateDialog } from "./dialogs.js";
import { div, element, paragraph, span } from "./elements.js";
import { DICE_COUNT, thrownCount } from "./masks.js";
import { formatCount, formatNumber } from "./number_format.js";
import { notice, stepContents } from "./plan_steps.js";
import { blankCount, latestMask, replay, stagesCleared } from "./run.js";
import { hasBegun, recentRuns } from "./run_editing.js";
import { firstRollContradictsPlan, planForRun } from "./run_plan.js";
import { headline, layOutScreen, scoreboard } from "./screen_parts.js";
import { gameDate, memory, switchToDate, update } from "./store.js";
import { realRunToolbar } from "./toolbar.js";

/**
 * @import { DayPlan } from "./day_plans.js"
 * @import { Progress } from "./run.js"
 * @import { RunPlan } from "./run_plan.js"
 */

/** @type {Record<string, string>} */
const MEANING_OF_TRUST = {
  guess: "The built-in dice may not be the site's.",
  stated: "As good as the source that you gave.",
  disputed: "Some steps are in doubt, and are marked.",
  calibrated: "All the evidence agrees on this plan.",
  verified: "This very plan was played in the saved game.",
};
const AIM_OF_PLAN =
  "The plan goes for the furthest stage and then the highest total, whatever the aim above.";
const SAVE_THE_GAME = "Run yacht-sim save-game, and make the page again.";
const IF_SAVING_FAILS =
  "If the game cannot be saved, give this run's Record to yacht-sim calibrate, " +
  "and make the page with the file that it saves as --source.";

export function todayScreen() {
  const date = memory.real.date ?? "";
  const dayPlan = DAY_PLANS.dates[date];
  if (!dayPlan) {
    const detail = "Choose another date, or make the page again with yacht-sim page.";
    return layOutScreen({
      view: [div("plan-bar", dateList(date)), headline("No plan for this date", detail)],
    });
  }
  const isShown = memory.spoiled === date;
  const bar = div("plan-bar", dateList(date), spoilerSwitch(date, isShown));
  if (isShown) return shownPlanScreen(dayPlan, bar);
  const status = wrongGuessNotice(dayPlan) ?? trustNotice(dayPlan.trust);
  const warning = headline("Spoilers ahead", "The plan looks ahead at the day's dice.");
  return layOutScreen({ view: [bar, status, warning] });
}

/**
 * Return the screen with the plan's next step or, if there is none to show, with the advice.
 * @param {DayPlan} dayPlan @param {HTMLElement} bar The row with the date and the spoiler switch.
 */
function shownPlanScreen(dayPlan, bar) {
  const { real, mending, fixing } = memory;
  const progress = replay(real);
  // A roll is compared with the plan only once all of it has been entered.
  const partialRollLength = diceEnteredOfRoll(progress);
  const settledMoves = real.moves.slice(0, real.moves.length - partialRollLength);
  const plan = planForRun(dayPlan, { ...real, moves: settledMoves });
  const step = plan?.stepsAhead[0];

  const toolbar = realRunToolbar(progress, "Back", movesLeftByGoingBack(plan));
  const wrongGuess = wrongGuessNotice(dayPlan);
  const remedy = wrongGuess ? paragraph("", IF_SAVING_FAILS) : null;

  // `mending` is "dice" once the player has said that the game rolled other dice than the plan's, and
  // `fixing` is set while they correct a die.
  const isEnteringByHand = partialRollLength > 0 || mending === "dice" || fixing !== null;
  if (!plan || !step?.isKnown || isEnteringByHand) {
    const { view, controls, aside } = realRunContents(progress);
    return layOutScreen({
      preface: [bar, wrongGuess ?? noStepNotice(plan, progress)],
      view,
      controls: [...controls, ...toolbar],
      aside: plan ? [remedy] : [remedy, ...aside],
    });
  }

  const { state, view, controls } = stepContents(plan, step);
  const promise = mending === null && !wrongGuess ? describePlanResult(plan) : "No total is promised.";
  const wasPlayed = plan.isOriginal && dayPlan.savedGameResult !== "";
  return layOutScreen({
    preface: [bar, wrongGuess ?? trustNotice(plan.trust), paragraph("promise", promise)],
    view: [scoreboard(state), ...view],
    controls: [...controls, ...toolbar],
    aside: [
      remedy ?? paragraph("note", AIM_OF_PLAN),
      paragraph("note", wasPlayed ? dayPlan.savedGameResult : dayPlan.basis),
    ],
  });
}

/**
 * Return how many dice have been entered of a roll that is not complete, or 0 if there is no such roll.
 * @param {Progress} progress
 */
function diceEnteredOfRoll(progress) {
  if (progress.awaits !== "dice") return 0;
  return thrownCount(latestMask(progress)) - blankCount(progress);
}

/**
 * Return how many moves the Back button leaves: it drops the last step or, with no plan, the last move.
 * @param {RunPlan | null} plan
 */
function movesLeftByGoingBack(plan) {
  const moveCount = memory.real.moves.length;
  const lastStepBegun = plan?.steps.findLast((step) => step.start < moveCount);
  return lastStepBegun ? lastStepBegun.start : moveCount - 1;
}

/**
 * Return what the plan leads to, such as "Plan: 8 stages, and a total of 17,439."
 * @param {RunPlan} plan
 */
function describePlanResult({ finish, stepsAhead, isOriginal }) {
  const stages = formatCount(stagesCleared(finish), "stage");
  let text = `${isOriginal ? "Plan" : "New plan"}: ${stages}, and a total of ${formatNumber(finish.total)}`;
  if (finish.awaits !== "nothing") text += ", where the known dice run out";
  if (stepsAhead.some((step) => !step.isKnown)) text += ", if the relics not yet known are the likeliest";
  return `${text}.`;
}

/** @param {string} trust */
const trustNotice = (trust) => notice(trust, `Trust: ${trust}.`, MEANING_OF_TRUST[trust]);

/**
 * Return a notice if the plans were made on guessed dice and the game has rolled others, or else null.
 *
 * The same guess lies behind every date's plan, so the latest first roll decides for all of them. Only a
 * whole roll counts, so the notice cannot come or go, and move the keypad, while one is being entered.
 * @param {DayPlan} dayPlan
 */
function wrongGuessNotice(dayPlan) {
  if (dayPlan.trust !== "guess") return null;
  const { real } = memory;
  const latestRun = recentRuns(real).find((run) => !run.joined && run.moves.length >= DICE_COUNT);
  if (!latestRun || !firstRollContradictsPlan(latestRun)) return null;

  const verdict =
    latestRun === real
      ? "If the date is right, this page's plans are of no use."
      : "Your last run began otherwise, so this page's plans are of no use, unless this first roll matches.";
  return notice("wrong", "The guess was wrong.", `${verdict} ${SAVE_THE_GAME}`);
}

/**
 * Return the notice that goes above the advice, when that is shown in place of a step of the plan.
 * @param {RunPlan | null} plan @param {Progress} progress
 */
function noStepNotice(plan, progress) {
  if (plan) {
    if (plan.stepsAhead.length === 0) return trustNotice(plan.trust);
    return notice("", "Tap what the game shows.", "The plan goes on if it can.");
  }
  const title =
    progress.awaits === "nothing" ? "No plan was left." : "No plan: this keep is best on average.";
  return notice("wrong", title, whyThereIsNoPlan());
}

function whyThereIsNoPlan() {
  if (memory.real.joined) return "A plan needs the run's rolls from the start.";
  if (!firstRollContradictsPlan(memory.real)) return "The page does not know the dice from here.";
  return `The first roll is not this date's. If the date is right, the plans are wrong. ${SAVE_THE_GAME}`;
}

/** @param {string} date @param {boolean} isShown */
function spoilerSwitch(date, isShown) {
  const toggle = () => update({ spoiled: isShown ? "" : date });
  const attributes = {
    id: "spoilers",
    type: "button",
    role: "switch",
    "aria-checked": isShown,
    onclick: toggle,
  };
  return element("button", attributes, span("track"), "Show the plan");
}

/**
 * Return a drop-down list of the run's date, today's, and all the dates that have a plan.
 * @param {string} runDate
 */
function dateList(runDate) {
  const dates = [...new Set([runDate, gameDate(), ...Object.keys(DAY_PLANS.dates)])].sort();
  const options = dates.map((date) => element("option", { selected: date === runDate }, date));
  const list = element("select", { id: "date", "aria-label": "The game's date" }, ...options);
  list.addEventListener("change", () => {
    const chosenDate = list.value;
    list.value = runDate; // The player may yet close the dialog and stay on this date.
    if (hasBegun(memory.real)) openDateDialog(chosenDate);
    else switchToDate(chosenDate);
  });
  return list;
}
