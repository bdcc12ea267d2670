"""Policies side by side: exact values, and simulations on the same dice."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from yacht_sim.base.numbers import Count
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.simulation import intervals
from yacht_sim.simulation.sample import Sample, paired_gaps
from yacht_sim.simulation.simulator import Effort, make_tables, read_effort, simulate_together
from yacht_sim.strategy.default_objective import choose_objective
from yacht_sim.strategy.exact import Exact, evaluate
from yacht_sim.strategy.objectives import WIN, Objective
from yacht_sim.strategy.policies import PoliciesLike, load_policies
from yacht_sim.strategy.results import HEADLINE_FIGURES, tidy
from yacht_sim.strategy.solver import Optimal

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
    objective: str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Rank policies, with exact figures beside simulated ones.

    Args:
        policies: One policy, several, or a dict of them by name; none means the ten built-ins.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        runs: How many to simulate for each policy, as `1e6` or `"10M"`; two million by default.
        seed: Fixes the simulated dice. With none, a fresh one is drawn and recorded.
        workers: How many threads to use; one a core by default. It never changes the result.
        objective: What best means: `win`, `score`, or a goal such as `reach-10000`. By default it
            is `score` if best play loses less than one run in a hundred, and otherwise `win`.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.

    Returns:
        A DataFrame with a row a policy, best first. Columns that start with `sim_` are simulated.
        The gaps are to the policy in `attrs["baseline"]`, run for run on the same draws.

    >>> import yacht_sim as ys
    >>> ys.compare(["stand", "greedy"], runs=1000)["policy"].tolist()
    ['greedy', 'stand']
    """
    rules, effort = load_rules(rules), read_effort(runs, seed, workers, executor)
    aim = choose_objective(objective, rules)
    entries, baseline = _contest(policies, rules, aim, effort)
    rows = [
        {
            "rank": rank,
            "policy": sample.policy,
            **{name: getattr(exact, name, math.nan) for name in HEADLINE_FIGURES},
            **_simulated(sample),
            **_gaps(sample, baseline),
            **_own_figure(aim, exact, sample),
        }
        for rank, (exact, sample) in enumerate(entries, 1)
    ]
    return tidy(rows, rules, **_facts(entries, aim), baseline=baseline.policy)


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
        policies: One policy, several, or a dict of them by name; none means the ten built-ins.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        runs: How many to simulate for each policy, as `1e6` or `"10M"`; two million by default.
        seed: Fixes the simulated dice. With none, a fresh one is drawn and recorded.
        workers: How many threads to use; one a core by default. It never changes the result.
        executor: A `concurrent.futures` executor, such as Dask's, to do the work in place of
            threads.

    Returns:
        A DataFrame with a row for each policy and stage: exact figures, and simulated ones with 95%
        intervals.

    >>> import yacht_sim as ys
    >>> ys.survival("optimal", "no-relics", runs=1000)["survival"].round(2).tolist()[-2:]
    [0.58, 0.32]
    """
    import pandas as pd

    rules = load_rules(rules)
    entries, _ = _contest(policies, rules, WIN, read_effort(runs, seed, workers, executor))
    frames = []
    for exact, sample in entries:
        simulated = sample.to_frame()
        frame = simulated[["policy", "stage", "target"]].copy()
        frame[list(_BY_STAGE)] = exact.to_frame()[list(_BY_STAGE)] if exact else math.nan
        frame["mean_score"] = exact.mean_score if exact else math.nan
        frame = frame.join(simulated.iloc[:, 3:].add_prefix("sim_"))
        frames.append(frame.assign(sim_mean_score=sample.mean_score))
    return tidy(pd.concat(frames, ignore_index=True), rules, **_facts(entries, WIN))


def score_distributions(policies: PoliciesLike = None, rules: RulesLike = None) -> pd.DataFrame:
    """List every final score that each policy can end on.

    Args:
        policies: One policy, several, or a dict of them by name; none means the ten built-ins.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.

    Returns:
        A DataFrame of `policy`, `score` and its exact `chance`.

    >>> import yacht_sim as ys
    >>> int(ys.score_distributions("stand")["score"].max())
    39364
    """
    import pandas as pd

    rules, named = load_rules(rules), load_policies(policies)
    frames = [
        evaluate(policy, rules).score_distribution().assign(policy=name)
        for name, policy in named.items()
    ]
    return tidy(pd.concat(frames, ignore_index=True), rules, policy=list(named))


def best_known(stages: pd.DataFrame) -> pd.DataFrame:
    """A frame from `survival`, with simulated figures, marked as such, where none is exact."""
    names = ("survival", "lost_at_stage", "mean_score")
    known = stages.assign(**{name: stages[name].fillna(stages[f"sim_{name}"]) for name in names})
    known["lost_so_far"] = known.groupby("policy")["lost_at_stage"].cumsum()
    known["policy"] += stages["survival"].isna().map({True: " (simulated)", False: ""})
    return known


def worst_stages(known: pd.DataFrame) -> pd.DataFrame:
    """For each policy: its whole loss, the stage that loses most, that loss, and its mean score."""
    losses = known.groupby("policy", sort=False)["lost_at_stage"]
    worst = known.loc[losses.idxmax()].assign(loss=losses.sum().to_numpy())
    return worst[["policy", "loss", "stage", "lost_at_stage", "mean_score"]]


def _contest(
    policies: PoliciesLike, rules: Rules, objective: Objective, effort: Effort
) -> tuple[list[_Entry], Sample]:
    """Every policy's results, best first, and the sample with which all are paired."""
    import_module("pandas")  # now, while a first run's simulator may be compiling on another core
    named = load_policies(policies)
    if policies is None:
        named.setdefault(objective.policy, Optimal(objective))
    tables = make_tables(named, rules)
    exact = {name: evaluate(table, rules) for name, table in tables.items() if table is not None}
    order = sorted(exact, key=lambda name: objective.place(exact[name]))
    ranked_tables = {name: tables[name] for name in order} | tables
    samples = simulate_together(named, ranked_tables, rules, effort, objective.goals)
    entries = [_Entry(exact.get(sample.policy), sample) for sample in samples]
    entries.sort(key=lambda entry: objective.place(entry.exact or entry.sample))
    return entries, samples[0]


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
    columns: dict[str, float] = {}
    for name, (gap, interval) in paired_gaps(sample, baseline).items():
        columns |= {f"sim_{name}_gap": gap, **_bounds(f"sim_{name}_gap", interval)}
    return columns


def _own_figure(objective: Objective, exact: Exact | None, sample: Sample) -> dict[str, float]:
    """The objective's chance, unless it is among the usual columns."""
    if (name := objective.column) in HEADLINE_FIGURES:
        return {}
    share = objective.value(sample)
    interval = intervals.for_share(round(share * sample.runs), sample.runs)
    known = objective.value(exact) if exact else math.nan
    return {name: known, f"sim_{name}": share, **_bounds(f"sim_{name}", interval)}


def _bounds(name: str, interval: intervals.Interval) -> dict[str, float]:
    return {f"{name}_low": interval.low, f"{name}_high": interval.high}


def _facts(entries: list[_Entry], objective: Objective) -> dict[str, Any]:
    first = entries[0].sample
    names = [entry.sample.policy for entry in entries]
    return {"policy": names, "seed": first.seed, "runs": first.runs, "objective": objective.name}
