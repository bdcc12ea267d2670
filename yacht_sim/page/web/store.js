// All that the page remembers, in one object, `memory`, which is mirrored in localStorage.
//
// The screens are drawn from `memory`. They change it by calling `update`, which saves it and fires a
// "changed" event so that the page is redrawn. Players have the keys of `memory` in their browsers'
// storage, so those must not be renamed.
//
// There are two runs: the real game's, and one for practice, in which a tutor comments on poor keeps. The
// drill is a deck of flash cards, each a roll to choose a keep for. The aim is what the player plays for:
// to win, to score most, or to reach a goal.

import { mergeDecks } from "./cards.js";
import { KEEP_NONE, toggleDie } from "./masks.js";
import { replay } from "./run.js";
import { hasBegun, replaceRun, storedRunFor } from "./run_editing.js";
import { GAME } from "./run_map.js";
import { isGoal } from "./solver.js";

/**
 * @import { Card } from "./cards.js"
 * @import { Run } from "./run.js"
 * @import { Aim } from "./solver.js"
 */

/**
 * What the player is in the middle of on the present screen. Each update resets it, but it is
 * stored too, so that reloading the page does not.
 * @typedef {object} Interaction
 * @property {number | null} picked The mask of the dice that the player has tapped to keep.
 * @property {number | null} tapped The position of the die that was tapped last.
 * @property {number | null} offered The mask of a keep that the tutor or the drill is commenting on.
 * @property {Card | null} answered The drill's card that this keep was an answer to.
 * @property {number | null} fixing The position of the die that is being corrected.
 * @property {"ask" | "dice" | number | null} mending Set while the player reports that the real game
 *   differs from the day's plan. At "ask" they say whether it was the dice or a keep. At "dice" they
 *   enter the dice that came. A number identifies the step of the plan whose keep they are correcting.
 */

/**
 * What lasts until it is changed.
 * @typedef {object} LastingMemory
 * @property {"advice" | "today" | "practice" | "drill"} tab
 * @property {Aim} aim
 * @property {number} goal The goal that was typed last, or 0.
 * @property {Run} real The run that mirrors the real game.
 * @property {Run} practice
 * @property {number} touched When the real run last changed, in milliseconds since 1970.
 * @property {string} spoiled The date whose plan the player has asked to see, or "".
 * @property {Record<"win" | "score" | "goal", Card[]>} decks The drill's cards, the next one first.
 * @property {[right: number, asked: number]} tally The drill's score.
 */

/** @typedef {Interaction & LastingMemory} Memory */

const STORAGE_KEY = `yacht-sim 1 ${GAME.id}`;
const LONGEST_PAUSE_MS = 60 * 60 * 1000; // A run goes on past midnight unless it rests for this long.

/** @type {Interaction} */
const NO_INTERACTION = {
  picked: null,
  tapped: null,
  offered: null,
  answered: null,
  fixing: null,
  mending: null,
};

/** @type {Memory} */
export const memory = {
  ...NO_INTERACTION,
  tab: "advice",
  aim: GAME.defaultAim,
  goal: 0,
  real: { moves: [], date: gameDate() },
  practice: newPracticeRun(),
  touched: 0,
  spoiled: "",
  decks: decksFrom({}),
  tally: [0, 0],
};

/** Whether the latest attempt to save succeeded. */
export let storageWorks = true;

// The text that was last loaded or saved. Storage that still holds it has nothing new, even when
// `memory` differs from it because later saves have failed.
let lastStoredText = "";

/** Take over what is in storage, if an earlier visit or another tab has put something new there. */
export function loadMemory() {
  try {
    const text = localStorage.getItem(STORAGE_KEY) ?? "";
    if (text === lastStoredText) return;
    /** @type {Memory} */
    const stored = { ...memory, ...NO_INTERACTION, ...JSON.parse(text) };
    // Replaying a damaged run throws, before any of it is taken over.
    replay(stored.real);
    replay(stored.practice);
    Object.assign(memory, stored, { decks: decksFrom(stored.decks) });
    lastStoredText = text;
  } catch {
    // Storage is barred or its contents are damaged, so the page goes on with what it has.
  }
}

/**
 * Return the page's decks, merged with any that were stored.
 * @param {Partial<Memory["decks"]>} stored
 * @returns {Memory["decks"]}
 */
