// The three dialogs: a goal, a run already under way, and the record.

import { box, button, element, paragraph } from "./elements.js";
import { GAME, legAt } from "./game.js";
import { recordOf, replay } from "./run.js";
import { change, localDate, memory, replacing } from "./store.js";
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

/** Digits, with any separators between the thousands. @param {string} id @param {number | ""} value */
function numberInput(id, value) {
  const pattern = String.raw`\s*(\d{1,15}|\d{1,3}([,. ]\d{3}){1,4})\s*`;
  return element("input", {
    id,
    value,
    pattern,
    inputmode: "numeric",
    required: true,
    autocomplete: "off",
    title: "A whole number, such as 10000",
  });
}

/** @param {HTMLInputElement} input */
const numberIn = (input) => Number(input.value.replace(/\D/g, ""));

export function askGoal() {
  const input = numberInput("goal", memory.goal || "");
  const note = paragraph("To beat a score, add one to it. A lost run's total counts too.", "note");
  openDialog("Play for a goal", [field("The total to reach", input), note], "Play for it", () => {
    DIALOG.close();
    change({ aim: numberIn(input), goal: numberIn(input) });
  });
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
  const total = numberInput("total", now.awaits === "nothing" ? 0 : now.total);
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
  fill(rerolls, [...Array(GAME.rerolls + 1).keys()], GAME.rerolls);
  const fields = [
    ...facts.map(([, label], index) => field(label, lists[index])),
    field("Rerolls left", rerolls),
    field("The run's total so far", total),
  ];
  openDialog("Where does your run stand?", [box("fields", ...fields)], "Start here", () => {
    const start = {
      place,
      rerollsLeft: Number(rerolls.value),
      total: Math.max(numberIn(total), GAME.scores[place]),
    };
    const joined = place || start.total || start.rerollsLeft < GAME.rerolls ? start : undefined;
    DIALOG.close();
    change({ real: replacing(memory.real, { moves: [], date: localDate(), joined }) });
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
    recordOf(run),
  );
  const use = run.joined
    ? "This run was taken up midway. Its plays count once you type the earlier ones above them."
    : `Save it as a text file for ${run.date ? "review, calibrate or today --record" : "review"}.`;
  const note = element("p", { class: "note", role: "status" }, use);
  openDialog("The run as a record", [area, note], "Copy", async () => {
    area.select();
    try {
      await navigator.clipboard.writeText(area.value);
      note.textContent = `Copied. ${use}`;
    } catch {
      note.textContent =
        "This browser will not let the page copy. The text is selected, so copy it yourself.";
    }
  });
}
