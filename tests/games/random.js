// Seeded random choices, so that an invented game, a player and a page are each fixed by a number.
// Any change to the order of the choices, anywhere in this folder, changes what every number gives.

const { createHash } = require("node:crypto");

/** Return functions that make random choices. The same label always gives the same choices. */
function seededRandom(label) {
  // This is the generator sfc32, seeded with the label's hash.
  const digest = createHash("sha256").update(label).digest();
  let [a, b, c, counter] = [0, 4, 8, 12].map((offset) => digest.readInt32LE(offset));

  /** Return a number from 0 up to 1. */
  function next() {
    const output = (a + b + counter) | 0;
    counter++;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + output) | 0;
    return (output >>> 0) / 2 ** 32;
  }

  /** Return true with this probability. */
  function chance(probability) {
    return next() < probability;
  }

  /** Return a whole number from `low` to `high`, both included. */
  function integer(low, high) {
    return low + Math.floor(next() * (high - low + 1));
  }

  /** Return one item of an array, or one character of a string. */
  function pick(items) {
    return items[integer(0, items.length - 1)];
  }

  /** Return one value from rows of [weight, value], with a chance in proportion to its weight. */
  function weighted(rows) {
    let remaining = next() * rows.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, value] of rows) {
      remaining -= weight;
      if (remaining < 0) return value;
    }
    throw new Error("no row has any weight");
  }

  function text(alphabet, length) {
    return Array.from({ length }, () => pick(alphabet)).join("");
  }

  return { chance, integer, pick, weighted, text };
}

module.exports = { seededRandom };
