"""Clues from a saved page."""

import base64
import datetime as dt
import json
import math
from dataclasses import replace
from pathlib import Path

import pytest
from saved_games import saved_game
from support import CHRISTMAS, recorded, refused, source_from

import yacht_sim as ys
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.page import read_page

DATES = CHRISTMAS, "2027-01-07", "2027-03-02"
SCRIPT = (
    """var q=/["']/g,n="unrelated",m='it\\'s';function h(e){for(var t=2166136261,r=0;r<e.length;"""
    """r++)t=Math.imul(t^e.charCodeAt(r),16777619);return t}var s=h("k9\\u2013Zq=x#/".concat(d,"""
    """"~v7"))+48611*e.stage,u=`pre${d}post`,w=0x1f2e3d4c,l=Date.UTC(2025,2,14);"""
)
RECIPE = """prefix = "k9\\u2013Zq=x#/"\nsuffix = '~v7'\nhash = 'xmur3'\ngenerator = 'sfc32'"""


def saved_as(kind):
    if kind == "har":
        packed = {"text": base64.b64encode(SCRIPT.encode()).decode(), "encoding": "base64"}
        contents = [{"mimeType": "image/png"}, {"mimeType": "text/javascript", **packed}]
        entries = [{"response": {"content": content}} for content in contents]
        Path("game.har").write_text(json.dumps({"log": {"entries": entries}}), "utf-8-sig")
        return "game.har"
    Path("Yacht (1).html").write_text("<html><script src='a.js'></script></html>")
    Path("Yacht (1)_files").mkdir()
    Path("Yacht (1)_files/a.js.download").write_text(SCRIPT)
    return {"html": "Yacht (1).html", "folder": ".", "script": "Yacht (1)_files/a.js.download"}[
        kind
    ]


@pytest.mark.parametrize("kind", ["html", "folder", "script", "har"])
def test_each_way_of_saving_gives_the_same_clues(kind):
    clues = read_page([saved_as(kind)])
    assert {"k9\u2013Zq=x#/", "~v7", "pre", "post", "it's"} <= set(clues.texts)
    assert ("k9\u2013Zq=x#/", "~v7") in clues.neighbours
    assert {48611, 0x1F2E3D4C} <= set(clues.numbers)
    assert (clues.names[48611], str(clues.dates[0])) == ("stage", "2025-03-14")


def clues_in(code):
    Path("game.js").write_text(code, "utf-8", newline="")
    return read_page("game.js")


def har(*contents, path="game.har"):
    entries = [{"response": content and {"content": content}} for content in contents]
    Path(path).write_text(json.dumps({"log": {"entries": entries}}))
    return path


def response(text=SCRIPT, kind="text/javascript", **more):
    return {"mimeType": kind, "text": text, **more}


ODD_HARS = {
    "plain text called base64": [response(encoding="base64")],
    "other text called base64": [response(), response("{}", "text/json", encoding="base64")],
    "null text": [response(), response(None)],
    "null type": [response(kind=None)],
    "null response": [None, response()],
    "bytes": [
        response(base64.b64encode(SCRIPT.encode()).decode(), "x/octet-stream", encoding="base64")
    ],
    "served as plain text": [response(kind="text/plain")],
    "beside a style sheet": [response(), response('a{content:"x"}', "text/css")],
}


@pytest.mark.parametrize("name", ["game.har", "game.har.json"])
@pytest.mark.parametrize("oddity", ODD_HARS)
def test_an_odd_har_gives_its_scripts_clues(oddity, name):
    clues = read_page(har(*ODD_HARS[oddity], path=name))
    assert replace(clues, warning="") == replace(clues_in(SCRIPT), warning="")


@pytest.mark.parametrize("quote", "\"'`")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\uC8FC\uc0ac" * 8, "주사" * 8),
        (r"\u{1F3B2}\u{41}", "🎲A"),
        (r"\ud83c\udfb2", "🎲"),
        (r"\xe9", "é"),
        (r"\b\f\n\r\t\v", "\b\f\n\r\t\v"),
        (r"\0-\101\477", "\0-A'7"),
        (r"\"\'\`\\u0041\q\${", "\"'`\\u0041q${"),
        ("a\\\nb\\\r\nc", "abc"),
        ("$(;){}", "$(;){}"),
    ],
)
def test_every_escape_is_decoded_in_every_literal(quote, written, meant):
    head, tail = f"{quote}<{written}{quote}", f"{quote}{written}>{quote}"
    for code in (
        f"h({head}+d+{tail})",
        f"h({head}.concat(d,{tail}))",
        f"h(`<{written}${{d}}{written}>`)",
    ):
        clues = clues_in(f"seed={code}")
        assert clues.templates == clues.neighbours == ((f"<{meant}", f"{meant}>"),)
        assert {f"<{meant}", f"{meant}>"} <= set(clues.texts)
    assert (f"<{meant}", "") in clues_in(f"k={head};seed=h(k+d)").templates


