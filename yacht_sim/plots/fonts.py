"""Fonts for letters that the chart's own font lacks, such as a policy's name in Korean."""

import functools
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def add_fallback_fonts(chart: Artist) -> None:
    """Matplotlib tries each font that a text lists, but looks for no others by itself."""
    for text in chart.findobj(Text):
        if text.get_text().isascii():
            continue
        own_font = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
        families = list(text.get_fontfamily())
        for letter in text.get_text():
            if letter.isprintable() and not own_font.get_char_index(ord(letter)):
                family = _family_with(letter)
                if family is not None and family not in families:
                    families.append(family)
        text.set_fontfamily(families)


@functools.cache
def _family_with(letter: str) -> str | None:
    for font in _installed_fonts():
        with suppress(OSError, RuntimeError):  # the file is gone, or cannot be read
            if FT2Font(font.fname).get_char_index(ord(letter)):
                return font.name
    return None


@functools.cache
def _installed_fonts() -> list[FontEntry]:
    """Regular sans-serif fonts come first, as they suit the charts best."""
    # Matplotlib lists the fonts once, on its first use, and so misses any installed later.
    listed = {font.fname for font in fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - listed:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    fonts = [font for font in fontManager.ttflist if _has_letters(font)]
    return sorted(fonts, key=lambda font: (font.weight != 400, "Sans" not in font.name, font.name))


def _has_letters(font: FontEntry) -> bool:
    """A "last resort" font claims every letter, and draws each as a box."""
    return "lastresort" not in font.name.lower().replace(" ", "")
