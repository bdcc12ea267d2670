// Listing the page's controls: its buttons, its links and whatever else might react to a press.
//
// This file runs inside a saved copy of the game, and only reports facts about each control. `controls.py`
// has the class `Control`, with the same fields, and decides which to press.

import {
  captionOf,
  centreOf,
  distanceBetween,
  elementAt,
  findNamed,
  parentOf,
  pathOf,
  selfAndAncestors,
  selfAndDescendants,
  visibleElements,
} from "./elements.js";
import { aimAt, clickOn, isClickable } from "./input.js";

const MAX_CONTROLS = 150;
const MAX_CAPTION_LENGTH = 200;
const IMAGE_ADDRESS_TAIL = 40; // The end of an image's address is enough to tell it from others.
const USUAL_DICE_Y = 400; // Until the dice are found, we expect them this far down the window.
const SITE_MENU_SELECTOR = "nav, footer, a[target=_blank]";

/** @type {Element[]} */
let lastListed = [];

/**
 * Click a control, and return whether it could be reached.
 * @param {number} index its place in the latest result of `listControls`
 */
export function pressControl(index) {
  return clickOn(lastListed[index]);
}

/**
 * Describe every visible control, the nearest to the dice first.
 * @param {Element[]} dice the five dice, or nothing until they have been found
 * @param {Element[]} possibleDice the dice if they have been found, or else all that might be dice
 * @param {Record<string, string>} names the text or selector that the user gave for each role
 */
export function listControls(dice, possibleDice, names) {
  const namedRoles = rolesByElement(names);
  // `dice[2]` is the middle die of the five.
  const diceCentre = dice[2] ? centreOf(dice[2]) : { x: innerWidth / 2, y: USUAL_DICE_Y };
  const distanceToDice = (/** @type {Element} */ element) => distanceBetween(centreOf(element), diceCentre);
  const partOfDice = new Set(dice.flatMap((die) => [...selfAndDescendants(die), ...selfAndAncestors(die)]));
  const overDice = new Set(possibleDice.flatMap(elementsCovering));
  // Whatever is on top in the middle counts as a control, since a dialog may close at a tap anywhere.
  const onTop = elementAt(diceCentre);

  lastListed = visibleElements()
    .filter((element) => namedRoles.has(element) || isClickable(element) || element === onTop)
    .filter((element) => !partOfDice.has(element))
    .sort((a, b) => distanceToDice(a) - distanceToDice(b))
    .slice(0, MAX_CONTROLS);
  const containersOfControls = new Set(lastListed.flatMap((element) => selfAndAncestors(parentOf(element))));

  return lastListed.map((element, index) => {
    const caption = captionOf(element).slice(0, MAX_CAPTION_LENGTH);
    const link = element.closest("a")?.href ?? "";
    const linkPath = link.split("/").slice(3); // without the scheme and the host
    const ancestry = selfAndAncestors(element);
    const isMereContainer = containersOfControls.has(element) && !element.matches("a, button");
    return {
      index,
      text: `${caption} ${element.id} ${element.classList[0] ?? ""} ${linkPath}`,
      traits: traitsOf(element, caption),
      named_role: namedRoles.get(element) ?? "",
      distance: distanceToDice(element),
      is_button: isClickable(element) && !isMereContainer,
      in_site_menu: link !== "" && ancestry.some((outer) => outer.matches(SITE_MENU_SELECTOR)),
      covers_dice: ancestry.some((outer) => overDice.has(outer)),
      pressable: isPressable(element),
    };
  });
}

/** @param {Record<string, string>} names */
function rolesByElement(names) {
  /** @type {Map<Element, string>} */
  const roles = new Map();
  for (const [role, name] of Object.entries(names)) {
    for (const element of findNamed(name)) roles.set(element, role);
  }
  return roles;
}

/**
 * Return whether a click would reach an element, leaving the page scrolled as it was.
 * @param {Element} element
 */
function isPressable(element) {
  const scrollPosition = { left: scrollX, top: scrollY };
  const hit = aimAt(element);
  scrollTo({ ...scrollPosition, behavior: "instant" });
  return hit !== null;
}

/**
 * Return what lies over the middle of a die, with those of its ancestors that do not also hold the die.
 * For a dialog, that takes in the dialog's outermost element.
 * @param {Element} die
 */
function elementsCovering(die) {
  const onTop = selfAndAncestors(elementAt(centreOf(die)));
  if (onTop.includes(die)) return [];
  const holdsDie = selfAndAncestors(die);
  return onTop.filter((element) => !holdsDie.includes(element));
}

/**
 * List the traits by which a control can be recognised later, even when some of them have changed.
 * `controls.py` relies on the caption's first word being the last trait.
 * @param {Element} element
 * @param {string} caption
 */
function traitsOf(element, caption) {
  const path = pathOf(element).split("<");
  const images = selfAndDescendants(element).map((part) =>
    part.getAttribute("src")?.slice(-IMAGE_ADDRESS_TAIL),
  );
  return [
    `id ${element.id}`,
    `class ${element.getAttribute("class")}`,
    `first class ${element.classList[0]}`,
    `parent's class ${parentOf(element)?.classList[0]}`,
    `path ${path}`,
    `end of path ${path.slice(0, 2)}`,
    `link and images ${element.getAttribute("href")} ${images.join("")}`,
    `letters ${caption.replace(/\P{L}/gu, "")}`,
    `first word ${caption.match(/\p{L}+/u)}`,
  ];
}
