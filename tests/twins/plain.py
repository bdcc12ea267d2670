"""A second implementation of the game, slow and simple, against which the package is tested.

It shares no code with the package, and reads only the settings of a `Rules` and of a dice layout.
After the rules themselves come four reference models, all by plain recursion:

- `Expectimax` finds the best chance of winning and the best mean score, in exact fractions.
- `ending_chances` lists how runs end under a policy that looks only at the dice, in fractions.
- `Walker` solves for a goal total, and follows policies that read the total or keep at random.
- `Game` deals one day's dice as the game's own code would, and finds the best run on them.

Throughout, `held` is a tuple of the multipliers of the relics held.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import NamedTuple

FACES = range(1, 7)


def matching_hands(dice, starts=(1, 2, 3)):
    """Return every hand that the dice match. `starts` are where a Small Straight may start."""

    def any_pick(count, test):
        return any(test(*picked) for picked in permutations(dice, count))

    def is_small_straight(a, b, c, d):
        return a in starts and a == b - 1 == c - 2 == d - 3

    is_matched = {
        "yacht": len(set(dice)) == 1,
        "large_straight": sorted(dice) in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6]),
        "four_of_a_kind": any_pick(4, lambda a, b, c, d: a == b == c == d),
        "full_house": any_pick(5, lambda a, b, c, d, e: a == b == c != d == e),
        "small_straight": any_pick(4, is_small_straight),
        "three_of_a_kind": any_pick(3, lambda a, b, c: a == b == c),
        "two_pair": any_pick(4, lambda a, b, c, d: a == b != c == d),
        "one_pair": any_pick(2, lambda a, b: a == b),
        "chance": True,
    }
    return [hand for hand, matched in is_matched.items() if matched]


def points(dice, rules):
    """Return the points of the highest hand that the dice match, before any multiplier."""
    return _points_of_sorted(tuple(sorted(dice)), rules)


@cache
def _points_of_sorted(dice, rules):
    return max(rules.scores[hand] for hand in matching_hands(dice, rules.small_straight_starts))


@cache
def throws(kept):
    """Return the chance of each sorted roll, when the dice that are not in `kept` are thrown."""
    landings = list(product(FACES, repeat=5 - len(kept)))
    counts = Counter(tuple(sorted(kept + faces)) for faces in landings)
    return {roll: Fraction(count, len(landings)) for roll, count in counts.items()}


@cache
def float_throws(kept):
    """Return the same chances in floating point, which is much faster to add up."""
    return {roll: float(chance) for roll, chance in throws(kept).items()}


def relic_chances(rules, held):
    """Return the chance of each relic that clearing a stage can earn. It is empty if none can."""
    relics = rules.relics
    if len(held) == relics.slots:
        return {}
    if relics.draw == "cycle":
        return {relics.multipliers[len(held) % len(relics.multipliers)]: Fraction(1)}
    weights = {
        relic: Fraction(weight)
        for relic, weight in zip(relics.multipliers, relics.weights, strict=True)
        if relics.draw == "random" or (relics.draw == "unique" and relic not in held)
    }
    total_weight = sum(weights.values())
    chances = dict.fromkeys(weights, Fraction(0))
    for offered in product(weights, repeat=relics.offer):  # The player takes the largest on offer.
        chances[max(offered)] += math.prod(weights[relic] / total_weight for relic in offered)
    return chances


def holdings_after_clear(rules, held):
    """Return the chance of each sorted tuple of relics with which the next stage can begin."""
    chances = relic_chances(rules, held)
    if not chances:
        return {held: Fraction(1)}
    return {tuple(sorted((*held, relic))): chance for relic, chance in chances.items()}


def confirm(rules, stage, plays_left, score, held, hand_points):
    """Score a hand. Return the gain in the run's total, the stage's new score, and a verdict.

    The verdict on the stage is "cleared", "lost" or "open". `plays_left` counts this play.
    """
    gain = hand_points * math.prod(held)
    score += gain
    spare_plays = plays_left - 1
    if score < rules.targets[stage - 1]:
        return gain, score, "open" if spare_plays else "lost"
    if rules.use_all_plays and spare_plays:
        return gain, score, "open"
    return gain + rules.stage_bonus + rules.spare_play_bonus * spare_plays, score, "cleared"


class PlayStart(NamedTuple):
    """Where a run stands as a play begins, apart from its total."""

    stage: int
    plays_left: int
    score: int
    held: tuple


class RunProgress(NamedTuple):
    """Where a run stands as a play begins, with its total."""

    stage: int
    plays_left: int
    score: int
    held: tuple
    total: int


class RunEnd(NamedTuple):
    stages_cleared: int
    total: int


class Prospect(NamedTuple):
    """What a run can expect: a chance of success, and a mean number of points."""

    chance: Fraction | float
    points: Fraction | float


def mean_prospect(weighted_prospects):
    """Return the mean of some prospects, given as pairs of a weight and a prospect."""
    chance = mean_points = 0
    for weight, prospect in weighted_prospects:
        chance += weight * prospect.chance
        mean_points += weight * prospect.points
    return Prospect(chance, mean_points)


def subsets(roll):
    """Return every keep that can be made from a sorted roll. Some may be repeated."""
    return [kept for size in range(6) for kept in combinations(roll, size)]


def steps_after_hand(rules, progress, hand_points):
    """List what can follow a hand, as pairs of a chance and a `RunProgress` or a `RunEnd`."""
    stage, plays_left, score, held, total = progress
    gain, score, verdict = confirm(rules, stage, plays_left, score, held, hand_points)
    total += gain
    if verdict == "open":
        return [(1, RunProgress(stage, plays_left - 1, score, held, total))]
    if verdict == "lost":
        return [(1, RunEnd(stage - 1, total))]
    if stage == rules.stages:
        return [(1, RunEnd(stage, total))]
    return [
        (chance, RunProgress(stage + 1, rules.plays, 0, next_held, total))
        for next_held, chance in holdings_after_clear(rules, held).items()
    ]


class Expectimax:
    """The best play over a whole run, for the objective "win" or "score", in exact fractions.

    Each method returns a `Prospect`: the chance of winning, and the mean points still to come.
    """

    def __init__(self, rules, objective):
        self.rules = rules
        self.objective = objective
        self.after_keep = cache(self.after_keep)
        self.after_roll = cache(self.after_roll)
        self.after_hand = cache(self.after_hand)

    def preference(self, prospect):
        if self.objective == "win":
            return prospect.chance, prospect.points
        return prospect.points, prospect.chance

    def before_stage(self, stage=1, held=()):
        return self.before_play(PlayStart(stage, self.rules.plays, 0, held))

    def before_play(self, start):
        return self.after_keep(start, (), self.rules.rerolls)

    def after_keep(self, start, kept, rerolls_left):
        """`rerolls_left` counts the rerolls that remain once the other dice have landed."""
        if len(kept) == 5:
            return self.after_hand(start, points(kept, self.rules))
        return mean_prospect(
            (chance, self.after_roll(start, roll, rerolls_left))
            for roll, chance in throws(kept).items()
        )

    def after_roll(self, start, roll, rerolls_left):
        keeps = set(subsets(roll)) if rerolls_left else {roll}
        prospects = [self.after_keep(start, kept, rerolls_left - 1) for kept in keeps]
        return max(prospects, key=self.preference)

    def after_hand(self, start, hand_points):
        gain, score, verdict = confirm(self.rules, *start, hand_points)
        if verdict == "open":
            rest = self.before_play(start._replace(plays_left=start.plays_left - 1, score=score))
        elif verdict == "lost":
            rest = Prospect(chance=0, points=0)
        elif start.stage == self.rules.stages:
            rest = Prospect(chance=1, points=0)
        else:
            rest = mean_prospect(
                (chance, self.before_stage(start.stage + 1, held))
                for held, chance in holdings_after_clear(self.rules, start.held).items()
            )
        return Prospect(rest.chance, rest.points + gain)


def ending_chances(choose, rules):
    """Return the exact chance of each `RunEnd`, when `choose(dice)` gives the faces to keep."""
    chance_of_points = _points_of_one_play(choose, rules)
    endings = defaultdict(Fraction)

    def walk(chance_so_far, progress):
        if isinstance(progress, RunEnd):
            endings[progress] += chance_so_far
            return
        for hand_points, hand_chance in chance_of_points.items():
            for relic_chance, step in steps_after_hand(rules, progress, hand_points):
                walk(chance_so_far * hand_chance * relic_chance, step)

    walk(Fraction(1), RunProgress(1, rules.plays, 0, (), 0))
    return endings


def _points_of_one_play(choose, rules):
    """Return the chance that a play ends on each number of points."""
    rolls = throws(())
    for _ in range(rules.rerolls):
        next_rolls = defaultdict(Fraction)
        for roll, chance in rolls.items():
            kept = tuple(sorted(choose(roll)))
            for next_roll, landing_chance in throws(kept).items():
                next_rolls[next_roll] += chance * landing_chance
        rolls = next_rolls
    chance_of_points = defaultdict(Fraction)
    for roll, chance in rolls.items():
        chance_of_points[points(roll, rules)] += chance
    return chance_of_points


class Walker:
    """Walks whole runs by recursion, keeping track of the total, in floating point."""

    def __init__(self, rules):
        self.rules = rules
        self.start = RunProgress(1, rules.plays, 0, (), 0)
        self.best = cache(self.best)
        self.follow = cache(self.follow)

    def best(self, goal, progress):
        """Return the best chance of the goal total, with the best mean total at that chance."""
        if isinstance(progress, RunEnd):
            return Prospect(float(progress.total >= goal), progress.total)

        after_hand = {}
        for hand_points in set(self.rules.scores.values()):
            steps = steps_after_hand(self.rules, progress, hand_points)
            after_hand[hand_points] = mean_prospect(
                (float(chance), self.best(goal, step)) for chance, step in steps
            )
        after_confirm = {roll: after_hand[points(roll, self.rules)] for roll in throws(())}

        after_roll = after_confirm
        for _ in range(self.rules.rerolls):
            after_keep = dict(after_confirm)
            for size in range(5):
                for kept in combinations_with_replacement(FACES, size):
                    after_keep[kept] = self._mean_after_throw(kept, after_roll)
            after_roll = {
                roll: max((after_keep[kept] for kept in subsets(roll)), key=self._preference)
                for roll in after_confirm
            }
        return self._mean_after_throw((), after_roll)

    @staticmethod
    def _preference(prospect):
        """Round the chance, so that the mean total decides between chances that are truly equal."""
        return round(prospect.chance, 13), prospect.points

    @staticmethod
    def _mean_after_throw(kept, after_roll):
        rolls = float_throws(kept)
        return mean_prospect((chance, after_roll[roll]) for roll, chance in rolls.items())

    def follow(self, choose, progress):
        """Return the chance of each `RunEnd` under a way to play.

        `choose(dice, rerolls_left, progress)` returns the chance of each keep.
        """
        if isinstance(progress, RunEnd):
            return {progress: 1.0}
        endings = Counter()
        for hand_points, hand_chance in self._follow_play(choose, progress).items():
            for relic_chance, step in steps_after_hand(self.rules, progress, hand_points):
                for ending, chance in self.follow(choose, step).items():
                    endings[ending] += hand_chance * float(relic_chance) * chance
        return endings

    def _follow_play(self, choose, progress):
        """Return the chance that one play ends on each number of points."""
        chance_of_points = Counter()
        keeps = {(): 1.0}
        for rerolls_left in range(self.rules.rerolls, -1, -1):
            rolls = Counter()
            for kept, chance in keeps.items():
                for roll, landing_chance in float_throws(kept).items():
                    rolls[roll] += chance * landing_chance
            keeps = Counter()
            for roll, chance in rolls.items():
                choice = choose(roll, rerolls_left, progress) if rerolls_left else {roll: 1}
                for kept, share in choice.items():
                    if len(kept) == 5:
                        chance_of_points[points(roll, self.rules)] += chance * share
                    else:
                        keeps[kept] += chance * share
        return chance_of_points


class Counts(NamedTuple):
    """What a game keeps count of as it deals. Every count starts from 0."""

    stage: int = 0
    play: int = 0
    roll: int = 0
    die: int = 0
    draws: int = 0  # how many have been taken from the current generator
    key: tuple = ()  # the values of the counters that seeded that generator


class BestLine(NamedTuple):
    """How good the best way to finish a run is. A greater tuple is better."""

    stages_cleared: int
    points_to_come: int
    minus_rerolls: int


ALL_POSITIONS = (1, 2, 3, 4, 5)
EVERY_REROLL = [kept for size in range(5) for kept in combinations(ALL_POSITIONS, size)]


class Game:
    """One day's game, dealt die by die as the game's own code would deal it.

    The layout says which of the counters (stage, play, roll, die) go into the generator's seed.
    Whenever one of those changes, the game starts a new generator.

    Args:
        rules: The game's rules.
        layout: How the game turns draws into dice and relics.
        draw: `draw(key, n)` is draw number n, in [0, 1), of the generator that `key` seeds.
        relic_draw: `relic_draw(held)` is the draw for a relic, if relics have their own stream.
    """

    def __init__(self, rules, layout, draw, relic_draw):
        self.rules = rules
        self.layout = layout
        self.draw = cache(draw)
        self.relic_draw = relic_draw
        self.advance = cache(self.advance)
        self.take_draw = cache(self.take_draw)
        self.play_endings = cache(self.play_endings)
        self.best_from_play = cache(self.best_from_play)

    def advance(self, counts, name):
        """Return the counts once a stage, play, roll or die is over.

        Only the counters that go into the seed are kept. When one advances, the finer ones restart,
        except that the layout may let the counter just below the stage run on across stages.
        """
        counters = self.layout.counters
        if name not in counters:
            return counts
        restarted = counters[counters.index(name) + 1 :]
        if name == "stage" and self.layout.running_on:
            restarted = restarted[1:]
        changes = dict.fromkeys(restarted, 0)
        changes[name] = getattr(counts, name) + 1
        return counts._replace(**changes)

    def take_draw(self, counts):
        """Return the next draw and the new counts. A changed key starts a new generator."""
        key = tuple(getattr(counts, name) for name in self.layout.counters)
        draws = counts.draws if key == counts.key else 0
        return self.draw(key, draws), counts._replace(draws=draws + 1, key=key)

    def throw(self, dice, counts, kept_positions):
        """Throw the dice that are not kept, and return the new dice and counts."""
        dice = list(dice)
        for position in ALL_POSITIONS:
            is_thrown = position not in kept_positions
            if is_thrown or self.layout.kept_dice_draw:
                draw, counts = self.take_draw(counts)
                counts = self.advance(counts, "die")
                if is_thrown:
                    dice[position - 1] = int(6 * draw) + 1
        return tuple(dice), self.advance(counts, "roll")

    def first_throw(self, counts):
        return self.throw((0,) * 5, counts, kept_positions=())

    def play_endings(self, dice, counts, rerolls_left):
        """Map each way to end this play, as (points, counts after it), to its fewest rerolls."""
        fewest_rerolls = {}
        reachable = {(dice, counts)}
        for rerolls in range(rerolls_left + 1):
            if rerolls:
                reachable = {
                    self.throw(old_dice, old_counts, kept_positions)
                    for old_dice, old_counts in reachable
                    for kept_positions in EVERY_REROLL
                }
            for final_dice, final_counts in reachable:
                ending = (points(final_dice, self.rules), self.advance(final_counts, "play"))
                fewest_rerolls.setdefault(ending, rerolls)
        return fewest_rerolls

    def start_next_stage(self, start, counts):
        """Deal any relic for clearing a stage. Return the next `PlayStart`, and the new counts."""
        held = start.held
        chances = relic_chances(self.rules, held)
        if chances:
            draw, counts = self.take_relic_draw(counts, held)
            held = (*held, _pick_by_draw(chances, draw))
        else:
            counts = self.advance(counts, "stage")
        return PlayStart(start.stage + 1, self.rules.plays, 0, held), counts

    def take_relic_draw(self, counts, held):
        """Return the draw that decides the relic, and the counts as the next stage begins."""
        counters = self.layout.counters
        next_counts = self.advance(counts, "stage")
        if self.layout.relics == "dice-stream":  # It is the next draw of the dice's generator.
            draw = self.draw(counts.key, counts.draws)
            return draw, next_counts._replace(draws=counts.draws + 1)
        if self.layout.relics == "next-seed":  # It is the first draw of the next generator.
            if counters == ("stage",):
                return self.take_draw(next_counts)
            next_key = (*counts.key[:-1], counts.key[-1] + 1)
            # If the finest counter does not restart with the stage, the relic uses up one value.
            if len(counters) == 1 or (len(counters) == 2 and self.layout.running_on):
                next_counts = self.advance(next_counts, counters[-1])
            return self.draw(next_key, 0), next_counts
        return self.relic_draw(held), next_counts

    def best_from_play(self, start, counts):
        """Return the `BestLine` from the start of a play."""
        dice, counts = self.first_throw(counts)
        return self.best_from_roll(start, counts, dice, self.rules.rerolls)

    def best_from_roll(self, start, counts, dice, rerolls_left):
        """Return the `BestLine` from a roll, by trying every way to end the play."""
        lines = []
        endings = self.play_endings(dice, counts, rerolls_left)
        for (hand_points, next_counts), rerolls in endings.items():
            gain, score, verdict = confirm(self.rules, *start, hand_points)
            if verdict == "open":
                next_start = PlayStart(start.stage, start.plays_left - 1, score, start.held)
                rest = self.best_from_play(next_start, next_counts)
            elif verdict == "lost":
                rest = BestLine(start.stage - 1, 0, 0)
            elif start.stage == self.rules.stages:
                rest = BestLine(start.stage, 0, 0)
            else:
                rest = self.best_from_play(*self.start_next_stage(start, next_counts))
            lines.append(
                BestLine(
                    rest.stages_cleared, rest.points_to_come + gain, rest.minus_rerolls - rerolls
                )
            )
        return max(lines)

    def best_after(self, plays=(), keeps=None):
        """Return the stages cleared, total and rerolls of the best run that begins as given.

        `plays` has the keeps of each finished play, and `keeps` those of a play that is under way.
        Each keep is the positions of the dice kept, counting from 1.
        """
        start = PlayStart(1, self.rules.plays, 0, ())
        counts = Counts()
        total = 0
        for keeps_of_play in plays:
            dice, counts = self.follow_keeps(counts, keeps_of_play)
            gain, score, verdict = confirm(self.rules, *start, points(dice, self.rules))
            total += gain
            counts = self.advance(counts, "play")
            if verdict == "cleared":
                start, counts = self.start_next_stage(start, counts)
            else:
                start = start._replace(plays_left=start.plays_left - 1, score=score)

        keeps = keeps or ()
        dice, counts = self.follow_keeps(counts, keeps)
        best = self.best_from_roll(start, counts, dice, self.rules.rerolls - len(keeps))
        rerolls_so_far = sum(len(keeps_of_play) for keeps_of_play in plays) + len(keeps)
        return best.stages_cleared, total + best.points_to_come, rerolls_so_far - best.minus_rerolls

    def follow_keeps(self, counts, keeps):
        """Start a play and make these keeps. Return the dice showing, and the new counts."""
        dice, counts = self.first_throw(counts)
        for kept_positions in keeps:
            dice, counts = self.throw(dice, counts, kept_positions)
        return dice, counts


def _pick_by_draw(chances, draw):
    """Return the key in whose share of [0, 1) the draw falls."""
    for key, chance in chances.items():
        draw -= chance
        if draw < 0:
            return key
    raise AssertionError("the chances sum to less than the draw")
