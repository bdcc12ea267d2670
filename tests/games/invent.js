// Game number N: a seeded choice of parts, written out as the source that both deals its dice and goes in its page.
// The source defines newRun, startStage, startPlay, rollDice and drawRelic. All that changes lives in the `run` object.

const { chance } = require("./chance");
const parts = require("./parts");
const { slot, template } = parts;

// Text and numbers that nobody could guess. Asking for one marks the game as needing its page.
function secrets(r) {
  const words = ["otter", "mango", "harbor", "velvet", "comet", "pickle", "tundra", "bramble", "kimchi", "zephyr"];
  const secret = {
    used: false,
    text: () => mark(r.odds(0.6)
      ? r.pick(words) + r.pick(["-", "_", ""]) + r.pick(words) + r.between(2, 99)
      : r.pick(words)[0] + r.text("abcdefghjkmnpqrstuvwxyzABCDEFGH23456789", r.between(5, 11))),
    number: () => mark(r.odds(0.5) ? `0x${r.between(2 ** 20, 2 ** 32 - 1).toString(16)}` : String(r.between(1001, 999999))),
  };
  const mark = (value) => ((secret.used = true), value);
  return secret;
}

function inventSalt({ r, secret, separator }, kind, hash) {
  const salt = { name: "none", before: "", after: "", constant: "", definition: "" };
  if (kind === "none") return salt;
  const named = r.odds(0.5);
  if (kind === "constant") {
    const [sign, value] = [r.pick(["+", "^"]), r.odds(0.55) ? r.pick(parts.knownConstants) : secret.number()];
    const definition = named ? `const SALT = ${value};` : "";
    return { ...salt, name: `${sign} ${value}`, constant: ` ${sign} ${named ? "SALT" : value}`, definition };
  }
  const word = r.odds(0.72) ? r.weighted(parts.names) : secret.text();
  const definition = named ? `const SALT = "${word}";` : "";
  if (hash.sum) return { ...salt, name: `"${word}", summed`, summed: named ? "SALT" : `"${word}"`, definition };
  const [joint, last] = [r.odds(0.9) ? separator : "", r.pick(["dice", "daily", "v1", "v2", "seed"])];
  const around = r.weighted([[62, (w) => [w + joint, ""]], [26, (w) => ["", joint + w]], [12, (w) => [w + joint, joint + last]]]);
  const [before, after] = around(named ? slot("SALT") : word);
  return { ...salt, name: `"${around(word).join("{date}")}"`, before, after, definition };
}

// How the counters reach the seed: as `text` after the date, or as `terms` of arithmetic.
function inventJoin({ r, secret, separator, hashesText, onlyText }, counters) {
  if (!counters.length) return { text: "", terms: "" };
  if (onlyText || (hashesText && r.odds(0.62))) {
    const style = r.weighted([[55, "bare"], [24, "words"], [15, "letters"], [6, "secret"]]);
    const [glue, play] = [style === "words" && r.odds(0.5) ? separator : "", r.pick(["play", "round", "hand", "turn"])];
    const label = ({ ticks }, i) => {
      const word = ticks === "play" ? play : ticks;
      if (style === "secret" && i === 0) return secret.text() + separator;
      return { words: word + glue, letters: word[0] }[style] ?? "";
    };
    return { text: counters.map((c, i) => separator + label(c, i) + slot(`run.${c.name}`)).join(""), terms: "" };
  }
  const sign = r.odds(0.68) ? "+" : "^";
  const row = r.odds(0.78) ? r.pick(parts.knownMultipliers) : counters.map(secret.number);
  const factors = r.odds(0.6) ? row : row.slice(-counters.length);
  const exact = r.odds(0.5);
  const term = ({ name }, i) => {
    if (factors[i] === 1) return `run.${name}`;
    return exact && factors[i] > 2 ** 24 ? `Math.imul(run.${name}, ${factors[i]})` : `(run.${name} * ${factors[i]})`;
  };
  return { text: "", terms: counters.map((c, i) => ` ${sign} ${term(c, i)}`).join("") };
}

// An expression that makes a relic of one output of `rng`.
function inventOdds({ r, modulo, divisor }, uneven, rng) {
  const unit = modulo ? `${rng}() / ${divisor}` : `${rng}()`;
  if (r.odds(0.4)) {
    const pool = r.pick(uneven ? [[2, 2, 3], [2, 2, 2, 3], [2, 2, 2, 3, 3]] : [[2, 3], [2, 3], [2, 3], [3, 2]]);
    return `[${pool.join(", ")}][${modulo ? `${rng}() % ${pool.length}` : `Math.floor(${unit} * ${pool.length})`}]`;
  }
  const double = uneven ? r.pick([60, 60, 65, 70, 70, 75, 80, 40]) : 50;
  return r.odds(0.7) ? `${unit} < ${double / 100} ? 2 : 3` : `${unit} < ${(100 - double) / 100} ? 3 : 2`;
}

