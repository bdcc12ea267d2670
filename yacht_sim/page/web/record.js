// Writes a run as a run record: the text that `yacht-sim review`, `calibrate` and `today --record` read.
//
// After a header, a record has one line for each play, such as "61166 keep 6--66 66666 relic 3".

import { isKept, KEEP_NONE } from "./masks.js";
import { replay } from "./run.js";
import { GAME } from "./run_map.js";
import { isGoal } from "./solver.js";

/**
 * @import { Run } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

const JOINED_RUN_COMMENT = "# Taken up mid-run. Type the earlier plays above these, then remove each #.";

/** @param {Run} run @param {Aim} aim */
export function formatRecord(run, aim) {
  const progress = replay(run);
  let playLines = progress.plays.map((play) => {
    return play.relic ? `${formatRolls(play)} relic ${play.relic}` : formatRolls(play);
  });
  if (progress.rolls.length > 0) playLines.push(`${formatRolls(progress)} ...`);
  if (run.joined) {
    // Read from the start of a run, these plays would be another game, so they are commented out.
    playLines = [JOINED_RUN_COMMENT, ...playLines.map((line) => `# ${line}`)];
  }
  const objective = isGoal(aim) ? `reach-${aim}` : aim;
  const dateLine = run.date ? `date: ${run.date}` : "# Practice";
  return `${[GAME.recordHeader + objective, dateLine, ...playLines].join("\n")}\n`;
}

/**
 * Return a play's rolls, each followed by what was kept of it if it was rerolled.
 * @param {{rolls: number[][], masks: number[]}} play
 */
function formatRolls({ rolls, masks }) {
  const words = [];
  for (const [index, dice] of rolls.entries()) {
    words.push(dice.join(""));
    if (index < masks.length) words.push("keep", formatKeep(masks[index], dice));
  }
  return words.join(" ");
}

/** @param {number} mask @param {number[]} dice */
function formatKeep(mask, dice) {
  if (mask === KEEP_NONE) return "none";
  return dice.map((face, position) => (isKept(mask, position) ? face : "-")).join("");
}
