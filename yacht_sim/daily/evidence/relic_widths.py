"""Work out how many dice a relic displaces, when relics and dice share one stream of draws.

A draw is one number from the game's random generator, and a layout says which draw becomes which
die. The ordinary layouts assume that a relic takes the place of exactly one die, and `pooling`
turns to this module when none of them fits. A game may take two draws for a relic. Or it may
discard the draws that would bias a die, so that a relic displaces one die here and none there. The
number of dice that a relic displaces is its width.

Each stage of each run is an unbroken piece of the same sequence of dice. Say that one run's first
stage ends after 5 dice, and another run shows that the sequence goes on 6 4 2 2 6 6 6. If the first
run's second stage opens with 2 2 6 6 6, then its relic had a width of 2. This module searches for
widths under which all the pieces agree. A slot is a position in the sequence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from yacht_sim.daily.evidence.observed_run import ObservedRun
from yacht_sim.daily.recipes.layout import Layout

# Each item lists the widths that one game's relics may have, largest first. The constant widths
# come before those that vary, because they are the simpler explanation.
_WIDTH_SETS = ((2,), (3,), (4,), (5,), (6,), (1, 0), (2, 1, 0), (3, 2, 1, 0))


class _StageDice(NamedTuple):
    """The dice that one run threw in one stage."""

    faces: dict[int, int]  # by slot, counted from the start of the stage
    length: int | None  # in slots; None for the run's last stage, which no relic follows


class _RunRemainder(NamedTuple):
    """The stages of a run that have not yet been placed in the sequence."""

    end_slot: int  # just past the dice of its last placed stage; 0 if none is placed
    stages: list[_StageDice]


def layouts_that_fit(runs: Sequence[ObservedRun]) -> Iterator[Layout]:
    """Yield the layouts with unusual relic widths under which the dice agree, simplest first.

    The runs must all be of one date, and contain no mistake.
    """
    for allowed_widths, kept_dice_draw in product(_WIDTH_SETS, (False, True)):
        layout = Layout(kept_dice_draw=kept_dice_draw, relics="dice-stream")
        remainders = [_RunRemainder(0, _split_into_stages(run, layout)) for run in runs]
        widths = _find_widths(remainders, allowed_widths, sequence={}, widths={})
        if widths is not None:
            yield replace(layout, relic_widths=allowed_widths, widths_seen=tuple(widths.items()))


def _split_into_stages(run: ObservedRun, layout: Layout) -> list[_StageDice]:
    """Split a run's dice at its relics. The layout has one stream, and one slot for each relic."""
    addresses = run.addresses(layout)
    dice = [(address.draw, face) for address, face in zip(addresses.dice, run.dice, strict=True)]
    stages = []
    start = 0
    for relic_address in addresses.relics:
        end = relic_address.draw
        faces = {slot - start: face for slot, face in dice if start <= slot < end}
        stages.append(_StageDice(faces, end - start))
        start = end + 1
    last_faces = {slot - start: face for slot, face in dice if slot >= start}
    return [*stages, _StageDice(last_faces, None)]


def _find_widths(
    remainders: list[_RunRemainder],
    allowed_widths: tuple[int, ...],
    sequence: dict[int, int],
    widths: dict[int, int],
) -> dict[int, int] | None:
    """Search by backtracking for relic widths under which all the remaining stages agree.

    `sequence` holds the faces placed so far, by slot. `widths` holds the widths chosen so far, by
    the slot at which the relic's stage ends. Return the completed `widths`, or None if none fit.
    """
    sequence = dict(sequence)  # the caller needs its own unchanged if this attempt fails
    while remainders:
        # The run that is furthest behind goes next, so that a wrong width soon meets the dice of
        # another run.
        remainders = sorted(remainders, key=lambda remainder: remainder.end_slot)
        end_slot, stages = remainders[0]

        if end_slot > 0 and end_slot not in widths:
            for width in allowed_widths:
                with_width = widths | {end_slot: width}
                solution = _find_widths(remainders, allowed_widths, sequence, with_width)
                if solution is not None:
                    return solution
            return None

        stage = stages[0]
        start = end_slot + widths.get(end_slot, 0)
        for offset, face in stage.faces.items():
            if sequence.setdefault(start + offset, face) != face:
                return None
        remainders = remainders[1:]
        if stage.length is not None:
            remainders.append(_RunRemainder(start + stage.length, stages[1:]))
    return widths
