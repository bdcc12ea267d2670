// Starts the page, and draws the frame round its four screens: the header above and the tabs below.
//
// The page is an offline coach for the dice game, which `page/writing.py` joins into one HTML file. All its
// state is in `memory`, from `store.js`. Nothing is updated in place: after any change to `memory`,
// `redraw` builds the whole page anew and then puts back the scroll position and the focus.

import { adviceScreen } from "./advice_screen.js";
import { unpackDayPlans } from "./day_plans.js";
import { openGoalDialog } from "./dialogs.js";
import { ignoreDoubleTap } from "./double_tap.js";
import { drillScreen } from "./drill_screen.js";
import { button, byId, div, element, firstMatch, paragraph } from "./elements.js";
import { DIALOG } from "./forms.js";
import { handleQueuedKeys, onKeyDown, onPointerDown } from "./keyboard.js";
import { formatNumber } from "./number_format.js";
import { practiceScreen } from "./practice_screen.js";
import { GAME } from "./run_map.js";
import { headline, layOutScreen } from "./screen_parts.js";
import { isGoal, kindOfAim, TooMuchWork } from "./solver.js";
import {
  chooseAim,
  loadMemory,
  memory,
  returnToTodayIfDue,
  saveMemory,
  storageWorks,
  update,
} from "./store.js";
import { tryWithinTime } from "./time_limit.js";
import { todayScreen } from "./today_screen.js";

/** @type {{tab: typeof memory.tab, label: string, buildScreen: () => HTMLElement}[]} */
const TABS = [
  { tab: "advice", label: "Advice", buildScreen: adviceScreen },
  { tab: "today", label: "Today", buildScreen: todayScreen },
  { tab: "practice", label: "Practice", buildScreen: practiceScreen },
  { tab: "drill", label: "Drill", buildScreen: drillScreen },
];
const SOLVING_SLICE_MS = 60; // How long the solver may run before the browser gets a chance to paint.
const NEW_DAY_CHECK_MS = 60_000;
const NO_STORAGE_WARNING = "This browser is storing nothing, so a reload forgets the run.";
// The parts of a screen that the player must see to make the next move.
const ESSENTIALS = "#headline, .dice, .grade, .actions, .tutor, .controls .reason, .essential";

let redrawTimer = 0;
let lastTabShown = "";

/** Draw the page. If the solver needs more time, show that it is busy and try again at once. */
function redraw() {
  clearTimeout(redrawTimer);
  const main = tryWithinTime(SOLVING_SLICE_MS, buildCurrentScreen);
  if (!main) {
    showBusy();
    redrawTimer = setTimeout(redraw);
    return;
  }
  byId("busy").hidden = true;
  const focusedId = document.activeElement?.id;
  showScreen(main);
  announce(byId("headline"));
  if (focusedId && !DIALOG.open) restoreFocus(focusedId);
  handleQueuedKeys();
}

function buildCurrentScreen() {
  const { buildScreen } = TABS.find(({ tab }) => tab === memory.tab) ?? TABS[0];
  try {
    return buildScreen();
  } catch (error) {
    if (!(error instanceof TooMuchWork)) throw error;
    const detail = "These rules have too many totals for that goal. Choose another aim.";
    return layOutScreen({ view: [headline("Too much for a phone", detail)] });
  }
}

/** Show the spinner over the old screen, whose buttons are out of date and so must not work. */
function showBusy() {
  byId("busy").hidden = false;
  document.querySelector("main")?.toggleAttribute("inert", true);
  announce(byId("busy"));
}

/**
 * Have screen readers say an element's text.
 * @param {HTMLElement} source
 */
function announce(source) {
  byId("spoken").textContent = source.textContent;
}

/**
 * Replace the page's contents, and keep the scroll position unless the tab is a new one.
 * @param {HTMLElement} main
 */
function showScreen(main) {
  const oldScrollTop = document.querySelector(".frame")?.scrollTop ?? 0;
  const warning = storageWorks ? null : paragraph("note unsaved", NO_STORAGE_WARNING);
  const frame = div("frame", pageHeader(), warning, main);
  byId("app").replaceChildren(frame, tabBar());

  frame.scrollTop = memory.tab === lastTabShown ? oldScrollTop : 0;
  lastTabShown = memory.tab;
  scrollToEssentials(frame);
}

/**
 * Scroll as little as it takes to show all that the next move needs. If that is too tall, show its top.
 * @param {HTMLElement} frame
 */
function scrollToEssentials(frame) {
  const visible = frame.getBoundingClientRect();
  const boxes = [...frame.querySelectorAll(ESSENTIALS)].map((part) => part.getBoundingClientRect());
  const hiddenBelow = Math.max(...boxes.map((box) => box.bottom)) - visible.bottom;
  const roomAbove = Math.min(...boxes.map((box) => box.top)) - visible.top;
  frame.scrollTop += Math.min(Math.max(0, hiddenBelow), roomAbove);
}

/**
 * Focus the control that had the focus or, if that is gone or disabled, the likeliest next one.
 * @param {string} id
 */
function restoreFocus(id) {
  const selectors = [`#${id}:enabled`, ".actions .primary:enabled", ".dice button", ".actions :enabled"];
  firstMatch(selectors.map((selector) => `#app ${selector}`))?.focus({ preventScroll: true });
}

/** Return the title, the name of the rules, and the buttons that choose the aim. */
function pageHeader() {
  const { aim } = memory;
  const aimButtons = [
    button("aim-win", "", () => chooseAim("win"), "Win"),
    button("aim-score", "", () => chooseAim("score"), "Score"),
    button("aim-goal", "", openGoalDialog, isGoal(aim) ? formatNumber(aim) : "Goal"),
  ];
  for (const aimButton of aimButtons) {
    aimButton.setAttribute("aria-pressed", String(aimButton.id === `aim-${kindOfAim(aim)}`));
  }
  const rulesName = element("p", { id: "rules", title: GAME.name }, GAME.name);
  return element(
    "header",
    {},
    div("title", element("h1", {}, "Yacht coach"), rulesName),
    element("div", { class: "aims", role: "group", "aria-label": "Play for" }, ...aimButtons),
  );
}

function tabBar() {
  const tabButtons = TABS.map(({ tab, label }) => {
    const tabButton = button(`tab-${tab}`, "", () => update({ tab }), label);
    if (tab === memory.tab) tabButton.setAttribute("aria-current", "page");
    return tabButton;
  });
  return element("nav", { "aria-label": "Screens" }, ...tabButtons);
}

/** Catch up with what another browser tab has stored, and with the date, and then redraw. */
function refresh() {
  loadMemory();
  returnToTodayIfDue();
  redraw();
}

async function startPage() {
  await unpackDayPlans();
  addEventListener("changed", redraw);
  addEventListener("click", ignoreDoubleTap, { capture: true });
  addEventListener("keydown", onKeyDown);
  addEventListener("pointerdown", onPointerDown);
  addEventListener("storage", refresh);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) refresh();
  });
  setInterval(() => {
    if (!document.hidden && !DIALOG.open) returnToTodayIfDue();
  }, NEW_DAY_CHECK_MS);
  loadMemory();
  saveMemory(); // This finds out, before the first screen is drawn, whether storage works.
  refresh();
}

startPage();
