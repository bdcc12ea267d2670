"""Counting the pips in a picture of a die, however they were drawn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from yacht_sim.base.arrays import Flags, Floats

_SIDE = 72  # pixels that a die is scaled to
_CONTRASTS = (0.5, 0.3, 0.7)  # shares of the greatest, tried in turn


class _Spot(NamedTuple):
    area: int
    centre: Floats


def count_pips(picture: Image.Image) -> int | None:
    """Pips are round spots of one size that stand out from the face, evenly about its middle."""
    if min(picture.size) < 10:
        return None
    scale = _SIDE / min(picture.size)
    size = round(picture.width * scale), round(picture.height * scale)
    pixels = np.asarray(picture.convert("RGB").resize(size, Image.Resampling.BILINEAR), float)
    top, left = ((side - _SIDE * 2 // 3) // 2 for side in pixels.shape[:2])
    middle = pixels[top:-top, left:-left].reshape(-1, 3)
    for colour in _commonest(middle):
        apart = np.linalg.norm(pixels - colour, axis=2)
        greatest = np.quantile(np.linalg.norm(middle - colour, axis=1), 0.99)
        for contrast in _CONTRASTS if greatest > 40 else ():
            spots = list(_round_spots(apart > contrast * greatest))
            if count := _pattern(spots, np.array(apart.shape) / 2):
                return count
    return None


def _commonest(colours: Floats) -> list[Floats]:
    """The face's colour is one of these, even if the picture is mostly of what lies round it."""
    shades = (colours // 48) @ (36, 6, 1)
    kinds, counts = np.unique(shades, return_counts=True)
    return [colours[shades == kind].mean(axis=0) for kind in kinds[np.argsort(-counts)[:2]]]


def _round_spots(marked: Flags) -> Iterator[_Spot]:
    left = set(map(tuple, np.argwhere(marked).tolist()))
    while left:
        spot = [left.pop()]
        for y, x in spot:
            touching = left & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}
            left -= touching
            spot += touching
        points = np.array(spot)
        short, long = sorted(np.ptp(points, axis=0) + 1)
        inside = points.min() > 0 and (points.max(axis=0) < np.array(marked.shape) - 1).all()
        if inside and 3 < short > 0.65 * long < 0.33 * _SIDE and len(spot) > 0.45 * short * long:
            yield _Spot(len(spot), points.mean(axis=0))


def _pattern(spots: list[_Spot], middle: Floats) -> int | None:
    """How many of the largest spots there are, if each has its opposite across their centre."""
    largest = max((spot.area for spot in spots), default=0)
    centres = np.array([spot.centre for spot in spots if spot.area > 0.55 * largest])
    if not 1 <= len(centres) <= 6:
        return None
    centre = centres.mean(axis=0)
    gaps = np.linalg.norm(centres[:, None] + centres[None] - 2 * centre, axis=2).min(axis=1)
    even = gaps.max() < 0.1 * _SIDE and np.linalg.norm(centre - middle) < 0.2 * _SIDE
    return len(centres) if even else None
