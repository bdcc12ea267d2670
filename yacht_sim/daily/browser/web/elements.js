// Finding and reading the page's elements as a player sees them.
//
// Web components hide their contents in shadow roots, where the DOM's usual methods do not look.
// The functions here look inside them too.

import { roots } from "./changes.js";

/**
 * Return the element that this one is displayed in.
 * @param {Element} element
 */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * Return the element, its parent, and so on up to the top of the page.
 * @param {Element | null} element
 * @returns {Element[]}
 */
export function selfAndAncestors(element) {
  return element ? [element, ...selfAndAncestors(parentOf(element))] : [];
}

/**
 * Return the element and everything inside it, in document order.
 * @param {Element} element
 * @returns {Element[]}
 */
export function selfAndDescendants(element) {
  // The browser's own search is far quicker, and is enough unless the page has shadow roots.
  if (roots.length === 1) return [element, ...element.querySelectorAll("*")];
  const children = [...(element.shadowRoot?.children ?? []), ...element.children];
  return [element, ...children.flatMap(selfAndDescendants)];
}

/** @param {Element} element */
export function isVisible(element) {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function visibleElements() {
  return document.body ? selfAndDescendants(document.body).filter(isVisible) : [];
}

/**
 * Return the text that is directly in an element, with a space in place of each child element.
 * @param {Element} element
 */
export function ownText(element) {
  if (element instanceof HTMLInputElement) return /checkbox|radio/.test(element.type) ? "" : element.value;
  if (element.localName === "style" || element.localName === "script") return "";
  if (!element.firstChild && !element.shadowRoot) return "";
  let text = "";
  for (const node of [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element) text += " ";
  }
  return text.normalize("NFKC").trim(); // NFKC turns forms such as "３" and "③" into a plain "3".
}

/**
 * Return all that an element and its descendants say, to the eye or to a screen reader.
 * @param {Element} element
 */
export function captionOf(element) {
  const texts = selfAndDescendants(element).flatMap((part) => [
    ownText(part),
    part.getAttribute("aria-label"),
    part.getAttribute("title"),
    part.getAttribute("alt"),
  ]);
  return texts.filter(Boolean).join(" ");
}

/**
 * Return where an element is in the page's tree, from the inside out.
 * For example, "button1<div0<body0<html0" is the second button in the first div.
 * @param {Element} element
 */
export function pathOf(element) {
  const steps = selfAndAncestors(element).map((step) => {
    const siblings = [...(step.parentNode?.children ?? [])];
    const withSameTag = siblings.filter((sibling) => sibling.tagName === step.tagName);
    return `${step.localName}${withSameTag.indexOf(step)}`;
  });
  return steps.join("<");
}

/**
 * Return the visible elements that a user means by a name, which is a CSS selector or else some text.
 * @param {string | undefined} name
 */
export function findNamed(name) {
  if (!name) return [];
  const selector = `:is(${name})`;
  if (CSS.supports(`selector(${selector})`)) {
    const selected = findVisible(selector);
    if (selected.length) return selected;
  }
  // Of the innermost elements that contain the text, take the one that says least besides.
  const wanted = ignoreCaseAndSpaces(name);
  const matches = visibleElements().filter((element) =>
    ignoreCaseAndSpaces(captionOf(element)).includes(wanted),
  );
  const innermost = matches.filter((element) => !matches.some((other) => parentOf(other) === element));
  return innermost.sort((a, b) => captionOf(a).length - captionOf(b).length).slice(0, 1);
}

/** @param {string} text */
function ignoreCaseAndSpaces(text) {
  return text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
}

/** @typedef {{x: number, y: number}} Point in pixels from the top left of the window */

/**
 * @param {Element} element
 * @returns {Point}
 */
export function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distanceBetween(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Return the innermost element that is on top at a point.
 * @param {Point} point
 * @param {Document | ShadowRoot} root
 * @returns {Element | null}
 */
export function elementAt(point, root = document) {
  let element = root.elementFromPoint(point.x, point.y);
  if (element && isEdgeOn(element)) {
    element = root.elementsFromPoint(point.x, point.y).find((lower) => !isEdgeOn(lower)) ?? null;
  }
  // A shadow root can answer with an element outside itself, and following that would never end.
  if (element?.shadowRoot && element.shadowRoot !== root && element.getRootNode() === root) {
    return elementAt(point, element.shadowRoot) ?? element;
  }
  return element;
}

/**
 * Return the visible elements that match a CSS selector.
 * @param {string} selector
 */
export function findVisible(selector) {
  return roots.flatMap((root) => [...root.querySelectorAll(selector)]).filter(isVisible);
}

/**
 * Return whether an element is turned so that only its edge shows, as the sides of a 3D die are.
 * The browser can report such an element as lying over a point that is far away from it.
 * @param {Element} element
 */
function isEdgeOn(element) {
  const { width, height } = element.getBoundingClientRect();
  return element instanceof HTMLElement && Math.min(width, height) < 1 && element.offsetHeight > 1;
}
