"""The game again, slowly and plainly, sharing nothing with the package but the rules' settings."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product


def matches(dice, starts=(1, 2, 3)):
    def some(count, test):
        return any(test(*picked) for picked in permutations(dice, count))

    tests = {
        "yacht": len(set(dice)) == 1,
        "large_straight": sorted(dice) in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]),
        "four_of_a_kind": some(4, lambda a, b, c, d: a == b == c == d),
        "full_house": some(5, lambda a, b, c, d, e: a == b == c != d == e),
        "small_straight": some(4, lambda a, b, c, d: a in starts and a == b - 1 == c - 2 == d - 3),
        "three_of_a_kind": some(3, lambda a, b, c: a == b == c),
        "two_pair": some(4, lambda a, b, c, d: a == b != c == d),
        "one_pair": some(2, lambda a, b: a == b),
        "chance": True,
    }
    return [hand for hand, matched in tests.items() if matched]


@cache
def _points(dice, rules):
    return max(rules.scores[hand] for hand in matches(dice, rules.small_straight_starts))


def points(dice, rules):
    return _points(tuple(sorted(dice)), rules)


@cache
def throws(kept):
    """The chance of each sorted roll."""
    more = list(product(range(1, 7), repeat=5 - len(kept)))
    rolls = Counter(tuple(sorted(kept + faces)) for faces in more)
    return {roll: Fraction(count, len(more)) for roll, count in rolls.items()}


def relic_chances(rules, held):
    relics = rules.relics
    if relics.draw == "cycle":
        return {relics.multipliers[len(held) % len(relics.multipliers)]: Fraction(1)}
    offer = {
        relic: Fraction(weight)
        for relic, weight in zip(relics.multipliers, relics.weights, strict=True)
        if relics.draw == "random" or (relics.draw == "unique" and relic not in held)
    }
    return {relic: weight / sum(offer.values()) for relic, weight in offer.items()}


class Expectimax:
    """Values are (chance of winning, mean points to come), exact and over the whole run."""

    def __init__(self, rules, objective):
        self.rules = rules
        self.order = (lambda value: value) if objective == "win" else (lambda value: value[::-1])
        self.after_keep, self.after_points = cache(self.after_keep), cache(self.after_points)
        self.at_roll = cache(self.at_roll)

    def start(self, stage=1, held=()):
        return self.after_keep((stage, self.rules.plays, 0, held), (), self.rules.rerolls)

    def after_keep(self, where, kept, rerolls):
        """`rerolls` are those left once the other dice have landed."""
        if len(kept) == 5:
            return self.after_points(where, points(kept, self.rules))
        return mean((p, self.at_roll(where, roll, rerolls)) for roll, p in throws(kept).items())

    def at_roll(self, where, roll, rerolls):
        sizes = range(6) if rerolls else [5]
        keeps = {kept for size in sizes for kept in combinations(roll, size)}
        return max((self.after_keep(where, kept, rerolls - 1) for kept in keeps), key=self.order)

    def after_points(self, where, hand_points):
        stage, plays, score, held = where
        gain = hand_points * math.prod(held)
        if score + gain < self.rules.targets[stage - 1]:
            following = (stage, plays - 1, score + gain, held)
            win, more = self.after_keep(following, (), self.rules.rerolls) if plays > 1 else (0, 0)
        elif stage == self.rules.stages:
            win, more = 1, 0
        else:
            holdings = {
                tuple(sorted((*held, relic))): chance
                for relic, chance in relic_chances(self.rules, held).items()
            } or {held: 1}
            win, more = mean((p, self.start(stage + 1, after)) for after, p in holdings.items())
        return win, more + gain


def mean(weighted):
    weighted = list(weighted)
    return tuple(sum(chance * value[part] for chance, value in weighted) for part in (0, 1))


def outcomes(choose, rules):
    """The chance of each (stages cleared, total), when `choose(dice)` gives the keep."""
    rolls = throws(())
    for _ in range(rules.rerolls):
        before, rolls = rolls, defaultdict(Fraction)
        for roll, chance in before.items():
            for after, landing in throws(tuple(sorted(choose(roll)))).items():
                rolls[after] += chance * landing
    play = defaultdict(Fraction)
    for roll, chance in rolls.items():
        play[points(roll, rules)] += chance
    ended = defaultdict(Fraction)

    def walk(chance, stage, plays, score, total, held):
        for hand_points, likelihood in play.items():
            gain, here = hand_points * math.prod(held), chance * likelihood
            cleared = score + gain >= rules.targets[stage - 1]
            if cleared and stage < rules.stages:
                for relic, drawn in (relic_chances(rules, held) or {None: 1}).items():
                    after = (*held, relic) if relic else held
                    walk(here * drawn, stage + 1, rules.plays, 0, total + gain, after)
            elif cleared or plays == 1:
                ended[stage - (not cleared), total + gain] += here
            else:
                walk(here, stage, plays - 1, score + gain, total + gain, held)

    walk(Fraction(1), 1, rules.plays, 0, 0, ())
    return ended


def best_on_stream(rules, stream, relic_for, *, kept_dice_draw=False, relic_draws=0, each_play=0):
    """(stages, total, rerolls) of the best line, trying every set of positions at every reroll.

    `relic_for(held, position)` is the next relic. With `each_play`, every play takes so many dice.
    """

    @cache
    def endings(start):
        found, level = {}, {(tuple(stream[start : start + 5]), start + 5)}
        for rerolls in range(rules.rerolls + 1):
            if rerolls:
                level = {reroll(*state, thrown) for state in level for thrown in range(1, 32)}
            for dice, at in level:
                found.setdefault(
                    (points(dice, rules), start + each_play if each_play else at), rerolls
                )
        return found

    def reroll(dice, at, thrown):
        dice = list(dice)
        for place in range(5):
            if thrown >> place & 1:
                dice[place] = stream[at]
            at += kept_dice_draw or thrown >> place & 1
        return tuple(dice), at

    @cache
    def best(at, stage, plays, score, held):
        lines = []
        for (hand_points, after), rerolls in endings(at).items():
            gain = hand_points * math.prod(held)
            cleared = score + gain >= rules.targets[stage - 1]
            if cleared and stage < rules.stages:
                new = (relic_for(held, after),) if relic_chances(rules, held) else ()
                rest = best(after + relic_draws * len(new), stage + 1, rules.plays, 0, held + new)
            elif cleared or plays == 1:
                rest = (stage - (not cleared), 0, 0)
            else:
                rest = best(after, stage, plays - 1, score + gain, held)
            lines.append((rest[0], rest[1] + gain, rest[2] - rerolls))
        return max(lines)

    stages, total, rerolls = best(0, 1, rules.plays, 0, ())
    return stages, total, -rerolls
