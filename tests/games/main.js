// Invented daily dice games. Reads a JSON list of jobs on standard input and prints a JSON list of results.
// Run it with TZ=UTC. Every job has "game", a number, and "do", one of the jobs below; dates are "YYYY-MM-DD".

const { taped, bestFrom } = require("./best");
const { invent, load } = require("./invent");
const { writePage } = require("./page");
const { playRun, ordinaryPlayer, scout, follower } = require("./play");

const summary = ({ record, stages, total }) => ({ record, stages, total });

const jobs = {
  describe: ({ parts, needsPage, code }) => ({ parts, needsPage, code }),

  // Each keep and each confirm is a decision, even the confirm that the last reroll forces.
  play: ({ code }, { date, player, decisions }) =>
    summary(playRun(load(code), date, ordinaryPlayer(player, date), { decisions: decisions ?? Infinity })),

  scout: ({ code }, { date, player }) => summary(playRun(load(code), date, scout(player, date))),

  // `keeps` has a list of rerolls for each play, and each reroll lists the positions kept, from 1.
  follow: ({ code }, { date, keeps }) => summary(playRun(load(code), date, follower(keeps), { plays: keeps.length })),

  // From the start, or from `decisions` into a player's run. The total includes what was already scored.
  best({ code }, { date, player, decisions }) {
    const game = load(code, taped);
    const { stages, total, open } = playRun(game, date, ordinaryPlayer(player, date), { decisions: decisions ?? 0 });
    const rest = open ? bestFrom(game, open) : { stages, total: 0 };
    return { stages: rest.stages, total: total + rest.total };
  },

  page: (game, job) => ({ path: writePage(game, job.game, job.folder, job.bytes) }),
};

const games = new Map();
function run(job) {
  if (!Object.hasOwn(jobs, job.do)) throw new Error(`unknown job: ${job.do}`);
  if (!games.has(job.game)) games.set(job.game, invent(job.game));
  return jobs[job.do](games.get(job.game), job);
}

console.log(JSON.stringify(JSON.parse(require("node:fs").readFileSync(0, "utf8")).map(run)));
