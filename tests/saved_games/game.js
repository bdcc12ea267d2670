// A whole playable game of our own, on which the tests try yacht_sim's playing of saved games.
// A test sets `window.STYLE` to vary how the game looks and behaves. The options are below.

const style = {
  // How it looks.
  dice: "pips", // or "glyphs", "digits", "cubes", "images" or "canvas"
  margin: 0, // blank pixels above and below the dice on a canvas
  korean: false, // The words are Korean, and the controls are not real buttons.
  shows: "both", // or only the "total", or only the "relics"; or icons with "tooltips", or passing "notices"
  finalTotal: true, // The last screen gives the total.
  banner: false, // A banner half covers the dice until it is tapped.

  // How it flows.
  hub: false, // It opens on a menu, which also offers a warm-up with random dice.
  dailyWarmUp: false, // The warm-up has other dice than the game, but the same all day.
  dialog: false, // A dialog must be closed after each stage.
  rollFirst: false, // A play's first roll needs a press too.
  keepsLast: true, // Kept dice stay kept after a reroll.
  keepsLock: false, // A die that was kept for a reroll cannot be released.
  keptDiceMove: false, // At a reroll, the kept dice move to the left.
  animated: false, // The dice flicker for a while when they are rolled.
  scoresItself: false, // An animated last roll is scored without a confirm.
  loads: false, // Each roll makes a request.

  // What it deals.
  deal: "stream", // one stream a day; or a new one at "each play"; or a "plain" recipe that yacht_sim knows
  relics: "shuffled", // or drawn from the stream of the "dice", or "random"
  date: undefined, // a day to deal whatever the clock says
  zone: undefined, // the time zone of its days, if that is not the browser's

  // Its rules.
  stages: 8,
  rerolls: 2,
  allPlays: false, // A stage is cleared only after all three plays.
  points: {}, // other points for some hands, by their usual points

  ...window.STYLE,
};

const PLAYS = 3;
const ROLLS = 1 + style.rerolls;
const DIE_INDICES = [0, 1, 2, 3, 4];
const WORDS = style.korean
  ? { reroll: "한 번 더", confirm: "그만", start: "입장", total: "총점", onward: "받기" }
  : { reroll: "Throw", confirm: "Take it", start: "Enter", total: "Total", onward: "Onward" };

const root = document.getElementById("game");
// Swedish dates are written YYYY-MM-DD.
const day = style.date ?? new Intl.DateTimeFormat("sv", { timeZone: style.zone }).format();
const run = {
  stage: 1,
  playsUsed: 0,
  rollsUsed: 0,
  score: 0,
  total: 0,
  relics: [],
  dice: [],
  held: [],
  locked: [],
};
let draw = style.deal === "plain" ? commonGenerator(`tavern:${day}`) : unknownGenerator(day);
let currentScreen = style.hub ? "hub" : "play"; // or "dialog", or "over"
let ignoresClicks = false;

// Dealing and scoring.

/** Return a generator that yacht_sim has no recipe for. `__init__.py` has the same one in Python. */
function unknownGenerator(...key) {
  let a = 7;
  for (const letter of key.join("/")) a = (a * 131 + letter.charCodeAt(0)) % 999983;
  let b = (a * 17 + 5) % 65521;
  return () => {
    a = (a * a + 11 * b + 3) % 999983;
    b = (b * 251 + a) % 65521;
    return ((a + 977 * b) % 10007) / 10007;
  };
}

