// The frame around the screens. Any change redraws them all from `memory`.

import { adviceScreen } from "./advice.js";
import { unpackPlans } from "./dealing.js";
import { askGoal, DIALOG } from "./dialogs.js";
import { drillScreen } from "./drill.js";
import { box, button, element, paragraph } from "./elements.js";
import { GAME } from "./game.js";
import { practiceScreen } from "./practice.js";
import { allowTime, OutOfTime, TooMuchWork } from "./solver.js";
import { change, memory, recall, remember, storage, turnTheDay } from "./store.js";
import { headline, screenOf } from "./table.js";
import { todayScreen } from "./today.js";
import { figure } from "./words.js";

/** @type {[tab: typeof memory.tab, label: string, screen: () => HTMLElement][]} */
const TABS = [
  ["advice", "Advice", adviceScreen],
  ["today", "Today", todayScreen],
  ["practice", "Practice", practiceScreen],
  ["drill", "Drill", drillScreen],
];
const SLICE = 60; // milliseconds of solving between chances to paint
const DOUBLE_TAP = { milliseconds: 350, pixels: 30 };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
let resuming = 0;
/** @type {{key: string, tab: string}[]} */
const typed = [];
let lastTap = { time: -Infinity, x: 0, y: 0 };
let shownView = "";

function redraw() {
  clearTimeout(resuming);
  allowTime(SLICE);
  const main = currentScreen();
  allowTime(Infinity);
  byId("busy").hidden = Boolean(main);
  byId("app").querySelector("main")?.toggleAttribute("inert", !main);
  if (!main) {
    byId("spoken").textContent = byId("busy").textContent;
    resuming = setTimeout(redraw);
    return;
  }
  const focused = document.activeElement?.id ?? "";
  const unsaved =
    !storage.works &&
    paragraph("This browser is storing nothing, so a reload forgets the run.", "note unsaved");
  const view = `${memory.tab} ${Boolean(main.querySelector("#restore"))}`; // a new run starts at the top
  const scrolled = shownView === view ? document.querySelector(".frame")?.scrollTop : 0;
  const frame = box("frame", banner(), unsaved, main);
  byId("app").replaceChildren(frame, tabBar());
  [frame.scrollTop, shownView] = [scrolled ?? 0, view];
  showControls(frame);
  byId("spoken").textContent = byId("headline").textContent;
  refocus(focused);
  pressTyped();
}

/** On a short screen, scroll down to the next tap, but not past the headline. @param {HTMLElement} frame */
function showControls(frame) {
  const { top, bottom } = frame.getBoundingClientRect();
  const hidden =
    ([...frame.querySelectorAll(".actions")].at(-1)?.getBoundingClientRect().bottom ?? 0) - bottom;
  frame.scrollTop += Math.max(0, Math.min(hidden, byId("headline").getBoundingClientRect().top - top));
}

function currentScreen() {
  try {
    return (TABS.find(([tab]) => tab === memory.tab) ?? TABS[0])[2]();
  } catch (error) {
    if (error instanceof OutOfTime) return null;
    if (!(error instanceof TooMuchWork)) throw error;
    return screenOf([
      headline("Too much for a phone", "These rules have too many totals for that goal. Choose another aim."),
    ]);
  }
}

/** It stays where it was if it can; else it goes to the likeliest next tap. @param {string} id */
function refocus(id) {
  if (DIALOG.open || !id) return;
  const choices = [`#${id}:enabled`, ".actions .primary:enabled", ".dice button", ".actions :enabled"];
  const found = choices.map((choice) => byId("app").querySelector(choice)).find(Boolean);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
}

function banner() {
  const { aim } = memory;
  const aims = [
    button("aim-win", "", () => change({ aim: "win" }), "Win"),
    button("aim-score", "", () => change({ aim: "score" }), "Score"),
    button("aim-goal", "", askGoal, typeof aim === "number" ? figure(aim) : "Goal"),
  ];
  const pressed = `aim-${typeof aim === "number" ? "goal" : aim}`;
  for (const one of aims) one.setAttribute("aria-pressed", `${one.id === pressed}`);
  const title = box(
    "title",
    element("h1", {}, "Yacht coach"),
    element("p", { id: "rules", title: GAME.name }, GAME.name),
  );
  return element(
    "header",
    {},
    title,
    element("div", { class: "aims", role: "group", "aria-label": "Play for" }, ...aims),
  );
}

function tabBar() {
  const tabs = TABS.map(([tab, label]) => {
    const made = button(`tab-${tab}`, "", () => change({ tab }), label);
    if (tab === memory.tab) made.setAttribute("aria-current", "page");
    return made;
  });
  return element("nav", { "aria-label": "Screens" }, ...tabs);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.repeat && !DIALOG.open && /^(\d|Enter|Backspace)$/.test(key)) return event.preventDefault();
  if (DIALOG.open || target instanceof HTMLSelectElement || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const forItsButton = key === "Enter" && target instanceof HTMLButtonElement && !typed.length;
  if (forItsButton || !/^([\dkK]|Enter|Backspace)$/.test(key)) return;
  event.preventDefault();
  typed.push({ key, tab: memory.tab });
  pressTyped();
}

/** Keys wait while the page solves, since one that was dropped would shift every die after it. */
function pressTyped() {
  const next = byId("busy").hidden && typed.shift();
  if (!next) return;
  if (next.tab === memory.tab) press(next.key);
  pressTyped();
}

/** A digit enters a die or a relic. After K, or with none to enter, it keeps a die with that face. @param {string} key */
function press(key) {
  const keeping = `.slot[aria-pressed=false]:has([aria-label="${key}"])`;
  if (key.toLowerCase() === "k") {
    if (document.querySelector("main .slot[aria-pressed]")) change({ picked: 0, mending: memory.mending });
    return;
  }
  const digit = memory.picked === null ? [`#face-${key}`, `#relic-${key}`, keeping] : [keeping];
  const choices = { Backspace: ["#undo"], Enter: [".actions .primary"] }[key] ?? digit;
  const found = choices.map((choice) => document.querySelector(`main ${choice}`)).find(Boolean);
  if (!(found instanceof HTMLElement)) return;
  // With no button in focus, the next Enter takes the advice.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  found.click();
}

/** The second of a double tap would land on whatever the first one drew. @param {MouseEvent} event */
function dropDoubleTap(event) {
  const { timeStamp: time, clientX: x, clientY: y, target } = event;
  if (!event.detail || !(target instanceof Element) || target.matches("input, textarea, select")) return;
  const near = Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP.pixels;
  if (near && time - lastTap.time < DOUBLE_TAP.milliseconds) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = { time: target.closest(".repeats") ? -Infinity : time, x, y };
}

/** Another tab, or another day, may have come between. */
function wake() {
  recall();
  turnTheDay();
  redraw();
}

unpackPlans().then(() => {
  addEventListener("changed", redraw);
  addEventListener("click", dropDoubleTap, { capture: true });
  addEventListener("keydown", onKey);
  addEventListener("storage", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  setInterval(() => document.hidden || DIALOG.open || turnTheDay(), 60_000);
  recall();
  remember();
  wake();
});
