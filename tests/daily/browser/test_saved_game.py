"""Planning from a saved game, which is played in a real Chromium.

The game is our own, from `tests/saved_games`. `write_saved_game` writes it as a HAR file in a
chosen style. `known_day_arguments` tells the planner what it deals, which gives the right answer
without a browser.
"""

import base64
import copy
import datetime as dt
import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from javascript import CHROMIUM, LEAN_CHROMIUM_FLAGS, needs_chromium
from saved_games import COOKIE, known_day_arguments, write_saved_game
from support import keep_pairs, refused, source_deals_plan

import yacht_sim as ys
from yacht_sim.base import dates, har
from yacht_sim.daily.browser import browser, dice_reader, player
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.discovery import discover_page
from yacht_sim.daily.browser.opener import GameOpener
from yacht_sim.daily.browser.pips import count_pips
from yacht_sim.daily.calibration import from_saved_game
from yacht_sim.game.record import write_play_lines

pytestmark = [pytest.mark.slow, needs_chromium]

DATE = "2027-03-04"
NEXT_DATE = "2027-03-05"
# This style is the quickest to play. Digits need no screenshots, and a game that reseeds at each
# play is explored in few runs.
QUICK_STYLE = {"dice": "digits", "deal": "each play"}
REAL_OFFLINE_FLAGS = browser._OFFLINE_FLAGS


@pytest.fixture(scope="module", autouse=True)
def faster_browser():
    """Use a lean Chromium, and count the pips of each picture only once for all the tests."""
    pips_by_picture = {}

    def count_pips_once(picture):
        key = picture.size, picture.tobytes()
        if key not in pips_by_picture:
            pips_by_picture[key] = count_pips(picture)
        return pips_by_picture[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YACHT_SIM_BROWSER", CHROMIUM)
        patch.setattr(browser, "_OFFLINE_FLAGS", REAL_OFFLINE_FLAGS + LEAN_CHROMIUM_FLAGS)
        patch.setattr(dice_reader, "count_pips", count_pips_once)
        yield


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch):
    monkeypatch.setenv("YACHT_SIM_CACHE", str(Path("cache").resolve()))


@pytest.fixture(scope="module")
def quick_page_model(tmp_path_factory):
    """Discover the dice and controls of a game in the quick style."""
    folder = tmp_path_factory.mktemp("quick")
    archive = Archive(har.read_har(write_saved_game(path=folder / "game.har", **QUICK_STYLE)))
    chromium = browser.Browser()
    try:
        opener = GameOpener(chromium, archive, {}, folder / "screenshot.png")
        return discover_page(opener, dt.datetime.fromisoformat(f"{DATE}T12:00"))
    finally:
        chromium.close()


@pytest.fixture
def skip_discovery(request, monkeypatch, sweeping):
    """Reuse one page model, since all the games with digits look alike. A sweep does not."""
    if sweeping:
        return
    model = request.getfixturevalue("quick_page_model")

    def reuse_model(opener, moment):
        if opener.slow_mode:  # The player has come to doubt its model, and must really look again.
            return discover_page(opener, moment)
        return copy.deepcopy(model)

    monkeypatch.setattr(player, "discover_page", reuse_model)


@pytest.fixture
def short_rules(sweeping):
    """Make rules with only the first stages, which show all that a page does. A sweep has all."""

    def make_rules(stages):
        return ys.Rules() if sweeping else ys.Rules(ys.Rules().targets[:stages])

    return make_rules


@pytest.fixture
def remove_browser(monkeypatch):
    """Give a function after which any attempt to start a browser fails."""
    return lambda: monkeypatch.setenv("YACHT_SIM_BROWSER", "no-such-browser")


def stages_total_and_rerolls(plan):
    """Return the figures by which plans are ranked. Equally good plans can differ in the rest."""
    return plan.stages_cleared, plan.total, sum(len(play.keeps) for play in plan.plays)


def assert_verified_and_best(plan, deal="each play", date=DATE, rules=None):
    """Check a plan against the one made with full knowledge of what the game deals on `date`."""
    real = known_day_arguments(date, deal, rules)
    assert plan.trust == "verified"
    assert plan.dispute is None
    assert plan.verdict.proven_best
    assert stages_total_and_rerolls(plan) == stages_total_and_rerolls(ys.plan_day(date, **real))
    assert list(plan.run.relics) == real["relics"]
    # The planner would refuse this record if the game did not deal every one of its dice.
    assert ys.plan_day(date, **real, record=plan.run).total == plan.total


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
}


