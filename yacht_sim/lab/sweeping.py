"""Evaluates policies exactly at every point of a grid of settings.

A grid maps keys to lists of values, as in `{"plays": [3, 4], "enough": [4, 5, 6]}`, and a point
takes one value for each key. A key is a setting of the rules, or else a parameter of a policy, as
`enough` is of `def settle(state, enough=5)`. The results call such a policy a family, since each
choice of its parameters makes a policy of its own.
"""

from __future__ import annotations

import ast
import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.names import match_keys, normalize_name
from yacht_sim.base.numbers import Count, to_list
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import join_items
from yacht_sim.game.policy import Policy, name_with_arguments
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules, flat_settings, with_settings
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.lab.policy_parameters import bind_parameters, parameter_names
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import evaluate
from yacht_sim.strategy.objectives import Objective
from yacht_sim.strategy.policies import PoliciesLike, check_tables_fit_rules, load_policies
from yacht_sim.strategy.results import HEADLINE_FIGURES
from yacht_sim.strategy.runmap import map_run

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS = 100_000

_DEFAULT_SETTINGS = flat_settings(Rules())
SWEEP_SETTINGS = (*_DEFAULT_SETTINGS, "target_scale")
LIST_SETTINGS = tuple(key for key, value in _DEFAULT_SETTINGS.items() if isinstance(value, tuple))

_RESULT_COLUMNS = (*HEADLINE_FIGURES, "policy", "chance", "family", "rank")
_PARAMETER_PREFIX = "policy."  # marks a parameter that has the name of a setting or a result column
_MAX_TARGET_SCALE = 1e15
_RANGE_PATTERN = r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*"  # as in 2..4


class _SweepJob(NamedTuple):
    """One policy to evaluate under one set of rules."""

    rules: Rules
    family: str  # the policy's name, without its parameters
    parameters: dict[str, Any]


class _JobResult(NamedTuple):
    figures: dict[str, float]
    sort_key: tuple[float, ...]  # lower is better


class _SweepRow(NamedTuple):
    """A row of the results, before its figures are known."""

    labels: dict[str, Any]  # the point's values, and the policy's full name
    job_index: int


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
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is the one that `compare` would choose for `rules`, and is the same at every point.

    Returns:
        A DataFrame with a row for each point and policy. If a parameter is swept, rows also have
        their `family`, and a `rank` by the objective among those with the same rules.

    >>> import yacht_sim as ys
    >>> ys.sweep({"plays": [3, 4]}, rules="no-relics")["win"].round(2).tolist()
    [0.32, 0.83]
    """
    rules = load_rules(rules)
    named_policies = load_policies(policies)
    threads = count_workers(workers, executor)
    families_by_key = _find_parameter_keys(named_policies)
    axes = {
        key: to_list(values, f"the values of {key}")
        for key, values in match_keys(grid, (*SWEEP_SETTINGS, *families_by_key), "setting").items()
    }
    _check_point_count(math.prod(map(len, axes.values())) if axes else 0)
    planned_rows, jobs = _plan_sweep(axes, rules, named_policies, families_by_key)

    chosen_objective = choose_objective(objective, rules)
    evaluate_job = partial(_evaluate_job, named_policies, chosen_objective)
    # The first job does any compiling, so it runs on this thread, which Ctrl-C can reach.
    results = [evaluate_job(jobs[0])]
    with progress("Sweeping", len(jobs)) as advance:
        for result in run_jobs(evaluate_job, jobs[1:], threads, executor):
            results.append(result)
            advance(1)

    swept_parameters = [key for key in axes if key in families_by_key]
    ranks = _rank_within_rules(jobs, results)
    rows = []
    for labels, job_index in planned_rows:
        row = labels | results[job_index].figures
        if swept_parameters:
            row |= {"family": jobs[job_index].family, "rank": ranks[job_index]}
        rows.append(row)
    frame = make_result_frame(
        rows,
        rules,
        policy=list(named_policies),
        settings=list(axes),
        parameters=swept_parameters,
        objective=chosen_objective.name,
    )
    for key in axes:
        if frame[key].hasnans:  # pandas turns 1 and None into 1.0 and NaN; restore the integers
            frame[key] = frame[key].convert_dtypes()
    return frame


def column_as_text(column: pd.Series[Any]) -> list[str]:
    """Return a swept column's values as a user would type them, with "none" for a missing one."""
    return [str(value) for value in column.astype(object).where(column.notna(), "none")]


def read_grid(arguments: Iterable[str]) -> dict[str, list[Any]]:
    """Parse a grid from command-line arguments such as `plays=2,3,4` or `plays=2..4`.

    Where each value is itself a list, slashes separate the values, as in `targets=2,4/3,6`.
    """
    grid: dict[str, list[Any]] = {}
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not equals:
            raise YachtError(f"{argument!r} is not SETTING=VALUES, as plays=2,3,4 is.")
        key = next(
            (key for key in SWEEP_SETTINGS if normalize_name(key) == normalize_name(name)),
            name.strip(),
        )
        if key in grid:
            raise YachtError(f"the setting '{key}' is given twice. List its values once.")
        words = _split_values(key, text)
        # The rules parse their own settings from text, but a policy expects Python values.
        grid[key] = words if key in SWEEP_SETTINGS else [_parse_literal(word) for word in words]
    return grid


