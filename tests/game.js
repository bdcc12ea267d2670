// Small daily dice games, written as browser games write them, against which yacht_sim's recipes are checked.
//
// A game spells the date as text, hashes the text into a seed, and draws its dice from a generator. The
// names of the spellings, hashes and generators here are those that yacht_sim's recipes use.
//
// This script reads a JSON list of jobs on standard input, and prints a JSON list of their results:
//
//   {"list": true}                       gives the names of all spellings, hashes and generators
//   {"date": "2027-03-04", "count": 10}  gives that day's first ten dice, as text
//   {"date": "2027-03-04"}               gives a whole run: its record, the stages cleared and the total
//
// A job's other fields choose the game. `openStream`, `rollDie` and `playRun` describe them.

const fs = require("node:fs");

const STANDARD_INPUT = 0;
const MS_PER_DAY = 24 * 60 * 60 * 1000;

// Spellings of the date. "M0" is the month counted from 0, as when a game forgets to add 1 to `getMonth`.

const padded = (number) => String(number).padStart(2, "0");

const spellings = {
  "YYYY-MM-DD": (date) => date.toISOString().slice(0, 10),
  YYYYMMDD: (date) => date.getFullYear() * 10000 + (date.getMonth() + 1) * 100 + date.getDate(),
  days: (date) => Math.floor(date.getTime() / MS_PER_DAY),
  "YYYY-M0-D": (date) => `${date.getFullYear()}-${date.getMonth()}-${date.getDate()}`,
  "YYYY-M-D": (date) => `${date.getFullYear()}-${date.getMonth() + 1}-${date.getDate()}`,
  YYYYMM0DD: (date) => date.getFullYear() * 10000 + date.getMonth() * 100 + date.getDate(),
  YYYYM0D: (date) => `${date.getFullYear()}${date.getMonth()}${date.getDate()}`,
  YYYYMD: (date) => `${date.getFullYear()}${date.getMonth() + 1}${date.getDate()}`,
  "YYYY/MM/DD": (date) => `${date.getFullYear()}/${padded(date.getMonth() + 1)}/${padded(date.getDate())}`,
  "YYYY.MM.DD": (date) => `${date.getFullYear()}.${padded(date.getMonth() + 1)}.${padded(date.getDate())}`,
  "YYYY. M. D.": (date) => `${date.getFullYear()}. ${date.getMonth() + 1}. ${date.getDate()}.`,
  "M/D/YYYY": (date) => date.toLocaleDateString("en-US"),
  "DD/MM/YYYY": (date) => `${padded(date.getDate())}/${padded(date.getMonth() + 1)}/${date.getFullYear()}`,
  "D.M0.YYYY": (date) => [date.getDate(), date.getMonth(), date.getFullYear()].join("."),
  milliseconds: (date) => date.getTime(),
  toISOString: (date) => date.toISOString(),
  "getDay-getMonth-getYear": (date) => `${date.getDay()}${date.getMonth()}${date.getYear()}`,
  toDateString: (date) => date.toDateString(),
};

// Hashes, from text to a number. A "lossy" one multiplies in floating point, which loses the low bits of a
// large product. An "uncut" one can give a result of more than 32 bits.

/** Return a hash that begins at `start`, and applies `step(hash, code)` for the code of each character. */
function characterHash(start, step) {
  return (text) => {
    let hash = start;
    for (let index = 0; index < text.length; index++) hash = step(hash, text.charCodeAt(index));
    return hash;
  };
}

const FNV_START = 2166136261;
const FNV_PRIME = 16777619;
const times31 = characterHash(0, (hash, code) => ((hash << 5) - hash + code) | 0);
const djb2 = characterHash(5381, (hash, code) => ((hash << 5) + hash + code) | 0);

/** FNV-1a's multiplication is often written as this sum of shifts. */
function fnvStepByShifts(hash, code) {
  const mixed = hash ^ code;
  return mixed + (mixed << 1) + (mixed << 4) + (mixed << 7) + (mixed << 8) + (mixed << 24);
}

/** Return a function that gives a new 32-bit hash of the text each time that it is called. */
function xmur3(text) {
  const absorb = characterHash(1779033703 ^ text.length, (hash, code) => {
    const product = Math.imul(hash ^ code, 3432918353);
    return (product << 13) | (product >>> 19);
  });
  let state = absorb(text);
  return () => {
    state = Math.imul(state ^ (state >>> 16), 2246822507);
    state = Math.imul(state ^ (state >>> 13), 3266489909);
    state ^= state >>> 16;
    return state >>> 0;
  };
}

