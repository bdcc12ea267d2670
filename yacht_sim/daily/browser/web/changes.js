// Noticing when the page changes. A page that has stopped changing is waiting for the player.

/**
 * The document and every shadow root in it. A query on the document alone misses the others.
 * @type {(Document | ShadowRoot)[]}
 */
export const roots = [];

/** @type {((changes: MutationRecord[]) => void)[]} */
const changeListeners = [];
let changesSeen = 0;
const changeObserver = new MutationObserver((changes) => {
  changesSeen++;
  for (const listener of changeListeners) listener(changes);
});

/** @param {(changes: MutationRecord[]) => void} listener */
export function onChanges(listener) {
  changeListeners.push(listener);
}

/** @param {Document | ShadowRoot} root */
export function watchForChanges(root) {
  roots.push(root);
  changeObserver.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Return a number that goes up whenever the page changes. */
export function changeCount() {
  return changesSeen;
}
