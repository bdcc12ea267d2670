"""The `chances` command: how likely each total is to be reached."""

from typing import Annotated

from yacht_sim.base.wording import pick_chance_formatter
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.output_files import OutputFiles


def chances(
    policies: Annotated[
        list[str] | None, opt.argument("POLICY", f"To set beside the best. {opt.POLICY_FORMS}")
    ] = None,
    goal: opt.Goals = None,
    rules: opt.Rules = None,
    plot: opt.Plot = None,
    title: opt.Title = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """The best chance of reaching each total, beside other policies'.

    With no policy named, optimal and optimal-score are shown. --out and --json
    give every goal.

    Examples:
      yacht-sim chances --goal 10000
      yacht-sim chances greedy mine.py:keep_pairs --rules no-relics --plot chances.png
    """
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.goal_tables import (
        chances_at_goals,
        compute_goal_and_score_chances,
        pick_round_goals,
    )
    from yacht_sim.strategy.results import read_goal

    files = OutputFiles(out, plot, title)
    goals = sorted(set(map(read_goal, goal or ())))
    best_chances, others = compute_goal_and_score_chances(
        policies or ["optimal", "optimal-score"], rules
    )
    at_goals = chances_at_goals(best_chances, others, goals or pick_round_goals(best_chances))
    if json:
        output.print_json(output.frame_json(best_chances) | {"goals": at_goals.to_dict("records")})
    else:
        output.heading(
            f"The chance of reaching each total {under_rules(best_chances.attrs['rules_name'])}"
        )
        format_chance = pick_chance_formatter(at_goals.iloc[:, 1:].to_numpy().ravel())
        best_name, *names = at_goals.columns[1:]
        cells = {"Best possible": map(format_chance, at_goals[best_name])}
        cells |= {name: map(format_chance, at_goals[name]) for name in names}
        output.columns({"Goal": map("{:,}".format, at_goals["goal"]), **cells}, ">")
        output.paragraphs(
            [
                "Each goal has its own best keeps. To play for 10,000, add --objective reach-10000 "
                "to 'yacht-sim advise' or 'yacht-sim play'."
            ]
        )
    files.save(best_chances, "chances", beside=others)
