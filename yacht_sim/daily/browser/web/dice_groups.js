// Finding the groups of five elements that could be the game's dice.
//
// We go by shape alone: five roughly square elements of one size, with the same tags, that do not
// overlap. A page may have several such groups, and Python finds the real one by tapping them.

import {
  centreOf,
  distanceBetween,
  findNamed,
  findVisible,
  isVisible,
  parentOf,
  selfAndAncestors,
  selfAndDescendants,
  visibleElements,
} from "./elements.js";
import { isClickable } from "./input.js";

/**
 * A die is usually a whole element. But one element, such as a canvas, may show all five side by
 * side, and then each die is one of its five slices.
 * @typedef {object} Die
 * @property {Element} element
 * @property {Element[]} wrappers the ancestors that hold this die and no other, innermost first
 * @property {number} slice which slice of the element it is, from 0
 * @property {number} sliceCount 1 or 5
 */

const DICE_COUNT = 5;
const MIN_DIE_PIXELS = 18;
const MAX_WIDTH_TO_HEIGHT = 3;
const MAX_HEIGHT_TO_WIDTH = 2;
const MAX_LEVELS_TO_SHARED_ANCESTOR = 6;
const MAX_LOOKALIKES = 12; // Buttons beside the dice may have the same tags, but a larger set is a list.
const MAX_LOG_SIZE_RATIO = 0.35; // Dice may differ in size by about 40%, as when a kept one is enlarged.
// These two are shares of a die's size.
const MIN_CENTRE_GAP = 0.6;
const MIN_COLUMN_GAP = 0.7;

/**
 * Return each group of five that could be the dice, under a key that survives a redraw of the page.
 * Clickable groups come first, and then the largest. Last comes any wide canvas, cut into five.
 * @param {string} [name] the user's text or selector for the dice, or for what holds them
 * @returns {Map<string, Die[]>}
 */
export function findDiceGroups(name) {
  const named = findNamed(name);
  if (named.length === DICE_COUNT) return new Map([["named", toDice(named)]]);
  const searched = name ? named.flatMap(selfAndDescendants).filter(isVisible) : visibleElements();

  // The same five may be found under several ancestors, so keep one group for each first element.
  const ranked = findFiveAlike(searched).sort(likelierDiceFirst);
  const distinct = new Map(ranked.map((five) => [five[0], five])).values();

  const groups = new Map();
  for (const five of distinct) {
    let key = tagsOf(five[0]);
    while (groups.has(key)) key += "+";
    groups.set(key, toDice(five));
  }
  const strips = named.length === 1 ? named : searched.filter(isWideCanvas);
  for (const [index, element] of strips.entries()) groups.set(`strip ${index}`, sliceIntoDice(element));
  return groups;
}

/**
 * Return a function that gives the dice of one group, or nothing if they are not on the page.
 * It searches the whole page only when the elements that it found last time will no longer do.
 * @param {string} [name] the user's text or selector for the dice, or for what holds them
 */
export function makeDiceFinder(name) {
  /** @type {Map<string, Element[]>} */
  const lastFound = new Map();

  /** @param {string} key */
  return (key) => {
    if (!key) return [];
    const five = stillThere(lastFound.get(key) ?? []) ?? findByTags(key, name);
    const dice = five ? toDice(five) : (findDiceGroups(name).get(key) ?? []);
    const elements = dice.map((die) => die.element);
    // The slices of one canvas are looked for afresh, as they are not five elements.
    if (new Set(elements).size === DICE_COUNT) lastFound.set(key, elements);
    return dice;
  };
}

/** @param {Element[]} five */
function stillThere(five) {
  return five.length && five.every((element) => element.isConnected && isVisible(element)) ? five : null;
}

/**
 * Return the only five die-shaped elements that have the tags in a group's key, or else null.
 * @param {string} key
 * @param {string} [name]
 */
function findByTags(key, name) {
  if (name || !/^[\w<-]+$/.test(key)) return null;
  const [tag] = key.split("<");
  const alike = findVisible(tag).filter((element) => tagsOf(element) === key && isDieShaped(element));
  return alike.length === DICE_COUNT && lieApart(alike) ? alike : null;
}

/** @param {Element} element */
function tagsOf(element) {
  return selfAndAncestors(element)
    .map((outer) => outer.localName)
    .join("<");
}

/**
 * Compare two groups by their first elements: a clickable one comes first, and then the wider one.
 * @param {Element[]} a
 * @param {Element[]} b
 */
function likelierDiceFirst([a], [b]) {
  if (isClickable(a) !== isClickable(b)) return isClickable(a) ? -1 : 1;
  return sizeOf(b).width - sizeOf(a).width;
}

