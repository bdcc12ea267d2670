"""Commands that judge decisions: before they are made, and after."""

from dataclasses import asdict
from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.wording import joined, plural
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.runs import run_json, show_run
from yacht_sim.cli.saving import Saver


def advise(
    dice: Annotated[list[str], opt.argument("DICE", "As shown: 33456, 3 3 4 5 6 or 3,3,4,5,6.")],
    stage: Annotated[str, opt.option("N", "From 1.")] = "1",
    score: Annotated[str, opt.option("N", "So far in this stage.")] = "0",
    plays_left: Annotated[str | None, opt.option("N", "This one included; all if unset.")] = None,
    rerolls_left: Annotated[str | None, opt.option("N", "All if unset.")] = None,
    multiplier: Annotated[str | None, opt.option("N", "Of all relics held; 1 if unset.")] = None,
    relics: Annotated[str | None, opt.option("2,3", "Held, in place of --multiplier.")] = None,
    total: Annotated[str | None, opt.option("N", "The run's score so far.")] = None,
    objective: opt.Objective = "win",
    rules: opt.Rules = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Rank every keep for the dice on your screen.

    \b
    Examples:
      yacht-sim advise 33456
      yacht-sim advise 2 2 4 5 6 --stage 4 --multiplier 12 --objective score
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
        show_advice(advice)
    saver.save(advice)


def show_advice(advice: "ys.Advice", most: int | None = None) -> None:
    from yacht_sim.coach import advice as words

    output.heading(f"Best: {words.instruction(advice.best)}")
    if most is None:
        output.paragraphs([words.setting(advice)])
    output.paragraphs([f"Warning: {note}" for note in advice.notes], style="yellow")
    rows = [
        (
            words.rank_text(advice, option),
            joined(option.keep, "") or "none",
            "confirm" if len(option.keep) == 5 else joined(option.positions, ",") or "-",
            *words.figures(advice, option),
        )
        for option in advice.options[:most]
    ]
    output.table(("#", "Keep", "Tap", *words.headings(advice)), rows, "<<<>>>>")
    output.paragraphs([words.grounds(advice), *[words.key_to_figures(advice)] * (not most)])


def review(
    record: Annotated[str, opt.argument("RECORD", "A run record's file; - reads standard input.")],
    objective: Annotated[
        str | None, opt.option("AIM", "win, score or reach-N; if unset, the record's or score.")
    ] = None,
    foresight: Annotated[
        bool, opt.flag("--foresight", "Also show the best line on these dice.")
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
    from yacht_sim.coach.review import costliest, verdict
    from yacht_sim.game.engine import outcome
    from yacht_sim.game.keeps import keep_text
    from yacht_sim.strategy.objectives import read_objective

    run, objective = found.record.run, read_objective(found.objective)
    output.heading(f"A run under {run.rules.name}: {outcome(run)}")
    rows = [
        (
            f"{decision.stage}.{decision.play}",
            joined(decision.dice),
            keep_text(decision.kept),
            keep_text(decision.best) if decision.cost else "the same",
            objective.cost_text(decision.cost) if decision.cost else "",
        )
        for decision in found.decisions
    ]
    output.table(("Play", "Dice", "You chose", "Fair best", "Cost"), rows, "<<<<>")
    mistakes = sum(decision.cost > 0 for decision in found.decisions)
    count = f"{plural(mistakes, 'mistake')} in {plural(len(found.decisions), 'decision')}."
    output.paragraphs([count, *costliest(found), verdict(found)])
    if plan := found.foresight:
        output.heading(f"\nWith foresight: {outcome(plan.run)}")
        *notes, basis = plan.notes
        output.paragraphs([f"Trust: {plan.trust}. {basis}"])
        show_run(plan.run)
        output.paragraphs(notes)
