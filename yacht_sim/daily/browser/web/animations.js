// Skipping the page's animations to their end.
//
// The browser runs CSS animations, and those of `Element.animate`, in real time and not by the fake
// clock of `clock.js`. A game may wait for one to end before it goes on. So we finish each at once, and
// send its end event ourselves, because the browser would not send it until the next real frame.

import { roots } from "./changes.js";

// This is saved before `clock.js` replaces it.
const realRequestAnimationFrame = requestAnimationFrame.bind(window);

/**
 * The elements to which we have sent an end event since the last real frame.
 * @type {Set<unknown>}
 */
const endEventSentTo = new Set();
let scriptHasAnimated = false;

/** Return a promise that resolves when the browser next draws the page. */
export function nextRealFrame() {
  return new Promise(realRequestAnimationFrame);
}

/** Take note whenever a script starts an animation, which it can do without changing the page. */
export function trackScriptedAnimations() {
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...args) {
    scriptHasAnimated = true;
    return animate.apply(this, args);
  };
}

/** Return whether a script has started an animation since the last `finishAnimations`. */
export function hasScriptedAnimation() {
  return scriptHasAnimated;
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
  const wasScripted = scriptHasAnimated;
  scriptHasAnimated = false;
  for (const animation of running) {
    animation.finish();
    sendEndEvent(animation);
  }
  // A script hears that its own animation has ended only with a real frame.
  if (wasScripted) await nextRealFrame();
  return wasScripted || running.length > 0;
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
  }
}
