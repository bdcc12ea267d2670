// Lets a keyboard do what a thumb does. Each key clicks a button of the present screen:
//
//   a digit     enters a die or a relic; after K, or if neither is awaited, it keeps a die with that face
//   K           releases all the dice, so that a keep can be typed
//   Enter       presses the highlighted button or, after the Tab key, the button in focus
//   Backspace   undoes
//
// Keys that are typed while the solver is busy wait in a queue, because one that was dropped would
// shift every die after it.

import { byId, firstMatch } from "./elements.js";
import { DIALOG } from "./forms.js";
import { KEEP_NONE } from "./masks.js";
import { continueInteraction, memory } from "./store.js";

const SHORTCUT_KEYS = /^([\dkK]|Enter|Backspace)$/;
const KEYS_THAT_MUST_NOT_REPEAT = /^(\d|Enter|Backspace)$/;

/**
 * The keys that are still to be handled, each with the tab that was showing when it was typed.
 * @type {{key: string, tab: string}[]}
 */
const keyQueue = [];

// A click leaves the focus on its button, but the player does not mean Enter to press that one again.
let focusCameByPointer = false;

export function onPointerDown() {
  focusCameByPointer = true;
}

/** @param {KeyboardEvent} event */
export function onKeyDown(event) {
  const { key, target } = event;
  if (key === "Tab") focusCameByPointer = false;
  if (DIALOG.open) return;
  if (event.repeat && KEYS_THAT_MUST_NOT_REPEAT.test(key)) {
    event.preventDefault();
    return;
  }
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (hasModifier || target instanceof HTMLSelectElement || !SHORTCUT_KEYS.test(key)) return;
  // Enter presses a button that the keyboard has moved to as usual, unless earlier keys are waiting.
  const isOnChosenButton = target instanceof HTMLButtonElement && !focusCameByPointer;
  if (key === "Enter" && isOnChosenButton && keyQueue.length === 0) return;
  event.preventDefault();
  keyQueue.push({ key, tab: memory.tab });
  handleQueuedKeys();
}

/** Handle the waiting keys until the solver is busy again. Keys meant for another tab are dropped. */
export function handleQueuedKeys() {
  while (byId("busy").hidden) {
    const typed = keyQueue.shift();
    if (!typed) return;
    if (typed.tab === memory.tab) handleKey(typed.key);
  }
}

/** @param {string} key */
function handleKey(key) {
  if (key.toLowerCase() === "k") {
    const canKeepDice = document.querySelector("main .slot[aria-pressed]") !== null;
    if (canKeepDice) continueInteraction({ picked: KEEP_NONE });
    return;
  }
  const control = firstMatch(selectorsForKey(key));
  if (!control) return;
  // With no button in focus, the next Enter takes the advice.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  control.click();
}

/**
 * Return selectors for the buttons that a key can press, in order of preference.
 * @param {string} key
 */
function selectorsForKey(key) {
  if (key === "Backspace") return ["main #undo"];
  if (key === "Enter") return ["main .actions .primary"];
  // A "slot" is the button round one of the five dice. Once a keep is being picked, digits only add to it.
  const unkeptDie = `main .slot[aria-pressed=false]:has([aria-label="${key}"])`;
  if (memory.picked !== null && memory.fixing === null) return [unkeptDie];
  return [`main #face-${key}`, `main #relic-${key}`, unkeptDie];
}
