// Finding five things that could be dice, and all that each says of its face.

import {
  centreOf,
  click,
  elementAt,
  family,
  lineage,
  named,
  ownText,
  parentOf,
  pathOf,
  shownElements,
  shows,
  takesPresses,
} from "./elements.js";

/**
 * One element may hold all five dice, as a canvas does. Then a die is its `part` of `parts`.
 * Its `holders` are the elements that hold it and no other die.
 * @typedef {{element: Element, holders: Element[], part: number, parts: number}} Die
 */

const GLYPHS = ["123456", "⚀⚁⚂⚃⚄⚅", "一二三四五六", "❶❷❸❹❺❻"];
const WORDS = /one|two|three|four|five|six/;
const SMALLEST = 18;

/** @param {Element} element */
function sizeOf(element) {
  const { width, height } = element.getBoundingClientRect();
  // The offsets are the same however a die is tilted.
  return element instanceof HTMLElement ? [element.offsetWidth, element.offsetHeight] : [width, height];
}

/**
 * Each five of a kind and a size, by a name that lasts while the page is drawn again.
 * Those that take presses come first, and then the largest. Last is any wide canvas, cut in five.
 * @param {string} [name] by which the user named the dice
 * @returns {Map<string, Die[]>}
 */
export function trays(name) {
  const given = named(name);
  if (given.length === 5) return new Map([["named", inOrder(given)]]);
  const inside = name ? given.flatMap(family).filter(shows) : shownElements();
  const found = fives(inside).sort(
    (one, other) =>
      Number(takesPresses(other[0])) - Number(takesPresses(one[0])) ||
      sizeOf(other[0])[0] - sizeOf(one[0])[0],
  );
  const result = new Map();
  for (const five of new Map(found.map((one) => [one[0], one])).values()) {
    let key = lineage(five[0])
      .map((one) => one.localName)
      .join("<");
    while (result.has(key)) key += "+";
    result.set(key, inOrder(five));
  }
  const strips = inside.filter((one) => one.localName === "canvas" && sizeOf(one)[0] > 2 * sizeOf(one)[1]);
  for (const [at, element] of (given.length === 1 ? given : strips).entries()) {
    const fifths = [0, 1, 2, 3, 4].map((part) => ({ element, holders: [], part, parts: 5 }));
    result.set(`strip ${at}`, fifths);
  }
  return result;
}

/** @param {Element[]} elements */
function fives(elements) {
  /** @type {Map<Element, Record<string, Element[]>>} */
  const kin = new Map();
  for (const element of elements) {
    const [width, height] = sizeOf(element);
    if (Math.min(width, height) < SMALLEST || width > 3 * height || height > 2 * width) continue;
    let tags = element.localName;
    for (const elder of lineage(element).slice(1, 7)) {
      const kinds = kin.get(elder) ?? {};
      kin.set(elder, kinds);
      kinds[tags] = [...(kinds[tags] ?? []), element];
      tags += `<${elder.localName}`;
    }
  }
  return [...kin.values()]
    .flatMap(Object.values)
    .filter((group) => group.length >= 5 && group.length <= 12)
    .map(ofOneSize)
    .filter((group) => group.length === 5 && lieApart(group));
}

/** @param {Element[]} group */
function ofOneSize(group) {
  const middle = group.map(sizeOf).sort((one, other) => one[0] - other[0])[group.length >> 1];
  return group.filter((one) => sizeOf(one).every((side, at) => Math.abs(Math.log(side / middle[at])) < 0.35));
}

/** @param {Element[]} five */
function lieApart(five) {
  const [centres, least] = [five.map(centreOf), 0.6 * Math.min(...sizeOf(five[0]))];
  return centres.every(([x, y], at) =>
    centres.slice(0, at).every(([u, v]) => Math.hypot(x - u, y - v) > least),
  );
}

/**
 * From left to right if each has a column to itself, since kept dice may move to a row of their own.
 * @param {Element[]} five
 */
function inOrder(five) {
  const across = five.toSorted((one, other) => centreOf(one)[0] - centreOf(other)[0]);
  const apart = across
    .slice(1)
    .every((one, at) => centreOf(one)[0] - centreOf(across[at])[0] > 0.7 * sizeOf(one)[0]);
  return (apart ? across : five).map((element) => {
    const shared = new Set(five.filter((other) => other !== element).flatMap(lineage));
    const holders = lineage(parentOf(element)).filter((one) => !shared.has(one));
    return { element, holders, part: 0, parts: 1 };
  });
}

