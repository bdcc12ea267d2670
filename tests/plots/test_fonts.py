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

KOREAN_NAME = "요트"
RULES = ys.Rules([2, 4], name=KOREAN_NAME)


def write_font(path):
    """Write a font that has just the letters of `KOREAN_NAME`, and draws each as a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 700))
    pen.lineTo((1000, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, KOREAN_NAME), "triangle"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.fixture(scope="module", autouse=True)
def newly_installed_font(tmp_path_factory):
    """Pretend that a font and a damaged file were installed after Matplotlib made its list."""
    folder = tmp_path_factory.mktemp("fonts")
    write_font(folder / "triangles.ttf")
    (folder / "damaged.ttf").write_text("not a font")
    with pytest.MonkeyPatch.context() as patch:
        paths = [str(path) for path in folder.iterdir()]
        patch.setattr(font_manager, "findSystemFonts", lambda: paths)
        fonts._installed_fonts.cache_clear()
        fonts._find_family_with.cache_clear()
        yield


CHART_INPUTS = {
    "overview": lambda: ys.survival({KOREAN_NAME: "stand"}, RULES, runs=10),
    "ranking": lambda: ys.compare({KOREAN_NAME: "stand"}, RULES, runs=10),
    "scores": lambda: ys.score_distributions({KOREAN_NAME: "stand"}, RULES),
    "hands": lambda: ys.evaluate("stand", RULES),
    "sweep": lambda: ys.sweep({"plays": [1, 2]}, {KOREAN_NAME: "stand"}, RULES),
}


@pytest.mark.parametrize("chart", CHART_INPUTS)
def test_no_letter_of_a_korean_name_is_missing(chart):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        getattr(ys.plots, chart)(CHART_INPUTS[chart]()).figure.savefig(io.BytesIO())
    plt.close("all")
