"""Finds fonts for letters that a chart's own font lacks, such as a policy's name in Korean."""

import functools
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_REGULAR_WEIGHT = 400


def add_fallback_fonts(artist: Artist) -> None:
    """Give each text in `artist` further fonts that have the letters missing from its own.

    Matplotlib tries each font that a text lists, but looks for no others by itself.
    """
    for text in artist.findobj(Text):
        if text.get_text().isascii():
            continue
        own_font = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
        families = list(text.get_fontfamily())
        for letter in text.get_text():
            if letter.isprintable() and not own_font.get_char_index(ord(letter)):
                family = _find_family_with(letter)
                if family is not None and family not in families:
                    families.append(family)
        text.set_fontfamily(families)


@functools.cache
def _find_family_with(letter: str) -> str | None:
    """Return the name of the first installed font that has the letter, or None."""
    for font in _installed_fonts():
        with suppress(OSError, RuntimeError):  # the file is gone, or cannot be read
            if FT2Font(font.fname).get_char_index(ord(letter)):
                return font.name
    return None


@functools.cache
def _installed_fonts() -> list[FontEntry]:
    """List the installed fonts, regular sans-serif ones first, as they suit the charts best."""
    # Matplotlib lists the fonts once, on its first use, and so misses any installed later.
    known_paths = {font.fname for font in fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known_paths:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    fonts = [font for font in fontManager.ttflist if not _is_last_resort(font)]
    return sorted(
        fonts, key=lambda font: (font.weight != _REGULAR_WEIGHT, "Sans" not in font.name, font.name)
    )


def _is_last_resort(font: FontEntry) -> bool:
    """Return whether this is a "last resort" font, which claims every letter but draws boxes."""
    return "lastresort" in font.name.lower().replace(" ", "")
