// Elements. Text goes in as text, never as markup.

import { isKept } from "./run.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: Event) => void) | undefined>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(key.slice(2), value);
    else if (key.startsWith("aria-") ? value !== undefined : value || value === 0)
      made.setAttribute(key, `${value}`);
  }
  made.append(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return made;
}

/** @param {string} kind @param {Child[]} children */
export const box = (kind, ...children) => element("div", { class: kind }, ...children);

/** @param {string} kind @param {Child[]} children */
export const span = (kind, ...children) => element("span", { class: kind }, ...children);

/** @param {string} words */
export const paragraph = (words, kind = "") => element("p", { class: kind }, words);

/**
 * With nothing to do, it is disabled. The id lets it keep the focus when the screen is redrawn.
 * @param {string} id @param {string} kind @param {(() => void) | false | undefined} action
 * @param {Child[]} children
 */
export function button(id, kind, action, ...children) {
  return element(
    "button",
    { id, type: "button", class: kind, onclick: action, disabled: !action },
    ...children,
  );
}

// The cells of a three by three grid that hold a pip.
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face Or 0 for a die that is not known yet. */
export function die(face, kind = "") {
  const pips = [...PIPS[face]].map((cell) => span(`pip pip${cell}`));
  const label = face ? `${face}` : "blank";
  return element(
    "span",
    { class: `die ${face ? "" : "blank"} ${kind}`, role: "img", "aria-label": label },
    ...pips,
  );
}

/** @param {number[]} dice @param {number} mask */
export function smallDice(dice, mask) {
  const drawn = dice.map((face, index) => die(face, isKept(mask, index) ? "kept" : "thrown"));
  return element("span", { class: "small-dice", "aria-hidden": true }, ...drawn);
}
