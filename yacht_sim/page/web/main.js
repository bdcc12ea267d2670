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
import { handleQueuedKeys, onKeyDown } from "./keyboard.js";
import { formatNumber } from "./number_format.js";
import { practiceScreen } from "./practice_screen.js";
import { GAME } from "./run_map.js";
import { headline, layOutScreen } from "./screen_parts.js";
import { isGoal, kindOfAim, TooMuchWork } from "./solver.js";
import { loadMemory, memory, saveMemory, startNewDayIfDue, storageWorks, update } from "./store.js";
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

let redrawTimer = 0;
let lastScrollKey = "";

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
 * Replace the page's contents, and keep the scroll position unless the tab or the run is a new one.
 * @param {HTMLElement} main
 */
function showScreen(main) {
  const isNewRun = main.querySelector("#restore") !== null; // Only a new run links to the one before.
  const scrollKey = `${memory.tab} ${isNewRun}`;
  const oldScrollTop = document.querySelector(".frame")?.scrollTop ?? 0;

  const warning = storageWorks ? null : paragraph("note unsaved", NO_STORAGE_WARNING);
  const frame = div("frame", pageHeader(), warning, main);
  byId("app").replaceChildren(frame, tabBar());

  frame.scrollTop = scrollKey === lastScrollKey ? oldScrollTop : 0;
  lastScrollKey = scrollKey;
  scrollToControls(frame);
}

/**
 * On a short screen, scroll down until the last row of large buttons shows, but not past the headline.
 * @param {HTMLElement} frame
 */
function scrollToControls(frame) {
  const lastRow = [...frame.querySelectorAll(".actions")].at(-1);
  if (!lastRow) return;
  const visible = frame.getBoundingClientRect();
  const hiddenBelow = lastRow.getBoundingClientRect().bottom - visible.bottom;
  const roomAboveHeadline = byId("headline").getBoundingClientRect().top - visible.top;
  frame.scrollTop += Math.max(0, Math.min(hiddenBelow, roomAboveHeadline));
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
    button("aim-win", "", () => update({ aim: "win" }), "Win"),
    button("aim-score", "", () => update({ aim: "score" }), "Score"),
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
  startNewDayIfDue();
  redraw();
}

async function startPage() {
  await unpackDayPlans();
  addEventListener("changed", redraw);
  addEventListener("click", ignoreDoubleTap, { capture: true });
  addEventListener("keydown", onKeyDown);
  addEventListener("storage", refresh);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) refresh();
  });
  setInterval(() => {
    if (!document.hidden && !DIALOG.open) startNewDayIfDue();
  }, NEW_DAY_CHECK_MS);
  loadMemory();
  saveMemory(); // This finds out, before the first screen is drawn, whether storage works.
  refresh();
}

startPage();
