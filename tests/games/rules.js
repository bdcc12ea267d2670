// The rules of the game's guide, written again here so that the tests do not rely on yacht_sim's.
//
// `game` is what `loadGame` in `source.js` returns, and `run` is that game's own state. A standing is
// how far a run has got: its `stage`, and the `playsUsed`, `score` and `multiplier` in that stage.

const STAGES = 8;
const PLAYS = 3;
const REROLLS = 2;
const FIRST_STANDING = { stage: 1, playsUsed: 0, score: 0, multiplier: 1 };

// Every hand but the straights can be told by how many of the ten pairs of dice match.
const POINTS_BY_MATCHING_PAIRS = {
  0: 0, // Chance
  1: 1, // One Pair
  2: 2, // Two Pair
  3: 3, // Three of a Kind
  4: 6, // Full House
  6: 7, // Four of a Kind
  10: 12, // Yacht
};

function handPoints(dice) {
  const countByFace = [0, 0, 0, 0, 0, 0];
  for (const face of dice) countByFace[face - 1]++;
  let matchingPairs = 0;
  let sequence = 0;
  let longestSequence = 0;
  for (const count of countByFace) {
    matchingPairs += (count * (count - 1)) / 2;
    sequence = count > 0 ? sequence + 1 : 0;
    longestSequence = Math.max(longestSequence, sequence);
  }
  if (longestSequence === 5) return 8;
  if (longestSequence === 4) return 5;
  return POINTS_BY_MATCHING_PAIRS[matchingPairs];
}

function rollAllDice(game, run) {
  return game.rollDice(run, [0, 0, 0, 0, 0], []);
}

function isOver(standing) {
  return standing.stage > STAGES || standing.playsUsed === PLAYS;
}

/**
 * Score a hand that is worth `points`, and move `run` on to the next play.
 * Return the new standing, the gain, and the relic that was earned or else null.
 */
function confirmHand(game, run, { stage, playsUsed, score, multiplier }, points) {
  const gain = points * multiplier;
  const target = 2 * stage;
  let standing;
  let relic = null;
  if (score + gain < target) {
    standing = { stage, playsUsed: playsUsed + 1, score: score + gain, multiplier };
  } else {
    if (stage < STAGES) {
      relic = game.drawRelic(run, stage);
      game.startStage(run);
    }
    standing = { stage: stage + 1, playsUsed: 0, score: 0, multiplier: multiplier * (relic ?? 1) };
  }
  if (!isOver(standing)) game.startPlay(run);
  return { standing, gain, relic };
}

module.exports = { STAGES, PLAYS, REROLLS, FIRST_STANDING, handPoints, rollAllDice, isOver, confirmHand };
