"""The `explain` command: which decisions cost a policy most.

A decision's cost is how far it lowers the mean score or the chance of success, compared with the
best keep or with another policy's.
"""

from typing import Annotated, Any, NamedTuple

import yacht_sim as ys
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.wording import format_count
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles


def explain(
    policy: opt.Policy = "most-common",
    rules: opt.Rules = None,
    objective: opt.Objective = None,
    top: Annotated[str, opt.option("N", "How many kinds of decision to list.")] = "8",
    out: opt.Out = None,
    json: opt.Json = False,
    against: Annotated[str | None, opt.option("POLICY", "In place of the optimum.")] = None,
    plot: opt.Plot = None,
    title: opt.Title = None,
) -> None:
    """Where a policy loses ground to the optimum, or to another.

    Examples:
      yacht-sim explain most-common --rules no-relics
      yacht-sim explain mine.py:keep_pairs --objective win --top 20
      yacht-sim explain greedy --against max-points --plot why.png
    """
    files = OutputFiles(out, plot, title)
    count = to_whole_number(top, "--top", 1, 10**6)
    frame = ys.explain(policy, rules, objective, against=against)
    if json:
        output.print_json(output.frame_json(frame))
    else:
        _show_explanation(frame, count)
        output.paragraphs([objective_note(frame.attrs["objective"])])
    files.save(frame, "explanation", top=count)


def _show_explanation(frame: Any, count: int) -> None:
    from yacht_sim.game.rules import under_rules
    from yacht_sim.lab.explanation import describe_gap
    from yacht_sim.strategy.objectives import read_objective

    facts = frame.attrs
    objective = read_objective(facts["objective"])
    other_policy = facts.get("against")
    output.heading(f"{facts['policy']}, {under_rules(facts['rules_name'])}, {describe_gap(frame)}")
    if frame.empty:
        return
    rows = _table_rows(frame, count)
    costs = [row.cost for row in rows]
    cost_cells = zip(objective.cost_column(costs), costs, strict=True)
    columns = {
        "Showing": [row.showing for row in rows],
        "It chooses to": [row.choice for row in rows],
        "Times\na run": [f"{row.per_run:.3g}" for row in rows],
        "Cost": [f"gains {cell}" if cost < 0 else cell for cell, cost in cost_cells],
    }
    if other_policy:  # costs of both signs then cancel, so their shares would say little
        example = f"The first row, as {other_policy} plays it"
    else:
        example = "The first row's costliest case"
        columns["Share"] = [f"{row.share:.1%}" for row in rows]
    output.columns(columns, "<<")
    output.paragraphs(
        [
            "Each row is a kind of decision. An early play is any but its stage's last. "
            "The hand showing is 'enough' if it would reach the target, and otherwise 'short'. "
            "Cost is what those decisions take from the "
            f"{objective.quantity}{objective.cost_unit(costs)}.",
            f"{example}: {frame['example'].iloc[0]}.",
        ]
    )


class _Row(NamedTuple):
    showing: str
    choice: str
    per_run: float
    cost: float
    share: float


def _table_rows(frame: Any, count: int) -> list[_Row]:
    """Return a row for each of the first `count` kinds of decision, and one that sums the rest."""
    rows = []
    for kind in frame.iloc[:count].itertuples():
        instead = f"other: {kind.theirs}" if frame.attrs.get("against") else f"better: {kind.best}"
        showing = f"{kind.hand}\n{kind.when}"
        rows.append(_Row(showing, f"{kind.kept}\n{instead}", kind.per_run, kind.cost, kind.share))
    rest = frame.iloc[count:]
    if len(rest):
        sums = (rest[name].sum() for name in ("per_run", "cost", "share"))
        rows.append(_Row(format_count(len(rest), "other kind"), "", *sums))
    return rows
