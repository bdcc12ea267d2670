"""The explorer finds a date's best run by playing the game, and knows when it has.

It chooses runs to play until the dice that it has seen prove that no other run can be better. No
browser is used here. A `Day` that knows all the dice deals the runs, and gives the right answer.
"""

import datetime as dt
import random
from dataclasses import dataclass, field, replace
from itertools import combinations

import pytest
from cases import pairwise, with_default_cases
from support import keep_pairs

import yacht_sim as ys
from yacht_sim.daily.browser import exploring
from yacht_sim.daily.browser.exploring import Explorer, StopReason
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.planner.search import best_line, follow_line, optimistic_line, run_value
from yacht_sim.daily.recipes.day import Day, NoGuessDay
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS, Address, Layout
from yacht_sim.daily.recipes.user_functions import PythonFunction
from yacht_sim.daily.sources.game_verdict import describe_doubts
from yacht_sim.daily.sources.learnt_game import LearntGame
from yacht_sim.game.engine import Awaits, deal, new_run, retrace

DATE = dt.date(2027, 3, 4)
RULES = ys.Rules(targets=[2, 4, 6, 8])
POSITIONS = range(1, 6)
EVERY_KEEP = [keep for size in range(6) for keep in combinations(POSITIONS, size)]


def random_day(layout, seed, rules=RULES):
    """Return a day with random dice and relics, which are placed as `layout` says."""

    def draws(date, *counters):
        return iter(random.Random(f"{seed} {counters}").random, None)

    if layout.relics_follow_dice:
        relics = ()
    else:
        relics = tuple(random.Random(seed).choices([2, 3], k=rules.stages - 1))
    return Day(DATE, rules, Hypothesis(PythonFunction("draws", draws), layout), relics)


def best_run(day, played):
    """Return the planner's best way to finish `played`, given all of the day's dice."""
    return follow_line(best_line(day, deal(played, day)), played, day)


@dataclass
class FakeGame:
    """Stands in for a saved game in a browser. Its dice and relics are those of `day`."""

    day: Day
    runs_played: list = field(default_factory=list)
    observed_runs: list = field(default_factory=list)  # what the explorer learnt from those runs

    def play(self, choose_keep):
        """Play one run, and return a list of the runs that fit what the screen showed."""
        run = deal(new_run(self.day.rules), self.day)
        while not run.finished:
            run = deal(run.keep(choose_keep([run])), self.day)
        self.runs_played.append(run)
        return [run]

    def explore(self, played=None, hypotheses=()):
        """Return the best run and why the search stopped short, if it did.

        Each call has a new explorer, which is given only the runs that earlier ones played.
        """
        played = played or new_run(self.day.rules)
        explorer = Explorer(DATE, self.day.rules, self.observed_runs)
        explorer.use_hypotheses(hypotheses)
        for request in explorer.choose_runs(played):
            explorer.add_run(self.play(request.keeps))
        self.observed_runs = explorer.observed_runs
        return explorer.best_run(played), explorer.stop_reason


def assert_finds_and_proves_best_run(game, played):
    run, stop_reason = game.explore(played)
    assert run in game.runs_played
    assert run_value(run) == run_value(best_run(game.day, played))
    assert stop_reason is None


def assert_stops_with_best_run_played(game, run_count, expected_reason):
    for _ in range(2):  # Asking a second time must play no more runs.
        run, stop_reason = game.explore()
        assert len(game.runs_played) == run_count
        assert run == max(game.runs_played, key=run_value)
        assert stop_reason is expected_reason


@pytest.mark.parametrize("layout", pairwise(LAYOUTS), ids=str)
def test_the_best_run_is_found_from_the_start_and_from_mid_run(layout, request):
    if layout.counters == ("stage", "die") and layout.running_on and not layout.kept_dice_draw:
        reason = "no layout that the explorer tries has a die counter that runs on across stages"
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))
    game = FakeGame(random_day(layout, seed=1))
    some_run = game.day.play_with(lambda state: state.dice[:2])
    points = [point for point, _ in retrace(some_run)]
    for played in (points[7], points[4], points[0]):
        assert_finds_and_proves_best_run(game, played)

    # A question that was answered before needs no more runs.
    run_count = len(game.runs_played)
    assert_finds_and_proves_best_run(game, points[0])
    assert len(game.runs_played) == run_count


