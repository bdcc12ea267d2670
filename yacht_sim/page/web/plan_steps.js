// What the Today tab shows for one step of the plan, and the questions that it asks if the game differs.
//
// A plan's line is the list of moves of the best run on the day's dice, and a step is the part of it that
// one screen shows: a roll with its keep, or a relic. The real run is the page's copy of the player's game.
//
// "It matches" copies the step's moves into the real run. "Mine differs" asks whether the player kept
// other dice or the game rolled others, and corrects the run to match. `memory.mending` holds how far
// those questions have got.

import { diceRow } from "./dice_views.js";
import { button, div, span, strong } from "./elements.js";
import { KEEP_ALL, KEEP_NONE, thrownCount, toggleDie } from "./masks.js";
import { isKeepMove, keepMove } from "./moves.js";
import { NUMBER_WORDS } from "./number_format.js";
import { keepInstruction } from "./phrases.js";
import { appendMoves, correctMoves } from "./run_editing.js";
import { actionRow, decisionButtons, headline, keepClass } from "./screen_parts.js";
import { memory, pickedMask, update } from "./store.js";

/**
 * @import { Child } from "./elements.js"
 * @import { State } from "./run.js"
 * @import { RunPlan, Step } from "./run_plan.js"
 */

/**
 * @typedef {object} StepContents
 * @property {State} state The state to put on the scoreboard.
 * @property {Child[]} view
 * @property {Child[]} controls
 */

/**
 * Return a box with a coloured edge and a title in bold.
 * @param {string} className @param {string} title @param {string} text
 */
export const notice = (className, title, text) => div(`trust ${className}`, strong(title), ` ${text}`);

/**
 * Return the contents for the step that the run has reached, or for a question about it.
 * @param {RunPlan} plan @param {Step} step
 * @returns {StepContents}
 */
export function stepContents(plan, step) {
  if (memory.mending === null) return instructionContents(plan, step);
  // When the player is asked what they kept in some step, `memory.mending` is that step's `end`.
  const keepSteps = plan.steps.filter(({ end }) => end <= step.end && isKeepMove(plan.line[end - 1]));
  const askedIndex = keepSteps.findIndex(({ end }) => end === memory.mending);
  if (askedIndex === -1) return whichDifferedContents(plan, step, keepSteps);
  return whatWasKeptContents(plan, keepSteps, askedIndex);
}

/**
 * Tell the player what to expect and what to do.
 * @param {RunPlan} plan @param {Step} step
 * @returns {StepContents}
 */
function instructionContents({ line, steps }, step) {
  const { end, state, mask = KEEP_NONE, relic, doubt } = step;
  const { real } = memory;
  const stepNumber = `Step ${steps.indexOf(step) + 1} of ${steps.length}`;
  const colourClass = relic ? "keep" : keepClass(mask);
  const title = relic
    ? headline(`Expect relic ×${relic}`, `${stepNumber}. The stage is cleared.`)
    : headline(
        keepInstruction(mask, state.dice),
        `${stepNumber}. ${rerollReminder(mask)}`,
        `${colourClass} loud`,
      );
  const onMatch = () => update({ real: appendMoves(real, line.slice(real.moves.length, end)) });
  return {
    state,
    view: [title, diceRow(state.dice, mask)],
    controls: [
      doubt ? notice("doubt", "This step is in doubt:", `${doubt}.`) : null,
      actionRow(
        button("differs", "", () => update({ mending: "ask" }), "Mine differs"),
        button("next", `primary ${colourClass}`, onMatch, "It matches", span("hint", "and I did as it says")),
      ),
    ],
  };
}

/** @param {number} mask */
function rerollReminder(mask) {
  if (mask === KEEP_ALL) return "Do not reroll.";
  if (mask === KEEP_NONE) return "Keep nothing.";
  return `Then reroll the other ${NUMBER_WORDS[thrownCount(mask)]}.`;
}

/**
 * Ask whether it was the player or the game that left the plan.
 * @param {RunPlan} plan
 * @param {Step} step
 * @param {Step[]} keepSteps The steps up to this one in which the player chose a keep.
 * @returns {StepContents}
 */
function whichDifferedContents({ line }, step, keepSteps) {
  // A play's last roll has no keep, and nor has a relic. There the latest keep is an earlier step's.
  const latestKeepStep = keepSteps.at(-1);
  const keptLabel = latestKeepStep === step ? "I kept other dice" : "I kept others earlier";
  const onRolledOthers = () => {
    update({ real: correctMoves(memory.real, line.slice(0, step.start)), mending: "dice" });
  };
  return {
    state: step.state,
    view: [headline("Which was it?", "The plan expected this."), diceRow(step.state.dice, KEEP_NONE)],
    controls: [
      actionRow(
        askAboutStepButton("kept-others", "", latestKeepStep, keptLabel),
        button(
          "rolled-others",
          "",
          onRolledOthers,
          step.relic ? "Another relic came" : "The game rolled others",
        ),
      ),
    ],
  };
}

/**
 * Ask which dice the player really kept in `keepSteps[askedIndex]`, and cut the run off after that keep.
 * @param {RunPlan} plan @param {Step[]} keepSteps @param {number} askedIndex
 * @returns {StepContents}
 */
function whatWasKeptContents({ line, steps }, keepSteps, askedIndex) {
  const step = keepSteps[askedIndex];
  const { end, state } = step;
  /** @param {number} position */
  const onTap = (position) => update({ mending: end, picked: toggleDie(pickedMask(), position) });
  /** @param {number} mask */
  const onKeep = (mask) => {
    update({ real: correctMoves(memory.real, [...line.slice(0, end - 1), keepMove(mask)]) });
  };
  // A wrong keep may be noticed only at a later step, whose planned dice the game then never rolled.
  const earlierStep = keepSteps[askedIndex - 1];
  const hint = earlierStep ? "Tap them. Not your dice? Try an earlier roll." : "Tap them, in their places.";
  return {
    state,
    view: [
      headline("Which dice did you keep?", `Step ${steps.indexOf(step) + 1}. ${hint}`),
      diceRow(state.dice, pickedMask(), { onTap }),
    ],
    controls: [
      actionRow(...decisionButtons(pickedMask(), state.dice, onKeep)),
      div(
        "tools essential",
        askAboutStepButton("earlier", "repeats", earlierStep, "An earlier roll"),
        askAboutStepButton("later", "repeats", keepSteps[askedIndex + 1], "A later roll"),
      ),
    ],
  };
}

/**
 * Return a button that asks what was kept in a step. With no step, it is disabled.
 * @param {string} id @param {string} className @param {Step | undefined} step @param {string} label
 */
function askAboutStepButton(id, className, step, label) {
  return button(id, className, step ? () => update({ mending: step.end }) : null, label);
}
