// A whole game of our own, whose looks, flow, dice and rules are chosen by `STYLE`.

const style = { dice: "pips", deal: "stream", relics: "shuffled", keepsLast: true, stages: 8, ...window.STYLE };
const words = style.korean
  ? { reroll: "한 번 더", confirm: "그만", start: "입장", total: "총점", on: "받기" }
  : { reroll: "Throw", confirm: "Take it", start: "Enter", total: "Total", on: "Onward" };
const root = document.getElementById("game");

// A generator that is in no catalogue.
function stream(...key) {
  let a = 7;
  for (const letter of key.join("/")) a = (a * 131 + letter.charCodeAt(0)) % 999983;
  let b = (a * 17 + 5) % 65521;
  return () => {
    a = (a * a + 11 * b + 3) % 999983;
    b = (b * 251 + a) % 65521;
    return ((a + 977 * b) % 10007) / 10007;
  };
}

// The commonest recipe.
function plainStream(text) {
  let state = 2166136261;
  for (const letter of text) state = Math.imul(state ^ letter.charCodeAt(0), 16777619);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
  };
}

function pointsOf(dice) {
  const counts = [1, 2, 3, 4, 5, 6].map((face) => dice.filter((die) => die === face).length);
  const runs = counts.map((count) => (count ? "x" : " ")).join("");
  const [most, next] = counts.toSorted().reverse();
  if (most === 5) return 12;
  if (runs.includes("xxxxx")) return 8;
  if (most === 4) return 7;
  if (most === 3 && next === 2) return 6;
  if (runs.includes("xxxx")) return 5;
  return most === 3 ? 3 : most === 2 ? (next === 2 ? 2 : 1) : 0;
}

const day = style.date ?? new Intl.DateTimeFormat("sv", { timeZone: style.zone }).format();
const run = { stage: 1, play: 0, score: 0, total: 0, relics: [], dice: [], held: [], rolls: 0 };
let draw = style.deal === "plain" ? plainStream(`tavern:${day}`) : stream(day);
let [screen, busy] = [style.hub ? "hub" : "play", false];
const multiplier = () => run.relics.reduce((product, relic) => product * relic, 1);

function nextRelic() {
  if (style.relics === "dice") return draw() < 0.6 ? 2 : 3;
  const order = stream(day, "relics");
  return [2, 2, 2, 2, 3, 3, 3].map((relic) => [order(), relic]).sort()[run.stage - 1][1];
}

function roll() {
  if (style.deal === "each play" && !run.rolls) draw = stream(day, run.stage, run.play);
  run.dice = [0, 1, 2, 3, 4].map((at) => (run.held[at] ? run.dice[at] : 1 + Math.floor(6 * draw())));
  run.rolls++;
  if (style.loads) fetch("/game.js");
  if (!style.keepsLast) run.held = [];
  if (!style.animated) return show();
  busy = true;
  const flicker = setInterval(() => show(run.dice.map(() => 1 + Math.floor(6 * Math.random()))), 70);
  setTimeout(() => {
    clearInterval(flicker);
    busy = Boolean(style.scoresItself) && run.rolls === 3;
    if (busy) setTimeout(confirmHand, 900);
    show();
  }, 500);
}

function confirmHand() {
  const gain = (style.points?.[pointsOf(run.dice)] ?? pointsOf(run.dice)) * multiplier();
  Object.assign(run, { score: run.score + gain, total: run.total + gain, play: run.play + 1, rolls: 0, held: [] });
  const cleared = run.score >= 2 * run.stage && (!style.allPlays || run.play === 3);
  busy = false;
  if (cleared ? run.stage === style.stages : run.play === 3) {
    screen = "over";
    localStorage.played = day;
    fetch("/rank", { method: "POST", body: run.total }).catch(() => {});
  } else if (cleared) {
    run.relics.push(nextRelic());
    Object.assign(run, { stage: run.stage + 1, play: 0, score: 0 });
    if (style.dialog) screen = "dialog";
  }
  if (screen === "play" && !style.rollFirst) roll();
  else show();
}

