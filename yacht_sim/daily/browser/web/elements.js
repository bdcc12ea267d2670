// The page's elements as a player meets them: through shadow roots, and only where they show.

import { roots, watch } from "./clock.js";

const PRESSES = /^(click|pointer(down|up)|mouse(down|up))$/;
const NATIVE = "a[href], button, summary, label, input[type=button], input[type=submit], input[type=image]";

/** @type {WeakSet<EventTarget>} */
const listening = new WeakSet();

/** To be called before the page's own scripts run. */
export function noticeElements() {
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (settings) {
    const root = attachShadow.call(this, { ...settings, mode: "open" });
    watch(root);
    return root;
  };
  // The browser passes only its own events to listeners for these old names, and not the clock's.
  const unprefixed = (/** @type {string} */ type) =>
    /^webkit\w+End$/.test(type) ? type.slice(6).toLowerCase() : type;
  const { addEventListener, removeEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, listener, settings) {
    if (PRESSES.test(type) && this instanceof Element) listening.add(this);
    addEventListener.call(this, unprefixed(type), listener, settings);
  };
  EventTarget.prototype.removeEventListener = function (type, listener, settings) {
    removeEventListener.call(this, unprefixed(type), listener, settings);
  };
}

/** @param {Element} element */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/**
 * It, its parent, and so on up.
 * @param {Element | null} element
 * @returns {Element[]}
 */
export function lineage(element) {
  return element ? [element, ...lineage(parentOf(element))] : [];
}

/**
 * It and all that it holds.
 * @param {Element} element
 * @returns {Element[]}
 */
export function family(element) {
  return [element, ...[...(element.shadowRoot?.children ?? []), ...element.children].flatMap(family)];
}

/** @param {Element} element */
export function shows(element) {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function shownElements() {
  return document.body ? family(document.body).filter(shows) : [];
}

/** @param {Element} element */
export function ownText(element) {
  if (element instanceof HTMLInputElement) return /checkbox|radio/.test(element.type) ? "" : element.value;
  if (element.matches("style, script")) return "";
  const nodes = [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes];
  const texts = nodes.map((node) => (node instanceof Text ? node.data : node instanceof Element ? " " : ""));
  return texts.join("").normalize("NFKC").trim();
}

/**
 * All that it says, to the eye or to a screen reader.
 * @param {Element} element
 */
export function caption(element) {
  const labels = (/** @type {Element} */ one) =>
    ["aria-label", "title", "alt"].map((a) => one.getAttribute(a));
  return family(element)
    .flatMap((one) => [ownText(one), ...labels(one)])
    .filter(Boolean)
    .join(" ");
}

/**
 * Where it stands in the page, by tags and their order.
 * @param {Element} element
 */
export function pathOf(element) {
  const step = (/** @type {Element} */ one) =>
    one.localName +
    [...(one.parentNode?.children ?? [])].filter((s) => s.tagName === one.tagName).indexOf(one);
  return lineage(element).map(step).join("<");
}

/** @param {Element} element */
export function takesPresses(element) {
  const pointer = (/** @type {Element | null} */ one) => one && getComputedStyle(one).cursor === "pointer";
  return Boolean(
    element.matches(`${NATIVE}, [role=button], [role=link], [role=switch], [tabindex="0"]`) ||
      listening.has(element) ||
      Reflect.get(element, "onclick") ||
      (pointer(element) && !pointer(parentOf(element))),
  );
}

/**
 * What a user means by a selector or, failing that, by some text.
 * @param {string | undefined} name
 */
export function named(name) {
  if (!name) return [];
  if (CSS.supports(`selector(:is(${name}))`)) {
    const selected = roots.flatMap((root) => [...root.querySelectorAll(`:is(${name})`)]).filter(shows);
    if (selected.length) return selected;
  }
  const fold = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const saying = shownElements().filter((one) => fold(caption(one)).includes(fold(name)));
  const innermost = saying.filter((one) => !saying.some((other) => parentOf(other) === one));
  return innermost.sort((one, other) => caption(one).length - caption(other).length).slice(0, 1);
}

/**
 * @param {Element} element
 * @returns {[number, number]}
 */
export function centreOf(element) {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** A game may not start without a nickname. */
export function fillBlanks() {
  const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set;
  for (const field of roots.flatMap((root) => [...root.querySelectorAll("input")])) {
    if (field.value || field.readOnly || !["text", "number"].includes(field.type)) continue;
    setValue?.call(field, field.type === "text" ? "player" : "21"); // past a framework's own setter
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  }
}

/**
 * The innermost element at a point of the window.
 * @param {number} x
 * @param {number} y
 * @param {Document | ShadowRoot} root
 * @returns {Element | null}
 */
export function elementAt(x, y, root = document) {
  const element = root.elementFromPoint(x, y);
  const inner = element?.shadowRoot;
  return inner && inner !== root && element.getRootNode() === root
    ? (elementAt(x, y, inner) ?? element)
    : element;
}

/**
 * Where a finger would land on it, and on what; or nothing if it is covered or disabled.
 * @param {Element} element
 * @param {number} across as a share of its width
 */
export function touch(element, across = 0.5) {
  if (lineage(element).some((one) => one.matches(':disabled, [inert], [aria-disabled="true"]'))) return null;
  for (const scrolled of [false, true]) {
    if (scrolled) element.scrollIntoView({ block: "center", behavior: "instant" });
    const box = element.getClientRects()[0] ?? new DOMRect(); // a link may run over two lines
    const [clientX, clientY] = [box.x + across * box.width, box.y + box.height / 2];
    const target = elementAt(clientX, clientY);
    if (target && lineage(target).includes(element)) return { target, clientX, clientY };
  }
  return null;
}

/**
 * Whether it could be pressed.
 * @param {Element | undefined} element
 * @param {number} [across]
 */
export function click(element, across) {
  const { target, ...point } = (element && touch(element, across)) ?? {};
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const mouse = { pointerId: 1, pointerType: "mouse", isPrimary: true, detail: 1, view: window };
    const travel = {
      bubbles: true,
      cancelable: true,
      composed: true,
      buttons: Number(type.endsWith("down")),
    };
    target?.dispatchEvent(new PointerEvent(type, { ...point, ...mouse, ...travel }));
  }
  return Boolean(target);
}
