// Inventing a daily dice game from its number.
//
// The number seeds a choice of parts: how the date is spelled, a salt, a hash, a generator, when the
// game reseeds, and how it draws relics. The parts are written out as JavaScript source. That one
// source both deals the game's dice and goes into its page. `loadGame` lists the functions in it.

const { inventCounterCode, inventCounters } = require("./counters");
const { inventNumberDate, inventTextDate } = require("./dates");
const { GENERATOR_FAMILIES } = require("./generators");
const { UNCHANGED_SEED, inventHash, inventSeedForm } = require("./hashes");
const { isPlayable } = require("./playable");
const { seededRandom } = require("./random");
const { inventRelics } = require("./relics");
const { Secrets, inventSalt } = require("./salts");
const { placeholder, templateLiteral } = require("./source");

const MAX_DRAFTS = 500;
const SEPARATORS = [
  [35, ":"],
  [35, "-"],
  [12, "_"],
  [12, "|"],
  [3, "#"],
  [3, "/"],
];

/**
 * Return the game with this number.
 *
 *   parts      a description of each part, for reports
 *   needsPage  whether the game has a part that nobody could guess without its source
 *   code       the whole source, which is `saltDefinition` and then `functions`
 */
function inventGame(number) {
  const random = seededRandom(`game ${number}`);
  // Many drafts are unplayable. The outline stays the same through them all, so that parts which
  // often fail still get their share of the games.
  const outline = inventOutline(random);
  for (let attempt = 0; attempt < MAX_DRAFTS; attempt++) {
    const draft = inventDraft(random, outline);
    const functions = writeFunctions(draft, outline);
    const code = `${draft.salt.definition}\n${functions}`.trim();
    if (isPlayable(code)) {
      return {
        parts: describeParts(draft, outline),
        needsPage: draft.secrets.used || Boolean(draft.date.needsPage),
        saltDefinition: draft.salt.definition,
        functions,
        code,
      };
    }
  }
  throw new Error(`no draft of game ${number} works`);
}

/** Make the broad choices about a game. */
function inventOutline(random) {
  const reseedsAt = random.weighted([
    [50, "never"],
    [13, "stage"],
    [14, "play"],
    [14, "roll"],
    [9, "die"],
  ]);
  const reseedsEachDie = reseedsAt === "die";
  return {
    reseedsAt,
    generatorFamily: random.weighted(GENERATOR_FAMILIES),
    salt: random.weighted([
      [45, "none"],
      [43, "text"],
      [12, "constant"],
    ]),
    keptDiceDraw: random.chance(reseedsEachDie ? 0.6 : 0.3),
    relics: random.weighted([
      [reseedsEachDie ? 0 : 50, "dice"],
      [35, "own"],
      [15, "fixed"],
    ]),
    unevenRelics: random.chance(0.3),
  };
}

/**
 * Choose every part of a game within an outline. The result is a draft. It is filled in part by
 * part, and the functions that choose the later parts are given it to see the earlier ones.
 */
function inventDraft(random, outline) {
  const draft = { random, secrets: new Secrets(random) };

  // A constant cannot be added to a seed that is text.
  const generators = outline.generatorFamily.filter(
    ([, generator]) => !(generator.takesText && outline.salt === "constant"),
  );
  const generator = random.weighted(generators);
  draft.generator = generator;
  draft.hash = inventHash(random, outline.salt, generator);
  draft.seedForm = inventSeedForm(random, draft.hash, generator);
  draft.date = draft.hash.takesText ? inventTextDate(random) : inventNumberDate(random);

  // A game takes a face either from the generator's raw output, modulo 6, or from a fraction: the
  // output over `divisor`. Some games divide by one less than the modulus.
  draft.usesRawOutput = generator.modulus > 1 && random.chance(generator.isLcg ? 0.25 : 0.07);
  draft.dividesByOneLess = generator.isLcg && !draft.usesRawOutput && random.chance(0.3);
  draft.divisor = draft.dividesByOneLess ? generator.modulus - 1 : generator.modulus;

  draft.separator = random.weighted(SEPARATORS); // between the pieces of a seed's text
  draft.salt = inventSalt(draft, outline.salt);
  draft.wrapsSeed = generator.needsPositiveSeed || random.chance(0.55); // to 32 bits, after any arithmetic
  draft.seedCode = (pieces) => writeSeed(draft, pieces);

  draft.counters = inventCounters(random, outline.reseedsAt);
  draft.counterCode = inventCounterCode(draft, draft.counters);
  draft.diceSeed = draft.seedCode({
    before: draft.salt.before,
    after: draft.salt.after + draft.counterCode.text,
    terms: draft.counterCode.terms,
  });
  draft.relics = inventRelics(draft, outline);
  return draft;
}

function hasHashFunction({ hash, seedForm }) {
  const doesNothing = hash.isIdentity && seedForm === UNCHANGED_SEED;
  return Boolean(hash.code) && !doesNothing;
}

