// Runs a user's JavaScript function for the Python package, as: node ask.cjs FILE FUNCTION_NAME
//
// The function gives a date's draws, which are the random numbers behind its dice. A stream is the draws
// from one seed, and its key lists the function's arguments after the date. See `user_functions.py`.
//
// The request is JSON on standard input, in one of two forms:
//   {"settings": ["relics", ...]} asks for those properties of the function.
//   {"date": "2026-12-25", "streams": [[key, count], ...]} asks for `count` draws of each stream.
//
// The reply is JSON with an "answer" or an "error". It is the last line of standard output, because
// the user's code may print lines of its own.

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

const [file, functionName] = process.argv.slice(2);

// A byte order mark or a "#!" line is allowed at the start of a file, but not in a function's body.
const FILE_HEADER = /^\uFEFF?(#!.*)?/;

// Returns the user's function from a plain script, a CommonJS module or an ES module. Code that was
// copied out of a page seldom exports anything, so a plain top-level name is accepted too.
async function loadUserFunction() {
  const code = fs.readFileSync(file, "utf8").replace(FILE_HEADER, "");
  const lookup = `typeof ${functionName} === "undefined" ? module.exports.${functionName} : ${functionName}`;
  let script;
  try {
    script = new Function("module", "exports", "require", `${code}\n;return ${lookup}`);
  } catch (error) {
    // An ES module cannot be parsed as a function's body.
    if (!/\b(import|export)\b/.test(code)) throw error;
    return importUserFunction(code);
  }
  const userModule = { exports: {} };
  return script(userModule, userModule.exports, createRequire(file));
}

async function importUserFunction(code) {
  // Node may not take a .js file for an ES module, but it always takes a data URL for one.
  const url = file.endsWith(".mjs")
    ? pathToFileURL(file)
    : `data:text/javascript,${encodeURIComponent(code)}`;
  const userModule = await import(url);
  return userModule[functionName];
}

// Returns up to `count` draws from an iterable, or from a function that gives one draw on each call.
function takeDraws(stream, count) {
  if (typeof stream === "function") return Array.from({ length: count }, () => stream());
  const draws = [];
  for (const draw of stream) {
    draws.push(draw);
    if (draws.length === count) break;
  }
  return draws;
}

async function answerRequest({ settings, date, streams }) {
  const userFunction = await loadUserFunction();
  if (typeof userFunction !== "function") throw new Error(`it defines no function ${functionName}`);
  if (settings) return Object.fromEntries(settings.map((name) => [name, userFunction[name]]));
  return streams.map(([key, count]) => takeDraws(userFunction(new Date(date), ...key), count));
}

// The first key marks the line as the reply. Exiting stops any timer that the user's code has left.
function replyAndExit(body) {
  process.stdout.write(`\n${JSON.stringify({ yacht_sim: 1, ...body })}\n`, () => process.exit());
}

const request = JSON.parse(fs.readFileSync(0, "utf8"));
answerRequest(request).then(
  (answer) => replyAndExit({ answer }),
  (error) => replyAndExit({ error: String(error) }),
);
