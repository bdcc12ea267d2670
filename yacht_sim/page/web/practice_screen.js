// The Practice tab: a run on random dice with no hints.
//
// A tutor stops the player only before a costly mistake, and adds that decision to the drill. When the
// run ends, the tab shows its grade, its luck and its costliest decisions. A keep's cost is what it gives
// up against the best keep, in mean points or in chance of success, according to the player's aim. Once
// a goal or a win is out of reach, the keeps are judged for score.

import { openRecordDialog } from "./dialogs.js";
import { diceRow, smallDiceRow } from "./dice_views.js";
import { addMissedCard } from "./drill_screen.js";
import { button, descriptionList, div, element, paragraph, span, strong } from "./elements.js";
import { isKeepMove, keepMove } from "./moves.js";
import { formatCount } from "./number_format.js";
import { comparisonSentence, describeAim, describeAmount, describeCost, describeKeep } from "./phrases.js";
import { dealUntilDecision } from "./practice_dice.js";
import { aimInForce, findOption, rankKeeps } from "./ranking.js";
import { explainBestKeep } from "./reasons.js";
import { reviewRun } from "./review.js";
import { replay } from "./run.js";
import { appendMoves, replaceRun } from "./run_editing.js";
import { GAME, playsMadeInStage, stageEntryAt } from "./run_map.js";
import {
  actionRow,
  aimLine,
  decisionButtons,
  endOfRunHeadline,
  headline,
  layOutScreen,
  scoreboard,
} from "./screen_parts.js";
import { cancelInteraction, memory, newPracticeRun, pickedMask, togglePickedDie, update } from "./store.js";
import { toolbarFor } from "./toolbar.js";

/**
 * @import { Option } from "./ranking.js"
 * @import { JudgedDecision } from "./review.js"
 * @import { Progress, Run } from "./run.js"
 * @import { ScreenContents } from "./screen_parts.js"
 * @import { Aim } from "./solver.js"
 */

const ABOUT_PRACTICE =
  "The dice are random, and there are no hints. " +
  "The tutor stops you only before a mistake that is costly for your aim.";

export function practiceScreen() {
  const run = dealUntilDecision(memory.practice);
  const progress = replay(run);
  const isChoosing = progress.awaits === "decision" && memory.offered === null;
  const status = [aimLine(memory.aim, progress), scoreboard(progress, { isEssential: isChoosing })];
  let contents;
  if (progress.awaits === "nothing") contents = reviewContents(progress);
  else if (memory.offered !== null) contents = tutorContents(run, progress, memory.offered);
  else contents = yourMoveContents(run, progress);

  const toolbar = toolbarFor(run, progress, {
    setRun: (practice) => update({ practice }),
    undoLabel: "Undo",
    undoTo: run.moves.findLastIndex(isKeepMove),
    otherButtons: [
      button("copy", "", () => openRecordDialog(run), "Record"),
      button("new", "", startPracticeRun, "New run"),
    ],
  });
  return layOutScreen({
    view: [...status, ...contents.view],
    controls: [...contents.controls, ...toolbar],
    aside: contents.aside,
  });
}

function startPracticeRun() {
  update({ practice: replaceRun(memory.practice, newPracticeRun()) });
}

/** @param {Run} run @param {number} mask */
function makePracticeKeep(run, mask) {
  update({ practice: appendMoves(run, [keepMove(mask)]) });
}

/**
 * Let the player choose a keep. A costly one is not made yet, but goes to the tutor.
 * @param {Run} run @param {Progress} progress
 * @returns {ScreenContents}
 */
function yourMoveContents(run, progress) {
  const { dice } = progress;
  const aim = aimInForce(memory.aim, progress);
  const options = rankKeeps(aim, progress);
  /** @param {number} mask */
  const onKeep = (mask) => {
    if (isCostly(aim, findOption(options, mask, dice), options[0], progress.node)) {
      addMissedCard(progress);
      update({ offered: mask });
    } else {
      makePracticeKeep(run, mask);
    }
  };
  return {
    view: [
      headline("Your move", `You rolled ${dice.join(" ")}. Tap the dice to keep.`),
      diceRow(dice, pickedMask(), { onTap: togglePickedDie }),
    ],
    controls: [actionRow(...decisionButtons(pickedMask(), dice, onKeep))],
    aside: [paragraph("note", ABOUT_PRACTICE)],
  };
}

/**
 * Return whether a keep costs enough for the tutor to speak.
 *
 * For score, that is one point of a hand times the multiplier. For any other aim it is one run in a
 * hundred, or a tenth of the chance of success if that is less.
 * @param {Aim} aim @param {Option} chosen @param {Option} best @param {number} situation
 */
