// The page's clock. It starts at a chosen moment and moves only in `settle`, so that an animation
// takes no real time and a roll is never read halfway through one.

const FRAME = 32;
const QUIET = 3500; // a page that has not changed for so long is waiting for the player
export const realFrame = requestAnimationFrame.bind(window);
const realTimeout = setTimeout.bind(window);

/** @type {Map<number, {due: number, every?: number, work: Function}>} */
const timers = new Map();
const clock = { now: 0, timersSet: 0, changes: 0, awaited: 0, scripted: false };
/** @type {Set<unknown>} elements told of an animation's end, which the next frame would tell again */
const toldEarly = new Set();
const changeCounter = new MutationObserver(() => clock.changes++);

/** @param {number} start in milliseconds since 1970 */
export function takeOverTime(start) {
  const present = () => start + Math.floor(clock.now);
  const RealDate = Date;
  RealDate.now = present;
  Object.assign(window, {
    Date: new Proxy(RealDate, {
      construct: (real, parts, kind) => Reflect.construct(real, parts.length ? parts : [present()], kind),
      apply: () => new RealDate(present()).toString(),
    }),
    setTimeout: timer(false),
    setInterval: timer(true),
    requestAnimationFrame: (/** @type {Function} */ work) =>
      timer(false)(() => work(clock.now), FRAME - (clock.now % FRAME)),
    requestIdleCallback: (/** @type {Function} */ work) => timer(false)(work, 1, { timeRemaining: () => 50 }),
    ...Object.fromEntries(
      ["clearTimeout", "clearInterval", "cancelAnimationFrame", "cancelIdleCallback"].map((name) => [
        name,
        (/** @type {number} */ id) => timers.delete(id),
      ]),
    ),
  });
  performance.now = () => clock.now;
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...given) {
    clock.scripted = true;
    return animate.apply(this, given);
  };
  setOtherCalendars();
  awaitResultsOf(window, "fetch");
  awaitResultsOf(crypto.subtle, "digest");
  watch(document);
}

/** @param {boolean} repeats */
function timer(repeats) {
  return (/** @type {Function} */ work, delay = 0, /** @type {unknown[]} */ ...given) => {
    const wait = Math.max(Number(delay) || 0, 1);
    const every = repeats ? Math.max(wait, 10) : undefined;
    timers.set(++clock.timersSet, { due: clock.now + wait, every, work: () => work(...given) });
    return clock.timersSet;
  };
}

/** `Intl` and `Temporal` tell the time without asking `Date`. */
function setOtherCalendars() {
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const format = Object.getOwnPropertyDescriptor(formats, "format")?.get;
  formats.formatToParts = function (date) {
    return formatToParts.call(this, date ?? Date.now());
  };
  Object.defineProperty(formats, "format", {
    get() {
      return (date = Date.now()) => format?.call(this)(date);
    },
  });
  const { Now, Instant } = Reflect.get(window, "Temporal") ?? {};
  if (!Now) return;
  Now.instant = () => Instant.fromEpochMilliseconds(Date.now());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const part of ["Date", "DateTime"]) {
    Now[`plain${part}ISO`] = (/** @type {string} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
  }
}

/**
 * Such work takes real time, during which the clock must stand still.
 * @param {any} owner
 * @param {string} name
 */
function awaitResultsOf(owner, name) {
  if (!owner) return;
  const real = owner[name].bind(owner);
  owner[name] = (/** @type {unknown[]} */ ...given) => {
    clock.awaited++;
    return real(...given).finally(() => clock.awaited--);
  };
}

/**
 * `work`, done again only once the page has changed.
 * @template Result
 * @param {() => Result} work
 */
export function untilChanged(work) {
  /** @type {{changes: number, result: Result} | undefined} */
  let last;
  return () => {
    if (last?.changes !== clock.changes) last = { changes: clock.changes, result: work() };
    return last.result;
  };
}

/** @type {(Document | ShadowRoot)[]} */
export const roots = [];

/** @param {Document | ShadowRoot} root */
export function watch(root) {
  roots.push(root);
  changeCounter.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ["animationend", "transitionend"]) {
    const repeats = (/** @type {Event} */ event) => event.isTrusted && toldEarly.has(event.target);
    root.addEventListener(type, (event) => repeats(event) && event.stopImmediatePropagation(), true);
  }
}

/**
 * Let up to `span` milliseconds pass, or fewer if the page falls quiet.
 * @param {number} span
 * @param {(passed: number) => void} [afterChange]
 */
export async function settle(span, afterChange) {
  const start = clock.now;
  for (let changed = start, seen = -1; ; ) {
    await breathe();
    if (seen !== clock.changes || clock.scripted) {
      for (let round = 0; round < 10 && (await finishAnimations()); round++) await breathe();
      [changed, seen] = [clock.now, clock.changes];
    }
    afterChange?.(clock.now - start);
    const [id, next] = [...timers].sort(([, one], [, other]) => one.due - other.due)[0] ?? [];
    const end = Math.min(start + span, changed + QUIET);
    if (!id || !next || next.due > end) {
      clock.now = end;
      return;
    }
    clock.now = Math.max(clock.now, next.due);
    if (next.every) next.due += next.every;
    else timers.delete(id);
    try {
      next.work();
    } catch (error) {
      reportError(error);
    }
  }
}

/** Frameworks draw in tasks of their own, which take a few turns of the event loop. */
async function breathe() {
  for (let still = 0, turn = 0; still < 3 && turn < 200; turn++) {
    const before = clock.changes;
    await new Promise((done) => {
      if (clock.awaited) return realTimeout(done, 4);
      const channel = new MessageChannel();
      channel.port1.onmessage = done;
      channel.port2.postMessage(0);
    });
    still = before === clock.changes && !clock.awaited ? still + 1 : 0;
  }
}

/** Whether there were any. */
async function finishAnimations() {
  const running = roots
    .flatMap((root) => root.getAnimations())
    .filter((one) => one.playState === "running" && one.effect?.getComputedTiming().endTime !== Infinity);
  const { scripted } = clock;
  clock.scripted = false;
  for (const animation of running) {
    const target = animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
    animation.finish();
    if (!toldEarly.size) realFrame(() => toldEarly.clear());
    toldEarly.add(target);
    if (animation instanceof CSSAnimation) {
      const { animationName } = animation;
      target?.dispatchEvent(new AnimationEvent("animationend", { bubbles: true, animationName }));
    } else if (animation instanceof CSSTransition) {
      const propertyName = animation.transitionProperty;
      target?.dispatchEvent(new TransitionEvent("transitionend", { bubbles: true, propertyName }));
    }
  }
  if (scripted) await new Promise(realFrame); // a script hears of its animation's end only with a frame
  return scripted || running.length > 0;
}
