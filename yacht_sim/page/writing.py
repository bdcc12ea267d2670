"""The page's sources and data, joined into one file."""

import hashlib
import json
import re
from importlib import resources
from typing import Any

from yacht_sim.base.dates import DateLike
from yacht_sim.base.files import PathLike, check_writable, write_text
from yacht_sim.daily.sources.loading import SourceLike, load_knowledge
from yacht_sim.game.rules_file import RulesLike
from yacht_sim.page.contents import game_data, plan_data

_WEB = resources.files(__package__) / "web"
_IMPORT = re.compile(r'^import [^;]*? from "\./(.+?)";\n', re.MULTILINE)


def write_page(
    path: PathLike,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    start: DateLike = None,
    end: DateLike = None,
    tz: str | None = None,
) -> list[str]:
    """Write the coach as one HTML file, which needs no server and no network."""
    check_writable(path)
    known = load_knowledge(source)
    rules = known.rules_for(rules)
    game, plans = game_data(rules), plan_data(known, rules, start, end, tz)
    game["id"] = hashlib.sha256(game["header"].encode()).hexdigest()[:12]
    parts = {
        "style": _text("style.css"),
        "script": '"use strict";\n' + _bundled("main.js", set()),
        "data": _as_json(game | {"plans": plans}),
    }
    write_text(path, re.sub(r"/\* (\w+) \*/", lambda slot: parts[slot[1]], _text("index.html")))
    return list(plans)


def _bundled(name: str, done: set[str]) -> str:
    """A module after all that it imports, as one script. So top-level names must not clash."""
    if name in done:
        return ""
    done.add(name)
    text = _text(name)
    before = "".join(_bundled(imported, done) for imported in _IMPORT.findall(text))
    return before + re.sub(r"^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)


def _as_json(data: dict[str, Any]) -> str:
    """With no `<`, so that no text in it can close its element."""
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")


def _text(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
