"""The base class of exact and simulated results, and the words that present one.

`Result` holds what both kinds have in common: the chance of surviving each stage, and the mean
score. The functions below it word those figures.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base import html
from yacht_sim.base.arrays import Floats
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.version import __version__
from yacht_sim.base.wording import (
    format_chance_column,
    format_count,
    format_number,
    format_odds,
    format_percent,
)
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules, under_rules

if TYPE_CHECKING:
    import pandas as pd

HEADLINE_FIGURES = ("win", "loss", "mean_stages", "mean_score")
STAGE_HEADINGS = ("Stage", "Target", "Clear it", "Lost here")
STAGE_LEGEND = (
    "'Clear it' and 'Lost here' are shares of all runs, not of those that reach the stage."
)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """How the runs of one policy turn out under one set of rules."""

    policy: str
    rules: Rules
    survival: Floats  # for each stage, the share of all runs that clear it
    lost_at_stage: Floats  # for each stage, the share of all runs that are lost there
    mean_score: float

    @property
    def win(self) -> float:
        """The share of runs that clear every stage."""
        return float(self.survival[-1])

    @property
    def loss(self) -> float:
        """The share of runs that are lost. Unlike `1 - win`, it stays precise when tiny."""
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
        """Return the chance that a run's total, won or lost, is `goal` or more."""
        reached, _ = goal_chances(self, read_goal(goal))
        return reached

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each stage. `stage_loss` is the chance of failing it once reached."""
        reached = self.survival + self.lost_at_stage
        columns = {
            "policy": self.policy,
            "stage": np.arange(1, self.rules.stages + 1),
            "target": self.rules.targets,
            "survival": self.survival,
            "lost_at_stage": self.lost_at_stage,
            "stage_loss": self.lost_at_stage / np.where(reached > 0, reached, np.nan),
        }
        return make_result_frame(columns, self.rules, policy=self.policy)

    def __repr__(self) -> str:
        return f"<{self.policy} under {self.rules.name}, {_summary_text(self)}>"

    def _repr_html_(self) -> str:
        return html.table(headline(self), STAGE_HEADINGS, stage_rows(self), STAGE_LEGEND)


@dataclass(frozen=True, eq=False, repr=False)
class SampledResult(Result):
    """A result that was estimated by simulating some runs."""

    runs: int
    seed: int


def read_goal(goal: object) -> int:
    """Return a goal total that a user gave, such as 10000 or "10k", as a checked integer."""
    return to_whole_number(goal, "the goal", 0, MAX_SCORE)


@functools.singledispatch
def goal_chances(result: Result, goal: int) -> tuple[float, float]:
    """Return the chance of reaching a goal total, and the chance of missing it.

    Each subclass of `Result` registers its own implementation.
    """
    raise NotImplementedError


def headline(result: Result) -> str:
    """Return one line with the policy, the rules and the main figures."""
    return f"{result.policy} {under_rules(result.rules.name)}, {_summary_text(result)}"


def _summary_text(result: Result) -> str:
    method = "exact"
    loss_text = format_odds(result.loss)
    if isinstance(result, SampledResult):
        method = f"{format_count(result.runs, 'run')} with seed {result.seed}"
        if not result.loss:
            loss_text = "none seen"  # A sample cannot show that the chance is 0.
    return (
        f"{method}: wins {format_percent(result.win, result.loss)}, loses {loss_text}, "
        f"mean score {format_number(result.mean_score)}"
    )


def stage_rows(result: Result) -> list[tuple[object, ...]]:
    """Return a row for each stage, with the cells that go under `STAGE_HEADINGS`."""
    loss_texts = format_chance_column(result.lost_at_stage)
    if isinstance(result, SampledResult):
        loss_texts = [
            text if share_lost else "none seen"
            for text, share_lost in zip(loss_texts, result.lost_at_stage, strict=True)
        ]
    stages = range(1, result.rules.stages + 1)
    survival_texts = map(format_percent, result.survival, result.lost_at_stage.cumsum())
    return list(zip(stages, result.rules.targets, survival_texts, loss_texts, strict=True))
