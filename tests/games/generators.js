// The random number generators that an invented game can use, as source text.
//
// A generator's state starts as its seed, `s`. It has these fields:
//
//   setup              statements that run once
//   step               statements that run for each output
//   output             an expression for the output, which is below `modulus`
//   outputsDropped     how many outputs are thrown away after seeding
//   takesText          The seed is the text of the date, with no hash before it.
//   isLcg              It is a linear congruential generator.
//   needsPositiveSeed  It uses JavaScript's `%`, which would keep the sign of a negative seed.

const { MURMUR_FINALISER, XMUR3_LOOP } = require("./hashes");

function generator(fields) {
  return { modulus: 2 ** 32, ...fields };
}

function mulberry32(step) {
  return generator({ name: "mulberry32", step, output: "(t ^ (t >>> 14)) >>> 0" });
}

function lcg(name, nextState, modulus) {
  return generator({
    name: `LCG ${name}`,
    step: `s = ${nextState};`,
    output: "s",
    modulus,
    isLcg: true,
    needsPositiveSeed: nextState.includes("%"),
  });
}

function sine(scale) {
  return generator({
    name: `sine of a counter, times ${scale}`,
    step: `const x = Math.sin(s++) * ${scale};`,
    output: "x - Math.floor(x)",
    modulus: 1,
  });
}

/** `rightShift` is ">>>", or the signed ">>" that some games write by mistake. */
function xorshift32(name, rightShift) {
  return generator({ name, step: `s ^= s << 13; s ^= s ${rightShift} 17; s ^= s << 5;`, output: "s >>> 0" });
}

function splitmix32(name, [firstFactor, secondFactor], [firstShift, secondShift]) {
  return generator({
    name,
    step:
      `s = (s + 0x9e3779b9) | 0; let t = Math.imul(s ^ (s >>> 16), ${firstFactor}); ` +
      `t = Math.imul(t ^ (t >>> ${firstShift}), ${secondFactor});`,
    output: `(t ^ (t >>> ${secondShift})) >>> 0`,
  });
}

function multiplyWithCarry(name, rightShift) {
  return generator({
    name,
    setup: "let w = (123456789 + s) & 0xffffffff, z = (987654321 - s) & 0xffffffff;",
    step:
      `z = (36969 * (z & 65535) + (z ${rightShift} 16)) & 0xffffffff; ` +
      `w = (18000 * (w & 65535) + (w ${rightShift} 16)) & 0xffffffff;`,
    output: "((z << 16) + (w & 65535)) >>> 0",
  });
}

/**
 * Return weighted rows for the two usual ways of filling sfc32's four words of state.
 * `counterStepped` is "before" or "after" the counter `d` is used; both versions are in circulation.
 */
function sfc32Rows(counterStepped) {
  const stepCounter = "d = (d + 1) | 0;";
  const useCounter = "const t = (((a + b) | 0) + d) | 0;";
  const firstLine =
    counterStepped === "before" ? `${stepCounter} ${useCounter}` : `${useCounter} ${stepCounter}`;
  const step = `${firstLine}
    a = b ^ (b >>> 9); b = (c + (c << 3)) | 0; c = (((c << 21) | (c >>> 11)) + t) | 0;`;
  const name = `sfc32, counter stepped ${counterStepped} use`;
  const output = "t >>> 0";

  const hashed = generator({
    name: `${name}, four words of xmur3`,
    setup: `const input = s; ${XMUR3_LOOP}
  const word = () => { ${MURMUR_FINALISER} return h >>> 0; };
  let a = word(), b = word(), c = word(), d = word();`,
    step,
    output,
    takesText: true,
  });
  const padded = generator({
    name: `${name}, padded with phi, pi and e, 15 outputs dropped`,
    setup: "let a = 0x9e3779b9, b = 0x243f6a88, c = 0xb7e15162, d = s;",
    step,
    output,
    outputsDropped: 15,
  });
  return [
    [2, hashed],
    [1, padded],
  ];
}

