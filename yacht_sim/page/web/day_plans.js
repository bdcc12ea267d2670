// The plans for each date, which `page/plans.py` works out and embeds in the page.
//
// The game derives its dice from the date, by a method that has to be guessed; a hypothesis is one such
// guess. A day's plan holds the best line, which is the moves of the best run on that day's dice. It also
// holds the dice under each hypothesis, so that the page can plan again if the player leaves that line.

/**
 * How a game reads the day's dice, which are listed in a sequence. An index into it is called a slot.
 * @typedef {object} Layout
 * @property {boolean} keptDiceDraw Whether kept dice use up slots too, one for each position.
 * @property {boolean} fixedRolls Whether each roll starts five slots after the one before it.
 * @property {boolean} relicsByHand Whether a relic depends on the hand that clears the stage.
 * @property {number} playStride Within a stage, a play starts at a multiple of this.
 * @property {number[]} nextStageWithRelic By the slot just past a stage's last die, the slot at which
 *   the next stage starts if a relic is drawn between them.
 * @property {number[]} nextStageWithoutRelic The same, if no relic is drawn.
 */

/**
 * One possible account of a day's dice and relics.
 * @typedef {object} Hypothesis
 * @property {number} layout Its index in `DAY_PLANS.layouts`.
 * @property {string[]} sequences The sequence of dice as digits, with 0 for a die that is not known.
 *   There is one sequence for the whole run, or else one for each stage.
 * @property {string[]} relicCodes Strings that say which relic comes; see `predictions.js`.
 * @property {number[]} relicCodeOf For each of `GAME.stageEntries`, the index of its string in `relicCodes`.
 */

/**
 * Something that a hypothesis takes for granted, but that no observed run has tested. It puts a roll in
 * doubt if the number of its stage, play or roll (whichever `counter` names) is at least `least`.
 * @typedef {object} Assumption
 * @property {"stage" | "play" | "roll"} counter Each is counted from 0.
 * @property {number} least
 * @property {boolean} countsPlaysOverRun Otherwise plays are counted within the stage.
 * @property {string} reason
 */

/**
 * @typedef {object} DayPlan
 * @property {string} line The moves of the best run, with nothing between them.
 * @property {string} trust "guess", "stated", "disputed", "calibrated" or "verified".
 * @property {string} basis A sentence on where the dice come from.
 * @property {string} savedGameResult What came of playing the line in a saved copy of the game, or "".
 * @property {Assumption[]} assumptions
 * @property {Hypothesis[]} hypotheses The simplest first.
 */

/**
 * This is empty until `unpackDayPlans` has finished.
 * @type {{layouts: Layout[], dates: Record<string, DayPlan>}}
 */
export const DAY_PLANS = { layouts: [], dates: {} };

/** Fill `DAY_PLANS` from the page, which holds them as JSON that is deflated and then put in base64. */
export async function unpackDayPlans() {
  const binary = atob(document.getElementById("plans")?.textContent ?? "");
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  Object.assign(DAY_PLANS, await new Response(json).json());
}

/** @param {Hypothesis} hypothesis */
export const layoutOf = (hypothesis) => DAY_PLANS.layouts[hypothesis.layout];
