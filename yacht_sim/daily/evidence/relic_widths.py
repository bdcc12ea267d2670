"""How many dice a relic displaces, where it is drawn from the dice's stream and that is not one.

A game may take two draws for a relic. Or it may throw away draws that would bias a die, so that a
relic takes the place of one die here and of none there. Each stage of a run is a stretch of the
same stream, so the widths are those under which the stretches of all runs agree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.layout import Layout

_WIDTHS = (*((width,) for width in range(2, 7)), (1, 0), (2, 1, 0), (3, 2, 1, 0))


class _Stage(NamedTuple):
    dice: dict[int, int]  # by slot, from the stage's first
    length: int | None  # none for a run's last


def layouts_that_fit(observed_runs: Sequence[ObservedRun]) -> Iterator[Layout]:
    """The plainest first. The runs are all of one date, and hold no slip."""
    for widths, kept_dice_draw in product(_WIDTHS, (False, True)):
        layout = Layout((), kept_dice_draw, "dice-stream")
        runs = [(0, _stages(observed, layout)) for observed in observed_runs]
        if (seen := _fitted(runs, widths, {}, {})) is not None:
            yield replace(layout, relic_widths=widths, widths_seen=tuple(seen.items()))


def _stages(observed: ObservedRun, layout: Layout) -> list[_Stage]:
    placed = observed.placed(layout)
    ends = [address.draw for address in placed.relics]
    dice = [(address.draw, face) for address, face in zip(placed.dice, observed.dice, strict=True)]
    return [
        _Stage(
            {slot - start: face for slot, face in dice if start <= slot < (end or slot + 1)},
            end and end - start,
        )
        for start, end in zip([0, *(end + 1 for end in ends)], [*ends, None], strict=True)
    ]


def _fitted(
    runs: list[tuple[int, list[_Stage]]],
    widths: tuple[int, ...],
    tape: dict[int, int],
    seen: dict[int, int],
) -> dict[int, int] | None:
    """Each run is the slot at which its last stage ended, and its stages to come.

    The run that is furthest behind goes next, so that a wrong width soon meets another run's dice.
    """
    tape, runs = dict(tape), sorted(runs, key=lambda run: run[0])
    while runs:
        end, (stage, *later) = runs[0]
        if end and end not in seen:
            tries = (_fitted(runs, widths, tape, seen | {end: width}) for width in widths)
            return next((found for found in tries if found is not None), None)
        start = end + seen.get(end, 0)
        if any(tape.setdefault(start + at, face) != face for at, face in stage.dice.items()):
            return None
        onward = [(start + stage.length, later)] if stage.length else []
        runs = sorted([*runs[1:], *onward], key=lambda run: run[0])
    return seen
