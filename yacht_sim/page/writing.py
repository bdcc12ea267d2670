"""Write the phone page: one HTML file that holds its styles, its scripts and all their data."""

import datetime as dt
import json
import re
from importlib import resources
from pathlib import Path
from typing import Any

from yacht_sim.base.dates import DateLike, to_zone
from yacht_sim.base.files import PathLike, check_writable, read_bytes, write_text
from yacht_sim.base.scripts import bundle_scripts
from yacht_sim.daily.loading import SourceLike, load_source
from yacht_sim.daily.recipes.game_clock import DateMeaning
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.page.game_data import export_game_data
from yacht_sim.page.plans import pack_plans, plan_dates

MAX_BYTES = 400_000

_WEB_FOLDER = resources.files(__package__) / "web"

# `index.html` marks the place of each part with a comment that names it, such as `/* style */`.
_PLACEHOLDER = re.compile(r"/\* (?P<part>\w+) \*/")

# Every page has this near its top, which is how an earlier page is told from any other file.
_GENERATOR_TAG = b'<meta name="generator" content="yacht-sim page">'

# A `//` or `/* */` comment that has no code before it on its first line or after it on its last.
_WHOLE_LINE_COMMENT = re.compile(r"^ *(//.*|/\*((?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


def write_page(
    path: PathLike,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    start: DateLike = None,
    end: DateLike = None,
    tz: str | None = None,
) -> list[str]:
    """Write the coach as one HTML file for a phone. It needs no server and no network.

    Args:
        path: Where to write it.
        rules: As for `load_rules`. By default they are the rules that `source` was fitted under.
        source: Where the dice come from, as for `load_source`.
        start: The first date to plan; yesterday by default.
        end: The last date to plan; by default there are 60 dates in all.
        tz: The time zone in which the game's day turns, such as `Asia/Seoul` or `UTC+9`. By
            default it is that of the device. A source that knows the game's zone overrules it.

    Returns:
        The dates that have a plan, as text.

    >>> import yacht_sim as ys
    >>> ys.write_page("yacht.html", start="2026-12-25", end="2026-12-26")
    ['2026-12-25', '2026-12-26']
    """
    check_writable(path)
    dice_source = load_source(source).for_player(tz, DateMeaning.GAME_DATE)
    with dice_source.session():
        rules = dice_source.explore_rules(rules)
        game = export_game_data(rules)
        # The page goes by the game's own dates, so that it turns to a new plan when the game does.
        zone_of_dates = dice_source.explore_zone_of_dates(tz)
        plans = plan_dates(dice_source, rules, start, end, zone_of_dates)

    template = _read_web_file("index.html")
    parts = {
        "style": _without_comments(_read_web_file("style.css")),
        "script": '"use strict";\n' + _without_comments(bundle_scripts(_WEB_FOLDER)),
        "data": _to_embeddable_json(game | {"timeZone": _time_zone_data(zone_of_dates)}),
    }
    bytes_used = sum(len(text.encode()) for text in [template, *parts.values()])
    parts["plans"] = pack_plans(plans, rules, MAX_BYTES - bytes_used)
    # All are filled in one pass, so a part that happens to hold a placeholder is left as it is.
    page = _PLACEHOLDER.sub(lambda placeholder: parts[placeholder["part"]], template)
    write_text(path, page, _is_generated_page)
    return list(plans)


def _read_web_file(name: str) -> str:
    return (_WEB_FOLDER / name).read_text(encoding="utf-8")


def _without_comments(code: str) -> str:
    """Return JavaScript or CSS without the comments that have lines to themselves.

    The comments would take a large part of `MAX_BYTES`, and so leave less room for the plans. The
    code is not parsed, so it must have no string in which a line starts as a comment does.
    """
    return _WHOLE_LINE_COMMENT.sub("", code)


def _time_zone_data(tz: str | None) -> str | float | None:
    """Return a named zone's name, or the seconds by which a fixed offset is ahead of UTC."""
    if not tz:
        return None
    zone = to_zone(tz)
    if isinstance(zone, dt.timezone):
        return zone.utcoffset(None).total_seconds()
    return str(zone)


def _to_embeddable_json(data: dict[str, Any]) -> str:
    """Return JSON in which `<` is escaped, so that no text in it can close its script element."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")


def _is_generated_page(path: Path) -> bool:
    """Return whether an existing file is an earlier page, which is not worth keeping a copy of."""
    return _GENERATOR_TAG in read_bytes(path, 1000)
