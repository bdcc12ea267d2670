"""The `survival` command: how many runs clear each stage."""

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
from yacht_sim.cli.output_files import OutputFiles

_STAGES_A_TABLE = 8
_MOST_POLICIES_IN_FULL = 3  # with more, they share one table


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

    Examples:
      yacht-sim survival --plot survival.png
      yacht-sim survival optimal greedy --rules no-relics --out stages.csv
    """
    from yacht_sim.lab.cluster import connect

    files = OutputFiles(out, plot)
    with connect(scheduler) as executor:
        frame = ys.survival(policies or None, rules, runs, seed, workers, executor=executor)
    if json:
        output.print_json(output.frame_json(frame))
    elif frame["policy"].nunique() <= _MOST_POLICIES_IN_FULL:
        _show_each_policy(frame)
    else:
        _show_all_policies(frame)
    files.save(frame, "overview")


def _show_each_policy(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.comparison import fill_with_simulated
    from yacht_sim.strategy.results import STAGE_HEADINGS, STAGE_LEGEND

    facts = frame.attrs
    output.heading(f"Survival {under_rules(facts['rules_name'])}\n")
    chance_text = pick_chance_formatter(frame["lost_at_stage"])
    for policy, stages in frame.groupby("policy", sort=False):
        score = fill_with_simulated(stages)["mean_score"].iloc[0]
        output.heading(f"{policy}: mean score {format_number(score)}")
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
        output.table((*STAGE_HEADINGS, "Clear it, simulated"), rows)
    simulated = f"95% intervals from {facts['runs']:,} runs a policy, with seed {facts['seed']}"
    output.paragraphs([f"{STAGE_LEGEND} They are exact. The simulated ranges are {simulated}."])


def _show_all_policies(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.comparison import fill_with_simulated, worst_stages

    known = fill_with_simulated(frame)
    rules_phrase = under_rules(frame.attrs["rules_name"])
    output.heading(f"Percentage of runs that clear each stage {rules_phrase}")
    for _, block in known.groupby((known["stage"] - 1) // _STAGES_A_TABLE):
        rows = [
            (policy, *map(format_percent, stages["survival"], stages["lost_so_far"], repeat("")))
            for policy, stages in block.groupby("policy", sort=False)
        ]
        output.table(("Safest first", *map(str, block["stage"].unique())), rows, tight=True)
    output.heading("Where most runs are lost, as shares of all runs")
    worst = worst_stages(known)
    worst_losses = zip(worst["stage"], worst["lost_at_stage"], strict=True)
    output.columns(
        {
            "Policy": worst["policy"],
            "Lost in all": format_chance_column(worst["loss"]),
            "Worst\nstage": [stage if lost else "-" for stage, lost in worst_losses],
            "Lost there": format_chance_column(worst["lost_at_stage"]),
            "Mean\nscore": map(format_number, worst["mean_score"]),
        }
    )
    note = (
        "A later stage can be riskier and yet end fewer runs, since fewer reach it. For each "
        "stage's risk once reached, see 'yacht-sim chart losses'."
    )
    output.paragraphs([note])
