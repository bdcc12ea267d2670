"""The `review` command: judge the decisions of a run that was played."""

from dataclasses import asdict
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.wording import join_items
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles
from yacht_sim.cli.run_table import run_json, show_run


def review(
    record: Annotated[str, opt.argument("RECORD", "A run record's file; - reads standard input.")],
    objective: Annotated[
        str | None,
        opt.option("AIM", "score, win or reach-N. If unset, the record's, or else as for advise."),
    ] = None,
    foresight: Annotated[
        bool, opt.flag("--foresight", "Also show the best plan, knowing the dice.")
    ] = False,
    source: opt.Source = None,
    rules: opt.Rules = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Judge a run's decisions, and split its result into luck and skill.

    Examples:
      yacht-sim review yacht-run-2026-12-25.txt
      yacht-sim review run.txt --objective win --foresight
    """
    from yacht_sim.base.files import read_standard_input

    files = OutputFiles(out)
    if record == "-":
        record = read_standard_input() + "\n"  # the line end shows that this is text, not a path
    result = ys.review(record, rules, objective=objective, foresight=foresight, source=source)
    if json:
        output.print_json(_review_json(result))
    else:
        _show_review(result)
    files.save(result)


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
    from yacht_sim.coach.review import cost_cells, mistake_notes, review_title, summarise_review
    from yacht_sim.daily.sources.plan import plan_headline, reading_notes
    from yacht_sim.game.keeps import keep_text

    output.heading(review_title(result))
    rows = [
        (
            f"{decision.stage}.{decision.play}",
            join_items(decision.dice),
            keep_text(decision.kept),
            keep_text(decision.best) if decision.cost else "the same",
            cost,
        )
        for decision, cost in zip(result.decisions, cost_cells(result), strict=True)
    ]
    output.table(("Stage,\nplay", "Dice", "You chose", "Best", "Cost"), rows, "<<<<>")
    output.paragraphs([*mistake_notes(result), "", *summarise_review(result)])
    output.paragraphs([objective_note(result.objective)])
    if plan := result.foresight:
        output.heading(f"\n{plan_headline(plan)}")
        output.paragraphs([str(plan.verdict)])
        show_run(plan.run)
        output.paragraphs(reading_notes(plan))
