// Skipping the page's animations to their end.
//
// The browser runs CSS animations, and those of `Element.animate`, in real time and not by the fake
// clock of `clock.js`. A game may wait for one to end before it goes on. So we finish each at once, and
// send its end event ourselves, because the browser would not send it until the next real frame.

import { onChanges, roots } from "./changes.js";

// This is saved before `clock.js` replaces it.
const realRequestAnimationFrame = requestAnimationFrame.bind(window);

/**
 * The elements to which we have sent an end event since the last real frame.
 * @type {Set<unknown>}
 */
const endEventSentTo = new Set();
/**
 * The animations that scripts have started since the last `finishAnimations`.
 * @type {Animation[]}
 */
let newScriptedAnimations = [];
/** @type {WeakSet<Animation>} */
const finishedAnimations = new WeakSet();
let hasToggledDialog = false;

/**
 * Take note whenever a script starts an animation, which it can do without changing the page. Do the same
 * for a dialog that opens or closes, since the page hears of its closing only with a real frame.
 */
export function trackAnimationsAndDialogs() {
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...args) {
    return trackScripted(animate.apply(this, args));
  };
  window.Animation = new Proxy(Animation, {
    construct: (target, args, newTarget) => trackScripted(Reflect.construct(target, args, newTarget)),
  });
  onChanges((changes) => {
    hasToggledDialog ||= changes.some(
      ({ target, attributeName }) => target.nodeName === "DIALOG" && attributeName === "open",
    );
  });
}

/** @param {Animation} animation */
function trackScripted(animation) {
  newScriptedAnimations.push(animation);
  animation.addEventListener("finish", (event) => {
    // Whichever of our event and the browser's comes second is kept from the page.
    if (finishedAnimations.has(animation)) event.stopImmediatePropagation();
    finishedAnimations.add(animation);
  });
  return animation;
}

/** Return whether `finishAnimations` has something to do that may not have changed the page. */
export function hasUnseenAnimation() {
  return newScriptedAnimations.length > 0 || hasToggledDialog;
}

/**
 * Stop the browser's own end events from reaching elements that have already had ours.
 * @param {Document | ShadowRoot} root
 */
export function blockRepeatedEndEvents(root) {
  /** @param {Event} event */
  function blockIfRepeated(event) {
    if (event.isTrusted && endEventSentTo.has(event.target)) event.stopImmediatePropagation();
  }
  root.addEventListener("animationend", blockIfRepeated, { capture: true });
  root.addEventListener("transitionend", blockIfRepeated, { capture: true });
}

/** Finish every running animation that has an end, and return whether there were any. */
export async function finishAnimations() {
  const running = roots.flatMap((root) => root.getAnimations()).filter(isRunningToAnEnd);
  for (const animation of running) {
    finishedAnimations.delete(animation); // It may be playing for a second time.
    animation.finish();
  }
  // One that takes no time is finished from the start, but its event has still to be sent.
  const ended = new Set([
    ...running,
    ...newScriptedAnimations.filter(({ playState }) => playState === "finished"),
  ]);
  newScriptedAnimations = [];
  for (const animation of ended) sendEndEvent(animation);

  const needsFrame = hasToggledDialog;
  hasToggledDialog = false;
  if (needsFrame) await new Promise(realRequestAnimationFrame);
  return needsFrame || ended.size > 0;
}

/** @param {Animation} animation */
function isRunningToAnEnd(animation) {
  return animation.playState === "running" && animation.effect?.getComputedTiming().endTime !== Infinity;
}

/** @param {Animation} animation */
function sendEndEvent(animation) {
  const target = animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
  if (endEventSentTo.size === 0) realRequestAnimationFrame(() => endEventSentTo.clear());
  endEventSentTo.add(target);
  if (animation instanceof CSSAnimation) {
    const { animationName } = animation;
    target?.dispatchEvent(new AnimationEvent("animationend", { bubbles: true, animationName }));
  } else if (animation instanceof CSSTransition) {
    const propertyName = animation.transitionProperty;
    target?.dispatchEvent(new TransitionEvent("transitionend", { bubbles: true, propertyName }));
  } else {
    animation.dispatchEvent(new AnimationPlaybackEvent("finish"));
  }
}
