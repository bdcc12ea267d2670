"""A source that has no recipe, and knows only the dice that a player saw.

A recipe would compute the dice from the date. But the game deals everyone the same dice on a date,
so even without one, dice seen in one run can be planned on in another. Other keeps may reach dice
that nobody has seen, and a plan stops there.

Which dice a keep leads to depends on the game's layout: which of its random numbers becomes which
die. So the runs are merged, or pooled, under each layout that fits, and each pool is one hypothesis
of how the game deals.
"""

import datetime as dt
import functools
from dataclasses import dataclass, replace

from yacht_sim.daily.evidence.observed_run import ObservedRun, without_duplicates
from yacht_sim.daily.evidence.pooling import Pool, pool_runs
from yacht_sim.daily.evidence.trust import Assessment, doubt_from_rules
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.sources.known_relics import make_days, stored_relics
from yacht_sim.daily.sources.source import RelicsLike, Source
from yacht_sim.daily.sources.source_data import SourceData, for_date
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules


@dataclass(frozen=True, repr=False)
class ObservedDice(Source):
    data: SourceData

    def explore_date(
        self, date: dt.date, rules: Rules, relics: RelicsLike = None, played: Run | None = None
    ) -> list[Day]:
        hypotheses = self._from_dice_list(date, rules) or self._from_runs(date)
        return make_days(hypotheses, date, rules, relics, stored_relics(self.data, date, rules))

    def explore_run(self, observed: ObservedRun, relics: RelicsLike = None) -> list[Day]:
        """The run in progress is evidence too, so it is pooled with the runs already held."""
        days = super().explore_run(observed, relics)  # raises if it contradicts the dice held
        runs = self.data.runs
        if not runs:
            return days
        has_undated_run = any(run.known_date is None for run in runs)
        added = observed.without_date() if has_undated_run else observed
        pooled = ObservedDice(replace(self.data, runs=without_duplicates([*runs, added])))
        # Call the base class's method on `pooled`, because this override would recurse for ever.
        return super(ObservedDice, pooled).explore_run(observed, relics)

    def assess(self, days: list[Day]) -> Assessment:
        day = days[0]
        origin = day.hypothesis.draw_source.describe_origin(day.layout)
        doubt = doubt_from_rules(self.rules, day.rules)
        return Assessment(days, origin, doubt=doubt, source=self.name)

    def why_incomplete(self, date: dt.date) -> str:
        has_run = any(run.applies_to(date) for run in self.data.runs)
        if not (has_run or for_date(self.data.dice_lists, date)):
            raise self.data.unknown_date_error(date)
        return f"{date} has only recorded dice, which may run out. Use a recipe."

    def _from_dice_list(self, date: dt.date, rules: Rules) -> list[Hypothesis]:
        listed = for_date(self.data.dice_lists, date)
        if not listed:
            return []
        # A list of dice has no partial keeps to rule a layout out, so all remain alternatives.
        run = ObservedRun(date, rules, listed[0].draw_source.dice_seen())
        return listed + [pooled.hypothesis(date) for pooled in pool_runs([run])]

    def _from_runs(self, date: dt.date) -> list[Hypothesis]:
        run_dates = {run.date for run in self.data.runs if run.applies_to(date)}
        if not run_dates:
            raise self.data.unknown_date_error(date)
        run_date = date if date in run_dates else run_dates.pop()
        return [pooled.hypothesis(run_date) for pooled in self._pools]

    @functools.cached_property
    def _pools(self) -> list[Pool]:
        """Runs of every date are pooled, because they all say something about the layout."""
        return pool_runs(self.data.runs)
