"""Planning from a saved game, which is played in a real Chromium.

The game is our own, from `tests/saved_games`. `write_saved_game` writes it as a HAR file in a
chosen style. `known_day_arguments` tells the planner what it deals, which gives the right answer
without a browser.
"""

import datetime as dt
import errno
import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
from javascript import needs_chromium
from saved_games import COOKIE, assume_learnt, known_day_arguments, write_saved_game
from saved_games.checks import (
    DATE,
    NEXT_DATE,
    QUICK_STYLE,
    assert_verified_and_best,
    plans_in_phone_page,
    stages_total_and_rerolls,
)
from support import keep_pairs, refused, source_deals_plan

import yacht_sim as ys
from yacht_sim.base import har
from yacht_sim.daily.browser import browser, opener, player, tab
from yacht_sim.daily.calibration import from_saved_game
from yacht_sim.game.record import write_play_lines

pytestmark = [pytest.mark.slow, needs_chromium]

REAL_OFFLINE_FLAGS = browser._OFFLINE_FLAGS


# Finding the best plan.

PAGE_STYLES = {
    "pips, a hub with a random warm-up, dialogs": {"hub": True, "dialog": True, "deal": "stream"},
    "a strip of canvas": {"dice": "canvas"},
    "cubes, half hidden by a banner": {"dice": "cubes", "banner": True},
    "flickering glyphs, Korean, a last roll that scores itself": {
        "dice": "glyphs",
        "korean": True,
        "animated": True,
        "scoresItself": True,
        "loads": True,
        "shows": "total",
    },
    "images, a Roll button, keeps that lapse, no running total": {
        "dice": "images",
        "rollFirst": True,
        "keepsLast": False,
        "shows": "relics",
    },
    "relics only as icons with tooltips, a total only at the end": {
        "dice": "digits",
        "shows": "tooltips",
    },
    "relics only in passing notices, a total only at the end": {
        "dice": "digits",
        "shows": "notices",
    },
}


@pytest.mark.long
@pytest.mark.parametrize("name", PAGE_STYLES)
def test_an_unknown_page_gives_the_best_plan(name, short_game):
    style = {"deal": "each play"} | PAGE_STYLES[name]
    # With these numbers of stages, the day takes the fewest runs to explore.
    rules = short_game(4 if style["deal"] == "stream" else 5)
    plan = ys.plan_day(DATE, source=write_saved_game(**style, stages=rules.stages))
    assert_verified_and_best(plan, style["deal"], rules=rules)
    assert plan.verdict.runs_played <= 20


def run_every_command(command, game):
    """Run each command that takes a source, and return what they printed, by name."""
    on_date = ("--source", game, "--date", DATE, "--json")
    over_dates = ("--source", game, "--start", DATE, "--end", DATE, "--json")
    return {
        "today": command("today", *on_date).json,
        "resumed": command("today", "--source", game, "--record", "begun.txt", "--json").json,
        "dice": command("dice", *on_date, "--count", 15).json,
        "days": command("days", "greedy", *over_dates).json["rows"],
        "page": command("page", *over_dates).json,
        "review": command("review", "whole.txt", "--foresight", "--source", game).words,
        "table": command("review", "whole.txt", "begun.txt", "--total=me=9", *on_date).json["rows"],
    }


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_every_command_takes_a_saved_game_and_needs_no_browser_the_second_time(
    command, remove_browser, monkeypatch
):
    assume_learnt(monkeypatch)
    game = write_saved_game(**QUICK_STYLE)
    real = known_day_arguments(DATE, "each play")
    best = ys.plan_day(DATE, **real)
    ordinary_run = ys.play_day(keep_pairs, DATE, **real)
    first_two_plays = "\n".join([f"date: {DATE}", *write_play_lines(ordinary_run)[:2]])
    Path("begun.txt").write_text(first_two_plays)
    Path("whole.txt").write_text(str(ys.Record(ordinary_run, dt.date.fromisoformat(DATE))))

    first = run_every_command(command, game)
    assert first["today"]["trust"] == "verified"
    assert first["today"]["total"] == best.total
    assert first["today"]["source"] == first["dice"]["source"] == "the saved game game.har"
    assert first["resumed"]["trust"] == "verified"
    assert first["resumed"]["total"] == ys.plan_day(**real, record=first_two_plays).total
    assert first["resumed"]["total"] < best.total
    assert first["dice"]["dice"] == list(ys.day_dice(DATE, 15, real["source"]))
    assert first["dice"]["trust"] != "verified"
    greedy_run = ys.play_day("greedy", DATE, **real)
    assert [row["total"] for row in first["days"]] == [best.total, greedy_run.total]
    assert first["page"]["dates"] == [DATE]
    assert plans_in_phone_page("yacht.html")[DATE]["trust"] == "verified"
    assert f"{best.total:,}" in first["review"]
    fair_total = ys.play_day("optimal-score", DATE, **real).total
    day_scores = [(row["fair_total"], row["day_best"], row["trust"]) for row in first["table"]]
    assert day_scores == [(fair_total, best.total, "verified")] * 3
    assert ys.play_day(keep_pairs, DATE, source=game) == ordinary_run

    remove_browser()
    second = run_every_command(command, game)
    for name in ("today", "resumed"):
        assert second[name]["plays"] == first[name]["plays"]
    for name in ("dice", "days", "page"):
        assert second[name] == first[name]
    assert source_deals_plan(game, best)
    with refused("no-such-browser, which does not start"):  # Another date does need one.
        ys.plan_day(NEXT_DATE, source=game)

    for path in Path().rglob("*"):
        if path.is_file() and path.name != game:
            assert COOKIE.encode() not in path.read_bytes(), path


