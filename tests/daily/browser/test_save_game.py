"""`yacht-sim save-game`, and the default source that it leaves. The only site is on loopback."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from javascript import needs_chromium
from saved_games import COOKIE, GAME_SCRIPT, known_day_arguments, page_html, write_saved_game
from saved_games.checks import DATE, QUICK_STYLE, assert_verified_and_best
from support import SAMPLES

import yacht_sim as ys
from yacht_sim.base.har import read_har
from yacht_sim.daily import saving_game
from yacht_sim.daily.browser import browser, launching
from yacht_sim.daily.sources.default_game import default_game_path

KOREAN = "요트 점수"
# The page sends its cookie on, in a header and in a body.
FETCHES = """
fetch("/old-words", { headers: { Authorization: document.cookie } })
  .then((reply) => reply.text())
  .then(() => fetch("/sign-in", { method: "POST", body: document.cookie }))
  .then((reply) => reply.text())
  .then(() => document.body.classList.add("fetched"), () => {});
"""


@pytest.fixture
def site():
    """Serve the game on loopback. Its `requests` lists the cookie that came with each."""
    files = {
        "/yacht": ("text/html", page_html(FETCHES, **QUICK_STYLE, stages=2)),
        "/game.js": ("text/javascript", GAME_SCRIPT),
        "/words": ("text/plain", KOREAN),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.headers["Cookie"])
            content_type, text = files.get(self.path, ("text/plain", "ok"))
            self.send_response(302 if self.path == "/old-words" else 200)
            if self.path == "/old-words":
                self.send_header("Location", "/words")
            self.send_header("Content-Type", content_type)
            self.send_header("Set-Cookie", f"id={COOKIE}")
            self.end_headers()
            self.wfile.write(text.encode())

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def user_at_the_window(monkeypatch):
    """Stand in for the user, who rolls once and closes the window. It needs no screen."""
    only_loopback = ("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",)
    new_profile = browser.Browser.new_profile

    async def launch_unseen(playwright, flags, visible):
        return await launching.launch_chromium(playwright, flags or only_loopback, visible=False)

    async def roll_and_close(page):
        await page.wait_for_selector("body.fetched")
        await page.click("text=Throw")
        await page.close()

    async def watched_profile(self, **settings):
        profile = await new_profile(self, **settings)
        if self._for_recording:
            profile.on("page", roll_and_close)
        return profile

    monkeypatch.setattr(browser, "launch_chromium", launch_unseen)
    monkeypatch.setattr(browser.Browser, "new_profile", watched_profile)


@pytest.mark.long
@needs_chromium
@pytest.mark.usefixtures("user_at_the_window", "skip_discovery")
def test_a_game_is_recorded_without_secrets_and_then_planned_with_no_network(
    site, command, short_game
):
    rules = short_game(2)
    saved = command("save-game", f"127.0.0.1:{site.server_port}/yacht")
    assert saved.status == 0, saved.err
    assert "targets = [2, 4]" in saved.words
    assert f"id={COOKIE}" in site.requests

    stored = read_har(default_game_path()).responses
    assert KOREAN.encode() in [response.body for response in stored]
    assert COOKIE not in repr(stored) + default_game_path().read_text()
    if os.name == "posix":
        assert default_game_path().stat().st_mode & 0o077 == 0

    site.requests.clear()
    plan = ys.plan_day(DATE)
    assert_verified_and_best(plan, rules=rules)
    assert plan.source.startswith("the game that you saved from 127.0.0.1")
    assert not site.requests


@pytest.mark.long
@needs_chromium
@pytest.mark.usefixtures("user_at_the_window")
def test_an_address_that_does_not_open_is_refused(site, command):
    site.shutdown()
    site.server_close()
    failed = command("save-game", f"http://127.0.0.1:{site.server_port}/")
    assert failed.status == 2
    assert "did not open" in failed.err


@pytest.mark.long
@needs_chromium
def test_the_stored_sample_is_the_default_for_every_command_until_it_is_forgotten(
    command, short_game, monkeypatch
):
    rules = short_game(2)
    default_game_path().parent.mkdir()
    shutil.copy(SAMPLES / "default-game.har", default_game_path())
    best = ys.plan_day(DATE, **known_day_arguments(DATE, "each play", rules))

    today = command("today", "--date", DATE, "--json").json
    assert (today["trust"], today["total"]) == ("verified", best.total)
    assert today["source"] == "the game that you saved from yacht.invalid on 2027-01-01"

    # A record names the default game, which it may run because the user chose that game.
    ys.play(DATE, record="run.txt").confirm()
    assert ys.plan_day(record="run.txt").trust == "verified"

    assert ys.play(follow=True).run.rules == rules
    assert ys.plan_day(DATE, source="default").trust == "guess"
    with monkeypatch.context() as patch:
        patch.setenv("YACHT_SIM_SOURCE", str(SAMPLES / "source-3.toml"))
        assert ys.plan_day(DATE).source == str(SAMPLES / "source-3.toml")

    assert command("save-game", "--forget", "--json").json == {"forgotten": True}
    assert ys.plan_day(DATE).source == "the built-in dice"
    assert not [path for path in Path().glob("[dc]a*/**/*") if path.is_file()]
    assert command("save-game", "--forget", "--json").json == {"forgotten": False}


@pytest.mark.long
@needs_chromium
def test_a_game_that_cannot_be_played_is_kept_but_does_not_become_the_default(command):
    default_game_path().parent.mkdir()
    shutil.copy(SAMPLES / "default-game.har", default_game_path())

    failed = command("save-game", write_saved_game(with_game=False))
    assert failed.status == 2
    assert "scripts are not all in it" in failed.err
    assert default_game_path().read_bytes() == (SAMPLES / "default-game.har").read_bytes()
    assert read_har("data/last-recording.har").responses


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "give either"),
        (["game.har", "--forget"], "give either"),
        (["missing.har"], "there is no file missing.har"),
        (["notes.txt"], "notes.txt is not a HAR file"),
        (["file:///etc/hosts"], "not a web address"),
        (["javascript:alert(1)"], "not a web address"),
        (["yacht roguelike"], "not a web address"),
        (["127.0.0.1:9", "--control", "rerol=Throw"], "unknown control"),
    ],
)
def test_bad_arguments_are_refused_before_any_window_opens(
    arguments, complaint, command, monkeypatch
):
    monkeypatch.setattr(saving_game, "record_site", pytest.fail)
    Path("notes.txt").write_text("hello")
    failed = command("save-game", *arguments)
    assert failed.status == 2
    assert complaint in failed.err


def test_a_damaged_default_game_says_how_to_get_rid_of_it(command):
    default_game_path().parent.mkdir()
    default_game_path().write_text('{"log": {"entr')
    assert "save-game --forget" in command("today").err
    assert command("save-game", "--forget").status == 0
    assert command("today").status == 0
