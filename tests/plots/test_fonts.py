"""A chart finds an installed font for letters that its own lacks."""

import io
import warnings

import matplotlib.pyplot as plt
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

import yacht_sim as ys
from yacht_sim.plots import fonts

NAME = "요트"
RULES = ys.Rules([2, 4], name=NAME)


def write_font(path):
    """A font that has just the letters of `NAME`, and draws each as a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 700))
    pen.lineTo((1000, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, NAME), "triangle"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.fixture(scope="module", autouse=True)
def newly_installed_font(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fonts")
    write_font(folder / "triangles.ttf")
    (folder / "damaged.ttf").write_text("not a font")
    with pytest.MonkeyPatch.context() as patch:
        paths = [str(path) for path in folder.iterdir()]
        patch.setattr(font_manager, "findSystemFonts", lambda: paths)
        fonts._installed_fonts.cache_clear()
        fonts._family_with.cache_clear()
        yield


CHARTS = {
    "overview": lambda: ys.survival({NAME: "stand"}, RULES, runs=10),
    "ranking": lambda: ys.compare({NAME: "stand"}, RULES, runs=10),
    "scores": lambda: ys.score_distributions({NAME: "stand"}, RULES),
    "hands": lambda: ys.evaluate("stand", RULES),
    "sweep": lambda: ys.sweep({"plays": [1, 2]}, {NAME: "stand"}, RULES),
}


@pytest.mark.parametrize("chart", CHARTS)
def test_no_letter_of_a_korean_name_is_missing(chart):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        getattr(ys.plots, chart)(CHARTS[chart]()).figure.savefig(io.BytesIO())
    plt.close("all")
