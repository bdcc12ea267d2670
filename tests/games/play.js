// Playing a run of an invented game, and writing it down as a record that yacht_sim can read.

const { FIRST_STANDING, REROLLS, confirmHand, handPoints, isOver, rollAllDice } = require("./rules");

/**
 * Let a player from `players.js` play the game on a date. Return the `record`, the number of
 * `stages` cleared and the `total`.
 *
 * The run stops early once `maxPlays` hands have been confirmed, or `maxDecisions` have been made.
 * Each keep and each confirm is a decision, even the confirm that the last reroll forces. After
 * stopping at a decision, the result also has `unfinishedPlay`, from which the run can go on.
 */
function playRun(game, date, player, { maxDecisions = Infinity, maxPlays = Infinity } = {}) {
  const run = game.newRun(new Date(date));
  const lines = [`date: ${date}`];
  let standing = FIRST_STANDING;
  let total = 0;
  let decisionsMade = 0;
  const summary = () => ({ record: lines.join("\n"), stages: standing.stage - 1, total });

  game.startStage(run);
  game.startPlay(run);
  for (let playIndex = 0; playIndex < maxPlays && !isOver(standing); playIndex++) {
    let dice = rollAllDice(game, run);
    let line = dice.join("");
    for (let rerollsUsed = 0; ; rerollsUsed++) {
      if (decisionsMade >= maxDecisions) {
        lines.push(`${line} ...`);
        return { ...summary(), unfinishedPlay: { run, standing, dice, rerollsLeft: REROLLS - rerollsUsed } };
      }
      decisionsMade++;
      if (rerollsUsed === REROLLS) break;
      const held = player(dice, playIndex, rerollsUsed);
      if (!held || held.every(Boolean)) break;

      const keptFaces = dice.map((face, index) => (held[index] ? face : "-"));
      dice = game.rollDice(run, dice, held);
      line += ` keep ${keptFaces.join("")} ${dice.join("")}`;
    }
    const scored = confirmHand(game, run, standing, handPoints(dice));
    standing = scored.standing;
    total += scored.gain;
    lines.push(scored.relic ? `${line} relic ${scored.relic}` : line);
  }
  return summary();
}

module.exports = { playRun };
