"""Saved games, played in real Chromium."""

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
from pathlib import Path

import pytest
from javascript import CHROMIUM, LEAN, needs_chromium
from saved_games import COOKIE, saved_game, truth
from support import dealt_by, keep_pairs, refused

import yacht_sim as ys
from yacht_sim.base import dates, har
from yacht_sim.daily.browser import browser, faces
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.pips import count_pips
from yacht_sim.daily.browser.player import Player
from yacht_sim.daily.calibration import from_saved_game
from yacht_sim.game.record import written_plays

pytestmark = [pytest.mark.slow, needs_chromium]

DATE = "2027-03-04"
QUICK = {"dice": "digits", "deal": "each play"}
AS_SHIPPED = browser._SEALED
COUNTED = {}


def count_pips_once(picture):
    """The same few faces come up in test after test."""
    if (pixels := (picture.size, picture.tobytes())) not in COUNTED:
        COUNTED[pixels] = count_pips(picture)
    return COUNTED[pixels]


@pytest.fixture(scope="module", autouse=True)
def a_lean_browser():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YACHT_SIM_BROWSER", CHROMIUM)
        patch.setattr(browser, "_SEALED", AS_SHIPPED + LEAN)
        patch.setattr(faces, "count_pips", count_pips_once)
        yield


@pytest.fixture(autouse=True)
def a_fresh_memory(monkeypatch):
    monkeypatch.setenv("YACHT_SIM_CACHE", str(Path("cache").resolve()))


@pytest.fixture(scope="module")
def bearings_among_digits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digits")
    archive = Archive(har.read_har(saved_game(path=folder / "game.har", **QUICK)))
    player = Player(archive, {}, folder / "screenshot.png")
    try:
        return player._find_bearings(dt.datetime.fromisoformat(f"{DATE}T12:00"))
    finally:
        player.browser.close()


@pytest.fixture
def a_familiar_page(request, monkeypatch, sweeping):
    """Games with digits look alike, so their dice and controls are found once for all.

    A player that has come to doubt them still looks again.
    """
    if not sweeping:
        known, find = request.getfixturevalue("bearings_among_digits"), Player._find_bearings

        def recall(player, moment):
            return find(player, moment) if player._patient else copy.deepcopy(known)

        monkeypatch.setattr(Player, "_find_bearings", recall)


@pytest.fixture
def shortened(sweeping):
    """The guide's first stages show all that a page does. The sweep plays every one."""
    return lambda stages: ys.Rules() if sweeping else ys.Rules(ys.Rules().targets[:stages])


@pytest.fixture
def unplug(monkeypatch):
    return lambda: monkeypatch.setenv("YACHT_SIM_BROWSER", "no-such-browser")


def figures(plan):
    return plan.stages_cleared, plan.total, sum(len(play.keeps) for play in plan.plays)


def assert_verified_and_best(plan, deal="stream", date=DATE, rules=None):
    real = truth(date, deal, rules)
    assert (plan.trust, plan.dispute) == ("verified", None)
    assert plan.verdict.proven_best
    assert figures(plan) == figures(ys.plan_day(date, **real))
    assert list(plan.run.relics) == real["relics"]
    assert ys.plan_day(date, **real, record=plan.run).total == plan.total  # or it would be refused


