// Builds DOM elements. Text always goes in as text, never as markup, so it needs no escaping.

/**
 * A child that is null or undefined is left out, so an optional part can be passed as it is.
 * @typedef {Node | string | null | undefined} Child
 */

/**
 * Return a new element.
 *
 * An attribute such as `onclick` whose value is a function becomes an event listener. One that is
 * null, undefined, false or "" is left out, except that an ARIA attribute can be "false".
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: Event) => void) | null | undefined>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const created = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === "") continue;
    if (typeof value === "function") created.addEventListener(name.slice("on".length), value);
    else if (value !== false || name.startsWith("aria-")) created.setAttribute(name, String(value));
  }
  created.append(...children.filter((child) => child !== null && child !== undefined));
  return created;
}

/** @param {string} className @param {Child[]} children */
export const div = (className, ...children) => element("div", { class: className }, ...children);

/** @param {string} className @param {Child[]} children */
export const span = (className, ...children) => element("span", { class: className }, ...children);

/** @param {string} className @param {string} text */
export const paragraph = (className, text) => element("p", { class: className }, text);

/** @param {string} text */
export const strong = (text) => element("strong", {}, text);

/**
 * Return a button.
 * @param {string} id This lets the button get the focus back after the screen is redrawn.
 * @param {string} className
 * @param {(() => void) | null} onClick If null, the button is disabled.
 * @param {Child[]} children
 */
export function button(id, className, onClick, ...children) {
  const attributes = { id, type: "button", class: className, onclick: onClick, disabled: !onClick };
  return element("button", attributes, ...children);
}

/**
 * Return a description list.
 * @param {string} className @param {Record<string, string>} valueOfTerm
 */
export function descriptionList(className, valueOfTerm) {
  const rows = Object.entries(valueOfTerm).map(([term, value]) => {
    return div("", element("dt", {}, term), element("dd", {}, value));
  });
  return element("dl", { class: className }, ...rows);
}

/**
 * Return an element that is known to be in the document.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Return an element for the first of `selectors` that matches anything, or null if none does.
 * @param {string[]} selectors
 */
export function firstMatch(selectors) {
  for (const selector of selectors) {
    const match = document.querySelector(selector);
    if (match instanceof HTMLElement) return match;
  }
  return null;
}
