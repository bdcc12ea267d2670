// Checking that an invented game is one that its developer would have shipped.
// Many combinations of parts deal sevens, repeat themselves or ignore the date.

const { PLAYS, REROLLS, STAGES, rollAllDice } = require("./rules");
const { loadGame } = require("./source");

const MAX_FACE_BIAS = 0.04; // how far a face's share of the dice may be from one in six

/** Return whether a game's source deals valid, fair and varied dice, and both kinds of relic. */
function isPlayable(code) {
  const game = loadGame(code);
  // Whole runs are dealt on days spread over five years, and first stages on 60 days in a row.
  const wholeRuns = Array.from({ length: 12 }, (_, index) => dealStages(game, 1 + 173 * index, STAGES));
  const firstStages = Array.from({ length: 60 }, (_, index) => dealStages(game, 1070 + index, 1));

  const rolls = wholeRuns.flatMap((run) => run.rolls);
  const firstTenDice = firstStages.map((run) => run.rolls[0] + run.rolls[1]);
  const relics = new Set([...wholeRuns, ...firstStages].flatMap((run) => run.relics));

  const facesAreValid = [...rolls, ...firstTenDice].every((faces) => /^([1-6]{5})+$/.test(faces));
  const rollsVary = wholeRuns.every((run) => shareDistinct(run.rolls) >= 0.85);
  const daysVary =
    shareDistinct(wholeRuns.map((run) => run.rolls.join())) === 1 && shareDistinct(firstTenDice) >= 0.95;
  const relicsAreValid = relics.size === 2 && relics.has(2) && relics.has(3);
  return facesAreValid && isFair(rolls.join("")) && rollsVary && daysVary && relicsAreValid;
}

/** Deal every roll and relic of a day's first stages, keeping nothing. A roll is text such as "31562". */
function dealStages(game, dayFrom2024, stageCount) {
  const run = game.newRun(new Date(Date.UTC(2024, 0, dayFrom2024)));
  const rolls = [];
  const relics = [];
  for (let stage = 1; stage <= stageCount; stage++) {
    game.startStage(run);
    for (let play = 0; play < PLAYS; play++) {
      game.startPlay(run);
      for (let roll = 0; roll <= REROLLS; roll++) rolls.push(rollAllDice(game, run).join(""));
    }
    if (stage < STAGES) relics.push(game.drawRelic(run, stage));
  }
  return { rolls, relics };
}

function shareDistinct(items) {
  return new Set(items).size / items.length;
}

/** Return whether each face makes up about a sixth of a text of faces. */
function isFair(faces) {
  return [..."123456"].every((face) => {
    const count = faces.split(face).length - 1;
    return Math.abs(count / faces.length - 1 / 6) < MAX_FACE_BIAS;
  });
}

module.exports = { isPlayable };
