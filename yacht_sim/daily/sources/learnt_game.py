"""Learning what holds for every date of a saved game: its clock, its rules and how it deals.

A saved game is a copy of the game's page, which is played in a browser. It is learnt once, always
on the same few dates, so that a file which works on one day works on the next.
"""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from yacht_sim.base.dates import noon_of
from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.daily.browser.discovery import SOME_MINUTES
from yacht_sim.daily.browser.exploring import Explorer
from yacht_sim.daily.browser.hours import discover_clock
from yacht_sim.daily.browser.judge import GameDiffersError
from yacht_sim.daily.browser.keeps import Keeps, repeat_keeps, reroll_all
from yacht_sim.daily.browser.opener import NEEDS_MISSING_REPLY, PartNotFoundError
from yacht_sim.daily.browser.player import Player
from yacht_sim.daily.browser.rule_checks import (
    ALL_CHECKS,
    HAND_CHECKS,
    LOSS,
    CheckingKeeps,
    is_worth_another_date,
)
from yacht_sim.daily.evidence.check import check_runs
from yacht_sim.daily.evidence.observed_run import ObservedRun, without_duplicates
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.daily.sources.source_file import read_source_table, source_table
from yacht_sim.game.engine import Run, new_run
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import load_rules

# Two days in a row show any text that the game adds to the date. The third, with two digits in its
# month and its day, shows how the game spells a date.
_LEARNING_DATES = (dt.date(2027, 1, 5), dt.date(2027, 1, 6), dt.date(2027, 11, 23))
# These are played too, one at a time, while some rule is unchecked. Not every date has a Yacht.
_SPARE_DATES = tuple(dt.date(2027, 3, day) for day in range(11, 17))
_MOST_FAILED_DATES = 2
_MOST_CHANGES_OF_RULES = 5


