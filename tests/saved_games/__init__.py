"""Our own small games as HAR files, and what they deal, written again in Python."""

import json
from pathlib import Path

HERE = Path(__file__).parent
SITE = "https://yacht.invalid"
COOKIE = "c0ffee-secret-cookie"


def saved_game(script="", *, with_game=True, path="game.har", **style):
    """`script` runs before the game's own, and `style` is as at the top of game.js."""
    first = f"window.STYLE = {json.dumps(style)}; {script}"
    files = [("/yacht", "text/html", _text("index.html").replace("/* first */", first))]
    files += [("/game.js", "text/javascript", _text("game.js"))] * with_game
    entries = [
        {
            "request": {
                "method": "GET",
                "url": f"{SITE}{name}?token={COOKIE}",
                "headers": [{"name": "Cookie", "value": f"id={COOKIE}"}],
            },
            "response": {
                "status": 200,
                "headers": [{"name": "Set-Cookie", "value": f"id={COOKIE}"}],
                "content": {"mimeType": kind, "text": text},
            },
        }
        for name, kind, text in files
    ]
    Path(path).write_text(json.dumps({"log": {"entries": entries}}))
    return path


def stream(*key):
    a = 7
    for letter in "/".join(map(str, key)):
        a = (a * 131 + ord(letter)) % 999983
    b = (a * 17 + 5) % 65521
    while True:
        a = (a * a + 11 * b + 3) % 999983
        b = (b * 251 + a) % 65521
        yield (a + 977 * b) % 10007 / 10007


def truth(date, deal="stream", rules=None):
    """The arguments with which `plan_day` knows all that such a game deals."""

    def draws(date, *counters):
        return stream(date, counters[0] + 1, counters[1]) if counters else stream(date)

    draws.counters = ("stage", "play") if deal == "each play" else ()
    draws.relics = "unknown"
    shuffled = sorted(zip(stream(date, "relics"), (2, 2, 2, 2, 3, 3, 3), strict=False))
    relics = [relic for _, relic in shuffled]
    return {"source": draws, "relics": relics} | (
        {"relics": relics[: rules.stages - 1], "rules": rules} if rules else {}
    )


def _text(name):
    return (HERE / name).read_text(encoding="utf-8")
