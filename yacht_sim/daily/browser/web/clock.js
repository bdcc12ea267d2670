// A fake clock for the game's page, which replaces its dates and timers.
//
// The clock starts at a chosen moment, so the game deals that day's dice. It moves only inside
// `advanceClock`, which jumps from one timer to the next. So waiting takes no real time, and a roll
// is never read halfway through its animation.

import { finishAnimations, hasUnseenAnimation } from "./animations.js";
import { changeCount } from "./changes.js";

const FRAME_MS = 32;
const MIN_INTERVAL_MS = 10;
const IDLE_TIME_MS = 50; // what an idle callback is told that it has
const QUIET_MS = 3500; // A page that has not changed for this long is waiting for the player.

const MAX_ANIMATION_ROUNDS = 10; // The end of one animation can start another.
const CHAINED_ANIMATION_MS = 200;
const QUIET_TURNS = 3; // A page has finished drawing once it is unchanged for this many event-loop turns.
const MAX_TURNS = 200;
const REAL_POLL_MS = 4;

const realSetTimeout = setTimeout.bind(window);
const turnChannel = new MessageChannel();

/** @typedef {{id: number, due: number, interval?: number, callback: () => void}} Timer */
/** @type {Map<number, Timer>} */
const timers = new Map();
let lastTimerId = 0;
let clockMs = 0; // the time on the fake clock since the page was opened
let pendingRealTasks = 0; // unfinished calls, such as `fetch`, that take real time

/**
 * Replace every way in which the page can tell the time or wait.
 * @param {number} startMs the moment at which the clock starts, in milliseconds since 1970
 */
export function installClock(startMs) {
  replaceDate(() => startMs + Math.floor(clockMs));
  replaceIntlPresent();
  replaceTemporalPresent();
  replaceTimers();
  performance.now = () => clockMs;
  countAsRealTask(window, "fetch");
  countAsRealTask(crypto.subtle, "digest");
}

/**
 * Let up to `maxMs` pass on the clock, running timers as they fall due. Stop early if the page goes quiet.
 * @param {number} maxMs
 * @param {(elapsedMs: number) => void} [onStep] called at the start and after each timer
 */
export async function advanceClock(maxMs, onStep) {
  const startMs = clockMs;
  let lastChangeMs = startMs;
  let lastChangeCount = -1;
  const endMs = () => Math.min(startMs + maxMs, lastChangeMs + QUIET_MS);
  while (true) {
    // An animation has a timer for every frame. What one frame leaves undone is done during the next.
    const isAnimating = [...timers.values()].some(({ due }) => due <= Math.min(clockMs + FRAME_MS, endMs()));
    await letPageDraw(isAnimating ? 1 : QUIET_TURNS);
    const hasChanged = changeCount() !== lastChangeCount || hasUnseenAnimation();
    // A script can also play an old animation again, unseen. So before any long jump, we look.
    const hasSkipped = (hasChanged || !isAnimating) && (await skipAnimations());
    if (hasChanged || hasSkipped) {
      lastChangeMs = clockMs;
      lastChangeCount = changeCount();
    }
    onStep?.(clockMs - startMs);

    const [nextTimer] = [...timers.values()].sort((a, b) => a.due - b.due);
    if (!nextTimer || nextTimer.due > endMs()) {
      if (isAnimating) continue;
      clockMs = Math.max(clockMs, endMs());
      return;
    }
    runTimer(nextTimer);
  }
}

/** @param {Timer} timer */
function runTimer(timer) {
  clockMs = Math.max(clockMs, timer.due);
  if (timer.interval) timer.due += timer.interval;
  else timers.delete(timer.id);
  try {
    timer.callback();
  } catch (error) {
    reportError(error); // As with a real timer, an error does not stop the others.
  }
}

/** Finish the animations, and any that they lead to. Return whether there were any. */
async function skipAnimations() {
  let rounds = 0;
  while (rounds < MAX_ANIMATION_ROUNDS && (await finishAnimations())) {
    await letPageDraw(QUIET_TURNS);
    // A library may start an animation again if its clock says that it ended early, so time has to pass.
    if (rounds > 0) clockMs += CHAINED_ANIMATION_MS;
    rounds++;
  }
  return rounds > 0;
}