function decksFrom({ win = [], score = [], goal = [] }) {
  return {
    win: mergeDecks(win, GAME.drills.win),
    score: mergeDecks(score, GAME.drills.score),
    // No deck is made for a goal, since the player may choose any. It uses the default aim's cards.
    goal: mergeDecks(goal, GAME.drills[GAME.defaultAim]),
  };
}

export function saveMemory() {
  try {
    const text = JSON.stringify(memory);
    localStorage.setItem(STORAGE_KEY, text);
    lastStoredText = text;
    storageWorks = true;
  } catch {
    storageWorks = false;
  }
}

/**
 * Apply changes to `memory`, save it, and have the page redrawn.
 *
 * Any part of the interaction that `changes` does not set is reset.
 * @param {Partial<Memory>} changes
 */
export function update(changes) {
  Object.assign(memory, NO_INTERACTION, changes);
  if (changes.real) {
    memory.real = { ...changes.real, changedOn: gameDate() };
    memory.touched = Date.now();
  }
  saveMemory();
  dispatchEvent(new Event("changed"));
}

/**
 * Change a part of what the player is in the middle of, and keep the rest of it.
 * @param {Partial<Interaction>} changes
 */
export function continueInteraction(changes) {
  const { picked, tapped, offered, answered, fixing, mending } = memory;
  update({ picked, tapped, offered, answered, fixing, mending, ...changes });
}

/** Stop correcting a die, and return to the screen as it was before. */
export const stopCorrecting = () => continueInteraction({ fixing: null });

/**
 * Change the aim. The dice that the player has picked stay, since they may be held in the real game.
 * @param {Aim} aim
 */
export function chooseAim(aim) {
  const picked = memory.tab === "drill" ? null : memory.picked; // Another aim has another card.
  update({ aim, goal: isGoal(aim) ? aim : memory.goal, picked });
}

/** Drop whatever the player was in the middle of, and change nothing else. */
export const cancelInteraction = () => update({});

/** Return the mask of the dice that the player has tapped, on a screen that starts with none kept. */
export const pickedMask = () => memory.picked ?? KEEP_NONE;

/** @param {number} position */
export const togglePickedDie = (position) => update({ picked: toggleDie(pickedMask(), position) });

/** @returns {Run} */
export function newPracticeRun() {
  return { moves: [], seed: crypto.getRandomValues(new Uint32Array(1))[0] };
}

/** Put the real run aside, and start a blank one for today. */
export function startRealRun() {
  update({ real: replaceRun(memory.real, { moves: [], date: gameDate() }) });
}

/**
 * Put the real run aside, and resume the run of a date. If it has none, start one.
 *
 * Once a date has come, a look ahead at its plan does not count as its run.
 * @param {string} date
 */
export function switchToDate(date) {
  let run = storedRunFor(memory.real, date);
  if (!run || (date <= gameDate() && isLookAhead(run))) run = { moves: [], date };
  update({ real: replaceRun(memory.real, run) });
}

/** Switch to today's run if the real run is some other, unless the player is still using it. */
export function returnToTodayIfDue() {
  const { real, touched } = memory;
  const today = gameDate();
  if (real.date === today && !isLookAhead(real)) return;
  const isIdle = Date.now() - touched > LONGEST_PAUSE_MS;
  // An empty run that was touched today is one whose date the player chose on purpose.
  const isUnused = !hasBegun(real) && gameDate(new Date(touched)) < today;
  if (isIdle || isUnused) switchToDate(today);
}

/**
 * Return whether a run was entered before its date came, so that it cannot be a copy of that day's game.
 * @param {Run} run
 */
function isLookAhead({ date = "", changedOn = date }) {
  return changedOn < date;
}

/** Return the game's date at a time, as YYYY-MM-DD, in the page's time zone or else the device's. */
export function gameDate(time = new Date()) {
  const { timeZone } = GAME;
  // Swedish dates are written as YYYY-MM-DD.
  if (typeof timeZone === "string") return time.toLocaleDateString("sv", { timeZone });
  const secondsAheadOfUtc = timeZone ?? -60 * time.getTimezoneOffset();
  return new Date(time.getTime() + 1000 * secondsAheadOfUtc).toISOString().slice(0, "YYYY-MM-DD".length);
}
