// The Drill tab: flash cards of the decisions that cost ordinary players most.
//
// The player's aim is to win, to score most on average, or to reach a goal (a chosen total). There is a
// deck for each of the three. A keep is right if it costs nothing, that is, if no other does better for
// the aim. A card that is answered rightly goes to the bottom of its deck, and a missed one soon returns.

import { cardKey, makeCard, readCard } from "./cards.js";
import { diceRow } from "./dice_views.js";
import { button, div, paragraph } from "./elements.js";
import { describeCost, keepInstruction } from "./phrases.js";
import { aimInForce, findOption, isWorse, rankKeeps } from "./ranking.js";
import { explainBestKeep } from "./reasons.js";
import { GAME } from "./run_map.js";
import {
  actionRow,
  cardAimLine,
  decisionButtons,
  headline,
  keepClass,
  keepList,
  layOutScreen,
  reasonParagraph,
  scoreboard,
} from "./screen_parts.js";
import { isGoal, kindOfAim } from "./solver.js";
import { cancelInteraction, memory, pickedMask, togglePickedDie, update } from "./store.js";

/**
 * @import { Card } from "./cards.js"
 * @import { Option } from "./ranking.js"
 * @import { State } from "./run.js"
 * @import { ScreenContents } from "./screen_parts.js"
 * @import { Aim } from "./solver.js"
 */

const CARDS_BEFORE_REPEAT = 2;
const ABOUT_DRILL = "These are the decisions that cost ordinary players most. One that you miss comes back.";

/** Return the deck for the player's aim, with the next card first. */
const currentDeck = () => memory.decks[kindOfAim(memory.aim)];

/**
 * Put a decision that was missed in practice on top of the deck. The next `update` saves it.
 * @param {State} state
 */
export function addMissedCard(state) {
  const { aim } = memory;
  const card = makeCard({ state, missed: true, goal: isGoal(aim) ? aim : undefined });
  const otherCards = currentDeck().filter((other) => cardKey(other) !== cardKey(card));
  memory.decks[kindOfAim(aim)] = [card, ...otherCards];
}

export function drillScreen() {
  const { answered, offered, tally } = memory;
  const card = answered ?? currentDeck().at(0);
  if (!card) {
    const detail = "Under these rules, no ordinary keep costs anything.";
    return layOutScreen({ view: [headline("Nothing to drill", detail)] });
  }
  const { state, goal } = readCard(card);
  // The goal deck starts as a copy of the default aim's, and those cards are judged by that aim.
  const aimOfCard = goal ?? (isGoal(memory.aim) ? GAME.defaultAim : memory.aim);
  const aim = aimInForce(aimOfCard, state);
  const options = rankKeeps(aim, state);
  const { view, controls, aside } =
    answered && offered !== null
      ? answerContents(aim, state, options, offered)
      : questionContents(card, options);
  const [rightCount, askedCount] = tally;
  return layOutScreen({
    view: [
      cardAimLine(aimOfCard, aim !== aimOfCard),
      scoreboard(state, { showTotal: goal !== undefined, isEssential: !answered }),
      ...view,
    ],
    controls: [...controls, div("last-play", `${rightCount} right of ${askedCount}`)],
    aside,
  });
}

/** @param {Card} card @param {Option[]} options @returns {ScreenContents} */
function questionContents(card, options) {
  const { state, missed, goal } = readCard(card);
  const { dice } = state;
  const lacksGoal = isGoal(memory.aim) && goal === undefined;
  const goalNote = lacksGoal ? "Only the tutor's cards have a goal. " : "";
  /** @param {number} mask */
  const onKeep = (mask) => recordAnswer(card, mask, findOption(options, mask, dice).cost === 0);
  return {
    view: [
      headline(missed ? "You missed this before" : "What would you do?", `${goalNote}Tap the dice to keep.`),
      diceRow(dice, pickedMask(), { onTap: togglePickedDie }),
    ],
    controls: [actionRow(...decisionButtons(pickedMask(), dice, onKeep))],
    aside: [paragraph("note", ABOUT_DRILL)],
  };
}

/**
 * Move the top card down the deck, count the answer, and show the verdict on it.
 * @param {Card} card @param {number} mask @param {boolean} isRight
 */
function recordAnswer(card, mask, isRight) {
  const deck = currentDeck().slice(1);
  const newPosition = isRight ? deck.length : CARDS_BEFORE_REPEAT;
  deck.splice(newPosition, 0, makeCard({ ...readCard(card), missed: !isRight }));
  const [rightCount, askedCount] = memory.tally;
  update({
    decks: { ...memory.decks, [kindOfAim(memory.aim)]: deck },
    tally: [isRight ? rightCount + 1 : rightCount, askedCount + 1],
    answered: card,
    offered: mask,
  });
}

/**
 * Say whether the keep in `mask` was right, and show the best keep if it was not.
 * @param {Aim} aim @param {State} state @param {Option[]} options @param {number} mask
 * @returns {ScreenContents}
 */
function answerContents(aim, state, options, mask) {
  const { dice } = state;
  const best = options[0];
  const chosen = findOption(options, mask, dice);
  const shownMask = chosen.cost > 0 ? best.mask : mask;
  let verdict = "Right.";
  if (chosen.cost > 0) verdict = `This is better: yours costs ${describeCost(aim, chosen.cost)}.`;
  else if (isWorse(chosen, best)) verdict = "Right. Another keep is as sure, and scores more.";
  return {
    view: [
      headline(keepInstruction(shownMask, dice), verdict, keepClass(shownMask)),
      diceRow(dice, shownMask),
    ],
    controls: [
      actionRow(button("next", "primary", cancelInteraction, "Next decision")),
      reasonParagraph(explainBestKeep(aim, state, options, chosen === best ? null : chosen)),
    ],
    aside: keepList(aim, options, dice, chosen),
  };
}
