"""Whatever gives a date's draws, and the plainest such thing: dice that were seen."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import ClassVar

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.daily.recipes.layout import Address, Key, Layout, Streams
from yacht_sim.game.dice import Faces

UNKNOWN_FACE = 0


class DrawSource:
    runs_out: ClassVar[bool] = False  # it has only what was seen

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        """Its raw outputs, stream after stream; NaN where it has none."""
        raise NotImplementedError

    def draws(self, outputs: Floats) -> Floats:
        return outputs

    def faces(self, outputs: Floats) -> Ints:
        return np.asarray(np.nan_to_num(np.floor(outputs * 6) + 1, nan=UNKNOWN_FACE), np.uint8)

    def roll(self, date: dt.date, streams: Streams) -> Faces:
        return tuple(self.faces(self.outputs(date, streams)).tolist())

    def dice_seen(self) -> Faces:
        return ()

    def relics_seen(self) -> Mapping[Address, int]:
        return {}

    def basis(self, layout: Layout) -> str:
        """Where its dice come from, unless that is for a calibration to say."""
        return ""


@dataclass(frozen=True)
class ObservedFaces(DrawSource):
    """Its outputs are the faces themselves, so it has no draws."""

    runs_out: ClassVar[bool] = True

    dice: Mapping[Address, int]
    relics: Mapping[Address, int] = field(default_factory=dict)

    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        addresses = (Address(key, draw) for key, count in streams for draw in range(count))
        return np.array([self.dice.get(address, np.nan) for address in addresses], np.float64)

    def draws(self, outputs: Floats) -> Floats:
        return np.full_like(outputs, np.nan)

    def faces(self, outputs: Floats) -> Ints:
        return np.nan_to_num(outputs, nan=UNKNOWN_FACE).astype(np.uint8)

    def dice_seen(self) -> Faces:
        return tuple(self.dice.values())

    def relics_seen(self) -> Mapping[Address, int]:
        return self.relics

    def basis(self, layout: Layout) -> str:
        return f"No recipe is known, so this rests on {len(self.dice):,} dice that were seen."


class Lookup:
    """Some addresses, ready to be read from any supply."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        lengths: dict[Key, int] = {}
        for key, draw in addresses:
            lengths[key] = max(lengths.get(key, 0), draw + 1)
        starts = dict(zip(lengths, accumulate(lengths.values(), initial=0), strict=False))
        self._streams = tuple(lengths.items())
        self._places = np.array([starts[key] + draw for key, draw in addresses], np.intp)

    def outputs(self, draw_source: DrawSource, date: dt.date) -> Floats:
        return (
            draw_source.outputs(date, self._streams)[self._places] if self._streams else np.zeros(0)
        )
