// The hashes with which an invented game can turn its date into a seed, as source text.
//
// A hash has a `name` for reports, and `code`: statements that turn `input` into `h`. It may also
// have these flags:
//
//   takesText    Its input is text, and not a number.
//   isIdentity   It leaves its input as it is.
//   isMixed      It already ends with a step that mixes its bits.
//   sumsSalt     Its input is the salt alone, and its result is added to the date.
//
// The tables hold rows of [weight, value], weighted by how common each is taken to be in real games.

/** Return the source of a loop that runs `step` on the code `c` of each character of `input`. */
function overCharacters(start, step) {
  return `let h = ${start};
  for (let i = 0; i < input.length; i++) { const c = input.charCodeAt(i); ${step} }`;
}

const MURMUR_FINALISER =
  "h = Math.imul(h ^ (h >>> 16), 2246822507); h = Math.imul(h ^ (h >>> 13), 3266489909); h ^= h >>> 16;";
const XMUR3_LOOP = overCharacters(
  "1779033703 ^ input.length",
  "h = Math.imul(h ^ c, 3432918353); h = (h << 13) | (h >>> 19);",
);
const CYRB53 = `let g = 0x41c6ce57;
  ${overCharacters("0xdeadbeef", "h = Math.imul(h ^ c, 2654435761); g = Math.imul(g ^ c, 1597334677);")}
  h = Math.imul(h ^ (h >>> 16), 2246822507) ^ Math.imul(g ^ (g >>> 13), 3266489909);`;

function loopHash(name, start, step) {
  return { name, code: overCharacters(start, step), takesText: true };
}

// A hash "in doubles" multiplies with `*` and not with `Math.imul`, so large products lose their low bits.
const TEXT_HASHES = [
  [32, loopHash("FNV-1a", "2166136261", "h ^= c; h = Math.imul(h, 16777619);")],
  [3, loopHash("FNV-1a in doubles, unsigned", "0x811c9dc5", "h ^= c; h = (h * 0x01000193) >>> 0;")],
  [2, loopHash("FNV-1a in doubles", "2166136261", "h = (h ^ c) * 16777619;")],
  [16, loopHash("times 31", "0", "h = (h << 5) - h + c; h |= 0;")],
  [10, loopHash("times 31", "0", "h = (h * 31 + c) >>> 0;")],
  [5, loopHash("djb2", "5381", "h = ((h << 5) + h + c) | 0;")],
  [3, loopHash("djb2 with xor", "5381", "h = (h * 33) ^ c;")],
  [2, loopHash("djb2, the sum never wrapped", "5381", "h = (h << 5) + h + c;")],
  [10, { name: "xmur3", code: `${XMUR3_LOOP}\n  ${MURMUR_FINALISER}`, takesText: true, isMixed: true }],
  [4, { name: "cyrb53's low half", code: CYRB53, takesText: true, isMixed: true }],
];

const NUMBER_HASHES = [
  [30, { name: "none", code: "let h = input;", isIdentity: true }],
  [5, { name: "times 2654435761", code: "let h = Math.imul(input, 2654435761);" }],
  [4, { name: "times 2654435761 in doubles", code: "let h = input * 2654435761;" }],
];

// Summing a date's own characters would deal the same dice on many days, so only the salt is summed.
const SALT_SUM = {
  name: "date plus the sum of the salt's characters",
  code: overCharacters("0", "h += c;"),
  sumsSalt: true,
};

// A seed form is the expression in `h` that the hash function returns.
const UNCHANGED_SEED = { name: "as it is", code: "h" };
const SEED_FORMS = [
  [58, { name: "unsigned", code: "h >>> 0" }],
  [20, { name: "signed", code: "h | 0", canBeNegative: true }],
  [16, { name: "Math.abs", code: "Math.abs(h)" }],
  [6, { name: "31 bits", code: "h & 0x7fffffff" }],
];

/** Choose a hash that suits the generator and the kind of salt: "none", "text" or "constant". */
function inventHash(random, saltKind, generator) {
  if (generator.takesText) return { name: "none: the generator takes the text", takesText: true };
  const others = saltKind === "text" ? [[3, SALT_SUM]] : NUMBER_HASHES;
  const hash = random.weighted([...TEXT_HASHES, ...others]);
  const addsFinaliser = !hash.isMixed && !hash.sumsSalt && random.chance(0.12);
  if (!addsFinaliser) return hash;
  return {
    ...hash,
    name: `${hash.name}, then murmur3's finaliser`,
    code: `${hash.code}\n  ${MURMUR_FINALISER}`,
    isIdentity: false,
  };
}

/** Choose what is done to a hash's result before it seeds the generator. */
function inventSeedForm(random, hash, generator) {
  if (!hash.code || hash.sumsSalt) return UNCHANGED_SEED;
  if (hash.isIdentity && random.chance(0.7)) return UNCHANGED_SEED;
  if (generator.needsPositiveSeed)
    return random.weighted(SEED_FORMS.filter(([, form]) => !form.canBeNegative));
  return random.weighted(SEED_FORMS);
}

module.exports = { MURMUR_FINALISER, XMUR3_LOOP, UNCHANGED_SEED, inventHash, inventSeedForm };
