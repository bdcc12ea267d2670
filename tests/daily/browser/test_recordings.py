"""HAR files as real sites and browsers make them: which reply a request gets, and what plays."""

import json
import zipfile
from pathlib import Path

import pytest
from javascript import needs_chromium
from saved_games import (
    GAME_SCRIPT,
    SITE,
    har_entry,
    known_day_arguments,
    page_html,
    write_har,
    write_saved_game,
)
from saved_games.checks import DATE, QUICK_STYLE
from support import refused

import yacht_sim as ys
from yacht_sim.base.dates import noon_of, to_date
from yacht_sim.base.har import digest_of_request, har_text, is_har, read_har
from yacht_sim.daily.browser.archive import Archive, Request
from yacht_sim.daily.browser.player import Player

PAGE = har_entry("/yacht", "text/html", "<title>Yacht</title>")
KOREAN = "요트 다시 굴리기"


def archive_of(*entries):
    return Archive(read_har(write_har(entries)).responses)


# Reading the file.


def write_with_bodies_apart(folder):
    """Write a HAR file as Playwright does when told to attach the bodies."""
    folder.mkdir()
    (folder / "0a1b.html").write_text(KOREAN, encoding="utf-8")
    return write_har([har_entry("/", "text/html", None, _file="0a1b.html")], folder / "har.har")


def test_bodies_in_separate_files_are_read_from_beside_the_file_or_from_its_zip():
    plain = write_with_bodies_apart(Path("saved"))
    with zipfile.ZipFile("recording.zip", "w") as zipped:
        for path in Path("saved").iterdir():
            zipped.write(path, path.name)
    for path in (plain, "recording.zip"):
        assert is_har(path)
        assert [response.body.decode() for response in read_har(path).responses] == [KOREAN]


def test_a_body_that_is_missing_or_in_another_folder_is_named():
    Path("secret.txt").write_text("secret")
    Path("saved").mkdir()
    path = write_har([har_entry("/", "text/html", None, _file="../secret.txt")], "saved/game.har")
    with refused("secret.txt is not beside it"):
        read_har(path)


def test_a_cut_zip_is_refused():
    with zipfile.ZipFile("game.har.zip", "w") as zipped:
        zipped.writestr("har.har", json.dumps({"log": {"entries": [PAGE]}}))
    Path("game.har.zip").write_bytes(Path("game.har.zip").read_bytes()[:-30])
    with refused("not a whole HAR"):
        ys.load_source("game.har.zip")


