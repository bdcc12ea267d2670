"""The `sweep` command: evaluate policies over a grid of settings."""

from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.wording import format_chance_column, format_number, format_percent
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles


def sweep(
    grid: Annotated[
        list[str] | None,
        opt.argument("SETTING=VALUES", "As plays=2,3,4 or plays=2..4; separate lists with /."),
    ] = None,
    policy: Annotated[
        list[str] | None, opt.option("POLICY", "Repeat it for several.", "--policy")
    ] = None,
    rules: opt.Rules = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    title: opt.Title = None,
    out: opt.Out = None,
    json: opt.Json = False,
    objective: opt.Objective = None,
) -> None:
    """Evaluate policies exactly over a grid of settings or parameters.

    A setting is any of a rules file, target_scale, or a parameter of your policy.
    With none, plays and rerolls are swept.

    Examples:
      yacht-sim sweep plays=2..4 rerolls=0..3 --rules no-relics --plot sweep.png
      yacht-sim sweep relics.draw=random,unique,none --policy greedy
      yacht-sim sweep relics.multipliers=2/2,3/2,3,5 target_scale=1,10,100
      yacht-sim sweep enough=0..8 --policy mine.py:settle --objective win
    """
    from yacht_sim.lab.cluster import connect
    from yacht_sim.lab.sweeping import read_grid

    files = OutputFiles(out, plot, title)
    axes = read_grid(grid or ["plays=2..4", "rerolls=0..3"])
    with connect(scheduler) as executor:
        frame = ys.sweep(
            axes,
            policy or "optimal",
            rules,
            workers=workers,
            executor=executor,
            objective=objective,
        )
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show_sweep(frame)
        if "rank" in frame or plot is not None:  # nothing else depends on the objective
            output.paragraphs([objective_note(frame.attrs["objective"])])
    files.save(frame, "sweep")


def _show_sweep(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.sweeping import column_as_text
    from yacht_sim.strategy.objectives import read_objective

    names = frame.attrs["settings"]  # everything that was swept
    parameters = frame.attrs["parameters"]  # those that belong to the policy, not to the rules
    objective = read_objective(frame.attrs["objective"])
    columns = {
        **{name: column_as_text(frame[name]) for name in names},
        "Policy": frame["family" if parameters else "policy"],
        "Wins": map(format_percent, frame["win"], frame["loss"]),
        "Loses": format_chance_column(frame["loss"]),
        "Mean\nstages": map("{:.2f}".format, frame["mean_stages"]),
        "Mean\nscore": map(format_number, frame["mean_score"]),
    }
    if "chance" in frame:  # in place of two columns, to fit the screen
        del columns["Wins"], columns["Mean\nstages"]
        columns[objective.heading] = format_chance_column(frame["chance"])
    if parameters:
        columns["Rank"] = frame["rank"]
    changed = "" if names == parameters else ", with these settings changed"
    output.heading(f"Exact results {under_rules(frame.attrs['rules_name'])}{changed}")
    output.columns(columns, "<" * (len(names) + 1))
    if names == parameters:
        # A family is a policy's name without its parameters. Skip policies that took none.
        members = frame[frame["policy"] != frame["family"]]
        for _, rows in members.groupby("family", sort=False):
            best_policy = rows["policy"][rows["rank"].idxmin()]
            output.paragraphs([f"Best for {objective.name}: {best_policy}"])
