"""The `card` command: find a few tips that a person can remember."""

import shlex
from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import check_writable, to_path
from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.progress import note
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles


def card(
    rules: opt.Rules = None,
    objective: opt.Objective = None,
    size: Annotated[str, opt.option("N", "The most tips on the card.")] = "12",
    out: opt.Out = None,
    json: opt.Json = False,
    drop: Annotated[
        list[str] | None, opt.option("N", "Leave out the tips with these numbers, as 3 or 3,7.")
    ] = None,
    save: Annotated[str | None, opt.option("FILE", "Write it as a policy, in a .npz file.")] = None,
    plot: opt.Plot = None,
    title: opt.Title = None,
) -> None:
    """Search for a strategy card that a person can remember.

    Each tip shows its worth, which is what the card loses without it. --plot
    charts the value of each size up to --size. In Python, strategy_card() returns
    the same card.

    Examples:
      yacht-sim card --size 6
      yacht-sim card --rules no-relics
      yacht-sim card --rules no-relics --size 20 --plot sizes.png
      yacht-sim card --rules no-relics --drop 3,7 --save card.npz
    """
    from yacht_sim.lab import card as cards
    from yacht_sim.strategy.policy_file import SUFFIX

    files = OutputFiles(out, plot, title)
    most_tips = to_whole_number(size, "the card's size", 1, cards.MAX_TIPS)
    dropped = cards.read_tip_numbers(" ".join(drop or ()).replace(",", " ").split(), most_tips)
    if save is not None:
        if to_path(save).suffix.lower() != SUFFIX:
            raise YachtError(f"--save writes a policy. Name it {to_path(save).stem}{SUFFIX}.")
        check_writable(save)
    result = ys.strategy_card(rules, objective, most_tips)
    if dropped:
        result = result.without(*dropped)
    if json:
        figures = {name: getattr(result.exact, name) for name in ("win", "loss", "mean_score")}
        sizes = {"sizes": output.frame_json(result.by_size())["rows"]}
        output.print_json(figures | output.frame_json(result.to_frame()) | sizes)
    else:
        summary, *how_to_read = cards.card_notes(result)
        output.heading(cards.card_title(result))
        output.table(cards.CARD_HEADINGS, cards.card_rows(result), "><>")
        output.paragraphs([summary, objective_note(result.objective), "", *how_to_read])
    files.save(result, "card_sizes")
    if save is not None:
        result.save(save)
        example = ["yacht-sim", "evaluate", save]
        if rules:
            example += ["--rules", rules]
        note(f"Wrote {save}; pass it as a policy under the same rules: {shlex.join(example)}")