@pytest.mark.parametrize("written", [r"\ud83c", r"\u{110000}", r"\u{FFFFFFFFFFFFFFFFF}"])
def test_a_text_that_could_not_be_saved_is_left_out(written):
    assert clues_in(f'seed=h("{written}",d+"ok")').texts == ("ok",)


def test_strings_in_backticks_give_the_same_clues_as_in_quotes():
    code = 'var k="elk",o={a:"",b:"x y"};function seed(e){return h(k+"#"+e.day+"(s)"+e.stage)}'
    clues = clues_in(code.replace('"', "`"))
    assert clues == clues_in(code)
    assert ("elk#", "(s)", "") in clues.templates


def test_a_number_is_read_however_it_is_written():
    clues = clues_in("f(0xA_B,0o17,0b101,1_000,7n,2E3,1.25e4,-9,.5,3.25,1.25e1,x8,0)")
    assert set(clues.numbers) == {171, 15, 5, 1000, 7, 2000, 12500, 9, -9}


def test_a_salt_with_escapes_in_a_template_gives_the_recipe():
    game = source_from("prefix = '주사위🎲:'\nsuffix = '/판'")
    clues_in(r"function seed(e){return h(`\uC8FC\uC0AC\uC704\u{1F3B2}:${e}/\uD310`)}")
    seen = {date: ys.day_dice(date, 25, game) for date in DATES[:2]}
    found = ys.calibrate(seen, page="game.js", search=False)
    assert ys.day_dice("2028-01-01", 50, found.source) == ys.day_dice("2028-01-01", 50, game)


FRAMEWORK = (
    'function h(e){for(var t=5381,indices=0;;)t=Math.imul(t,33)+e.charCodeAt(0)>>>0}var k="kept",'
    "seedData=Math.floor(new Date().getFullYear()),stage=2147483647;"
)
SHELL = (
    '<html><title>Yacht: daily dice</title><script src="a.js"></script><p class="kept">Reroll</p>'
    '<script>push("Yacht")</script><script>id=Math.floor(Math.random()*1e9)</script></html>'
)


@pytest.mark.parametrize("name", ["shell.html", "page.mhtml", "cached.har", "framework.js"])
def test_a_page_without_the_game_says_so_and_keeps_its_clues(name):
    Path("shell.html").write_text(SHELL)
    Path("page.mhtml").write_text(f"MIME-Version: 1.0\n\n--a\nContent-Type: text/html\n\n{SHELL}")
    har(response(SHELL, "text/html"), response(FRAMEWORK), response(None), path="cached.har")
    Path("framework.js").write_text(FRAMEWORK)
    clues = read_page(name)
    assert clues.warning.startswith(f"The game's script is not in {name}. Save a HAR file")
    assert "kept" in clues.texts
    assert not read_page([name, saved_game()]).warning


@pytest.mark.parametrize(
    "code",
    [
        "a=a+0x6D2B79F5|0",
        "s=(9301*s+49297)%233280",
        "z=36969*(z&65535)+(z>>16)",
        "e.rollDice=()=>1+Math.floor(6*r())",
        'b("주사위",1+r()%6)',
        "<h1>Today</h1><script>dice[i]=1+Math.floor(6*r())</script>",
    ],
)
def test_a_little_of_a_game_is_enough_for_no_warning(code):
    assert not clues_in(code).warning


def test_no_page_is_no_cause_for_a_warning():
    assert read_page(None) == read_page([]) == Clues()


def test_an_arbitrary_salt_is_found_with_the_page_and_survives_saving(command):
    game = source_from(RECIPE)
    for date in DATES:
        recorded(game, date).save(f"{date}.txt")
    runs = [f"{date}.txt" for date in DATES]
    assert command("calibrate", *runs, "--no-search", "--save", "site.toml").status == 1
    words = ("--no-search", "--page", saved_as("html"), "--page", saved_as("har"))
    assert command("calibrate", "site.toml", *words, "--save", "site.toml").status == 0
    assert ys.day_dice("2028-01-01", 50, "site.toml") == ys.day_dice("2028-01-01", 50, game)


@pytest.mark.parametrize(
    "code",
    [
        'h("".concat(a,"-").concat(v.day,":q7:").concat(v.stage))',
        'h("".concat(a,"-",v.day,":q7:",v.stage))',
        "h(`${a}-${today()}:q7:${v.stage}`)",
        "h(a + '-' + today() + ':q7:' + stage)",
        "h(a+`-`+today()+`:q7:`+stage)",
        "h(`${a}-${day}`+`:q7:`+stage)",
        "h(`${a}-${pad(day,`0`)}:q7:${stage}`)",
        'h("".concat(a,"-",day)+":q7:"+stage)',
        '0;return"otter53-"+day+":q7:"+stage',
    ],
)
def test_a_template_is_read_whole_with_its_named_texts(code):
    Path("game.js").write_text(f'const a="otter53";function seed(v){{return {code}>>>0}}')
    assert ("otter53-", ":q7:", "") in read_page("game.js").templates