/** Return the low 32 bits of cyrb53, which are all that a generator uses. */
function cyrb53(text) {
  const low = characterHash(0xdeadbeef, (hash, code) => Math.imul(hash ^ code, 2654435761))(text);
  const high = characterHash(0x41c6ce57, (hash, code) => Math.imul(hash ^ code, 1597334677))(text);
  return Math.imul(low ^ (low >>> 16), 2246822507) ^ Math.imul(high ^ (high >>> 13), 3266489909);
}

const hashes = {
  none: Number,
  times2654435761: (text) => Math.imul(Number(text), 2654435761),
  "times2654435761-lossy": (text) => Number(text) * 2654435761,
  fnv1a: characterHash(FNV_START, (hash, code) => Math.imul(hash ^ code, FNV_PRIME)),
  "fnv1a-lossy": characterHash(FNV_START, (hash, code) => (hash ^ code) * FNV_PRIME),
  "fnv1a-lossy-unsigned": characterHash(FNV_START, (hash, code) => ((hash ^ code) >>> 0) * FNV_PRIME),
  times31,
  "times31-abs": (text) => Math.abs(times31(text)),
  "character-sum": characterHash(0, (hash, code) => hash + code),
  djb2,
  "djb2-abs": (text) => Math.abs(djb2(text)),
  "djb2-xor": characterHash(5381, (hash, code) => (hash * 33) ^ code),
  "djb2-lossy": characterHash(5381, (hash, code) => hash * 33 + code),
  "times31-lossy": characterHash(0, (hash, code) => hash * 31 + code),
  "times31-uncut": characterHash(0, (hash, code) => code + ((hash << 5) - hash)),
  "djb2-uncut": characterHash(5381, (hash, code) => (hash << 5) + hash + code),
  "fnv1a-uncut": characterHash(FNV_START, fnvStepByShifts),
  "fnv1a-lossy-uncut": characterHash(FNV_START, (hash, code) => (hash ^ code) * FNV_PRIME),
  xmur3: (text) => xmur3(text)(),
  cyrb53,
};

// Generators. Each is a function from a seed to a stream. A stream's `next()` gives its outputs, which are
// below its `modulus`.

const TWO_TO_32 = 2 ** 32;

/** Return a generator whose state is one number. Each call applies `step`, and then `output` to it. */
function singleStateGenerator(modulus, step, output = (state) => state) {
  return (seed) => {
    let state = seed;
    function next() {
      state = step(state);
      return output(state);
    }
    return { modulus, next };
  };
}

const MULBERRY_INCREMENT = 0x6d2b79f5;

function mulberryMix(state) {
  const product = Math.imul(state ^ (state >>> 15), state | 1);
  return product ^ (product + Math.imul(product ^ (product >>> 7), product | 61));
}

function mulberryFinish(mixed) {
  return (mixed ^ (mixed >>> 14)) >>> 0;
}

function lcg(factor, increment, modulus) {
  return singleStateGenerator(modulus, (state) => (state * factor + increment) % modulus);
}

// Some games shift with `>>` where the published generator has `>>>`.
const signedShift = (value, bits) => value >> bits;
const unsignedShift = (value, bits) => value >>> bits;

function xorshift32(shiftRight) {
  function step(state) {
    let mixed = state ^ (state << 13);
    mixed ^= shiftRight(mixed, 17);
    return mixed ^ (mixed << 5);
  }
  return singleStateGenerator(TWO_TO_32, step, (state) => state >>> 0);
}

function splitmix32([firstFactor, secondFactor], [firstShift, secondShift]) {
  function output(state) {
    let mixed = Math.imul(state ^ (state >>> 16), firstFactor);
    mixed = Math.imul(mixed ^ (mixed >>> firstShift), secondFactor);
    return (mixed ^ (mixed >>> secondShift)) >>> 0;
  }
  return singleStateGenerator(TWO_TO_32, (state) => (state + 0x9e3779b9) | 0, output);
}

function multiplyWithCarry(shiftRight) {
  return (seed) => {
    let high = (987654321 - seed) | 0;
    let low = (123456789 + seed) | 0;
    function next() {
      high = (36969 * (high & 65535) + shiftRight(high, 16)) | 0;
      low = (18000 * (low & 65535) + shiftRight(low, 16)) | 0;
      return ((high << 16) + (low & 65535)) >>> 0;
    }
    return { modulus: TWO_TO_32, next };
  };
}

