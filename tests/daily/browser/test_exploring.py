"""The explorer's choice of runs. A dealer that knows all the dice stands in for the browser."""

import datetime as dt
import random
from dataclasses import dataclass, field, replace
from itertools import combinations

import pytest
from cases import pairwise, usually

import yacht_sim as ys
from yacht_sim.daily.browser import exploring
from yacht_sim.daily.browser.exploring import Explorer, StopReason
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.planner.search import best_line, hoped_line, merit, run_along
from yacht_sim.daily.recipes.day import Day, SureDay
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.functions import PythonFunction
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS, Address, Layout
from yacht_sim.daily.sources.explored_date import describe_proof
from yacht_sim.game.engine import Awaits, deal, new_run, retrace

DATE = dt.date(2027, 3, 4)
RULES = ys.Rules(targets=[2, 4, 6, 8])
EVERY_KEEP = [keep for size in range(6) for keep in combinations(range(1, 6), size)]


def random_day(layout, seed, rules=RULES):
    def draws(date, *counters):
        chance = random.Random(f"{seed} {counters}")
        return iter(chance.random, None)

    shuffled = tuple(random.Random(seed).choices([2, 3], k=rules.stages - 1))
    hypothesis = Hypothesis(PythonFunction("draws", draws), layout)
    return Day(DATE, rules, hypothesis, () if layout.relics_follow_dice else shuffled)


def best_run(day, played):
    return run_along(best_line(day, deal(played, day)), played, day)


@dataclass
class Game:
    dealer: Day
    runs: list = field(default_factory=list)
    observed_runs: list = field(default_factory=list)

    def play(self, keeps):
        run = deal(new_run(self.dealer.rules), self.dealer)
        while not run.finished:
            run = deal(run.keep(keeps([run])), self.dealer)
        self.runs.append(run)
        return [run]

    def explore(self, played=None, hypotheses=()):
        """Return the best run and why the search stopped short, if it did.

        Each call has a new explorer, which is given only the runs that earlier ones played.
        """
        played = played or new_run(self.dealer.rules)
        explorer = Explorer(DATE, self.dealer.rules, self.observed_runs)
        explorer.use_hypotheses(hypotheses)
        for request in explorer.choose_runs(played):
            explorer.add_run(self.play(request.keeps))
        self.observed_runs = explorer.observed_runs
        return explorer.best_run(played), explorer.stop_reason


def assert_proven_best(game, played):
    run, stop_reason = game.explore(played)
    assert run in game.runs
    assert merit(run) == merit(best_run(game.dealer, played))
    assert stop_reason is None


@pytest.mark.parametrize("layout", pairwise(LAYOUTS), ids=str)
def test_the_best_line_is_found_from_the_start_and_from_mid_run(layout, request):
    if layout.counters == ("stage", "die") and layout.running_on and not layout.kept_dice_draw:
        reason = "no stream places dice as a count of them that runs on through the stages does"
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))
    game = Game(random_day(layout, 1))
    points = [point for point, _ in retrace(game.dealer.played_by(lambda state: state.dice[:2]))]
    for played in points[7], points[4], points[0]:
        assert_proven_best(game, played)
    before = len(game.runs)
    assert_proven_best(game, points[0])
    assert len(game.runs) == before


@pytest.mark.parametrize("widths", [(2,), (1, 0), (3, 2, 1, 0)])
def test_a_relic_may_take_the_place_of_any_few_dice(widths):
    chance = random.Random(2)
    seen = tuple((end, chance.choice(widths)) for end in range(200))
    layout = Layout(relics="dice-stream", relic_widths=widths, widths_seen=seen)
    assert_proven_best(Game(random_day(layout, 3)), new_run(RULES))


@dataclass(frozen=True, eq=False)
class RelicsByHand(Day):
    triples: tuple = ()

    def relic(self, run):
        return 3 if run.plays[-1].hand in self.triples else 2


def best_by_every_keep(day, played):
    """Of runs that stand alike after a play, only the best so far goes on."""
    runs, finished = [deal(played, day)], []
    while runs:
        after = {}
        for run in runs:
            for one in (deal(run.keep(keep), day) for keep in EVERY_KEEP):
                after.setdefault((one.situation, day.layout.play_start(one)), []).append(one)
        best = [max(alike, key=merit) for alike in after.values()]
        finished += [run for run in best if run.finished]
        runs = [run for run in best if not run.finished]
    return max(map(merit, finished))


@pytest.mark.parametrize("seed", usually(range(1, 7), range(8)))  # each layout once
def test_a_relic_may_go_by_the_hand_that_clears_the_stage(seed):
    layout = Layout(("stage", "play")[: seed % 3], kept_dice_draw=seed > 3, relics="unknown")
    triples = tuple(random.Random(seed).sample(ys.HANDS, 4))
    rules = ys.Rules(targets=[2, 4, 6, 8], rerolls=1)
    game = Game(RelicsByHand(DATE, rules, random_day(layout, seed).hypothesis, triples=triples))
    for played in new_run(rules), deal(new_run(rules), game.dealer).confirm():
        run, stop_reason = game.explore(played)
        assert merit(run) == best_by_every_keep(game.dealer, played)
        assert stop_reason is None


