// Invented daily dice games, on which `tests/invented.py` tries yacht_sim's calibration.
//
// This script reads a JSON list of jobs on standard input, and prints a JSON list of their results.
// Run it with TZ=UTC. Every job has "game", the number of a game, and "do", one of the actions
// below. A "date" is written YYYY-MM-DD, and a "player" is a number that seeds the player's choices.
//
//   echo '[{"game": 7, "do": "play", "date": "2027-03-04", "player": 1}]' | TZ=UTC node main.js

const fs = require("node:fs");
const { bestOutcome, loadCopyableGame } = require("./best");
const { inventGame } = require("./invent");
const { writePage } = require("./page");
const { playRun } = require("./play");
const { ordinaryPlayer, planFollower, scoutingPlayer } = require("./players");
const { loadGame } = require("./source");

const STANDARD_INPUT = 0;

const ACTIONS = {
  describe({ parts, needsPage, code }) {
    return { parts, needsPage, code };
  },

  /** Play an ordinary run: all of it, or only its first `decisions`. */
  play({ code }, { date, player, decisions }) {
    return playAndSummarise(code, date, ordinaryPlayer(player, date), {
      maxDecisions: decisions ?? Infinity,
    });
  },

  /** Play a run that throws away its first two plays. */
  scout({ code }, { date, player }) {
    return playAndSummarise(code, date, scoutingPlayer(player, date));
  },

  /** Follow a plan. `keeps[play][reroll]` lists the positions to keep, from 1. */
  follow({ code }, { date, keeps }) {
    return playAndSummarise(code, date, planFollower(keeps), { maxPlays: keeps.length });
  },

  /** Give the stages and total of the best run, from the start or from `decisions` into an ordinary run. */
  best({ code }, { date, player, decisions }) {
    const game = loadCopyableGame(code);
    const played = playRun(game, date, ordinaryPlayer(player, date), { maxDecisions: decisions ?? 0 });
    if (!played.unfinishedPlay) return { stages: played.stages, total: played.total };
    const rest = bestOutcome(game, played.unfinishedPlay);
    return { stages: rest.stages, total: played.total + rest.total };
  },

  /** Write the game's page into `folder`, with about `bytes` of scripts. */
  page(game, job) {
    return { path: writePage(game, job.game, job.folder, job.bytes) };
  },
};

function playAndSummarise(code, date, player, limits) {
  const { record, stages, total } = playRun(loadGame(code), date, player, limits);
  return { record, stages, total };
}

const gamesByNumber = new Map();

function runJob(job) {
  if (!Object.hasOwn(ACTIONS, job.do)) throw new Error(`unknown job: ${job.do}`);
  if (!gamesByNumber.has(job.game)) gamesByNumber.set(job.game, inventGame(job.game));
  return ACTIONS[job.do](gamesByNumber.get(job.game), job);
}

const jobs = JSON.parse(fs.readFileSync(STANDARD_INPUT, "utf8"));
console.log(JSON.stringify(jobs.map(runJob)));
