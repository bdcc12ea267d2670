// Preparing a saved game's page so that Python can play it, through `Tab.call` in `tab.py`.
//
// Python plays a saved copy of the game in a browser, to see a day's dice. A role, such as "dice" or
// "reroll", names a part of the page that the user may point out by its text or a CSS selector.
//
// `install` runs before any of the game's own scripts. It takes over the page's clock, and puts the
// commands on `window.yachtSim`. They report what the page shows and click where they are told to;
// every decision is made in Python.

import { blockRepeatedEndEvents, trackAnimationsAndDialogs } from "./animations.js";
import { watchForChanges } from "./changes.js";
import { installClock } from "./clock.js";
import { makeCommands } from "./commands.js";
import { interceptListeners } from "./input.js";
import { watchNotices } from "./numbers.js";

/**
 * @param {number} startMs the moment at which the page's clock starts, in milliseconds since 1970
 * @param {Record<string, string>} names the text or selector that the user gave for each role
 */
export function install(startMs, names) {
  installClock(startMs);
  trackAnimationsAndDialogs();
  watchNotices();
  watchRoot(document);
  watchShadowRoots();
  interceptListeners();
  disablePopupsAndSockets();

  /** @type {Record<string, Function>} */
  const commands = { ...makeCommands(names), hasStartedWorker: trackWorkers() };
  const run = async (/** @type {string} */ name, /** @type {unknown[]} */ args) =>
    JSON.stringify((await commands[name](...args)) ?? null);
  Object.defineProperty(window, "yachtSim", { value: { run } });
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

/** Return a function that says whether the page has started a worker, whose clock we cannot set. */
function trackWorkers() {
  let hasStarted = false;
  window.Worker = new Proxy(Worker, {
    construct(target, args, newTarget) {
      hasStarted = true;
      return Reflect.construct(target, args, newTarget);
    },
  });
  return () => hasStarted;
}
