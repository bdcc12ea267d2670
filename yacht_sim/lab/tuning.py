"""Rising targets that give a wanted win rate or survival curve."""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from yacht_sim.base import html
from yacht_sim.base.arrays import Floats, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.numbers import listed, share
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import joined, percent
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules, save_rules
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.policies import PolicyLike, load_policy
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.table import Table

if TYPE_CHECKING:
    import pandas as pd

Targets: TypeAlias = tuple[int, ...]

_CLOSE_ENOUGH = 0.002  # of the wanted win rate or loss rate, whichever is smaller
_FAR = 0.02
_MOST_NUDGES = 100
_MOST_STAGES_FOR_PAIRS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The nearest rules found. Whole-number targets cannot give every rate: see `miss`."""

    rules: Rules
    exact: Exact
    wanted: Floats  # survival by stage
    miss: float  # in the win rate or, for a curve, at its furthest stage

    def save(self, path: PathLike) -> None:
        """Write the rules file."""
        save_rules(self.rules, path)

    def to_frame(self) -> pd.DataFrame:
        columns = {
            "stage": np.arange(1, self.rules.stages + 1),
            "target": self.rules.targets,
            "wanted": self.wanted,
            "survival": self.exact.survival,
        }
        return tidy(columns, self.rules, policy=self.exact.policy, miss=self.miss)

    def __repr__(self) -> str:
        return f"<{tuning_summary(self)}>"

    def _repr_html_(self) -> str:
        return html.table(tuning_summary(self), TUNING_HEADINGS, tuning_rows(self))


TUNING_HEADINGS = ("Stage", "Target", "Wanted", "Survive")


def tune(
    win: float | str | None = None,
    policy: PolicyLike = "optimal",
    rules: RulesLike = None,
    *,
    survival: Iterable[float] | str | None = None,
) -> Tuning:
    """Find targets for a `win` rate, or for a `survival` curve, which sets the number of stages.

    For a win rate, the risk is spread so that each stage is harder than the last.
    """
    rules, policy = load_rules(rules), load_policy(policy)
    if isinstance(policy, Table):
        raise YachtError("a table suits one set of targets. Pass the function, or a name.")
    wanted = _wanted(win, survival, rules.stages)
    map_run(rules.replace(targets=range(1, len(wanted) + 1)))
    judge = functools.cache(
        lambda targets: evaluate(policy, rules.replace(targets=targets)).survival
    )
    judged = slice(-1 if survival is None else 0, None)

    def misses(targets: Targets) -> Floats:
        errors: Floats = abs(judge(targets) - wanted)[judged]
        return errors

    with progress("Tuning", len(wanted) + 1) as advance:
        targets: Targets = ()
        for goal in wanted:
            targets += (_next_target(targets, goal, judge),)
            advance(1)
        enough = _CLOSE_ENOUGH * min(wanted[-1], 1 - wanted[-1])
        for _ in range(_MOST_NUDGES):
            if misses(targets).max() <= enough:
                break
            nearby = [targets, *_nudged(targets, pairs=survival is None)]
            nearest = min(nearby, key=lambda option: float((misses(option) ** 2).sum()))
            if nearest == targets:
                break
            targets = nearest
    tuned = rules.replace(targets=targets)
    return Tuning(tuned, evaluate(policy, tuned), frozen(wanted), float(misses(targets).max()))


def tuning_summary(tuning: Tuning) -> str:
    exact = tuning.exact
    text = (
        f"With targets {joined(tuning.rules.targets, ', ')}, {exact.policy} wins "
        f"{percent(exact.win, exact.loss)}; the miss is {100 * tuning.miss:.2f} percentage points."
    )
    far = " No rising whole targets were found that come nearer; try other plays or scores."
    return text + far * (tuning.miss > _FAR)


def tuning_rows(tuning: Tuning) -> list[tuple[str, ...]]:
    stages = zip(tuning.rules.targets, tuning.wanted, tuning.exact.survival, strict=True)
    return [
        (str(stage), f"{target:,}", percent(wanted), percent(got))
        for stage, (target, wanted, got) in enumerate(stages, 1)
    ]


def _wanted(win: object, survival: object, stages: int) -> Floats:
    if (win is None) == (survival is None):
        raise YachtError("give either a win rate, such as 25%, or a survival curve.")
    if survival is None:
        rate = share(win, "the win rate")
        if not 0 < rate < 1:
            raise YachtError(f"the win rate must lie between 0 and 1, as 25% does, not {win}.")
        risk = np.cumsum(np.arange(1, stages + 1) ** 2)
        return np.asarray(rate ** (risk / risk[-1]), np.float64)
    curve = np.array([share(value, "each survival") for value in listed(survival, "survival")])
    if not len(curve) or (np.diff(curve) > 0).any():
        raise YachtError("a survival curve never rises. Give one share a stage, as 0.9, 0.7, 0.4.")
    return curve


def _next_target(earlier: Targets, goal: float, judge: Callable[[Targets], Floats]) -> int:
    """The target, above the last, whose survival is nearest `goal`: doubling, then halving."""
    least = earlier[-1] + 1 if earlier else 1

    def survival(target: int) -> float:
        return float(judge((*earlier, target))[-1])

    def too_hard(target: int) -> bool:
        return survival(target) <= goal

    step = 1
    while not too_hard(least + step - 1):
        step *= 2
    span = range(least + step // 2, least + step)
    first = span[bisect.bisect_left(span, True, key=too_hard)]
    return min(max(first - 1, least), first, key=lambda target: abs(survival(target) - goal))


def _nudged(targets: Targets, *, pairs: bool) -> Iterator[Targets]:
    """Rising targets nearby: one moved, pushing its neighbours, or one up and another down."""

    def moved(start: Targets, stage: int, sign: int) -> Targets:
        new = start[stage] + sign * max(1, start[stage] // 50)
        below = [min(target, new - (stage - n)) for n, target in enumerate(start[:stage])]
        above = [max(target, new + n) for n, target in enumerate(start[stage + 1 :], 1)]
        return (*below, new, *above)

    stages = range(len(targets))
    options = [moved(targets, stage, sign) for stage in stages for sign in (-1, 1)]
    if pairs:
        late = stages[-_MOST_STAGES_FOR_PAIRS:]
        options += [moved(moved(targets, up, 1), down, -1) for up, down in permutations(late, 2)]
    return (option for option in options if option[0] >= 1)
