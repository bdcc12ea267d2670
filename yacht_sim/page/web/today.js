// The day's plan, one step a screen. Its steps go into the real run, and it follows where that goes.

import { realTable, realTools } from "./advice.js";
import { courseOf, opensOtherwise } from "./course.js";
import { PLANS } from "./dealing.js";
import { askAboutDate } from "./dialogs.js";
import { box, button, element, paragraph, span } from "./elements.js";
import { ALL_FIVE, diceAwaited, replay, stagesCleared, thrownBy } from "./run.js";
import { change, hasBegun, memory, mended, newRealRun, recentRuns, withMoves } from "./store.js";
import {
  actions,
  decisionButtons,
  diceRow,
  headline,
  instruction,
  keepKind,
  scoreboard,
  screenOf,
} from "./table.js";
import { COUNTS, figure, plural } from "./words.js";

/**
 * @import { Course, Step } from "./course.js"
 * @import { Standing } from "./run.js"
 */

/** @type {Record<string, string>} */
const TRUST = {
  guess: "The built-in dice may not be the site's.",
  stated: "As good as the source that you gave.",
  disputed: "Some steps are in doubt, and are marked.",
  calibrated: "All the evidence agrees on this plan.",
  verified: "This very plan was played in the saved game.",
};
const FORESIGHT = "The plan goes for the furthest stage and then the highest total, whatever the aim above.";
const FOR_REAL_PLANS =
  "For real plans, run yacht-sim page again with --source, and the file that calibrate saves or a saved copy of the game.";

export function todayScreen() {
  const { real, mending } = memory;
  const { date = "" } = real;
  const [plan, shown, now] = [PLANS.dates[date], memory.spoiled === date, replay(real)];
  const toggle = () => change({ spoiled: shown ? "" : date });
  const spoilers = element(
    "button",
    { id: "spoilers", type: "button", role: "switch", "aria-checked": shown, onclick: toggle },
    span("track"),
    "Show the plan",
  );
  const bar = box("plan-bar", dateList(date), plan && spoilers);
  if (!plan) {
    const why = "Choose another date, or make the page again with yacht-sim page.";
    return screenOf([bar, headline("No plan for this date", why)]);
  }
  const refuted = plan.trust === "guess" && guessIsWrong();
  if (!shown) {
    const why = "The plan looks ahead at the day's dice.";
    return screenOf([bar, refuted || trustNote(plan.trust), headline("Spoilers ahead", why)]);
  }
  const typed = diceTyped(now); // a roll is judged once all of it is in
  const course = courseOf(plan, { ...real, moves: real.moves.slice(0, real.moves.length - typed) });
  const step = course?.ahead[0];
  const tools = realTools(now, "Back", undoPoint(course));
  const nextStep = refuted && paragraph(FOR_REAL_PLANS);
  if (!course || !step?.known || typed || mending === "dice" || memory.fixing !== null) {
    const [view, controls, aside] = realTable(now);
    const waiting = notice("", "Tap what the game shows.", "The plan goes on if it can.");
    const state = course ? (step ? waiting : trustNote(course.trust)) : offPlan(now);
    return screenOf(
      view,
      [...controls, ...tools],
      [nextStep, ...(course ? [] : aside)],
      [bar, refuted || state],
    );
  }
  const { moment, view, controls } = mending === null ? following(course, step) : mend(course, step);
  const total = paragraph(
    mending === null && !refuted ? promise(course) : "No total is promised.",
    "promise",
  );
  return screenOf(
    [total, scoreboard(moment), ...view],
    [...controls, ...tools],
    [
      nextStep || paragraph(FORESIGHT, "note"),
      paragraph((course.original && plan.tried) || plan.basis, "note"),
    ],
    [bar, refuted || trustNote(course.trust)],
  );
}

/** Of a roll that is not all in. @param {Standing} now */
function diceTyped(now) {
  return now.awaits === "dice" ? thrownBy(now.masks.at(-1) ?? 0) - diceAwaited(now) : 0;
}

/** The start of the last step that the run has begun. @param {Course | null} course */
function undoPoint(course) {
  const { length } = memory.real.moves;
  return course?.steps.findLast((step) => step.start < length)?.start ?? length - 1;
}

/** @param {string} kind @param {string} title @param {string} words */
const notice = (kind, title, words) => box(`trust ${kind}`, element("strong", {}, title), ` ${words}`);

/** @param {string} trust */
const trustNote = (trust) => notice(trust, `Trust: ${trust}.`, TRUST[trust]);

/** The latest first roll decides, for every date. */
function guessIsWrong() {
  const { real, mending } = memory;
  const told = mending === "dice" && real.moves.length < 5;
  const tested = recentRuns(real).find((run) => !run.joined && run.moves.length >= 5);
  if (!told && !(tested && opensOtherwise(tested))) return false;
  const words =
    told || tested === real
      ? "If the date is right, this page's plans are of no use. Play on with the advice, then give the Record to yacht-sim calibrate."
      : "Your last run began otherwise, so this page's plans are of no use, unless this first roll matches.";
  return notice("wrong", "The guess was wrong.", words);
}

