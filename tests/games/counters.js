// The counters with which an invented game makes a new seed at each stage, play, roll or die.
//
// A game that reseeds at each play might hash "2027-03-04:2:1" for stage 2, play 1. Or it might add
// `stage * 1000 + play` to the hash of the date.

const { placeholder } = require("./source");

// A counter goes up when what it `counts` begins, and starts again when what it is `within` begins.
// `fromOne` is the chance that a game counts it from 1, and not from 0.
const COUNTERS = {
  stage: { counts: "stage", fromOne: 0.6 },
  play: { counts: "play", within: "stage", fromOne: 0.4 },
  plays: { counts: "play", fromOne: 0.4 },
  roll: { counts: "roll", within: "play", fromOne: 0.3 },
  stageRolls: { counts: "roll", within: "stage", fromOne: 0.3 },
  rolls: { counts: "roll", fromOne: 0.3 },
  die: { counts: "die", within: "roll", fromOne: 0.1 },
  draws: { counts: "die", fromOne: 0.3 },
};

// For each time at which a game may reseed, rows of [weight, the counters in its seed].
const COUNTER_SETS = {
  never: [[1, []]],
  stage: [[1, ["stage"]]],
  play: [
    [6, ["stage", "play"]],
    [4, ["plays"]],
    [1, ["stage", "plays"]],
  ],
  roll: [
    [6, ["stage", "play", "roll"]],
    [2, ["plays", "roll"]],
    [3, ["rolls"]],
    [1, ["stage", "stageRolls"]],
  ],
  die: [
    [5, ["stage", "play", "roll", "die"]],
    [1, ["plays", "roll", "die"]],
    [2, ["rolls", "die"]],
    [3, ["draws"]],
  ],
};

// Each row has a factor for up to four counters, the outermost first.
const GUESSABLE_FACTORS = [
  ["1000", "100", "10", "1"],
  ["10000", "1000", "100", "1"],
  ["1000000", "10000", "100", "1"],
  ["104729", "7919", "101", "1"],
  ["1000003", "10007", "101", "7"],
  ["0x9e3779b9", "0x85ebca6b", "0xc2b2ae35", "0x27d4eb2f"],
  ["73856093", "19349663", "83492791", "2654435761"],
];

/** Choose the counters of a game that reseeds at each "stage", "play", "roll" or "die", or "never". */
function inventCounters(random, reseedsAt) {
  return random.weighted(COUNTER_SETS[reseedsAt]).map((name) => {
    const { counts, within, fromOne } = COUNTERS[name];
    return { name, counts, within, first: random.chance(fromOne) ? 1 : 0 };
  });
}

/**
 * Choose how the counters get into the seed: as `text` after the date, or as `terms` of arithmetic
 * after the hash. Both are source, and at least one is empty. `draft` is described in `invent.js`.
 */
function inventCounterCode(draft, counters) {
  if (counters.length === 0) return { text: "", terms: "" };
  const { random, generator, hash } = draft;
  if (generator.takesText || (hash.takesText && random.chance(0.62))) {
    return { text: inventCounterText(draft, counters), terms: "" };
  }
  return { text: "", terms: inventCounterTerms(draft, counters) };
}

/** Return source for text such as ":2:1", ":stage2:round1" or ":s2:p1". */
function inventCounterText({ random, secrets, separator }, counters) {
  const labelStyle = random.weighted([
    [55, "none"],
    [24, "words"],
    [15, "letters"],
    [6, "secret"],
  ]);
  const afterWord = labelStyle === "words" && random.chance(0.5) ? separator : "";
  const wordForPlay = random.pick(["play", "round", "hand", "turn"]);

  function labelOf(counter, index) {
    const word = counter.counts === "play" ? wordForPlay : counter.counts;
    if (labelStyle === "words") return word + afterWord;
    if (labelStyle === "letters") return word[0];
    if (labelStyle === "secret" && index === 0) return secrets.text() + separator;
    return "";
  }

  const pieces = counters.map(
    (counter, index) => separator + labelOf(counter, index) + placeholder(`run.${counter.name}`),
  );
  return pieces.join("");
}

/** Return source such as " + (run.stage * 1000) + run.play". */
function inventCounterTerms({ random, secrets }, counters) {
  const operator = random.chance(0.68) ? "+" : "^";
  const row = random.chance(0.78) ? random.pick(GUESSABLE_FACTORS) : counters.map(() => secrets.number());
  const factors = random.chance(0.6) ? row : row.slice(-counters.length);
  const usesImulForLargeFactors = random.chance(0.5);

  function termOf({ name }, factor) {
    if (factor === "1") return `run.${name}`;
    if (usesImulForLargeFactors && Number(factor) > 2 ** 24) return `Math.imul(run.${name}, ${factor})`;
    return `(run.${name} * ${factor})`;
  }

  return counters.map((counter, index) => ` ${operator} ${termOf(counter, factors[index])}`).join("");
}

module.exports = { inventCounters, inventCounterCode };
