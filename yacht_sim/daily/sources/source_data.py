"""Everything that a source file holds: recipes, observed dice, and the result of a calibration.

A recipe is a guess at how the game computes random numbers from the date, and a calibration is a
search for recipes that fit the observed runs. A `Hypothesis` joins a recipe, or a plain list of
dice, to a layout, which says which number becomes which die or relic.
"""

import datetime as dt
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import join_items
from yacht_sim.daily.evidence.check import Check, check_runs, first_by_date
from yacht_sim.daily.evidence.observed_run import ObservedRun, dice_to_observed_run
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import play_width
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import load_rules


@dataclass(frozen=True)
class SourceData:
    """Wherever a date is None, in a hypothesis or as a key, it means every date."""

    # The recipes or functions that deal the dice. For each date the likeliest comes first.
    hypotheses: tuple[Hypothesis, ...] = ()
    # Dice that the user listed for a date, in the order of the game's stream.
    dice_lists: tuple[Hypothesis, ...] = ()
    runs: tuple[ObservedRun, ...] = ()
    relics: Mapping[dt.date | None, tuple[int, ...]] = field(default_factory=dict)
    rules: Rules | None = None  # under which the runs were seen
    built_in: bool = False
    # When the game's day turns, if that is known not to be at the player's midnight. The dates
    # here are then the game's own.
    clock: GameClock | None = None
    name: str = field(default="", compare=False)  # of the file or function that it was read from

    # These three are set by a calibration. `Source` describes them.
    calibrated_on: tuple[dt.date, ...] = ()
    coincidence: float | None = None
    assumed: tuple[str, ...] = ()

    # Saving adds to a file, so it must know which runs not to bring back: those that the user
    # dropped from this data, and those that someone dropped from a file after it was read.
    dropped: tuple[ObservedRun, ...] = field(default=(), compare=False)
    runs_by_file: Mapping[Path, tuple[ObservedRun, ...]] = field(
        default_factory=dict, compare=False
    )

    @functools.cached_property
    def stand_in_runs(self) -> tuple[ObservedRun, ...]:
        """A made-up run for each date that was calibrated on, but whose real run is not stored.

        The recipe is known to fit that date, so the first play that it deals stands in for the dice
        that were seen. A later calibration then has to explain that date too.
        """
        rules = load_rules(self.rules)
        first = first_by_date(self.hypotheses)
        stand_ins = []
        for date in sorted(set(self.calibrated_on) - {run.date for run in self.runs}):
            if hypothesis := first.get(date) or first.get(None):
                streams = hypothesis.layout.streams(rules, 1, play_width(rules))
                dice = hypothesis.draw_source.stream_faces(date, streams)
                stand_ins.append(ObservedRun(date, rules, dice))
        return tuple(stand_ins)

    @property
    def evidence(self) -> tuple[ObservedRun, ...]:
        """Every run that a hypothesis has to deal."""
        return self.runs + self.stand_in_runs

    @functools.cached_property
    def checks(self) -> list[Check]:
        """The evidence, checked against the likeliest hypothesis for each run's date."""
        dated_lists = [listed for listed in self.dice_lists if listed.date]
        return check_runs([*self.hypotheses, *dated_lists], self.evidence)

    @property
    def faulty_runs(self) -> list[ObservedRun]:
        """The runs with a die, a relic or a date that the likeliest hypothesis contradicts."""
        return [result.run for result in self.checks if not result.exact]

    def dice_lists_as_runs(self, rules: Rules) -> list[ObservedRun]:
        return [
            replace(
                dice_to_observed_run(listed.draw_source.dice_seen(), listed.date, rules),
                relics=self.relics.get(listed.date, ()),
            )
            for listed in self.dice_lists
        ]

    def unknown_date_error(self, date: dt.date) -> YachtError:
        dates = {hypothesis.date for hypothesis in self.hypotheses + self.dice_lists}
        dates |= {run.known_date for run in self.runs}
        known = join_items(sorted(known for known in dates if known), ", ")
        return YachtError(
            f"this dice source knows only {known}, not {date}. Choose that date, or calibrate "
            "with dice from two days to get every date."
        )

    def describe(self) -> str:
        run_dates = {run.date for run in self.runs if run.known_date}
        if dates := self.calibrated_on or sorted(run_dates):
            return f"dice source, from dice seen on {join_items(dates, ', ')}"
        return "dice source"


def for_date(hypotheses: Sequence[Hypothesis], date: dt.date) -> list[Hypothesis]:
    """Return the hypotheses for `date` itself or, if it has none, those for every date."""
    dated = [hypothesis for hypothesis in hypotheses if hypothesis.date == date]
    return dated or [hypothesis for hypothesis in hypotheses if hypothesis.date is None]
