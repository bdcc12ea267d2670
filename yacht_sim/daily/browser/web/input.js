// Acting on the page as a player would: telling what can be clicked, clicking it, and filling in fields.

import { roots } from "./changes.js";
import { elementAt, parentOf, selfAndAncestors } from "./elements.js";

const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]; // in the order sent
const CLICKABLE_SELECTOR = `a[href], button, summary, label, input[type=button], input[type=submit],
  input[type=image], [role=button], [role=link], [role=switch], [tabindex="0"]`;
const DISABLED_SELECTOR = ':disabled, [inert], [aria-disabled="true"]';

export const WINDOW_CORNER = { x: 2, y: 2 };

/** @type {WeakSet<EventTarget>} */
const hasClickListener = new WeakSet();

/**
 * Record which elements listen for clicks, since the DOM has no way to ask.
 * This must be called before the page's own scripts run.
 */
export function interceptListeners() {
  const { addEventListener, removeEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, listener, options) {
    if (CLICK_EVENTS.includes(type) && this instanceof Element) hasClickListener.add(this);
    addEventListener.call(this, standardEventName(type), listener, options);
  };
  EventTarget.prototype.removeEventListener = function (type, listener, options) {
    removeEventListener.call(this, standardEventName(type), listener, options);
  };
}

/**
 * Turn an old name such as "webkitAnimationEnd" into the standard one, "animationend".
 * A listener for the old name gets only the browser's own events, and would miss those of `animations.js`.
 * @param {string} type
 */
function standardEventName(type) {
  return /^webkit\w+End$/.test(type) ? type.slice("webkit".length).toLowerCase() : type;
}

/**
 * Return whether an element shows any sign of reacting to a click.
 * @param {Element} element
 */
export function isClickable(element) {
  return (
    element.matches(CLICKABLE_SELECTOR) ||
    hasClickListener.has(element) ||
    Boolean(Reflect.get(element, "onclick")) ||
    // The cursor is inherited, so only the outermost element that has it counts.
    (hasPointerCursor(element) && !hasPointerCursor(parentOf(element)))
  );
}

/** @param {Element | null} element */
function hasPointerCursor(element) {
  return element !== null && getComputedStyle(element).cursor === "pointer";
}

/**
 * Return the point at which a click on an element would land, and the innermost element there.
 * Return null if it is disabled or covered. This may scroll the page to bring it into view.
 * @param {Element} element
 * @param {number} across how far from its left edge to aim, as a share of its width
 */
export function aimAt(element, across = 0.5) {
  if (selfAndAncestors(element).some((outer) => outer.matches(DISABLED_SELECTOR))) return null;
  const hit = hitTest(element, across);
  if (hit) return hit;
  element.scrollIntoView({ block: "center", behavior: "instant" });
  return hitTest(element, across);
}

/**
 * @param {Element} element
 * @param {number} across
 */
function hitTest(element, across) {
  // A dialog's backdrop reacts only to a click that misses the dialog.
  if (elementAt(WINDOW_CORNER) === element) return { target: element, point: WINDOW_CORNER };
  // A link may run over two lines, and then the middle of its bounding box can miss it.
  const box = element.getClientRects()[0] ?? new DOMRect();
  const point = { x: box.x + across * box.width, y: box.y + box.height / 2 };
  const target = elementAt(point);
  return target && selfAndAncestors(target).includes(element) ? { target, point } : null;
}

/**
 * Send an element the events of a mouse click, and return whether it could be reached.
 * @param {Element | undefined} element
 * @param {number} [across] how far from its left edge to aim, as a share of its width
 */
export function clickOn(element, across) {
  const hit = element && aimAt(element, across);
  if (!hit) return false;
  for (const type of CLICK_EVENTS) {
    const event = new PointerEvent(type, {
      clientX: hit.point.x,
      clientY: hit.point.y,
      buttons: type.endsWith("down") ? 1 : 0,
      detail: 1, // a single click
      pointerId: 1,
      pointerType: "mouse",
      isPrimary: true,
      view: window,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    hit.target.dispatchEvent(event);
  }
  return true;
}

/** Fill in every empty text or number field, since a game may not start without a nickname or an age. */
export function fillEmptyFields() {
  // A framework such as React puts its own setter on a field, and ignores a change made through that.
  const nativeSetValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set;
  for (const field of roots.flatMap((root) => [...root.querySelectorAll("input")])) {
    if (field.value || field.readOnly || !["text", "number"].includes(field.type)) continue;
    nativeSetValue?.call(field, field.type === "text" ? "player" : "21");
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  }
}
