// Tapping a die, and reporting every clue to its face. `dice_reader.py` decides which clue to trust.

import { digest } from "./digest.js";
import {
  centreOf,
  elementAt,
  isVisible,
  ownText,
  pathOf,
  selfAndAncestors,
  selfAndDescendants,
  visibleElements,
} from "./elements.js";
import { clickOn } from "./input.js";

/** @import { Die } from "./dice_groups.js" */

const FACE_CHARACTERS = ["123456", "⚀⚁⚂⚃⚄⚅", "一二三四五六", "❶❷❸❹❺❻"];
const FACE_WORDS = ["one", "two", "three", "four", "five", "six"];
// This matches a digit that is not part of a longer number, or one of the words standing alone.
const LONE_NUMBER = new RegExp(`(?<![\\d.])\\d(?!\\.?\\d)|(?<![a-z])(${FACE_WORDS.join("|")})(?![a-z])`, "g");
const MAX_ELEMENTS_WITH_CLUES = 4; // Only a die's outer elements are searched for a telling attribute.
const MAX_ATTRIBUTE_LENGTH = 200; // A longer one is a drawing or an embedded image.

const MAX_FACE_BOXES = 3;
const SQUARE_TOLERANCE = 0.15; // how far a face's height may differ from its width, as a share of that
const MIN_FACE_SHARE = 0.45; // how much of the die's shorter side a face must span
const ANGLE_STEP_DEGREES = 30;
const HIDE_OVERLAYS_MS = 60_000; // longer than any screenshot takes
const THUMBNAIL_PIXELS = 40; // Pips and a kept die's outline still show at this size.

/** @type {OffscreenCanvasRenderingContext2D | null} */
let thumbnailPen = null;

/**
 * Click the middle of a die, and return whether it could be reached.
 * @param {Die | undefined} die
 */
export function tapDie(die) {
  return die !== undefined && clickOn(die.element, (die.slice + 0.5) / die.sliceCount);
}

/**
 * Report on a die. `markup` identifies how it looks, `boxes` say where in the page to count its
 * pips, and `faces` gives the face that each text or attribute suggests.
 * @param {Die} die
 */
export async function describeDie(die) {
  const images = selfAndDescendants(die.element).filter((part) => part instanceof HTMLImageElement);
  await Promise.allSettled(images.map((image) => image.decode()));
  const isWholeElement = die.sliceCount === 1;
  return {
    markup: digest(roundAngles(markupOf(die))),
    boxes: faceBoxes(die).map(toPageEdges),
    faces: isWholeElement ? { ...faceFromText(die.element), ...facesFromAttributes(die.element) } : {},
  };
}

/**
 * Return a text that differs whenever the die looks different.
 * @param {Die} die
 */
export function markupOf({ element, wrappers, slice, sliceCount }) {
  const contents = selfAndDescendants(element).map((part) => [
    part.localName,
    attributesOf(part),
    ownText(part),
    part instanceof HTMLCanvasElement ? thumbnailOf(part, slice, sliceCount) : Reflect.get(part, "checked"),
  ]);
  // That a die is kept may show only on its wrappers, or only in where it stands.
  return `${slice} ${pathOf(element)} ${wrappers.map(attributesOf)} ${contents}`;
}

/**
 * Return a small copy of what is drawn on one slice of a canvas, as text.
 * @param {HTMLCanvasElement} canvas
 * @param {number} slice
 * @param {number} sliceCount
 */
function thumbnailOf(canvas, slice, sliceCount) {
  const side = THUMBNAIL_PIXELS;
  thumbnailPen ??= new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  if (!thumbnailPen || !canvas.width || !canvas.height) return "";
  const width = canvas.width / sliceCount;
  thumbnailPen.clearRect(0, 0, side, side);
  thumbnailPen.drawImage(canvas, slice * width, 0, width, canvas.height, 0, 0, side, side);
  return String.fromCharCode(...new Uint16Array(thumbnailPen.getImageData(0, 0, side, side).data.buffer));
}

/**
 * Hide whatever floats over the page, such as a notice, so that a screenshot shows the dice.
 * The hiding is an animation, so it changes no markup, and it ends when the clock is next advanced.
 * @param {Die[]} dice
 */
