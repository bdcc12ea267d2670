// The commands that Python can run in a saved game's page.
//
// A call from Python costs far more than the work that it does. So each move of a run is one command,
// which taps and presses, waits for the page, and reports what it then shows.

import { changeCount } from "./changes.js";
import { advanceClock } from "./clock.js";
import { findAgain, listControls } from "./controls.js";
import { describeDie, hideOverlays, markupOf, tapDie } from "./dice.js";
import { findDiceGroups, makeDiceFinder } from "./dice_groups.js";
import { parentOf } from "./elements.js";
import { clickOn, fillEmptyFields } from "./input.js";
import { forgetNotices, readNumbers } from "./numbers.js";

/** @import { KnownControl } from "./controls.js" */
/** @import { Die } from "./dice_groups.js" */

/**
 * What Python has learnt of the page so far.
 * @typedef {object} KnownPage
 * @property {string} diceKey which of the groups of `listDiceGroups` is the dice, or ""
 * @property {KnownControl[]} playControls those of reroll and confirm that have been found
 * @property {KnownControl[]} leadsToPlay controls such as "Start" and "Next stage"
 */

const WAIT_AFTER_TAP_MS = 450; // longer than a page would wait for a double tap

/** @param {Record<string, string>} names the text or selector that the user gave for each role */
export function makeCommands(names) {
  const getDice = makeDiceFinder(names.dice);
  const elementsOfDice = (/** @type {string} */ diceKey) => getDice(diceKey).map((die) => die.element);
  const describeDice = (/** @type {string} */ diceKey) => Promise.all(getDice(diceKey).map(describeDie));

  /**
   * Tap the dice at these positions in turn, and return whether every tap changed how they look.
   * @param {string} diceKey
   * @param {number[]} positions from 1 to 5
   */
  async function tapDice(diceKey, positions) {
    for (const position of positions) {
      const before = markupWithSurroundings(getDice(diceKey));
      if (!tapDie(getDice(diceKey)[position - 1])) return false;
      await advanceClock(WAIT_AFTER_TAP_MS);
      if (markupWithSurroundings(getDice(diceKey)) === before) return false;
    }
    return true;
  }

  /**
   * Press a control that was seen earlier, and return whether it could be pressed.
   * @param {KnownControl} control
   * @param {string} diceKey
   */
  function press(control, diceKey) {
    return clickOn(findAgain(control, elementsOfDice(diceKey), names)?.element);
  }

  /**
   * Let the page come to rest, and report what it shows.
   * @param {KnownPage} known
   * @param {number} waitMs
   */
  async function look({ diceKey, playControls, leadsToPlay }, waitMs) {
    await advanceClock(waitMs);
    const numbers = readNumbers(names);
    const dice = elementsOfDice(diceKey);
    const hasPlayControls = playControls.every((control) => findAgain(control, dice, names));
    // Only during a play does tapping a die keep it, and tapping it again release it.
    const isInPlay = hasPlayControls && dice.length > 0 && (await tapDice(diceKey, [1, 1]));
    if (isInPlay) forgetNotices(); // They were about the play before.
    return {
      numbers,
      dice_in_play: isInPlay ? await describeDice(diceKey) : null,
      // For each of those controls, the traits of what looks most like it now.
      lookalikes: isInPlay
        ? []
        : leadsToPlay.map((control) => findAgain(control, dice, names)?.traits ?? null),
    };
  }

  return {
    describeDice,
    fillEmptyFields,
    look,
    press,
    tapDice,
    listDiceGroups: () => [...findDiceGroups(names.dice).keys()],
    hideOverlays: (/** @type {string} */ diceKey) => hideOverlays(getDice(diceKey)),

    canPress: (/** @type {KnownControl} */ control, /** @type {string} */ diceKey) =>
      findAgain(control, elementsOfDice(diceKey), names) !== null,

    /** @param {string} diceKey "" until the dice have been found */
    listControls(diceKey) {
      const dice = elementsOfDice(diceKey);
      if (dice.length) return listControls(dice, dice, names);
      const everyGroup = [...findDiceGroups(names.dice).values()].flat().map((die) => die.element);
      return listControls(dice, everyGroup, names);
    },

    /**
     * Tap these dice and reroll. Report the dice that come, or the role of the part that did not work.
     * @param {string} diceKey
     * @param {number[]} taps
     * @param {KnownControl} control
     * @param {number} waitMs
     */
    async reroll(diceKey, taps, control, waitMs) {
      if (!(await tapDice(diceKey, taps))) return { failed: "dice" };
      if (!press(control, diceKey)) return { failed: "reroll" };
      await advanceClock(waitMs);
      return { dice: await describeDice(diceKey) };
    },

    /**
     * Press a control and `look`. The report also says whether it could be pressed, and to any effect.
     * @param {KnownControl} control
     * @param {KnownPage} known
     * @param {number} waitMs
     */
    async pressAndLook(control, known, waitMs) {
      const countBefore = changeCount();
      const wasPressed = press(control, known.diceKey);
      const view = await look(known, waitMs);
      return { ...view, was_pressed: wasPressed, has_changed: changeCount() !== countBefore };
    },

    /**
     * Advance the clock, and return how many milliseconds passed before the dice stopped changing.
     * @param {number} maxMs
     * @param {string} diceKey "" not to time any dice
     */
    async advanceClock(maxMs, diceKey) {
      let lastMarkup = "";
      let lastChangeMs = 0;
      await advanceClock(maxMs, (elapsedMs) => {
        if (!diceKey) return;
        const markup = markupOfAll(getDice(diceKey));
        if (markup !== lastMarkup) {
          lastMarkup = markup;
          lastChangeMs = elapsedMs;
        }
      });
      return lastChangeMs;
    },
  };
}

/** @param {Die[]} dice */
function markupOfAll(dice) {
  return dice.map(markupOf).join();
}

/**
 * Return the markup of the dice and of the element that holds them, since a keep may be marked beside a die.
 * @param {Die[]} dice
 */
function markupWithSurroundings(dice) {
  if (dice.length === 0) return "";
  const { element, wrappers } = dice[0];
  const container = parentOf(wrappers.at(-1) ?? element);
  return markupOfAll(dice) + (container?.outerHTML ?? "");
}
