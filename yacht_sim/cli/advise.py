"""The `advise` command: the best keeps for one roll."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.wording import join_items
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles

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

    Examples:
      yacht-sim advise 33456
      yacht-sim advise 2 2 4 5 6 --stage 4 --multiplier 12 --all
      yacht-sim advise 11356 --rules no-relics --stage 8 --score 9 --plays-left 1
    """
    from yacht_sim.game.result_frames import result_metadata

    files = OutputFiles(out)
    advice = ys.advise(
        join_items(dice),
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
            result_metadata(advice.state.rules, objective=advice.objective, dice=advice.dice)
            | {name: getattr(advice.state, name) for name in names}
            | {"options": [asdict(option) for option in advice.options]}
            | {"total": advice.total, "notes": advice.notes, "reason": advice.reason}
        )
    else:
        _show_advice(advice, advice.options if everything else advice.options[:_KEEPS_SHOWN])
    files.save(advice)


def _show_advice(advice: "ys.Advice", shown: Sequence["ys.Option"]) -> None:
    from yacht_sim.coach.advice import describe_situation, explain_best, instruction, key_to_figures

    output.heading(f"Best: {instruction(advice.best)}")
    output.paragraphs([describe_situation(advice)])
    output.paragraphs([f"Warning: {note}" for note in advice.notes], style="yellow")
    show_keeps(advice, shown)
    output.paragraphs([explain_best(advice, shown), "", key_to_figures(advice, shown)])
    output.paragraphs([objective_note(advice.objective)])
    if len(shown) < len(advice.options):
        output.paragraphs([f"--all shows all {len(advice.options)} keeps."])


def show_keeps(advice: "ys.Advice", shown: Sequence["ys.Option"]) -> None:
    from yacht_sim.coach.advice import figure_columns

    keeps = [join_items(option.keep) or "none" for option in shown]
    taps = [
        "confirm" if len(option.keep) == 5 else join_items(option.positions, ", ") or "-"
        for option in shown
    ]
    output.columns({"Keep": keeps, "Tap dice": taps, **figure_columns(advice, shown)}, "<<")
