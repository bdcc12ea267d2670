// Edits a stored run: adding moves, correcting them, undo and redo, and starting afresh.
//
// Each function returns a new run and leaves its argument as it was.

/** @import { Run } from "./run.js" */

// This many, so that a look through a few weeks of plans does not push out the run that is being played.
const EARLIER_RUNS_KEPT = 30;

/**
 * Return the run with more moves. What was undone can then no longer be redone.
 * @param {Run} run @param {string[]} moves
 * @returns {Run}
 */
export function appendMoves(run, moves) {
  return { ...run, moves: [...run.moves, ...moves], undone: [], unmended: undefined };
}

/**
 * Return the run with `moves` in place of its own, which a single undo brings back.
 *
 * If they are the same moves, the run is returned as it is, with all that it can undo and redo.
 * @param {Run} run @param {string[]} moves
 * @returns {Run}
 */
export function correctMoves(run, moves) {
  if (moves.join() === run.moves.join()) return run;
  return { ...run, moves, undone: [], unmended: run.moves };
}

/**
 * Return the run with only its first `count` moves. If its last change was a correction, take that
 * back instead.
 * @param {Run} run @param {number} count
 * @returns {Run}
 */
export function undoMoves(run, count) {
  const { moves, undone = [], unmended } = run;
  if (unmended) {
    return { ...run, moves: unmended, undone: [{ corrected: moves }, ...undone], unmended: undefined };
  }
  return { ...run, moves: moves.slice(0, count), undone: [moves.slice(count), ...undone] };
}

/**
 * Return the run with the moves or the correction of its latest undo put back.
 * @param {Run} run
 * @returns {Run}
 */
export function redoMoves(run) {
  const [latest, ...undone] = run.undone ?? [];
  if (Array.isArray(latest)) return { ...run, moves: [...run.moves, ...latest], undone, unmended: undefined };
  return { ...run, moves: latest.corrected, undone, unmended: run.moves };
}

/** @param {Run} run */
export const hasBegun = (run) => run.moves.length > 0 || Boolean(run.joined);

/**
 * Return a run and the runs that it replaced, the latest first.
 * @param {Run | undefined} run
 * @returns {Run[]}
 */
export const recentRuns = (run) => (run ? [run, ...recentRuns(run.earlier)] : []);

/**
 * Return the latest run for a date that has been begun, out of a run and those that it replaced.
 * @param {Run} run @param {string} date
 */
export const storedRunFor = (run, date) =>
  recentRuns(run).find((other) => other.date === date && hasBegun(other));

/**
 * Return `newRun`, linked to the latest runs that were begun so that the player can go back to them.
 * @param {Run} oldRun
 * @param {Run} newRun It may be one of those runs, which then moves to the front.
 * @returns {Run}
 */
export function replaceRun(oldRun, newRun) {
  const otherRuns = recentRuns(oldRun).filter((run) => run !== newRun && hasBegun(run));
  /** @type {Run | undefined} */
  let earlier;
  for (const run of otherRuns.slice(0, EARLIER_RUNS_KEPT).reverse()) earlier = { ...run, earlier };
  return { ...newRun, earlier };
}