def _split_values(key: str, text: str) -> list[str]:
    if match := re.fullmatch(_RANGE_PATTERN, text):
        numbers = range(int(match[1]), int(match[2]) + 1)
        _check_point_count(len(numbers))
        return [str(number) for number in numbers]
    if key in LIST_SETTINGS:
        return text.split("/")
    return to_list(text, key)


def _parse_literal(text: str) -> object:
    """Return the number or other Python literal that `text` spells, or else the text itself."""
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError):
        return text


def _find_parameter_keys(policies: Mapping[str, Policy]) -> dict[str, list[str]]:
    """Map the grid key of each of the policies' parameters to the policies that take it."""
    reserved = {normalize_name(name) for name in (*SWEEP_SETTINGS, *_RESULT_COLUMNS)}
    families_by_key: dict[str, list[str]] = {}
    for family, policy in policies.items():
        for parameter in parameter_names(policy):
            key = (
                _PARAMETER_PREFIX + parameter
                if normalize_name(parameter) in reserved
                else parameter
            )
            families_by_key.setdefault(key, []).append(family)
    return families_by_key


def _check_point_count(points: int) -> None:
    if not 1 <= points <= MAX_POINTS:
        raise YachtError(
            f"the grid has {points:,} points. Give 1 to {MAX_POINTS:,}, as in plays=2,3,4."
        )


def _plan_sweep(
    axes: dict[str, list[Any]],
    base_rules: Rules,
    policies: dict[str, Policy],
    families_by_key: dict[str, list[str]],
) -> tuple[list[_SweepRow], list[_SweepJob]]:
    """Return a row for each point and policy, and the distinct jobs that give their figures.

    Rows share a job where they differ only in parameters that their policy does not take.
    """
    rows = []
    jobs: list[_SweepJob] = []
    job_indices: dict[tuple[Rules, str, tuple[int, ...]], int] = {}
    for positions in product(*(range(len(values)) for values in axes.values())):
        position_of = dict(zip(axes, positions, strict=True))
        point = {key: axes[key][position] for key, position in position_of.items()}
        rule_settings = {key: value for key, value in point.items() if key not in families_by_key}
        rules = _apply_settings(base_rules, rule_settings, policies)
        labels = point | {
            key: _setting_label(rules, key, value) for key, value in rule_settings.items()
        }
        for family in policies:
            keys = [key for key in axes if family in families_by_key.get(key, ())]
            parameters = {key.removeprefix(_PARAMETER_PREFIX): point[key] for key in keys}
            # A parameter's value may be unhashable, so its position on the axis stands for it.
            identity = (rules, family, tuple(position_of[key] for key in keys))
            if identity not in job_indices:
                job_indices[identity] = len(jobs)
                jobs.append(_SweepJob(rules, family, parameters))
            full_name = name_with_arguments(family, (), parameters)
            rows.append(_SweepRow(labels | {"policy": full_name}, job_indices[identity]))
    return rows, jobs


def _apply_settings(
    base_rules: Rules, rule_settings: dict[str, Any], policies: dict[str, Policy]
) -> Rules:
    """Return the rules at one point of the grid.

    They are checked in full here, so that a bad point is refused before any is evaluated.
    """
    changes = dict(rule_settings)
    point_text = ", ".join(f"{key}={value}" for key, value in rule_settings.items())
    with prefix_errors(f"at {point_text or base_rules.name}"):
        scale = _read_target_scale(changes.pop("target_scale", 1))
        rules = with_settings(base_rules, changes)
        if scale != 1:
            # Halves round up, where `round` would take them to the even number.
            targets = [max(1, math.floor(target * scale + 0.5)) for target in rules.targets]
            rules = rules.replace(targets=targets)
        check_tables_fit_rules(policies, rules)
        map_run(rules)  # raises if the rules have too many situations
    return rules


def _read_target_scale(value: object) -> float:
    try:
        scale = float(str(value))
    except ValueError:
        scale = math.nan  # which the next line refuses
    if not 0 < scale <= _MAX_TARGET_SCALE:
        raise YachtError(f"target_scale must be a number above 0, such as 1.5, not {value!r}.")
    return int(scale) if scale.is_integer() else scale


def _setting_label(rules: Rules, key: str, given: object) -> object:
    """Return a setting's value for the results: as the rules parsed it, and a list as text."""
    if key == "target_scale":
        return _read_target_scale(given)
    value = flat_settings(rules)[key]
    return join_items(value, ",") if key in LIST_SETTINGS else value


def _evaluate_job(policies: dict[str, Policy], objective: Objective, job: _SweepJob) -> _JobResult:
    exact = evaluate(bind_parameters(policies[job.family], job.parameters), job.rules)
    figures = {name: getattr(exact, name) for name in HEADLINE_FIGURES}
    figures[objective.column] = objective.value(exact)
    return _JobResult(figures, objective.sort_key(exact))


def _rank_within_rules(jobs: list[_SweepJob], results: list[_JobResult]) -> list[int]:
    """Return each job's rank, from 1, among the jobs with the same rules. Equals share a rank."""
    sort_keys_by_rules = defaultdict(list)
    for job, result in zip(jobs, results, strict=True):
        sort_keys_by_rules[job.rules].append(result.sort_key)
    for sort_keys in sort_keys_by_rules.values():
        sort_keys.sort()
    # In a sorted list, `bisect_left` counts the keys that are strictly better.
    return [
        1 + bisect_left(sort_keys_by_rules[job.rules], result.sort_key)
        for job, result in zip(jobs, results, strict=True)
    ]
