"""The table that `review` prints for several runs, and the reading of its `--total` option."""

from collections.abc import Callable
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import normalize_text
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note


def read_total_options(given: list[str]) -> dict[str, str]:
    """Turn the `--total NAME=SCORE` options into a score for each name."""
    totals: dict[str, str] = {}
    for item in given:
        name, _, score = (part.strip() for part in normalize_text(item).rpartition("="))
        if not name or not score:
            raise YachtError(f"--total takes a name and a score, as --total me=8200, not {item!r}.")
        if name in totals:
            raise YachtError(f"--total gives {name!r} twice. Give each total its own name.")
        totals[name] = score
    return totals


def show_review_table(frame: Any) -> None:
    from yacht_sim.game.rules import under_rules

    title = "Runs"
    cells = {"Name": list(frame["name"])}
    dates = _column_text(frame["date"], "{:%Y-%m-%d}".format)
    # What all the rows share goes in the heading, which leaves the table room for the names.
    if len(set(dates)) > 1:
        cells["Date"] = dates
    elif frame["date"].notna().all():
        title += f" of {dates[0]}"
    if frame.attrs["rules_name"]:
        title += f" {under_rules(frame.attrs['rules_name'])}"

    stages = _column_text(frame["stages_cleared"], str)
    is_over = frame["finished"].fillna(True)
    cells |= {
        "Stages": [n if over else f"{n} so far" for n, over in zip(stages, is_over, strict=True)],
        "Total": _column_text(frame["total"], "{:,}".format),
        "Grade": _column_text(frame["grade"], str),
    }
    has_day_totals = frame["trust"].notna().any()
    if has_day_totals:
        cells |= {
            "Fair\nplay": _column_text(frame["fair_total"], "{:,}".format),
            "Day's\nbest": _column_text(frame["day_best"], "{:,}".format),
            "Share\nof best": _column_text(frame["share"], "{:.1%}".format),
        }
    output.heading(title)
    output.columns(cells)
    if has_day_totals:
        output.paragraphs(
            [
                "Fair play is what those dice give if you take the best keep on average at every "
                "roll. The day's best knows the dice to come."
            ]
        )
    output.paragraphs([*frame.attrs["notes"], *_objective_notes(frame)])


def _column_text(column: Any, to_text: Callable[[Any], str]) -> list[str]:
    cells = zip(column, column.isna(), strict=True)
    return ["-" if missing else to_text(value) for value, missing in cells]


def _objective_notes(frame: Any) -> list[str]:
    """Say what the runs were judged by. A record may name its own objective and rules."""
    from yacht_sim.game.rules import under_rules
    from yacht_sim.strategy.objectives import read_objective

    groups = frame.groupby(["objective", "rules_name"], sort=False)["name"]
    if len(groups) == 1:
        return [objective_note(frame["objective"].iloc[0])]
    return [
        f"{', '.join(names)}: judged by the {read_objective(objective).quantity}, "
        f"{under_rules(rules_name)}."
        for (objective, rules_name), names in groups
    ]