@pytest.mark.usefixtures("skip_discovery")
def test_a_record_that_the_game_does_not_deal_is_refused(remove_browser, short_game):
    game = write_saved_game(**QUICK_STYLE, stages=short_game(2).stages)
    *first_four, fifth = ys.day_dice(DATE, 5, known_day_arguments(DATE, "each play")["source"])
    wrong_roll = "".join(map(str, [*first_four, fifth % 6 + 1]))
    complaint = f"die 5 in roll 1 of play 1.1.* deals a {fifth}"

    with refused(f"{complaint}.* save the game again"):
        ys.plan_day(DATE, source=game, record=f"{wrong_roll} ...")

    remove_browser()  # What the game deals has been remembered.
    with refused(f"{complaint}.* save the game again"):
        ys.plan_day(DATE, source=game, record=f"{wrong_roll} ...")
    coached = ys.play(DATE, source=game, follow=True, foresight=True)
    coached.roll(wrong_roll)
    assert coached.plan is None
    assert re.search(complaint, coached.notes[-1])


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_today_is_the_dice_of_this_moment_and_another_date_those_of_its_noon(
    command, short_game, set_time, remove_browser
):
    # The game's day begins at midnight in Seoul, which is 10:00 in New York.
    rules = short_game(3, zone="Asia/Seoul")
    game = write_saved_game(**QUICK_STYLE, zone="Asia/Seoul", stages=rules.stages)
    in_new_york = {"source": game, "tz": "America/New_York"}

    set_time("2027-01-01T08:00-05:00")
    noon = ys.plan_day(DATE, **in_new_york)
    assert_verified_and_best(noon, date=NEXT_DATE, rules=rules)
    assert str(noon.date) == DATE
    assert f"from 10:00 on {DATE} until 10:00 on {NEXT_DATE}" in noon.verdict.explanation

    set_time(f"{DATE}T08:00-05:00")
    morning = ys.plan_day(**in_new_york)
    assert_verified_and_best(morning, date=DATE, rules=rules)
    assert morning.hours[1].isoformat() == f"{DATE}T10:00:00-05:00"
    first_roll = morning.plays[0].rolls[0]
    assert ys.day_dice("today", 5, **in_new_york) == first_roll

    remove_browser()  # Both of the game's days are known by now.
    for date in ("today", DATE):
        assert ys.plan_day(date, **in_new_york).plays == morning.plays
    ys.write_page("yacht.html", start=DATE, end=NEXT_DATE, **in_new_york)
    assert '"timeZone":"Asia/Seoul"' in Path("yacht.html").read_text()
    assert plans_in_phone_page("yacht.html")[DATE]["line"].startswith(
        f"d{first_roll[0]}d{first_roll[1]}"
    )

    # In the evening, a record of this date may be of either.
    set_time(f"{DATE}T20:00-05:00")
    assert ys.plan_day(**in_new_york).plays == noon.plays
    for plan in (morning, noon):
        record = f"date: {DATE}\n{write_play_lines(plan.run)[0]}"
        assert ys.plan_day(record=record, **in_new_york).plays == plan.plays


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_common_recipe_saves_runs_and_calibrates_for_every_date_and_hour(
    command, remove_browser, monkeypatch, set_time
):
    days_ahead = 150
    monkeypatch.setattr(from_saved_game, "DAYS_AHEAD", days_ahead)
    game = write_saved_game(dice="digits", deal="plain", relics="dice", zone="Asia/Seoul")
    set_time(f"{DATE}T08:00-05:00")

    plan = ys.plan_day(source=game, tz="America/New_York")
    assert plan.verdict.proven_best
    assert plan.verdict.runs_played <= 3

    calibration = command("calibrate", game, "--save", "site.toml", "--json").json
    assert calibration["status"] == "every-date"
    assert COOKIE not in Path("site.toml").read_text()

    remove_browser()
    from_recipe = ys.plan_day(source="site.toml", tz="America/New_York")
    assert stages_total_and_rerolls(from_recipe) == stages_total_and_rerolls(plan)
    assert from_recipe.hours == plan.hours
    for days in range(0, days_ahead - 1, 7):
        date = plan.date + dt.timedelta(days)
        assert ys.plan_day(date, source="site.toml").trust == "calibrated", date


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_several_dates_are_played_side_by_side_in_one_browser(short_game, monkeypatch):
    rules = short_game(2)
    game = write_saved_game(**QUICK_STYLE, stages=rules.stages)
    launches = count_calls(monkeypatch, browser, "launch_chromium")
    threads = set()
    play = player.Player.play

    def play_noting_thread(*arguments, **options):
        threads.add(threading.get_ident())
        return play(*arguments, **options)

    monkeypatch.setattr(player.Player, "play", play_noting_thread)
    days = ys.compare_days(DATE, "2027-03-06", "stand", source=game, workers=2)

    plans = days[days["policy"] == "foresight"]
    for date, total in zip(plans["date"].dt.date, plans["total"], strict=True):
        assert total == ys.plan_day(date, **known_day_arguments(date, "each play", rules)).total
    assert len(threads - {threading.get_ident()}) == 2
    assert len(launches) == 1


