"""The `compare` command: rank policies, with each simulated figure beside the exact one."""

import inspect
import math
from typing import Any

import yacht_sim as ys
from yacht_sim.base.wording import format_count, format_number, pick_chance_formatter
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.blocks import Block, Heading, Paragraph, TextTable
from yacht_sim.cli.objective import TWO_OPTIMAL_POLICIES, objective_note
from yacht_sim.cli.output_files import OutputFiles
from yacht_sim.cli.policy_summaries import POLICY_SUMMARIES


def compare(
    policies: opt.Policies = None,
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    objective: opt.Objective = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    title: opt.Title = None,
    out: opt.OutOrReport = None,
    json: opt.Json = False,
) -> None:
    """Rank policies, with exact values beside simulated ones.

    A policy is a way of choosing which dice to keep. It cannot see the dice to
    come.

    The built-in policies:
      {built_in_policies}
      reach-N           Is likeliest to total N or more, as reach-10000.

    Examples:
      yacht-sim compare
      yacht-sim compare --rules no-relics --runs 10M --plot ranking.png
      yacht-sim compare optimal mine.py:keep_pairs --objective win
      yacht-sim compare --objective reach-10000 --out report.html
    """
    from yacht_sim.lab.cluster import connect
    from yacht_sim.strategy.policies import load_policies

    files = OutputFiles(out, plot, title, has_report=True)
    named = load_policies(policies) if policies else None
    with connect(scheduler) as executor:
        frame = ys.compare(
            named, rules, runs, seed, workers, objective=objective, executor=executor
        )
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show_ranking(frame)
    files.save(frame, "ranking")
    if files.report:
        from yacht_sim.cli.report import ReportRequest, write_comparison_report

        results = [*_ranking_table(frame), Paragraph(_simulation_note(frame))]
        request = ReportRequest(files.report, title, named, policies or [], rules)
        write_comparison_report(request, frame, results)


# Reports use the same summaries. The docstring's indentation depends on the version of Python.
compare.__doc__ = inspect.cleandoc(compare.__doc__ or "").format(
    built_in_policies="\n  ".join(f"{name:17} {text}" for name, text in POLICY_SUMMARIES.items())
)


def _show_ranking(frame: Any) -> None:
    notes = [objective_note(frame.attrs["objective"]), _simulation_note(frame)]
    if {"optimal", "optimal-score"} <= set(frame["policy"]):
        notes.append(TWO_OPTIMAL_POLICIES)
    notes.append("'yacht-sim compare --help' says what each built-in policy does.")
    output.show(_ranking_table(frame))
    output.paragraphs(notes)


def _ranking_table(frame: Any) -> list[Block]:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.strategy.default_objective import SELDOM_LOST
    from yacht_sim.strategy.objectives import read_objective

    facts = frame.attrs
    objective = read_objective(facts["objective"])
    if "chance" in frame:
        chances = _chance_columns(frame, "chance", objective.heading)
    elif frame["loss"].fillna(frame["sim_loss"]).min() < SELDOM_LOST:  # win rates would look alike
        chances = _chance_columns(frame, "loss", "Loses")
    else:
        chances = _chance_columns(frame, "win", "Wins")
    scores = {
        "Mean score\nexact": [format_number(score) for score in frame["mean_score"]],
        "Mean score\nsimulated": [format_number(score) for score in frame["sim_mean_score"]],
    }
    figures = chances | scores if objective.chance_first else scores | chances
    return [
        Heading(f"Policies ranked by {objective.quantity}, {under_rules(facts['rules_name'])}"),
        TextTable.from_columns({"#": frame["rank"], "Policy": frame["policy"], **figures}, "><"),
    ]


def _chance_columns(frame: Any, name: str, heading: str) -> dict[str, list[str]]:
    exact, simulated = frame[name], frame[f"sim_{name}"]
    format_chance = pick_chance_formatter(exact.fillna(simulated))
    return {
        f"{heading}\nexact": [format_chance(chance) for chance in exact],
        f"{heading}\nsimulated": [
            format_chance(chance) if chance else "none seen" for chance in simulated
        ],
    }


def _simulation_note(frame: Any) -> str:
    runs = format_count(frame.attrs["runs"], "simulated run")
    seed = frame.attrs["seed"]
    note = f"Each policy played {runs}, with seed {seed}."
    margin = (frame["sim_mean_score_high"] - frame["sim_mean_score"]).max()
    if math.isfinite(margin):  # a single run has no spread
        within = f"within {format_number(margin)} of the truth"
        note += f" At 95% confidence, a simulated mean score is {within}."
    return note