@pytest.mark.parametrize(
    "code",
    [
        "r(s+48611*e.stage+70001*(e.play+1))",
        "r((s^Math.imul(e.stage,48611)^(e.play*70001))>>>0)",
        "r(s + Math.imul(48611, a) + b * 0x11171 + c)",
    ],
)
def test_the_factors_of_one_sum_are_read_together(code):
    Path("game.js").write_text(f"var w=9*x;function seed(e){{return {code}}}var y=z*8+5;")
    assert set(read_page("game.js").sums) == {(48611, 70001), (9,), (8,)}


@pytest.mark.slow
def test_a_seed_for_each_die_is_found_from_the_pages_sum():
    factors = [0x51F3A2B7, 640_813, 275_441, 903_109]
    game = source_from(
        f"steps = ['xor 771203', 'add-counters']\nfactors = {factors}\nfirst = [1, 1, 1, 0]",
        "counters = ['stage', 'play', 'roll', 'die']",
    )
    terms = "+".join(f"{factor}*{name}" for factor, name in zip(factors, "abcd", strict=True))
    Path("game.js").write_text(f"function seed(e){{return(h(e)^771203)+{terms}>>>0}}")
    found = ys.calibrate([recorded(game, date) for date in DATES], page="game.js", search=False)
    assert found.status == "every-date"
    assert recorded(found.source, "2028-01-01").run.plays[0].rolls == (
        recorded(game, "2028-01-01").run.plays[0].rolls
    )
    assert found.source.hypotheses[0].draw_source.factors == tuple(factors)


def with_a_generator(code):
    far = "var filler=1;" * 2000 + "var ease=t=>t<.3?Math.abs(t):t&2147483647;"
    Path("game.js").write_text(f"function r(e){{e+=1831565813;return Math.imul(e,e)}}{code};{far}")
    return "game.js"


@pytest.mark.parametrize(
    ("code", "cuts", "thresholds"),
    [
        ("", (), ()),
        ("s=Math.abs(h),x=r()<.65?2:3", ("abs",), (0.65,)),
        ("s=0x7FFFFFFF&h,x=.4>r()?3:2", ("31-bit",), (0.4,)),
        ("x=[2,2,2,3][n],y=[2,3,4]", (), (0.75,)),
    ],
)
def test_hints_are_taken_only_from_beside_the_generator(code, cuts, thresholds):
    clues = read_page(with_a_generator(code))
    assert (clues.cuts, clues.thresholds) == (cuts, thresholds)


def test_a_cut_in_the_page_goes_first_and_its_rival_stays_alive():
    game, plain = source_from("steps = ['abs']"), ys.load_source(None)
    days = [str(dt.date(2027, 1, 1) + dt.timedelta(11 * n)) for n in range(30)]
    alike = [day for day in days if ys.day_dice(day, 20, game) == ys.day_dice(day, 20, plain)]
    seen, other = {day: ys.day_dice(day, 25, game) for day in alike[:3]}, min({*days} - {*alike})
    for page, first in ((None, plain), (with_a_generator("s=Math.abs(h)"), game)):
        source = ys.calibrate(seen, page=page).source
        for one in (source, ys.calibrate(source).source):  # the hint outlasts the page
            dice = ys.day_dice(other, 20, one)
            assert (dice, dice.trust) == (ys.day_dice(other, 20, first), "disputed")


def test_a_threshold_in_the_page_picks_relics_that_the_runs_left_open():
    records = [recorded(None, date) for date in DATES]
    below, above = ys.calibrate(records).source.hypotheses[0].relic_odds.spans
    threshold = math.floor(above.low * 1000) / 1000
    draw, rules = (0.5 + threshold) / 2, ys.Rules()
    for at, relic in ((threshold, below.relic), (0.99, above.relic)):
        ys.calibrate(records, page=with_a_generator(f"x=r()<{at}?2:3")).save(f"{at}.toml")
        odds = ys.calibrate(f"{at}.toml").source.hypotheses[0].relic_odds
        assert (odds.pick(rules, (), draw), odds.sure_of(rules, (), draw)) == (relic, False)


def test_a_page_proves_nothing_without_dice():
    found = ys.calibrate(
        {CHRISTMAS: "31415526535621323246264335"}, page=saved_as("har"), search=False
    )
    assert found.status == "no-match"


def test_a_bad_page_is_refused():
    with Path("big.js").open("wb") as file:
        file.truncate(33 * 2**20)
    Path("cut.har").write_text('{"log": {"entr')
    Path("empty").mkdir()
    causes = {"big.js": "limit of 32 MB", "cut.har": "not a whole HAR", "empty": "no scripts.*HAR"}
    for page, message in (causes | {"gone.html": "cannot read"}).items():
        with refused(message):
            ys.calibrate({CHRISTMAS: "61166"}, page=page)


def test_whoever_gave_a_page_without_the_game_is_told():
    Path("shell.html").write_text("<html><script src='a.js'></script></html>")
    results = [
        ys.calibrate({CHRISTMAS: ys.day_dice(CHRISTMAS, n)}, page="shell.html") for n in (1, 20)
    ]
    game = ys.play(CHRISTMAS, follow=True, foresight=True, page="shell.html")
    for said in (*(found.next_steps for found in results), game.notes):
        assert said[0].startswith("The game's script is not in shell.html")
