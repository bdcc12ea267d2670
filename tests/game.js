// Small daily dice games, written the way that browser games write them.
// Reads a JSON list of jobs on standard input and prints a JSON list of results.

const two = (n) => String(n).padStart(2, "0");
const spellings = {
  "YYYY-MM-DD": (d) => d.toISOString().slice(0, 10),
  YYYYMMDD: (d) => d.getFullYear() * 10000 + (d.getMonth() + 1) * 100 + d.getDate(),
  days: (d) => Math.floor(d.getTime() / 864e5),
  "YYYY-M0-D": (d) => `${d.getFullYear()}-${d.getMonth()}-${d.getDate()}`,
  "YYYY-M-D": (d) => `${d.getFullYear()}-${d.getMonth() + 1}-${d.getDate()}`,
  YYYYMM0DD: (d) => d.getFullYear() * 10000 + d.getMonth() * 100 + d.getDate(),
  YYYYM0D: (d) => `${d.getFullYear()}${d.getMonth()}${d.getDate()}`,
  YYYYMD: (d) => `${d.getFullYear()}${d.getMonth() + 1}${d.getDate()}`,
  "YYYY/MM/DD": (d) => `${d.getFullYear()}/${two(d.getMonth() + 1)}/${two(d.getDate())}`,
  "YYYY.MM.DD": (d) => `${d.getFullYear()}.${two(d.getMonth() + 1)}.${two(d.getDate())}`,
  "YYYY. M. D.": (d) => `${d.getFullYear()}. ${d.getMonth() + 1}. ${d.getDate()}.`,
  "M/D/YYYY": (d) => d.toLocaleDateString("en-US"),
  "DD/MM/YYYY": (d) => `${two(d.getDate())}/${two(d.getMonth() + 1)}/${d.getFullYear()}`,
  "D.M0.YYYY": (d) => [d.getDate(), d.getMonth(), d.getFullYear()].join("."),
  milliseconds: (d) => d.getTime(),
  toISOString: (d) => d.toISOString(),
  "getDay-getMonth-getYear": (d) => `${d.getDay()}${d.getMonth()}${d.getYear()}`,
  toDateString: (d) => d.toDateString(),
};

const fold = (start, step) => (text) => text.split("").reduce((h, c) => step(h, c.charCodeAt(0)), start);
const times31 = fold(0, (h, c) => ((h << 5) - h + c) | 0);
const djb2 = fold(5381, (h, c) => ((h << 5) + h + c) | 0);
function xmur3(text) {
  let h = fold(1779033703 ^ text.length, (h, c) => {
    h = Math.imul(h ^ c, 3432918353);
    return (h << 13) | (h >>> 19);
  })(text);
  return () => {
    h = Math.imul(h ^ (h >>> 16), 2246822507);
    h = Math.imul(h ^ (h >>> 13), 3266489909);
    return (h ^= h >>> 16) >>> 0;
  };
}
const hashes = {
  none: Number,
  times2654435761: (text) => Math.imul(Number(text), 2654435761),
  "times2654435761-lossy": (text) => Number(text) * 2654435761,
  fnv1a: fold(2166136261, (h, c) => Math.imul(h ^ c, 16777619)),
  "fnv1a-lossy": fold(2166136261, (h, c) => (h ^ c) * 16777619),
  "fnv1a-lossy-unsigned": fold(2166136261, (h, c) => ((h ^ c) >>> 0) * 16777619),
  times31,
  "times31-abs": (text) => Math.abs(times31(text)),
  "character-sum": fold(0, (h, c) => h + c),
  djb2,
  "djb2-abs": (text) => Math.abs(djb2(text)),
  "djb2-xor": fold(5381, (h, c) => (h * 33) ^ c),
  "djb2-lossy": fold(5381, (h, c) => h * 33 + c),
  "times31-lossy": fold(0, (h, c) => h * 31 + c),
  "times31-uncut": fold(0, (h, c) => c + ((h << 5) - h)),
  "djb2-uncut": fold(5381, (h, c) => (h << 5) + h + c),
  "fnv1a-uncut": fold(2166136261, (h, c) => (h ^= c) + (h << 1) + (h << 4) + (h << 7) + (h << 8) + (h << 24)),
  "fnv1a-lossy-uncut": fold(2166136261, (h, c) => (h ^ c) * 16777619),
  xmur3: (text) => xmur3(text)(),
  cyrb53(text) {
    const low = fold(0xdeadbeef, (h, c) => Math.imul(h ^ c, 2654435761))(text);
    const high = fold(0x41c6ce57, (h, c) => Math.imul(h ^ c, 1597334677))(text);
    return Math.imul(low ^ (low >>> 16), 2246822507) ^ Math.imul(high ^ (high >>> 13), 3266489909);
  },
};