export function hideOverlays(dice) {
  const partOfDice = new Set(
    dice.flatMap(({ element }) => [...selfAndAncestors(element), ...selfAndDescendants(element)]),
  );
  for (const element of visibleElements()) {
    if (!partOfDice.has(element) && /fixed|absolute|sticky/.test(getComputedStyle(element).position)) {
      element.animate({ clipPath: ["inset(100%)", "inset(100%)"] }, HIDE_OVERLAYS_MS);
    }
  }
}

/** @param {Element} element */
function attributesOf(element) {
  return [...element.attributes].map(({ name, value }) => `${name}=${value}`);
}

/**
 * Round the angles in some markup, since neither a slight tilt nor a whole turn changes a die's face.
 * @param {string} markup
 */
function roundAngles(markup) {
  const stepsPerTurn = 360 / ANGLE_STEP_DEGREES;
  return markup.replace(/-?[\d.]+(?=deg)/g, (degrees) => {
    const steps = Math.round(Number(degrees) / ANGLE_STEP_DEGREES) % stepsPerTurn;
    return String(steps < 0 ? steps + stepsPerTurn : steps);
  });
}

/**
 * Return the rectangles in which a die's face may be drawn: its large square parts, and then all of it.
 * @param {Die} die
 */
function faceBoxes({ element, slice, sliceCount }) {
  const whole = element.getBoundingClientRect();
  if (sliceCount > 1) {
    const sliceWidth = whole.width / sliceCount;
    return [new DOMRect(whole.x + slice * sliceWidth, whole.y, sliceWidth, whole.height)];
  }
  const minWidth = MIN_FACE_SHARE * Math.min(whole.width, whole.height);
  const squares = selfAndDescendants(element)
    .map((part) => part.getBoundingClientRect())
    .filter(({ width, height }) => width > minWidth && Math.abs(width - height) < SQUARE_TOLERANCE * width);
  return [...squares.slice(0, MAX_FACE_BOXES), whole];
}

/**
 * Turn a rectangle of the window into its left, top, right and bottom in the whole page.
 * @param {DOMRect} box
 */
function toPageEdges(box) {
  return [scrollX + box.left, scrollY + box.top, scrollX + box.right, scrollY + box.bottom];
}

/**
 * Return `{text: face}` for the largest numeral or glyph on a die, or `{}` if there is none.
 * @param {Element} die
 */
function faceFromText(die) {
  const fontSize = (/** @type {Element} */ part) => Number.parseFloat(getComputedStyle(part).fontSize);
  const numerals = selfAndDescendants(die).filter((part) => faceWrittenIn(part) && isVisible(part));
  const largestSize = Math.max(...numerals.map(fontSize));
  let largest = numerals.filter((numeral) => fontSize(numeral) === largestSize);
  if (largest.length > 1) {
    // A cube or a reel holds all six numerals, and the face is the one in front.
    const inFront = elementAt(centreOf(die));
    if (inFront) largest = largest.filter((numeral) => selfAndAncestors(numeral).includes(inFront));
  }
  return largest.length ? { text: faceWrittenIn(largest[0]) } : {};
}

/**
 * Return the face that an element's own text stands for, or 0 if it stands for none.
 * @param {Element} element
 */
function faceWrittenIn(element) {
  const text = ownText(element).replace(/[\p{M}\s]/gu, ""); // A glyph may carry a variation selector.
  if (text.length !== 1) return 0;
  const characters = FACE_CHARACTERS.find((set) => set.includes(text));
  return characters ? characters.indexOf(text) + 1 : 0;
}

/**
 * Return each number from 1 to 6 in a die's attributes, under a key that says where it stands.
 * For example, `<img alt="Die 2 shows five">` gives `{"img alt 0": 2, "img alt 1": 5}`.
 * @param {Element} die
 */
function facesFromAttributes(die) {
  /** @type {Record<string, number>} */
  const faces = {};
  for (const part of selfAndDescendants(die).slice(0, MAX_ELEMENTS_WITH_CLUES)) {
    for (const { name, value } of part.attributes) {
      if (value.length >= MAX_ATTRIBUTE_LENGTH) continue;
      const numbers = value.toLowerCase().match(LONE_NUMBER) ?? [];
      for (const [index, number] of numbers.entries()) {
        const face = FACE_WORDS.includes(number) ? FACE_WORDS.indexOf(number) + 1 : Number(number);
        if (face >= 1 && face <= 6) faces[`${part.localName} ${name} ${index}`] ??= face;
      }
    }
  }
  return faces;
}
