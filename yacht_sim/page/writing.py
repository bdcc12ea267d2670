"""The page's sources and data, joined into one file."""

import datetime as dt
import json
import re
from importlib import resources
from typing import Any

from yacht_sim.base.dates import DateLike, to_zone
from yacht_sim.base.files import PathLike, check_writable, read_bytes, write_text
from yacht_sim.base.scripts import bundled
from yacht_sim.daily.loading import SourceLike, load_source
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.page.contents import game_data
from yacht_sim.page.plans import packed, plan_data

MAX_BYTES = 400_000

_MARK = b'<meta name="generator" content="yacht-sim page">'
_WEB = resources.files(__package__) / "web"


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
        rules: As for `load_rules`. By default they are those that the source was calibrated under.
        source: Where the dice come from, as for `load_source`.
        start: The first date to plan; yesterday by default.
        end: The last; by default there are 60 in all.
        tz: The time zone in which the game's day turns, as `Asia/Seoul` or `UTC+9`; none is that
            of the device.

    Returns:
        The dates that have a plan, as text.

    >>> import yacht_sim as ys
    >>> ys.write_page("yacht.html", start="2026-12-25", end="2026-12-26")
    ['2026-12-25', '2026-12-26']
    """
    check_writable(path)
    loaded = load_source(source).for_player(tz, playing_now=False)
    rules = loaded.choose_rules(rules)
    game, plans = game_data(rules), plan_data(loaded, rules, start, end, tz)
    parts = {
        "style": _text("style.css"),
        "script": '"use strict";\n' + bundled(_WEB),
        "data": _as_json(game | {"zone": _zone(tz)}),
    }
    room = MAX_BYTES - sum(len(text.encode()) for text in (*parts.values(), _text("index.html")))
    parts["plans"] = packed(plans, rules, room)
    page = re.sub(r"/\* (\w+) \*/", lambda slot: parts[slot[1]], _text("index.html"))
    write_text(path, page, lambda old: _MARK in read_bytes(old, 1000))
    return list(plans)


def _zone(tz: str | None) -> str | float | None:
    """Its name, or else how many seconds it is ahead of UTC."""
    zone = to_zone(tz) if tz else None
    if isinstance(zone, dt.timezone):
        return zone.utcoffset(None).total_seconds()
    return str(zone) if zone else None


def _as_json(data: dict[str, Any]) -> str:
    """With no `<`, so that no text in it can close its element."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")


def _text(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
