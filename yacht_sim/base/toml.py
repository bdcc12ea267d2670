"""Reading TOML as people type it, and writing it compactly.

This module also has `check_format_version`, the version check that every kind of stored file uses.
"""

import json
import re
import tomllib
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import normalize_text
from yacht_sim.base.numbers import to_whole_number

# The ``` or ~~~ that a chat program puts around code, with any language name after it.
_CODE_FENCE = re.compile(r"^\s*(```|~~~)(\w*\s*$)?|```\s*$", re.MULTILINE)
# A key of several words without quotes, as in `Full House = 6`.
_KEY_WITH_SPACES = re.compile(
    r"^(?P<indent>[ \t]*)(?P<key>[A-Za-z][\w.-]*(?:[ \t]+[\w-]+)+)(?P<equals>[ \t]*=)", re.MULTILINE
)
# A value that is one word without quotes, as in `draw = none`.
_UNQUOTED_VALUE = re.compile(
    r"(?P<equals>=[ \t]*)(?!true\b|false\b)(?P<word>[A-Za-z][\w-]*)(?P<rest>[ \t]*(?:#.*)?)$",
    re.MULTILINE,
)
# A line that sets `name` to a string, in straight or curly quotes.
_NAME_SETTING = re.compile(
    r"""
    ^(?P<key>[ \t]*name[ \t]*=[ \t]*)
    (?: ["\u201c\u201e] (?P<double_quoted>(?:\\.|[^"\\\n])+?) ["\u201c\u201d]
      | ['\u2018] (?P<single_quoted>[^'\n]+?) ['\u2019]
    )
    (?=[ \t]*(?:\#.*)?\r?$)  # Only a comment may follow.
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# An array of numbers or short strings as tomli-w writes it, with one item on each line.
_ARRAY_OF_SHORT_ITEMS = re.compile(r'\[\n(?P<items>(?: +(?:[\d.e+-]+|"[^"\n]{0,18}"),\n)+)\]')
_NOT_ASCII = re.compile(r"[^\0-~]")


def to_toml(table: dict[str, Any]) -> str:
    """Return `table` as TOML, with each array of short items on one line."""
    import tomli_w

    text = _ARRAY_OF_SHORT_ITEMS.sub(_put_on_one_line, tomli_w.dumps(table))
    # A file passes through `normalize_text` when it is read. If that would change a string, such
    # as a name with a curly quote, escapes protect it.
    if normalize_text(text) + "\n" != text:
        return _escape_non_ascii(text)
    return text


def _put_on_one_line(array: re.Match[str]) -> str:
    items = [line.strip().removesuffix(",") for line in array["items"].splitlines()]
    return f"[{', '.join(items)}]"


def escape_name_setting(text: str) -> str:
    """Return TOML text with the value of `name` escaped, so that `normalize_text` leaves it."""

    def escape(setting: re.Match[str]) -> str:
        name = setting["double_quoted"]
        if name is None:
            # Moving to double quotes takes the same backslashes in TOML as in JSON.
            name = json.dumps(setting["single_quoted"], ensure_ascii=False)[1:-1]
        return f'{setting["key"]}"{_escape_non_ascii(name)}"'

    return _NAME_SETTING.sub(escape, text)


def _escape_non_ascii(text: str) -> str:
    return _NOT_ASCII.sub(lambda character: f"\\U{ord(character[0]):08X}", text)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, forgiving the slips that `repair_toml` corrects."""
    try:
        return tomllib.loads(repair_toml(text))
    except (ValueError, RecursionError) as error:
        raise YachtError(
            f"this is not valid TOML: {error}. Write each setting as name = value."
        ) from None


def repair_toml(text: str) -> str:
    """Return `text` with the common slips of typed TOML corrected.

    A chat's code fences are removed, `Full House = 6` becomes `Full_House = 6`, and
    `draw = none` becomes `draw = "none"`.
    """
    text = _CODE_FENCE.sub("", text) + "\n"
    # The patterns below can also match inside a string, so they are kept away from valid TOML.
    if _is_valid_toml(text):
        return text
    text = _KEY_WITH_SPACES.sub(_join_with_underscores, text)
    return _UNQUOTED_VALUE.sub(r'\g<equals>"\g<word>"\g<rest>', text)


def _is_valid_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _join_with_underscores(match: re.Match[str]) -> str:
    return match["indent"] + "_".join(match["key"].split()) + match["equals"]


def check_format_version(version: object, newest: int) -> None:
    """Raise unless a file's format version is a whole number from 1 to `newest`."""
    if to_whole_number(version, "the format version", 1, 10**6) > newest:
        raise YachtError(
            f"this is format {version}, and this release reads up to {newest}. Upgrade yacht_sim."
        )
