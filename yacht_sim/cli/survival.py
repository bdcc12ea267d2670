"""The `survival` command: how many runs clear each stage."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import yacht_sim as ys
from yacht_sim.base.wording import (
    format_chance_column,
    format_chance_interval,
    format_number,
    format_percent,
    pick_chance_formatter,
)
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.blocks import Block, Heading, Paragraph, TextTable
from yacht_sim.cli.output_files import OutputFiles

_STAGES_A_TABLE = 8
_STAGES_A_TABLE_IN_A_REPORT = 4  # so that it fits a phone
_MOST_POLICIES_IN_FULL = 3  # with more, they share one table


def survival(
    policies: opt.Policies = None,
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    title: opt.Title = None,
    out: opt.OutOrReport = None,
    json: opt.Json = False,
) -> None:
    """Survival and losses, stage by stage.

    With one to three policies the table has the simulated intervals too.

    Examples:
      yacht-sim survival --plot survival.png
      yacht-sim survival optimal greedy --rules no-relics --out stages.csv
      yacht-sim survival --rules no-relics --out report.html
    """
    from yacht_sim.lab.cluster import connect
    from yacht_sim.strategy.policies import load_policies

    files = OutputFiles(out, plot, title, has_report=True)
    named = load_policies(policies) if policies else None
    with connect(scheduler) as executor:
        frame = ys.survival(named, rules, runs, seed, workers, executor=executor)
    if json:
        output.print_json(output.frame_json(frame))
    else:
        output.show(_tables(frame, _STAGES_A_TABLE))
        if not _has_few_policies(frame):
            output.paragraphs(["For each stage's risk once reached, see 'yacht-sim chart losses'."])
    files.save(frame, "overview")
    if files.report:
        from yacht_sim.cli.report import ReportRequest, write_survival_report

        results = list(_tables(frame, _STAGES_A_TABLE_IN_A_REPORT))
        request = ReportRequest(files.report, title, named, policies or [], rules)
        write_survival_report(request, frame, results)


def _has_few_policies(frame: Any) -> bool:
    return bool(frame["policy"].nunique() <= _MOST_POLICIES_IN_FULL)


def _tables(frame: Any, stages_a_table: int) -> Iterator[Block]:
    if _has_few_policies(frame):
        return _table_for_each_policy(frame)
    return _tables_of_all_policies(frame, stages_a_table)


def _table_for_each_policy(frame: Any) -> Iterator[Block]:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.comparison import fill_with_simulated
    from yacht_sim.strategy.results import STAGE_HEADINGS, STAGE_LEGEND

    facts = frame.attrs
    yield Heading(f"Survival {under_rules(facts['rules_name'])}\n")
    chance_text = pick_chance_formatter(frame["lost_at_stage"])
    for policy, stages in frame.groupby("policy", sort=False):
        score = fill_with_simulated(stages)["mean_score"].iloc[0]
        yield Heading(f"{policy}: mean score {format_number(score)}")
        rows = [
            (
                row.stage,
                f"{row.target:,}",
                format_percent(row.survival, lost),
                chance_text(row.lost_at_stage),
                format_chance_interval(row.sim_survival_low, row.sim_survival_high),
            )
            for row, lost in zip(stages.itertuples(), stages["lost_at_stage"].cumsum(), strict=True)
        ]
        yield TextTable((*STAGE_HEADINGS, "Clear it, simulated"), rows)
    simulated = f"95% intervals from {facts['runs']:,} runs a policy, with seed {facts['seed']}"
    yield Paragraph(f"{STAGE_LEGEND} They are exact. The simulated ranges are {simulated}.")


def _tables_of_all_policies(frame: Any, stages_a_table: int) -> Iterator[Block]:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.comparison import fill_with_simulated, worst_stages

    known = fill_with_simulated(frame)
    rules_phrase = under_rules(frame.attrs["rules_name"])
    yield Heading(f"Percentage of runs that clear each stage {rules_phrase}")
    for _, some_stages in known.groupby((known["stage"] - 1) // stages_a_table):
        rows = [
            (policy, *map(format_percent, stages["survival"], stages["lost_so_far"], repeat("")))
            for policy, stages in some_stages.groupby("policy", sort=False)
        ]
        headings = [f"Stage\n{stage}" for stage in some_stages["stage"].unique()]
        yield TextTable(("Safest first", *headings), rows, tight=True)
    yield Heading("Where most runs are lost, as shares of all runs")
    worst = worst_stages(known)
    worst_losses = zip(worst["stage"], worst["lost_at_stage"], strict=True)
    yield TextTable.from_columns(
        {
            "Policy": worst["policy"],
            "Lost in all": format_chance_column(worst["loss"]),
            "Worst\nstage": [stage if lost else "-" for stage, lost in worst_losses],
            "Lost there": format_chance_column(worst["lost_at_stage"]),
            "Mean\nscore": map(format_number, worst["mean_score"]),
        }
    )
    yield Paragraph(
        "The figures are exact, unless a policy is marked as simulated. A later stage can be "
        "riskier and yet end fewer runs, since fewer reach it."
    )
