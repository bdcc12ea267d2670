"""Show a run roll by roll, as a table or as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from yacht_sim.base.wording import join_items
from yacht_sim.cli import output
from yacht_sim.game.hands import HAND_NAMES

if TYPE_CHECKING:
    from yacht_sim.game.dice import Dice, Positions
    from yacht_sim.game.engine import Run

TRUST_STYLES = {
    "guess": "yellow",
    "stated": "",
    "disputed": "yellow",
    "calibrated": "green",
    "verified": "green",
}


def show_run(run: Run, played: Run | None = None) -> None:
    """Print a row for each roll. If part of the run has been `played`, mark where that ends."""
    header = (
        "Stage,\nplay",
        "Dice, [kept]",
        "Then",
        "Points",
        "Total",
        "Stage score,\nor relic won",
    )
    rows = list(_rows(run))
    if played and not played.finished:
        rows_played = sum(len(play.rolls) for play in played.plays) + len(played.keeps)
        rows.insert(rows_played, ("", "-- you are here", "", "", "", ""))
    output.table(header, rows, "<<<>><")


def run_json(run: Run) -> dict[str, Any]:
    return {
        "stages_cleared": run.stages_cleared,
        "total": run.total,
        "finished": run.finished,
        "relics": run.relics,
        "plays": [asdict(play) for play in run.plays],
    }


def _rows(run: Run) -> Iterator[tuple[object, ...]]:
    from yacht_sim.game.engine import describe_stage_progress, gain_text

    for play in run.plays:
        name = f"{play.stage}.{play.number}"
        yield from _reroll_rows(name, play.rolls, play.keeps)
        yield (
            "" if play.keeps else name,
            output.dice_text(play.rolls[-1]),
            f"confirm {HAND_NAMES[play.hand]}",
            gain_text(play),
            f"{play.total:,}",
            describe_stage_progress(run, play),
        )
    # An unfinished run may stop partway through a play.
    number = run.rules.plays - run.situation.plays_left + 1
    yield from _reroll_rows(f"{run.situation.stage}.{number}", run.rolls, run.keeps)


def _reroll_rows(
    name: str, rolls: tuple[Dice, ...], keeps: tuple[Positions, ...]
) -> Iterator[tuple[object, ...]]:
    for number, (dice, kept) in enumerate(zip(rolls, keeps, strict=False)):
        faces = join_items(dice[position - 1] for position in kept)
        step = f"keep {faces}, reroll" if kept else "reroll all five"
        yield name if number == 0 else "", output.dice_text(dice, kept), step, "", "", ""