/** This is ARC4, as in David Bau's seedrandom. Its key is the seed as text, with a NUL after a number. */
function seedrandom({ takesText }) {
  return generator({
    name: "seedrandom",
    setup: `const key = typeof s === "string" ? s : s + "\\0", box = [];
  let i, j = 0, t;
  for (i = 0; i < 256; i++) box[i] = i;
  for (i = 0; i < 256; i++) {
    t = box[i]; j = 255 & (j + key.charCodeAt(i % key.length) + t); box[i] = box[j]; box[j] = t;
  }
  i = j = 0;
  const bytes = (count) => {
    let sum = 0;
    while (count--) {
      i = 255 & (i + 1); t = box[i]; j = 255 & (j + t); box[i] = box[j]; box[j] = t;
      sum = sum * 256 + box[255 & (box[i] + t)];
    }
    return sum;
  };
  bytes(256);`,
    step: `let n = bytes(6), d = 281474976710656, x = 0;
    while (n < 4503599627370496) { n = (n + x) * 256; d *= 256; x = bytes(1); }
    while (n >= 9007199254740992) { n /= 2; d /= 2; x >>>= 1; }`,
    output: "(n + x) / d",
    modulus: 1,
    takesText,
  });
}

// A family lists the versions of one kind of generator, in rows of [weight, generator].
const MULBERRY32 = [
  [
    1,
    mulberry32(
      "let t = (s += 0x6d2b79f5); t = Math.imul(t ^ (t >>> 15), t | 1); " +
        "t ^= t + Math.imul(t ^ (t >>> 7), t | 61);",
    ),
  ],
  [
    1,
    mulberry32(
      "s |= 0; s = (s + 0x6d2b79f5) | 0; let t = Math.imul(s ^ (s >>> 15), 1 | s); " +
        "t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;",
    ),
  ],
];
const LCG = [
  [4, lcg("1664525", "(s * 1664525 + 1013904223) >>> 0", 2 ** 32)],
  [2, lcg("1664525", "(s * 1664525 + 1013904223) % 4294967296", 2 ** 32)],
  [4, lcg("9301", "(s * 9301 + 49297) % 233280", 233280)],
  [3, lcg("16807", "(s * 16807) % 2147483647", 2 ** 31 - 1)],
  [1, lcg("48271", "(s * 48271) % 2147483647", 2 ** 31 - 1)],
  [3, lcg("1103515245 in doubles", "(s * 1103515245 + 12345) & 0x7fffffff", 2 ** 31)],
  [1, lcg("1103515245", "(Math.imul(s, 1103515245) + 12345) & 0x7fffffff", 2 ** 31)],
];
const SINE = [
  [4, sine(10000)],
  [1, sine(43758.5453)],
];
const SEEDRANDOM = [
  [2, seedrandom({ takesText: true })],
  [1, seedrandom({ takesText: false })],
];
const XORSHIFT32 = [
  [3, xorshift32("xorshift32", ">>>")],
  [1, xorshift32("xorshift32, signed shift", ">>")],
];
const SPLITMIX32 = [
  [2, splitmix32("splitmix32", ["0x21f0aaad", "0x735a2d97"], [15, 15])],
  [1, splitmix32("splitmix32, murmur3's constants", ["0x85ebca6b", "0xc2b2ae35"], [13, 16])],
];
const MULTIPLY_WITH_CARRY = [
  [2, multiplyWithCarry("multiply-with-carry, signed shift", ">>")],
  [1, multiplyWithCarry("multiply-with-carry", ">>>")],
];
const SFC32 = [...sfc32Rows("after"), ...sfc32Rows("before")];

// Rows of [percentage of games, family].
const GENERATOR_FAMILIES = [
  [75, MULBERRY32],
  [10, LCG],
  [3.5, SINE],
  [2.5, SEEDRANDOM],
  [3, XORSHIFT32],
  [2, SPLITMIX32],
  [1.5, MULTIPLY_WITH_CARRY],
  [2.5, SFC32],
];

module.exports = { GENERATOR_FAMILIES };
