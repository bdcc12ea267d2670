"""The `days` command: rank a range of dates."""

from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.wording import format_number
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.output_files import OutputFiles
from yacht_sim.cli.run_table import TRUST_STYLES

_DAYS_LISTED = 5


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
    title: opt.Title = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """The hardest, luckiest and highest-scoring of a range of days.

    Examples:
      yacht-sim days
      yacht-sim days --start 2026-01-01 --end 2026-12-31 --plot year.png
      yacht-sim days optimal greedy --rules no-relics --out days.csv
    """
    from yacht_sim.lab.cluster import connect

    files = OutputFiles(out, plot, title)
    with connect(scheduler) as executor:
        frame = ys.compare_days(
            start, end, policies or None, rules, source, workers=workers, executor=executor, tz=tz
        )
    ranked = ys.rank_days(frame)
    if json:
        output.print_json(output.frame_json(frame) | output.frame_json(ranked, "days"))
    else:
        _show_days(ranked)
    files.save(frame, "calendar")


def _show_days(ranked: Any) -> None:
    from yacht_sim.game.engine import describe_dice_and_rules
    from yacht_sim.lab.days import all_built_in, trust_notes

    first, last = (date.date() for date in ranked["date"].iloc[[0, -1]])
    setting = describe_dice_and_rules(ranked.attrs["rules_name"], all_built_in(ranked))
    output.heading(f"{first} to {last} {setting}")
    groups = trust_notes(ranked)
    for group, sentence in groups:
        output.paragraphs([sentence], style=TRUST_STYLES[group["trust"].iloc[0]])
    trust_varies = len(groups) > 1
    header = ["", "Date", "Mean\nstages", "Mean\ntotal", "Luck", "Plan's\nstages", "Plan's\ntotal"]
    if trust_varies:
        header.append("Trust")
    rows = []
    for ranking in ("hardest", "luckiest", "highest"):
        for number, day in enumerate(ranked.nsmallest(_DAYS_LISTED, ranking).itertuples()):
            row = [
                ranking.capitalize() if number == 0 else "",
                day.date.date(),
                f"{day.mean_stages:.2f}",
                format_number(day.mean_total),
                f"{day.mean_luck:+,.1f}",
                day.foresight_stages,
                f"{day.foresight_total:,}",
            ]
            if trust_varies:
                row.append(day.trust)
            rows.append(row)
    output.table(header, rows, tight=trust_varies)
    key = (
        "The means are over the policies, which cannot see the dice to come. Luck is their total "
        "less what they usually score. Each policy has one vote on the hardest and the luckiest "
        "days. The plan is the best that can be done knowing the dice."
    )
    output.paragraphs([key, *ranked.attrs["notes"]])
