"""Commands that set policies side by side."""

from itertools import repeat
from typing import Any

import yacht_sim as ys
from yacht_sim.base.wording import chance_column, chance_writer, figure, percent, span
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.ranking import show_ranking
from yacht_sim.cli.saving import Saver

_STAGES_A_TABLE = 8


def compare(
    policies: opt.Policies = None,
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    objective: opt.Objective = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Rank policies, with exact values beside simulated ones.

    A policy is a way of choosing which dice to keep. It cannot see the dice to come.

    \b
    The built-in policies:
      optimal-score     Has the highest mean score over the whole run.
      optimal           Loses the run least often, and then scores most.
      max-points        Makes each play score most on average.
      greedy            Makes the very next roll score most on average.
      most-common       Keeps the commonest face, and rerolls the rest.
      triple-or-better  As most-common, but stops at Three of a Kind or better.
      target-aware      As most-common, but stops if it can clear the stage.
      straight-chaser   Keeps one of each face, towards a Large Straight.
      stand             Never rerolls.
      reroll-all        Rerolls all five dice, every time.
      reach-N           Is likeliest to total N or more, as reach-10000.

    \b
    Examples:
      yacht-sim compare
      yacht-sim compare --rules no-relics --runs 10M --plot ranking.png
      yacht-sim compare optimal mine.py:keep_pairs --objective win
      yacht-sim compare --objective reach-10000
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
        show_ranking(frame)
    saver.save(frame, "ranking")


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
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.comparison import best_known
    from yacht_sim.strategy.results import STAGE_HEADINGS, STAGE_KEY

    facts = frame.attrs
    output.heading(f"Survival {under_rules(facts['rules_name'])}\n")
    chance_text = chance_writer(frame["lost_at_stage"])
    for policy, stages in frame.groupby("policy", sort=False):
        score = best_known(stages)["mean_score"].iloc[0]
        output.heading(f"{policy}: mean score {figure(score)}")
        rows = [
            (
                row.stage,
                f"{row.target:,}",
                percent(row.survival, lost),
                chance_text(row.lost_at_stage),
                span(row.sim_survival_low, row.sim_survival_high),
            )
            for row, lost in zip(stages.itertuples(), stages["lost_at_stage"].cumsum(), strict=True)
        ]
        output.table((*STAGE_HEADINGS, "Clear it, simulated"), rows)
    simulated = f"95% intervals from {facts['runs']:,} runs a policy, with seed {facts['seed']}"
    output.paragraphs([f"{STAGE_KEY} They are exact. The simulated ranges are {simulated}."])


def _show_all_policies(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.comparison import best_known, worst_stages

    known, rules = best_known(frame), under_rules(frame.attrs["rules_name"])
    output.heading(f"Percentage of runs that clear each stage {rules}")
    for _, block in known.groupby((known["stage"] - 1) // _STAGES_A_TABLE):
        rows = [
            (policy, *map(percent, stages["survival"], stages["lost_so_far"], repeat("")))
            for policy, stages in block.groupby("policy", sort=False)
        ]
        output.table(("Safest first", *map(str, block["stage"].unique())), rows, tight=True)
    output.heading("Where most runs are lost, as shares of all runs")
    worst = worst_stages(known)
    stages = zip(worst["stage"], worst["lost_at_stage"], strict=True)
    output.columns(
        {
            "Policy": worst["policy"],
            "Lost in all": chance_column(worst["loss"]),
            "Worst\nstage": [stage if lost else "-" for stage, lost in stages],
            "Lost there": chance_column(worst["lost_at_stage"]),
            "Mean\nscore": map(figure, worst["mean_score"]),
        }
    )
    note = (
        "A later stage can be riskier and yet end fewer runs, since fewer reach it. For each "
        "stage's risk once reached, see 'yacht-sim chart losses'."
    )
    output.paragraphs([note])