/** @param {Die | undefined} die */
export function tap(die) {
  return die !== undefined && click(die.element, (die.part + 0.5) / die.parts);
}

/**
 * A text that differs whenever the die looks different.
 * @param {Die} die
 */
export function markupOf({ element, holders, part }) {
  const attributes = (/** @type {Element} */ one) => [...one.attributes].map((a) => `${a.name}=${a.value}`);
  const drawing = (/** @type {Element} */ one) =>
    one instanceof HTMLCanvasElement ? one.toDataURL() : Reflect.get(one, "checked");
  const parts = family(element).map((one) => [one.localName, attributes(one), ownText(one), drawing(one)]);
  // A kept die may be marked on what holds it, or only by where it stands.
  return `${part} ${pathOf(element)} ${holders.map(attributes)} ${parts}`;
}

/**
 * Hide whatever floats over the dice, such as a notice, until the page's clock next moves.
 * @param {Die[]} dice
 */
export function uncover(dice) {
  const kin = new Set(dice.flatMap(({ element }) => [...lineage(element), ...family(element)]));
  for (const one of shownElements()) {
    if (kin.has(one) || !/fixed|absolute|sticky/.test(getComputedStyle(one).position)) continue;
    one.animate({ clipPath: ["inset(100%)", "inset(100%)"] }, 60_000);
  }
}

/** @param {Die} die */
export async function describe(die) {
  const { element, part, parts } = die;
  const members = family(element);
  await Promise.allSettled(members.map((one) => one instanceof HTMLImageElement && one.decode()));
  const whole = element.getBoundingClientRect();
  const side = Math.min(whole.width, whole.height);
  const squares = members
    .map((one) => one.getBoundingClientRect())
    .filter(({ width, height }) => Math.abs(width - height) < 0.15 * width && width > 0.45 * side);
  const share = new DOMRect(
    whole.x + (part * whole.width) / parts,
    whole.y,
    whole.width / parts,
    whole.height,
  );
  return {
    // Where its face may be.
    boxes: [...(parts === 1 ? squares.slice(0, 3) : []), share].map((box) => [
      scrollX + box.left,
      scrollY + box.top,
      scrollX + box.right,
      scrollY + box.bottom,
    ]),
    // Neither a slight tilt nor a whole turn changes the face.
    markup: markupOf(die).replace(/-?[\d.]+(?=deg)/g, (angle) =>
      String(((Math.round(Number(angle) / 30) % 12) + 12) % 12),
    ),
    faces: parts === 1 ? { ...written(element), ...labelled(members) } : {},
  };
}

/**
 * The largest numeral on the die; and the one in front, for a cube or a reel that holds all six.
 * @param {Element} element
 */
function written(element) {
  const faceOf = (/** @type {Element} */ one) => {
    const text = ownText(one).replace(/[\p{M}\s]/gu, "");
    return text.length === 1 ? Math.max(...GLYPHS.map((glyphs) => glyphs.indexOf(text))) + 1 : 0;
  };
  const height = (/** @type {Element} */ one) => Number.parseFloat(getComputedStyle(one).fontSize);
  const numerals = family(element).filter((one) => faceOf(one) && shows(one));
  const largest = numerals.filter((one) => numerals.every((other) => height(other) <= height(one)));
  const [x, y] = centreOf(element);
  const front =
    largest.length > 1 ? largest.find((one) => lineage(one).includes(elementAt(x, y) ?? one)) : largest[0];
  return front ? { text: faceOf(front) } : {};
}

/**
 * Each lone digit or number word in an attribute, under a name for where it stands.
 * @param {Element[]} members
 */
function labelled(members) {
  /** @type {Record<string, number>} */
  const faces = {};
  const numbers = new RegExp(`(?<![\\d.])\\d(?!\\.?\\d)|(?<![a-z])(${WORDS.source})(?![a-z])`, "g");
  for (const member of members.slice(0, 4)) {
    for (const { name, value } of [...member.attributes].filter((one) => one.value.length < 200)) {
      for (const [at, [number]] of [...value.toLowerCase().matchAll(numbers)].entries()) {
        const face = Number(number) || WORDS.source.split("|").indexOf(number) + 1;
        if (face >= 1 && face <= 6) faces[`${member.localName} ${name} ${at}`] ??= face;
      }
    }
  }
  return faces;
}