function isCostly(aim, chosen, best, situation) {
  if (chosen.cost === 0) return false;
  if (aim === "score") return chosen.cost >= stageEntryAt(situation).multiplier;
  return chosen.cost >= Math.min(0.01, best.success / 10);
}

/**
 * Warn against the keep in `mask`, and let the player make it anyway or choose again.
 * @param {Run} run @param {Progress} progress @param {number} mask
 * @returns {ScreenContents}
 */
function tutorContents(run, progress, mask) {
  const aim = aimInForce(memory.aim, progress);
  const { dice } = progress;
  const options = rankKeeps(aim, progress);
  const chosen = findOption(options, mask, dice);
  return {
    view: [
      headline("That would cost you", comparisonSentence(aim, chosen, options[0]), "warning"),
      diceRow(dice, mask, { tag: "mine" }),
    ],
    controls: [
      actionRow(
        button("anyway", "", () => makePracticeKeep(run, mask), "Play on"),
        button("rethink", "primary", cancelInteraction, "Choose again"),
      ),
      element(
        "div",
        { class: "tutor", role: "alert" },
        strong(betterKeepSentence(options[0], dice)),
        paragraph("reason", explainBestKeep(aim, progress, options, chosen)),
      ),
    ],
    aside: [],
  };
}

/** @param {Option} best @param {number[]} dice */
const betterKeepSentence = (best, dice) => `Better: ${describeKeep(best.mask, dice).toLowerCase()}.`;

/**
 * Show the review of a run that has ended.
 * @param {Progress} progress
 * @returns {ScreenContents}
 */
function reviewContents(progress) {
  const { aim } = memory;
  const review = reviewRun(aim, progress);
  const { expectation, luck, mistakes, result } = review;
  const sums = descriptionList("sums", {
    "Best play expects": describeAmount(aim, expectation),
    Luck: `${luck < 0 ? "−" : "+"} ${describeAmount(aim, Math.abs(luck))}`,
    Mistakes: `${mistakes > 0 ? "− " : ""}${describeAmount(aim, mistakes)}`,
    "Your result": describeAmount(aim, result),
  });
  const mistakeItems = review.costliestFirst.slice(0, GAME.mistakesExplained).map(mistakeItem);
  return {
    view: [endOfRunHeadline(aim, progress), gradeBadge(review)],
    controls: [actionRow(button("again", "primary", startPracticeRun, "Play again"))],
    aside: [
      sums,
      outOfReachNote(review),
      mistakeItems.length > 0 ? element("h3", {}, "Your costliest decisions") : null,
      element("ol", { class: "options" }, ...mistakeItems),
    ],
  };
}

/** @param {ReturnType<typeof reviewRun>} review */
function gradeBadge({ expectation, mistakes, meanCost, outOfReachCount, grade }) {
  if (expectation === 0) {
    return div("grade", element("strong", { id: "grade" }, "–"), "No grade: no run can reach that aim.");
  }
  const { aim } = memory;
  const graded = `Graded for ${describeAim(aim)}`;
  let text = `${graded}. No decision cost you anything.`;
  if (outOfReachCount > 0) text = `${graded}, and then for score.`;
  else if (mistakes > 0) text = `${graded}. A decision cost you ${describeCost(aim, meanCost)} on average.`;
  return div("grade", element("strong", { id: "grade" }, grade), text);
}

/** @param {ReturnType<typeof reviewRun>} review */
function outOfReachNote({ outOfReachCount, pointsLost }) {
  if (outOfReachCount === 0) return null;
  const decisions = formatCount(outOfReachCount, "decision");
  const cost = describeAmount("score", pointsLost);
  return paragraph("note", `With your aim out of reach, ${decisions} cost you ${cost} in all.`);
}

/** @param {JudgedDecision} mistake */
function mistakeItem({ decision, aim, options, chosen }) {
  const { dice, mask, node } = decision;
  const when = `Stage ${stageEntryAt(node).stage}, play ${playsMadeInStage(node) + 1}`;
  const row = div(
    "option",
    smallDiceRow(dice, mask),
    strong(describeKeep(mask, dice)),
    span("cost", `Cost ${describeCost(aim, chosen.cost)}`),
    span("hands", `${when}. ${betterKeepSentence(options[0], dice)}`),
    span("hands reason", explainBestKeep(aim, decision, options, chosen)),
  );
  return element("li", {}, row);
}
