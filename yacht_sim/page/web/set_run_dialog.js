// The "Set run" dialog, in which a player who is already in mid-run says where the game stands.
//
// A situation is a stage with its multiplier, plays left and score, and `run_map.js` numbers all those that
// a run can reach. Four drop-down lists together pick one. Each list offers only the values that are
// possible given the lists above it, so no impossible situation can be chosen.

import { div, element } from "./elements.js";
import { DIALOG, labelledField, numberInput, openDialog, readNumber } from "./forms.js";
import { dieMove } from "./moves.js";
import { formatNumber } from "./number_format.js";
import { replay } from "./run.js";
import { replaceRun } from "./run_editing.js";
import { GAME, START_NODE, stageEntryAt } from "./run_map.js";
import { memory, update } from "./store.js";

/** @import { Progress } from "./run.js" */

/** @type {{id: string, label: string, prefix?: string, valueAt: (situation: number) => number}[]} */
const SITUATION_FIELDS = [
  { id: "stage", label: "Stage", valueAt: (situation) => stageEntryAt(situation).stage },
  {
    id: "multiplier",
    label: "Relics, multiplied",
    prefix: "×",
    valueAt: (situation) => stageEntryAt(situation).multiplier,
  },
  { id: "plays", label: "Plays left, this too", valueAt: (situation) => GAME.playsLeft[situation] },
  { id: "score", label: "Score in this stage", valueAt: (situation) => GAME.scores[situation] },
];

export function openSetRunDialog() {
  const progress = replay(memory.real);
  const picker = situationPicker(nextSituationOf(progress));
  const rerollsList = element("select", { id: "rerolls" });
  fillList(rerollsList, [...Array(GAME.rerolls + 1).keys()], progress.rerollsLeft);
  const totalInput = numberInput("total", progress.awaits === "nothing" ? 0 : progress.total, "numeric");
  const fields = div(
    "fields",
    ...picker.fields,
    labelledField("Rerolls left", rerollsList),
    labelledField("The run's total so far", totalInput),
  );
  const warningLine = element("p", { id: "query", class: "query", role: "alert" });

  openDialog({
    title: "Where does your run stand?",
    body: [fields, warningLine],
    submitLabel: "Start here",
    onSubmit() {
      const total = readNumber(totalInput);
      const warning = impossibleTotalWarning(picker.situation, total);
      // The player can overrule a warning by submitting the same total again.
      if (warning && warningLine.textContent !== warning) {
        warningLine.textContent = warning;
        warningLine.scrollIntoView({ block: "nearest" });
        return;
      }
      DIALOG.close();
      restartRealRunAt(picker.situation, Number(rerollsList.value), total, progress);
    },
  });
}

/**
 * Return the situation that the dialog opens on: the run's own or, between plays, a likely next one.
 * @param {Progress} progress
 */
function nextSituationOf({ awaits, node }) {
  if (awaits === "nothing") return START_NODE;
  if (awaits === "relic") return stageEntryAt(node).branches[0].situation;
  return node;
}

/**
 * Return the four labelled lists, and a `situation` that always holds what they show.
 * @param {number} initialSituation
 */
function situationPicker(initialSituation) {
  const lists = SITUATION_FIELDS.map(({ id }) => element("select", { id, onchange: onChange }));
  const fields = SITUATION_FIELDS.map(({ label }, index) => labelledField(label, lists[index]));
  const picker = { fields, situation: initialSituation };

  function onChange() {
    refillLists(lists.map((list) => Number(list.value)));
  }

  /** @param {number[]} wantedValues By list. A value that is not possible gives way to the lowest. */
  function refillLists(wantedValues) {
    // `GAME.links` has a row for each situation. Each list in turn narrows them down.
    let candidates = [...GAME.links.keys()];
    for (const [index, { valueAt, prefix }] of SITUATION_FIELDS.entries()) {
      fillList(lists[index], candidates.map(valueAt), wantedValues[index], prefix);
      const selected = Number(lists[index].value);
      candidates = candidates.filter((situation) => valueAt(situation) === selected);
    }
    picker.situation = candidates[0];
  }

  refillLists(SITUATION_FIELDS.map(({ valueAt }) => valueAt(initialSituation)));
  return picker;
}

/**
 * Make a list offer each of `values` once, in rising order, and select `wanted` if it is among them.
 * @param {HTMLSelectElement} list @param {number[]} values @param {number} wanted
 */
function fillList(list, values, wanted, prefix = "") {
  const options = [...new Set(values)]
    .sort((a, b) => a - b)
    .map((value) => element("option", { value, selected: value === wanted }, prefix + formatNumber(value)));
  list.replaceChildren(...options);
}

/**
 * Return a warning if `total` is outside the range that runs can have at a situation, and otherwise "".
 * @param {number} situation @param {number} total
 */
function impossibleTotalWarning(situation, total) {
  const { least, most } = GAME.totalRanges[situation];
  if (least <= total && total <= most) return "";
  const range = least === most ? formatNumber(least) : `from ${formatNumber(least)} to ${formatNumber(most)}`;
  return (
    `A total of ${formatNumber(total)} cannot be: here it is ${range}. ` +
    "Check it, or press Start here again."
  );
}

/**
 * Replace the real run with one that starts at the given point, unless it stands there already.
 * @param {number} situation
 * @param {number} rerollsLeft
 * @param {number} total
 * @param {Progress} progress Where the real run stands now.
 */
function restartRealRunAt(situation, rerollsLeft, total, progress) {
  const isSameRoll = situation === progress.node && rerollsLeft === progress.rerollsLeft;
  if (isSameRoll && total === progress.total) return;
  // If only the total was changed, a roll that has been entered need not be entered again.
  const moves = isSameRoll && progress.awaits === "decision" ? progress.dice.map(dieMove) : [];
  const isStartOfRun = situation === START_NODE && total === 0 && rerollsLeft === GAME.rerolls;
  const joined = isStartOfRun ? undefined : { place: situation, rerollsLeft, total };
  update({ real: replaceRun(memory.real, { moves, date: memory.real.date, joined }) });
}
