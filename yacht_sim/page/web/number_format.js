// Formats numbers and chances for people to read.

export const NUMBER_WORDS = ["no", "one", "two", "three", "four", "five"];

const FORMAT_BY_DECIMALS = [0, 1, 2].map(
  (decimals) => new Intl.NumberFormat("en", { maximumFractionDigits: decimals }),
);
const MILLIONS_FORMAT = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 2,
});

/**
 * Return how many decimals a number needs to show three significant digits, and at most two.
 * @param {number} value
 */
export function usualDecimals(value) {
  if (Math.abs(value) < 10) return 2;
  return Math.abs(value) < 100 ? 1 : 0;
}

/**
 * Return a number such as "1.25", "12.5" or "1,250". Trailing zeros are dropped.
 * @param {number} value
 */
export const formatNumber = (value, decimals = usualDecimals(value)) =>
  FORMAT_BY_DECIMALS[decimals].format(value);

/**
 * Return a count with its noun, such as "1 point" or "3 points".
 * @param {number} count @param {string} noun
 */
export const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Return a chance such as "12.50%". Only a certainty is shown as 0% or 100%.
 * @param {number} chance
 * @param {number} opposite The chance that it does not happen. Pass this if it may be so small that
 *   `1 - chance` would round to 0.
 */
export function formatPercent(chance, opposite = 1 - chance) {
  if (chance <= 0) return "0%";
  if (opposite <= 0) return "100%";
  if (opposite < 1e-4) return ">99.99%";
  if (chance < 1e-4) return "<0.01%";
  return `${(100 * chance).toFixed(2)}%`;
}

/**
 * Return a chance below 1% as "1 in 250", and any other as a percentage.
 * @param {number} chance @param {number} opposite As for `formatPercent`.
 */
export function formatOdds(chance, opposite = 1 - chance) {
  if (chance > 0 && chance < 0.01) return `1 in ${formatReciprocal(chance)}`;
  return formatPercent(chance, opposite);
}

/**
 * Return roughly the N of "1 in N", such as "1,200", "5 billion" or "2.5e15".
 * @param {number} chance
 */
export function formatReciprocal(chance) {
  const significantDigits = chance < 1e-3 ? 2 : 3;
  const count = Number((1 / chance).toPrecision(significantDigits));
  if (count >= 1e15) return count.toExponential().replace("e+", "e");
  if (count >= 1e6) return MILLIONS_FORMAT.format(count);
  return formatNumber(count, 0);
}
