"""Counting the pips in a picture of a die, whatever its colours, size and tilt.

`dice_reader.py` uses this on screenshots of the game's page. We guess the colour of the face, and
mark the pixels that differ from it. Connected marks that are roughly round are spots. The spots are
pips if they are of one size and lie symmetrically about the middle of the picture, as the pips of
every face do.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from yacht_sim.base.arrays import Flags, Floats

_MIN_PICTURE_SIDE = 10
_SIDE = 72  # Pictures are scaled until their shorter side has this many pixels.
_MIDDLE_SIDE = _SIDE * 2 // 3  # The square in the middle, which should hold only face and pips.

# A pixel's contrast is its distance in RGB from the colour of the face.
_MIN_PEAK_CONTRAST = 40  # With less than this, the face is blank.
_CONTRAST_THRESHOLDS = (0.5, 0.3, 0.7)  # shares of the peak contrast, tried in turn
_SHADE_WIDTH = 48  # This groups the 256 levels of each of red, green and blue into six.

# What a spot must be like, going by the box that bounds it.
_MIN_SPOT_SIDE = 4
_MAX_SPOT_SIDE = 36
_MIN_ASPECT_RATIO = 0.65
_MIN_SHARE_OF_BOX = 0.45

# What the spots must be like together.
_MIN_SHARE_OF_LARGEST = 0.55  # Spots with less area are ignored as specks.
_MAX_ASYMMETRY = 0.1 * _SIDE
_MAX_OFF_CENTRE = 0.2 * _SIDE


class _Spot(NamedTuple):
    area: int  # in pixels
    centre: Floats  # row and column


def count_pips(picture: Image.Image) -> int | None:
    """Return the face that a picture of one die shows, or None if it shows no pattern of pips."""
    if min(picture.size) < _MIN_PICTURE_SIDE:
        return None
    pixels = _scaled_pixels(picture)
    height, width, _ = pixels.shape
    top = (height - _MIDDLE_SIDE) // 2
    left = (width - _MIDDLE_SIDE) // 2
    middle_colours = pixels[top:-top, left:-left].reshape(-1, 3)
    picture_centre = np.array([height, width]) / 2

    for face_colour in _two_commonest_colours(middle_colours):
        # A high quantile stands for the maximum, so that a few stray pixels do not set it.
        peak_contrast = np.quantile(np.linalg.norm(middle_colours - face_colour, axis=1), 0.99)
        if peak_contrast <= _MIN_PEAK_CONTRAST:
            continue
        contrast = np.linalg.norm(pixels - face_colour, axis=2)
        for threshold in _CONTRAST_THRESHOLDS:
            spots = _find_spots(contrast > threshold * peak_contrast)
            count = _count_if_symmetric(spots, picture_centre)
            if count:
                return count
    return None


def _scaled_pixels(picture: Image.Image) -> Floats:
    """Scale a picture to the standard size, and index it by row, column and RGB channel."""
    scale = _SIDE / min(picture.size)
    size = round(picture.width * scale), round(picture.height * scale)
    return np.asarray(picture.convert("RGB").resize(size, Image.Resampling.BILINEAR), float)


def _two_commonest_colours(colours: Floats) -> list[Floats]:
    """Group rows of RGB into shades, and return the mean colour of the two commonest shades.

    The face has one of the two, even if the picture is mostly of the background round the die.
    """
    shade_of_pixel = (colours // _SHADE_WIDTH) @ (36, 6, 1)  # three digits in base 6
    shades, counts = np.unique(shade_of_pixel, return_counts=True)
    commonest = shades[np.argsort(-counts)[:2]]
    return [colours[shade_of_pixel == shade].mean(axis=0) for shade in commonest]


def _find_spots(marked: Flags) -> list[_Spot]:
    """Return the connected marks that are shaped like a pip and do not touch the picture's edge."""
    last_pixel = np.array(marked.shape) - 1
    spots = []
    for region in _connected_regions(marked):
        points = np.array(region)
        touches_edge = points.min() == 0 or (points.max(axis=0) == last_pixel).any()
        short_side, long_side = sorted(np.ptp(points, axis=0) + 1)
        is_pip_shaped = (
            short_side >= _MIN_SPOT_SIDE
            and long_side <= _MAX_SPOT_SIDE
            and short_side > _MIN_ASPECT_RATIO * long_side
            and len(region) > _MIN_SHARE_OF_BOX * short_side * long_side
        )
        if is_pip_shaped and not touches_edge:
            spots.append(_Spot(area=len(region), centre=points.mean(axis=0)))
    return spots


def _connected_regions(marked: Flags) -> Iterator[list[tuple[int, int]]]:
    """Yield the (row, column) of the pixels in each connected mark, found by flood fill."""
    unvisited = {(row, column) for row, column in np.argwhere(marked).tolist()}
    while unvisited:
        region = [unvisited.pop()]
        for row, column in region:  # The list grows as the loop goes through it.
            adjacent = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
            reached = unvisited & adjacent
            unvisited -= reached
            region += reached
        yield region


def _count_if_symmetric(spots: list[_Spot], picture_centre: Floats) -> int | None:
    """Return the number of full-sized spots if they lie as a die's pips do, or else None."""
    largest_area = max((spot.area for spot in spots), default=0)
    pips = np.array(
        [spot.centre for spot in spots if spot.area > _MIN_SHARE_OF_LARGEST * largest_area]
    )
    if not 1 <= len(pips) <= 6:
        return None
    centre = pips.mean(axis=0)
    if np.linalg.norm(centre - picture_centre) >= _MAX_OFF_CENTRE:
        return None
    # Every face looks the same upside down, so each pip must have another opposite it. A pip in
    # the centre is its own opposite.
    for opposite in 2 * centre - pips:
        if np.linalg.norm(pips - opposite, axis=1).min() >= _MAX_ASYMMETRY:
            return None
    return len(pips)
