// The row of small buttons under a run (Undo, Redo, Record and so on), and the line below that row.

import { openRecordDialog } from "./dialogs.js";
import { smallDiceRow } from "./dice_views.js";
import { button, div, span } from "./elements.js";
import { KEEP_NONE } from "./masks.js";
import { describePlay } from "./phrases.js";
import { lastScoredDice } from "./run.js";
import { redoMoves, undoMoves } from "./run_editing.js";
import { openSetRunDialog } from "./set_run_dialog.js";
import { cancelInteraction, memory, startRealRun, stopCorrecting, update } from "./store.js";

/**
 * @import { Child } from "./elements.js"
 * @import { Progress, Run } from "./run.js"
 */

/**
 * Return the toolbar of the real run, which is the page's copy of the game that the player has open.
 * @param {Progress} progress @param {string} undoLabel @param {number} undoTo As for `toolbarFor`.
 */
export function realRunToolbar(progress, undoLabel, undoTo) {
  return toolbarFor(memory.real, progress, {
    setRun: (run) => update({ real: run }),
    undoLabel,
    undoTo,
    otherButtons: [
      button("join", "", openSetRunDialog, "Set run"),
      button("copy", "", () => openRecordDialog(memory.real), "Record"),
      button("new", "", startRealRun, "New run"),
    ],
  });
}

/**
 * Return a run's row of buttons, and under it a line about the last play.
 *
 * Undo first closes any question that the screen is asking. It never goes back into the run before;
 * once there is nothing left to undo, a link to that run takes the place of the last play.
 * @param {Run} run
 * @param {Progress} progress
 * @param {object} options
 * @param {(run: Run) => void} options.setRun Stores the run that a button has made.
 * @param {string} options.undoLabel
 * @param {number} options.undoTo How many moves an undo leaves. It is negative if none can be undone.
 * @param {Child[]} options.otherButtons
 */
export function toolbarFor(run, progress, { setRun, undoLabel, undoTo, otherButtons }) {
  const canUndo = undoTo >= 0 || run.unmended !== undefined;
  let onUndo = null;
  if (memory.fixing !== null) onUndo = stopCorrecting;
  else if (memory.offered !== null || memory.mending !== null) onUndo = cancelInteraction;
  else if (canUndo) onUndo = () => setRun(undoMoves(run, undoTo));
  const onRedo = run.undone?.length ? () => setRun(redoMoves(run)) : null;
  const undoButton = button("undo", "repeats", onUndo, undoLabel);
  const buttons = div("tools", undoButton, button("redo", "repeats", onRedo, "Redo"), ...otherButtons);

  const { earlier } = run;
  if (canUndo || !earlier) return [buttons, lastPlayLine(progress)];
  const name = earlier.date && earlier.date !== run.date ? `the run of ${earlier.date}` : "the run before";
  const link = button("restore", "link", () => setRun(earlier), `Go back to ${name}`);
  return [buttons, div("last-play", link)];
}

/** @param {Progress} progress */
function lastPlayLine(progress) {
  const play = progress.plays.at(-1);
  if (!play) return div("last-play");
  return div("last-play", smallDiceRow(lastScoredDice(progress), KEEP_NONE), span("", describePlay(play)));
}
