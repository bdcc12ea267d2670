// Every number that the page shows. Each goes by several names, of which any one may last.

import { caption, family, named, ownText, parentOf, pathOf, shownElements } from "./elements.js";

const NUMBER = /\d{1,3}(?:[,.'  ]\d{3})+(?!\d)|\d+/g;
const FACTOR = /(?<![a-z\d])[x×✕]\s?(\d+)|(\d+)\s?(?:[x×✕](?![a-z\d])|배)|(double|더블)|(triple|트리플)/i;

/** @param {Record<string, string>} names that the user gave */
export function numbers(names) {
  /** @type {Record<string, number>} */
  const found = {};
  /** @type {Record<string, number>} */
  const uses = {};
  const add = (/** @type {string} */ name, /** @type {string} */ text) => {
    const values = (text.match(NUMBER) ?? []).map((digits) => Number(digits.replace(/\D/g, "")));
    if (values.length) uses[name] = (uses[name] ?? 0) + 1;
    for (const [at, value] of values.entries()) {
      found[`${name} ${uses[name]} ${at}`] = value;
      found[`${name} ${uses[name]} ${at - values.length}`] = value;
    }
  };
  for (const element of shownElements()) {
    const text = textOf(element);
    const kind = `${element.localName}#${element.id}.${element.classList[0]}`;
    const [factor, before, after, double] = FACTOR.exec(text) ?? [];
    if (factor) {
      // Relics may be listed one by one, with no word of what they come to.
      const list = `product of ${pathOf(element).replace(/\d/g, "")}`;
      found[list] = (found[list] ?? 1) * Number(before ?? after ?? (double ? 2 : 3));
    }
    if (!/\d/.test(text)) continue;
    for (const name of [pathOf(element), kind, labelOf(element)]) add(name, text);
  }
  for (const role of ["total", "multiplier"]) {
    for (const element of named(names[role])) {
      add(role, /\d/.test(caption(element)) ? caption(element) : caption(parentOf(element) ?? element));
    }
  }
  return found;
}

/**
 * A counter may give each digit an element of its own.
 * @param {Element} element
 */
function textOf(element) {
  const digits = [...element.children].map((child) => child.textContent?.trim());
  const counter = digits.length && digits.every((digit) => /^[\d,]$/.test(digit ?? ""));
  return `${ownText(element)} ; ${counter ? digits.join("") : ""} ; ${element.getAttribute("aria-label") ?? ""}`;
}

/**
 * The nearest words, without their numbers.
 * @param {Element} element
 * @returns {string}
 */
function labelOf(element) {
  const [parent, words] = [parentOf(element), family(element).map(ownText).join("").replace(/\P{L}/gu, "")];
  return words || !parent ? words.slice(0, 24) : labelOf(parent);
}
