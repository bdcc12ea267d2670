// Players for invented games.
//
// A player is a function of the dice, the index of the play in the run, and the rerolls used in that
// play. It returns a flag for each die to say whether it is kept, or null to confirm the hand.

const { seededRandom } = require("./random");
const { handPoints } = require("./rules");

const TWO_PAIR = 2;
const THREE_OF_A_KIND = 3;
const FULL_HOUSE = 6;
const LARGE_STRAIGHT = 8;
const SMALL_STRAIGHTS = [
  [2, 3, 4, 5],
  [1, 2, 3, 4],
  [3, 4, 5, 6],
]; // The one open at both ends is preferred.

/** Return a player who keeps matching dice or goes for a straight, and now and then does something odd. */
function ordinaryPlayer(seed, date) {
  const random = seededRandom(`player ${seed} ${date}`);

  function goesForStraight(facesInHand, points) {
    if (facesInHand === 4) return true;
    return facesInHand === 3 && points < TWO_PAIR && random.chance(points > 0 ? 0.3 : 0.8);
  }

  return (dice) => {
    const points = handPoints(dice);
    if (points >= LARGE_STRAIGHT || points === FULL_HOUSE) return null;
    const confirmsEarly = random.chance(points >= THREE_OF_A_KIND ? 0.2 : 0.04);
    if (confirmsEarly) return null;
    const keepsAtRandom = random.chance(0.08);
    if (keepsAtRandom) return dice.map(() => random.chance(0.4));

    const straightFaces = facesOfNearestStraight(dice);
    if (goesForStraight(straightFaces.length, points)) {
      return dice.map((face, index) => straightFaces.includes(face) && dice.indexOf(face) === index);
    }
    return dice.map((face) => dice.indexOf(face) !== dice.lastIndexOf(face));
  };
}

/** Return the faces that the dice already have of the small straight that they are nearest to. */
function facesOfNearestStraight(dice) {
  let best = [];
  for (const straight of SMALL_STRAIGHTS) {
    const present = straight.filter((face) => dice.includes(face));
    if (present.length > best.length) best = present;
  }
  return best;
}

/**
 * Return a player who throws away the first two plays and then plays as usual. The manual advises
 * such a run for calibration, because it shows what happens in a stage's later plays.
 */
function scoutingPlayer(seed, date) {
  const playAsUsual = ordinaryPlayer(seed, date);
  return (dice, playIndex) => {
    if (playIndex >= 2) return playAsUsual(dice);
    if (handPoints(dice) < TWO_PAIR) return null;
    // Spoil a good hand by keeping only unmatched dice among the first three.
    return dice.map((face, index) => index < 3 && dice.indexOf(face) === index);
  };
}

/** Return a player who follows a plan. `keeps[play][reroll]` lists the positions to keep, from 1. */
function planFollower(keeps) {
  return (dice, playIndex, rerollsUsed) => {
    const positions = keeps[playIndex][rerollsUsed];
    return positions ? dice.map((_, index) => positions.includes(index + 1)) : null;
  };
}

module.exports = { ordinaryPlayer, scoutingPlayer, planFollower };
