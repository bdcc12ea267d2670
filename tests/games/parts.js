// The pieces that games are put together from, as source text. Tables hold rows of [weight, value].
// The page's minifier is simple: no comments, regex literals, shorthand properties or nested templates in the source.

const slot = (expression) => "${" + expression + "}";
const template = (text) => "`" + text + "`";

// Each date is an expression in `now`.
const [YEAR, DAY] = ["now.getFullYear()", "now.getDate()"];
const month = (fromZero) => (fromZero ? "now.getMonth()" : "(now.getMonth() + 1)");

function dateText(r) {
  const order = r.weighted([[86, "YMD"], [7, "DMY"], [7, "MDY"]]);
  const separator = r.weighted([[60, "-"], [20, ""], [9, "/"], [6, "."], [3, "_"], [2, ":"]]);
  const padded = r.odds(0.6);
  const fromZero = r.odds(padded ? 0.04 : 0.25);
  const pad = (value) => (padded ? `String(${value}).padStart(2, "0")` : value);
  const values = { Y: YEAR, M: pad(month(fromZero)), D: pad(DAY) };
  const names = { Y: "YYYY", M: (padded ? "MM" : "M") + (fromZero ? "0" : ""), D: padded ? "DD" : "D" };
  return {
    name: [...order].map((field) => names[field]).join(separator),
    code: template([...order].map((field) => slot(values[field])).join(separator)),
  };
}

function dateNumber(r) {
  const fromZero = r.odds(0.12);
  const MM = fromZero ? "MM0" : "MM";
  const [name, code] = r.weighted([
    [90, [`YYYY${MM}DD`, `${YEAR} * 10000 + ${month(fromZero)} * 100 + ${DAY}`]],
    [5, [`DD${MM}YYYY`, `${DAY} * 1000000 + ${month(fromZero)} * 10000 + ${YEAR}`]],
    [5, [`${MM}DDYYYY`, `${month(fromZero)} * 1000000 + ${DAY} * 10000 + ${YEAR}`]],
  ]);
  return { name: `${name} as a number`, code };
}

function sinceLaunch(r) {
  const launch = new Date(Date.UTC(2024, 0, r.odds(0.4) ? r.pick([1, 367]) : r.between(2, 730))).toISOString().slice(0, 10);
  const first = r.between(0, 1);
  return {
    name: `days since ${launch}, from ${first}`,
    code: `Math.floor((now.getTime() - Date.parse("${launch}")) / 86400000)${first ? " + 1" : ""}`,
    arbitrary: !launch.endsWith("-01-01"),
  };
}

function midnight(r) {
  const zone = r.weighted([[5, "Z"], [4, "+09:00"], [1, "-05:00"]]);
  return { name: `milliseconds at 00:00${zone}`, code: `Date.parse(now.toISOString().slice(0, 10) + "T00:00:00${zone}")` };
}

const numberDates = [
  [62, dateNumber],
  [20, () => ({ name: "days since 1970", code: "Math.floor(now.getTime() / 86400000)" })],
  [10, sinceLaunch],
  [8, midnight],
];
const textDates = [
  [25, () => ({ name: "YYYY-MM-DD", code: "now.toISOString().slice(0, 10)" })],
  [55, dateText],
  [6, () => ({ name: "toDateString", code: "now.toDateString()" })],
  [14, (r) => r.weighted(numberDates)(r)],
];

// Each hash is statements that turn `input` into `h`.
const fold = (start, step) =>
  `let h = ${start};\n  for (let i = 0; i < input.length; i++) { const c = input.charCodeAt(i); ${step} }`;
const avalanche = "h = Math.imul(h ^ (h >>> 16), 2246822507); h = Math.imul(h ^ (h >>> 13), 3266489909); h ^= h >>> 16;";
const xmur3 = fold("1779033703 ^ input.length", "h = Math.imul(h ^ c, 3432918353); h = (h << 13) | (h >>> 19);");
const cyrb53 = `let g = 0x41c6ce57;
  ${fold("0xdeadbeef", "h = Math.imul(h ^ c, 2654435761); g = Math.imul(g ^ c, 1597334677);")}
  h = Math.imul(h ^ (h >>> 16), 2246822507) ^ Math.imul(g ^ (g >>> 13), 3266489909);`;
