"""A small game of our own, saved as a HAR file, for testing how yacht_sim plays saved games.

The game is `index.html` and `game.js`. Its generator is written again here in Python, so that a
test can tell what the game deals without a browser.
"""

import json
from pathlib import Path

import yacht_sim as ys
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.sources import game_file
from yacht_sim.daily.sources.learnt_game import LearntGame

FOLDER = Path(__file__).parent
GAME_SCRIPT = (FOLDER / "game.js").read_text(encoding="utf-8")
SITE = "https://yacht.invalid"
# This is in every saved address and header, so that tests can check that it never leaks.
COOKIE = "c0ffee-secret-cookie"
RELICS = (2, 2, 2, 2, 3, 3, 3)  # The game deals these in an order that is shuffled each day.


def write_saved_game(script="", *, with_game=True, path="game.har", entries=(), **style):
    """Write the game as a HAR file, and return its path.

    `style` takes the options listed at the top of `game.js`. `script` is JavaScript to run before
    the game. Without `with_game`, the file lacks `game.js`, as if it had been saved badly.
    `entries` are any more for the file to hold, from `har_entry`.
    """
    own_entries = [har_entry(f"/yacht?token={COOKIE}", "text/html", page_html(script, **style))]
    if with_game:
        own_entries.append(har_entry(f"/game.js?token={COOKIE}", "text/javascript", GAME_SCRIPT))
    return write_har([*own_entries, *entries], path)


def page_html(script="", **style):
    html = (FOLDER / "index.html").read_text(encoding="utf-8")
    return html.replace("/* setup */", f"window.STYLE = {json.dumps(style)}; {script}")


def write_har(entries, path="game.har"):
    Path(path).write_text(json.dumps({"log": {"entries": entries}}))
    return path


def assume_learnt(monkeypatch, rules=None, zone=None):
    """Take the game's rules and clock as known, which saves the half minute of learning them."""
    learnt = LearntGame(GameClock(zone), rules or ys.Rules(), unchecked=frozenset())
    monkeypatch.setattr(game_file, "learn_game", lambda *arguments: learnt)


def known_day_arguments(date, deal="stream", rules=None):
    """Return keyword arguments that tell `plan_day` the dice and relics of the game on a date.

    `deal` is the game's option of that name, "stream" or "each play". Give `rules` for a game that
    has fewer stages than usual.
    """

    def draws(date, *counters):
        if not counters:
            return _stream(date)
        stage, play = counters
        return _stream(date, stage + 1, play)  # The game counts stages from 1, and plays from 0.

    draws.counters = ("stage", "play") if deal == "each play" else ()
    draws.relics = "unknown"

    sort_keys = _stream(date, "relics")
    relics = [relic for _, relic in sorted(zip(sort_keys, RELICS, strict=False))]
    if rules:
        return {"source": draws, "relics": (relics * 2)[: rules.stages - 1], "rules": rules}
    return {"source": draws, "relics": relics}


def _stream(*key):
    """Yield the numbers from 0 up to 1 that `unknownGenerator` in `game.js` gives for a key."""
    a = 7
    for letter in "/".join(map(str, key)):
        a = (a * 131 + ord(letter)) % 999983
    b = (a * 17 + 5) % 65521
    while True:
        a = (a * a + 11 * b + 3) % 999983
        b = (b * 251 + a) % 65521
        yield (a + 977 * b) % 10007 / 10007


def har_entry(url, mime_type, text, status=200, headers=None, **content):
    """Return an entry as a browser saves it, with cookies. A `url` that is a path is on `SITE`."""
    headers = {"Set-Cookie": f"id={COOKIE}"} | (headers or {})
    return {
        "request": {
            "method": "GET",
            "url": SITE + url if url.startswith("/") else url,
            "headers": [{"name": "Cookie", "value": f"id={COOKIE}"}],
        },
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in headers.items()],
            "content": {"mimeType": mime_type, "text": text} | content,
        },
    }
