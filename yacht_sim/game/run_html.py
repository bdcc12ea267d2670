"""A run as a notebook shows it."""

from yacht_sim.base import html
from yacht_sim.game.dice import Dice, Positions, dice_html
from yacht_sim.game.engine import Run, outcome
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.run_words import gain_text, standing


def run_html(run: Run, title: str = "", *notes: str) -> html.Html:
    rows: list[tuple[object, ...]] = [
        (
            f"{play.stage}.{play.number}",
            _rolls(play.rolls, play.keeps),
            html.inline(html.Html("<b>confirm</b>"), HAND_NAMES[play.hand]),
            gain_text(play, "×"),
            f"{play.total:,}",
            standing(run, play),
        )
        for play in run.plays
    ]
    if run.rolls:
        rows.append(("", _rolls(run.rolls, run.keeps), "", "", "", ""))
    header = ("Play", "Dice (keep the gold ones)", "Then", "Points", "Total", "Stage")
    return html.table(
        title or f"A run under {run.rules.name}: {outcome(run)}", header, rows, *notes
    )


def _rolls(rolls: tuple[Dice, ...], keeps: tuple[Positions, ...]) -> html.Html:
    parts: list[object] = []
    for dice, kept in zip(rolls, keeps, strict=False):
        parts += [dice_html(dice, kept), f"reroll {5 - len(kept) if kept else 'all'} →"]
    return html.inline(*parts, *map(dice_html, rolls[len(keeps) :]))
