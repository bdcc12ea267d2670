"""The command that says where a policy loses ground."""

from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.numbers import whole
from yacht_sim.base.wording import plural
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.saving import Saver


def explain(
    policy: opt.Policy = "most-common",
    rules: opt.Rules = None,
    objective: opt.Objective = "win",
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
      yacht-sim explain mine.py:keep_pairs --objective score --top 20
      yacht-sim explain greedy --against max-points --plot why.png
    """
    saver, listed = Saver(out, plot), whole(top, "--top", 1, 10**6)
    frame = ys.explain(policy, rules, objective, against=against)
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show(frame, listed)
    saver.save(frame, "explanation", top=listed)


def _show(frame: Any, listed: int) -> None:
    from yacht_sim.lab.explanation import verdict
    from yacht_sim.strategy.objectives import read_objective

    facts, shown, rest = frame.attrs, frame.iloc[:listed], frame.iloc[listed:]
    aim, other = read_objective(facts["objective"]), facts.get("against")
    output.heading(f"{facts['policy']} under {facts['rules_name']} {verdict(frame)}")
    if frame.empty:
        return

    def figures(rows: Any) -> tuple[str, str, str]:
        cost = rows["cost"].sum()
        text = "gains " * bool(cost < 0) + aim.cost_text(abs(cost)) if cost else "0"
        return f"{rows['per_run'].sum():.3g}", text, f"{rows['share'].sum():.1%}"

    theirs, label = ("best", "better") if other is None else ("theirs", "other")
    rows = [
        (f"{hand}\n{when}", f"{kept}\n{label}: {instead}", *figures(shown.iloc[[n]]))
        for n, (hand, when, kept, instead) in enumerate(
            shown[["hand", "when", "kept", theirs]].values
        )
    ] + [(plural(len(rest), "other kind"), "", *figures(rest))][: len(rest)]
    # Costs of both signs can cancel, and shares of what is left say little.
    header = ("Showing", "It chooses to", "Times\na run", "Cost", "Share")[
        : 5 if other is None else 4
    ]
    output.table(header, [row[: len(header)] for row in rows], "<<>>>"[: len(header)])
    example = f"The first kind, as {other} plays it" if other else "The costliest of the first kind"
    output.paragraphs(
        [
            "The hand showing is 'enough' if it would reach the target, and otherwise 'short'.",
            f"{example}: {frame['example'].iloc[0]}.",
        ]
    )
