// A game's page as a browser saves a Next.js site: the game's code, minified, among chunks of look-alike filler.

const fs = require("node:fs");
const path = require("node:path");
const { chance } = require("./chance");
const { points } = require("./play");

const RESERVED = new Set("const let function return for while if of new null typeof Math Date String Array".split(" "));
const TOKEN = /`[^`]*`|"[^"]*"|0x[\da-f]+|\d[\d.]*|[\w$]+|\+\+|--|\S/g;
// Without e, t and n, which are a webpack module's parameters.
const LETTERS = "raoilsucdfhpmgvybxwkjSCENMPTIARDLOF";

// Gives a function that minifies pieces of source, renaming alike in all of them.
function minifier({ concat, hex }) {
  const names = new Map();
  function rename(name) {
    const count = names.size;
    if (!names.has(name)) names.set(name, (count < LETTERS.length ? "" : "e") + LETTERS[count % LETTERS.length]);
    return names.get(name);
  }
  function number(token) {
    const decimal = String(Number(token));
    if (hex && Number(token) >= 1e9) return `0x${Number(token).toString(16)}`;
    return decimal.replace(/^0\./, ".").replace(/(?<=[1-9])0{3,}$/, (zeros) => `e${zeros.length}`);
  }
  function template(token) {
    const pieces = token.slice(1, -1).split(/\$\{(.*?)\}/).map((piece, i) => (i % 2 ? minify(piece) : piece));
    if (!concat) return "`" + pieces.map((piece, i) => (i % 2 ? "${" + piece + "}" : piece)).join("") + "`";
    return pieces.map((piece, i) => {
      if (i % 2) return `.concat(${piece}${pieces[i + 1] && `,"${pieces[i + 1]}"`})`;
      return i ? "" : `"${piece}"`;
    }).join("");
  }
  function minify(source) {
    const tokens = source.match(TOKEN) ?? [];
    return tokens.map((token, i) => {
      if (token[0] === "`") return template(token);
      if (/^\d/.test(token)) return number(token);
      const property = tokens[i - 1] === "." || (tokens[i + 1] === ":" && "{,".includes(tokens[i - 1]));
      return /^[a-z]/i.test(token) && !property && !RESERVED.has(token) ? rename(token) : token;
    }).reduce((text, token) => text + (/[\w$]$/.test(text) && /^[\w$]/.test(token) ? " " : "") + token, "").replaceAll(";}", "}");
  }
  return minify;
}

const WORDS = `app router cache state value error route prefetch segment layout button modal theme dark light user rank score share
  daily dice seed game play round stage puzzle word card flex grid text border hover focus item list node fiber lane action
  stream chunk locale token storage event click touch scroll frame image font title label hint board timer best relic`.split(/\s+/);
const REGEXES = [/["'&<>]/g, /^"(.*)"$/, /'/g, /[^"\\/]+/, /`|\$\{/g, /\/\*.*?\*\//g, /^(\d{4})-(\d\d)-(\d\d)$/, /url\(['"]?([^'")]+)/];

// Gives a function that writes at least `bytes` of valid declarations, under names that no game uses.
function filler(r) {
  let count = 0;
  const word = () => r.pick(WORDS);
  const camel = () => word() + word().replace(/./, (c) => c.toUpperCase());
  const words = (joint, most) => Array.from({ length: r.between(2, most) }, word).join(joint);
  const strings = [
    () => `"${camel()}"`, () => `"${words(r.pick("-_:./"), 3)}"`, () => `"${words(" ", 8)}"`, () => `"${word()}${r.pick("-_:|")}"`,
    () => `"${r.text("0123456789abcdefXYZ", r.between(4, 14))}"`, () => `'Can\\'t read "${word()}" of ${camel()}'`,
    () => `"https://example.com/${words("/", 3)}"`, () => `"${r.text("오늘의주사위점수게임순위", 5)} ${word()}"`,
  ];
  const string = () => r.pick(strings)();
  const number = () => r.weighted([
    [5, () => r.between(0, 999)], [2, () => r.between(1000, 999999)], [1, () => `0x${r.between(2 ** 16, 2 ** 32 - 1).toString(16)}`],
    [1, () => r.between(2 ** 20, 2 ** 32 - 1)], [1, () => `.${r.between(1, 99)}`],
  ])();
  const several = (make) => Array.from({ length: r.between(2, 7) }, make).join(",");
  const declarations = [
    [20, (f) => `var ${f}={${several(() => `${camel()}:${r.odds(0.6) ? string() : number()}`)}};`],
    [10, (f) => `let ${f}=${r.odds(0.5) ? string() : `[${several(r.pick([string, number]))}]`};`],
    [20, (f) => `function ${f}(e,t){if(null==e.${camel()})throw Error(${string()});return t.${word()}===${string()}?e.${word()}&${number()}:void 0}`],
    [12, (f) => `let ${f}=e=>(0,e.jsx)("div",{className:"${words(" ", 5)}",children:${string()}});`],
    [8, (f) => `function ${f}(e){return ${r.pick(REGEXES)}.test(e)?e.replace(${r.pick(REGEXES)},${string()}):e}`],
    [8, (f) => `function ${f}(e,t){return(e.${word()}+${number()})/t+${string()}.length/2}`],
    [8, (f) => `function ${f}(e,t){return"${word()}${r.pick("-_:/")}".concat(e,"${r.pick("-_:/")}").concat(t.${camel()})}`],
    [6, (f) => `let ${f}=(e,t)=>\`${word()}-\${e.${word()}}:\${t?${string()}:\`${word()} \${e}\`}\`;`],
    [0.4, (f) => `function ${f}(e){return Date.now()-e.${camel()}>${r.pick(["864e5", "36e5", number()])}}`],
    [0.2, (f) => `function ${f}(){let e=new Date;return"${word()}-".concat(e.getFullYear(),"-").concat(e.getMonth()+1)}`],
    [0.2, (f) => `function ${f}(){return localStorage.getItem("${words("-", 3)}:"+new Date().toISOString().slice(0,10))}`],
    [0.2, (f) => `function ${f}(e){for(var t=0,n=0;n<e.length;n++)t=Math.imul(t^e.charCodeAt(n),${r.pick([1540483477, 16777619, 31, number()])});return(t>>>0).toString(36)}`],
  ];
  return (bytes) => {
    let text = "";
    while (text.length < bytes) text += r.weighted(declarations)(`t${(count++ % 46656).toString(36).toUpperCase()}`);
    return text;
  };
}