@pytest.mark.parametrize("widths", [(2,), (1, 0), (3, 2, 1, 0)])
def test_a_relic_may_use_up_any_small_number_of_draws(widths):
    """A relic's width is how many draws it uses. Here that depends on where the stage ended."""
    rng = random.Random(2)
    width_at_each_draw = tuple((draw, rng.choice(widths)) for draw in range(200))
    layout = Layout(relics="dice-stream", relic_widths=widths, widths_seen=width_at_each_draw)
    assert_finds_and_proves_best_run(FakeGame(random_day(layout, seed=3)), new_run(RULES))


@dataclass(frozen=True, eq=False)
class DayWithRelicsByHand(Day):
    """A day on which the hand that clears a stage decides its relic."""

    hands_that_triple: tuple = ()

    def relic(self, run):
        return 3 if run.plays[-1].hand in self.hands_that_triple else 2


def best_merit_by_brute_force(day, played):
    """Try every keep at every decision, and return the merit of the best finished run."""
    unfinished = [deal(played, day)]
    finished = []
    while unfinished:
        # Runs in the same situation and at the same draw have the same future, so only the best
        # of each such group has to go on.
        groups = {}
        for run in unfinished:
            for keep in EVERY_KEEP:
                next_run = deal(run.keep(keep), day)
                key = next_run.situation, day.layout.play_start(next_run)
                groups.setdefault(key, []).append(next_run)
        best_runs = [max(group, key=run_value) for group in groups.values()]
        finished += [run for run in best_runs if run.finished]
        unfinished = [run for run in best_runs if not run.finished]
    return max(run_value(run) for run in finished)


@pytest.mark.parametrize("seed", with_default_cases(range(1, 7), range(8)))
def test_a_relic_may_depend_on_the_hand_that_clears_the_stage(seed):
    # The seed also picks the layout. Seeds 1 to 6 give each of the six layouts once.
    counters = [(), ("stage",), ("stage", "play")][seed % 3]
    layout = Layout(counters, kept_dice_draw=seed > 3, relics="unknown")
    hands = tuple(random.Random(seed).sample(ys.HANDS, 4))
    rules = RULES.replace(rerolls=1)
    hypothesis = random_day(layout, seed).hypothesis
    game = FakeGame(DayWithRelicsByHand(DATE, rules, hypothesis, hands_that_triple=hands))

    after_first_play = deal(new_run(rules), game.day).confirm()
    for played in (new_run(rules), after_first_play):
        run, stop_reason = game.explore(played)
        assert run_value(run) == best_merit_by_brute_force(game.day, played)
        assert stop_reason is None


@pytest.mark.parametrize("seed", range(12))
def test_the_upper_bound_is_never_below_the_best_run_and_equals_it_once_all_is_seen(seed):
    rng = random.Random(seed)
    layout = Layout(kept_dice_draw=seed % 2 == 1, relics="dice-stream")
    addresses = [Address((), draw) for draw in range(layout.sequence_length(RULES) + 1)]
    dice = {address: rng.randint(1, 6) for address in addresses}
    relics = {address: rng.choice([2, 3]) for address in addresses}

    def partly_seen_day(share_seen):
        def sample(by_address):
            return {key: value for key, value in by_address.items() if rng.random() < share_seen}

        seen = ObservedFaces(sample(dice), sample(relics))
        return NoGuessDay(DATE, RULES, Hypothesis(seen, layout))

    whole_day = partly_seen_day(1)
    start = deal(new_run(RULES), whole_day)
    best = run_value(best_run(whole_day, start))
    assert optimistic_line(whole_day, start).upper_bound == best
    for share_seen in (0.99, 0.9, 0.5):
        assert optimistic_line(partly_seen_day(share_seen), start).upper_bound >= best
    assert optimistic_line(partly_seen_day(0), start).upper_bound > best


