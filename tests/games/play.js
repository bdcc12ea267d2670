// The rules, and runs played by them. A move is a list of five flags for the dice held, or null to confirm.

const { chance } = require("./chance");

const [STAGES, PLAYS, REROLLS] = [8, 3, 2];

// The page carries this function's source too.
function points(dice) {
  const counts = [0, 0, 0, 0, 0, 0, 0];
  for (const face of dice) counts[face]++;
  let pairs = 0, length = 0, longest = 0;
  for (const count of counts) {
    pairs += (count * (count - 1)) / 2;
    length = count ? length + 1 : 0;
    longest = Math.max(longest, length);
  }
  if (longest >= 4) return longest === 5 ? 8 : 5;
  return pairs === 10 ? 12 : pairs === 6 ? 7 : pairs === 4 ? 6 : pairs;
}

const opening = (game, run) => game.rollDice(run, [0, 0, 0, 0, 0], []);
const isOver = ({ stage, play }) => stage > STAGES || play === PLAYS;

// Scores a hand and readies `run` for the next play. Gives the new standing, with the gain and any relic.
function confirm(game, run, { stage, play, score, multiplier }, hand) {
  const gain = hand * multiplier;
  const cleared = score + gain >= 2 * stage;
  const relic = cleared && stage < STAGES ? game.drawRelic(run, stage) : 0;
  const next = cleared
    ? { stage: stage + 1, play: 0, score: 0, multiplier: multiplier * (relic || 1), gain, relic }
    : { stage, play: play + 1, score: score + gain, multiplier, gain, relic };
  if (relic) game.startStage(run);
  if (!isOver(next)) game.startPlay(run);
  return next;
}

// Plays until the run ends, `plays` are confirmed or `decisions` are made. In the last case `open` is the table as left.
function playRun(game, date, choose, { decisions = Infinity, plays = Infinity } = {}) {
  const run = game.newRun(new Date(date));
  const lines = [`date: ${date}`];
  let [standing, total] = [{ stage: 1, play: 0, score: 0, multiplier: 1 }, 0];
  const result = (open) => ({ record: lines.join("\n"), stages: standing.stage - 1, total, open });
  game.startStage(run);
  game.startPlay(run);
  for (let played = 0; played < plays && !isOver(standing); played++) {
    let dice = opening(game, run);
    let line = dice.join("");
    for (let used = 0; ; used++) {
      if (decisions-- <= 0) {
        lines.push(`${line} ...`);
        return result({ run, standing, dice, rerolls: REROLLS - used });
      }
      const held = used < REROLLS && choose(dice, played, used);
      if (!held || held.every(Boolean)) break;
      line += " keep " + dice.map((face, i) => (held[i] ? face : "-")).join("");
      dice = game.rollDice(run, dice, held);
      line += " " + dice.join("");
    }
    standing = confirm(game, run, standing, points(dice));
    total += standing.gain;
    lines.push(standing.relic ? `${line} relic ${standing.relic}` : line);
  }
  return result();
}

function ordinaryPlayer(seed, date) {
  const r = chance(`player ${seed} ${date}`);
  return (dice) => {
    const hand = points(dice);
    if (hand >= 8 || hand === 6 || r.odds(hand >= 3 ? 0.2 : 0.04)) return null;
    if (r.odds(0.08)) return dice.map(() => r.odds(0.4));
    const present = (faces) => faces.filter((face) => dice.includes(face));
    const draws = [[2, 3, 4, 5], [1, 2, 3, 4], [3, 4, 5, 6]].map(present);
    const draw = draws.reduce((best, faces) => (faces.length > best.length ? faces : best));
    if (draw.length === 4 || (draw.length === 3 && hand < 2 && r.odds(hand ? 0.3 : 0.8))) {
      return dice.map((face, i) => draw.includes(face) && dice.indexOf(face) === i);
    }
    return dice.map((face) => dice.indexOf(face) !== dice.lastIndexOf(face));
  };
}

// Wastes the first two plays of a run, as the manual advises, and then plays as usual.
function scout(seed, date) {
  const usual = ordinaryPlayer(seed, date);
  const spoil = (dice) => points(dice) >= 2 && dice.map((face, i) => i < 3 && dice.indexOf(face) === i);
  return (dice, played) => (played < 2 ? spoil(dice) : usual(dice));
}

const follower = (keeps) => (dice, played, used) => keeps[played][used] && dice.map((_, i) => keeps[played][used].includes(i + 1));

module.exports = { REROLLS, points, opening, isOver, confirm, playRun, ordinaryPlayer, scout, follower };