def garbled(text):
    """Return what Chromium saves of a UTF-8 text that it has taken for Windows-1252."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


@pytest.mark.parametrize(
    ("mime_type", "saved", "meant"),
    [
        ("text/plain", garbled("요트"), "요트"),
        ("text/x-component", garbled("점수"), "점수"),  # It has a byte that Python's cp1252 lacks.
        ("text/javascript", KOREAN, KOREAN),
        ("text/plain", "Größe", "Größe"),
        ("text/plain; charset=utf-8", garbled("요트"), garbled("요트")),
        ("text/html; charset=euc-kr", KOREAN, KOREAN),
    ],
)
def test_text_that_a_browser_garbled_for_want_of_a_charset_is_restored(mime_type, saved, meant):
    [response] = read_har(write_har([har_entry("/", mime_type, saved)])).responses
    assert response.body.decode() == meant
    assert response.content_type.endswith("charset=utf-8")


def test_a_file_that_we_write_reads_back_the_same():
    post = har_entry("/rank", "application/json", "{}")
    post["request"] |= {"method": "POST", "postData": {"text": "password"}}
    frame = har_entry("/advert", "text/html", KOREAN) | {"_resourceType": "fetch"}
    cut = har_entry("/big.js", "text/javascript", "let a", size=2**21)
    responses = read_har(write_har([PAGE, post, frame, cut])).responses

    Path("ours.har").write_text(har_text(responses, {"a": 1}))
    assert read_har("ours.har") == (responses, {"a": 1})
    assert [response.is_whole for response in responses] == [True, True, True, False]
    assert "password" not in Path("ours.har").read_text()


# Choosing the page, and the reply to a request.

FRAME_MARKS = {
    "Playwright": lambda entry: entry | {"_frameref": "frame"},
    "a request header": lambda entry: (
        entry["request"]["headers"].append({"name": "Sec-Fetch-Dest", "value": "iframe"}) or entry
    ),
    "nothing": lambda entry: entry,
}


@pytest.mark.parametrize("mark", FRAME_MARKS)
def test_the_games_page_comes_before_advert_frames_that_quote_it(mark):
    host = "https://adverts.invalid" if mark == "nothing" else SITE
    adverts = [
        FRAME_MARKS[mark](har_entry(f"{host}/slot{n}?url=/yacht", "text/html", "For yacht"))
        for n in range(5)
    ]
    assert archive_of(PAGE, *adverts).pages[0] == f"{SITE}/yacht"


@pytest.mark.parametrize(
    ("recorded", "asked", "kind", "is_served"),
    [
        ("/salt?date=2026-12-31", "/salt?date=2026-12-31", "Fetch", True),
        ("/salt?date=2026-12-31", "/salt?date=2027-03-04", "Fetch", False),
        ("/salt?day=41", "/salt?day=42", "XHR", False),
        ("/salt?day=41", "/salt", "Document", False),
        ("/daily.json?v=1", "/daily.json?v=2", "Fetch", False),
        ("/daily/41", "/daily/42", "Fetch", False),
        ("/seed.js?d=20261231", "/seed.js?d=20270304", "Script", False),
        ("/seed.js?day=20881", "/seed.js?day=20882", "Script", False),
        ("/game.js?v=1", "/game.js?v=2", "Script", True),
        ("/dice.wasm?v=1", "/dice.wasm", "Fetch", True),
        ("/en?_rsc=1a2b", "/en?_rsc=3c4d", "Fetch", True),
        ("/en?day=41&_rsc=1a2b", "/en?day=42&_rsc=1a2b", "Fetch", False),
    ],
)
def test_only_static_files_and_framework_data_are_matched_loosely(recorded, asked, kind, is_served):
    archive = archive_of(PAGE, har_entry(recorded, "text/plain", "reply"))
    request = Request("GET", SITE + asked, kind)
    assert bool(archive.find_response(request)) == is_served
    assert archive.find_stand_in(request).body == b"reply"


def test_a_post_gets_only_the_reply_to_the_same_body():
    post = har_entry("/salt", "text/plain", "reply")
    post["request"] |= {"method": "POST", "postData": {"text": "day=41"}}
    archive = archive_of(PAGE, post)

    def ask(body):
        return archive.find_response(
            Request("POST", f"{SITE}/salt", "Fetch", digest_of_request(body))
        )

    assert ask("day=41").body == b"reply"
    assert ask("day=42") is None


# Playing.

BACKDROP = """
addEventListener("load", () => {
  document.body.insertAdjacentHTML("beforeend", `<div id="veil" style="position: fixed; inset: 0">
    <div style="margin: 40px auto; width: 900px; height: 900px">Help</div></div>`);
  onclick = (event) => event.target.id === "veil" && event.target.remove();
});
"""
# At some angles, the browser reports a box that is turned edge-on as lying over distant points.
# This makes it do so over every button.
EDGE_ON_BOX = """
const { elementFromPoint } = Document.prototype;
const box = document.body.appendChild(document.createElement("div"));
box.style = "width: 50px; height: 50px; transform: rotateY(90deg)";
Document.prototype.elementFromPoint = function (x, y) {
  const element = elementFromPoint.call(this, x, y);
  return element?.localName === "button" ? box : element;
};
"""
CANCELLED_REQUESTS = """
for (let count = 0; count < 50; count++) {
  const request = new AbortController();
  fetch("/a.css", { signal: request.signal }).catch(() => {});
  if (count % 2) fetch("/a.css").then(() => request.abort());
  else request.abort();
}
"""
WAIT_FOR_STYLESHEET = """
const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/a.css" });
link.onload = () => import("/lib/latest.js");
document.head.append(link);
"""


def write_game_on_an_awkward_host():
    """Its page has status 404, and it starts by way of an empty file and a redirected module."""
    script = WAIT_FOR_STYLESHEET + BACKDROP + EDGE_ON_BOX + CANCELLED_REQUESTS
    html = page_html(script, **QUICK_STYLE)
    return write_har(
        [
            har_entry("/yacht", "text/html", html, status=404),
            har_entry("/a.css", "text/css", ""),
            har_entry("/lib/latest.js", "", "", status=302, headers={"Location": "v2/main.js"}),
            har_entry("/lib/v2/main.js", "text/javascript", 'import "./game.js";'),
            har_entry("/lib/v2/game.js", "text/javascript", GAME_SCRIPT),
        ]
    )


@pytest.mark.long
@needs_chromium
def test_a_game_on_an_awkward_host_and_behind_a_backdrop_plays():
    archive = Archive(read_har(write_game_on_an_awkward_host()).responses)
    player = Player(archive, {}, Path("screenshot.png"))
    try:
        rolls = player.read_first_rolls(noon_of(to_date(DATE), "UTC"))
    finally:
        player.close()
    real = known_day_arguments(DATE, "each play")["source"]
    assert rolls[0] + rolls[1] == tuple(ys.day_dice(DATE, 10, real))


@pytest.mark.long
@needs_chromium
def test_a_script_that_was_cut_short_is_named_as_the_cause():
    cut = har_entry("/game.js", "text/javascript", GAME_SCRIPT[:999], size=len(GAME_SCRIPT))
    with refused("a script of the game is cut short"):
        ys.plan_day(DATE, source=write_saved_game(with_game=False, entries=[cut]))


@pytest.mark.long
@needs_chromium
def test_a_date_that_is_read_in_a_worker_is_named_as_the_cause():
    script = """
    new Worker("/date.js").onmessage = ({ data }) => {
      STYLE.date = data;
      import("/late.js");
    };
    """
    entries = [
        har_entry("/date.js", "text/javascript", "postMessage(new Date().getFullYear())"),
        har_entry("/late.js", "text/javascript", GAME_SCRIPT),
    ]
    game = write_saved_game(script, with_game=False, entries=entries, **QUICK_STYLE)
    with refused("read the date in a web worker"):
        ys.plan_day(DATE, source=game)
