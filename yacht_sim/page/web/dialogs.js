// Three small dialogs: choosing a goal, changing the date, and copying a run's record.
//
// A goal is a total that the player wants to reach, and a record is a run written out as text.

import { button, element, paragraph } from "./elements.js";
import { DIALOG, labelledField, numberInput, openDialog, readNumber } from "./forms.js";
import { formatRecord } from "./record.js";
import { storedRunFor } from "./run_editing.js";
import { chooseAim, memory, switchToDate, update } from "./store.js";

/** @import { Run } from "./run.js" */

/** Ask for a total to reach, and make that the aim. */
export function openGoalDialog() {
  const input = numberInput("goal", memory.goal || "");
  openDialog({
    title: "Play for a goal",
    body: [
      labelledField("The total to reach, as 10000 or 10k", input),
      paragraph("note", "To beat a score, add one to it. A lost run's total counts too."),
    ],
    submitLabel: "Play for it",
    onSubmit() {
      DIALOG.close();
      chooseAim(readNumber(input));
    },
  });
  input.select();
}

/**
 * Ask whether to switch to the run of another date, or to give that date to the run under way.
 * @param {string} date
 */
export function openDateDialog(date) {
  const { real } = memory;
  const changeDateOfRun = () => {
    DIALOG.close();
    update({ real: { ...real, date } });
  };
  const warning = `Your run of ${real.date} will be put aside. Choose that date again to resume it.`;
  const hasStoredRun = storedRunFor(real, date) !== undefined;
  openDialog({
    title: hasStoredRun ? `Resume the run of ${date}?` : `Start a run for ${date}?`,
    body: [paragraph("", warning), button("redate", "", changeDateOfRun, "No, give this run that date")],
    submitLabel: hasStoredRun ? "Resume it" : "Start it",
    onSubmit() {
      DIALOG.close();
      switchToDate(date);
    },
  });
}

/**
 * Show a run as text that the command line can read, and offer to copy it.
 * @param {Run} run
 */
export function openRecordDialog(run) {
  const textArea = element(
    "textarea",
    { id: "record", readonly: true, rows: 9, wrap: "off", "aria-label": "The record" },
    formatRecord(run, memory.aim),
  );
  const commands = run.date ? "review, calibrate or today --record" : "review";
  const howToUse = run.joined
    ? "This run was taken up midway. Its plays count once you type the earlier ones above them."
    : `Save it as a text file for ${commands}.`;
  const note = element("p", { class: "note", role: "status" }, howToUse);
  openDialog({
    title: "The run as a record",
    body: [textArea, note],
    submitLabel: "Copy",
    onSubmit() {
      textArea.focus();
      textArea.setSelectionRange(0, textArea.value.length);
      // `navigator.clipboard` is newer, but it is missing when the page is served over plain HTTP.
      const copied = document.execCommand("copy");
      note.textContent = copied
        ? `Copied. ${howToUse}`
        : "This browser will not let the page copy. The text is selected, so copy it yourself.";
    },
  });
}