STYLES = {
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


@pytest.mark.parametrize("name", STYLES)
def test_an_unknown_page_gives_the_best_plan(name, shortened):
    style = {"deal": "each play"} | STYLES[name]
    rules = shortened(4 if style["deal"] == "stream" else 5)  # at which the day takes fewest runs
    plan = ys.plan_day(DATE, rules, saved_game(**style, stages=rules.stages))
    assert_verified_and_best(plan, style["deal"], rules=rules)
    assert plan.verdict.runs_played <= 20


@pytest.mark.usefixtures("a_familiar_page")
def test_every_command_takes_it_and_asking_again_needs_no_browser(command, unplug):
    game, real = saved_game(**QUICK), truth(DATE, "each play")
    given = ("--source", game, "--date", DATE)
    fair = ys.play_day(keep_pairs, DATE, **real)
    begun = "\n".join([f"date: {DATE}", *written_plays(fair)[:2]])
    Path("begun.txt").write_text(begun)
    Path("whole.txt").write_text(str(ys.Record(fair, dt.date.fromisoformat(DATE))))

    def everything():
        range_ = ("--source", game, "--start", DATE, "--end", DATE, "--json")
        return (
            command("today", *given, "--json").json,
            command("today", "--source", game, "--record", "begun.txt", "--json").json,
            command("dice", *given, "--count", 15, "--json").json,
            command("days", "greedy", *range_).json["rows"],
            command("page", *range_).json,
            command("review", "whole.txt", "--foresight", "--source", game).words,
        )

    today, resumed, dice, days, page, review = first = everything()
    best = ys.plan_day(DATE, **real)
    assert (today["trust"], today["total"]) == ("verified", best.total)
    assert resumed["trust"] == "verified"
    assert resumed["total"] == ys.plan_day(**real, record=begun).total < best.total
    assert dice["dice"] == list(ys.day_dice(DATE, 15, real["source"]))
    assert dice["trust"] != "verified"
    greedy = ys.play_day("greedy", DATE, **real)
    assert [row["total"] for row in days] == [best.total, greedy.total]
    packed = re.search('id="plans".*?>(.*?)<', Path("yacht.html").read_text())[1]
    plans = json.loads(zlib.decompress(base64.b64decode(packed)))["dates"]
    assert (page["dates"], plans[DATE]["trust"]) == ([DATE], "verified")
    assert f"{best.total:,}" in review
    assert ys.play_day(keep_pairs, DATE, source=game) == fair

    unplug()
    again = everything()
    assert [one["plays"] for one in again[:2]] == [one["plays"] for one in first[:2]]
    assert again[2:5] == first[2:5]
    assert dealt_by(game, best)
    with refused("no-such-browser, which does not start"):
        ys.plan_day("2027-03-05", source=game)
    written = [path for path in Path().rglob("*") if path.is_file() and path.name != game]
    assert not [path for path in written if COOKIE.encode() in path.read_bytes()]


@pytest.mark.usefixtures("a_familiar_page")
def test_a_record_that_the_game_does_not_deal_is_refused(unplug):
    first = ys.day_dice(DATE, 5, truth(DATE, "each play")["source"])
    wrong = "".join(map(str, (*first[:4], first[4] % 6 + 1)))
    for _ in range(2):
        with refused(f"die 5 in roll 1 of play 1.1.* deals a {first[4]}.* save the game again"):
            ys.plan_day(DATE, source=saved_game(**QUICK), record=f"{wrong} ...")
        unplug()
    game = ys.play(DATE, source=saved_game(**QUICK), follow=True, foresight=True)
    game.roll(wrong)
    assert game.plan is None
    assert re.search(f"die 5 in roll 1 of play 1.1.* deals a {first[4]}", game.notes[-1])


@pytest.mark.usefixtures("a_familiar_page")
def test_the_clock_is_at_noon_in_the_zone_or_at_the_present(command, monkeypatch, unplug):
    game = saved_game(**QUICK, zone="Asia/Seoul")  # whose day begins at 11:00 in UTC-4

    def at(hour):
        now = dt.datetime.fromisoformat(f"{DATE}T{hour}-04:00")
        monkeypatch.setattr(dates, "_now", now.astimezone)
        return ys.plan_day(source=game, tz="UTC-4")

    assert_verified_and_best(morning := at("08:20"), "each play")
    assert morning.verdict.dice_change_at == dt.time(11)
    assert "11:00" in morning.verdict.explanation
    listed = command("dice", "--source", game, "--tz", "UTC-4", "--count", 5, "--json").json
    assert tuple(listed["dice"]) == morning.plays[0].rolls[0]
    noon = ys.plan_day(DATE, source=game, tz="UTC-4")
    assert_verified_and_best(noon, "each play", "2027-03-05")
    assert noon.verdict.dice_change_at is None
    monkeypatch.setattr(Player, "play", None)  # the runs of noon serve the afternoon
    assert_verified_and_best(at("13:05"), "each play", "2027-03-05")
    unplug()
    assert_verified_and_best(at("10:59"), "each play")
    assert_verified_and_best(at("23:59"), "each play", "2027-03-05")
    assert_verified_and_best(ys.plan_day(DATE, source=game, tz="UTC-4"), "each play", "2027-03-05")


@pytest.mark.usefixtures("a_familiar_page")
def test_a_plain_recipe_is_a_short_cut_and_calibrates_for_every_date(command, unplug, monkeypatch):
    game = saved_game(dice="digits", deal="plain", relics="dice")
    plan = ys.plan_day(DATE, source=game)
    monkeypatch.setattr(from_saved_game, "DAYS_AHEAD", 150)
    assert (plan.trust, plan.verdict.runs_played <= 10) == ("verified", True)
    assert (
        command("calibrate", game, "--save", "site.toml", "--json").json["status"] == "every-date"
    )
    assert COOKIE not in Path("site.toml").read_text()
    unplug()
    assert figures(ys.plan_day(DATE, source="site.toml")) == figures(plan)
    coming = [dt.date.today() + dt.timedelta(days) for days in range(0, 150, 7)]
    trusts = [ys.plan_day(date, source="site.toml").trust for date in coming]
    assert trusts == ["calibrated"] * len(coming)


@pytest.mark.parametrize(
    ("style", "said", "mend"),
    [
        ({"allPlays": True}, "does not yet clear.*use_all_plays = true", {"use_all_plays": True}),
        ({"points": {2: 3}}, "makes the total.*scores.two_pair = 3", None),
    ],
)
@pytest.mark.usefixtures("a_familiar_page")
def test_a_game_that_goes_by_other_rules_is_not_verified(style, said, mend, shortened):
    rules = shortened(2 if mend else 5)  # other points show only in a running total
    game, real = saved_game(**QUICK, **style, stages=rules.stages), truth(DATE, "each play", rules)
    plan = ys.plan_day(DATE, rules, game)
    assert plan.trust == "disputed"
    assert re.search(said, plan.verdict.explanation)
    plays = ys.play_day(lambda state: (), DATE, **real).plays
    first = next(p for p in plays if (p.cleared if mend else p.hand == "two_pair"))
    assert (plan.dispute.stage, plan.dispute.play) == (first.stage, first.number)
    if mend:
        mended = rules.replace(**mend)
        assert_verified_and_best(ys.plan_day(DATE, mended, game), "each play", rules=mended)


@pytest.mark.usefixtures("a_familiar_page")
def test_a_game_that_ends_before_the_rules_would_is_not_taken_for_a_missing_button():
    plan = ys.plan_day(DATE, "no-relics", saved_game(**QUICK))
    assert re.search("gives the relic x.*Plan again with --rules guide", plan.verdict.explanation)


def test_what_is_not_found_is_shown_and_can_be_named_once(command, shortened):
    ys.save_rules(rules := shortened(2), "rules.toml")
    # Too tall to pass for dice.
    game = saved_game(dice="canvas", margin=60, deal="each play", stages=rules.stages)
    given = ("today", "--source", game, "--rules", "rules.toml", "--json", "--date")
    status, _, error = command(*given, DATE)
    assert (status, "could not find five dice" in error) == (2, True)
    assert Path(re.search(r"like (.+\.png)", error)[1]).read_bytes().startswith(b"\x89PNG")
    assert COOKIE not in error
    named = ("--control", "dice=canvas", "--control", "confirm=take it")
    for date, more in (DATE, named), ("2027-03-09", ()):
        best = ys.plan_day(date, **truth(date, "each play", rules))
        assert command(*given, date, *more).json["total"] == best.total


REACHING = """
const [http, ws] = ["http", "ws"].map((scheme) => `${scheme}://127.0.0.1:PORT/`);
const blob = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
const fresh = () => document.body.appendChild(document.createElement("iframe")).contentWindow;
const ways = [
  () => fetch(http, { mode: "no-cors" }),
  () => fetch("http://localhost:PORT/", { mode: "no-cors", keepalive: true }),
  () => navigator.sendBeacon(http, "score"),
  () => new WebSocket(ws),
  () => new EventSource(http),
  () => new Worker(blob(`new WebSocket("${ws}"); fetch("${http}")`)),
  () => new SharedWorker(blob(`new WebSocket("${ws}"); fetch("${http}")`)),
  () => new Worker(blob(`new WebTransport("https://127.0.0.1:PORT/")`)),
  () => navigator.serviceWorker.register("/game.js"),
  () => fresh().open(http),
  () => {
    const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:PORT" }] });
    peer.createDataChannel("score");
    return peer.setLocalDescription();
  },
  ...["preconnect", "prefetch", "stylesheet"].map((rel) => () =>
    document.head.append(Object.assign(document.createElement("link"), { rel, href: http }))),
];
for (const way of ways) Promise.resolve().then(way).catch(() => {});
"""


@pytest.mark.parametrize("sealed", [True, False])
def test_it_can_reach_nothing(sealed, monkeypatch):
    """Unsealed, the same page does reach the listener, though every request is still routed."""
    monkeypatch.setattr(browser, "_SEALED", AS_SHIPPED)
    if not sealed:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        allowed = "--ip-address-space-overrides=127.0.0.1:0=public"
        monkeypatch.setattr(browser, "_SEALED", (only_loopback, allowed))
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(address := tcp.getsockname())
        game = saved_game(REACHING.replace("PORT", str(address[1])), **QUICK, date=DATE)
        with refused("same dice whatever the clock says"):
            ys.plan_day(DATE, source=game)
        assert bool(select.select([tcp, udp], [], [], 0)[0]) != sealed


def running_with(mark):
    """The processes that inherited a variable."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [path] * (mark.encode() in path.read_bytes())
        except OSError:
            continue
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
@pytest.mark.usefixtures("a_familiar_page")
def test_ctrl_c_keeps_what_was_learnt_and_leaves_no_browser(command, monkeypatch):
    game, mark = saved_game(**QUICK), uuid.uuid4().hex
    script = (
        "import signal, yacht_sim.cli as c; signal.signal(2, signal.default_int_handler); c.main()"
    )
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    words = ["today", "--source", game, "--date", DATE]
    settings = {"env": os.environ | {"MARK": mark}, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", script, *words], process_group=0, **settings
    ) as process:
        next(line for line in process.stderr if "try 2 " in line)
        assert len(running_with(mark)) > 2
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "")
    assert not running_with(mark)
    again = command(*words)
    assert (again.status, re.findall(r"try (\d+) ", again.err)[0]) == (0, "3")


def give_up_sooner(monkeypatch):
    """On the page only: a busy machine needs the usual time to start and stop the browser."""
    find = Player._find_bearings

    def hastily(player, moment):
        player.browser.do(player.browser.new_context())
        with monkeypatch.context() as patch:
            patch.setattr(browser, "SECONDS_A_STEP", 3)
            return find(player, moment)

    monkeypatch.setattr(Player, "_find_bearings", hastily)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"script": "for (;;) {}"}, "the page hangs"),
        ({"script": "setTimeout(() => { for (;;) {} }, 500)"}, "the page hangs"),
        ({"with_game": False}, "scripts are not all in it. Save it again"),
        ({"script": "STYLE.date = Math.random()"}, "other dice each time"),
    ],
)
def test_a_page_that_cannot_be_played_says_why(settings, message, monkeypatch):
    if "hangs" in message:
        give_up_sooner(monkeypatch)
    monkeypatch.setenv("MARK", mark := uuid.uuid4().hex)
    with refused(f"^game.har: .*{message}") as caught:
        ys.plan_day(DATE, source=saved_game(**QUICK, **settings))
    assert COOKIE not in str(caught.value)
    assert not running_with(mark)


def test_a_file_that_is_no_game_is_refused_before_any_browser_starts(unplug, monkeypatch):
    unplug()
    Path("empty.har").write_text(json.dumps({"log": {"entries": []}}))
    Path("cut.har").write_text(Path(saved_game()).read_text()[:-50])
    for name, message in ("empty.har", "holds no page"), ("cut.har", "not a whole HAR"):
        with refused(message):
            ys.plan_day(source=name)
    with refused("unknown control 'rerol'"):
        ys.load_source("game.har", controls={"rerol": "Throw"})
    with refused("only a saved game has controls"):
        ys.load_source("default", controls={"reroll": "Throw"})
    with refused("Calibrate on it"):
        ys.save_source("game.har", "site.toml")
    monkeypatch.setattr(har, "MAX_BYTES", 2**20)
    with refused("over the limit of 1 MB"):
        ys.plan_day(source=saved_game(" " * 2**20))


def test_only_the_user_can_name_a_game_to_run(unplug):
    unplug()
    Path("run.txt").write_text(f"date: {DATE}\nsource: {saved_game()}\n11111 ...")
    with refused("a record never runs code"):
        ys.plan_day(record="run.txt")
    with refused("a record never runs code"):
        ys.play(record="run.txt")
    assert not ys.calibrate({DATE: "12345 12345 12345 12345"}, page="game.har", search=False).found
    assert not Path("cache").exists()
