"""The interface for anything that supplies a date's random numbers, and its simplest kind.

A source gives raw outputs, such as a generator's 32-bit integers. It also knows how the game turns
an output into a draw from 0 up to 1, and into the face of a die. For example, the output 3 * 2**30
may be the draw 0.75 and the face 5. Outputs are asked for by stream, which is the series that one
seed gives. An `Address` names one output by its stream and its index in that stream.

`ObservedFaces` is a source that has only the dice that a player saw. The other kinds are `Recipe`
and a user's own function.
"""

import datetime as dt
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from yacht_sim.base.arrays import Floats, Ints
from yacht_sim.daily.recipes.layout import Address, Key, Layout, Streams
from yacht_sim.game.dice import Faces

UNKNOWN_FACE = 0


class DrawSource(ABC):
    """A supplier of the random numbers behind each date's dice."""

    @abstractmethod
    def outputs(self, date: dt.date, streams: Streams) -> Floats:
        """Return the raw outputs of the streams, end to end, with NaN for any that is not known."""

    @abstractmethod
    def draws(self, outputs: Floats) -> Floats:
        """Convert raw outputs to draws from 0 up to 1, with NaN for any that is not known."""

    @abstractmethod
    def faces(self, outputs: Floats) -> Ints:
        """Convert raw outputs to faces, with `UNKNOWN_FACE` for any that is not known."""

    def stream_faces(self, date: dt.date, streams: Streams) -> Faces:
        """Return the faces of the streams, end to end."""
        return tuple(self.faces(self.outputs(date, streams)).tolist())

    def dice_seen(self) -> Faces:
        """Return the observed dice that this source consists of. A computed source has none."""
        return ()

    def relics_seen(self) -> Mapping[Address, int]:
        """Return the observed relics that this source holds. A computed source has none."""
        return {}

    def describe_origin(self, layout: Layout) -> str:
        """Return a sentence that tells the user where these dice come from.

        It is empty for a recipe, because what can be said of one depends on the evidence for it.
        """
        return ""


@dataclass(frozen=True)
class ObservedFaces(DrawSource):
    """The dice and relics that were seen on one date, each at its address.

    The raw outputs are the faces themselves. The draws behind them are not known.
    """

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

    def describe_origin(self, layout: Layout) -> str:
        return f"No recipe is known, so this rests on {len(self.dice):,} dice that were seen."


class AddressReader:
    """Reads the outputs at a fixed list of addresses from any source, on any date.

    A source gives each stream from its beginning. This class works out once how much of each
    stream to ask for, and where each address lies in the answer.
    """

    def __init__(self, addresses: Sequence[Address]) -> None:
        lengths: dict[Key, int] = {}
        for key, draw in addresses:
            lengths[key] = max(lengths.get(key, 0), draw + 1)
        self._streams = tuple(lengths.items())

        stream_starts = {}
        total_length = 0
        for key, length in self._streams:
            stream_starts[key] = total_length
            total_length += length
        self._indices = np.array([stream_starts[key] + draw for key, draw in addresses], np.intp)

    def outputs(self, draw_source: DrawSource, date: dt.date) -> Floats:
        """Return the raw output at each address, in the order of the addresses."""
        if not self._streams:
            return np.zeros(0)
        return draw_source.outputs(date, self._streams)[self._indices]