def count_calls(monkeypatch, owner, name):
    """Return a list that grows by the arguments of each call of a function."""
    calls = []
    function = getattr(owner, name)

    def counted(*arguments, **options):
        calls.append(arguments)
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, counted)
    return calls


# What is kept.


@pytest.mark.long
def test_a_known_page_is_not_learnt_again_and_takes_one_call_a_move(short_game, monkeypatch):
    rules = short_game(3)
    game = write_saved_game(deal="each play", stages=rules.stages)
    ys.plan_day(DATE, source=game)

    discoveries = count_calls(monkeypatch, player, "discover_page")
    calls = count_calls(monkeypatch, tab.Tab, "_call_once")
    assert_verified_and_best(ys.plan_day(NEXT_DATE, source=game), date=NEXT_DATE, rules=rules)
    assert not discoveries
    moves = [command for _, command, _ in calls if command in ("reroll", "pressAndLook")]
    assert len(calls) < 1.5 * len(moves)


@pytest.mark.long
def test_other_names_for_the_controls_get_a_cache_of_their_own(short_game):
    rules = short_game(2)
    game = write_saved_game(dice="digits", hub=True, dailyWarmUp=True, stages=rules.stages)

    def plan_by(start):
        return ys.plan_day(DATE, source=ys.load_source(game, controls={"start": start}))

    warm_up = plan_by("warm-up")
    daily = plan_by("Enter")
    assert_verified_and_best(daily, "stream", rules=rules)
    assert warm_up.plays[0].rolls[0] != daily.plays[0].rolls[0]


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_damaged_cache_is_played_again_and_a_full_disk_costs_only_the_cache(
    short_game, monkeypatch
):
    rules = short_game(2)
    game = write_saved_game(**QUICK_STYLE, stages=rules.stages)
    first_roll = "".join(map(str, ys.plan_day(DATE, source=game).plays[0].rolls[0]))

    [day_file] = Path("cache").rglob(f"{DATE}*")
    assert first_roll in day_file.read_text()
    day_file.write_text(day_file.read_text().replace(first_roll, "66666"))
    for other_file in Path("cache").rglob("[gp]a*.json"):
        other_file.write_bytes(other_file.read_bytes()[:40] + b"\xff")
    assert_verified_and_best(ys.plan_day(DATE, source=game), rules=rules)

    def disk_is_full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", disk_is_full)
    assert_verified_and_best(ys.plan_day(NEXT_DATE, source=game), date=NEXT_DATE, rules=rules)
    assert not list(Path("cache").rglob(f"{NEXT_DATE}*"))

    monkeypatch.setenv("YACHT_SIM_CACHE", f"{game}/under-a-file")
    assert_verified_and_best(ys.plan_day(DATE, source=game), rules=rules)