const textHashes = [
  [32, { name: "FNV-1a", code: fold("2166136261", "h ^= c; h = Math.imul(h, 16777619);") }],
  [3, { name: "FNV-1a in doubles, unsigned", code: fold("0x811c9dc5", "h ^= c; h = (h * 0x01000193) >>> 0;") }],
  [2, { name: "FNV-1a in doubles", code: fold("2166136261", "h = (h ^ c) * 16777619;") }],
  [16, { name: "times 31", code: fold("0", "h = (h << 5) - h + c; h |= 0;") }],
  [10, { name: "times 31", code: fold("0", "h = (h * 31 + c) >>> 0;") }],
  [5, { name: "djb2", code: fold("5381", "h = ((h << 5) + h + c) | 0;") }],
  [3, { name: "djb2 with xor", code: fold("5381", "h = (h * 33) ^ c;") }],
  [2, { name: "djb2, the sum never wrapped", code: fold("5381", "h = (h << 5) + h + c;") }],
  [10, { name: "xmur3", code: `${xmur3}\n  ${avalanche}`, mixed: true }],
  [4, { name: "cyrb53's low half", code: cyrb53, mixed: true }],
];
const numberHashes = [
  [30, { name: "none", code: "let h = input;", bare: true }],
  [5, { name: "times 2654435761", code: "let h = Math.imul(input, 2654435761);" }],
  [4, { name: "times 2654435761 in doubles", code: "let h = input * 2654435761;" }],
];
// Summing a date's own characters would deal the same dice on many days, so only the salt is summed.
const characterSum = { name: "date plus the sum of the salt's characters", code: fold("0", "h += c;"), sum: true };

const seedForms = [
  [58, { name: "unsigned", code: "h >>> 0" }],
  [20, { name: "signed", code: "h | 0", signed: true }],
  [16, { name: "Math.abs", code: "Math.abs(h)" }],
  [6, { name: "31 bits", code: "h & 0x7fffffff" }],
];

// A generator runs `setup` on `s`, its seed; each `step` then leaves an `output` below `modulus`.
const WORD = 4294967296;
const generator = (name, step, output, more) => ({ name, step, output, setup: "", modulus: WORD, ...more });
const mulberry = (step) => generator("mulberry32", step, "(t ^ (t >>> 14)) >>> 0");
const lcg = (name, step, modulus, more) => generator(`LCG ${name}`, `s = ${step};`, "s", { modulus, lcg: true, ...more });
const positive = { positive: true }; // JavaScript's % keeps the sign, so these need a seed that has none.
const sine = (name, angle, scale) =>
  generator(`sine ${name}`, `const x = Math.sin(${angle}) * ${scale};`, "x - Math.floor(x)", { modulus: 1 });
const xorshift = (name, shift) => generator(name, `s ^= s << 13; s ^= s ${shift} 17; s ^= s << 5;`, "s >>> 0");
const splitmix = (name, a, shift, b, last) => generator(name,
  `s = (s + 0x9e3779b9) | 0; let t = Math.imul(s ^ (s >>> 16), ${a}); t = Math.imul(t ^ (t >>> ${shift}), ${b});`,
  `(t ^ (t >>> ${last})) >>> 0`);
const carry = (name, shift) => generator(name,
  `z = (36969 * (z & 65535) + (z ${shift} 16)) & 0xffffffff; w = (18000 * (w & 65535) + (w ${shift} 16)) & 0xffffffff;`,
  "((z << 16) + (w & 65535)) >>> 0",
  { setup: "let w = (123456789 + s) & 0xffffffff, z = (987654321 - s) & 0xffffffff;" });

const sfc32 = (early) => {
  const name = `sfc32, counter stepped ${early ? "before" : "after"} use`;
  const step = `${early ? "d = (d + 1) | 0; " : ""}const t = (((a + b) | 0) + d) | 0;${early ? "" : " d = (d + 1) | 0;"}
    a = b ^ (b >>> 9); b = (c + (c << 3)) | 0; c = (((c << 21) | (c >>> 11)) + t) | 0;`;
  const padded = "let a = 0x9e3779b9, b = 0x243f6a88, c = 0xb7e15162, d = s;";
  const words = `const input = s; ${xmur3}
  const word = () => { ${avalanche} return h >>> 0; };
  let a = word(), b = word(), c = word(), d = word();`;
  return [
    [2, generator(`${name}, four words of xmur3`, step, "t >>> 0", { setup: words, takesText: true })],
    [1, generator(`${name}, padded with phi, pi and e, 15 outputs dropped`, step, "t >>> 0", { setup: padded, drop: 15 })],
  ];
};

// ARC4, as in David Bau's seedrandom: the key is the seed's text, with a NUL after a number.
const seedrandom = (takesText) => generator("seedrandom",
  `let n = bytes(6), d = 281474976710656, x = 0;
    while (n < 4503599627370496) { n = (n + x) * 256; d *= 256; x = bytes(1); }
    while (n >= 9007199254740992) { n /= 2; d /= 2; x >>>= 1; }`,
  "(n + x) / d",
  { modulus: 1, takesText, setup: `const key = typeof s === "string" ? s : s + "\\0", box = [];
  let i, j = 0, t;
  for (i = 0; i < 256; i++) box[i] = i;
  for (i = 0; i < 256; i++) { t = box[i]; j = 255 & (j + key.charCodeAt(i % key.length) + t); box[i] = box[j]; box[j] = t; }
  i = j = 0;
  const bytes = (count) => {
    let sum = 0;
    while (count--) { i = 255 & (i + 1); t = box[i]; j = 255 & (j + t); box[i] = box[j]; box[j] = t; sum = sum * 256 + box[255 & (box[i] + t)]; }
    return sum;
  };
  bytes(256);` });

