"""Load rules from a preset's name, a dict or a TOML file, and save them to a TOML file.

A file needs only the settings that differ from the default preset, `guide`, which follows the
game's own guide:

    plays = 4

    [relics]
    draw = "none"
"""

import os
import re
import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import PathLike, is_file, read_typed_file
from yacht_sim.base.names import match_keys, match_name, normalize_name
from yacht_sim.base.toml import check_format_version, escape_name_setting, parse_toml, to_toml
from yacht_sim.base.toml_saving import write_toml
from yacht_sim.game.rules import PRESETS, SETTINGS, Rules

RulesLike: TypeAlias = Rules | PathLike | Mapping[str, Any] | None

FORMAT = 1  # the version of the file format; a file with a later version is refused


def load_rules(rules: RulesLike = None) -> Rules:
    """Read a set of rules.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings. By default
            it is the preset `guide`, which follows the game's own guide.

    Returns:
        The `Rules`.

    >>> import yacht_sim as ys
    >>> ys.load_rules({"plays": 4}).name
    'guide with plays=4'
    """
    if rules is None:
        return PRESETS["guide"]
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, Mapping):
        given = match_keys(rules, (*SETTINGS, "format"), "setting")
        check_format_version(given.pop("format", FORMAT), FORMAT)
        return Rules(**given)
    if not isinstance(rules, str | os.PathLike):
        raise YachtError(f"rules must be Rules, a preset's name or a path, not {rules!r}.")
    if isinstance(rules, str) and _is_meant_as_a_preset(rules):
        return PRESETS[match_name(rules, PRESETS, "preset", otherwise="a TOML file's path")]
    text = read_typed_file(rules, escape_name_setting)
    if not text.strip():
        warnings.warn(f"{rules} is empty, so the rules are guide's. Check the file.", stacklevel=2)
    with prefix_errors(rules):
        return load_rules(parse_toml(text))


def save_rules(rules: RulesLike, path: PathLike) -> None:
    """Write every setting to a TOML file that `load_rules` and `--rules` read.

    Args:
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings. By default
            it is the preset `guide`, which follows the game's own guide.
        path: Where to write it. If the file already exists, its comments are kept.

    >>> import yacht_sim as ys
    >>> ys.save_rules("no-relics", "mine.toml")
    """
    write_toml(path, to_toml({"format": FORMAT} | load_rules(rules).to_dict()), load_rules)


def _is_meant_as_a_preset(text: str) -> bool:
    """Return whether the text is a preset's name, or is more likely a misspelt one than a path."""
    if normalize_name(text) in map(normalize_name, PRESETS):
        return True
    looks_like_a_path = re.search(r"[./\\]", text) is not None
    return not looks_like_a_path and not is_file(text)