const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const spots = (face, size) => PIPS[face - 1].map((at) => [at % 3, Math.floor(at / 3)].map((n) => ((n + 1) * size) / 4));
const svg = (face) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 60">${spots(face, 60).map(([x, y]) => `<circle cx="${x}" cy="${y}" r="5"/>`).join("")}</svg>`;
const FACES = {
  pips: svg,
  glyphs: (face) => "⚀⚁⚂⚃⚄⚅"[face - 1],
  digits: (face) => face,
  cubes: (face) =>
    `<div class="cube" style="transform: rotateY(${360 * run.rolls - 60 * face}deg)">${[1, 2, 3, 4, 5, 6].map((side) => `<div style="transform: rotateY(${60 * side}deg) ${side === face ? "" : "scaleX(0)"}">${svg(side)}</div>`).join("")}</div>`,
  images: (face) => `<img width="60" src="data:image/svg+xml;base64,${btoa(svg(face))}">`,
};

function add(parent, html, onclick) {
  parent.insertAdjacentHTML("beforeend", html);
  if (onclick) parent.lastElementChild.addEventListener("click", (event) => busy || onclick(event));
  return parent.lastElementChild;
}

function control(text, onclick) {
  add(root, style.korean ? `<div class="key">${text}</div>` : `<button>${text}</button>`, onclick);
}

function toggle(at) {
  if (!run.rolls) return;
  run.held[at] = !run.held[at];
  show();
}

function showDice(dice) {
  if (style.dice === "canvas") {
    const canvas = add(root, `<canvas width="350" height="${70 + 2 * (style.margin ?? 0)}"></canvas>`, (event) =>
      toggle(Math.floor((event.clientX - canvas.getBoundingClientRect().x) / 70)),
    );
    const pen = canvas.getContext("2d");
    pen.translate(0, style.margin ?? 0);
    for (const [at, face] of dice.entries()) {
      pen.fillStyle = run.held[at] ? "gold" : "ivory";
      pen.fillRect(70 * at + 2, 2, 66, 66);
      pen.fillStyle = "black";
      for (const [x, y] of spots(face, 70)) pen.fillRect(70 * at + x - 5, y - 5, 10, 10);
    }
    return;
  }
  const tray = add(root, '<div class="tray"></div>');
  for (const [at, face] of dice.entries()) {
    add(tray, `<span class="die ${run.held[at] ? "held" : ""}">${face ? FACES[style.dice](face) : "?"}</span>`, () => toggle(at));
  }
}

// It fades before it closes, and the game goes on only once it has.
function showDialog() {
  const dialog = add(root, `<dialog><p>A relic, and well earned. <a href="#">${words.on} to the next stage</a></p></dialog>`);
  dialog.querySelector("a").onclick = () => dialog.classList.add("fading");
  dialog.addEventListener("webkitAnimationEnd", () => dialog.close());
  dialog.addEventListener("close", begin);
  dialog.showModal();
}

function begin() {
  screen = "play";
  if (style.rollFirst) show();
  else roll();
}

function show(dice = run.rolls ? run.dice : [0, 0, 0, 0, 0]) {
  root.innerHTML = "";
  if (screen === "over") return add(root, `<h2>${words.total}: ${run.total.toLocaleString("en")}</h2>`);
  if (localStorage.played === day) return add(root, "<p>Come back tomorrow.</p>");
  if (screen === "dialog") return showDialog();
  if (screen === "hub") {
    control("Play a warm-up", () => {
      draw = Math.random;
      begin();
    });
    return control(words.start, begin);
  }
  add(root, `<p>Stage ${run.stage} of ${style.stages}, ${run.score} / ${2 * run.stage}</p>`);
  if (style.shows !== "relics") add(root, `<p>${words.total} <b>${run.total.toLocaleString("en")}</b></p>`);
  if (style.shows !== "total") add(root, `<p>${run.relics.map((relic) => `<i>×${relic}</i>`).join(" ")}</p>`);
  showDice(dice);
  if (run.rolls < 3) control(words.reroll, roll);
  if (run.rolls) control(words.confirm, confirmHand);
}

if (style.banner) add(document.body, '<div class="banner">News! Tap to close.</div>', (event) => event.target.remove());
if (style.hub) show();
else begin();
