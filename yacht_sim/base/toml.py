"""TOML as people type it, and the version check that every stored format shares."""

import re
import tomllib
from contextlib import suppress
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import whole

_SPACED_KEY = re.compile(r"^([ \t]*)([A-Za-z][\w.-]*(?:[ \t]+[\w-]+)+)([ \t]*=)", re.MULTILINE)
_BARE_WORD = re.compile(
    r"(=[ \t]*)(?!true\b|false\b)([A-Za-z][\w-]*)([ \t]*(?:#.*)?)$", re.MULTILINE
)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse `text`, forgiving `Full House = 6` and `draw = none` their missing quotes."""
    text = re.sub(r"(?m)^```\w*$", "", text)  # pasted from a chat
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
