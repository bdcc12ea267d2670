"""The game again, slowly and plainly, sharing nothing with the package but the rules' settings."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import NamedTuple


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
    if len(held) == relics.slots:
        return {}
    if relics.draw == "cycle":
        return {relics.multipliers[len(held) % len(relics.multipliers)]: Fraction(1)}
    offer = {
        relic: Fraction(weight)
        for relic, weight in zip(relics.multipliers, relics.weights, strict=True)
        if relics.draw == "random" or (relics.draw == "unique" and relic not in held)
    }
    chances = dict.fromkeys(offer, Fraction(0))
    for shown in product(offer, repeat=relics.offer):
        chances[max(shown)] += math.prod(offer[relic] / sum(offer.values()) for relic in shown)
    return chances


def confirm(rules, stage, plays, score, held, hand_points):
    """What is added to the total, the stage's score, and `cleared`, `lost` or `open`."""
    gain = hand_points * math.prod(held)
    if score + gain < rules.targets[stage - 1]:
        return gain, score + gain, "open" if plays > 1 else "lost"
    if rules.use_all_plays and plays > 1:
        return gain, score + gain, "open"
    return gain + rules.stage_bonus + rules.spare_play_bonus * (plays - 1), score + gain, "cleared"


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
        gain, score, verdict = confirm(self.rules, *where, hand_points)
        if verdict == "open":
            win, more = self.after_keep((stage, plays - 1, score, held), (), self.rules.rerolls)
        elif verdict == "lost" or stage == self.rules.stages:
            win, more = int(verdict == "cleared"), 0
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
            gain, after, verdict = confirm(rules, stage, plays, score, held, hand_points)
            here, cleared = chance * likelihood, verdict == "cleared"
            if cleared and stage < rules.stages:
                for relic, drawn in (relic_chances(rules, held) or {None: 1}).items():
                    holding = (*held, relic) if relic else held
                    walk(here * drawn, stage + 1, rules.plays, 0, total + gain, holding)
            elif cleared or plays == 1:
                ended[stage - (not cleared), total + gain] += here
            else:
                walk(here, stage, plays - 1, after, total + gain, held)

    walk(Fraction(1), 1, rules.plays, 0, 0, ())
    return ended


class Counts(NamedTuple):
    """What a game keeps count of as it deals, each from 0."""

    stage: int = 0
    play: int = 0
    roll: int = 0
    die: int = 0
    draws: int = 0  # from the generator in hand
    key: tuple = ()  # that seeded it


class Game:
    """A game that deals as its code would, with counters that tick and restart.

    `draw(key, n)` is a stream's draw, and `own_relic(held)` serves unless they follow the dice.
    """

    def __init__(self, rules, layout, draw, own_relic):
        self.rules, self.layout, self.draw, self.own_relic = rules, layout, cache(draw), own_relic
        self.tick, self.take, self.endings = cache(self.tick), cache(self.take), cache(self.endings)
        self.best = cache(self.best)

    def tick(self, counts, name):
        """A stage, play, roll or die is over. Only counters in the seed are kept."""
        used = self.layout.counters
        if name not in used:
            return counts
        inner = used[used.index(name) + 1 :]
        inner = inner[1:] if name == "stage" and self.layout.running_on else inner
        return counts._replace(**{name: getattr(counts, name) + 1}, **dict.fromkeys(inner, 0))

    def take(self, counts):
        key = tuple(getattr(counts, name) for name in self.layout.counters)
        draws = counts.draws if key == counts.key else 0
        return self.draw(key, draws), counts._replace(draws=draws + 1, key=key)

    def throw(self, dice, counts, thrown):
        dice = list(dice)
        for place in range(5):
            if thrown >> place & 1 or self.layout.kept_dice_draw:
                draw, counts = self.take(counts)
                counts = self.tick(counts, "die")
                dice[place] = int(6 * draw) + 1 if thrown >> place & 1 else dice[place]
        return tuple(dice), self.tick(counts, "roll")

    def endings(self, dice, counts, rerolls_left):
        found, level = {}, {(dice, counts)}
        for rerolls in range(rerolls_left + 1):
            if rerolls:
                level = {self.throw(*state, thrown) for state in level for thrown in range(1, 32)}
            for dice, after in level:
                found.setdefault((points(dice, self.rules), self.tick(after, "play")), rerolls)
        return found

    def relic(self, counts, held):
        """The relic, and the counts as the next stage begins."""
        used, after = self.layout.counters, self.tick(counts, "stage")
        if not (chances := relic_chances(self.rules, held)):
            return (), after
        if self.layout.relics == "dice-stream":
            draw, after = (
                self.draw(counts.key, counts.draws),
                after._replace(draws=counts.draws + 1),
            )
        elif self.layout.relics == "next-seed" and used == ("stage",):
            draw, after = self.take(after)
        elif self.layout.relics == "next-seed":
            draw = self.draw((*counts.key[:-1], counts.key[-1] + 1), 0)
            runs_on = len(used) == 1 or (len(used) == 2 and self.layout.running_on)
            after = self.tick(after, used[-1]) if runs_on else after
        else:
            draw = self.own_relic(held)
        for relic, chance in chances.items():
            if (draw := draw - chance) < 0:
                return (relic,), after
        raise AssertionError

    def best(self, counts, stage, plays, score, held, table=None):
        """(stages, points to come, minus the rerolls). `table` is (dice, rerolls left)."""
        if table is None:
            dice, counts = self.throw((0,) * 5, counts, 31)
            table = dice, self.rules.rerolls
        rules, lines = self.rules, []
        for (hand_points, after), rerolls in self.endings(table[0], counts, table[1]).items():
            gain, new_score, verdict = confirm(rules, stage, plays, score, held, hand_points)
            cleared = verdict == "cleared"
            if cleared and stage < rules.stages:
                new, after = self.relic(after, held)
                rest = self.best(after, stage + 1, rules.plays, 0, held + new)
            elif cleared or plays == 1:
                rest = (stage - (not cleared), 0, 0)
            else:
                rest = self.best(after, stage, plays - 1, new_score, held)
            lines.append((rest[0], rest[1] + gain, rest[2] - rerolls))
        return max(lines)

    def best_after(self, plays=(), keeps=None):
        """(stages, total, rerolls) of the best run that begins with these keeps.

        `plays` has the keeps of each finished play, and `keeps` those of one that is under way.
        """
        rules, counts, stage, left, score, held, total = (
            self.rules,
            Counts(),
            1,
            self.rules.plays,
            0,
            (),
            0,
        )
        spent, table = sum(map(len, plays)) + len(keeps or ()), None
        for number, kept_each_time in enumerate([*plays, *[keeps] * (keeps is not None)]):
            dice, counts = self.throw((0,) * 5, counts, 31)
            for kept in kept_each_time:
                dice, counts = self.throw(dice, counts, 31 - sum(1 << place - 1 for place in kept))
            if number == len(plays):
                table = dice, rules.rerolls - len(keeps)
                break
            gain, score, verdict = confirm(rules, stage, left, score, held, points(dice, rules))
            counts, left, total = self.tick(counts, "play"), left - 1, total + gain
            if verdict == "cleared":
                new, counts = self.relic(counts, held)
                stage, left, score, held = stage + 1, rules.plays, 0, held + new
        stages, more, rerolls = self.best(counts, stage, left, score, held, table)
        return stages, total + more, spent - rerolls


