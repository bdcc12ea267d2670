"""The command that says where a policy loses ground."""

from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.numbers import whole
from yacht_sim.base.wording import plural
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.saving import Saver


def explain(
    policy: opt.Policy = "most-common",
    rules: opt.Rules = None,
    objective: opt.Objective = None,
    top: Annotated[str, opt.option("N", "How many kinds of decision to list.")] = "8",
    out: opt.Out = None,
    json: opt.Json = False,
    against: Annotated[str | None, opt.option("POLICY", "In place of the optimum.")] = None,
    plot: opt.Plot = None,
) -> None:
    """Where a policy loses ground to the optimum, or to another.

    \b
    Examples:
      yacht-sim explain most-common --rules no-relics
      yacht-sim explain mine.py:keep_pairs --objective win --top 20
      yacht-sim explain greedy --against max-points --plot why.png
    """
    saver, listed = Saver(out, plot), whole(top, "--top", 1, 10**6)
    frame = ys.explain(policy, rules, objective, against=against)
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show(frame, listed)
        output.paragraphs([objective_note(frame.attrs["objective"])])
    saver.save(frame, "explanation", top=listed)


def _show(frame: Any, listed: int) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.explanation import verdict
    from yacht_sim.strategy.objectives import read_objective

    facts, shown, rest = frame.attrs, frame.iloc[:listed], frame.iloc[listed:]
    aim, other = read_objective(facts["objective"]), facts.get("against")
    output.heading(f"{facts['policy']}, {under_rules(facts['rules_name'])}, {verdict(frame)}")
    if frame.empty:
        return

    theirs, label = ("best", "better") if other is None else ("theirs", "other")
    showing = [*(shown["hand"] + "\n" + shown["when"])]
    choices = [*(shown["kept"] + f"\n{label}: " + shown[theirs])]
    times, costs, shares = ([*shown[name]] for name in ("per_run", "cost", "share"))
    if len(rest):
        showing.append(plural(len(rest), "other kind"))
        choices.append("")
        times.append(rest["per_run"].sum())
        costs.append(rest["cost"].sum())
        shares.append(rest["share"].sum())
    sizes = zip(aim.cost_column(costs), costs, strict=True)
    columns = {
        "Showing": showing,
        "It chooses to": choices,
        "Times\na run": [f"{count:.3g}" for count in times],
        "Cost": [f"gains {size}" if cost < 0 else size for size, cost in sizes],
    }
    if other is None:  # against another policy, costs of both signs cancel, and shares say little
        columns["Share"] = [f"{share:.1%}" for share in shares]
    output.columns(columns, "<<")
    example = f"The first row, as {other} plays it" if other else "The first row's costliest case"
    output.paragraphs(
        [
            "Each row is a kind of decision. An early play is any but its stage's last. "
            "The hand showing is 'enough' if it would reach the target, and otherwise 'short'. "
            f"Cost is what those decisions take from the {aim.unit}{aim.cost_unit(costs)}.",
            f"{example}: {frame['example'].iloc[0]}.",
        ]
    )
