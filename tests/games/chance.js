// Seeded choices, so that a game, a player and a page are each fixed by a number.

const { createHash } = require("node:crypto");

function chance(label) {
  const digest = createHash("sha256").update(label).digest();
  let [a, b, c, d] = [0, 4, 8, 12].map((at) => digest.readInt32LE(at));
  function next() {
    const t = (a + b + d++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + t) | 0];
    return (t >>> 0) / 2 ** 32;
  }
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  const pick = (list) => list[between(0, list.length - 1)];
  // Rows are [weight, value].
  function weighted(rows) {
    let left = next() * rows.reduce((sum, [weight]) => sum + weight, 0);
    return rows.find(([weight]) => (left -= weight) < 0)[1];
  }
  const text = (letters, length) => Array.from({ length }, () => pick(letters)).join("");
  return { between, pick, weighted, text, odds: (p) => next() < p };
}

module.exports = { chance };
