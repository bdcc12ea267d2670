// The ways in which an invented game can spell the date from which it makes its seed.
//
// Each function returns a spelling: a `name` for reports, and the `code` of an expression in the
// Date `now`. It also sets `needsPage` if nobody could guess the spelling without seeing the code.

const { placeholder, templateLiteral } = require("./source");

const YEAR = "now.getFullYear()";
const DAY = "now.getDate()";
const ISO_DATE = "now.toISOString().slice(0, 10)";

/** JavaScript counts months from 0, and some games forget to add 1. */
function monthCode(fromZero) {
  return fromZero ? "now.getMonth()" : "(now.getMonth() + 1)";
}

/** Choose a spelling for a game that hashes text. */
function inventTextDate(random) {
  const invent = random.weighted([
    [25, () => ({ name: "YYYY-MM-DD", code: ISO_DATE })],
    [55, inventJoinedFields],
    [6, () => ({ name: "toDateString", code: "now.toDateString()" })],
    [14, inventNumberDate],
  ]);
  return invent(random);
}

/** Choose a spelling for a game that does arithmetic on the date. */
function inventNumberDate(random) {
  const invent = random.weighted([
    [62, inventDigitsOfFields],
    [20, () => ({ name: "days since 1970", code: "Math.floor(now.getTime() / 86400000)" })],
    [10, inventDaysSinceLaunch],
    [8, inventMillisecondsAtMidnight],
  ]);
  return invent(random);
}

/** Spell the date as text such as "2027-3-4" or "04/03/2027". */
function inventJoinedFields(random) {
  const order = random.weighted([
    [86, "YMD"],
    [7, "DMY"],
    [7, "MDY"],
  ]);
  const separator = random.weighted([
    [60, "-"],
    [20, ""],
    [9, "/"],
    [6, "."],
    [3, "_"],
    [2, ":"],
  ]);
  const padded = random.chance(0.6);
  const fromZero = random.chance(padded ? 0.04 : 0.25);

  const pad = (code) => (padded ? `String(${code}).padStart(2, "0")` : code);
  const fieldsByLetter = {
    Y: { name: "YYYY", code: YEAR },
    M: { name: (padded ? "MM" : "M") + (fromZero ? "0" : ""), code: pad(monthCode(fromZero)) },
    D: { name: padded ? "DD" : "D", code: pad(DAY) },
  };
  const fields = [...order].map((letter) => fieldsByLetter[letter]);
  return {
    name: fields.map((field) => field.name).join(separator),
    code: templateLiteral(fields.map((field) => placeholder(field.code)).join(separator)),
  };
}

/** Spell the date as a number such as 20270304. */
function inventDigitsOfFields(random) {
  const fromZero = random.chance(0.12);
  const month = monthCode(fromZero);
  const monthName = fromZero ? "MM0" : "MM";
  const { name, code } = random.weighted([
    [90, { name: `YYYY${monthName}DD`, code: `${YEAR} * 10000 + ${month} * 100 + ${DAY}` }],
    [5, { name: `DD${monthName}YYYY`, code: `${DAY} * 1000000 + ${month} * 10000 + ${YEAR}` }],
    [5, { name: `${monthName}DDYYYY`, code: `${month} * 1000000 + ${DAY} * 10000 + ${YEAR}` }],
  ]);
  return { name: `${name} as a number`, code };
}

/** Count the days since a launch in 2024 or 2025. Only a launch on New Year's Day can be guessed. */
function inventDaysSinceLaunch(random) {
  const newYearsDays = [1, 367];
  const dayFrom2024 = random.chance(0.4) ? random.pick(newYearsDays) : random.integer(2, 730);
  const launch = new Date(Date.UTC(2024, 0, dayFrom2024)).toISOString().slice(0, 10);
  const countsFrom = random.integer(0, 1);
  const daysPassed = `Math.floor((now.getTime() - Date.parse("${launch}")) / 86400000)`;
  return {
    name: `days since ${launch}, from ${countsFrom}`,
    code: countsFrom === 1 ? `${daysPassed} + 1` : daysPassed,
    needsPage: !launch.endsWith("-01-01"),
  };
}

function inventMillisecondsAtMidnight(random) {
  const zone = random.weighted([
    [5, "Z"],
    [4, "+09:00"],
    [1, "-05:00"],
  ]);
  return { name: `milliseconds at 00:00${zone}`, code: `Date.parse(${ISO_DATE} + "T00:00:00${zone}")` };
}

module.exports = { inventTextDate, inventNumberDate };
