"""Commands that set policies side by side."""

import math
from itertools import repeat
from typing import Any

import yacht_sim as ys
from yacht_sim.base.ahead import compiling_ahead
from yacht_sim.base.wording import figure, odds, percent, span
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.saving import Saver

_STAGES_A_TABLE = 8
_SIMULATOR = "yacht_sim.simulation.kernels", "play_runs", "ys.simulate('stand', runs=1)"


def compare(
    policies: opt.Policies = None,
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    objective: opt.Objective = "win",
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Rank policies, with exact values beside simulated ones.

    The built-ins are stand, reroll-all, most-common, triple-or-better, straight-chaser,
    target-aware, greedy, max-points, optimal and optimal-score; reach-N plays for a total of N.

    \b
    Examples:
      yacht-sim compare
      yacht-sim compare --rules no-relics --runs 10M --plot ranking.png
      yacht-sim compare optimal mine.py:keep_pairs --objective score
      yacht-sim compare --objective reach-10000
    """
    from yacht_sim.lab.cluster import connect

    saver = Saver(out, plot)
    with connect(scheduler) as executor, compiling_ahead(*_SIMULATOR):
        frame = ys.compare(
            policies or None, rules, runs, seed, workers, objective=objective, executor=executor
        )
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show_ranking(frame)
    saver.save(frame, "ranking")


def _show_ranking(frame: Any) -> None:
    from yacht_sim.strategy.objectives import read_objective

    facts = frame.attrs
    exact = {
        "#": frame["rank"],
        "Policy": frame["policy"],
        "Wins": map(percent, frame["win"], frame["loss"]),
        "Loses": map(odds, frame["loss"]),
        "Mean stages": ("-" if math.isnan(n) else f"{n:.4f}" for n in frame["mean_stages"]),
        "Mean score": map(figure, frame["mean_score"]),
    }
    simulated = {
        "Policy": frame["policy"],
        "Runs lost": (f"{round(loss * facts['runs']):,}" for loss in frame["sim_loss"]),
        "Mean score": _with_margins(frame, "sim_mean_score"),
        "Win gap, pp": _with_margins(frame, "sim_win_gap", sign="+", scale=100),
        "Score gap": _with_margins(frame, "sim_score_gap", sign="+"),
    }
    if "chance" in frame:  # in place of a column, to fit the screen
        heading = read_objective(facts["objective"]).heading
        del exact["Mean stages"], simulated["Win gap, pp"]
        exact[heading] = map(odds, frame["chance"])
        simulated["Reach, %"] = _with_margins(frame, "sim_chance", scale=100)
    output.heading(f"Exact results under {facts['rules_name']}, ranked by {facts['objective']}")
    output.columns(exact, "><>>>>")
    output.heading(f"Simulated: {_effort(facts)}")
    output.columns(simulated)
    output.paragraphs(
        [
            f"Gaps are to {facts['baseline']}, run for run on the same draws. "
            "Brackets hold the margin of a 95% interval"
            + ("." if "chance" in frame else "; pp is percentage points.")
        ]
    )


def _with_margins(frame: Any, name: str, sign: str = "", scale: int = 1) -> list[str]:
    """`value (margin)`, to as many decimals as keep every margin from reading as zero."""
    values, low, high = (scale * frame[name + end] for end in ("", "_low", "_high"))
    margins = (high - values).combine(values - low, max)
    least = min((margin for margin in margins if margin > 0), default=1)
    form = f",.{max(1, -math.floor(math.log10(least)))}f"
    return [
        f"{value:{sign}{form}} ({margin:{form}})" if margin > 0 else f"{value:,.10g}"
        for value, margin in zip(values, margins, strict=True)
    ]


def _effort(facts: dict[str, Any]) -> str:
    return f"{facts['runs']:,} runs a policy, seed {facts['seed']}"


def survival(
    policies: opt.Policies = None,
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Survival and losses, stage by stage.

    With one to three policies the table has the simulated intervals too.

    \b
    Examples:
      yacht-sim survival --plot survival.png
      yacht-sim survival optimal greedy --rules no-relics --out stages.csv
    """
    from yacht_sim.lab.cluster import connect

    saver = Saver(out, plot)
    with connect(scheduler) as executor, compiling_ahead(*_SIMULATOR):
        frame = ys.survival(policies or None, rules, runs, seed, workers, executor=executor)
    if json:
        output.print_json(output.frame_json(frame))
    elif frame["policy"].nunique() <= 3:
        _show_each_policy(frame)
    else:
        _show_all_policies(frame)
    saver.save(frame, "overview")


def _show_each_policy(frame: Any) -> None:
    from yacht_sim.lab.comparison import best_known

    output.heading(f"Survival under {frame.attrs['rules_name']}; {_effort(frame.attrs)}\n")
    for policy, stages in frame.groupby("policy", sort=False):
        score = best_known(stages)["mean_score"].iloc[0]
        output.heading(f"{policy}: mean score {figure(score)}")
        rows = [
            (
                row.stage,
                f"{row.target:,}",
                percent(row.survival, lost),
                odds(row.lost_at_stage),
                span(row.sim_survival_low, row.sim_survival_high),
            )
            for row, lost in zip(stages.itertuples(), stages["lost_at_stage"].cumsum(), strict=True)
        ]
        output.table(("Stage", "Target", "Survive", "Lost here", "Simulated survival, 95%"), rows)


def _show_all_policies(frame: Any) -> None:
    from yacht_sim.lab.comparison import best_known, worst_stages

    known = best_known(frame)
    output.heading(f"Runs that clear each stage under {frame.attrs['rules_name']}, %")
    for _, block in known.groupby((known["stage"] - 1) // _STAGES_A_TABLE):
        rows = [
            (policy, *map(percent, stages["survival"], stages["lost_so_far"], repeat("")))
            for policy, stages in block.groupby("policy", sort=False)
        ]
        output.table(("Policy", *map(str, block["stage"].unique())), rows, tight=True)
    output.heading("Where they are lost")
    summaries = [
        (policy, odds(loss), stage if lost else "-", odds(lost), figure(score))
        for policy, loss, stage, lost, score in worst_stages(known).itertuples(index=False)
    ]
    output.table(("Policy", "Loses", "Worst\nstage", "Lost there", "Mean\nscore"), summaries)
