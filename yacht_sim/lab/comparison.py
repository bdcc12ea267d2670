"""Compares policies, by their exact results and by simulations on the same dice.

A policy that is random or has memory cannot be evaluated exactly. Its exact columns hold NaN, and
it is ranked by its simulated results, whose columns start with `sim_`.
"""

from __future__ import annotations

import math
from concurrent.futures import Executor
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_sim.base.numbers import Count
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.simulation import intervals
from yacht_sim.simulation.sample import Sample, paired_gaps
from yacht_sim.simulation.simulator import (
    SimulationOptions,
    make_tables,
    read_simulation_options,
    simulate_together,
)
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.objectives import WIN, Objective
from yacht_sim.strategy.policies import PoliciesLike, load_policies
from yacht_sim.strategy.results import HEADLINE_FIGURES
from yacht_sim.strategy.solver import OptimalPolicy

if TYPE_CHECKING:
    import pandas as pd

_EXACT_STAGE_COLUMNS = ["survival", "lost_at_stage", "stage_loss"]
_STAGE_KEY_COLUMNS = ["policy", "stage", "target"]


class _PolicyResult(NamedTuple):
    exact: Exact | None  # None if the policy cannot be evaluated exactly
    sample: Sample


def compare(
    policies: PoliciesLike = None,
    rules: RulesLike = None,
    runs: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    *,
    objective: str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Rank policies, with exact figures beside simulated ones.

    Args:
        policies: One policy, several, or a dict of them by name; by default the ten built-ins.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        runs: How many to simulate for each policy, as `1e6` or `"10M"`; two million by default.
        seed: Fixes the simulated dice. By default a fresh seed is drawn and recorded.
        workers: How many threads to use; one a core by default. It never changes the result.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.

    Returns:
        A DataFrame with a row for each policy, best first. Columns that start with `sim_` are
        simulated. A gap is the policy's figure less that of the policy in `attrs["baseline"]`,
        measured run for run with the same luck.

    >>> import yacht_sim as ys
    >>> ys.compare(["stand", "greedy"], runs=1000)["policy"].tolist()
    ['greedy', 'stand']
    """
    rules = load_rules(rules)
    options = read_simulation_options(runs, seed, workers, executor)
    chosen_objective = choose_objective(objective, rules)
    results, baseline = _rank_policies(policies, rules, chosen_objective, options)
    rows = [
        {
            "rank": rank,
            "policy": sample.policy,
            **_exact_columns(exact),
            **_simulated_columns(sample),
            **_gap_columns(sample, baseline),
            **_objective_columns(chosen_objective, exact, sample),
        }
        for rank, (exact, sample) in enumerate(results, 1)
    ]
    return make_result_frame(
        rows, rules, **_frame_attrs(results, chosen_objective), baseline=baseline.policy
    )


def survival(
    policies: PoliciesLike = None,
    rules: RulesLike = None,
    runs: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    *,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Follow policies stage by stage.

    Args:
        policies: One policy, several, or a dict of them by name; by default the ten built-ins.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        runs: How many to simulate for each policy, as `1e6` or `"10M"`; two million by default.
        seed: Fixes the simulated dice. By default a fresh seed is drawn and recorded.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.

    Returns:
        A DataFrame with a row for each policy and stage. It has exact figures, and simulated ones
        with 95% intervals.

    >>> import yacht_sim as ys
    >>> ys.survival("optimal", "no-relics", runs=1000)["survival"].round(2).tolist()[-2:]
    [0.58, 0.32]
    """
    import pandas as pd

    rules = load_rules(rules)
    options = read_simulation_options(runs, seed, workers, executor)
    results, _ = _rank_policies(policies, rules, WIN, options)
    frames = [_stage_rows(exact, sample) for exact, sample in results]
    return make_result_frame(
        pd.concat(frames, ignore_index=True), rules, **_frame_attrs(results, WIN)
    )


def score_distributions(policies: PoliciesLike = None, rules: RulesLike = None) -> pd.DataFrame:
    """List every final score that each policy can end on.

    Args:
        policies: One policy, several, or a dict of them by name; by default the ten built-ins.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.

    Returns:
        A DataFrame of `policy`, `score` and its exact `chance`.

    >>> import yacht_sim as ys
    >>> int(ys.score_distributions("stand")["score"].max())
    39364
    """
    import pandas as pd

    rules = load_rules(rules)
    named_policies = load_policies(policies)
    frames = [
        evaluate(policy, rules).score_distribution().assign(policy=name)
        for name, policy in named_policies.items()
    ]
    return make_result_frame(
        pd.concat(frames, ignore_index=True), rules, policy=list(named_policies)
    )


def fill_with_simulated(stages: pd.DataFrame) -> pd.DataFrame:
    """Fill the missing exact figures in a frame from `survival` with the simulated ones.

    The policies concerned get " (simulated)" after their names. The new frame also has a column
    `lost_so_far`, the share of runs lost up to and including each stage.
    """
    filled = stages.copy()
    for column in ("survival", "lost_at_stage", "mean_score"):
        filled[column] = stages[column].fillna(stages[f"sim_{column}"])
    filled["lost_so_far"] = filled.groupby("policy")["lost_at_stage"].cumsum()
    filled["policy"] += stages["survival"].isna().map({True: " (simulated)", False: ""})
    return filled


def worst_stages(stages: pd.DataFrame) -> pd.DataFrame:
    """From a frame of `fill_with_simulated`, return each policy's stage that loses most runs.

    `lost_at_stage` is that stage's loss, while `loss` and `mean_score` are those of the whole run.
    """
    losses = stages.groupby("policy", sort=False)["lost_at_stage"]
    worst = stages.loc[losses.idxmax()].assign(loss=losses.sum().to_numpy())
    return worst[["policy", "loss", "stage", "lost_at_stage", "mean_score"]]


def _rank_policies(
    policies: PoliciesLike, rules: Rules, objective: Objective, effort: SimulationOptions
) -> tuple[list[_PolicyResult], Sample]:
    """Evaluate and simulate the policies. Return their results, best first, and the baseline.

    The baseline is the sample with which the others are compared run for run. It belongs to the
    best policy that has exact results, or to the first policy if none has.
    """
    # Import pandas early: on a first run, the simulator may be compiling on another core meanwhile.
    import_module("pandas")
    named_policies = load_policies(policies)
    if policies is None:
        named_policies.setdefault(objective.best_policy_name, OptimalPolicy(objective))
    tables = make_tables(named_policies, rules)
    exact = {name: evaluate(table, rules) for name, table in tables.items() if table is not None}

    # The simulator takes the first table as the baseline, so put the best one first.
    best_first = sorted(exact, key=lambda name: objective.sort_key(exact[name]))
    inexact = [name for name in tables if name not in exact]
    ordered_tables = {name: tables[name] for name in best_first + inexact}
    samples = simulate_together(named_policies, ordered_tables, rules, effort, objective.goals)

    results = [_PolicyResult(exact.get(sample.policy), sample) for sample in samples]
    results.sort(key=lambda result: objective.sort_key(result.exact or result.sample))
    return results, samples[0]


def _stage_rows(exact: Exact | None, sample: Sample) -> pd.DataFrame:
    """Return one policy's rows for `survival`."""
    simulated = sample.to_frame()
    frame = simulated[_STAGE_KEY_COLUMNS].copy()
    if exact is None:
        frame[[*_EXACT_STAGE_COLUMNS, "mean_score"]] = math.nan
    else:
        frame[_EXACT_STAGE_COLUMNS] = exact.to_frame()[_EXACT_STAGE_COLUMNS]
        frame["mean_score"] = exact.mean_score
    frame = frame.join(simulated.drop(columns=_STAGE_KEY_COLUMNS).add_prefix("sim_"))
    return frame.assign(sim_mean_score=sample.mean_score)


def _exact_columns(exact: Exact | None) -> dict[str, float]:
    if exact is None:
        return dict.fromkeys(HEADLINE_FIGURES, math.nan)
    return {name: getattr(exact, name) for name in HEADLINE_FIGURES}


def _simulated_columns(sample: Sample) -> dict[str, float]:
    return {
        **_estimate_columns("sim_win", sample.win, sample.win_interval),
        **_estimate_columns("sim_loss", sample.loss, sample.loss_interval),
        "sim_mean_stages": sample.mean_stages,
        **_estimate_columns("sim_mean_score", sample.mean_score, sample.mean_score_interval),
    }


def _gap_columns(sample: Sample, baseline: Sample) -> dict[str, float]:
    """Return the differences from the baseline, measured run for run on the same dice."""
    columns: dict[str, float] = {}
    for name, (gap, interval) in paired_gaps(sample, baseline).items():
        columns |= _estimate_columns(f"sim_{name}_gap", gap, interval)
    return columns


def _objective_columns(
    objective: Objective, exact: Exact | None, sample: Sample
) -> dict[str, float]:
    """Return the chance of meeting the objective, unless the usual columns already hold it."""
    column = objective.column
    if column in HEADLINE_FIGURES:
        return {}
    exact_chance = math.nan if exact is None else objective.value(exact)
    share = objective.value(sample)
    interval = intervals.for_share(round(share * sample.runs), sample.runs)
    return {column: exact_chance, **_estimate_columns(f"sim_{column}", share, interval)}


def _estimate_columns(name: str, value: float, interval: intervals.Interval) -> dict[str, float]:
    return {name: value, f"{name}_low": interval.low, f"{name}_high": interval.high}


def _frame_attrs(results: list[_PolicyResult], objective: Objective) -> dict[str, Any]:
    sample = results[0].sample  # all the samples have the same seed and number of runs
    return {
        "policy": [result.sample.policy for result in results],
        "seed": sample.seed,
        "runs": sample.runs,
        "objective": objective.name,
    }