# When the browser fails.


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_slow_start_is_not_a_hang_and_a_stall_gets_a_second_try(short_game, monkeypatch):
    rules = short_game(2)
    monkeypatch.setattr(opener, "USUAL_PACE", opener.USUAL_PACE._replace(max_wait=2))
    launch, call_once = browser.launch_chromium, tab.Tab._call_once
    stalls = []

    async def launch_slowly(*arguments, **options):
        time.sleep(3)
        return await launch(*arguments, **options)

    def stall_once(self, command, arguments):
        if not stalls:
            stalls.append(self._pace.max_wait)
            self._run(self._page.evaluate("for (;;) {}"))
        return call_once(self, command, arguments)

    monkeypatch.setattr(browser, "launch_chromium", launch_slowly)
    monkeypatch.setattr(tab.Tab, "_call_once", stall_once)
    plan = ys.plan_day(DATE, source=write_saved_game(**QUICK_STYLE, stages=rules.stages))
    assert_verified_and_best(plan, rules=rules)
    assert stalls == [2]  # So the slow start had not used up the second try, which waits longer.


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_after_a_slip_a_browser_that_fails_still_leaves_an_unverified_plan(
    command, short_game, remove_browser
):
    rules = short_game(3)
    game = write_saved_game(**QUICK_STYLE, stages=rules.stages)
    real = known_day_arguments(DATE, "each play", rules)
    ys.plan_day(DATE, source=game)
    slip = write_play_lines(ys.play_day(lambda state: state.dice[:1], DATE, **real))[0]
    Path("slip.txt").write_text(f"date: {DATE}\n{slip}")

    remove_browser()
    plan = command("today", "--source", game, "--record", "slip.txt", "--json").json
    assert plan["trust"] != "verified"
    assert re.search("not verified.*no-such-browser", plan["notes"][-1])
    assert plan["total"] == ys.plan_day(**real, record="slip.txt").total


# Pages and files that cannot be played.


@pytest.mark.long
def test_dice_that_are_not_found_are_pictured_and_need_naming_only_once(command, short_game):
    rules = short_game(2)
    # The margin makes the canvas too tall to be taken for a row of dice.
    game = write_saved_game(dice="canvas", margin=60, deal="each play", stages=rules.stages)

    def today(date, *options):
        return command("today", "--source", game, "--json", "--date", date, *options)

    def best_total(date):
        return ys.plan_day(date, **known_day_arguments(date, "each play", rules)).total

    failed = today(DATE)
    assert failed.status == 2
    assert "could not find five dice" in failed.err
    assert COOKIE not in failed.err
    screenshot = Path(re.search(r"like (.+\.png)", failed.err)[1])
    assert screenshot.read_bytes().startswith(b"\x89PNG")

    named = today(DATE, "--control", "dice=canvas", "--control", "confirm=take it")
    assert named.json["total"] == best_total(DATE)
    assert today("2027-03-09").json["total"] == best_total("2027-03-09")


def processes_marked(mark):
    """List the running processes that have `mark` in their environment, as our children do."""
    marked = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):  # The process has ended, or is another user's.
            if mark.encode() in environment.read_bytes():
                marked.append(environment.parent.name)
    return marked