/** Return the generator of the commonest recipe: mulberry32, seeded with the FNV-1a hash of a text. */
function commonGenerator(text) {
  let state = 2166136261;
  for (const letter of text) state = Math.imul(state ^ letter.charCodeAt(0), 16777619);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function toFace(fraction) {
  return 1 + Math.floor(6 * fraction);
}

function drawRelic() {
  if (style.relics === "dice") return draw() < 0.6 ? 2 : 3;
  if (style.relics === "random") return Math.random() < 0.5 ? 2 : 3;
  const nextSortKey = unknownGenerator(day, "relics");
  const shuffled = [2, 2, 2, 2, 3, 3, 3]
    .map((relic) => ({ relic, sortKey: nextSortKey() }))
    .sort((a, b) => a.sortKey - b.sortKey || a.relic - b.relic);
  return shuffled[(run.stage - 1) % shuffled.length].relic;
}

function usualPoints(dice) {
  const distinctFaces = [...new Set(dice)].sort().join("");
  const counts = [1, 2, 3, 4, 5, 6].map((face) => dice.filter((die) => die === face).length);
  const [most, secondMost] = counts.sort((a, b) => b - a);
  if (most === 5) return 12;
  if (/12345|23456/.test(distinctFaces)) return 8;
  if (most === 4) return 7;
  if (most === 3 && secondMost === 2) return 6;
  if (/1234|2345|3456/.test(distinctFaces)) return 5;
  if (most === 3) return 3;
  if (most === 2 && secondMost === 2) return 2;
  if (most === 2) return 1;
  return 0;
}

// The player's moves.

function startPlay() {
  currentScreen = "play";
  if (style.rollFirst) render();
  else roll();
}

function toggleHeld(index) {
  if (run.rollsUsed === 0 || run.locked[index]) return;
  run.held[index] = !run.held[index];
  render();
}

function roll() {
  if (style.deal === "each play" && run.rollsUsed === 0)
    draw = unknownGenerator(day, run.stage, run.playsUsed);
  if (style.keptDiceMove) {
    run.dice = run.dice.filter((_, index) => run.held[index]);
    run.held = run.dice.map(() => true);
  }
  if (style.keepsLock) run.locked = [...run.held];
  run.dice = DIE_INDICES.map((index) => (run.held[index] ? run.dice[index] : toFace(draw())));
  run.rollsUsed++;
  if (style.loads) fetch("/game.js");
  if (!style.keepsLast) run.held = [];
  if (style.animated) animateRoll();
  else render();
}

/** Show random faces for half a second, and then the real ones. */
function animateRoll() {
  ignoresClicks = true;
  const flicker = setInterval(() => render(DIE_INDICES.map(() => toFace(Math.random()))), 70);
  setTimeout(() => {
    clearInterval(flicker);
    if (style.scoresItself && run.rollsUsed === ROLLS) setTimeout(confirmHand, 900);
    else ignoresClicks = false;
    render();
  }, 500);
}

function confirmHand() {
  const points = usualPoints(run.dice);
  const multiplier = run.relics.reduce((product, relic) => product * relic, 1);
  const gain = (style.points[points] ?? points) * multiplier;
  run.score += gain;
  run.total += gain;
  run.playsUsed++;
  run.rollsUsed = 0;
  run.held = [];
  run.locked = [];
  ignoresClicks = false;

  const isOutOfPlays = run.playsUsed === PLAYS;
  const isCleared = run.score >= 2 * run.stage && (isOutOfPlays || !style.allPlays);
  const isOver = isCleared ? run.stage === style.stages : isOutOfPlays;
  if (isOver) endRun();
  else if (isCleared) clearStage();
  else startPlay();
}

function clearStage() {
  run.relics.push(drawRelic());
  if (style.shows === "notices") {
    const notice = addElement(
      document.body,
      `<p class="notice">You found a ${charmName(run.relics.at(-1))}!</p>`,
    );
    setTimeout(() => notice.remove(), 1500);
  }
  run.stage++;
  run.playsUsed = 0;
  run.score = 0;
  if (style.dialog) {
    currentScreen = "dialog";
    render();
  } else {
    startPlay();
  }
}

/** Like a real daily game, this allows one run a day and tries to send its score to a server. */
function endRun() {
  currentScreen = "over";
  localStorage.played = day;
  fetch("/rank", { method: "POST", body: run.total }).catch(() => {});
  render();
}

// Drawing the dice.

// For each face, the cells of a 3 by 3 grid that hold its pips, numbered row by row.
const PIP_CELLS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const CANVAS_DIE_SIZE = 70;

function pipCentres(face, dieSize) {
  const spacing = dieSize / 4;
  return PIP_CELLS[face - 1].map((cell) => ({
    x: spacing * (1 + (cell % 3)),
    y: spacing * (1 + Math.floor(cell / 3)),
  }));
}

function pipsSvg(face) {
  const circles = pipCentres(face, 60).map(({ x, y }) => `<circle cx="${x}" cy="${y}" r="5"/>`);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 60">${circles.join("")}</svg>`;
}

/** A cube holds all six sides, and turns further with each roll. Only the side in front can be seen. */
function cubeHtml(face) {
  const sides = [1, 2, 3, 4, 5, 6].map((side) => {
    const hidden = side === face ? "" : "scaleX(0)";
    return `<div style="transform: rotateY(${60 * side}deg) ${hidden}">${pipsSvg(side)}</div>`;
  });
  const degrees = 360 * run.rollsUsed - 60 * face;
  return `<div class="cube" style="transform: rotateY(${degrees}deg)">${sides.join("")}</div>`;
}

const FACE_HTML = {
  pips: pipsSvg,
  glyphs: (face) => "⚀⚁⚂⚃⚄⚅"[face - 1],
  digits: (face) => face,
  cubes: cubeHtml,
  images: (face) => `<img width="60" src="data:image/svg+xml;base64,${btoa(pipsSvg(face))}">`,
};

function addDiceElements(dice) {
  const row = addElement(root, '<div class="dice"></div>');
  for (const [index, face] of dice.entries()) {
    const contents = face ? FACE_HTML[style.dice](face) : "?";
    addElement(row, `<span class="die ${run.held[index] ? "held" : ""}">${contents}</span>`, () =>
      toggleHeld(index),
    );
  }
}

function addDiceCanvas(dice) {
  const size = CANVAS_DIE_SIZE;
  const html = `<canvas width="${5 * size}" height="${size + 2 * style.margin}"></canvas>`;
  const canvas = addElement(root, html, (event) => {
    const x = event.clientX - canvas.getBoundingClientRect().x;
    toggleHeld(Math.floor(x / size));
  });
  const pen = canvas.getContext("2d");
  pen.translate(0, style.margin);
  for (const [index, face] of dice.entries()) {
    const left = size * index;
    pen.fillStyle = run.held[index] ? "gold" : "ivory";
    pen.fillRect(left + 2, 2, size - 4, size - 4);
    pen.fillStyle = "black";
    for (const { x, y } of pipCentres(face, size)) pen.fillRect(left + x - 5, y - 5, 10, 10);
  }
}

// Drawing the screens.

function addElement(parent, html, onClick) {
  parent.insertAdjacentHTML("beforeend", html);
  const element = parent.lastElementChild;
  if (onClick) {
    element.addEventListener("click", (event) => {
      if (!ignoresClicks) onClick(event);
    });
  }
  return element;
}

function charmName(relic) {
  return relic === 2 ? "Double Charm" : "Triple Charm";
}

function addControl(text, onClick) {
  addElement(root, style.korean ? `<div class="key">${text}</div>` : `<button>${text}</button>`, onClick);
}

/** Draw the whole screen again. An animation passes the `dice` to show in place of the real ones. */
function render(dice = run.rollsUsed > 0 ? run.dice : [0, 0, 0, 0, 0]) {
  root.innerHTML = "";
  if (currentScreen === "over")
    addElement(
      root,
      style.finalTotal ? `<h2>${WORDS.total}: ${run.total.toLocaleString("en")}</h2>` : "<h2>The end</h2>",
    );
  else if (localStorage.played === day) addElement(root, "<p>Come back tomorrow.</p>");
  else if (currentScreen === "dialog") renderDialog();
  else if (currentScreen === "hub") renderHub();
  else renderPlay(dice);
}

function renderHub() {
  addControl("Play a warm-up", () => {
    draw = style.dailyWarmUp ? unknownGenerator(day, "warm-up") : Math.random;
    startPlay();
  });
  addControl(WORDS.start, startPlay);
}

/** The dialog fades before it closes, and the game goes on only once it has closed. */
function renderDialog() {
  const link = `<a href="#">${WORDS.onward} to the next stage</a>`;
  const dialog = addElement(root, `<dialog><p>A relic, and well earned. ${link}</p></dialog>`);
  dialog.querySelector("a").onclick = () => dialog.classList.add("fading");
  dialog.addEventListener("webkitAnimationEnd", () => dialog.close());
  dialog.addEventListener("close", startPlay);
  dialog.showModal();
}

function renderPlay(dice) {
  addElement(root, `<p>Stage ${run.stage} of ${style.stages}, ${run.score} / ${2 * run.stage}</p>`);
  if (["both", "total"].includes(style.shows)) {
    addElement(root, `<p>${WORDS.total} <b>${run.total.toLocaleString("en")}</b></p>`);
  }
  if (["both", "relics"].includes(style.shows)) {
    const relics = run.relics.map((relic) => `<i>×${relic}</i>`);
    addElement(root, `<p>${relics.join(" ")}</p>`);
  }
  if (style.shows === "tooltips") {
    const icons = run.relics.map((relic) => `<i title="${charmName(relic)}">★</i>`);
    addElement(root, `<p>${icons.join(" ")}</p>`);
  }
  if (style.dice === "canvas") addDiceCanvas(dice);
  else addDiceElements(dice);
  if (run.rollsUsed < ROLLS) addControl(WORDS.reroll, roll);
  if (run.rollsUsed > 0) addControl(WORDS.confirm, confirmHand);
}

if (style.banner) {
  addElement(document.body, '<div class="banner">News! Tap to close.</div>', (event) =>
    event.target.remove(),
  );
}
if (style.hub) render();
else startPlay();