function sine(scale) {
  return (seed) => {
    let counter = seed;
    function next() {
      const scaled = Math.sin(counter++) * scale;
      return scaled - Math.floor(scaled);
    }
    return { modulus: 1, next };
  };
}

/** Return the stream of sfc32, given its four words of state. */
function sfc32Stream(a, b, c, counter) {
  function next() {
    const output = (((a + b) | 0) + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + output) | 0;
    return output >>> 0;
  }
  return { modulus: TWO_TO_32, next };
}

function skipOutputs(count, stream) {
  for (let skipped = 0; skipped < count; skipped++) stream.next();
  return stream;
}

const SFC32_PADDING = [0x9e3779b9, 0x243f6a88, 0xb7e15162]; // bits of phi, pi and e

const generators = {
  mulberry32: singleStateGenerator(
    TWO_TO_32,
    (state) => state + MULBERRY_INCREMENT,
    (state) => mulberryFinish(mulberryMix(state)),
  ),
  "mulberry32-feedback": singleStateGenerator(
    TWO_TO_32,
    (state) => mulberryMix(state + MULBERRY_INCREMENT),
    mulberryFinish,
  ),
  "mulberry32-output-feedback": singleStateGenerator(TWO_TO_32, (state) =>
    mulberryFinish(mulberryMix(state + MULBERRY_INCREMENT)),
  ),
  "lcg-9301": lcg(9301, 49297, 233280),
  "lcg-16807": lcg(16807, 0, 2147483647),
  "lcg-1664525": lcg(1664525, 1013904223, TWO_TO_32),
  "lcg-1103515245": singleStateGenerator(
    2 ** 31,
    (state) => (Math.imul(state, 1103515245) + 12345) & 0x7fffffff,
  ),
  "lcg-1103515245-lossy": lcg(1103515245, 12345, 2 ** 31),
  xorshift32: xorshift32(unsignedShift),
  "xorshift32-signed": xorshift32(signedShift),
  splitmix32: splitmix32([0x21f0aaad, 0x735a2d97], [15, 15]),
  "splitmix32-murmur": splitmix32([0x85ebca6b, 0xc2b2ae35], [13, 16]),
  "sfc32-padded": (seed) => skipOutputs(15, sfc32Stream(...SFC32_PADDING, seed)),
  "sfc32-padded-early": (seed) => skipOutputs(15, sfc32Stream(...SFC32_PADDING, seed + 1)),
  "sfc32-repeated": (seed) => skipOutputs(12, sfc32Stream(seed | 0, seed | 0, seed | 0, 1)),
  "lcg-48271": lcg(48271, 0, 2147483647),
  "lcg-1103515245-32": singleStateGenerator(
    TWO_TO_32,
    (state) => (Math.imul(state, 1103515245) + 12345) >>> 0,
  ),
  "lcg-1103515245-32-lossy": singleStateGenerator(TWO_TO_32, (state) => (state * 1103515245 + 12345) >>> 0),
  mwc: multiplyWithCarry(unsignedShift),
  "mwc-signed": multiplyWithCarry(signedShift),
  "sine-43758": sine(43758.5453),
  sine: sine(10000),
};

// From a job to its dice.

const SEED_STEPS = { magnitude: Math.abs, unsigned: (seed) => seed >>> 0 };

/**
 * Return the stream that a job's game draws from. The text that is hashed is the job's `prefix`, the date in
 * its `spelling`, and `suffix`. The job's `hash` and `generator` name those parts, and `skip` drops outputs.
 */
function openStream(job, suffix = "") {
  const { prefix = "", hash = "fnv1a", generator = "mulberry32", skip = 0 } = job;
  const spell = spellings[job.spelling ?? "YYYY-MM-DD"];
  const text = prefix + spell(new Date(job.date)) + suffix;
  if (generator === "sfc32") {
    // This one needs four words, and takes them all from the text.
    const nextWord = xmur3(text);
    return sfc32Stream(nextWord(), nextWord(), nextWord(), nextWord());
  }
  const seed = seedFromHash(job, hashes[hash](text));
  return skipOutputs(skip, generators[generator](seed));
}

/** Apply the job's named `steps` to a hash. If it has none, apply its `xor` and `add`, and cut to 32 bits. */
function seedFromHash({ steps, xor = 0, add = 0 }, hashed) {
  if (steps) return steps.reduce((seed, step) => SEED_STEPS[step](seed), hashed);
  return ((hashed ^ xor) + add) >>> 0;
}

