"""What exact and simulated results share, and the stamp that says where a table came from."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from yacht_sim.base import html
from yacht_sim.base.arrays import Floats
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.version import __version__
from yacht_sim.base.wording import chance_column, figure, joined, odds, percent, plural
from yacht_sim.game.engine import Play, Run
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.rules import Rules, under_rules

if TYPE_CHECKING:
    import pandas as pd

HEADLINE_FIGURES = ("win", "loss", "mean_stages", "mean_score")
STAGE_HEADINGS = ("Stage", "Target", "Clear it", "Lost here")
STAGE_KEY = "'Clear it' and 'Lost here' are shares of all runs, not of those that reach the stage."


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    policy: str
    rules: Rules
    survival: Floats  # for each stage, the share of all runs that clear it
    lost_at_stage: Floats
    mean_score: float

    @property
    def win(self) -> float:
        """The share of runs that clear every stage."""
        return float(self.survival[-1])

    @property
    def loss(self) -> float:
        """The share of runs that are lost. Unlike `1 - win`, it keeps its digits when tiny."""
        return float(self.lost_at_stage.sum()) if self.win > 0.5 else 1 - self.win

    @property
    def mean_stages(self) -> float:
        """How many stages a run clears on average."""
        return float(self.survival.sum())

    @property
    def version(self) -> str:
        """The version of yacht_sim that worked it out."""
        return __version__

    def chance_to_reach(self, goal: Count) -> float:
        """The chance that a run's total, won or lost, is `goal` or more."""
        return goal_chances(self, read_goal(goal))[0]

    def to_frame(self) -> pd.DataFrame:
        """One row a stage. `stage_loss` is the chance of failing it, having reached it."""
        reached = self.survival + self.lost_at_stage
        columns = {
            "policy": self.policy,
            "stage": np.arange(1, self.rules.stages + 1),
            "target": self.rules.targets,
            "survival": self.survival,
            "lost_at_stage": self.lost_at_stage,
            "stage_loss": self.lost_at_stage / np.where(reached, reached, np.nan),
        }
        return tidy(columns, self.rules, policy=self.policy)

    def __repr__(self) -> str:
        return f"<{self.policy} under {self.rules.name}, {_summary(self)}>"

    def _repr_html_(self) -> str:
        return html.table(headline(self), STAGE_HEADINGS, stage_rows(self), STAGE_KEY)


@dataclass(frozen=True, eq=False, repr=False)
class Sampled(Result):
    runs: int
    seed: int


def read_goal(goal: object) -> int:
    return whole(goal, "the goal", 0, MAX_SCORE)


@functools.singledispatch
def goal_chances(result: Result, goal: int) -> tuple[float, float]:
    """The chance of reaching a goal, and of missing it. Each kind of result has its own way."""
    raise NotImplementedError


def headline(result: Result) -> str:
    return f"{result.policy} {under_rules(result.rules.name)}, {_summary(result)}"


def _summary(result: Result) -> str:
    method = "exact"
    if isinstance(result, Sampled):
        method = f"{plural(result.runs, 'run')} with seed {result.seed}"
    loses = "none seen" if isinstance(result, Sampled) and not result.loss else odds(result.loss)
    return (
        f"{method}: wins {percent(result.win, result.loss)}, loses {loses}, "
        f"mean score {figure(result.mean_score)}"
    )


def stage_rows(result: Result) -> list[tuple[object, ...]]:
    """The cells under `STAGE_HEADINGS`."""
    losses = chance_column(result.lost_at_stage)
    if isinstance(result, Sampled):
        losses = [
            text if lost else "none seen"
            for text, lost in zip(losses, result.lost_at_stage, strict=True)
        ]
    rows = zip(
        range(1, result.rules.stages + 1),
        result.rules.targets,
        map(percent, result.survival, result.lost_at_stage.cumsum()),
        losses,
        strict=True,
    )
    return list(rows)


def stamp(rules: Rules, **facts: Any) -> dict[str, Any]:
    """What every result records: its rules, policy, seed and our version, and any other facts."""
    basics = {"rules_name": rules.name, "rules": rules.to_dict(), "policy": None, "seed": None}
    return basics | facts | {"version": __version__}


def tidy(data: Any, rules: Rules, **facts: Any) -> pd.DataFrame:
    """A DataFrame of `data` with the stamp as its `attrs`."""
    import pandas as pd

    frame = pd.DataFrame(data)
    frame.attrs.update(stamp(rules, **facts))
    return frame


def run_frame(run: Run, /, **facts: Any) -> pd.DataFrame:
    """One row for each finished play. Rolls and keeps are text, with `>` between them."""
    names = [field.name for field in fields(Play)]
    columns = {name: [getattr(play, name) for play in run.plays] for name in names}
    for name in ("rolls", "keeps"):
        columns[name] = [
            joined((joined(part, "") or "none" for part in parts), " > ") for parts in columns[name]
        ]
    columns["relic"] = [relic or 0 for relic in columns["relic"]]
    return tidy(columns, run.rules, **facts)


def check_columns(frame: object, columns: Iterable[str], maker: str) -> None:
    """Refuse what is not a table of the kind that `maker` returns."""
    missing = [name for name in columns if name not in getattr(frame, "columns", ())]
    if missing or not len(frame):  # type: ignore[arg-type]
        cause = f"it lacks {joined(missing, ', ')}" if missing else "it is empty"
        raise YachtError(f"this needs a DataFrame from {maker}(), but {cause}.")
