// Small helpers for arrays of numbers.

/** @param {number[]} values */
export const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

/**
 * Return the index of the largest value, or of the first such value if there are several.
 * @param {number[]} values
 */
export const indexOfMax = (values) => values.indexOf(Math.max(...values));

/**
 * Return the indices of `values`, from that of the smallest value up. Equal values keep their order.
 * @param {number[]} values
 */
export const indicesByValue = (values) => [...values.keys()].sort((a, b) => values[a] - values[b]);
