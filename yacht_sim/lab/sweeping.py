"""Exact results over a grid of rule settings and of a policy's own parameters."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.names import fold, settings
from yacht_sim.base.numbers import Count, listed
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import joined
from yacht_sim.game.policy import Policy, with_values
from yacht_sim.game.rules import Rules, flat_settings, with_settings
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.lab.families import PREFIX, member, parameters, read_value
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import evaluate
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.policies import PoliciesLike, check_fit, load_policies
from yacht_sim.strategy.results import HEADLINE_FIGURES, tidy
from yacht_sim.strategy.runmap import map_run

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS = 100_000

_COLUMNS = (*HEADLINE_FIGURES, "policy", "chance", "family", "rank")
_USUAL = flat_settings(Rules())
SWEEP_SETTINGS = (*_USUAL, "target_scale")
LIST_SETTINGS = tuple(key for key, value in _USUAL.items() if isinstance(value, tuple))


class _SweepJob(NamedTuple):
    rules: Rules
    family: str
    values: dict[str, Any]  # of its parameters


def sweep(
    grid: Mapping[str, Iterable[Any]],
    policies: PoliciesLike = "optimal",
    rules: RulesLike = None,
    *,
    workers: Count | None = None,
    executor: Executor | None = None,
    objective: str | None = None,
) -> pd.DataFrame:
    """Evaluate policies exactly at every point of a grid.

    Args:
        grid: The values for each key. A key is a setting of a rules file, such as `scores.yacht`;
            `target_scale`, which multiplies every target; or a parameter of a policy.
        policies: One policy, several, or a dict of them by name.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is that of `compare` under `rules`, at every point of the grid.

    Returns:
        A DataFrame with a row for each point and policy. If a parameter is swept, rows also have
        their `family`, and a `rank` by the objective among those with the same rules.

    >>> import yacht_sim as ys
    >>> ys.sweep({"plays": [3, 4]}, rules="no-relics")["win"].round(2).tolist()
    [0.32, 0.83]
    """
    rules, named = load_rules(rules), load_policies(policies)
    threads, own = count_workers(workers, executor), _own_keys(named)
    axes = {
        key: listed(values, f"the values of {key}")
        for key, values in settings(grid, (*SWEEP_SETTINGS, *own), "setting").items()
    }
    _check_size(math.prod(map(len, axes.values())) if axes else 0)
    rows, jobs, job_of = [], dict[Hashable, _SweepJob](), list[Hashable]()
    for picks in product(*(range(len(values)) for values in axes.values())):
        point = {key: axes[key][pick] for key, pick in zip(axes, picks, strict=True)}
        variant = _variant(rules, {k: v for k, v in point.items() if k not in own}, named)
        cells = {k: v if k in own else _cell(variant, k, v) for k, v in point.items()}
        for family in named:
            mine = [key for key in axes if family in own.get(key, ())]
            job = variant, family, *(n for key, n in zip(axes, picks, strict=True) if key in mine)
            jobs[job] = _SweepJob(
                variant, family, {key.removeprefix(PREFIX): point[key] for key in mine}
            )
            rows.append(cells | {"policy": with_values(family, (), jobs[job].values)})
            job_of.append(job)
    aim = choose_objective(objective, rules)
    work, (first, *rest) = partial(_evaluate, named, aim), jobs.values()
    found = [work(first)]  # any compiling happens here, on the thread that Ctrl-C reaches
    with progress("Sweeping", len(jobs)) as advance:
        for result in run_jobs(work, rest, threads, executor):
            found.append(result)
            advance(1)
    results, swept = dict(zip(jobs, found, strict=True)), [key for key in axes if key in own]
    ranks = _ranks(jobs, {job: place for job, (_, place) in results.items()})
    for row, key in zip(rows, job_of, strict=True):
        row |= results[key][0] | ({"family": jobs[key].family, "rank": ranks[key]} if swept else {})
    facts = {"settings": list(axes), "parameters": swept, "objective": aim.name}
    frame = tidy(rows, rules, policy=list(named), **facts)
    for key in axes:
        if frame[key].hasnans:  # or 1 and None would become 1.0 and NaN
            frame[key] = frame[key].convert_dtypes()
    return frame


def as_typed(settings: pd.Series[Any]) -> list[str]:
    """A swept column as it would be written in a grid."""
    return [str(value) for value in settings.astype(object).where(settings.notna(), "none")]


def read_grid(typed: Iterable[str]) -> dict[str, list[Any]]:
    """A grid from text: `plays=2,3,4`, `plays=2..4`, or for lists `targets=2,4/3,6`."""
    grid: dict[str, list[Any]] = {}
    for text in typed:
        name, equals, values = text.partition("=")
        if not equals:
            raise YachtError(f"{text!r} is not SETTING=VALUES, as plays=2,3,4 is.")
        key = next((key for key in SWEEP_SETTINGS if fold(key) == fold(name)), name.strip())
        if key in grid:
            raise YachtError(f"the setting '{key}' is given twice. List its values once.")
        if span := re.fullmatch(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*", values):
            numbers = range(int(span[1]), int(span[2]) + 1)
            _check_size(len(numbers))
            words = list(map(str, numbers))
        else:
            words = values.split("/") if key in LIST_SETTINGS else listed(values, key)
        grid[key] = words if key in SWEEP_SETTINGS else list(map(read_value, words))
    return grid


def _own_keys(policies: Mapping[str, Policy]) -> dict[str, list[str]]:
    """The key of each of the policies' own parameters, and the policies that have it."""
    own: dict[str, list[str]] = {}
    taken = set(map(fold, (*SWEEP_SETTINGS, *_COLUMNS)))
    for name, policy in policies.items():
        for parameter in parameters(policy):
            own.setdefault(PREFIX * (fold(parameter) in taken) + parameter, []).append(name)
    return own


def _ranks(
    jobs: Mapping[Hashable, _SweepJob], places: Mapping[Hashable, tuple[float, ...]]
) -> dict[Hashable, int]:
    """From 1 under each set of rules. Equals share a rank."""
    rivals = defaultdict(list)
    for key in sorted(jobs, key=places.__getitem__):
        rivals[jobs[key].rules].append(places[key])
    return {key: 1 + bisect_left(rivals[job.rules], places[key]) for key, job in jobs.items()}


def _check_size(points: int) -> None:
    if not 1 <= points <= MAX_POINTS:
        raise YachtError(
            f"the grid has {points:,} points. Give 1 to {MAX_POINTS:,}, as in plays=2,3,4."
        )


def _variant(rules: Rules, point: dict[str, Any], policies: dict[str, Policy]) -> Rules:
    """The rules at one point of the grid, with everything that could be refused, refused now."""
    changes = dict(point)
    where = joined((f"{key}={value}" for key, value in point.items()), ", ")
    with located(f"at {where or rules.name}"):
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
    return int(scale) if scale.is_integer() else scale


def _cell(variant: Rules, key: str, given: object) -> object:
    if key == "target_scale":
        return _scale(given)
    value = flat_settings(variant)[key]
    return joined(value, ",") if key in LIST_SETTINGS else value


def _evaluate(
    policies: dict[str, Policy], objective: Objective, job: _SweepJob
) -> tuple[dict[str, float], tuple[float, ...]]:
    exact = evaluate(member(policies[job.family], job.values), job.rules)
    figures = {figure: getattr(exact, figure) for figure in HEADLINE_FIGURES}
    return figures | {objective.column: objective.value(exact)}, objective.place(exact)
