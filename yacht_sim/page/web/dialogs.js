// The dialogs: a goal, a run already under way, another date, and the record.

import { box, button, element, paragraph } from "./elements.js";
import { GAME, legAt, totalsAt } from "./game.js";
import { recordOf, replay } from "./run.js";
import { change, memory, newRealRun, replacing } from "./store.js";
import { figure } from "./words.js";

/**
 * @import { Child } from "./elements.js"
 * @import { Run } from "./run.js"
 */

export const DIALOG = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));

/** @param {string} title @param {Child[]} body @param {string} verb @param {() => void} act */
function openDialog(title, body, verb, act) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    act();
  };
  const buttons = [
    button("close", "", () => DIALOG.close(), "Close"),
    element("button", { id: "submit", class: "primary" }, verb),
  ];
  const heading = element("h2", { id: "dialog-title" }, title);
  DIALOG.replaceChildren(element("form", { onsubmit: submit }, heading, ...body, box("actions", ...buttons)));
  DIALOG.showModal();
}

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => element("label", {}, label, control);

/** Digits, with any separators between the thousands, or as `10k`. @param {string} id @param {number | ""} value */
function numberInput(id, value, inputmode = "text") {
  const pattern = String.raw`\s*(\d{1,15}|\d{1,3}([,. ]\d{3}){1,4}|\d{1,6}([,.]\d{1,2})? ?[kKmMbB])\s*`;
  const title = "A whole number, such as 10000 or 10k";
  return element("input", { id, value, pattern, inputmode, required: true, autocomplete: "off", title });
}

/** @param {HTMLInputElement} input */
function numberIn({ value }) {
  const unit = "kmb".indexOf(value.trim().slice(-1).toLowerCase()) + 1;
  return unit
    ? Math.round(parseFloat(value.replace(",", ".")) * 1000 ** unit)
    : Number(value.replace(/\D/g, ""));
}

export function askGoal() {
  const input = numberInput("goal", memory.goal || "");
  const note = paragraph("To beat a score, add one to it. A lost run's total counts too.", "note");
  openDialog(
    "Play for a goal",
    [field("The total to reach, as 10000 or 10k", input), note],
    "Play for it",
    () => {
      DIALOG.close();
      change({ aim: numberIn(input), goal: numberIn(input) });
    },
  );
  input.select();
}

/** Each list offers only what the run map has, given the lists above it. */
export function askStanding() {
  const now = replay(memory.real);
  /** @type {[id: string, label: string, of: (situation: number) => number, prefix?: string][]} */
  const facts = [
    ["stage", "Stage", (at) => legAt(at).stage],
    ["multiplier", "Relics, multiplied", (at) => legAt(at).multiplier, "×"],
    ["plays", "Plays left, this too", (at) => GAME.playsLeft[at]],
    ["score", "Score in this stage", (at) => GAME.scores[at]],
  ];
  const lists = facts.map(([id]) =>
    element("select", { id, onchange: () => narrow(lists.map((list) => Number(list.value))) }),
  );
  const rerolls = element("select", { id: "rerolls" });
  const total = numberInput("total", now.awaits === "nothing" ? 0 : now.total, "numeric");
  let place = { dice: now.place, decision: now.place, relic: legAt(now.place).ways[0]?.[2], nothing: 0 }[
    now.awaits
  ];

  /** @param {number[]} wanted */
  function narrow(wanted) {
    let situations = [...GAME.links.keys()];
    facts.forEach(([, , of, prefix], index) => {
      fill(lists[index], situations.map(of), wanted[index], prefix);
      situations = situations.filter((at) => of(at) === Number(lists[index].value));
    });
    place = situations[0];
  }

  narrow(facts.map(([, , of]) => of(place)));
  fill(rerolls, [...Array(GAME.rerolls + 1).keys()], now.rerollsLeft);
  const fields = [
    ...facts.map(([, label], index) => field(label, lists[index])),
    field("Rerolls left", rerolls),
    field("The run's total so far", total),
  ];
  const query = element("p", { id: "query", class: "query", role: "alert" });
  openDialog("Where does your run stand?", [box("fields", ...fields), query], "Start here", () => {
    const start = { place, rerollsLeft: Number(rerolls.value), total: numberIn(total) };
    const [least, most] = totalsAt(place);
    const range = least === most ? figure(least) : `from ${figure(least)} to ${figure(most)}`;
    const doubt = `A total of ${figure(start.total)} cannot be: here it is ${range}. Check it, or press Start here again.`;
    if ((start.total < least || start.total > most) && query.textContent !== doubt) {
      query.textContent = doubt;
      return;
    }
    DIALOG.close();
    const samePlay = place === now.place && start.rerollsLeft === now.rerollsLeft;
    if (samePlay && start.total === now.total) return;
    const moves = samePlay && now.awaits === "decision" ? now.dice.map((face) => `d${face}`) : [];
    const joined = place || start.total || start.rerollsLeft < GAME.rerolls ? start : undefined;
    change({ real: replacing(memory.real, { moves, date: memory.real.date, joined }) });
  });
}

/** @param {string} date */
export function askAboutDate(date) {
  const { real } = memory;
  const redate = () => {
    DIALOG.close();
    change({ real: { ...real, date } });
  };
  const body = [
    paragraph(
      `Your run of ${real.date} will be put aside. You can go back to it until you begin the new one.`,
    ),
    button("redate", "", redate, "No, give this run that date"),
  ];
  openDialog(`Start a run for ${date}?`, body, "Start it", () => {
    DIALOG.close();
    newRealRun(date);
  });
}

/** @param {HTMLSelectElement} list @param {number[]} values @param {number} wanted */
function fill(list, values, wanted, prefix = "") {
  const rising = [...new Set(values)].sort((a, b) => a - b);
  list.replaceChildren(
    ...rising.map((value) =>
      element("option", { value, selected: value === wanted }, prefix + figure(value)),
    ),
  );
}

/** @param {Run} run */
export function showRecord(run) {
  const area = element(
    "textarea",
    { id: "record", readonly: true, rows: 9, wrap: "off", "aria-label": "The record" },
    recordOf(run, memory.aim),
  );
  const use = run.joined
    ? "This run was taken up midway. Its plays count once you type the earlier ones above them."
    : `Save it as a text file for ${run.date ? "review, calibrate or today --record" : "review"}.`;
  const note = element("p", { class: "note", role: "status" }, use);
  openDialog("The run as a record", [area, note], "Copy", () => {
    area.focus();
    area.setSelectionRange(0, area.value.length);
    // The newer clipboard interface is missing over plain HTTP.
    note.textContent = document.execCommand("copy")
      ? `Copied. ${use}`
      : "This browser will not let the page copy. The text is selected, so copy it yourself.";
  });
}