/**
 * Wait until the page stops changing. Frameworks draw in tasks of their own, over a few turns.
 * @param {number} quietTurnsNeeded
 */
async function letPageDraw(quietTurnsNeeded) {
  let quietTurns = 0;
  for (let turn = 0; turn < MAX_TURNS && quietTurns < quietTurnsNeeded; turn++) {
    const countBefore = changeCount();
    await nextTurnOfEventLoop();
    const isQuiet = changeCount() === countBefore && pendingRealTasks === 0;
    quietTurns = isQuiet ? quietTurns + 1 : 0;
  }
}

function nextTurnOfEventLoop() {
  return new Promise((resolve) => {
    if (pendingRealTasks > 0) {
      realSetTimeout(resolve, REAL_POLL_MS);
    } else {
      // A message is delivered on the next turn, without the minimum delay that a timeout has.
      turnChannel.port1.onmessage = resolve;
      turnChannel.port2.postMessage(0);
    }
  });
}

/** @param {() => number} now */
function replaceDate(now) {
  const RealDate = Date;
  RealDate.now = now;
  window.Date = new Proxy(RealDate, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length ? args : [now()], newTarget),
    apply: () => new RealDate(now()).toString(), // `Date()` without `new` gives text.
  });
}

/** `Intl` formats the present moment when it is given no date, and does not ask `Date` for it. */
function replaceIntlPresent() {
  const { prototype } = Intl.DateTimeFormat;
  const realFormatToParts = prototype.formatToParts;
  prototype.formatToParts = function (date) {
    return realFormatToParts.call(this, date ?? Date.now());
  };
  // `format` is not a method, but a getter that returns a function.
  const getRealFormat = Object.getOwnPropertyDescriptor(prototype, "format")?.get;
  Object.defineProperty(prototype, "format", {
    get() {
      return (date = Date.now()) => getRealFormat?.call(this)(date);
    },
  });
}

/** `Temporal`, in the browsers that have it, does not ask `Date` either. */
function replaceTemporalPresent() {
  const { Now, Instant } = Reflect.get(window, "Temporal") ?? {};
  if (!Now) return;
  Now.instant = () => Instant.fromEpochMilliseconds(Date.now());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  Now.plainDateISO = (/** @type {string} */ zone) => Now.zonedDateTimeISO(zone).toPlainDate();
  Now.plainDateTimeISO = (/** @type {string} */ zone) => Now.zonedDateTimeISO(zone).toPlainDateTime();
}

function replaceTimers() {
  /** @type {Record<string, (callback: Function, delay?: unknown, ...args: unknown[]) => number>} */
  const starters = {
    setTimeout: (callback, delay, ...args) => addTimer(() => callback(...args), delay),
    setInterval: (callback, delay, ...args) => addTimer(() => callback(...args), delay, { repeats: true }),
    requestAnimationFrame: (callback) => addTimer(() => callback(clockMs), FRAME_MS - (clockMs % FRAME_MS)),
    requestIdleCallback: (callback) => addTimer(() => callback({ timeRemaining: () => IDLE_TIME_MS }), 0),
  };
  const cancel = (/** @type {number} */ id) => timers.delete(id);
  Object.assign(window, starters, {
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  });
}

/**
 * Schedule a callback on the fake clock, and return its timer's id.
 * @param {() => void} callback
 * @param {unknown} delay in milliseconds, as the page gave it
 */
function addTimer(callback, delay, { repeats = false } = {}) {
  // Every timer takes some time, so that one which sets itself again cannot hold the clock still.
  const delayMs = Math.max(Number(delay) || 0, 1);
  const interval = repeats ? Math.max(delayMs, MIN_INTERVAL_MS) : undefined;
  const id = ++lastTimerId;
  timers.set(id, { id, due: clockMs + delayMs, interval, callback });
  return id;
}

/**
 * Wrap an asynchronous method that takes real time, so that the clock waits for its calls to end.
 * @param {any} owner absent if the page may not use that interface
 * @param {string} method
 */
function countAsRealTask(owner, method) {
  if (!owner) return;
  const realMethod = owner[method].bind(owner);
  owner[method] = (/** @type {unknown[]} */ ...args) => {
    pendingRealTasks++;
    return realMethod(...args).finally(() => pendingRealTasks--);
  };
}
