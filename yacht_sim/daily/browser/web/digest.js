// Shortening a text to a few characters that differ whenever the text does.
//
// What we learn of a page is stored on disk. A digest keeps that small, and keeps the page's own words and
// addresses out of it. The browser's own digests will not do, as a page served by plain HTTP has none.

/** @param {string} text */
export function digest(text) {
  let first = 0x811c9dc5;
  let second = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    first = Math.imul(first ^ code, 0x01000193);
    second = Math.imul((second ^ (second >>> 13)) + code, 0x5bd1e995);
  }
  return `${(first >>> 0).toString(36)}-${(second >>> 0).toString(36)}`;
}
