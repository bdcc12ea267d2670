// The ways in which an invented game can decide whether a cleared stage earns a x2 or a x3 relic.
//
// Each way has a `name` for reports and `draw`, the body of the game's `drawRelic(run, stage)`. It may
// also have `setup`, statements for the start of a run. `draft` is described in `invent.js`.

const { GUESSABLE_CONSTANTS } = require("./salts");
const { placeholder } = require("./source");

/**
 * Choose how relics are drawn. `outline.relics` is "fixed" for an order that repeats, "dice" to use
 * the dice's generator, or "own" for a generator of their own.
 */
function inventRelics(draft, outline) {
  if (outline.relics === "fixed") {
    const order = draft.random.pick([
      [2, 3],
      [2, 3],
      [3, 2],
      [2, 2, 3],
      [2, 3, 3],
      [2, 2, 3, 2, 3],
    ]);
    const listed = order.join(", ");
    return { name: `fixed order ${listed}`, draw: `return [${listed}][(stage - 1) % ${order.length}];` };
  }
  if (outline.relics === "dice") {
    const relic = inventRelicExpression(draft, outline.unevenRelics, "run.rng");
    return { name: `from the dice stream: ${relic}`, draw: `return ${relic};` };
  }

  const relic = inventRelicExpression(draft, outline.unevenRelics, "rng");
  const reseedsEachStage = draft.random.chance(0.35);
  const seed = inventRelicSeed(draft, reseedsEachStage);
  const makeGenerator = `const rng = makeRng(${seed});`;
  if (reseedsEachStage) {
    return {
      name: `own stream each stage, seed ${seed}: ${relic}`,
      draw: `${makeGenerator} return ${relic};`,
    };
  }
  return {
    name: `own stream, seed ${seed}: ${relic}`,
    setup: `${makeGenerator} run.relics = Array.from({ length: 7 }, () => ${relic});`,
    draw: "return run.relics[stage - 1];",
  };
}

/** Return an expression that turns one output of the generator named `rng` into 2 or 3. */
function inventRelicExpression({ random, usesRawOutput, divisor }, uneven, rng) {
  const fraction = usesRawOutput ? `${rng}() / ${divisor}` : `${rng}()`;
  const picksFromList = random.chance(0.4);
  if (picksFromList) {
    const unevenLists = [
      [2, 2, 3],
      [2, 2, 2, 3],
      [2, 2, 2, 3, 3],
    ];
    const evenLists = [
      [2, 3],
      [2, 3],
      [2, 3],
      [3, 2],
    ];
    const list = random.pick(uneven ? unevenLists : evenLists);
    const index = usesRawOutput ? `${rng}() % ${list.length}` : `Math.floor(${fraction} * ${list.length})`;
    return `[${list.join(", ")}][${index}]`;
  }
  const percentDouble = uneven ? random.pick([60, 60, 65, 70, 70, 75, 80, 40]) : 50;
  if (random.chance(0.7)) return `${fraction} < ${percentDouble / 100} ? 2 : 3`;
  return `${fraction} < ${(100 - percentDouble) / 100} ? 3 : 2`;
}

/** Return an expression for the relics' own seed, which differs from the dice's by a word or a constant. */
function inventRelicSeed(draft, reseedsEachStage) {
  const { random, secrets, separator, generator, hash, salt, seedCode } = draft;
  const stage = random.chance(0.7) ? "stage" : "(stage - 1)";

  if (generator.takesText || (hash.takesText && random.chance(0.6))) {
    const word = random.chance(0.88)
      ? random.pick(["relic", "relic", "relics", "charm", "reward"])
      : secrets.text();
    const stageText = reseedsEachStage ? separator + placeholder(stage) : "";
    const keepsSalt = random.chance(0.75);
    if (keepsSalt) return seedCode({ before: salt.before, after: salt.after + separator + word + stageText });
    return seedCode({ before: word + separator, after: stageText });
  }

  const operator = random.pick(["+", "^"]);
  const constant = random.chance(0.7) ? random.pick([...GUESSABLE_CONSTANTS, "1", "999"]) : secrets.number();
  let terms = ` ${operator} ${constant}`;
  if (reseedsEachStage) terms += ` ${operator} (${stage} * ${random.pick([1, 31, 101, 7919])})`;
  return seedCode({ before: salt.before, after: salt.after, terms });
}

module.exports = { inventRelics };
