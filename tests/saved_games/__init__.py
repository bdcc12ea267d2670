"""A small game of our own, saved as a HAR file, for testing how yacht_sim plays saved games.

The game is `index.html` and `game.js`. Its generator is written again here in Python, so that a
test can tell what the game deals without a browser.
"""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
SITE = "https://yacht.invalid"
# This is in every saved address and header, so that tests can check that it never leaks.
COOKIE = "c0ffee-secret-cookie"
RELICS = (2, 2, 2, 2, 3, 3, 3)  # The game deals these in an order that is shuffled each day.


def write_saved_game(script="", *, with_game=True, path="game.har", **style):
    """Write the game as a HAR file, and return its path.

    `style` takes the options listed at the top of `game.js`. `script` is JavaScript to run before
    the game. Without `with_game`, the file lacks `game.js`, as if it had been saved badly.
    """
    setup = f"window.STYLE = {json.dumps(style)}; {script}"
    html = _read("index.html").replace("/* setup */", setup)
    entries = [_har_entry("/yacht", "text/html", html)]
    if with_game:
        entries.append(_har_entry("/game.js", "text/javascript", _read("game.js")))
    Path(path).write_text(json.dumps({"log": {"entries": entries}}))
    return path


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
        return {"source": draws, "relics": relics[: rules.stages - 1], "rules": rules}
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


def _har_entry(url_path, mime_type, text):
    return {
        "request": {
            "method": "GET",
            "url": f"{SITE}{url_path}?token={COOKIE}",
            "headers": [{"name": "Cookie", "value": f"id={COOKIE}"}],
        },
        "response": {
            "status": 200,
            "headers": [{"name": "Set-Cookie", "value": f"id={COOKIE}"}],
            "content": {"mimeType": mime_type, "text": text},
        },
    }


def _read(name):
    return (FOLDER / name).read_text(encoding="utf-8")
