// The best possible run, by exhaustive search. It assumes nothing about how a game lays out its draws.

const { REROLLS, points, opening, isOver, confirm } = require("./play");

// Every way to hold dice but all five.
const HOLDS = Array.from({ length: 31 }, (_, bits) => [0, 1, 2, 3, 4].map((i) => Boolean(bits & (1 << i))));

// A closure's state cannot be copied, so each seed's outputs go on a tape, and a generator becomes a place on one.
function reader(tape, at) {
  const rng = () => (tape.outputs[rng.at++] ??= tape.next());
  rng.tape = tape;
  rng.at = at;
  return rng;
}

function taped(makeRng) {
  const tapes = new Map();
  return (seed) => {
    if (!tapes.has(seed)) tapes.set(seed, { id: tapes.size, outputs: [], next: makeRng(seed) });
    return reader(tapes.get(seed), 0);
  };
}

const copy = (run) => ({ ...run, rng: run.rng && reader(run.rng.tape, run.rng.at) });

// The day and any relics drawn in advance never change, which leaves the generator and the counters.
function stateOf(run) {
  let state = run.rng ? `${run.rng.tape.id}@${run.rng.at}` : "";
  for (const name in run) if (name !== "day" && typeof run[name] === "number") state += "," + run[name];
  return state;
}

function remembered(memo, key, work) {
  if (!memo.has(key)) memo.set(key, work());
  return memo.get(key);
}

// `game` must be loaded with `taped`. Gives the stages cleared in the end, and the points still to be gained.
function bestFrom(game, table) {
  const [endingsMemo, valueMemo] = [new Map(), new Map()];

  // Each distinct way for a play to end. Lower hands count too: putting off a clear can pay.
  function endings(start, startDice, startRerolls) {
    const found = new Map();
    (function visit(run, dice, rerolls) {
      remembered(found, stateOf(run), () => ({ run, hands: new Set() })).hands.add(points(dice));
      if (!rerolls) return;
      for (const held of HOLDS) {
        const next = copy(run);
        visit(next, game.rollDice(next, dice, held), rerolls - 1);
      }
    })(start, startDice, startRerolls);
    return [...found.values()];
  }

  function choose(ways, standing) {
    let best = { stages: -1, total: 0 };
    for (const way of ways) {
      for (const hand of way.hands) {
        const run = copy(way.run);
        const next = confirm(game, run, standing, hand);
        const rest = isOver(next) ? { stages: next.stage - 1, total: 0 } : value(run, next);
        const total = next.gain + rest.total;
        if (rest.stages > best.stages || (rest.stages === best.stages && total > best.total)) best = { stages: rest.stages, total };
      }
    }
    return best;
  }

  function value(run, standing) {
    const state = remembered(endingsMemo, stateOf(run), () => ({ id: endingsMemo.size, ways: endings(run, opening(game, run), REROLLS) }));
    const { stage, play, score, multiplier } = standing;
    const key = (((state.id * 2200 + multiplier) * 8 + stage - 1) * 3 + play) * 16 + score;
    return remembered(valueMemo, key, () => choose(state.ways, standing));
  }

  return choose(endings(table.run, table.dice, table.rerolls), table.standing);
}

module.exports = { taped, bestFrom };
