// The day's plan, one step a screen. Its steps go into the real run, so fair advice can take over.

import { showRecord } from "./dialogs.js";
import { box, button, element, paragraph, span } from "./elements.js";
import { GAME } from "./game.js";
import { ALL_FIVE, facesAt, makeMove, replay, stagesCleared } from "./run.js";
import { change, cutTo, memory, newRealRun, withMoves } from "./store.js";
import {
  actions,
  diceRow,
  endHeadline,
  headline,
  instruction,
  keepKind,
  lastDice,
  lastPlay,
  scoreboard,
  screenOf,
} from "./table.js";
import { figure, plural } from "./words.js";

/**
 * @import { Plan } from "./game.js"
 * @import { Moment } from "./run.js"
 * @typedef {{start: number, end: number, moment: Moment, mask?: number, relic?: number}} Step
 */

/** @type {Record<string, string>} */
const TRUST = {
  guess: "These dice may not be the site's.",
  stated: "As good as the source that you gave.",
  disputed: "The evidence leaves some steps in doubt.",
  calibrated: "All the evidence agrees on this line.",
  verified: "This very line was played in the saved game.",
};

export function todayScreen() {
  const { date = "" } = memory.real;
  const plan = GAME.plans[date];
  const shown = memory.spoiled === date;
  const toggle = () => change({ spoiled: shown ? "" : date });
  const spoilers = element(
    "button",
    { id: "spoilers", type: "button", role: "switch", "aria-checked": shown, onclick: toggle },
    span("track"),
    "Show the plan",
  );
  const top = [box("plan-bar", dateList(date), plan && spoilers)];
  if (!plan) {
    const why = "Choose another date, or make the page again with yacht-sim page.";
    return screenOf([...top, headline("No plan for this date", why)], []);
  }
  top.push(
    box(`trust ${plan.trust}`, element("strong", {}, `Trust: ${plan.trust}.`), ` ${TRUST[plan.trust]}`),
  );
  if (!shown) {
    return screenOf(
      [...top, headline("Spoilers ahead", "The plan knows the day's dice, as no fair player does.")],
      [],
    );
  }
  const { steps, moves, end } = stepsOf(plan);
  const promise = `The line ends on ${plural(stagesCleared(end), "stage")} cleared and a total of ${figure(end.total)}`;
  const outcome = end.awaits === "nothing" ? `${promise}.` : `${promise}, where the known dice run out.`;
  return screenOf([...top, ...following(steps, moves)], [paragraph(outcome), paragraph(plan.basis, "note")]);
}

/** @param {string} date */
function dateList(date) {
  const dates = [...new Set([date, ...Object.keys(GAME.plans)])].sort();
  const options = dates.map((one) => element("option", { selected: one === date }, one));
  const list = element(
    "select",
    { id: "date", "aria-label": "The game's date", onchange: () => newRealRun(list.value) },
    ...options,
  );
  return list;
}

/** A step is a roll with what to do about it, or a relic. @param {Plan} plan */
function stepsOf(plan) {
  const now = replay({ moves: [] });
  const [steps, moves] = [/** @type {Step[]} */ ([]), /** @type {string[]} */ ([])];
  for (const word of plan.moves.match(/[kr]\d+|\d/g) ?? []) {
    const move = word.length > 1 ? word : `d${word}`;
    const [kind, value] = [move[0], Number(move.slice(1))];
    if (kind === "r" && now.awaits !== "relic") continue; // the only one on offer is taken unasked
    const [moment, plays] = [{ ...now, dice: kind === "r" ? lastDice(now) : now.dice }, now.plays.length];
    makeMove(now, move);
    const step = { start: steps.at(-1)?.end ?? 0, end: moves.push(move), moment };
    if (kind === "r") steps.push({ ...step, relic: value });
    else if (kind === "k" || now.plays.length > plays)
      steps.push({ ...step, mask: kind === "k" ? value : ALL_FIVE });
  }
  return { steps, moves, end: now };
}

/** @param {Step[]} steps @param {string[]} moves */
function following(steps, moves) {
  const { real } = memory;
  const now = replay(real);
  const onPlan = !real.joined && real.moves.every((move, index) => move === moves[index]);
  const step = onPlan ? steps.find(({ end }) => end > real.moves.length) : undefined;
  const start = steps.filter((one) => one.start < real.moves.length).at(-1)?.start ?? -1;
  const before = cutTo(real, onPlan ? start : real.moves.length - 1);
  const tools = box(
    "tools",
    button("undo", "", before && (() => change({ real: before })), "Back"),
    button("copy", "", () => showRecord(real), "Record"),
    button("new", "", () => newRealRun(), "New run"),
  );
  const table = step
    ? stepParts(step, moves, `Step ${steps.indexOf(step) + 1} of ${steps.length}`)
    : offPlan(onPlan);
  return [scoreboard(step?.moment ?? now), ...table, tools, lastPlay(now)];
}

const toFairAdvice = () => change({ tab: "advice" });

/** @param {Step} step @param {string[]} moves @param {string} count */
function stepParts({ end, moment: { dice }, mask = 0, relic }, moves, count) {
  const accept = () =>
    change({ real: withMoves(memory.real, ...moves.slice(memory.real.moves.length, end)) });
  const thrown = 5 - facesAt(mask, dice).length;
  const then =
    mask === ALL_FIVE ? "Do not reroll." : mask ? `Then reroll the other ${thrown}.` : "Keep nothing.";
  const kind = relic ? "keep" : keepKind(mask);
  return [
    relic
      ? headline(`Expect relic ×${relic}`, `${count}. The stage is cleared.`)
      : headline(instruction(mask, dice), `${count}. ${then}`, `${kind} loud`),
    diceRow(dice, mask),
    actions(
      button("differs", "", toFairAdvice, "Mine differs", span("hint", "get fair advice")),
      button("next", `primary ${kind}`, accept, "It matches", span("hint", "next step")),
    ),
  ];
}

/** @param {boolean} onPlan */
function offPlan(onPlan) {
  const now = replay(memory.real);
  if (now.awaits === "nothing") return [endHeadline(now), diceRow(lastDice(now), 0), actions()];
  const title = onPlan ? "The known dice end here" : "Your game left the plan";
  const onward = button("differs", "primary", toFairAdvice, "Go on with fair advice");
  return [
    headline(title, "Fair advice takes over from where you stand."),
    diceRow(now.dice, 0),
    actions(onward),
  ];
}