/**
 * Return each five of these elements that have the same tags and size, and do not overlap.
 * @param {Element[]} elements
 */
function findFiveAlike(elements) {
  return groupByTags(elements.filter(isDieShaped))
    .filter((group) => group.length >= DICE_COUNT && group.length <= MAX_LOOKALIKES)
    .map(keepMedianSized)
    .filter((group) => group.length === DICE_COUNT && lieApart(group));
}

/**
 * Group the elements that reach one ancestor through the same tags, such as each "span<li" of a list.
 * An element belongs to one group for each of its nearer ancestors.
 * @param {Element[]} elements
 */
function groupByTags(elements) {
  /** @type {Map<Element, Record<string, Element[]>>} */
  const groupsByAncestor = new Map();
  for (const element of elements) {
    let tags = element.localName;
    for (const ancestor of selfAndAncestors(parentOf(element)).slice(0, MAX_LEVELS_TO_SHARED_ANCESTOR)) {
      const groups = groupsByAncestor.get(ancestor) ?? {};
      groupsByAncestor.set(ancestor, groups);
      groups[tags] ??= [];
      groups[tags].push(element);
      tags += `<${ancestor.localName}`;
    }
  }
  return [...groupsByAncestor.values()].flatMap((groups) => Object.values(groups));
}

/**
 * Return the elements of a group that are close to its median size.
 * @param {Element[]} group
 */
function keepMedianSized(group) {
  const sizes = group.map(sizeOf).sort((a, b) => a.width - b.width);
  const median = sizes[Math.floor(sizes.length / 2)];
  const isNearOne = (/** @type {number} */ ratio) => Math.abs(Math.log(ratio)) < MAX_LOG_SIZE_RATIO;
  return group.filter((element) => {
    const { width, height } = sizeOf(element);
    return isNearOne(width / median.width) && isNearOne(height / median.height);
  });
}

/**
 * Return whether no two of these are stacked on each other, as the sides of a 3D cube are.
 * @param {Element[]} five
 */
function lieApart(five) {
  const { width, height } = sizeOf(five[0]);
  const minGap = MIN_CENTRE_GAP * Math.min(width, height);
  const centres = five.map(centreOf);
  return centres.every((centre, index) =>
    centres.slice(0, index).every((earlier) => distanceBetween(centre, earlier) > minGap),
  );
}

/**
 * Return five elements as dice, in the order of their positions.
 * @param {Element[]} five
 * @returns {Die[]}
 */
function toDice(five) {
  return inPositionOrder(five).map((element) => {
    const holdsAnotherDie = new Set(five.filter((other) => other !== element).flatMap(selfAndAncestors));
    const wrappers = selfAndAncestors(parentOf(element)).filter((ancestor) => !holdsAnotherDie.has(ancestor));
    return { element, wrappers, slice: 0, sliceCount: 1 };
  });
}

/**
 * Order dice from left to right if each has a column to itself, and otherwise as the document does.
 * Document order alone would not do, because kept dice may move to a row of their own.
 * @param {Element[]} five
 */
function inPositionOrder(five) {
  const leftToRight = five.toSorted((a, b) => centreOf(a).x - centreOf(b).x);
  for (let index = 1; index < leftToRight.length; index++) {
    const gap = centreOf(leftToRight[index]).x - centreOf(leftToRight[index - 1]).x;
    if (gap <= MIN_COLUMN_GAP * sizeOf(leftToRight[index]).width) return five;
  }
  return leftToRight;
}

/**
 * @param {Element} element
 * @returns {Die[]}
 */
function sliceIntoDice(element) {
  return [0, 1, 2, 3, 4].map((slice) => ({ element, wrappers: [], slice, sliceCount: DICE_COUNT }));
}

/** @param {Element} element */
function isDieShaped(element) {
  const { width, height } = sizeOf(element);
  return (
    Math.min(width, height) >= MIN_DIE_PIXELS &&
    width <= MAX_WIDTH_TO_HEIGHT * height &&
    height <= MAX_HEIGHT_TO_WIDTH * width
  );
}

/** @param {Element} element */
function isWideCanvas(element) {
  return element.localName === "canvas" && sizeOf(element).width > 2 * sizeOf(element).height;
}

/**
 * @param {Element} element
 * @returns {{width: number, height: number}}
 */
function sizeOf(element) {
  // An offset size stays the same however a die is tilted, but SVG elements do not have one.
  if (element instanceof HTMLElement) return { width: element.offsetWidth, height: element.offsetHeight };
  return element.getBoundingClientRect();
}
