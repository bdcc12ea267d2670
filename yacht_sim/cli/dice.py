"""The `dice` command: list a date's dice."""

from dataclasses import asdict
from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.dates import to_date
from yacht_sim.base.wording import join_items
from yacht_sim.cli import options as opt
from yacht_sim.cli import output

_ROLLS_A_LINE = 10


def dice(
    date: opt.Date = None,
    count: Annotated[str, opt.option("N", "How many dice.")] = "30",
    source: opt.Source = None,
    rules: opt.Rules = None,
    tz: opt.Zone = None,
    json: opt.Json = False,
) -> None:
    """A day's dice, in the order thrown.

    Examples:
      yacht-sim dice
      yacht-sim dice --date 2026-12-25 --count 100 --json
    """
    day = to_date(date, tz)
    faces = ys.day_dice(date, count, source, rules=rules, tz=tz)
    verdict = faces.verdict
    if json:
        output.print_json(
            {
                "date": str(day),
                "source": faces.source,
                "dice": faces,
                "trust": verdict.trust,
                "dispute": asdict(verdict.dispute) if verdict.dispute else None,
                "notes": [verdict.explanation],
            }
        )
        return
    # The heading goes to standard error, so that the dice alone can be piped or saved as a source.
    which = "of the built-in dice for" if verdict.trust == "guess" else "dice of"
    source_name = ""
    if verdict.trust != "guess" and faces.source not in verdict.explanation:
        source_name = f", from {faces.source}"
    output.footnotes([f"The first {len(faces):,} {which} {day}{source_name}. {verdict}"])
    rolls = [join_items(faces[start : start + 5], "") for start in range(0, len(faces), 5)]
    starts = range(0, len(rolls), _ROLLS_A_LINE)
    output.write("\n".join(join_items(rolls[start : start + _ROLLS_A_LINE]) for start in starts))