def assert_refused_cleanly(game, message, monkeypatch):
    """Check that planning fails with this message, leaks no cookie and leaves no browser."""
    mark = uuid.uuid4().hex
    monkeypatch.setenv("MARK", mark)
    with refused(f"^game.har: .*{message}") as caught:
        ys.plan_day(DATE, source=game)
    assert COOKIE not in str(caught.value)
    assert not processes_marked(mark)


@pytest.mark.long
@pytest.mark.parametrize("script", ["for (;;) {}", "setTimeout(() => { for (;;) {} }, 500)"])
def test_a_page_that_hangs_is_given_up(script, monkeypatch):
    monkeypatch.setattr(opener, "USUAL_PACE", opener.USUAL_PACE._replace(max_wait=2))
    monkeypatch.setattr(player, "_SECONDS_AFTER_A_STALL", 3)
    game = write_saved_game(script, **QUICK_STYLE)
    assert_refused_cleanly(game, "no answer in 3 seconds, at the second try too", monkeypatch)


@pytest.mark.long
def test_a_page_that_was_saved_without_its_script_is_refused(monkeypatch):
    game = write_saved_game(with_game=False, **QUICK_STYLE)
    assert_refused_cleanly(game, "scripts are not all in it. Save it again", monkeypatch)


@pytest.mark.long
@pytest.mark.parametrize("seed", ["Math.random()", "Date.now()"])
def test_a_game_with_random_dice_is_refused(seed, monkeypatch):
    game = write_saved_game(f"STYLE.date = {seed}", **QUICK_STYLE)
    assert_refused_cleanly(game, "other dice each time", monkeypatch)


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_total_that_cannot_be_read_is_not_blamed_on_the_rules(short_game):
    stages = short_game(3).stages
    game = write_saved_game(**QUICK_STYLE, shows="tooltips", finalTotal=False, stages=stages)
    with refused("could not read the run's total.*--control total=") as caught:
        ys.plan_day(DATE, source=game)
    assert "rules" not in str(caught.value)


@pytest.mark.long
def test_a_game_whose_kept_dice_move_says_so(monkeypatch):
    game = write_saved_game(**QUICK_STYLE, keptDiceMove=True)
    assert_refused_cleanly(game, "dice seem to change places", monkeypatch)


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_game_whose_kept_dice_cannot_be_released_says_so(monkeypatch):
    assume_learnt(monkeypatch)
    game = write_saved_game(**QUICK_STYLE, keepsLock=True)
    with refused("kept for one reroll could not be released"):
        ys.play_day(
            lambda state: state.dice[:2] if state.rerolls_left == 2 else (), DATE, source=game
        )


def test_an_empty_cut_or_oversized_file_is_refused_before_any_browser_starts(
    remove_browser, monkeypatch
):
    remove_browser()
    Path("empty.har").write_text(json.dumps({"log": {"entries": []}}))
    with refused("holds no page"):
        ys.plan_day(source="empty.har")

    Path("cut.har").write_text(Path(write_saved_game()).read_text()[:-50])
    with refused("not a whole HAR"):
        ys.plan_day(source="cut.har")

    monkeypatch.setattr(har, "MAX_BYTES", 2**20)
    with refused("over the limit of 1 MB"):
        ys.plan_day(source=write_saved_game(" " * 2**20))


def test_misuse_of_a_saved_game_is_refused_before_any_browser_starts(remove_browser):
    remove_browser()
    game = write_saved_game()
    with refused("unknown control 'rerol'"):
        ys.load_source(game, controls={"rerol": "Throw"})
    with refused("only a saved game has controls"):
        ys.load_source("default", controls={"reroll": "Throw"})
    with refused("calibrate on it"):
        ys.save_source(game, "site.toml")


# Safety.

