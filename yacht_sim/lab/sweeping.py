"""Exact results over a grid of rule settings."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.names import choose, settings
from yacht_sim.base.numbers import Count, listed
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import joined
from yacht_sim.game.rules import Rules, flat_settings, with_settings
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import Policy
from yacht_sim.strategy.exact import evaluate
from yacht_sim.strategy.policies import PoliciesLike, check_fit, load_policies
from yacht_sim.strategy.results import HEADLINE_FIGURES, tidy
from yacht_sim.strategy.runmap import map_run

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS = 100_000

_USUAL = flat_settings(Rules())
SWEEP_SETTINGS = (*_USUAL, "target_scale")
LIST_SETTINGS = tuple(key for key, value in _USUAL.items() if isinstance(value, tuple))


def sweep(
    grid: Mapping[str, Iterable[Any]],
    policies: PoliciesLike = "optimal",
    rules: RulesLike = None,
    *,
    workers: Count | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row for each policy at each point of `grid`, as `{"plays": [2, 3], "scores.yacht": ...}`.

    Besides the settings of a rules file, `target_scale` multiplies every target.
    """
    rules, named, threads = (
        load_rules(rules),
        load_policies(policies),
        count_workers(workers, executor),
    )
    axes = {
        key: listed(values, f"the values of {key}")
        for key, values in settings(grid, SWEEP_SETTINGS, "setting").items()
    }
    size = math.prod(map(len, axes.values())) if axes else 0
    _check_size(size)
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    variants = [_variant(rules, point, named) for point in points]
    work = partial(_evaluate_all, named)
    found = [work(variants[0])]  # any compiling happens here, on the thread that Ctrl-C reaches
    with progress("Sweeping", size) as advance:
        for results in run_jobs(work, variants[1:], threads, executor):
            found.append(results)
            advance(1)
    rows = [
        {key: _cell(variant, key, value) for key, value in point.items()} | result
        for point, variant, results in zip(points, variants, found, strict=True)
        for result in results
    ]
    return tidy(rows, rules, policy=list(named), settings=list(axes))


def read_grid(typed: Iterable[str]) -> dict[str, list[str]]:
    """A grid from text: `plays=2,3,4`, `plays=2..4`, or for lists `targets=2,4/3,6`."""
    grid: dict[str, list[str]] = {}
    for text in typed:
        name, equals, values = text.partition("=")
        if not equals:
            raise YachtError(f"{text!r} is not SETTING=VALUES, as plays=2,3,4 is.")
        key = choose(name, SWEEP_SETTINGS, "setting")
        if key in grid:
            raise YachtError(f"the setting '{key}' is given twice. List its values once.")
        if span := re.fullmatch(r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*", values):
            numbers = range(int(span[1]), int(span[2]) + 1)
            _check_size(len(numbers))
            grid[key] = list(map(str, numbers))
        else:
            grid[key] = values.split("/") if key in LIST_SETTINGS else listed(values, key)
    return grid


def _check_size(points: int) -> None:
    if not 1 <= points <= MAX_POINTS:
        raise YachtError(
            f"the grid has {points:,} points. Give 1 to {MAX_POINTS:,}, as in plays=2,3,4."
        )


def _variant(rules: Rules, point: dict[str, Any], policies: dict[str, Policy]) -> Rules:
    """The rules at one point of the grid, with everything that could be refused, refused now."""
    changes = dict(point)
    with located("at " + joined((f"{key}={value}" for key, value in point.items()), ", ")):
        scale = _scale(changes.pop("target_scale", 1))
        variant = with_settings(rules, changes)
        if scale != 1:
            targets = [max(1, math.floor(target * scale + 0.5)) for target in variant.targets]
            variant = variant.replace(targets=targets)
        check_fit(policies, variant)
        map_run(variant)
    return variant


def _scale(value: object) -> float:
    try:
        scale = float(str(value))
    except ValueError:
        scale = math.nan
    if not 0 < scale <= 1e15:
        raise YachtError(f"target_scale must be a number above 0, such as 1.5, not {value!r}.")
    return scale


def _cell(variant: Rules, key: str, given: object) -> object:
    if key == "target_scale":
        return _scale(given)
    value = flat_settings(variant)[key]
    return joined(value, ",") if key in LIST_SETTINGS else value


def _evaluate_all(policies: dict[str, Policy], rules: Rules) -> list[dict[str, object]]:
    results = {name: evaluate(policy, rules) for name, policy in policies.items()}
    return [
        {"policy": name} | {figure: getattr(exact, figure) for figure in HEADLINE_FIGURES}
        for name, exact in results.items()
    ]
