// Cuts long calculations into slices, so that the page can paint and take taps in between.
//
// The solver and the planner cache each result and then call `checkTime`, which throws once the time
// is up. The caller tries the same call again later, and it goes on from what was cached.

class OutOfTime extends Error {}

const STEPS_PER_CLOCK_READING = 16;

let deadline = Infinity;
let stepCount = 0;

/**
 * Return what `calculate` returns, or null if it is not done in time and must be called again.
 * @template Result
 * @param {number} milliseconds @param {() => Result} calculate
 */
export function tryWithinTime(milliseconds, calculate) {
  deadline = performance.now() + milliseconds;
  try {
    return calculate();
  } catch (error) {
    if (error instanceof OutOfTime) return null;
    throw error;
  } finally {
    deadline = Infinity;
  }
}

/** Stop the calculation if its time is up. Call this only once a result is safely in a cache. */
export function checkTime() {
  stepCount += 1;
  if (stepCount % STEPS_PER_CLOCK_READING === 0 && performance.now() > deadline) throw new OutOfTime();
}
