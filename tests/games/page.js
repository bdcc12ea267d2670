// Writing an invented game's page, as a browser would save a Next.js site.
//
// The page is an HTML file and a folder of script chunks. Each chunk is a list of webpack modules.
// One module holds the game's minified code, and the rest is filler. The page is only ever searched
// for clues to the game's seed; nobody plays it.

const fs = require("node:fs");
const path = require("node:path");
const { makeFiller } = require("./filler");
const { NAME_LETTERS, makeMinifier } = require("./minify");
const { seededRandom } = require("./random");

const SCRIPTS_FOLDER = "game_files";

// This is what else a real game would have beside its dice: its scoring, its names and its entry point.
const REST_OF_GAME = `
function points(dice) {
  const counts = [0, 0, 0, 0, 0, 0, 0];
  for (const face of dice) counts[face]++;
  let pairs = 0, length = 0, longest = 0;
  for (const count of counts) {
    pairs += (count * (count - 1)) / 2;
    length = count ? length + 1 : 0;
    longest = Math.max(longest, length);
  }
  if (longest >= 4) return longest === 5 ? 8 : 5;
  return pairs === 10 ? 12 : pairs === 6 ? 7 : pairs === 4 ? 6 : pairs;
}
const HANDS = [
  "Chance", "One Pair", "Two Pair", "Three of a Kind", "Small Straight", "Full House", "Four of a Kind",
  "Large Straight", "Yacht"
];
const CHARMS = [{ name: "Double Charm", mult: 2 }, { name: "Triple Charm", mult: 3 }];
function controls(now = new Date()) {
  return {
    run: newRun(now), onStage: startStage, onPlay: startPlay, onRoll: rollDice, onClear: drawRelic,
    score: points, hands: HANDS, charms: CHARMS
  };
}`;

/** Write the page of game `number`, with about `bytes` of scripts. Return the HTML file's path. */
function writePage(game, number, folder, bytes) {
  const random = seededRandom(`page ${number}`);
  const filler = makeFiller(random);
  const gameModule = makeGameModule(random, filler, game, bytes);

  const unnamedChunks = [chunkId(random), chunkId(random), chunkId(random)];
  const names = ["webpack", "polyfills", "framework", "main-app", "layout", "page", ...unnamedChunks];
  const chunks = names.map((name) => ({
    file: `${name}-${random.text("0123456789abcdef", 16)}.js`,
    weight: random.integer(1, 10), // its share of the filler
  }));
  const pageChunk = chunks[names.indexOf("page")];
  const gameChunk = random.chance(0.7) ? pageChunk : random.pick(chunks.slice(-unnamedChunks.length));
  const totalWeight = chunks.reduce((sum, chunk) => sum + chunk.weight, 0);

  fs.mkdirSync(path.join(folder, SCRIPTS_FOLDER), { recursive: true });
  for (const chunk of chunks) {
    const modules = makeFillerModules(
      random,
      filler,
      ((bytes - gameModule.length) * chunk.weight) / totalWeight,
    );
    if (chunk === gameChunk) modules.splice(random.integer(0, modules.length), 0, gameModule);
    fs.writeFileSync(path.join(folder, SCRIPTS_FOLDER, chunk.file), makeChunk(random, modules));
  }

  const htmlPath = path.join(folder, "game.html");
  fs.writeFileSync(htmlPath, makeHtml(random, chunks));
  return htmlPath;
}

function makeGameModule(random, filler, game, pageBytes) {
  const minify = makeMinifier({ usesConcat: random.chance(0.6), usesHex: random.chance(0.5) });
  // In a real bundle, the salt's declaration is often far from the code that uses it.
  const gapBytes = random.chance(0.6) ? Math.min(random.integer(1500, 20000), pageBytes / 10) : 0;
  const pieces = [
    `n.d(t,{Z:function(){return ${minify("controls")}}});`, // This is how webpack exports a name.
    minify(game.saltDefinition),
    filler(gapBytes),
    minify(`${game.functions}\n${REST_OF_GAME}`),
    filler(pageBytes / 500),
  ];
  return makeModule(random, pieces.join(""));
}

function makeFillerModules(random, filler, bytes) {
  const modules = [];
  let bytesLeft = bytes;
  while (bytesLeft > 0) {
    const size = Math.min(bytesLeft, random.integer(300, 12000));
    const fillerModule = makeModule(random, filler(size));
    modules.push(fillerModule);
    bytesLeft -= Buffer.byteLength(fillerModule);
  }
  return modules;
}

function makeModule(random, code) {
  return `${random.integer(100, 99999)}:function(e,t,n){"use strict";${code}}`;
}

function chunkId(random) {
  return random.integer(100, 9999);
}

function makeChunk(random, modules) {
  const notice = random.chance(0.3) ? "/*! For this file's licences, see LICENSE.txt */\n" : "";
  const chunk = `[[${chunkId(random)}],{${modules.join(",")}}]`;
  return `${notice}(self.webpackChunk_N_E=self.webpackChunk_N_E||[]).push(${chunk});`;
}

function makeHtml(random, chunks) {
  const buildId = random.text(NAME_LETTERS, 21);
  return [
    '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>Yacht Roguelike</title>',
    ...chunks.map(({ file }) => `<script src="./${SCRIPTS_FOLDER}/${file}" async=""></script>`),
    "</head><body><main><h1>Yacht Roguelike</h1><button>Roll</button><button>Confirm</button></main>",
    `<script>(self.__next_f=self.__next_f||[]).push([1,"0:{\\"b\\":\\"${buildId}\\"}\\n"])</script>`,
    "</body></html>\n",
  ].join("");
}

module.exports = { writePage };
