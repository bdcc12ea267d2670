// Ignores the second tap of a double tap, which would land on whatever the first tap had just drawn.
//
// A button with the class "repeats" is exempt, so that two quick taps on one face enter two dice.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;

/** @type {{time: number, x: number, y: number} | null} */
let firstTap = null;

/**
 * Stop a click that comes soon after another in the same spot. Listen with this in the capture phase.
 * @param {MouseEvent} event
 */
export function ignoreDoubleTap(event) {
  const { timeStamp: time, clientX: x, clientY: y, target } = event;
  const isFromPointer = event.detail > 0; // It is 0 for a click that a key or a script has made.
  if (!isFromPointer || !(target instanceof Element) || target.matches("input, textarea, select")) return;

  const isSecondTap =
    firstTap !== null &&
    time - firstTap.time < DOUBLE_TAP_MS &&
    Math.hypot(x - firstTap.x, y - firstTap.y) < DOUBLE_TAP_PIXELS;
  if (isSecondTap) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    firstTap = target.closest(".repeats") ? null : { time, x, y };
  }
}