# This script tries each way in which a page can reach a server. PORT stands for the test's own.
CONNECTING_SCRIPT = """
const http = "http://127.0.0.1:PORT/";
const ws = "ws://127.0.0.1:PORT/";
const scriptUrl = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
const newFrame = () => document.body.appendChild(document.createElement("iframe")).contentWindow;
const addLink = (rel) =>
  document.head.append(Object.assign(document.createElement("link"), { rel, href: http }));
const attempts = [
  () => fetch(http, { mode: "no-cors" }),
  () => fetch("http://localhost:PORT/", { mode: "no-cors", keepalive: true }),
  () => navigator.sendBeacon(http, "score"),
  () => new WebSocket(ws),
  () => new EventSource(http),
  () => new Worker(scriptUrl(`new WebSocket("${ws}"); fetch("${http}")`)),
  () => new SharedWorker(scriptUrl(`new WebSocket("${ws}"); fetch("${http}")`)),
  () => new Worker(scriptUrl(`new WebTransport("https://127.0.0.1:PORT/")`)),
  () => navigator.serviceWorker.register("/game.js"),
  () => newFrame().open(http),
  () => {
    const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:PORT" }] });
    peer.createDataChannel("score");
    return peer.setLocalDescription();
  },
  () => addLink("preconnect"),
  () => addLink("prefetch"),
  () => addLink("stylesheet"),
];
for (const attempt of attempts) Promise.resolve().then(attempt).catch(() => {});
"""


def page_reaches_our_server(browser_flags, monkeypatch):
    """Open a page that tries to connect, and return whether anything arrived by TCP or UDP."""
    monkeypatch.setattr(browser, "_OFFLINE_FLAGS", browser_flags)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        host, port = tcp.getsockname()
        udp.bind((host, port))
        # A game with a fixed date is opened several times, and then refused before any long run.
        game = write_saved_game(
            CONNECTING_SCRIPT.replace("PORT", str(port)), **QUICK_STYLE, date=DATE
        )
        with refused("same dice on every date"):
            ys.plan_day(DATE, source=game)
        reached, _, _ = select.select([tcp, udp], [], [], 0)
        return bool(reached)


@pytest.mark.long
def test_a_saved_game_cannot_reach_the_network(monkeypatch):
    assert not page_reaches_our_server(REAL_OFFLINE_FLAGS, monkeypatch)


@pytest.mark.long
def test_the_same_page_does_reach_our_server_without_the_offline_flags(monkeypatch):
    """This shows that the test above can fail, and that intercepting requests is not enough."""
    allow_only_loopback = (
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--ip-address-space-overrides=127.0.0.1:0=public",
    )
    assert page_reaches_our_server(allow_only_loopback, monkeypatch)


def test_only_the_user_can_name_a_game_to_run(remove_browser):
    remove_browser()
    game = write_saved_game()
    Path("run.txt").write_text(f"date: {DATE}\nsource: {game}\n11111 ...")
    with refused("a record never runs code"):
        ys.plan_day(record="run.txt")
    with refused("a record never runs code"):
        ys.play(record="run.txt")

    # Given as a page to search for clues, the file is only read.
    assert not ys.calibrate({DATE: "12345 12345 12345 12345"}, page=game, search=False).found
    assert not Path("cache").exists()


# The test runner may have been started with SIGINT ignored, which a child would inherit.
INTERRUPTIBLE_CLI = """
import signal
from yacht_sim import cli
signal.signal(signal.SIGINT, signal.default_int_handler)
cli.main()
"""


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
@pytest.mark.usefixtures("skip_discovery")
def test_ctrl_c_keeps_the_runs_played_and_leaves_no_browser(command, monkeypatch):
    assume_learnt(monkeypatch)
    game = write_saved_game(**QUICK_STYLE)
    ys.plan_day(NEXT_DATE, source=game)  # so that the other process finds the game learnt
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    arguments = ["today", "--source", game, "--date", DATE]
    mark = uuid.uuid4().hex
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTIBLE_CLI, *arguments],
        env=os.environ | {"MARK": mark},
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as process:
        while process.poll() is None and not list(Path("cache").rglob(f"{DATE}*")):
            time.sleep(0.05)
        assert len(processes_marked(mark)) > 2  # Python, Playwright and Chromium
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read() == f"Playing {DATE} in the saved game\n"
    assert not processes_marked(mark)

    resumed = command(*arguments)
    assert resumed.status == 0
    assert re.fullmatch(r"Playing .*: run \d, best total so far .*\n", resumed.err)