@dataclass(frozen=True)
class LearntGame:
    clock: GameClock | None  # None if the hour at which its day turns was not found
    rules: Rules | None = None  # None if no setting that was tried fits
    unchecked: frozenset[str] = ALL_CHECKS  # those of `rule_checks` that no run has passed
    repeats: bool = True  # whether the same keeps always met the same dice and relics
    layout_names: tuple[str, ...] = ()  # the layouts that may be the game's; empty if any may
    # Whether the seed search can find how the game computes its dice, and what it found that holds
    # for every date. Knowing that, a date takes two runs: the best plan, and the same again.
    search_succeeds: bool = False
    hypotheses: tuple[Hypothesis, ...] = field(default=(), repr=False)
    # The rules from which learning has started so far. Starting from them again would not help.
    first_guesses: tuple[Rules, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        data = SourceData(hypotheses=self.hypotheses)
        return vars(self) | {
            "clock": self.clock.to_dict() if self.clock else None,
            "rules": self.rules.to_dict() if self.rules else None,
            "first_guesses": [rules.to_dict() for rules in self.first_guesses],
            "unchecked": sorted(self.unchecked),
            "hypotheses": source_table(data) if self.hypotheses else None,
        }

    @classmethod
    def from_dict(cls, table: dict[str, Any]) -> "LearntGame":
        hypotheses = table["hypotheses"]
        return cls(
            clock=GameClock.from_dict(table["clock"]) if table["clock"] else None,
            rules=load_rules(table["rules"]) if table["rules"] else None,
            unchecked=frozenset(table["unchecked"]),
            first_guesses=tuple(map(load_rules, table["first_guesses"])),
            repeats=table["repeats"],
            layout_names=tuple(table["layout_names"]),
            search_succeeds=table["search_succeeds"],
            hypotheses=read_source_table(hypotheses).hypotheses if hypotheses else (),
        )


def learn_game(
    player: Player, path: PathLike, first_guess: Rules, show: Callable[[str], None]
) -> LearntGame:
    """Play the game in the file at `path` until it is known. `show` is told of each step."""
    show("Learning the saved game, which is done only once: its dice and buttons")
    rules = first_guess.replace(rerolls=player.explore_page().rerolls)
    show("Learning the saved game: the hour at which its day turns")
    learnt = LearntGame(_explore_clock(player))

    for _ in range(_MOST_CHANGES_OF_RULES):
        try:
            learnt, runs = _check_rules(player, learnt.clock, rules, show)
        except GameDiffersError as error:
            if error.game_rules is None:
                break
            rules = error.game_rules
        else:
            if not learnt.repeats:
                return learnt
            show("Learning the saved game: how it computes its dice")
            hypotheses = search_for_recipe(runs, path)
            for_every_date = tuple(each for each in hypotheses if each.date is None)
            return replace(learnt, search_succeeds=bool(hypotheses), hypotheses=for_every_date)
    return learnt


def search_for_recipe(runs: Sequence[ObservedRun], path: PathLike) -> tuple[Hypothesis, ...]:
    """Return the hypotheses of how the game computes its dice that fit these runs exactly."""
    # Imported here because a known game needs no search, and its kernels are slow to load.
    from yacht_sim.daily.seed_search.find_recipes import find_recipes
    from yacht_sim.daily.seed_search.page import read_page
    from yacht_sim.daily.seed_search.search import LIKELY_STATES

    try:
        result = find_recipes(without_duplicates(runs), read_page(path), LIKELY_STATES, strict=True)
    except YachtError:
        return ()  # A recipe only saves time, so the game is played without one.
    # These runs were read by machine, so a recipe that needs a typing mistake is wrong.
    checks = check_runs(result.hypotheses, result.runs)
    if any(check.wrong_dice or check.wrong_relics for check in checks):
        return ()
    return result.hypotheses


def _explore_clock(player: Player) -> GameClock | None:
    try:
        return discover_clock(player.read_first_rolls)
    except PartNotFoundError:  # Some roll could not be read, so try the same times a week later.
        return discover_clock(
            lambda moment: player.read_first_rolls(moment + dt.timedelta(weeks=1))
        )


def _check_rules(
    player: Player, clock: GameClock | None, rules: Rules, show: Callable[[str], None]
) -> tuple[LearntGame, list[ObservedRun]]:
    """Play runs that put each rule to the test, and return what they showed, with the runs."""
    learnt = LearntGame(clock, rules)
    clock = clock or GameClock()
    runs: list[ObservedRun] = []
    failed_dates = 0
    run_to_repeat = None
    for number, date in enumerate(_LEARNING_DATES + _SPARE_DATES):
        has_enough_dates = number - failed_dates >= len(_LEARNING_DATES)
        if has_enough_dates and not is_worth_another_date(learnt.unchecked):
            break
        show(f"Learning the saved game: its rules, by playing {date}")
        noon = noon_of(date, clock.zone or "UTC")
        explorer = Explorer(clock.day_at(noon).date, rules, layout_names=learnt.layout_names)
        try:
            unchecked = _check_on_date(player, noon, explorer, learnt.unchecked)
        except PartNotFoundError:
            failed_dates += 1
            if failed_dates > _MOST_FAILED_DATES:
                raise
            continue
        runs += explorer.observed_runs
        repeats = learnt.repeats and not explorer.visits_dispute
        learnt = replace(
            learnt, unchecked=unchecked, repeats=repeats, layout_names=explorer.layout_names
        )
        if best_run := explorer.best_run(new_run(rules)):
            run_to_repeat = noon, best_run

    if run_to_repeat and learnt.repeats:
        learnt = replace(learnt, repeats=_check_second_visit(player, *run_to_repeat))
    return learnt, runs


def _check_on_date(
    player: Player, moment: dt.datetime, explorer: Explorer, unchecked: frozenset[str]
) -> frozenset[str]:
    """Play up to four runs, adding them to `explorer`, and return what is still unchecked."""
    start = new_run(explorer.rules)

    def play(keeps: Keeps) -> frozenset[str]:
        played = player.play(moment, explorer.rules, keeps)
        explorer.add_run(played.possible_runs)
        return unchecked - played.checks

    # The first run shows the most dice. The second keeps some, which shows how they are laid out.
    unchecked = play(reroll_all)
    unchecked = play(CheckingKeeps(explorer.days(start), unchecked))
    if unchecked & HAND_CHECKS:
        unchecked = play(CheckingKeeps(explorer.days(start), unchecked))
    if LOSS in unchecked:
        unchecked = play(CheckingKeeps(explorer.days(start), unchecked, aims_to_lose=True))
    return unchecked


def _check_second_visit(player: Player, moment: dt.datetime, run: Run) -> bool:
    """Play a run again, and return whether it comes out the same."""
    again = player.play(moment + SOME_MINUTES, run.rules, repeat_keeps(run))
    if run not in again.possible_runs:
        return False
    if player.has_lacked_replies:
        # An unrecorded request may be for a ranking, which changes nothing. But if the run changes
        # when it gets the reply to a similar one, the game has been making do without its dice.
        again = player.play(moment, run.rules, repeat_keeps(run), use_stand_ins=True)
        if run not in again.possible_runs:
            raise SavedGameError(NEEDS_MISSING_REPLY)
    return True