// Each generator is [modulus, seed => a function that gives raw outputs].
function scramble(t) {
  t = Math.imul(t ^ (t >>> 15), t | 1);
  return t ^ (t + Math.imul(t ^ (t >>> 7), t | 61));
}
const finish = (t) => (t ^ (t >>> 14)) >>> 0;
const lcg = (a, c, m) => [m, (s) => () => (s = (s * a + c) % m)];
const xorshift = (right) => (s) => () => {
  s ^= s << 13;
  s ^= right(s);
  s ^= s << 5;
  return s >>> 0;
};
const splitmix = (a, shift, b, last) => (s) => () => {
  s = (s + 0x9e3779b9) | 0;
  let t = Math.imul(s ^ (s >>> 16), a);
  t = Math.imul(t ^ (t >>> shift), b);
  return (t ^ (t >>> last)) >>> 0;
};
const sfc32 = (a, b, c, d) => () => {
  const t = (((a + b) | 0) + d) | 0;
  [a, b, c, d] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + t) | 0, (d + 1) | 0];
  return t >>> 0;
};
const mwc = (high) => (s) => {
  let [z, w] = [(987654321 - s) | 0, (123456789 + s) | 0];
  return () => {
    z = (36969 * (z & 65535) + high(z)) | 0;
    w = (18000 * (w & 65535) + high(w)) | 0;
    return ((z << 16) + (w & 65535)) >>> 0;
  };
};
const skipping = (count, next) => (Array.from({ length: count }, next), next);
const WORD = 2 ** 32;
const generators = {
  mulberry32: [WORD, (s) => () => finish(scramble((s += 0x6d2b79f5)))],
  "mulberry32-feedback": [WORD, (s) => () => finish((s = scramble(s + 0x6d2b79f5)))],
  "mulberry32-output-feedback": [WORD, (s) => () => (s = finish(scramble(s + 0x6d2b79f5)))],
  "lcg-9301": lcg(9301, 49297, 233280),
  "lcg-16807": lcg(16807, 0, 2147483647),
  "lcg-1664525": lcg(1664525, 1013904223, WORD),
  "lcg-1103515245": [2 ** 31, (s) => () => (s = (Math.imul(s, 1103515245) + 12345) & 0x7fffffff)],
  "lcg-1103515245-lossy": lcg(1103515245, 12345, 2 ** 31),
  xorshift32: [WORD, xorshift((s) => s >>> 17)],
  "xorshift32-signed": [WORD, xorshift((s) => s >> 17)],
  splitmix32: [WORD, splitmix(0x21f0aaad, 15, 0x735a2d97, 15)],
  "splitmix32-murmur": [WORD, splitmix(0x85ebca6b, 13, 0xc2b2ae35, 16)],
  "sfc32-padded": [WORD, (s) => skipping(15, sfc32(0x9e3779b9, 0x243f6a88, 0xb7e15162, s))],
  "sfc32-padded-early": [WORD, (s) => skipping(15, sfc32(0x9e3779b9, 0x243f6a88, 0xb7e15162, s + 1))],
  "sfc32-repeated": [WORD, (s) => skipping(12, sfc32(s | 0, s | 0, s | 0, 1))],
  "lcg-48271": lcg(48271, 0, 2147483647),
  "lcg-1103515245-32": [WORD, (s) => () => (s = (Math.imul(s, 1103515245) + 12345) >>> 0)],
  "lcg-1103515245-32-lossy": [WORD, (s) => () => (s = (s * 1103515245 + 12345) >>> 0)],
  mwc: [WORD, mwc((s) => s >>> 16)],
  "mwc-signed": [WORD, mwc((s) => s >> 16)],
  "sine-43758": [1, (s) => () => ((x) => x - Math.floor(x))(Math.sin(s++) * 43758.5453)],
  sine: [1, (s) => () => ((x) => x - Math.floor(x))(Math.sin(s++) * 10000)],
};

