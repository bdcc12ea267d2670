"""The `tune` command: find the targets that make the game as hard as wanted."""

from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.files import check_writable
from yacht_sim.base.progress import note
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.output_files import OutputFiles


def tune(
    win: Annotated[str | None, opt.option("RATE", "The wanted win rate, as 25% or 0.25.")] = None,
    survival: Annotated[
        str | None, opt.option("SHARES", "Or the wanted survival by stage, as 0.9,0.7,0.4.")
    ] = None,
    policy: Annotated[str, opt.option("POLICY", "Who plays.", "--policy")] = "optimal",
    rules: opt.Rules = None,
    save: Annotated[str | None, opt.option("FILE", "Write the rules file here.")] = None,
    out: opt.Out = None,
    json: opt.Json = False,
) -> None:
    """Find rising targets that give a win rate or a survival curve.

    Examples:
      yacht-sim tune --win 25% --save hard.toml
      yacht-sim tune --survival 0.95,0.8,0.5,0.2 --policy greedy --rules no-relics
    """
    from yacht_sim.lab.tuning import TUNING_HEADINGS, tuning_notes, tuning_rows, tuning_summary

    files = OutputFiles(out)
    if save is not None:
        check_writable(save)
    tuning = ys.tune(win, policy, rules, survival=survival)
    if json:
        figures = {"targets": tuning.rules.targets, "win": tuning.exact.win}
        output.print_json(figures | output.frame_json(tuning.to_frame()))
    else:
        output.heading(tuning_summary(tuning))
        output.table(TUNING_HEADINGS, tuning_rows(tuning))
        output.paragraphs(tuning_notes(tuning))
    files.save(tuning)
    if save is not None:
        tuning.save(save)
    note(f"Wrote {save}; pass it as --rules." if save else "Add --save FILE to write the rules.")