class Walker:
    """Whole runs by recursion, with the total in hand, in floating point.

    `where` is (stage, plays left, score, relics, total).
    """

    def __init__(self, rules):
        self.rules = rules
        self.start = (1, rules.plays, 0, (), 0)
        self.best, self.follow = cache(self.best), cache(self.follow)

    def onward(self, where, hand_points):
        """Pairs of a chance and either the next play, or (stages cleared, total)."""
        stage, plays, _, held, total = where
        gain, score, verdict = confirm(self.rules, *where[:4], hand_points)
        if verdict == "open":
            return [(1, (stage, plays - 1, score, held, total + gain))]
        if verdict == "lost" or stage == self.rules.stages:
            return [(1, (stage - (verdict == "lost"), total + gain))]
        holdings = [
            (p, tuple(sorted((*held, r)))) for r, p in relic_chances(self.rules, held).items()
        ]
        return [
            (float(p), (stage + 1, self.rules.plays, 0, after, total + gain))
            for p, after in holdings or [(1, held)]
        ]

    def best(self, goal, where):
        """(the best chance of the goal, and with that the best mean total)."""
        if len(where) == 2:
            return float(where[1] >= goal), where[1]
        worth = {
            hand: mean((p, self.best(goal, after)) for p, after in self.onward(where, hand))
            for hand in set(self.rules.scores.values())
        }
        hands = values = {roll: worth[points(roll, self.rules)] for roll in throws(())}
        for _ in range(self.rules.rerolls):
            keeps = {
                kept: mean((p, values[roll]) for roll, p in float_throws(kept))
                for size in range(5)
                for kept in combinations_with_replacement(range(1, 7), size)
            } | hands
            values = {
                roll: max(
                    (keeps[kept] for size in range(6) for kept in combinations(roll, size)),
                    key=lambda value: (round(value[0], 13), value[1]),
                )
                for roll in hands
            }
        return mean((p, values[roll]) for roll, p in float_throws(()))

    def follow(self, choose, where):
        """Each ending's chance, if `choose(dice, rerolls left, where)` gives {keep: chance}."""
        if len(where) == 2:
            return {where: 1.0}
        kept, scored, ended = {(): 1.0}, Counter(), Counter()
        for left in range(self.rules.rerolls, -1, -1):
            rolls, before, kept = Counter(), kept, Counter()
            for faces, chance in before.items():
                for roll, landing in float_throws(faces):
                    rolls[roll] += chance * landing
            for roll, chance in rolls.items():
                for faces, share in (choose(roll, left, where) if left else {roll: 1}).items():
                    if len(faces) == 5:
                        scored[points(roll, self.rules)] += chance * share
                    else:
                        kept[faces] += chance * share
        for hand, chance in scored.items():
            for drawn, after in self.onward(where, hand):
                for ending, likelihood in self.follow(choose, after).items():
                    ended[ending] += chance * drawn * likelihood
        return ended


@cache
def float_throws(kept):
    return [(roll, float(chance)) for roll, chance in throws(kept).items()]
