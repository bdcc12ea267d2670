// Helpers for writing an invented game's source code as text, and for running that text.
//
// The source must suit the simple minifier in `minify.js`. So it has no comments, no regular
// expressions, no shorthand properties and no template literal inside another.

/** Return the source that puts an expression into a template literal. */
function placeholder(expression) {
  return `\${${expression}}`;
}

/** Return the source of a template literal with these contents. */
function templateLiteral(contents) {
  return `\`${contents}\``;
}

/**
 * Run a game's source, and return its five functions. All that changes in a run is kept in the
 * `run` object that they share.
 *
 *   newRun(now)                returns the `run` for a Date
 *   startStage(run)            is called as each stage begins
 *   startPlay(run)             is called as each play begins
 *   rollDice(run, dice, held)  returns five faces, with those flagged in `held` unchanged
 *   drawRelic(run, stage)      returns 2 or 3, the relic for clearing that stage
 *
 * `wrapMakeRng` is given the game's function from a seed to a generator, and may return another.
 */
function loadGame(code, wrapMakeRng = (makeRng) => makeRng) {
  const body = `"use strict";
    ${code}
    makeRng = wrapMakeRng(makeRng);
    return { newRun, startStage, startPlay, rollDice, drawRelic };`;
  return new Function("wrapMakeRng", body)(wrapMakeRng);
}

module.exports = { placeholder, templateLiteral, loadGame };