@pytest.mark.parametrize("seed", range(12))
def test_the_hope_is_never_below_the_truth_and_meets_it_once_all_is_seen(seed):
    chance = random.Random(seed)
    layout = Layout(kept_dice_draw=seed % 2 == 1, relics="dice-stream")
    slots = [Address((), slot) for slot in range(layout.tape_length(RULES) + 1)]
    dice = {slot: chance.randint(1, 6) for slot in slots}
    relics = {slot: chance.choice([2, 3]) for slot in slots}

    def day(share):
        seen = ({k: v for k, v in one.items() if chance.random() < share} for one in (dice, relics))
        return SureDay(DATE, RULES, Hypothesis(ObservedFaces(*seen), layout))

    start = deal(new_run(RULES), whole := day(1))
    truth = merit(best_run(whole, start))
    assert hoped_line(whole, start)[0] == truth
    hopes = [hoped_line(day(share), start)[0] for share in (0.99, 0.9, 0.5, 0)]
    assert min(hopes) >= truth < hopes[-1]


class ShowsOnlyTheTotal(Game):
    """A run that scores nothing after its last relic does not show which that was."""

    def play(self, keeps):
        (run,) = super().play(keeps)
        steps = list(retrace(run))
        last = max((n for n, (at, _) in enumerate(steps) if at.awaits is Awaits.RELIC), default=0)
        if not last or steps[last][0].total < run.total:
            return [run]
        other = steps[last][0].take(5 - steps[last][1])
        for at, step in steps[last + 1 :]:
            other = other.roll(step) if at.awaits is Awaits.DICE else other.keep(step)
        return [run, other]


def test_a_relic_that_a_lost_run_left_unshown_is_looked_at_again():
    day = random_day(Layout(kept_dice_draw=True, relics="dice-stream"), 27)  # it has such a run
    assert_proven_best(ShowsOnlyTheTotal(day), new_run(RULES))


def test_at_the_limit_it_says_that_a_better_line_may_exist(monkeypatch):
    monkeypatch.setattr(exploring, "MOST_RUNS", 3)
    game = Game(random_day(Layout(relics="dice-stream"), 4, ys.load_rules()))
    for _ in range(2):
        run, stop_reason = game.explore()
        assert (len(game.runs), run) == (3, max(game.runs, key=merit))
        assert stop_reason is StopReason.TOO_MANY_RUNS


class SeededByTheTotal(Day):
    def throw(self, run):
        chance = random.Random(f"{run.total} {len(run.plays)} {len(run.rolls)}")
        return tuple(chance.randint(1, 6) for _ in run.thrown)


def test_a_game_with_no_known_layout_gets_a_line_that_was_played_and_no_promise():
    day = random_day(Layout(relics="unknown"), 5)
    game = Game(SeededByTheTotal(DATE, RULES, day.hypothesis, day.given_relics))
    for _ in range(2):
        run, stop_reason = game.explore()
        assert (len(game.runs), run) == (20, max(game.runs, key=merit))
        assert stop_reason is StopReason.NO_LAYOUT


def test_a_hypothesis_is_dropped_once_the_game_contradicts_it():
    rules = ys.load_rules()
    game = Game(random_day(Layout(relics="dice-stream"), 6, rules))
    first = to_observed_run(ys.Record(game.dealer.played_by(lambda state: state.dice), DATE))
    game.observed_runs = [first]
    # It is right about the dice of that first run, and says that all the others are sixes.
    placed = first.placed(game.dealer.layout)
    dice = {Address((), slot): 6 for slot in range(400)}
    dice |= dict(zip(placed.dice, first.dice, strict=True))
    relics = dict(zip(placed.relics, first.relics, strict=True))
    wrong = replace(game.dealer.hypothesis, draw_source=ObservedFaces(dice, relics))

    run, stop_reason = game.explore(hypotheses=[wrong])
    assert (merit(run), stop_reason) == (merit(best_run(game.dealer, new_run(rules))), None)


def test_a_right_hypothesis_leaves_only_the_best_run_to_play():
    game = Game(random_day(Layout(relics="dice-stream"), 6))
    run, stop_reason = game.explore(hypotheses=[game.dealer.hypothesis])
    assert (game.runs[1:], stop_reason) == ([run], None)


@pytest.mark.parametrize("stop_reason", StopReason)
def test_a_search_that_stopped_short_makes_no_promise(stop_reason):
    assert describe_proof(stop_reason, new_run(RULES)).startswith("A better plan may exist")
    assert describe_proof(None, new_run(RULES)) == "No plan can be better."
