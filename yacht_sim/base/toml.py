"""TOML as people type it and as we write it, and the version check of every stored format."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import plain
from yacht_sim.base.numbers import whole

_SPACED_KEY = re.compile(r"^([ \t]*)([A-Za-z][\w.-]*(?:[ \t]+[\w-]+)+)([ \t]*=)", re.MULTILINE)
_BARE_WORD = re.compile(
    r"(=[ \t]*)(?!true\b|false\b)([A-Za-z][\w-]*)([ \t]*(?:#.*)?)$", re.MULTILINE
)
_NAME = re.compile(
    r"""(?im)^([ \t]*name[ \t]*=[ \t]*)"""
    r"""(?:["\u201c\u201e]((?:\\.|[^"\\\n])+?)["\u201c\u201d]|['\u2018]([^'\n]+?)['\u2019])"""
    r"(?=[ \t]*(?:#.*)?\r?$)"
)
_SHORT_ITEMS = re.compile(r'\[\n((?: +(?:[\d.e+-]+|"[^"\n]{0,18}"),\n)+)\]')


def to_toml(table: dict[str, Any]) -> str:
    """With each list of short items on one line."""
    import tomli_w

    text = _SHORT_ITEMS.sub(
        lambda items: f"[{' '.join(map(str.strip, items[1].splitlines()))[:-1]}]",
        tomli_w.dumps(table),
    )
    if plain(text) + "\n" == text:
        return text
    # Reading makes quotes and dashes plain, which must not reach into a salt or a name.
    return _escaped(text)


def with_name_escaped(text: str) -> str:
    """So that a quoted `name` stays as typed when the text is made plain."""

    def escape(line: re.Match[str]) -> str:
        name = line[2] or json.dumps(line[3], ensure_ascii=False)[1:-1]
        return f'{line[1]}"{_escaped(name)}"'

    return _NAME.sub(escape, text)


def _escaped(text: str) -> str:
    return re.sub(r"[^\0-~]", lambda character: f"\\U{ord(character[0]):08X}", text)


def unfenced(text: str) -> str:
    """Without the marks that a chat puts round code."""
    return re.sub(r"(?m)^\s*(```|~~~)(\w*\s*$)?|```\s*$", "", text)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse `text`, forgiving `Full House = 6` and `draw = none` their missing quotes."""
    text = unfenced(text)
    with suppress(ValueError, RecursionError):  # the mends below could reach into a quoted text
        return tomllib.loads(text + "\n")
    text = _SPACED_KEY.sub(lambda key: key[1] + "_".join(key[2].split()) + key[3], text)
    text = _BARE_WORD.sub(r'\1"\2"\3', text)
    try:
        return tomllib.loads(text + "\n")
    except (ValueError, RecursionError) as error:
        raise YachtError(
            f"this is not valid TOML: {error}. Write each setting as name = value."
        ) from None


def check_format(found: object, newest: int) -> None:
    if whole(found, "the format version", 1, 10**6) > newest:
        raise YachtError(
            f"this is format {found}, and this release reads up to {newest}. Upgrade yacht_sim."
        )