@pytest.mark.long
@pytest.mark.parametrize("name", PAGE_STYLES)
def test_an_unknown_page_gives_the_best_plan(name, short_rules):
    style = {"deal": "each play"} | PAGE_STYLES[name]
    # With these numbers of stages, the day takes the fewest runs to explore.
    rules = short_rules(4 if style["deal"] == "stream" else 5)
    plan = ys.plan_day(DATE, rules, write_saved_game(**style, stages=rules.stages))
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
    }


def plans_in_phone_page(path):
    """Return the plans that are packed into a phone page, by date."""
    packed = re.search('id="plans".*?>(.*?)<', Path(path).read_text())[1]
    return json.loads(zlib.decompress(base64.b64decode(packed)))["dates"]


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_every_command_takes_a_saved_game_and_needs_no_browser_the_second_time(
    command, remove_browser
):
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
def test_a_record_that_the_game_does_not_deal_is_refused(remove_browser):
    game = write_saved_game(**QUICK_STYLE)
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
def test_a_date_is_played_at_noon_and_today_at_the_present_time(
    command, monkeypatch, remove_browser
):
    # The game's day begins at midnight in Seoul, which is 11:00 for a player in UTC-4.
    game = write_saved_game(**QUICK_STYLE, zone="Asia/Seoul")

    def plan_today_at(time):
        now = dt.datetime.fromisoformat(f"{DATE}T{time}-04:00")
        monkeypatch.setattr(dates, "_now", now.astimezone)
        return ys.plan_day(source=game, tz="UTC-4")

    morning = plan_today_at("08:20")
    assert_verified_and_best(morning, date=DATE)
    assert morning.verdict.dice_change_at == dt.time(11)
    assert "11:00" in morning.verdict.explanation
    listed = command("dice", "--source", game, "--tz", "UTC-4", "--count", 5, "--json").json
    assert tuple(listed["dice"]) == morning.plays[0].rolls[0]

    noon = ys.plan_day(DATE, source=game, tz="UTC-4")
    assert_verified_and_best(noon, date=NEXT_DATE)
    assert noon.verdict.dice_change_at is None

    # The runs that were played at noon serve for the afternoon, so no more may be played.
    monkeypatch.setattr(player.Player, "play", None)
    assert_verified_and_best(plan_today_at("13:05"), date=NEXT_DATE)

    # By now the hours of both sets of dice are known, so the game need not even be opened.
    remove_browser()
    assert_verified_and_best(plan_today_at("10:59"), date=DATE)
    assert_verified_and_best(plan_today_at("23:59"), date=NEXT_DATE)
    assert_verified_and_best(ys.plan_day(DATE, source=game, tz="UTC-4"), date=NEXT_DATE)


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_common_recipe_saves_runs_and_calibrates_for_every_date(
    command, remove_browser, monkeypatch
):
    days_ahead = 150
    monkeypatch.setattr(from_saved_game, "DAYS_AHEAD", days_ahead)
    game = write_saved_game(dice="digits", deal="plain", relics="dice")

    plan = ys.plan_day(DATE, source=game)
    assert plan.trust == "verified"
    assert plan.verdict.runs_played <= 10

    calibration = command("calibrate", game, "--save", "site.toml", "--json").json
    assert calibration["status"] == "every-date"
    assert COOKIE not in Path("site.toml").read_text()

    remove_browser()
    from_recipe = ys.plan_day(DATE, source="site.toml")
    assert stages_total_and_rerolls(from_recipe) == stages_total_and_rerolls(plan)
    for days in range(0, days_ahead, 7):
        date = dt.date.today() + dt.timedelta(days)
        assert ys.plan_day(date, source="site.toml").trust == "calibrated", date


# Games that do not follow the rules.


