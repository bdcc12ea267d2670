import random

import pytest
from PIL import Image, ImageDraw

from yacht_sim.daily.browser.pips import count_pips

PLACES = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]]
COLOURS = [("white", "black"), ("ivory", "red"), ("navy", "white"), ("#222222", "#ee3344")]


def die(places, seed):
    """Drawn large and scaled down, with a border, a tilt and faint pips in the empty places."""
    chance = random.Random(seed)
    (face, pip), radius = chance.choice(COLOURS), chance.randint(16, 26)
    picture = Image.new("RGB", (300, 300), "seagreen")
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((20, 20, 280, 280), 40, face, pip, chance.choice([0, 8]))
    blank, shape = picture.copy(), chance.choice([pen.ellipse, pen.rectangle])

    def mark(place):
        x, y = 80 + 70 * (place % 3), 80 + 70 * (place // 3)
        shape((x - radius, y - radius, x + radius, y + radius), pip)

    for place in range(9):
        mark(place)
    picture.paste(Image.blend(blank, picture, chance.choice([0, 0.1])))
    for place in places:
        mark(place)
    side = chance.randint(40, 120)
    return picture.rotate(chance.uniform(-15, 15), fillcolor="seagreen").resize((side, side))


@pytest.mark.parametrize("seed", range(10))
def test_pips_are_counted_however_they_are_drawn(seed):
    assert [count_pips(die(places, seed)) for places in PLACES] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("places", [[], [0], [0, 2, 6], [0, 1, 2], range(9)])
def test_what_is_no_face_is_not_read_as_one(places):
    assert [count_pips(die(places, seed)) for seed in range(4)] == [None] * 4
