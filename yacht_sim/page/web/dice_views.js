// Draws dice: a single die, the large row of five that the player taps, and a small row for lists.

import { div, element, span } from "./elements.js";
import { isKept, KEEP_ALL } from "./masks.js";
import { BLANK } from "./run.js";

// By face, the cells of a three by three grid that hold a pip. The cells are numbered in reading order.
const PIP_CELLS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face From 1 to 6, or `BLANK` for an empty outline. */
export function dieImage(face, className = "") {
  const isBlank = face === BLANK;
  const attributes = {
    class: `die ${isBlank ? "blank" : ""} ${className}`,
    role: "img",
    "aria-label": isBlank ? "blank" : face,
  };
  return element("span", attributes, ...PIP_CELLS[face].map((cell) => span(`pip pip${cell}`)));
}

/**
 * Return a small picture of a roll, with the dice in `mask` in gold. Screen readers skip it.
 * @param {number[]} dice @param {number} mask
 */
export function smallDiceRow(dice, mask) {
  const images = dice.map((face, position) => dieImage(face, isKept(mask, position) ? "kept" : "thrown"));
  return element("span", { class: "small-dice", "aria-hidden": true }, ...images);
}

/**
 * Return the large row of five dice.
 * @param {number[]} dice
 * @param {number} mask The dice that are raised and in gold.
 * @param {object} [options]
 * @param {(position: number) => void} [options.onTap] If given, each die that shows a face is a button.
 * @param {"Keep" | "Correct"} [options.verb] What a tap does, as a screen reader is told.
 * @param {string} [options.tag] The word under each gold die.
 */
export function diceRow(dice, mask, { onTap, verb = "Keep", tag = "keep" } = {}) {
  const nextToEnter = dice.indexOf(BLANK);
  const slots = dice.map((face, position) => {
    const kept = isKept(mask, position);
    const contents = kept
      ? [dieImage(face, "kept"), span("tag", tag)]
      : [dieImage(face, position === nextToEnter ? "next" : ""), span("tag")];
    if (!onTap || face === BLANK) return div("slot", ...contents);
    const attributes = {
      id: `die-${position}`,
      type: "button",
      class: "slot",
      onclick: () => onTap(position),
      "aria-label": `${verb} die ${position + 1}, a ${face}`,
      "aria-pressed": verb === "Keep" ? kept : null,
    };
    return element("button", attributes, ...contents);
  });
  return div(`dice ${mask === KEEP_ALL ? "all-kept" : ""}`, ...slots);
}
