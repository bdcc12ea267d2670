// All that might be pressed, and what may speak for or against each.

import {
  caption,
  centreOf,
  click,
  elementAt,
  family,
  lineage,
  named,
  parentOf,
  pathOf,
  shownElements,
  takesPresses,
  touch,
} from "./elements.js";

const MOST_CONTROLS = 150;

/** @type {Element[]} */
let listed = [];

/** @param {number} number in the last list of controls */
export function press(number) {
  return click(listed[number]);
}

/**
 * The nearest first.
 * @param {Element[]} dice if they are known
 * @param {Element[]} maybeDice
 * @param {Record<string, string>} names that the user gave, by role
 */
export function controls(dice, maybeDice, names) {
  const roles = new Map(
    Object.entries(names).flatMap(([role, name]) => named(name).map((one) => [one, role])),
  );
  const [x, y] = dice[2] ? centreOf(dice[2]) : [innerWidth / 2, 400];
  const distance = (/** @type {Element} */ one) => Math.hypot(centreOf(one)[0] - x, centreOf(one)[1] - y);
  const withDice = new Set(dice.flatMap((die) => [...family(die), ...lineage(die)]));
  const covers = new Set(maybeDice.flatMap(coverOf));
  const middle = elementAt(x, y); // a dialog may go at a tap anywhere
  listed = shownElements()
    .filter((one) => (roles.has(one) || takesPresses(one) || one === middle) && !withDice.has(one))
    .sort((one, other) => distance(one) - distance(other))
    .slice(0, MOST_CONTROLS);
  const holders = new Set(listed.flatMap((one) => lineage(one).slice(1)));
  const [left, top] = [scrollX, scrollY];
  return listed.map((one, number) => {
    const [words, link] = [caption(one).slice(0, 200), one.closest("a")?.href ?? ""];
    const control = {
      number,
      words: `${words} ${one.id} ${one.classList[0] ?? ""} ${link.split("/").slice(3)}`,
      traits: traitsOf(one, words),
      role: roles.get(one) ?? "",
      distance: distance(one),
      plain: takesPresses(one) && !(holders.has(one) && !one.matches("a, button")),
      aside: link !== "" && lineage(one).some((elder) => elder.matches("nav, footer, a[target=_blank]")),
      covering: lineage(one).some((elder) => covers.has(elder)),
      usable: touch(one) !== null,
    };
    scrollTo({ left, top, behavior: "instant" });
    return control;
  });
}

/**
 * What lies over an element, with all that holds that and not the element.
 * @param {Element} element
 */
function coverOf(element) {
  const [above, below] = [lineage(elementAt(...centreOf(element))), lineage(element)];
  return above.includes(element) ? [] : above.filter((one) => !below.includes(one));
}

/**
 * What a control may be known by when it is met again, though some of it will have changed.
 * @param {Element} element
 * @param {string} words
 */
function traitsOf(element, words) {
  const path = pathOf(element).split("<");
  const images = family(element).map((one) => one.getAttribute("src")?.slice(-40));
  return [
    `id ${element.id}`,
    `class ${element.getAttribute("class")}`,
    `first class ${element.classList[0]}`,
    `parent ${parentOf(element)?.classList[0]}`,
    `path ${path}`,
    `place ${path.slice(0, 2)}`,
    `link ${element.getAttribute("href")} ${images.join("")}`,
    `words ${words.replace(/\P{L}/gu, "")}`,
    `first word ${words.match(/\p{L}+/u)}`,
  ];
}
