// What Python may ask of the page. This runs in it before any of the game's own scripts.

import { realFrame, settle, takeOverTime, untilChanged } from "./clock.js";
import { controls, press } from "./controls.js";
import { describe, markupOf, tap, trays, uncover } from "./dice.js";
import { fillBlanks, noticeElements, parentOf } from "./elements.js";
import { numbers } from "./numbers.js";

const AFTER_A_TAP = 450; // longer than a page would wait for a double tap

/**
 * @param {number} start the moment at which the clock starts
 * @param {Record<string, string>} names that the user gave, by role
 */
export function install(start, names) {
  takeOverTime(start);
  noticeElements();
  // The first three would stop the page until answered. The others open sockets of their own.
  Object.assign(window, { alert() {}, confirm: () => true, prompt: () => "", open: () => null });
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    Reflect.deleteProperty(window, name);
  }

  const lastTrays = untilChanged(() => trays(names.dice));
  const dice = (/** @type {string} */ tray) => lastTrays().get(tray) ?? trays(names.dice).get(tray) ?? [];
  const markup = (/** @type {string} */ tray) => dice(tray).map(markupOf).join();
  // That a die is kept may show only beside it.
  const surroundings = (/** @type {string} */ tray) => {
    const [first] = dice(tray);
    return markup(tray) + (first && parentOf(first.holders.at(-1) ?? first.element)?.outerHTML);
  };
  const requests = {
    numbers: () => numbers(names),
    trays: () => [...trays(names.dice).keys()],
    dice: (/** @type {string} */ tray) => Promise.all(dice(tray).map(describe)),
    controls(/** @type {string} */ tray) {
      const known = dice(tray).map((die) => die.element);
      const possible = [...lastTrays().values()].flat().map((die) => die.element);
      return controls(known, known.length ? known : possible, names);
    },
    press,
    fillBlanks,
    frame: () => new Promise(realFrame),
    uncover: (/** @type {string} */ tray) => uncover(dice(tray)),

    /**
     * Whether each tap changed how the dice look.
     * @type {(tray: string, positions: number[]) => Promise<boolean>}
     */
    async tap(tray, positions) {
      for (const position of positions) {
        const before = surroundings(tray);
        if (!tap(dice(tray)[position - 1])) return false;
        await settle(AFTER_A_TAP);
        if (surroundings(tray) === before) return false;
      }
      return true;
    },

    /**
     * With a tray, how long its dice took to come to rest.
     * @type {(span: number, tray?: string) => Promise<number>}
     */
    async settle(span, tray) {
      let [last, rested] = ["", 0];
      await settle(span, (passed) => {
        if (tray && markup(tray) !== last) [last, rested] = [markup(tray), passed];
      });
      return rested;
    },
  };
  Object.defineProperty(window, "yachtSim", { value: requests });
}