function inventRelics(context, { relics: kind, uneven }, salt, seedOf) {
  const { r, secret, separator, hashesText, onlyText } = context;
  if (kind === "fixed") {
    const order = r.pick([[2, 3], [2, 3], [3, 2], [2, 2, 3], [2, 3, 3], [2, 2, 3, 2, 3]]);
    return { name: `fixed order ${order.join(", ")}`, draw: `return [${order.join(", ")}][(stage - 1) % ${order.length}];` };
  }
  const odds = inventOdds(context, uneven, kind === "dice" ? "run.rng" : "rng");
  if (kind === "dice") return { name: `from the dice stream: ${odds}`, draw: `return ${odds};` };
  const eachStage = r.odds(0.35);
  const stage = r.odds(0.7) ? "stage" : "(stage - 1)";
  let seed;
  if (onlyText || (hashesText && r.odds(0.6))) {
    const word = r.odds(0.88) ? r.pick(["relic", "relic", "relics", "charm", "reward"]) : secret.text();
    const [before, after] = r.odds(0.75) ? [salt.before, salt.after + separator + word] : [word + separator, ""];
    seed = seedOf(before, after + (eachStage ? separator + slot(stage) : ""), "");
  } else {
    const [sign, value] = [r.pick(["+", "^"]), r.odds(0.7) ? r.pick([...parts.knownConstants, "1", "999"]) : secret.number()];
    const step = eachStage ? ` ${sign} (${stage} * ${r.pick([1, 31, 101, 7919])})` : "";
    seed = seedOf(salt.before, salt.after, ` ${sign} ${value}${step}`);
  }
  const name = `own stream${eachStage ? " each stage" : ""}, seed ${seed}: ${odds}`;
  const open = `const rng = makeRng(${seed});`;
  if (eachStage) return { name, draw: `${open} return ${odds};` };
  return { name, setup: `${open} run.relics = Array.from({ length: 7 }, () => ${odds});`, draw: "return run.relics[stage - 1];" };
}

function inventHash(r, salt, generator) {
  if (generator.takesText) return { name: "none: the generator takes the text", text: true };
  const ofText = parts.textHashes.map(([weight, hash]) => [weight, { ...hash, text: true }]);
  const hash = r.weighted([...ofText, ...(salt === "text" ? [[3, parts.characterSum]] : parts.numberHashes)]);
  if (hash.mixed || hash.sum || !r.odds(0.12)) return hash;
  return { ...hash, name: `${hash.name}, then murmur3's finaliser`, code: `${hash.code}\n  ${parts.avalanche}`, bare: false };
}

function draft(r, outline) {
  const { level } = outline;
  const generator = r.weighted(outline.family.filter(([, g]) => !(g.takesText && outline.salt === "constant")));
  const hash = inventHash(r, outline.salt, generator);
  const plain = !hash.code || hash.sum || (hash.bare && r.odds(0.7));
  const form = plain ? { name: "as it is", code: "h" } : r.weighted(parts.seedForms.filter(([, f]) => !(f.signed && generator.positive)));
  const date = r.weighted(hash.text ? parts.textDates : parts.numberDates)(r);
  const modulo = generator.modulus > 1 && r.odds(generator.lcg ? 0.25 : 0.07);
  const short = generator.lcg && !modulo && r.odds(0.3);
  const divisor = generator.modulus - (short ? 1 : 0);
  const secret = secrets(r);
  const context = { r, secret, modulo, divisor, separator: r.weighted(parts.separators), hashesText: hash.text, onlyText: generator.takesText };

  const salt = inventSalt(context, outline.salt, hash);
  const wrapped = generator.positive || r.odds(0.55);
  const hashed = hash.code && !(hash.bare && plain);
  function seedOf(before, after, terms) {
    let seed = hash.text ? template(before + slot("run.day") + after) : "run.day";
    if (hashed) seed = hash.sum ? `(run.day + hash(${salt.summed}))` : `hash(${seed})`;
    if (salt.constant) seed = `(${seed}${salt.constant})`;
    if (terms) seed = `(${seed}${terms})`;
    return wrapped && (terms || salt.constant) ? `${seed} >>> 0` : seed;
  }
  const counters = r.weighted(parts.layouts[level]).map((name) => {
    const counter = parts.counters[name];
    return { ...counter, name, first: Number(r.odds(counter.fromOne)) };
  });
  const join = inventJoin(context, counters);
  const seed = seedOf(salt.before, salt.after + join.text, join.terms);
  const relics = inventRelics(context, outline, salt, seedOf);

  // Dividing by one less than the modulus can give exactly 1, hence the cap.
  const face = modulo ? "(run.rng() % 6) + 1" : short ? "Math.min(6, Math.floor(run.rng() * 6) + 1)" : "Math.floor(run.rng() * 6) + 1";
  const begin = (moment) => [
    ...counters.filter((c) => c.ticks === moment).map((c) => `run.${c.name}++; `),
    ...counters.filter((c) => c.within === moment).map((c) => `run.${c.name} = ${c.first - 1}; `),
    level === moment ? `run.rng = makeRng(${seed}); ` : "",
  ].join("");
  const each = outline.keptDraw ? "{ const fresh = rollDie(run); return held[i] ? old : fresh; }" : "(held[i] ? old : rollDie(run))";
  const body = [
    `function dayOf(now) { return ${date.code}; }`,
    hashed && `function hash(input) {\n  ${hash.code}\n  return ${form.code};\n}`,
    "function makeRng(s) {",
    generator.setup && `  ${generator.setup}`,
    `  const next = () => {\n    ${generator.step}`,
    `    return ${modulo || divisor === 1 ? generator.output : `(${generator.output}) / ${divisor}`};\n  };`,
    generator.drop && `  for (let i = 0; i < ${generator.drop}; i++) next();`,
    "  return next;\n}",
    "function newRun(now) {",
    `  const run = { day: dayOf(now), rng: null${counters.map((c) => `, ${c.name}: ${c.first - 1}`).join("")} };`,
    level === "never" && `  run.rng = makeRng(${seed});`,
    relics.setup && `  ${relics.setup}`,
    "  return run;\n}",
    `function startStage(run) { ${begin("stage")}}`,
    `function startPlay(run) { ${begin("play")}}`,
    `function rollDie(run) { ${begin("die")}return ${face}; }`,
    `function rollDice(run, dice, held) { ${begin("roll")}return dice.map((old, i) => ${each}); }`,
    `function drawRelic(run, stage) { ${relics.draw} }`,
  ].filter(Boolean).join("\n");

  const counting = counters.map((c) => `${c.name} from ${c.first}`).join(", ");
  return {
    parts: {
      date: date.name,
      salt: salt.name,
      hash: hash.name,
      seed: form.name + (salt.constant || join.terms ? `, ${wrapped ? "unsigned" : "not wrapped"} after the constants` : ""),
      generator: generator.name + (short ? ", divided by one less than its modulus" : ""),
      face: modulo ? "raw output modulo 6" : "floor(6r) + 1",
      reseeding: level === "never" ? level : `each ${level} (${counting}): ${seed}`,
      kept: outline.keptDraw ? "every roll takes five draws" : "kept dice take no draw",
      relics: relics.name,
    },
    needsPage: secret.used || Boolean(date.arbitrary),
    definition: salt.definition,
    body,
    code: `${salt.definition}\n${body}`.trim(),
  };
}

