"""Policies side by side: exact values, and simulations on the same dice."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_sim.base.numbers import Count
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.simulation import intervals
from yacht_sim.simulation.sample import Sample
from yacht_sim.simulation.simulator import Effort, make_tables, read_effort, simulate_together
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.policies import PoliciesLike, load_policies
from yacht_sim.strategy.results import HEADLINE_FIGURES, Result, tidy
from yacht_sim.strategy.solver import read_objective

if TYPE_CHECKING:
    import pandas as pd

_BY_STAGE = ("survival", "lost_at_stage", "stage_loss")


class _Entry(NamedTuple):
    exact: Exact | None
    sample: Sample


def compare(
    policies: PoliciesLike = None,
    rules: RulesLike = None,
    runs: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    *,
    objective: str = "win",
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row a policy, best first; with none named, the ten built-ins.

    Columns that start with `sim_` are simulated, and the rest exact. The gaps are to the policy
    in `attrs["baseline"]`, run for run on the same draws.
    """
    rules, objective = load_rules(rules), read_objective(objective)
    effort = read_effort(runs, seed, workers, executor)
    entries, baseline = _contest(policies, rules, objective, effort)
    rows = [
        {
            "rank": rank,
            "policy": sample.policy,
            **{name: getattr(exact, name, math.nan) for name in HEADLINE_FIGURES},
            **_simulated(sample),
            **_gaps(sample, baseline),
        }
        for rank, (exact, sample) in enumerate(entries, 1)
    ]
    return tidy(rows, rules, **_facts(entries, objective), baseline=baseline.policy)


def survival(
    policies: PoliciesLike = None,
    rules: RulesLike = None,
    runs: Count | None = None,
    seed: Count | None = None,
    workers: Count | None = None,
    *,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row for each policy and stage: exact values, and simulated ones with 95% intervals."""
    import pandas as pd

    rules = load_rules(rules)
    entries, _ = _contest(policies, rules, "win", read_effort(runs, seed, workers, executor))
    frames = []
    for exact, sample in entries:
        simulated = sample.to_frame()
        frame = simulated[["policy", "stage", "target"]].copy()
        frame[list(_BY_STAGE)] = exact.to_frame()[list(_BY_STAGE)] if exact else math.nan
        frame["mean_score"] = exact.mean_score if exact else math.nan
        frame = frame.join(simulated.iloc[:, 3:].add_prefix("sim_"))
        frames.append(frame.assign(sim_mean_score=sample.mean_score))
    return tidy(pd.concat(frames, ignore_index=True), rules, **_facts(entries, "win"))


def score_distributions(policies: PoliciesLike = None, rules: RulesLike = None) -> pd.DataFrame:
    """One row for each policy and final score, with its exact chance."""
    import pandas as pd

    rules, named = load_rules(rules), load_policies(policies)
    frames = [
        evaluate(policy, rules).score_distribution().assign(policy=name)
        for name, policy in named.items()
    ]
    return tidy(pd.concat(frames, ignore_index=True), rules, policy=list(named))


def _contest(
    policies: PoliciesLike, rules: Rules, objective: str, effort: Effort
) -> tuple[list[_Entry], Sample]:
    """Every policy's results, best first, and the sample with which all are paired."""
    named = load_policies(policies)
    tables = make_tables(named, rules)
    exact = {name: evaluate(table, rules) for name, table in tables.items() if table is not None}
    order = sorted(exact, key=lambda name: _standing(exact[name], objective))
    ranked_tables = {name: tables[name] for name in order} | tables
    samples = simulate_together(named, ranked_tables, rules, effort)
    entries = [_Entry(exact.get(sample.policy), sample) for sample in samples]
    entries.sort(key=lambda entry: _standing(entry.exact or entry.sample, objective))
    return entries, samples[0]


def _standing(result: Result, objective: str) -> tuple[float, ...]:
    # Rounded, so that policies that are equally good keep the order given.
    loss, win, score = (float(f"{x:.11g}") for x in (result.loss, result.win, result.mean_score))
    return (loss, -win, -score) if objective == "win" else (-score, loss, -win)


def _simulated(sample: Sample) -> dict[str, float]:
    return {
        "sim_win": sample.win,
        **_bounds("sim_win", sample.win_interval),
        "sim_loss": sample.loss,
        **_bounds("sim_loss", sample.loss_interval),
        "sim_mean_stages": sample.mean_stages,
        "sim_mean_score": sample.mean_score,
        **_bounds("sim_mean_score", sample.mean_score_interval),
    }


def _gaps(sample: Sample, baseline: Sample) -> dict[str, float]:
    tally, runs = sample._tally, sample.runs
    score_gap = tally.score - baseline._tally.score
    error = intervals.standard_error(score_gap, tally.gap_squares, runs)
    wins = intervals.for_paired_shares(tally.only_we_won, tally.only_they_won, runs)
    return {
        "sim_win_gap": (tally.only_we_won - tally.only_they_won) / runs,
        **_bounds("sim_win_gap", intervals.Interval(0.0, 0.0) if sample is baseline else wins),
        "sim_score_gap": score_gap / runs,
        **_bounds("sim_score_gap", intervals.for_mean(score_gap / runs, error)),
    }


def _bounds(name: str, interval: intervals.Interval) -> dict[str, float]:
    return {f"{name}_low": interval.low, f"{name}_high": interval.high}


def _facts(entries: list[_Entry], objective: str) -> dict[str, Any]:
    first = entries[0].sample
    names = [entry.sample.policy for entry in entries]
    return {"policy": names, "seed": first.seed, "runs": first.runs, "objective": objective}
