"""Commands that list a date's dice, and compare dates."""

from dataclasses import asdict
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.dates import to_date
from yacht_sim.base.wording import figure, joined
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.runs import TRUST_STYLES
from yacht_sim.cli.saving import Saver

_DAYS_LISTED = 5


def dice(
    date: opt.Date = None,
    count: Annotated[str, opt.option("N", "How many dice.")] = "30",
    source: opt.Source = None,
    rules: opt.Rules = None,
    tz: opt.Zone = None,
    json: opt.Json = False,
) -> None:
    """A day's dice, in the order thrown.

    \b
    Examples:
      yacht-sim dice
      yacht-sim dice --date 2026-12-25 --count 100 --json
    """
    day = to_date(date, tz)
    faces = ys.day_dice(date, count, source, rules=rules, tz=tz)
    trust, basis, dispute = faces.trust, faces.verdict.explanation, faces.dispute
    if json:
        doubts = {"trust": trust, "dispute": dispute and asdict(dispute), "notes": [basis]}
        output.print_json({"date": str(day), "dice": faces} | doubts)
        return
    # A note, so that the dice alone can be piped or saved as a source.
    which = "of the built-in dice for" if trust == "guess" else "dice of"
    output.footnotes([f"The first {len(faces):,} {which} {day}. Trust: {trust}. {basis}"])
    fives = [joined(faces[start : start + 5], "") for start in range(0, len(faces), 5)]
    output.write("\n".join(joined(fives[start : start + 10]) for start in range(0, len(fives), 10)))


def days(
    policies: opt.Policies = None,
    start: Annotated[
        str | None,
        opt.option(
            "DATE",
            "Four weeks before the end if unset; one week on a saved game.",
            "--start",
            "--from",
        ),
    ] = None,
    end: Annotated[str | None, opt.option("DATE", "Today if unset.", "--end", "--to")] = None,
    rules: opt.Rules = None,
    source: opt.Source = None,
    tz: opt.Zone = None,
    workers: opt.Workers = None,
    scheduler: opt.Scheduler = None,
    plot: opt.Plot = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """The hardest, luckiest and highest-scoring of a range of days.

    \b
    Examples:
      yacht-sim days
      yacht-sim days --start 2026-01-01 --end 2026-12-31 --plot year.png
      yacht-sim days optimal greedy --rules no-relics --out days.csv
    """
    from yacht_sim.lab.cluster import connect

    saver = Saver(out, plot)
    with connect(scheduler) as executor:
        frame = ys.compare_days(
            start, end, policies or None, rules, source, workers=workers, executor=executor, tz=tz
        )
    ranked = ys.rank_days(frame)
    if json:
        output.print_json(output.frame_json(frame) | output.frame_json(ranked, "days"))
    else:
        _show_days(ranked)
    saver.save(frame, "calendar")


def _show_days(ranked: Any) -> None:
    from yacht_sim.game.engine import dice_and_rules
    from yacht_sim.lab.days import all_built_in, trust_notes

    first, last = (date.date() for date in ranked["date"].iloc[[0, -1]])
    output.heading(
        f"{first} to {last} {dice_and_rules(ranked.attrs['rules_name'], all_built_in(ranked))}"
    )
    trusts = trust_notes(ranked)
    for such, words in trusts:
        output.paragraphs([words], style=TRUST_STYLES[such["trust"].iloc[0]])
    mixed = len(trusts) > 1
    rows = [
        (
            kind.capitalize() * (getattr(day, kind) == 1),
            day.date.date(),
            f"{day.mean_stages:.2f}",
            figure(day.mean_total),
            f"{day.mean_luck:+,.1f}",
            day.foresight_stages,
            f"{day.foresight_total:,}",
            *[day.trust] * mixed,
        )
        for kind in ("hardest", "luckiest", "highest")
        for day in ranked.nsmallest(_DAYS_LISTED, kind).itertuples()
    ]
    header = ("", "Date", "Mean\nstages", "Mean\ntotal", "Luck", "Plan's\nstages")
    output.table((*header, "Plan's\ntotal", *["Trust"] * mixed), rows, tight=mixed)
    key = (
        "The means are over the policies, which cannot see the dice to come. Luck is their total "
        "less what they usually score. Each policy has one vote on the hardest and the luckiest "
        "days. The plan is the best that can be done knowing the dice."
    )
    output.paragraphs([key, *ranked.attrs["notes"]])
