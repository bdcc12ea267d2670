"""The `review` command: judge the decisions of a run that was played."""

from dataclasses import asdict
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import join_items
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles
from yacht_sim.cli.review_table import read_total_options, show_review_table
from yacht_sim.cli.run_table import run_json, show_run


def review(
    records: Annotated[
        list[str] | None, opt.argument("RECORD", "Run records' files; - reads standard input.")
    ] = None,
    total: Annotated[
        list[str] | None,
        opt.option("NAME=SCORE", "Someone who shared only a score. May be repeated."),
    ] = None,
    objective: Annotated[
        str | None,
        opt.option("AIM", "score, win or reach-N. If unset, the record's, or else as for advise."),
    ] = None,
    foresight: Annotated[
        bool, opt.flag("--foresight", "Also show the best plan, knowing the dice.")
    ] = False,
    date: Annotated[
        str | None, opt.option("DATE", "The day of --total, and of any record that names none.")
    ] = None,
    source: opt.Source = None,
    tz: opt.Zone = None,
    rules: opt.Rules = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Judge a run's decisions, or compare several runs with the day's best.

    One record gets a row for each decision, and its result is split into luck
    and skill. Several records, or any --total, get a row each.

    Examples:
      yacht-sim review yacht-run-2026-12-25.txt
      yacht-sim review run.txt --objective win --foresight
      yacht-sim review mine.txt theirs.txt --total friend=8200
    """
    from yacht_sim.base.files import read_standard_input

    files = OutputFiles(out)
    totals = read_total_options(total or [])
    records = records or []
    is_single = len(records) == 1 and not totals
    if foresight and not is_single:
        raise YachtError(
            "--foresight shows the plan for one record. Name just one, and no --total."
        )
    if "-" in records:
        # The line end shows that this is text, and not a path.
        records[records.index("-")] = read_standard_input() + "\n"

    if is_single:
        result = ys.review(
            records[0],
            rules,
            objective=objective,
            foresight=foresight,
            source=source,
            date=date,
            tz=tz,
        )
        if json:
            output.print_json(_review_json(result))
        else:
            _show_review(result)
        files.save(result)
    else:
        frame = ys.compare_runs(
            records, rules, totals=totals, date=date, objective=objective, source=source, tz=tz
        )
        if json:
            output.print_json(output.frame_json(frame))
        else:
            show_review_table(frame)
        files.save(frame)


def _review_json(result: "ys.Review") -> dict[str, Any]:
    from yacht_sim.coach.review import review_figures
    from yacht_sim.game.result_frames import result_metadata

    run = result.record.run
    document = (
        result_metadata(run.rules, seed=result.record.seed) | run_json(run) | review_figures(result)
    )
    document["decisions"] = [asdict(decision) for decision in result.decisions]
    if plan := result.foresight:
        document["foresight"] = run_json(plan.run) | {"trust": plan.trust, "notes": plan.notes}
    return document


def _show_review(result: "ys.Review") -> None:
    from yacht_sim.coach.judging import is_mistake
    from yacht_sim.coach.review import (
        cost_cells,
        missing_day_total_notes,
        mistake_notes,
        review_title,
        summarise_review,
    )
    from yacht_sim.daily.sources.plan import plan_headline, reading_notes
    from yacht_sim.game.keeps import keep_text

    output.heading(review_title(result))
    rows = [
        (
            f"{decision.stage}.{decision.play}",
            join_items(decision.dice),
            keep_text(decision.kept),
            keep_text(decision.best) if is_mistake(decision) else "the same",
            cost,
        )
        for decision, cost in zip(result.decisions, cost_cells(result), strict=True)
    ]
    output.table(("Stage,\nplay", "Dice", "You chose", "Best", "Cost"), rows, "<<<<>")
    output.paragraphs([*mistake_notes(result), "", *summarise_review(result)])
    output.paragraphs([*missing_day_total_notes(result), objective_note(result.objective)])
    if plan := result.foresight:
        output.heading(f"\n{plan_headline(plan)}")
        output.paragraphs([str(plan.verdict)])
        show_run(plan.run)
        output.paragraphs(reading_notes(plan))
