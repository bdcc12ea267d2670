// The page's one modal dialog, and the form fields that go in it.

import { button, byId, div, element } from "./elements.js";

/** @import { Child } from "./elements.js" */

export const DIALOG = /** @type {HTMLDialogElement} */ (byId("dialog"));

const WHOLE_NUMBER_FORMS = [
  String.raw`\d{1,15}`, // 10000
  String.raw`\d{1,3}([,. ]\d{3}){1,4}`, // 10,000 or 10.000 or 10 000
  String.raw`\d{1,6}([,.]\d{1,2})? ?[kKmMbB]`, // 10k or 1.5M
];

/** @type {Record<string, number>} */
const SUFFIX_MULTIPLIERS = { k: 1e3, m: 1e6, b: 1e9 };

/**
 * Show a form in the dialog, with a Close button and a submit button. Only its body ever scrolls.
 * @param {object} form
 * @param {string} form.title
 * @param {Child[]} form.body
 * @param {string} form.submitLabel
 * @param {() => void} form.onSubmit Runs if the fields are valid. The dialog stays open unless it closes it.
 */
export function openDialog({ title, body, submitLabel, onSubmit }) {
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  const heading = element("h2", { id: "dialog-title" }, title);
  const buttons = div(
    "actions",
    button("close", "", () => DIALOG.close(), "Close"),
    element("button", { id: "submit", class: "primary" }, submitLabel),
  );
  DIALOG.replaceChildren(
    element("form", { onsubmit: submit }, heading, div("dialog-body", ...body), buttons),
  );
  DIALOG.showModal();
}

/** @param {string} label @param {HTMLElement} control */
export const labelledField = (label, control) => element("label", {}, label, control);

/**
 * Return a text field that accepts a whole number in any of the `WHOLE_NUMBER_FORMS`.
 * @param {string} id @param {number | ""} value @param {string} inputmode The phone's keyboard to show.
 */
export function numberInput(id, value, inputmode = "text") {
  const pattern = String.raw`\s*(${WHOLE_NUMBER_FORMS.join("|")})\s*`;
  const title = "A whole number, such as 10000 or 10k";
  return element("input", { id, value, pattern, inputmode, required: true, autocomplete: "off", title });
}

/**
 * Return the number in a field that `numberInput` made.
 * @param {HTMLInputElement} input
 */
export function readNumber({ value }) {
  const multiplier = SUFFIX_MULTIPLIERS[value.trim().slice(-1).toLowerCase()];
  // Before a suffix, a comma or a full stop is a decimal point. Otherwise it separates thousands.
  if (multiplier) return Math.round(parseFloat(value.replace(",", ".")) * multiplier);
  return Number(value.replace(/\D/g, ""));
}
