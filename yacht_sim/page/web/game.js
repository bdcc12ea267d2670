// The run map, as Python exported it. No rule of the game is written in these scripts.
// A *place* is a situation, or else the end of a leg: cleared or, from `firstLost` on, lost.

/**
 * @typedef {object} Leg A stage entered with certain relics.
 * @property {number} stage
 * @property {number} target
 * @property {number} multiplier
 * @property {number[]} relics
 * @property {[relic: number, chance: number, situation: number][]} ways On from a clear.
 *
 * @typedef {[situation: number, rerollsLeft: number, dice: number[], missed?: boolean, goal?: number, total?: number]} Card
 *
 * @typedef {object} Game
 * @property {string} id
 * @property {string} name
 * @property {string} header A run record's first lines, up to the name of its objective.
 * @property {number} stages
 * @property {number} plays
 * @property {number} rerolls
 * @property {string[]} hands
 * @property {number[]} points By hand.
 * @property {number[]} handOfRoll
 * @property {Leg[]} legs
 * @property {number[]} legOf By place.
 * @property {number[]} playsLeft By situation, as are the next three.
 * @property {number[]} scores
 * @property {number[][]} links For each hand, the place that it leads to.
 * @property {number[][]} gains For each hand, what it adds to the total.
 * @property {number} firstLost
 * @property {"win" | "score"} usualAim
 * @property {[grade: string, most: number][]} grades
 * @property {Record<"win" | "score", Card[]>} drills
 * @property {number} mistakesExplained
 * @property {string | number | null} zone Its name, or the seconds that it is ahead of UTC.
 */

/** @type {Game} */
export const GAME = JSON.parse(document.getElementById("game")?.textContent ?? "");

/** @param {number} place */
export const legAt = (place) => GAME.legs[GAME.legOf[place]];

/** @param {number} place */
export const isSituation = (place) => place < GAME.links.length;

/** @param {number} place */
export const isLost = (place) => place >= GAME.firstLost;

/** @param {number} place */
export const isOver = (place) => isLost(place) || !(isSituation(place) || legAt(place).ways.length);

/** The least and the most that a run's total can be at a situation. @param {number} situation */
export function totalsAt(situation) {
  const ranges = GAME.links.map((_, at) => (at ? [Infinity, -Infinity] : [0, 0]));
  GAME.links.forEach((links, at) => {
    links.forEach((place, hand) => {
      const [least, most] = ranges[at].map((total) => total + GAME.gains[at][hand]);
      const onward = isSituation(place)
        ? [place]
        : isLost(place)
          ? []
          : legAt(place).ways.map((way) => way[2]);
      for (const next of onward)
        ranges[next] = [Math.min(ranges[next][0], least), Math.max(ranges[next][1], most)];
    });
  });
  return ranges[situation];
}