const generatorFamilies = [
  [75, [
    [1, mulberry("let t = (s += 0x6d2b79f5); t = Math.imul(t ^ (t >>> 15), t | 1); t ^= t + Math.imul(t ^ (t >>> 7), t | 61);")],
    [1, mulberry("s |= 0; s = (s + 0x6d2b79f5) | 0; let t = Math.imul(s ^ (s >>> 15), 1 | s); t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;")],
  ]],
  [10, [
    [4, lcg("1664525", "(s * 1664525 + 1013904223) >>> 0", WORD)],
    [2, lcg("1664525", "(s * 1664525 + 1013904223) % 4294967296", WORD, positive)],
    [4, lcg("9301", "(s * 9301 + 49297) % 233280", 233280, positive)],
    [3, lcg("16807", "(s * 16807) % 2147483647", 2147483647, positive)],
    [1, lcg("48271", "(s * 48271) % 2147483647", 2147483647, positive)],
    [3, lcg("1103515245 in doubles", "(s * 1103515245 + 12345) & 0x7fffffff", 2147483648)],
    [1, lcg("1103515245", "(Math.imul(s, 1103515245) + 12345) & 0x7fffffff", 2147483648)],
  ]],
  [3.5, [[4, sine("of a counter, times 10000", "s++", 10000)], [1, sine("of a counter, times 43758.5453", "s++", 43758.5453)]]],
  [2.5, [[2, seedrandom(true)], [1, seedrandom(false)]]],
  [3, [[3, xorshift("xorshift32", ">>>")], [1, xorshift("xorshift32, signed shift", ">>")]]],
  [2, [
    [2, splitmix("splitmix32", "0x21f0aaad", 15, "0x735a2d97", 15)],
    [1, splitmix("splitmix32, murmur3's constants", "0x85ebca6b", 13, "0xc2b2ae35", 16)],
  ]],
  [1.5, [[2, carry("multiply-with-carry, signed shift", ">>")], [1, carry("multiply-with-carry", ">>>")]]],
  [2.5, [...sfc32(false), ...sfc32(true)]],
];

// A counter steps as each `ticks` begins, and starts over as each `within` begins.
const counters = {
  stage: { ticks: "stage", fromOne: 0.6 },
  play: { ticks: "play", within: "stage", fromOne: 0.4 },
  plays: { ticks: "play", fromOne: 0.4 },
  roll: { ticks: "roll", within: "play", fromOne: 0.3 },
  stageRolls: { ticks: "roll", within: "stage", fromOne: 0.3 },
  rolls: { ticks: "roll", fromOne: 0.3 },
  die: { ticks: "die", within: "roll", fromOne: 0.1 },
  draws: { ticks: "die", fromOne: 0.3 },
};
const layouts = {
  never: [[1, []]],
  stage: [[1, ["stage"]]],
  play: [[6, ["stage", "play"]], [4, ["plays"]], [1, ["stage", "plays"]]],
  roll: [[6, ["stage", "play", "roll"]], [2, ["plays", "roll"]], [3, ["rolls"]], [1, ["stage", "stageRolls"]]],
  die: [[5, ["stage", "play", "roll", "die"]], [1, ["plays", "roll", "die"]], [2, ["rolls", "die"]], [3, ["draws"]]],
};

const names = [[8, "yacht"], [4, "yacht-roguelike"], [3, "daily"], [2, "dice"], [2, "yacht-daily"], [1, "daily-yacht"], [1, "yacht-rogue"],
  [1, "yacht_roguelike"], [1, "yachtRoguelike"], [1, "Yacht Roguelike"], [1, "YACHT"], [1, "yacht-dice"], [1, "yacht-v1"], [1, "seed"]];
const separators = [[35, ":"], [35, "-"], [12, "_"], [12, "|"], [3, "#"], [3, "/"]];
const knownConstants = ["0x9e3779b9", "0x9e3779b9", "0xdeadbeef", "0x85ebca6b", "0x5bd1e995", "12345", "42", "1337", "777", "1000", "7919"];
// Multipliers for counters, outermost first.
const knownMultipliers = [
  [1000, 100, 10, 1], [10000, 1000, 100, 1], [1000000, 10000, 100, 1], [104729, 7919, 101, 1], [1000003, 10007, 101, 7],
  ["0x9e3779b9", "0x85ebca6b", "0xc2b2ae35", "0x27d4eb2f"], [73856093, 19349663, 83492791, 2654435761],
];

module.exports = {
  slot, template, numberDates, textDates, textHashes, numberHashes, characterSum, avalanche, seedForms, generatorFamilies,
  counters, layouts, names, separators, knownConstants, knownMultipliers,
};
