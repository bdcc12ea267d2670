// Edits a stored run: adding moves, correcting them, undo and redo, and starting afresh.
//
// Each function returns a new run and leaves its argument as it was.

/** @import { Run } from "./run.js" */

const EARLIER_RUNS_KEPT = 3;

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
 * @param {Run} run @param {string[]} moves
 * @returns {Run}
 */
export function correctMoves(run, moves) {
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
  if (unmended) return { ...run, moves: unmended, undone: [], unmended: undefined };
  return { ...run, moves: moves.slice(0, count), undone: [moves.slice(count), ...undone] };
}

/**
 * Return the run with the moves of its latest undo put back.
 * @param {Run} run
 * @returns {Run}
 */
export function redoMoves(run) {
  const [latest, ...undone] = run.undone ?? [];
  return { ...run, moves: [...run.moves, ...latest], undone };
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
 * Return `newRun`, linked to the last few runs that were begun so that the player can go back to them.
 * @param {Run} oldRun @param {Run} newRun
 * @returns {Run}
 */
export function replaceRun(oldRun, newRun) {
  const keptRuns = recentRuns(oldRun).filter(hasBegun).slice(0, EARLIER_RUNS_KEPT);
  /** @type {Run | undefined} */
  let earlier;
  for (const run of keptRuns.reverse()) earlier = { ...run, earlier };
  return { ...newRun, earlier };
}
