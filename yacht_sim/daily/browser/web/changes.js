// Noticing when the page changes. A page that has stopped changing is waiting for the player.

/**
 * The document and every shadow root in it. A query on the document alone misses the others.
 * @type {(Document | ShadowRoot)[]}
 */
export const roots = [];

let changesSeen = 0;
const changeObserver = new MutationObserver(() => changesSeen++);

/** @param {Document | ShadowRoot} root */
export function watchForChanges(root) {
  roots.push(root);
  changeObserver.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** Return a number that goes up whenever the page changes. */
export function changeCount() {
  return changesSeen;
}

/**
 * Return a version of `compute` that reuses its last result until the page changes.
 * @template Result
 * @param {() => Result} compute
 */
export function cacheUntilPageChanges(compute) {
  /** @type {{changesSeen: number, result: Result} | undefined} */
  let cached;
  return () => {
    if (cached?.changesSeen !== changesSeen) cached = { changesSeen, result: compute() };
    return cached.result;
  };
}
