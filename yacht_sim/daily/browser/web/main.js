// The commands that Python can run in a saved game's page, through `Tab.call` in `tab.py`.
//
// Python plays a saved copy of the game in a browser, to see a day's dice. A role, such as "dice" or
// "reroll", names a part of the page that the user may point out by its text or a CSS selector.
//
// `install` runs before any of the game's own scripts. It takes over the page's clock, and puts the
// commands on `window.yachtSim`. They report what the page shows and click where they are told to;
// every decision is made in Python.

import { blockRepeatedEndEvents, nextRealFrame, trackScriptedAnimations } from "./animations.js";
import { cacheUntilPageChanges, watchForChanges } from "./changes.js";
import { advanceClock, installClock } from "./clock.js";
import { listControls, pressControl } from "./controls.js";
import { describeDie, hideOverlays, markupOf, tapDie } from "./dice.js";
import { findDiceGroups } from "./dice_groups.js";
import { parentOf } from "./elements.js";
import { fillEmptyFields, interceptListeners } from "./input.js";
import { readNumbers } from "./numbers.js";

/** @import { Die } from "./dice_groups.js" */

const WAIT_AFTER_TAP_MS = 450; // longer than a page would wait for a double tap

/**
 * @param {number} startMs the moment at which the page's clock starts, in milliseconds since 1970
 * @param {Record<string, string>} names the text or selector that the user gave for each role
 */
export function install(startMs, names) {
  installClock(startMs);
  trackScriptedAnimations();
  watchRoot(document);
  watchShadowRoots();
  interceptListeners();
  disablePopupsAndSockets();
  Object.defineProperty(window, "yachtSim", { value: makeCommands(names) });
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  watchForChanges(root);
  blockRepeatedEndEvents(root);
}

/** Watch each shadow root that the page makes, and force it open so that we can look inside. */
function watchShadowRoots() {
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, { ...options, mode: "open" });
    watchRoot(root);
    return root;
  };
}

function disablePopupsAndSockets() {
  // These would stop the page until somebody answered.
  Object.assign(window, { alert() {}, confirm: () => true, prompt: () => "" });
  // These would make connections of their own, which the saved game cannot answer.
  window.open = () => null;
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    Reflect.deleteProperty(window, name);
  }
}

/**
 * Return the commands by name. A `diceKey` names one of the groups that `listDiceGroups` gives.
 * @param {Record<string, string>} names
 */
function makeCommands(names) {
  const cachedGroups = cacheUntilPageChanges(() => findDiceGroups(names.dice));

  /** @param {string} diceKey */
  function getDice(diceKey) {
    // Dice can appear with no change of markup, as when they fade in, so a miss is checked afresh.
    return cachedGroups().get(diceKey) ?? findDiceGroups(names.dice).get(diceKey) ?? [];
  }

  return {
    listDiceGroups: () => [...findDiceGroups(names.dice).keys()],
    describeDice: (/** @type {string} */ diceKey) => Promise.all(getDice(diceKey).map(describeDie)),
    hideOverlays: (/** @type {string} */ diceKey) => hideOverlays(getDice(diceKey)),
    readNumbers: () => readNumbers(names),
    waitForFrame: nextRealFrame,
    fillEmptyFields,
    pressControl,

    /** @param {string} diceKey "" until the dice have been found */
    listControls(diceKey) {
      const dice = getDice(diceKey).map((die) => die.element);
      const everyGroup = [...cachedGroups().values()].flat().map((die) => die.element);
      return listControls(dice, dice.length ? dice : everyGroup, names);
    },

    /**
     * Tap the dice at these positions in turn, and return whether every tap changed how they look.
     * @param {string} diceKey
     * @param {number[]} positions from 1 to 5
     */
    async tapDice(diceKey, positions) {
      for (const position of positions) {
        const before = markupWithSurroundings(getDice(diceKey));
        if (!tapDie(getDice(diceKey)[position - 1])) return false;
        await advanceClock(WAIT_AFTER_TAP_MS);
        if (markupWithSurroundings(getDice(diceKey)) === before) return false;
      }
      return true;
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
