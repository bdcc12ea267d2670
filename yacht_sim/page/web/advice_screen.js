// The Advice tab. The player enters the real game's dice, and is told the keep that is best on average.
//
// The advice takes the dice to be fair, and never looks at the day's plan. The tab shows one of three
// things: a keypad for the next dice or relic, the advice on a complete roll, or a die being corrected.
//
// The real run is the page's copy of the game that the player has open. A `Progress` says where a run
// stands, and a mask has a bit set for each die that is kept.

import { diceRow, dieImage } from "./dice_views.js";
import { button, div, paragraph, span } from "./elements.js";
import { FACES } from "./keeps.js";
import { DICE_COUNT, maskOfDie, thrownCount, toggleDie } from "./masks.js";
import { dieMove, isDieMove, keepMove, relicMove } from "./moves.js";
import { comparisonSentence, describeOutlook, keepInstruction } from "./phrases.js";
import { aimInForce, findOption, rankKeeps } from "./ranking.js";
import { explainBestKeep } from "./reasons.js";
import { BLANK, blankCount, lastScoredDice, latestMask, replay } from "./run.js";
import { appendMoves, correctMoves } from "./run_editing.js";
import { GAME, stageEntryAt } from "./run_map.js";
import {
  actionRow,
  aimLine,
  decisionButtons,
  endOfRunHeadline,
  headline,
  keepClass,
  keepList,
  layOutScreen,
  reasonParagraph,
  scoreboard,
} from "./screen_parts.js";
import { continueInteraction, gameDate, memory, startRealRun, stopCorrecting, update } from "./store.js";
import { realRunToolbar } from "./toolbar.js";

/**
 * @import { Progress, Run } from "./run.js"
 * @import { ScreenContents } from "./screen_parts.js"
 */

const HOW_TO_USE_ADVICE =
  "The advice knows nothing of the dice to come. If you follow it, just tap the next die. " +
  "If not, first tap dice to hold or release them, until the gold ones are yours.";
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

export function adviceScreen() {
  const progress = replay(memory.real);
  const { view, controls, aside } = realRunContents(progress);
  const toolbar = realRunToolbar(progress, "Undo", memory.real.moves.length - 1);
  return layOutScreen({ view, controls: [...controls, ...toolbar], aside });
}

/**
 * Return all of the Advice tab but its toolbar. The Today tab shows this too when it has no step to show.
 * @param {Progress} progress
 * @returns {ScreenContents}
 */
export function realRunContents(progress) {
  const status = [aimLine(memory.aim, progress), scoreboard(progress)];
  let contents;
  if (memory.fixing !== null) contents = correctionContents(progress, memory.fixing);
  else if (progress.awaits === "decision") contents = adviceContents(progress);
  else contents = entryContents(progress);
  return { ...contents, view: [...status, ...contents.view] };
}

/**
 * Show the best keep or, once the player has tapped some dice, how their keep compares with it.
 * @param {Progress} progress
 * @returns {ScreenContents}
 */
function adviceContents(progress) {
  const { real } = memory;
  const aim = aimInForce(memory.aim, progress);
  const { dice, total } = progress;
  const options = rankKeeps(aim, progress);
  const best = options[0];
  const mask = memory.picked ?? best.mask;
  const chosen = findOption(options, mask, dice);
  // This is null unless the player has picked a keep other than the best.
  const yours = chosen === best ? null : chosen;
  const detail = yours ? comparisonSentence(aim, yours, best) : describeOutlook(aim, best, total);

  /** @param {number} position */
  const onTap = (position) => update({ picked: toggleDie(mask, position), tapped: position });
  /** @param {number} keptMask */
  const onKeep = (keptMask) => update({ real: appendMoves(real, [keepMove(keptMask)]) });
  const onFix = () => startCorrecting(memory.tapped ?? DICE_COUNT - 1);
  return {
    view: [headline(keepInstruction(mask, dice), detail, keepClass(mask)), diceRow(dice, mask, { onTap })],
    controls: [
      actionRow(
        ...decisionButtons(mask, dice, onKeep),
        button("fix", "minor", onFix, "Fix", span("hint", "a die")),
      ),
      // The keypad takes the keep as made, which saves the player a tap on every roll.
      keypadFor(appendMoves(real, [keepMove(mask)])),
    ],
    aside: [
      reasonParagraph(explainBestKeep(aim, progress, options, yours)),
      ...keepList(aim, options, dice, chosen, (picked) => update({ picked })),
    ],
  };
}

/** @param {number} position */
const startCorrecting = (position) => continueInteraction({ fixing: position });

/**
 * Ask for the next dice or relic, or show that the run is over.
 * @param {Progress} progress
 * @returns {ScreenContents}
 */
