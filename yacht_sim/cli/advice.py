"""Commands that judge decisions: before they are made, and after."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.wording import joined
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.runs import run_json, show_run
from yacht_sim.cli.saving import Saver

_KEEPS_SHOWN = 5


def advise(
    dice: Annotated[list[str], opt.argument("DICE", "As shown: 33456, 3 3 4 5 6 or 3,3,4,5,6.")],
    stage: Annotated[str, opt.option("N", "From 1.")] = "1",
    score: Annotated[str, opt.option("N", "So far in this stage.")] = "0",
    plays_left: Annotated[str | None, opt.option("N", "This one included; all if unset.")] = None,
    rerolls_left: Annotated[str | None, opt.option("N", "All if unset.")] = None,
    multiplier: Annotated[str | None, opt.option("N", "Of all relics held; 1 if unset.")] = None,
    relics: Annotated[str | None, opt.option("2,3", "Held, in place of --multiplier.")] = None,
    total: Annotated[str | None, opt.option("N", "The run's score so far.")] = None,
    objective: opt.Objective = None,
    rules: opt.Rules = None,
    out: opt.Out = None,
    json: opt.Json = False,
    everything: Annotated[bool, opt.flag("--all", "Show every keep, not the best five.")] = False,
) -> None:
    """The best keeps for one roll on your screen.

    \b
    Examples:
      yacht-sim advise 33456
      yacht-sim advise 2 2 4 5 6 --stage 4 --multiplier 12 --all
      yacht-sim advise 11356 --rules no-relics --stage 8 --score 9 --plays-left 1
    """
    from yacht_sim.strategy.results import stamp

    saver = Saver(out)
    advice = ys.advise(
        joined(dice),
        rules,
        stage=stage,
        score=score,
        plays_left=plays_left,
        rerolls_left=rerolls_left,
        multiplier=multiplier,
        relics=relics,
        total=total,
        objective=objective,
    )
    if json:
        names = ("stage", "score", "target", "plays_left", "rerolls_left", "multiplier")
        output.print_json(
            stamp(advice.state.rules, objective=advice.objective, dice=advice.dice)
            | {name: getattr(advice.state, name) for name in names}
            | {"options": [asdict(option) for option in advice.options]}
            | {"total": advice.total, "notes": advice.notes, "reason": advice.reason}
        )
    else:
        _show_advice(advice, advice.options if everything else advice.options[:_KEEPS_SHOWN])
    saver.save(advice)


def _show_advice(advice: "ys.Advice", shown: Sequence["ys.Option"]) -> None:
    from yacht_sim.coach.advice import grounds, instruction, key_to_figures, setting

    output.heading(f"Best: {instruction(advice.best)}")
    output.paragraphs([setting(advice)])
    output.paragraphs([f"Warning: {note}" for note in advice.notes], style="yellow")
    show_keeps(advice, shown)
    output.paragraphs([grounds(advice, shown), "", key_to_figures(advice, shown)])
    output.paragraphs([objective_note(advice.objective)])
    if len(shown) < len(advice.options):
        output.paragraphs([f"--all shows all {len(advice.options)} keeps."])


def show_keeps(advice: "ys.Advice", shown: Sequence["ys.Option"]) -> None:
    from yacht_sim.coach.advice import figure_columns

    keeps = [joined(option.keep) or "none" for option in shown]
    taps = [
        "confirm" if len(option.keep) == 5 else joined(option.positions, ", ") or "-"
        for option in shown
    ]
    output.columns({"Keep": keeps, "Tap dice": taps, **figure_columns(advice, shown)}, "<<")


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

    \b
    Examples:
      yacht-sim review yacht-run-2026-12-25.txt
      yacht-sim review run.txt --objective win --foresight
    """
    from yacht_sim.base.files import read_standard_input
    from yacht_sim.coach.review import review_figures
    from yacht_sim.strategy.results import stamp

    saver, given = Saver(out), read_standard_input() + "\n" if record == "-" else record
    found = ys.review(given, rules, objective=objective, foresight=foresight, source=source)
    run, plan = found.record.run, found.foresight
    if json:
        output.print_json(
            stamp(run.rules, seed=found.record.seed)
            | run_json(run)
            | review_figures(found)
            | {"decisions": [asdict(decision) for decision in found.decisions]}
            | (
                {"foresight": run_json(plan.run) | {"trust": plan.trust, "notes": plan.notes}}
                if plan
                else {}
            )
        )
    else:
        _show_review(found)
    saver.save(found)


def _show_review(found: "ys.Review") -> None:
    from yacht_sim.coach.review import cost_cells, mistake_notes, review_title, verdict
    from yacht_sim.daily.sources.plan import plan_headline, reading_notes, trust_sentence
    from yacht_sim.game.keeps import keep_text

    output.heading(review_title(found))
    rows = [
        (
            f"{decision.stage}.{decision.play}",
            joined(decision.dice),
            keep_text(decision.kept),
            keep_text(decision.best) if decision.cost else "the same",
            cost,
        )
        for decision, cost in zip(found.decisions, cost_cells(found), strict=True)
    ]
    output.table(("Stage,\nplay", "Dice", "You chose", "Best", "Cost"), rows, "<<<<>")
    output.paragraphs([*mistake_notes(found), "", *verdict(found)])
    output.paragraphs([objective_note(found.objective)])
    if plan := found.foresight:
        output.heading(f"\n{plan_headline(plan)}")
        output.paragraphs([trust_sentence(plan.verdict)])
        show_run(plan.run)
        output.paragraphs(reading_notes(plan))
