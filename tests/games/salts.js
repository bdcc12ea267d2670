// The salts of invented games: the words and constants that a game mixes with the date to make its seed.

const { placeholder } = require("./source");

// Rows of [weight, word].
const GUESSABLE_WORDS = [
  [8, "yacht"],
  [4, "yacht-roguelike"],
  [3, "daily"],
  [2, "dice"],
  [2, "yacht-daily"],
  [1, "daily-yacht"],
  [1, "yacht-rogue"],
  [1, "yacht_roguelike"],
  [1, "yachtRoguelike"],
  [1, "Yacht Roguelike"],
  [1, "YACHT"],
  [1, "yacht-dice"],
  [1, "yacht-v1"],
  [1, "seed"],
];
const GUESSABLE_CONSTANTS = [
  "0x9e3779b9",
  "0x9e3779b9",
  "0xdeadbeef",
  "0x85ebca6b",
  "0x5bd1e995",
  "12345",
  "42",
  "1337",
  "777",
  "1000",
  "7919",
];
const SECRET_WORDS = [
  "otter",
  "mango",
  "harbor",
  "velvet",
  "comet",
  "pickle",
  "tundra",
  "bramble",
  "kimchi",
  "zephyr",
];

/**
 * Makes texts and numbers that nobody could guess. Once one has been `used`, the game can be
 * calibrated only with the help of its page.
 */
class Secrets {
  used = false;

  constructor(random) {
    this.random = random;
  }

  /** Return a text such as "otter-comet53" or "kX7fq2". */
  text() {
    const { chance, integer, pick, text } = this.random;
    this.used = true;
    if (chance(0.6)) return pick(SECRET_WORDS) + pick(["-", "_", ""]) + pick(SECRET_WORDS) + integer(2, 99);
    const firstLetter = pick(SECRET_WORDS)[0];
    return firstLetter + text("abcdefghjkmnpqrstuvwxyzABCDEFGH23456789", integer(5, 11));
  }

  /** Return the source of a number, in hexadecimal or in decimal. */
  number() {
    const { chance, integer } = this.random;
    this.used = true;
    if (chance(0.5)) return `0x${integer(2 ** 20, 2 ** 32 - 1).toString(16)}`;
    return String(integer(1001, 999999));
  }
}

// Every field of a salt but its name is a piece of source, and is empty if the salt does not use it.
const NO_SALT = {
  name: "none",
  before: "", // text that goes before the date
  after: "", // text that goes after the date
  term: "", // arithmetic on the hashed date, such as " ^ 42"
  summed: "", // text whose character codes are added to the date
  definition: "", // the declaration of SALT, if the salt is not written where it is used
};

/** Choose a salt of one kind: "none", "text" or "constant". `draft` is described in `invent.js`. */
function inventSalt(draft, kind) {
  if (kind === "none") return NO_SALT;
  const isDeclared = draft.random.chance(0.5);
  return kind === "constant" ? inventConstantSalt(draft, isDeclared) : inventTextSalt(draft, isDeclared);
}

function inventConstantSalt({ random, secrets }, isDeclared) {
  const operator = random.pick(["+", "^"]);
  const value = random.chance(0.55) ? random.pick(GUESSABLE_CONSTANTS) : secrets.number();
  return {
    ...NO_SALT,
    name: `${operator} ${value}`,
    term: ` ${operator} ${isDeclared ? "SALT" : value}`,
    definition: isDeclared ? `const SALT = ${value};` : "",
  };
}

function inventTextSalt({ random, secrets, separator, hash }, isDeclared) {
  const word = random.chance(0.72) ? random.weighted(GUESSABLE_WORDS) : secrets.text();
  const definition = isDeclared ? `const SALT = "${word}";` : "";
  if (hash.sumsSalt) {
    return { ...NO_SALT, name: `"${word}", summed`, summed: isDeclared ? "SALT" : `"${word}"`, definition };
  }

  const joiner = random.chance(0.9) ? separator : "";
  const secondWord = random.pick(["dice", "daily", "v1", "v2", "seed"]);
  const placeAroundDate = random.weighted([
    [62, (salt) => ({ before: salt + joiner, after: "" })],
    [26, (salt) => ({ before: "", after: joiner + salt })],
    [12, (salt) => ({ before: salt + joiner, after: joiner + secondWord })],
  ]);
  const spelledOut = placeAroundDate(word);
  const inSource = isDeclared ? placeAroundDate(placeholder("SALT")) : spelledOut;
  return { ...NO_SALT, ...inSource, name: `"${spelledOut.before}{date}${spelledOut.after}"`, definition };
}

module.exports = { GUESSABLE_CONSTANTS, Secrets, inventSalt };
