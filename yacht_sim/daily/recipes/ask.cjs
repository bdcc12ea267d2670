// Asks a user's JavaScript function for draws: node ask.cjs FILE NAME, with a request on stdin.
// The last line printed is the reply.

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

const [file, name] = process.argv.slice(2);

// Code copied out of a page seldom exports anything, so a plain top-level name serves too.
async function load() {
  const code = fs.readFileSync(file, "utf8").replace(/^\uFEFF?(#!.*)?/, "");
  const ending = `\n;return typeof ${name} === "undefined" ? module.exports.${name} : ${name}`;
  let script;
  try {
    script = new Function("module", "exports", "require", code + ending);
  } catch (error) {
    if (!/\b(import|export)\b/.test(code)) throw error;
    const inline = `data:text/javascript,${encodeURIComponent(code)}`;
    return (await import(file.endsWith(".mjs") ? pathToFileURL(file) : inline))[name];
  }
  const own = { exports: {} };
  return script(own, own.exports, createRequire(file));
}

function take(draws, count) {
  if (typeof draws === "function") return Array.from({ length: count }, () => draws());
  const taken = [];
  for (const draw of draws) if (taken.push(draw) === count) break;
  return taken;
}

async function answer({ settings, date, streams }) {
  const draws = await load();
  if (typeof draws !== "function") throw new Error(`it defines no function ${name}`);
  if (settings) return Object.fromEntries(settings.map((key) => [key, draws[key]]));
  return streams.map(([key, count]) => take(draws(new Date(date), ...key), count));
}

function reply(body) {
  process.stdout.write(`\n${JSON.stringify({ yacht_sim: 1, ...body })}\n`, () => process.exit());
}

answer(JSON.parse(fs.readFileSync(0, "utf8"))).then(
  (found) => reply({ answer: found }),
  (error) => reply({ error: String(error) }),
);