/** Draw one face, by scaling an output or, if the job's `face` is "modulo", by its remainder. */
function rollDie(job, stream) {
  if (job.face === "modulo") return 1 + (stream.next() % 6);
  return 1 + Math.floor((stream.next() / stream.modulus) * 6);
}

function firstDice(job) {
  const stream = openStream(job);
  return Array.from({ length: job.count }, () => rollDie(job, stream)).join("");
}

// Playing a whole run.

const STAGES = 8;
const PLAYS = 3;
const REROLLS = 2;
const POSITIONS = [1, 2, 3, 4, 5];
// A key lists how many dice show each face that is present, so "32" is a full house.
const POINTS_BY_COUNTS = { 5: 12, 41: 7, 32: 6, 311: 3, 221: 2, 2111: 1, 11111: 0 };

function handPoints(dice) {
  const distinctFaces = [...new Set(dice)].sort().join("");
  if (/12345|23456/.test(distinctFaces)) return 8;
  if (/1234|2345|3456/.test(distinctFaces)) return 5;
  const counts = [...new Set(dice)].map((face) => countOf(face, dice));
  return POINTS_BY_COUNTS[counts.sort().reverse().join("")];
}

function countOf(face, dice) {
  return dice.filter((die) => die === face).length;
}

/**
 * Play a whole run. These fields of the job apply:
 *
 *   keeps         `keeps[play][reroll]` lists the positions to keep. Without it, matching dice are kept.
 *   eachPlay      The game reseeds at each play, with this text and the play's index after the date.
 *   keptDiceDraw  A kept die uses up an output at each reroll.
 *   relics        A list gives their order, and any other true value draws them from the dice's stream.
 *                 Without it, they have a stream of their own.
 */
function playRun(job) {
  let diceStream = openStream(job);
  const relicStream = job.relics ? null : openStream(job, ":relics");
  const lines = [`date: ${job.date}`];
  let stage = 1;
  let score = 0;
  let playsLeft = PLAYS;
  let multiplier = 1;
  let total = 0;

  for (let playIndex = 0; stage <= STAGES && playsLeft > 0; playIndex++) {
    if (job.eachPlay) diceStream = openStream(job, job.eachPlay + playIndex);
    const { dice, words } = playHand(job, diceStream, playIndex);
    const gain = handPoints(dice) * multiplier;
    score += gain;
    total += gain;
    playsLeft--;
    if (score >= 2 * stage) {
      if (stage < STAGES) {
        const relic = drawRelic(job, relicStream ?? diceStream, stage);
        multiplier *= relic;
        words.push("relic", relic);
      }
      stage++;
      score = 0;
      playsLeft = PLAYS;
    }
    lines.push(words.join(" "));
  }
  return { record: lines.join("\n"), stages: stage - 1, total };
}

/** Roll and reroll one hand. Return its last dice, and the words of its line in the record. */
function playHand(job, stream, playIndex) {
  let dice = POSITIONS.map(() => rollDie(job, stream));
  const words = [dice.join("")];
  for (let reroll = 0; reroll < REROLLS; reroll++) {
    const kept = job.keeps ? job.keeps[playIndex][reroll] : matchingPositions(dice);
    if (!kept || kept.length === POSITIONS.length) break;
    words.push("keep", dice.map((face, index) => (kept.includes(index + 1) ? face : "-")).join(""));
    dice = dice.map((face, index) => {
      if (!kept.includes(index + 1)) return rollDie(job, stream);
      if (job.keptDiceDraw) stream.next();
      return face;
    });
    words.push(dice.join(""));
  }
  return { dice, words };
}

function matchingPositions(dice) {
  return POSITIONS.filter((position) => countOf(dice[position - 1], dice) > 1);
}

function drawRelic(job, stream, stage) {
  if (Array.isArray(job.relics)) return job.relics[(stage - 1) % job.relics.length];
  return stream.next() / stream.modulus < 0.5 ? 2 : 3;
}

function runJob(job) {
  if (job.list) {
    return {
      spellings: Object.keys(spellings),
      hashes: Object.keys(hashes),
      generators: Object.keys(generators),
    };
  }
  return job.count ? firstDice(job) : playRun(job);
}

const jobs = JSON.parse(fs.readFileSync(STANDARD_INPUT, "utf8"));
console.log(JSON.stringify(jobs.map(runJob)));
