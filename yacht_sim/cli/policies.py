"""Commands that measure policies."""

import math
from itertools import repeat
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import whole
from yacht_sim.base.progress import note
from yacht_sim.base.wording import figure, joined, odds, percent
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.runs import run_json, show_run
from yacht_sim.cli.saving import Saver
from yacht_sim.game.hands import HAND_NAMES

_PERCENTILES = (1, 10, 25, 50, 75, 90, 99)
_STAGES_A_TABLE = 8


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
    target-aware, greedy, max-points, optimal and optimal-score.

    \b
    Examples:
      yacht-sim compare
      yacht-sim compare --rules no-relics --runs 10M --plot ranking.png
      yacht-sim compare optimal mine.py:keep_pairs --objective score
    """
    from yacht_sim.lab.cluster import connect

    saver = Saver(out, plot)
    with connect(scheduler) as executor:
        frame = ys.compare(
            policies or None, rules, runs, seed, workers, objective=objective, executor=executor
        )
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show_ranking(frame)
    saver.save(frame, "ranking")


def _show_ranking(frame: Any) -> None:
    facts, rows = frame.attrs, list(frame.itertuples())
    output.heading(f"Exact results under {facts['rules_name']}, ranked by {facts['objective']}")
    exact = [
        (row.rank, row.policy, percent(row.win, row.loss), odds(row.loss), *_means(row))
        for row in rows
    ]
    output.table(("#", "Policy", "Wins", "Loses", "Mean stages", "Mean score"), exact, "><>>>>")
    output.heading(f"Simulated: {_effort(facts)}")
    simulated = zip(
        frame["policy"],
        (f"{round(loss * facts['runs']):,}" for loss in frame["sim_loss"]),
        _with_margins(frame, "sim_mean_score"),
        _with_margins(frame, "sim_win_gap", sign="+", scale=100),
        _with_margins(frame, "sim_score_gap", sign="+"),
        strict=True,
    )
    output.table(("Policy", "Runs lost", "Mean score", "Win gap, %", "Score gap"), simulated)
    output.paragraphs(
        [
            f"Gaps are to {facts['baseline']}, run for run on the same draws. "
            "Brackets hold the margin of a 95% interval."
        ]
    )


def _means(row: Any) -> tuple[str, str]:
    return "-" if math.isnan(row.mean_stages) else f"{row.mean_stages:.4f}", figure(row.mean_score)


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
    with connect(scheduler) as executor:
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
                _span(row.sim_survival_low, row.sim_survival_high),
            )
            for row, lost in zip(stages.itertuples(), stages["lost_at_stage"].cumsum(), strict=True)
        ]
        output.table(("Stage", "Target", "Survive", "Lost here", "Simulated survival, 95%"), rows)


def _span(low: float, high: float) -> str:
    """Rounded outwards, so that it never claims more than the interval does."""
    return f"{math.floor(low * 1e6) / 1e6:.4%} to {math.ceil(high * 1e6) / 1e6:.4%}"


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


def evaluate(
    policy: opt.Policy = "optimal",
    rules: opt.Rules = None,
    percentiles: Annotated[
        bool, opt.flag("--percentiles", "Work out the whole distribution of the score.")
    ] = False,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """One policy's exact results: stages, hands and score percentiles.

    \b
    Examples:
      yacht-sim evaluate most-common --percentiles
      yacht-sim evaluate mine.py:keep_pairs --rules no-relics
    """
    saver, exact = Saver(out), ys.evaluate(policy, rules)
    marks = {str(mark): exact.percentile(mark) for mark in _PERCENTILES if percentiles}
    hands = exact.hands_per_run
    if json:
        output.print_json(_result_json(exact) | {"hands": hands, "percentiles": marks or None})
    else:
        _show_result(exact)
        rows = [(name, f"{hands[hand]:.4f}") for hand, name in HAND_NAMES.items()]
        output.table(("Hand", "Scored in a run"), rows)
        if marks:
            output.table(("Percentile", *marks), [("Score", *map("{:,}".format, marks.values()))])
    saver.save(exact)


def simulate(
    policy: opt.Policy = "optimal",
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    replay: Annotated[str | None, opt.option("RUN", "Show this run, from 0, roll by roll.")] = None,
    rows: Annotated[str | None, opt.option("FILE", "Stream a row a run; .parquet is best.")] = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Simulate one policy; list its runs, or replay one.

    \b
    Examples:
      yacht-sim simulate greedy --runs 100M --seed 1
      yacht-sim simulate optimal --runs 1M --seed 1 --rows runs.parquet
      yacht-sim simulate stand --runs 1000 --seed 1 --replay 42
    """
    from yacht_sim.lab.cluster import connect
    from yacht_sim.simulation.simulator import DEFAULT_RUNS, read_effort

    saver = Saver(out)
    Saver(rows)
    if replay is not None:
        if seed is None:
            raise YachtError("--replay needs the --seed of the simulation that the run was in.")
        whole(
            replay, "the run", 0, (read_effort(runs, seed, workers, None).runs or DEFAULT_RUNS) - 1
        )
    with connect(scheduler) as executor:
        sample = ys.simulate(policy, rules, runs, seed, workers, executor=executor)
    run = None if replay is None else sample.replay(replay)
    intervals = {"win_interval": sample.win_interval, "loss_interval": sample.loss_interval}
    intervals["mean_score_interval"] = sample.mean_score_interval
    if json:
        output.print_json(_result_json(sample) | intervals | {"replay": run and run_json(run)})
    else:
        _show_result(sample)
        scores = joined(map(figure, sample.mean_score_interval), " to ")
        output.say(f"95% intervals: wins {_span(*sample.win_interval)}, mean score {scores}")
        if run:
            output.heading(f"\nRun {replay}")
            show_run(run)
    saver.save(sample)
    if rows is not None:
        ys.export_rows(sample, rows)
        note(f"Wrote {rows}")


def _show_result(result: "ys.Exact | ys.Sample") -> None:
    from yacht_sim.strategy.results import STAGE_HEADINGS, headline, stage_rows

    output.heading(headline(result))
    output.table(STAGE_HEADINGS, stage_rows(result))


def _result_json(result: "ys.Exact | ys.Sample") -> dict[str, Any]:
    from yacht_sim.strategy.results import HEADLINE_FIGURES

    figures = {name: getattr(result, name) for name in HEADLINE_FIGURES}
    return figures | output.frame_json(result.to_frame())
