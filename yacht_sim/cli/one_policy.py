"""The commands that measure one policy: `evaluate` does it exactly, and `simulate` by sampling."""

from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.progress import note
from yacht_sim.base.wording import format_chance_interval, format_number, format_odds, join_items
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import TWO_OPTIMAL_POLICIES
from yacht_sim.cli.output_files import OutputFiles, check_distinct_files
from yacht_sim.cli.run_table import run_json, show_run
from yacht_sim.game.hands import HAND_NAMES

_PERCENTILES = (1, 10, 25, 50, 75, 90, 99)


def evaluate(
    policy: opt.Policy = "optimal",
    rules: opt.Rules = None,
    percentiles: Annotated[
        bool, opt.flag("--percentiles", "Work out the whole distribution of the score.")
    ] = False,
    out: opt.Out = None,
    json: opt.Json = False,
    goal: opt.Goals = None,
) -> None:
    """One policy's exact results, by stage and by hand.

    Examples:
      yacht-sim evaluate most-common --percentiles --goal 10000
      yacht-sim evaluate mine.py:keep_pairs --rules no-relics
    """
    files = OutputFiles(out)
    goals = _read_goals(policy, goal)
    exact = ys.evaluate(policy, rules)
    scores = {}  # by percentile
    if percentiles:
        scores = {str(percent): exact.percentile(percent) for percent in _PERCENTILES}
    hands = exact.hands_per_run
    if json:
        output.print_json(
            _result_json(exact, goals) | {"hands": hands, "percentiles": scores or None}
        )
    else:
        _show_result(exact, goals)
        rows = [(name, f"{hands[hand]:.4f}") for hand, name in HAND_NAMES.items()]
        output.table(("Hand", "Times in a run, on average"), rows)
        if scores:
            output.table(("Percentile", *scores), [("Score", *map("{:,}".format, scores.values()))])
    files.save(exact)


def simulate(
    policy: opt.Policy = "optimal",
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    replay: Annotated[
        str | None, opt.option("RUN", "Show this run, from 0, roll by roll; --out gets its plays.")
    ] = None,
    rows: Annotated[str | None, opt.option("FILE", "Stream a row a run; .parquet is best.")] = None,
    plays: Annotated[
        str | None, opt.option("FILE", "Stream a row a play, with its dice; .parquet is best.")
    ] = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    out: opt.Out = None,
    json: opt.Json = False,
    goal: opt.Goals = None,
) -> None:
    """Simulate one policy; list its runs or its plays, or replay one run.

    Examples:
      yacht-sim simulate greedy --runs 100M --seed 1
      yacht-sim simulate optimal --runs 1M --seed 1 --rows runs.parquet
      yacht-sim simulate greedy --runs 100k --seed 1 --plays plays.parquet
      yacht-sim simulate stand --runs 1000 --seed 1 --replay 42
    """
    from yacht_sim.lab.cluster import connect
    from yacht_sim.simulation.simulator import DEFAULT_RUNS, read_simulation_options

    files = OutputFiles(out)
    goals = _read_goals(policy, goal)
    check_distinct_files({"--out": out, "--rows": rows, "--plays": plays})
    for path in (rows, plays):
        OutputFiles(path)  # to refuse a bad path before the simulation
    run_number = None
    if replay is not None:
        if seed is None:
            raise YachtError("--replay needs the --seed of the simulation that the run was in.")
        count = read_simulation_options(runs, seed, workers, None).runs or DEFAULT_RUNS
        run_number = to_whole_number(replay, "the run", 0, count - 1)
    with connect(scheduler) as executor:
        sample = ys.simulate(policy, rules, runs, seed, workers, executor=executor)
    run = None if run_number is None else sample.replay(run_number)
    if json:
        names = ("win_interval", "loss_interval", "mean_score_interval")
        intervals = {name: getattr(sample, name) for name in names}
        output.print_json(
            _result_json(sample, goals) | intervals | {"replay": run_json(run) if run else None}
        )
    else:
        _show_result(sample, goals)
        scores = join_items(map(format_number, sample.mean_score_interval), " to ")
        wins = format_chance_interval(*sample.win_interval)
        output.say(f"95% intervals: wins {wins}, mean score {scores}")
        if run:
            output.heading(f"\nRun {run_number}")
            show_run(run)
    if run is None:
        files.save(sample)
    elif out is not None:
        frame = run.to_frame()
        frame.attrs.update(policy=sample.policy, seed=sample.seed, run=run_number)
        files.save(frame)
    if rows is not None:
        ys.export_rows(sample, rows)
        note(f"Wrote {rows}")
    if plays is not None:
        ys.export_rows(sample, plays, plays=True)
        note(f"Wrote {plays}")


def _read_goals(policy: str, typed: list[str] | None) -> list[int]:
    """Return the goals that were asked for, and any that the policy itself plays for."""
    from yacht_sim.strategy.objectives import read_reach
    from yacht_sim.strategy.results import read_goal

    goals = {read_goal(goal) for goal in typed or ()}
    names_a_file = ":" in policy or "." in policy
    if not names_a_file and (objective := read_reach(policy)):
        goals.update(objective.goals)
    return sorted(goals)


def _show_result(result: "ys.Exact | ys.Sample", goals: list[int]) -> None:
    from yacht_sim.strategy.results import STAGE_HEADINGS, STAGE_LEGEND, headline, stage_rows

    output.heading(headline(result))
    if result.policy == "optimal":
        output.paragraphs([TWO_OPTIMAL_POLICIES])
    output.say(
        *(f"Reaches {goal:,}: {format_odds(result.chance_to_reach(goal))}" for goal in goals)
    )
    output.table(STAGE_HEADINGS, stage_rows(result))
    output.paragraphs([STAGE_LEGEND])


def _result_json(result: "ys.Exact | ys.Sample", goals: list[int]) -> dict[str, Any]:
    from yacht_sim.strategy.results import HEADLINE_FIGURES

    figures = {name: getattr(result, name) for name in HEADLINE_FIGURES}
    figures["chance_to_reach"] = {str(goal): result.chance_to_reach(goal) for goal in goals}
    return figures | output.frame_json(result.to_frame())