def plays_of_first_run(rules):
    """Return the plays of the first run that yacht_sim makes in a game, which keeps no dice."""
    return ys.play_day(
        lambda state: (), DATE, **known_day_arguments(DATE, "each play", rules)
    ).plays


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_game_that_uses_all_plays_is_disputed_until_the_rules_say_so(short_rules):
    rules = short_rules(2)
    game = write_saved_game(**QUICK_STYLE, allPlays=True, stages=rules.stages)

    plan = ys.plan_day(DATE, rules, game)
    assert plan.trust == "disputed"
    assert re.search("does not yet clear.*use_all_plays = true", plan.verdict.explanation)
    first_clear = next(play for play in plays_of_first_run(rules) if play.cleared)
    assert (plan.dispute.stage, plan.dispute.play) == (first_clear.stage, first_clear.number)

    right_rules = rules.replace(use_all_plays=True)
    assert_verified_and_best(ys.plan_day(DATE, right_rules, game), rules=right_rules)


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_game_that_scores_a_hand_differently_is_disputed_at_that_hand(short_rules):
    rules = short_rules(5)  # Other points can be told only from a running total over some stages.
    game = write_saved_game(**QUICK_STYLE, points={2: 3}, stages=rules.stages)

    plan = ys.plan_day(DATE, rules, game)
    assert plan.trust == "disputed"
    assert re.search("makes the total.*scores.two_pair = 3", plan.verdict.explanation)
    two_pair = next(play for play in plays_of_first_run(rules) if play.hand == "two_pair")
    assert (plan.dispute.stage, plan.dispute.play) == (two_pair.stage, two_pair.number)


@pytest.mark.long
@pytest.mark.usefixtures("skip_discovery")
def test_a_game_that_ends_before_the_rules_would_is_not_taken_for_a_missing_button():
    plan = ys.plan_day(DATE, "no-relics", write_saved_game(**QUICK_STYLE))
    assert re.search("gives the relic x.*Plan again with --rules guide", plan.verdict.explanation)


# Pages and files that cannot be played.


@pytest.mark.long
def test_dice_that_are_not_found_are_pictured_and_need_naming_only_once(command, short_rules):
    rules = short_rules(2)
    ys.save_rules(rules, "rules.toml")
    # The margin makes the canvas too tall to be taken for a row of dice.
    game = write_saved_game(dice="canvas", margin=60, deal="each play", stages=rules.stages)

    def today(date, *options):
        return command(
            "today", "--source", game, "--rules", "rules.toml", "--json", "--date", date, *options
        )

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


def shorten_timeout_for_page(monkeypatch):
    """Give up on a page sooner. A busy machine still needs the usual time to start the browser."""

    def discover_impatiently(opener, moment):
        opener._browser.run(opener._browser.new_context())
        with monkeypatch.context() as patch:
            patch.setattr(browser, "TIMEOUT_SECONDS", 3)
            return discover_page(opener, moment)

    monkeypatch.setattr(player, "discover_page", discover_impatiently)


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
    shorten_timeout_for_page(monkeypatch)
    assert_refused_cleanly(write_saved_game(script, **QUICK_STYLE), "the page hangs", monkeypatch)


@pytest.mark.long
def test_a_page_that_was_saved_without_its_script_is_refused(monkeypatch):
    game = write_saved_game(with_game=False, **QUICK_STYLE)
    assert_refused_cleanly(game, "scripts are not all in it. Save it again", monkeypatch)


@pytest.mark.long
def test_a_game_with_random_dice_is_refused(monkeypatch):
    game = write_saved_game("STYLE.date = Math.random()", **QUICK_STYLE)
    assert_refused_cleanly(game, "other dice each time", monkeypatch)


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
        with refused("same dice whatever the clock says"):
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
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    arguments = ["today", "--source", write_saved_game(**QUICK_STYLE), "--date", DATE]
    mark = uuid.uuid4().hex
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTIBLE_CLI, *arguments],
        env=os.environ | {"MARK": mark},
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as process:
        # Read its progress notes until it has played two runs.
        assert any("try 2 " in line for line in process.stderr)
        assert len(processes_marked(mark)) > 2  # Python, Playwright and Chromium
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read() == ""
    assert not processes_marked(mark)

    resumed = command(*arguments)
    assert resumed.status == 0
    assert "try 3 " in resumed.err
    assert "try 1 " not in resumed.err
    assert "try 2 " not in resumed.err