// `wrap` may stand in for the game's generator, given the real one.
function load(code, wrap = (makeRng) => makeRng) {
  const tail = "makeRng = wrap(makeRng); return { newRun, startStage, startPlay, rollDice, drawRelic };";
  return new Function("wrap", `"use strict";\n${code}\n${tail}`)(wrap);
}

// Would its developer have shipped it? Many combinations deal sevens, repeat themselves or ignore the date.
function works(code) {
  const game = load(code);
  const relics = [];
  function rolls(day, stages) {
    const [run, seen] = [game.newRun(new Date(Date.UTC(2024, 0, day))), []];
    for (let stage = 1; stage <= stages; stage++) {
      game.startStage(run);
      for (let roll = 0; roll < 9; roll++) {
        if (roll % 3 === 0) game.startPlay(run);
        seen.push(game.rollDice(run, [0, 0, 0, 0, 0], []).join(""));
      }
      if (stage < 8) relics.push(game.drawRelic(run, stage));
    }
    return seen;
  }
  const varied = (list, share) => new Set(list).size >= share * list.length;
  const runs = Array.from({ length: 12 }, (_, i) => rolls(1 + 173 * i, 8));
  const openings = Array.from({ length: 60 }, (_, i) => rolls(1070 + i, 1).slice(0, 2).join(""));
  const faces = runs.flat().join("");
  const fair = (face) => Math.abs((faces.split(face).length - 1) / faces.length - 1 / 6) < 0.04;
  return [...runs.flat(), ...openings].every((text) => /^([1-6]{5})+$/.test(text)) && [..."123456"].every(fair)
    && runs.every((run) => varied(run, 0.85)) && varied(runs.map(String), 1) && varied(openings, 0.95)
    && relics.every((relic) => relic === 2 || relic === 3) && new Set(relics).size === 2;
}

function invent(number) {
  const r = chance(`game ${number}`);
  // The outline survives failed drafts, so that fragile parts keep their share of the games.
  const level = r.weighted([[50, "never"], [13, "stage"], [14, "play"], [14, "roll"], [9, "die"]]);
  const outline = {
    level,
    family: r.weighted(parts.generatorFamilies),
    salt: r.weighted([[45, "none"], [43, "text"], [12, "constant"]]),
    keptDraw: r.odds(level === "die" ? 0.6 : 0.3),
    relics: r.weighted([[level === "die" ? 0 : 50, "dice"], [35, "own"], [15, "fixed"]]),
    uneven: r.odds(0.3),
  };
  for (let attempt = 0; attempt < 500; attempt++) {
    const game = draft(r, outline);
    if (works(game.code)) return game;
  }
  throw new Error(`no draft of game ${number} works`);
}

module.exports = { invent, load };