function stream(job, suffix = "") {
  const text = (job.prefix ?? "") + spellings[job.spelling ?? "YYYY-MM-DD"](new Date(job.date)) + suffix;
  if (job.generator === "sfc32") {
    const word = xmur3(text);
    return { modulus: WORD, next: sfc32(word(), word(), word(), word()) };
  }
  const hashed = hashes[job.hash ?? "fnv1a"](text);
  const steps = { magnitude: Math.abs, unsigned: (h) => h >>> 0 };
  const usual = ((hashed ^ (job.xor ?? 0)) + (job.add ?? 0)) >>> 0;
  const seed = job.steps?.reduce((h, step) => steps[step](h), hashed) ?? usual;
  const [modulus, seeded] = generators[job.generator ?? "mulberry32"];
  return { modulus, next: skipping(job.skip ?? 0, seeded(seed)) };
}

function die(job, { modulus, next }) {
  return 1 + (job.face === "modulo" ? next() % 6 : Math.floor((next() / modulus) * 6));
}

function points(dice) {
  const counts = [1, 2, 3, 4, 5, 6].map((face) => dice.filter((d) => d === face).length);
  const shape = counts.filter(Boolean).sort().reverse().join("");
  const inARow = Math.max(...counts.map((n) => (n ? "x" : " ")).join("").split(" ").map((s) => s.length));
  return { 4: 5, 5: 8 }[inARow] ?? { 5: 12, 41: 7, 32: 6, 311: 3, 221: 2, 2111: 1 }[shape] ?? 0;
}

// A whole run. `keeps` lists each play's keeps; without it, the player keeps dice that are paired.
function play(job) {
  let rolls = stream(job);
  const own = job.relics ? null : stream(job, ":relics");
  const lines = [`date: ${job.date}`];
  let [stage, score, plays, multiplier, total, played] = [1, 0, 3, 1, 0, 0];
  while (stage <= 8 && plays) {
    if (job.eachPlay) rolls = stream(job, job.eachPlay + played);
    let dice = [0, 0, 0, 0, 0].map(() => die(job, rolls));
    let line = dice.join("");
    for (let reroll = 0; reroll < 2; reroll++) {
      const paired = [1, 2, 3, 4, 5].filter((p) => dice.filter((d) => d === dice[p - 1]).length > 1);
      const kept = job.keeps ? job.keeps[played][reroll] : paired;
      if (!kept || kept.length === 5) break;
      line += " keep " + dice.map((d, i) => (kept.includes(i + 1) ? d : "-")).join("");
      dice = dice.map((d, i) => {
        if (!kept.includes(i + 1)) return die(job, rolls);
        if (job.keptDiceDraw) rolls.next();
        return d;
      });
      line += " " + dice.join("");
    }
    const gain = points(dice) * multiplier;
    [score, total, plays, played] = [score + gain, total + gain, plays - 1, played + 1];
    if (score >= 2 * stage) {
      if (stage < 8) {
        const from = own ?? rolls;
        const relic = Array.isArray(job.relics)
          ? job.relics[(stage - 1) % job.relics.length]
          : from.next() / from.modulus < 0.5 ? 2 : 3;
        multiplier *= relic;
        line += ` relic ${relic}`;
      }
      [stage, score, plays] = [stage + 1, 0, 3];
    }
    lines.push(line);
  }
  return { record: lines.join("\n"), stages: stage - 1, total };
}

function dice(job) {
  const rolls = stream(job);
  return Array.from({ length: job.count }, () => die(job, rolls)).join("");
}

const jobs = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const parts = { spellings, hashes, generators };
const names = Object.fromEntries(Object.entries(parts).map(([kind, all]) => [kind, Object.keys(all)]));
console.log(JSON.stringify(jobs.map((job) => (job.list ? names : job.count ? dice(job) : play(job)))));
