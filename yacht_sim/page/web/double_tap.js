// Ignores the second tap of a double tap, which would land on whatever the first tap had just drawn.
//
// A button with the class "repeats" is meant to be tapped quickly: two taps on a face enter two dice, and
// two on Undo take back two steps. After it a second tap counts, unless the screen has shifted and put
// some other kind of button under the finger.

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;

/** @type {{time: number, x: number, y: number, target: Element} | null} */
let lastTap = null;

/**
 * Stop a click that comes soon after another in the same spot. Listen with this in the capture phase.
 * @param {MouseEvent} event
 */
export function ignoreDoubleTap(event) {
  const { timeStamp: time, clientX: x, clientY: y, target } = event;
  const isFromPointer = event.detail > 0; // It is 0 for a click that a key or a script has made.
  if (!isFromPointer || !(target instanceof Element) || target.matches("input, textarea, select")) return;

  const isSecondTap =
    lastTap !== null &&
    time - lastTap.time < DOUBLE_TAP_MS &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP_PIXELS &&
    !isDeliberateRepeat(lastTap.target, target);
  if (isSecondTap) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastTap = { time, x, y, target };
  }
}

/**
 * Return whether two taps were on the same button that repeats, or on two keys of the keypad.
 * @param {Element} first @param {Element} second
 */
function isDeliberateRepeat(first, second) {
  const repeating = first.closest(".repeats");
  if (!repeating) return false;
  if (repeating.matches(".key")) return second.closest(".key") !== null;
  // The screen is drawn anew after each tap, so the same button is another element with the same id.
  return second.closest("button")?.id === repeating.id;
}
