// Collecting every number that the page shows.
//
// This runs inside a saved copy of the game while Python plays it.
// We do not know which number is the run's total or its multiplier. Python finds out by following
// each number from play to play, so each needs a key that stays the same when the page is redrawn.
// No one kind of key always does, so a number is reported under several: by its element's place in
// the tree, by that element's id and class, and by the nearest words.
//
// A relic may be only an icon. Then its multiplier is read from its tooltip, or from a passing notice.

import { onChanges } from "./changes.js";
import { digest } from "./digest.js";
import {
  captionOf,
  findNamed,
  isVisible,
  ownText,
  parentOf,
  pathOf,
  selfAndDescendants,
} from "./elements.js";

// A whole number, whose thousands may be set apart: 1234, 1,234, 1.234, 1'234 or 1 234.
const WHOLE_NUMBER = /\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d+/g;
// A relic's multiplier, in English or Korean: ×2, 2×, 2배, "Double" or "Triple".
const RELIC_MULTIPLIER =
  /(?<![a-z\d])[x×✕]\s?(?<afterSign>\d+)|(?<beforeSign>\d+)\s?(?:[x×✕](?![a-z\d])|배)|(?<double>double|더블|두 ?배)|triple|트리플|세 ?배/i;
const MAX_LABEL_LENGTH = 24;
const MAX_NOTICE_LENGTH = 200;
const TOOLTIP_ATTRIBUTE = /^(title|alt|aria-label|data-.*)$/;

/**
 * The multipliers named by what has appeared on the page since `forgetNotices`, by key.
 * @type {Record<string, number>}
 */
let multipliersInNotices = {};

/** Read each short text as it appears, because a notice is gone by the time that the page is quiet. */
export function watchNotices() {
  onChanges((changes) => {
    for (const change of changes) {
      for (const node of change.type === "characterData" ? [change.target] : change.addedNodes) {
        const element = node instanceof Element ? node : node.parentElement;
        const text = element?.textContent ?? "";
        const multiplier = text.length <= MAX_NOTICE_LENGTH ? relicMultiplierIn(text) : null;
        if (element && multiplier !== null) {
          multipliersInNotices[digest(`notice ${element.localName}.${element.classList[0]}`)] = multiplier;
        }
      }
    }
  });
}

export function forgetNotices() {
  multipliersInNotices = {};
}

/**
 * Return every visible number, by key.
 * @param {Record<string, string>} names the text or selector that the user gave for each role
 */
export function readNumbers(names) {
  /** @type {Record<string, number>} */
  const numbers = { ...multipliersInNotices };
  /** @type {Record<string, number>} */
  const timesUsed = {};

  /**
   * Record the numbers in a text. Each key is made of the description, how often that has been used,
   * and the number's place in the text. The place is counted once from each end.
   * @param {string} description
   * @param {string} text
   */
  function record(description, text) {
    const matches = text.match(WHOLE_NUMBER);
    if (!matches) return;
    timesUsed[description] = (timesUsed[description] ?? 0) + 1;
    const prefix = digest(`${description} ${timesUsed[description]}`);
    for (const [index, digits] of matches.entries()) {
      const value = Number(digits.replace(/\D/g, ""));
      numbers[`${prefix} ${index}`] = value;
      numbers[`${prefix} ${index - matches.length}`] = value;
    }
  }

  /**
   * A page may list the relics one by one and never show their product, so we work it out.
   * @param {Element} element
   * @param {string} place where in the element the text stands
   * @param {string} text
   */
  function multiplyIn(element, place, text) {
    const multiplier = relicMultiplierIn(text);
    if (multiplier === null) return;
    // The items of a list have the same path once its indices are removed.
    const key = digest(`product of ${place} ${pathOf(element).replace(/\d/g, "")}`);
    numbers[key] = (numbers[key] ?? 1) * multiplier;
  }

  for (const element of document.body ? selfAndDescendants(document.body) : []) {
    // A tooltip is hidden until the mouse is over its icon, so here hidden text counts too.
    const text = textWithNumbers(element);
    multiplyIn(element, "text", text);
    for (const { name, value } of element.attributes) {
      if (TOOLTIP_ATTRIBUTE.test(name)) multiplyIn(element, name, value.slice(0, MAX_NOTICE_LENGTH));
    }
    if (/\d/.test(text) && isVisible(element)) {
      record(pathOf(element), text);
      record(`${element.localName}#${element.id}.${element.classList[0]}`, text);
      record(nearestWords(element), text);
    }
  }

  for (const role of ["total", "multiplier"]) {
    for (const element of findNamed(names[role])) {
      // The user may have named the label, and then the number is beside it in their parent.
      const holder = /\d/.test(captionOf(element)) ? element : (parentOf(element) ?? element);
      record(role, captionOf(holder));
    }
  }
  return numbers;
}

/**
 * Return the relic's multiplier that a text mentions first, or null.
 * @param {string} text
 */
function relicMultiplierIn(text) {
  const groups = RELIC_MULTIPLIER.exec(text)?.groups;
  if (!groups) return null;
  const digits = groups.afterSign ?? groups.beforeSign;
  if (digits) return Number(digits);
  return groups.double ? 2 : 3;
}

/**
 * Join the texts in which an element may show a number: its own, its children's digits and its label.
 * @param {Element} element
 */
function textWithNumbers(element) {
  // An animated counter may give each digit an element of its own.
  const childTexts = [...element.children].map((child) => child.textContent?.trim() ?? "");
  const isCounter = childTexts.every((text) => /^[\d,]$/.test(text));
  const counterText = isCounter ? childTexts.join("") : "";
  return [ownText(element), counterText, element.getAttribute("aria-label") ?? ""].join(" ; ");
}

/**
 * Return the first letters in an element, or else in the nearest ancestor that has any.
 * @param {Element} element
 * @returns {string}
 */
function nearestWords(element) {
  const letters = selfAndDescendants(element).map(ownText).join("").replace(/\P{L}/gu, "");
  const parent = parentOf(element);
  if (!letters && parent) return nearestWords(parent);
  return letters.slice(0, MAX_LABEL_LENGTH);
}