const CONTROLS = `
const HANDS = ["Chance", "One Pair", "Two Pair", "Three of a Kind", "Small Straight", "Full House", "Four of a Kind", "Large Straight", "Yacht"];
const CHARMS = [{ name: "Double Charm", mult: 2 }, { name: "Triple Charm", mult: 3 }];
function controls(now = new Date()) {
  return { run: newRun(now), onStage: startStage, onPlay: startPlay, onRoll: rollDice, onClear: drawRelic, score: points, hands: HANDS, charms: CHARMS };
}`;

function writePage(game, number, folder, bytes) {
  const r = chance(`page ${number}`);
  const fill = filler(r);
  const minify = minifier({ concat: r.odds(0.6), hex: r.odds(0.5) });
  const wrap = (code) => `${r.between(100, 99999)}:function(e,t,n){"use strict";${code}}`;
  const gap = r.odds(0.6) ? Math.min(r.between(1500, 20000), bytes / 10) : 0;
  const own = wrap(`n.d(t,{Z:function(){return ${minify("controls")}}});`
    + minify(game.definition) + fill(gap) + minify(`${game.body}\n${points}\n${CONTROLS}`) + fill(bytes / 500));

  const id = () => r.between(100, 9999);
  const chunks = ["webpack", "polyfills", "framework", "main-app", "layout", "page", id(), id(), id()].map((name) => (
    { file: `${name}-${r.text("0123456789abcdef", 16)}.js`, share: r.between(1, 10) }));
  const home = chunks[r.odds(0.7) ? 5 : r.between(6, 8)];
  const shares = chunks.reduce((sum, chunk) => sum + chunk.share, 0);
  fs.mkdirSync(path.join(folder, "game_files"), { recursive: true });
  for (const chunk of chunks) {
    const modules = [];
    for (let left = ((bytes - own.length) * chunk.share) / shares; left > 0; left -= Buffer.byteLength(modules.at(-1))) {
      modules.push(wrap(fill(Math.min(left, r.between(300, 12000)))));
    }
    if (chunk === home) modules.splice(r.between(0, modules.length), 0, own);
    const notice = r.odds(0.3) ? "/*! For this file's licences, see LICENSE.txt */\n" : "";
    const text = `${notice}(self.webpackChunk_N_E=self.webpackChunk_N_E||[]).push([[${id()}],{${modules}}]);`;
    fs.writeFileSync(path.join(folder, "game_files", chunk.file), text);
  }

  const html = path.join(folder, "game.html");
  fs.writeFileSync(html, `<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>Yacht Roguelike</title>`
    + chunks.map(({ file }) => `<script src="./game_files/${file}" async=""></script>`).join("")
    + `</head><body><main><h1>Yacht Roguelike</h1><button>Roll</button><button>Confirm</button></main>`
    + `<script>(self.__next_f=self.__next_f||[]).push([1,"0:{\\"b\\":\\"${r.text(LETTERS, 21)}\\"}\\n"])</script></body></html>\n`);
  return html;
}

module.exports = { writePage };
