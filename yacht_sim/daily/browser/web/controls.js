// Listing the page's controls: its buttons, its links and whatever else might react to a press.
//
// This file runs inside a saved copy of the game. It reports facts about each control, and finds a control
// again after the page has been redrawn. `controls.py` has the class `Control`, with the same fields, and
// decides which to press.

import { digest } from "./digest.js";
import {
  captionOf,
  centreOf,
  distanceBetween,
  elementAt,
  findNamed,
  findVisible,
  parentOf,
  pathOf,
  selfAndAncestors,
  selfAndDescendants,
  visibleElements,
} from "./elements.js";
import { aimAt, isClickable, WINDOW_CORNER } from "./input.js";

const MAX_CONTROLS = 150;
const MAX_CAPTION_LENGTH = 200;
const IMAGE_ADDRESS_TAIL = 40; // The end of an image's address is enough to tell it from others.
const USUAL_DICE_Y = 400; // Until the dice are found, we expect them this far down the window.
const SITE_MENU_SELECTOR = "nav, footer, a[target=_blank]";

const MIN_SIMILARITY = 0.5; // the share of its traits that a control must still have, to be found again

/** @typedef {{tag: string, traits: string[], named_role: string}} KnownControl */

/**
 * Return the element that best matches a control seen earlier, or null if that cannot be pressed.
 * Only elements with the control's tag are looked at, which is far quicker than listing every control.
 * @param {KnownControl} known
 * @param {Element[]} dice
 * @param {Record<string, string>} names the text or selector that the user gave for each role
 */
export function findAgain(known, dice, names) {
  const named = findNamed(names[known.named_role]);
  const partOfDice = partsOf(dice);
  const candidates = (named.length ? named : findVisible(CSS.escape(known.tag))).filter(
    (element) => !partOfDice.has(element) && (named.length || mayBeKnownControl(element, known)),
  );
  let best = null;
  let bestSimilarity = 0;
  for (const element of candidates) {
    const traits = traitsOf(element);
    const similarity = traits.filter((trait) => known.traits.includes(trait)).length / traits.length;
    if (similarity > bestSimilarity) {
      best = { element, traits };
      bestSimilarity = similarity;
    }
  }
  return best && bestSimilarity >= MIN_SIMILARITY && isPressable(best.element) ? best : null;
}

/**
 * A backdrop shows no sign of being clickable, so an element in the known control's place counts too.
 * @param {Element} element
 * @param {KnownControl} known
 */
function mayBeKnownControl(element, known) {
  return isClickable(element) || known.traits.includes(pathTrait(element));
}

/** @param {Element[]} dice */
function partsOf(dice) {
  return new Set(dice.flatMap((die) => [...selfAndDescendants(die), ...selfAndAncestors(die)]));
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
  const partOfDice = partsOf(dice);
  const overDice = new Set(possibleDice.flatMap(elementsCovering));
  // A dialog may close at a tap anywhere on it, or on its backdrop. So whatever is on top in the middle
  // counts as a control, and so does whatever reaches from over the dice into the window's corner.
  const inCorner = elementAt(WINDOW_CORNER);
  const onTop = [elementAt(diceCentre), inCorner && overDice.has(inCorner) ? inCorner : null];

  const listed = visibleElements()
    .filter((element) => namedRoles.has(element) || isClickable(element) || onTop.includes(element))
    .filter((element) => !partOfDice.has(element))
    .sort((a, b) => distanceToDice(a) - distanceToDice(b))
    .slice(0, MAX_CONTROLS);
  const containersOfControls = new Set(listed.flatMap((element) => selfAndAncestors(parentOf(element))));

  return listed.map((element) => {
    const caption = shortCaptionOf(element);
    const link = element.closest("a")?.href ?? "";
    const linkPath = link.split("/").slice(3); // without the scheme and the host
    const ancestry = selfAndAncestors(element);
    const isMereContainer = containersOfControls.has(element) && !element.matches("a, button");
    return {
      tag: element.localName,
      text: `${caption} ${element.id} ${element.classList[0] ?? ""} ${linkPath}`,
      traits: traitsOf(element),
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
 */
function traitsOf(element) {
  const caption = shortCaptionOf(element);
  const path = pathOf(element).split("<");
  const images = selfAndDescendants(element).map((part) =>
    part.getAttribute("src")?.slice(-IMAGE_ADDRESS_TAIL),
  );
  const traits = [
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
  return traits.map(digest);
}

/** @param {Element} element */
function pathTrait(element) {
  return digest(`path ${pathOf(element).split("<")}`);
}

/** @param {Element} element */
function shortCaptionOf(element) {
  return captionOf(element).slice(0, MAX_CAPTION_LENGTH);
}