function entryContents(progress) {
  const { real } = memory;
  const dice = diceOnShow(progress);
  const hint = dice.some((face) => face !== BLANK) ? "Tap a die above to correct it." : "";
  const action =
    progress.awaits === "nothing"
      ? button("again", "primary", startRealRun, "Start a new run")
      : paragraph("note", hint);
  const dateNote = real.date === gameDate() ? "" : `This run is for ${real.date}. `;
  return {
    view: [
      entryHeadline(progress),
      diceRow(dice, latestMask(progress), { onTap: startCorrecting, verb: "Correct" }),
    ],
    controls: [actionRow(action), keypadFor(real)],
    aside: [paragraph("note", dateNote + HOW_TO_USE_ADVICE)],
  };
}

/** @param {Progress} progress */
function entryHeadline(progress) {
  const { awaits, plays, masks } = progress;
  if (lastDieEndedPlay(progress)) {
    // The page has scored the hand by itself, but the real game still waits for its Confirm button.
    const reminder = `Confirm ${GAME.handNames[plays[plays.length - 1].hand]} in the game`;
    if (awaits === "nothing") return endOfRunHeadline(memory.aim, progress, `${reminder}. `);
    const next = awaits === "relic" ? "the relic that comes" : "the next roll";
    return headline(reminder, `Then tap ${next}.`, "confirm");
  }
  if (awaits === "nothing") return endOfRunHeadline(memory.aim, progress);
  if (awaits === "relic") return headline("Which relic came?", "The stage is cleared.");

  const detail = `From left to right: ${blankCount(progress)} to go.`;
  if (masks.length === 0) return headline("Tap the roll", detail);
  return headline(thrownCount(latestMask(progress)) === 1 ? "Tap the new die" : "Tap the new dice", detail);
}

/**
 * Return whether the latest move was the die that completed the last roll of a play.
 * @param {Progress} progress
 */
function lastDieEndedPlay(progress) {
  const lastMove = memory.real.moves.at(-1);
  return lastMove !== undefined && isDieMove(lastMove) && blankCount(progress) === DICE_COUNT;
}

/**
 * Return the dice to show. Those of a play that has just ended stay, so that they can be corrected.
 * @param {Progress} progress
 */
function diceOnShow(progress) {
  const isBetweenStages = progress.awaits === "relic" || progress.awaits === "nothing";
  return isBetweenStages || lastDieEndedPlay(progress) ? lastScoredDice(progress) : progress.dice;
}

/**
 * Return keys for the dice or relics that can come next in `run`. A tap makes that the real run.
 * @param {Run} run
 */
function keypadFor(run) {
  const progress = replay(run);
  /** @param {string} move */
  const enter = (move) => update({ real: appendMoves(run, [move]) });
  if (progress.awaits === "relic") {
    const keys = stageEntryAt(progress.node).branches.map(({ relic }) => {
      return button(`relic-${relic}`, "relic", () => enter(relicMove(relic)), `×${relic}`);
    });
    return div("actions keypad", ...keys);
  }
  // Two quick taps on a key that "repeats" count as two dice. See `double_tap.js`.
  const className = blankCount(progress) > 1 ? "key repeats" : "key";
  return faceKeypad(className, progress.awaits === "dice" ? (face) => enter(dieMove(face)) : null);
}

/** @param {string} className @param {((face: number) => void) | null} onFace If null, the keys are off. */
function faceKeypad(className, onFace) {
  const keys = FACES.map((face) => {
    return button(`face-${face}`, className, onFace ? () => onFace(face) : null, dieImage(face));
  });
  return div("actions keypad", ...keys);
}

/**
 * Ask for the right face of one die. A die that was kept is corrected in the roll that threw it.
 * @param {Progress} progress @param {number} position
 * @returns {ScreenContents}
 */
function correctionContents(progress, position) {
  const { real } = memory;
  /** @param {number} face */
  const onFace = (face) => {
    const moves = real.moves.with(progress.moveIndexOfDie[position], dieMove(face));
    const corrected = correctMoves(real, moves);
    // Other dice call for fresh advice, so only then is the player's own keep dropped.
    if (corrected === real) stopCorrecting();
    else update({ real: corrected, mending: memory.mending });
  };
  const rowOptions = /** @type {const} */ ({ onTap: startCorrecting, verb: "Correct", tag: "fix" });
  return {
    view: [
      headline(`Correct the ${ORDINALS[position]} die`, "Tap the face that the game shows."),
      diceRow(diceOnShow(progress), maskOfDie(position), rowOptions),
    ],
    controls: [actionRow(button("cancel", "", stopCorrecting, "Leave it")), faceKeypad("key", onFace)],
    aside: [],
  };
}