class GameThatShowsOnlyTheTotal(FakeGame):
    """Relics show only through the total, so one that no points follow stays unknown."""

    def play(self, choose_keep):
        [run] = super().play(choose_keep)
        steps = list(retrace(run))
        relic_indexes = [
            index for index, (point, _) in enumerate(steps) if point.awaits is Awaits.RELIC
        ]
        if not relic_indexes:
            return [run]
        before_last_relic, last_relic = steps[relic_indexes[-1]]
        if run.total > before_last_relic.total:
            return [run]

        # The same run with the other relic would have looked the same.
        lookalike = before_last_relic.take(3 if last_relic == 2 else 2)
        for point, step in steps[relic_indexes[-1] + 1 :]:
            if point.awaits is Awaits.DICE:
                lookalike = lookalike.roll(step)
            else:
                lookalike = lookalike.keep(step)
        return [run, lookalike]


def test_a_relic_that_a_lost_run_did_not_show_is_looked_at_again():
    # With this seed, the explorer plays a run that scores nothing after its last relic.
    day = random_day(Layout(kept_dice_draw=True, relics="dice-stream"), seed=27)
    assert_finds_and_proves_best_run(GameThatShowsOnlyTheTotal(day), new_run(RULES))


def test_the_search_stops_at_its_limit_of_runs(monkeypatch):
    monkeypatch.setattr(exploring, "MOST_RUNS", 3)
    game = FakeGame(random_day(Layout(relics="dice-stream"), seed=4, rules=ys.load_rules()))
    assert_stops_with_best_run_played(game, 3, StopReason.TOO_MANY_RUNS)


class DaySeededByTheTotal(Day):
    """A day whose dice depend on the run's total, which no layout describes."""

    def throw(self, run):
        rng = random.Random(f"{run.total} {len(run.plays)} {len(run.rolls)}")
        return tuple(rng.randint(1, 6) for _ in run.thrown)


def test_the_search_stops_if_no_layout_fits_the_game():
    day = random_day(Layout(relics="unknown"), seed=5)
    game = FakeGame(DaySeededByTheTotal(DATE, RULES, day.hypothesis, day.given_relics))
    assert_stops_with_best_run_played(game, 20, StopReason.NO_LAYOUT)


def test_a_hypothesis_is_dropped_once_the_game_contradicts_it():
    rules = ys.load_rules()
    day = random_day(Layout(relics="dice-stream"), seed=6, rules=rules)
    first_run = to_observed_run(ys.Record(day.play_with(lambda state: state.dice), DATE))
    game = FakeGame(day, observed_runs=[first_run])

    # The hypothesis is right about that first run, and says that all the other dice are sixes.
    addresses = first_run.addresses(day.layout)
    dice = {Address((), draw): 6 for draw in range(400)}
    dice.update(zip(addresses.dice, first_run.dice, strict=True))
    relics = dict(zip(addresses.relics, first_run.relics, strict=True))
    wrong_hypothesis = replace(day.hypothesis, draw_source=ObservedFaces(dice, relics))

    run, stop_reason = game.explore(hypotheses=[wrong_hypothesis])
    assert run_value(run) == run_value(best_run(day, new_run(rules)))
    assert stop_reason is None


def test_with_the_right_hypothesis_the_first_run_is_the_best_and_the_last():
    game = FakeGame(random_day(Layout(relics="dice-stream"), seed=6))
    run, stop_reason = game.explore(hypotheses=[game.day.hypothesis])
    assert game.runs_played == [run]
    assert stop_reason is None


def test_a_game_that_gives_other_relics_on_another_visit_is_disputed_at_once():
    day = random_day(Layout(relics="unknown"), seed=1)
    explorer = Explorer(DATE, RULES)
    for relics in ((2, 2, 3), (2, 3, 3)):
        explorer.add_run([replace(day, given_relics=relics).play_with(keep_pairs)])
    assert (explorer.visits_dispute.stage, explorer.visits_dispute.roll) == (2, None)
    assert not list(explorer.choose_runs(new_run(RULES)))


CHECKED_GAME = LearntGame(GameClock(), RULES, unchecked=frozenset())


@pytest.mark.parametrize("stop_reason", StopReason)
def test_a_search_that_stopped_short_makes_no_promise(stop_reason):
    assert describe_doubts(stop_reason, CHECKED_GAME, RULES).startswith("A better plan may exist")


def test_a_search_that_finished_under_checked_rules_leaves_no_doubt():
    assert describe_doubts(None, CHECKED_GAME, RULES) == ""
