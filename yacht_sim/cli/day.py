"""Commands about a date's dice."""

from dataclasses import asdict
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.ahead import compiling_ahead
from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import figure, joined
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.runs import TRUST_STYLES, run_json, show_run
from yacht_sim.cli.saving import Saver

_DAYS_LISTED = 5


def today(
    date: opt.Date = None,
    rules: opt.Rules = None,
    source: opt.Source = None,
    dice: Annotated[
        str | None, opt.option("DICE", "Plan on these dice, in the order thrown.", "--dice")
    ] = None,
    relics: Annotated[str | None, opt.option("2,3,2", "The first relics, as you saw them.")] = None,
    tz: opt.Zone = None,
    out: opt.Out = None,
    json: opt.Json = False,
    record: Annotated[
        str | None, opt.option("FILE", "A run in progress: plan the rest of it.")
    ] = None,
    control: opt.Controls = None,
) -> None:
    """The best line on a day's dice, and how the fair policies fare.

    \b
    Examples:
      yacht-sim today
      yacht-sim today --source game.har
      yacht-sim today --date 2026-12-25 --rules no-relics
      yacht-sim today --source site.toml --record run.txt
      yacht-sim today --source mine.js:draws --relics 2,3,2
      yacht-sim today --dice 61166642266662454632
    """
    from yacht_sim.daily.planner.plan import fair_runs, headline, played
    from yacht_sim.strategy.results import stamp

    if dice is not None and source is not None:
        raise YachtError("--dice and --source both say what the dice are. Give one of them.")
    saver = Saver(out)
    stream = source if dice is None else ys.recorded_dice(dice)
    stream = ys.load_source(stream, controls=opt.controls(control)) if control else stream
    with compiling_ahead("yacht_sim.strategy.kernels", "solve_situations", "ys.solve()"):
        plan = ys.plan_day(date, rules, stream, relics=relics, tz=tz, record=record)
        fair = fair_runs(plan)
    if json:
        figures = ("stages_cleared", "total", "finished")
        output.print_json(
            stamp(plan.rules, policy="foresight", date=str(plan.date))
            | run_json(plan.run)
            | {
                "trust": plan.trust,
                "dispute": plan.dispute and asdict(plan.dispute),
                "horizon": plan.horizon and asdict(plan.horizon),
                "fair": [
                    {"policy": name} | {key: getattr(run, key) for key in figures}
                    for name, run in fair.items()
                ],
                "notes": plan.notes,
            }
        )
    else:
        *notes, basis = plan.notes
        output.heading(headline(plan))
        output.paragraphs([f"Trust: {plan.trust}. {basis}"], style=TRUST_STYLES[plan.trust])
        show_run(plan.run, played(plan) if record else None)
        output.heading(f"{'From there' if record else 'The same day'} without foresight")
        rows = [
            (name, run.stages_cleared, f"{run.total:,}", _ending(run)) for name, run in fair.items()
        ]
        output.table(("Policy", "Stages", "Total", "Result"), rows, "<>><")
        output.paragraphs(notes)
    saver.save(plan)


def _ending(run: "ys.Run") -> str:
    return "won" if run.won else "lost" if run.finished else "the dice run out"


def dice(
    date: opt.Date = None,
    count: Annotated[str, opt.option("N", "How many dice.")] = "30",
    source: opt.Source = None,
    rules: opt.Rules = None,
    tz: opt.Zone = None,
    json: opt.Json = False,
) -> None:
    """A day's stream of dice, in the order thrown.

    \b
    Examples:
      yacht-sim dice
      yacht-sim dice --date 2026-12-25 --count 100 --json
    """
    day = to_date(date, tz)
    faces = ys.day_dice(date, count, source, rules=rules, tz=tz)
    trust, basis, dispute = faces.verdict
    if json:
        doubts = {"trust": trust, "dispute": dispute and asdict(dispute), "notes": [basis]}
        output.print_json({"date": str(day), "dice": faces} | doubts)
        return
    # A note, so that the dice alone can be piped or saved as a source.
    output.footnotes([f"The first {len(faces):,} dice of {day}. Trust: {trust}. {basis}"])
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
    from yacht_sim.lab.days import trust_notes

    first, last = (date.date() for date in ranked["date"].iloc[[0, -1]])
    output.heading(f"{first} to {last} under {ranked.attrs['rules_name']}")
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
    header = ("", "Date", "Fair\nstages", "Fair\ntotal", "Luck", "Foresight\nstages")
    output.table((*header, "Foresight\ntotal", *["Trust"] * mixed), rows, tight=mixed)
    votes = "Each has one vote on the hardest and the luckiest, whatever its margin."
    output.paragraphs(
        [f"Fair figures are means over the policies. {votes}", *ranked.attrs["notes"]]
    )