/** @param {Standing} now */
function offPlan(now) {
  const { real } = memory;
  let why = "The page does not know the dice from here.";
  if (real.joined) why = "A plan needs the run's rolls from the start.";
  if (opensOtherwise(real))
    why =
      "The first roll is not this date's. Check the date. If the game has changed, give the Record to yacht-sim calibrate.";
  return notice(
    "wrong",
    now.awaits === "nothing" ? "No plan was left." : "No plan: this keep is best on average.",
    why,
  );
}

/** @param {Course} course */
function promise({ end, ahead, original }) {
  const ending = `${plural(stagesCleared(end), "stage")}, and a total of ${figure(end.total)}`;
  const cut = end.awaits === "nothing" ? "" : ", where the known dice run out";
  const hoped = ahead.every((step) => step.known) ? "" : ", if the relics not yet known are the likeliest";
  return `${original ? "Plan" : "New plan"}: ${ending}${cut}${hoped}.`;
}

/** @param {string} date */
function dateList(date) {
  const dates = [...new Set([date, ...Object.keys(PLANS.dates)])].sort();
  const options = dates.map((one) => element("option", { selected: one === date }, one));
  const choose = () => {
    const chosen = list.value;
    list.value = date;
    if (hasBegun(memory.real)) askAboutDate(chosen);
    else newRealRun(chosen);
  };
  const list = element(
    "select",
    { id: "date", "aria-label": "The game's date", onchange: choose },
    ...options,
  );
  return list;
}

/** @param {Course} course @param {Step} step */
function following({ line, steps }, step) {
  const { end, moment, mask = 0, relic, doubt } = step;
  const { real } = memory;
  const accept = () => change({ real: withMoves(real, ...line.slice(real.moves.length, end)) });
  const count = `Step ${steps.indexOf(step) + 1} of ${steps.length}`;
  const then =
    mask === ALL_FIVE
      ? "Do not reroll."
      : mask
        ? `Then reroll the other ${COUNTS[thrownBy(mask)]}.`
        : "Keep nothing.";
  const kind = relic ? "keep" : keepKind(mask);
  const view = [
    relic
      ? headline(`Expect relic ×${relic}`, `${count}. The stage is cleared.`)
      : headline(instruction(mask, moment.dice), `${count}. ${then}`, `${kind} loud`),
    diceRow(moment.dice, mask),
  ];
  const controls = [
    doubt && notice("doubt", "This step is in doubt:", `${doubt}.`),
    actions(
      button("differs", "", () => change({ mending: "ask" }), "Mine differs"),
      button("next", `primary ${kind}`, accept, "It matches", span("hint", "and I did as it says")),
    ),
  ];
  return { moment, view, controls };
}

/** A slip shows in the step after it, so a keep just before this step is first asked about. @param {Course} course @param {Step} step */
function mend({ line, steps }, step) {
  const { real, mending, picked } = memory;
  const keeps = steps.filter(({ end }) => end <= step.end && line[end - 1][0] === "k");
  const at = keeps.findIndex(({ end }) => end === mending);
  const askAbout = (/** @type {Step | undefined} */ one) => one && (() => change({ mending: one.end }));
  if (at < 0) {
    const retype = () => change({ real: mended(real, line.slice(0, step.start)), mending: "dice" });
    const controls = [
      actions(
        button(
          "kept-others",
          "",
          askAbout(keeps.find(({ end }) => end === step.start) ?? keeps.at(-1)),
          "I kept other dice",
        ),
        button("rolled-others", "", retype, step.relic ? "Another relic came" : "The game rolled others"),
      ),
    ];
    const view = [headline("Which was it?", "The plan expected this."), diceRow(step.moment.dice, 0)];
    return { moment: step.moment, view, controls };
  }
  const { end, moment } = keeps[at];
  const keep = (/** @type {number} */ mask) =>
    change({ real: mended(real, [...line.slice(0, end - 1), `k${mask}`]) });
  const tap = (/** @type {number} */ index) => change({ mending, picked: (picked ?? 0) ^ (1 << index) });
  const view = [
    headline("What did you keep?", `Step ${steps.indexOf(keeps[at]) + 1}. Tap those dice, in their places.`),
    diceRow(moment.dice, picked ?? 0, tap),
  ];
  const others = box(
    "tools",
    button("earlier", "", askAbout(keeps[at - 1]), "An earlier roll"),
    button("later", "", askAbout(keeps[at + 1]), "A later roll"),
  );
  return {
    moment,
    view,
    controls: [actions(...decisionButtons(picked ?? 0, moment.dice, keep, false)), others],
  };
}