/** Return an expression for a seed: the date between two texts, hashed, and followed by `terms`. */
function writeSeed(draft, { before, after, terms = "" }) {
  const { hash, salt } = draft;
  let seed = hash.takesText ? templateLiteral(before + placeholder("run.day") + after) : "run.day";
  if (hash.sumsSalt) seed = `(run.day + hash(${salt.summed}))`;
  else if (hasHashFunction(draft)) seed = `hash(${seed})`;
  if (salt.term) seed = `(${seed}${salt.term})`;
  if (terms) seed = `(${seed}${terms})`;
  if (draft.wrapsSeed && (salt.term || terms)) seed += " >>> 0";
  return seed;
}

/** Return the source of all the game's functions. */
function writeFunctions(draft, outline) {
  const { date, hash, seedForm, relics } = draft;
  const atStartOf = (unit) => writeStartOf(unit, draft, outline);
  const rollOrKeep = outline.keptDiceDraw
    ? "{ const fresh = rollDie(run); return held[i] ? old : fresh; }"
    : "(held[i] ? old : rollDie(run))";

  const functions = [`function dayOf(now) { return ${date.code}; }`];
  if (hasHashFunction(draft)) {
    functions.push(`function hash(input) {\n  ${hash.code}\n  return ${seedForm.code};\n}`);
  }
  functions.push(
    writeMakeRng(draft),
    writeNewRun(draft, outline),
    `function startStage(run) { ${atStartOf("stage")}}`,
    `function startPlay(run) { ${atStartOf("play")}}`,
    `function rollDie(run) { ${atStartOf("die")}return ${writeFace(draft)}; }`,
    `function rollDice(run, dice, held) { ${atStartOf("roll")}return dice.map((old, i) => ${rollOrKeep}); }`,
    `function drawRelic(run, stage) { ${relics.draw} }`,
  );
  return functions.join("\n");
}

function writeMakeRng({ generator, usesRawOutput, divisor }) {
  const output = usesRawOutput || divisor === 1 ? generator.output : `(${generator.output}) / ${divisor}`;
  const lines = ["function makeRng(s) {"];
  if (generator.setup) lines.push(`  ${generator.setup}`);
  lines.push("  const next = () => {", `    ${generator.step}`, `    return ${output};`, "  };");
  if (generator.outputsDropped) lines.push(`  for (let i = 0; i < ${generator.outputsDropped}; i++) next();`);
  lines.push("  return next;", "}");
  return lines.join("\n");
}

function writeNewRun({ counters, diceSeed, relics }, outline) {
  // A counter starts one below its first value, because it goes up before it is first used.
  const fields = [
    "day: dayOf(now)",
    "rng: null",
    ...counters.map(({ name, first }) => `${name}: ${first - 1}`),
  ];
  const lines = ["function newRun(now) {", `  const run = { ${fields.join(", ")} };`];
  if (outline.reseedsAt === "never") lines.push(`  run.rng = makeRng(${diceSeed});`);
  if (relics.setup) lines.push(`  ${relics.setup}`);
  lines.push("  return run;", "}");
  return lines.join("\n");
}

/** Return the statements that count, and perhaps reseed, as a stage, play, roll or die begins. */
function writeStartOf(unit, { counters, diceSeed }, outline) {
  let code = "";
  for (const { name, counts } of counters) {
    if (counts === unit) code += `run.${name}++; `;
  }
  for (const { name, within, first } of counters) {
    if (within === unit) code += `run.${name} = ${first - 1}; `;
  }
  if (outline.reseedsAt === unit) code += `run.rng = makeRng(${diceSeed}); `;
  return code;
}

function writeFace({ usesRawOutput, dividesByOneLess }) {
  if (usesRawOutput) return "(run.rng() % 6) + 1";
  // Dividing by one less than the modulus can give exactly 1, which would make a seven.
  if (dividesByOneLess) return "Math.min(6, Math.floor(run.rng() * 6) + 1)";
  return "Math.floor(run.rng() * 6) + 1";
}

function describeParts(draft, outline) {
  let seed = draft.seedForm.name;
  if (draft.salt.term || draft.counterCode.terms) {
    seed += `, ${draft.wrapsSeed ? "unsigned" : "not wrapped"} after the constants`;
  }
  let generator = draft.generator.name;
  if (draft.dividesByOneLess) generator += ", divided by one less than its modulus";
  const counters = draft.counters.map(({ name, first }) => `${name} from ${first}`).join(", ");
  return {
    date: draft.date.name,
    salt: draft.salt.name,
    hash: draft.hash.name,
    seed,
    generator,
    face: draft.usesRawOutput ? "raw output modulo 6" : "floor(6r) + 1",
    reseeding:
      outline.reseedsAt === "never" ? "never" : `each ${outline.reseedsAt} (${counters}): ${draft.diceSeed}`,
    kept: outline.keptDiceDraw ? "every roll takes five draws" : "kept dice take no draw",
    relics: draft.relics.name,
  };
}

module.exports = { inventGame };
