"""Counting the pips in pictures of dice, which are drawn here in many random styles."""

import random

import pytest
from PIL import Image, ImageDraw

from yacht_sim.daily.browser.pips import count_pips

# A die is a 3 by 3 grid of cells, numbered row by row. These cells hold each face's pips.
PIP_CELLS = {
    1: [4],
    2: [0, 8],
    3: [0, 4, 8],
    4: [0, 2, 6, 8],
    5: [0, 2, 4, 6, 8],
    6: [0, 2, 3, 5, 6, 8],
}
ALL_CELLS = range(9)
FACE_AND_PIP_COLOURS = [
    ("white", "black"),
    ("ivory", "red"),
    ("navy", "white"),
    ("#222222", "#ee3344"),
]
BACKGROUND = "seagreen"


def draw_die(cells, seed):
    """Return a picture of a die with pips in these cells.

    The seed chooses its colours, size and tilt, whether it has a border, whether its pips are round
    or square, and whether the empty cells have faint pips.
    """
    rng = random.Random(seed)
    face_colour, pip_colour = rng.choice(FACE_AND_PIP_COLOURS)
    radius = rng.randint(16, 26)
    border = rng.choice([0, 8])

    # The die is drawn large and then scaled down, which blurs its edges as a browser would.
    picture = Image.new("RGB", (300, 300), BACKGROUND)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle(
        (20, 20, 280, 280), radius=40, fill=face_colour, outline=pip_colour, width=border
    )
    blank_die = picture.copy()
    draw_shape = rng.choice([pen.ellipse, pen.rectangle])

    def draw_pip(cell):
        row, column = divmod(cell, 3)
        x, y = 80 + 70 * column, 80 + 70 * row
        draw_shape((x - radius, y - radius, x + radius, y + radius), pip_colour)

    for cell in ALL_CELLS:
        draw_pip(cell)
    faint_opacity = rng.choice([0, 0.1])
    picture.paste(Image.blend(blank_die, picture, faint_opacity))
    for cell in cells:
        draw_pip(cell)

    side = rng.randint(40, 120)
    tilt = rng.uniform(-15, 15)
    return picture.rotate(tilt, fillcolor=BACKGROUND).resize((side, side))


@pytest.mark.parametrize("seed", range(10))
def test_pips_are_counted_however_they_are_drawn(seed):
    for face, cells in PIP_CELLS.items():
        assert count_pips(draw_die(cells, seed)) == face


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param([], id="blank"),
        pytest.param([0], id="one corner"),
        pytest.param([0, 2, 6], id="three corners"),
        pytest.param([0, 1, 2], id="the top row"),
        pytest.param(ALL_CELLS, id="nine pips"),
    ],
)
def test_a_pattern_that_no_die_has_is_not_read_as_a_face(cells):
    for seed in range(4):
        assert count_pips(draw_die(cells, seed)) is None
