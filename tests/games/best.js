// The best possible run of an invented game, by exhaustive search.
//
// yacht_sim's planner is checked against this. So it assumes nothing about how a game uses its
// generator: it calls the game's own functions for every keep, and reuses a result only when the
// game's whole state is the same.

const { PLAYS, REROLLS, STAGES, confirmHand, handPoints, isOver, rollAllDice } = require("./rules");
const { loadGame } = require("./source");

// Every choice of dice to keep, as five flags. Keeping all five is left out, as it is a confirm.
const KEEPS = Array.from({ length: 31 }, (_, bits) =>
  [0, 1, 2, 3, 4].map((die) => Boolean(bits & (1 << die))),
);

const MULTIPLIER_LIMIT = 3 ** (STAGES - 1) + 1;
const SCORE_LIMIT = 2 * STAGES;

/**
 * Load a game so that its runs can be copied, which the search needs.
 *
 * A game's generator is a closure, whose state cannot be copied. So the outputs for each seed are
 * stored in a stream as they are made, and the game is given a reader that has a position in one.
 */
function loadCopyableGame(code) {
  const streams = new Map();
  return loadGame(code, (makeRng) => (seed) => {
    const stream = getOrCompute(streams, seed, () => ({
      id: streams.size,
      outputs: [],
      next: makeRng(seed),
    }));
    return streamReader(stream, 0);
  });
}

function streamReader(stream, position) {
  function rng() {
    stream.outputs[rng.position] ??= stream.next();
    return stream.outputs[rng.position++];
  }
  rng.stream = stream;
  rng.position = position;
  return rng;
}

function copyRun(run) {
  return { ...run, rng: run.rng && streamReader(run.rng.stream, run.rng.position) };
}

/**
 * Return a text that identifies the state of a run: its generator's position and its counters.
 * The day, and any relics that were drawn in advance, never change.
 */
function stateKey(run) {
  let key = run.rng ? `${run.rng.stream.id}@${run.rng.position}` : "";
  for (const name in run) {
    if (name !== "day" && typeof run[name] === "number") key += `,${run[name]}`;
  }
  return key;
}

/** Pack a state's id and a standing into one number, which is a faster key than a text. */
function positionKey(stateId, { stage, playsUsed, score, multiplier }) {
  let key = stateId * MULTIPLIER_LIMIT + multiplier;
  key = key * STAGES + (stage - 1);
  key = key * PLAYS + playsUsed;
  return key * SCORE_LIMIT + score;
}

function getOrCompute(map, key, compute) {
  if (!map.has(key)) map.set(key, compute());
  return map.get(key);
}

/**
 * List each state in which a play can leave the run, with the points of every hand that gets there.
 * Lower hands are listed too, because it can pay to put off clearing a stage.
 */
function listPlayEndings(game, startRun, startDice, startRerolls) {
  const endings = new Map();
  function visit(run, dice, rerollsLeft) {
    const ending = getOrCompute(endings, stateKey(run), () => ({ run, possiblePoints: new Set() }));
    ending.possiblePoints.add(handPoints(dice));
    if (rerollsLeft === 0) return;
    for (const held of KEEPS) {
      const nextRun = copyRun(run);
      const nextDice = game.rollDice(nextRun, dice, held);
      visit(nextRun, nextDice, rerollsLeft - 1);
    }
  }
  visit(startRun, startDice, startRerolls);
  return [...endings.values()];
}

/**
 * Return the best outcome from the `unfinishedPlay` of `playRun`: the `stages` cleared in the end,
 * and the `total` still to be gained. More stages beat any total. `game` is from `loadCopyableGame`.
 */
function bestOutcome(game, unfinishedPlay) {
  const playsByState = new Map();
  const outcomesByPosition = new Map();

  function bestAmongEndings(endings, standing) {
    let best = { stages: -1, total: 0 };
    for (const ending of endings) {
      for (const points of ending.possiblePoints) {
        const run = copyRun(ending.run);
        const scored = confirmHand(game, run, standing, points);
        const rest = bestFromStartOfPlay(run, scored.standing);
        const total = scored.gain + rest.total;
        if (rest.stages > best.stages || (rest.stages === best.stages && total > best.total)) {
          best = { stages: rest.stages, total };
        }
      }
    }
    return best;
  }

  function bestFromStartOfPlay(run, standing) {
    if (isOver(standing)) return { stages: standing.stage - 1, total: 0 };
    // How a play can end depends on the state alone, so all standings share one list of endings.
    const play = getOrCompute(playsByState, stateKey(run), () => {
      const dice = rollAllDice(game, run);
      return { stateId: playsByState.size, endings: listPlayEndings(game, run, dice, REROLLS) };
    });
    const key = positionKey(play.stateId, standing);
    return getOrCompute(outcomesByPosition, key, () => bestAmongEndings(play.endings, standing));
  }

  const { run, dice, rerollsLeft, standing } = unfinishedPlay;
  return bestAmongEndings(listPlayEndings(game, run, dice, rerollsLeft), standing);
}

module.exports = { loadCopyableGame, bestOutcome };
