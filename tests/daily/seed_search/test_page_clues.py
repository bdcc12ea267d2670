"""Reading clues from a saved page, and calibrating with their help."""

import base64
import datetime as dt
import json
import math
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from saved_games import write_saved_game
from support import CHRISTMAS, play_and_record, refused, source_from

import yacht_sim as ys
from yacht_sim.daily.evidence.check import check
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.find_recipes import find_recipes
from yacht_sim.daily.seed_search.page import read_page
from yacht_sim.daily.seed_search.search import CATALOGUE

DATES = CHRISTMAS, "2027-01-07", "2027-03-02"
UNSEEN_DATE = "2028-01-01"
# This minified script salts the date with texts that no list of common words would have.
SCRIPT = (
    """var q=/["']/g,n="unrelated",m='it\\'s';function h(e){for(var t=2166136261,r=0;r<e.length;"""
    """r++)t=Math.imul(t^e.charCodeAt(r),16777619);return t}var s=h("k9\\u2013Zq=x#/".concat(d,"""
    """"~v7"))+48611*e.stage,u=`pre${d}post`,w=0x1f2e3d4c,l=Date.UTC(2025,2,14);"""
)
SCRIPT_IN_BASE64 = base64.b64encode(SCRIPT.encode()).decode()
RECIPE_WITH_THAT_SALT = """
prefix = "k9\\u2013Zq=x#/"
suffix = "~v7"
hash = "xmur3"
generator = "sfc32"
"""


def write_script(code):
    Path("game.js").write_text(code, "utf-8", newline="")
    return "game.js"


def clues_in(code):
    return read_page(write_script(code))


def write_beside_a_generator(code):
    """Write a script with the code next to a generator, and misleading library code far away."""
    generator = "function r(e){e+=1831565813;return Math.imul(e,e)}"
    filler = "var filler=1;" * 2000
    library = "var ease=t=>t<.3?Math.abs(t):t&2147483647;"
    return write_script(f"{generator}{code};{filler}{library}")


def response(text=SCRIPT, mime_type="text/javascript", **other_fields):
    return {"mimeType": mime_type, "text": text, **other_fields}


def write_har(path, *contents, encoding="utf-8"):
    """Write a HAR file with a response for each content. None gives a null response."""
    entries = [{"response": {"content": content} if content else None} for content in contents]
    Path(path).write_text(json.dumps({"log": {"entries": entries}}), encoding)
    return path


def save_page(form):
    """Save `SCRIPT` as a browser would, and return the path that a player would give."""
    if form == "har":
        script = response(SCRIPT_IN_BASE64, encoding="base64")
        return write_har("game.har", {"mimeType": "image/png"}, script, encoding="utf-8-sig")
    paths = {"html": "Yacht (1).html", "folder": ".", "script": "Yacht (1)_files/a.js.download"}
    Path(paths["html"]).write_text("<html><script src='a.js'></script></html>")
    Path(paths["script"]).parent.mkdir()
    Path(paths["script"]).write_text(SCRIPT)
    return paths[form]


# Reading the files


@pytest.mark.parametrize("form", ["html", "folder", "script", "har"])
def test_each_way_of_saving_gives_the_same_clues(form):
    clues = read_page([save_page(form)])
    assert {"k9\u2013Zq=x#/", "~v7", "pre", "post", "it's"} <= set(clues.texts)
    assert ("k9\u2013Zq=x#/", "~v7") in clues.neighbours
    assert {48611, 0x1F2E3D4C} <= set(clues.numbers)
    assert clues.factor_names[48611] == "stage"
    assert clues.dates[0] == dt.date(2025, 3, 14)


UNUSUAL_HARS = {
    "plain text called base64": [response(encoding="base64")],
    "other text called base64": [response(), response("{}", "text/json", encoding="base64")],
    "null text": [response(), response(None)],
    "null type": [response(kind=None)],
    "null response": [None, response()],
    "bytes": [response(SCRIPT_IN_BASE64, "x/octet-stream", encoding="base64")],
    "served as plain text": [response(kind="text/plain")],
    "beside a style sheet": [response(), response('a{content:"x"}', "text/css")],
}


@pytest.mark.parametrize("name", ["game.har", "game.har.json"])
@pytest.mark.parametrize("oddity", UNUSUAL_HARS)
def test_an_unusual_har_file_still_gives_the_clues_in_its_script(oddity, name):
    clues = read_page(write_har(name, *UNUSUAL_HARS[oddity]))
    assert replace(clues, warning="") == replace(clues_in(SCRIPT), warning="")


def test_binary_data_in_a_har_file_is_passed_over():
    binary = {"mimeType": "application/octet-stream", "encoding": "base64", "text": "gf+B/w=="}
    clues = read_page(write_har("game.har", binary, response(SCRIPT)))
    assert replace(clues, warning="") == replace(clues_in(SCRIPT), warning="")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("big.js", "limit of 32 MB"),
        ("cut.har", "not a whole HAR"),
        ("empty", "no scripts.*HAR"),
        ("gone.html", "cannot read"),
    ],
)
def test_a_bad_page_is_refused(page, message):
    with Path("big.js").open("wb") as file:
        file.truncate(33 * 2**20)
    Path("cut.har").write_text('{"log": {"entr')
    Path("empty").mkdir()
    with refused(message):
        ys.calibrate({CHRISTMAS: "61166"}, page=page)


# One has arithmetic and the other has the game's words, but neither is the game.
FRAMEWORK = (
    'function h(e){for(var t=5381,indices=0;;)t=Math.imul(t,33)+e.charCodeAt(0)>>>0}var k="kept",'
    "seedData=Math.floor(new Date().getFullYear()),stage=2147483647;"
)
SHELL = (
    '<html><title>Yacht: daily dice</title><script src="a.js"></script><p class="kept">Reroll</p>'
    '<script>push("Yacht")</script><script>id=Math.floor(Math.random()*1e9)</script></html>'
)


@pytest.mark.parametrize("name", ["shell.html", "page.mhtml", "cached.har", "framework.js"])
def test_a_page_without_the_game_gives_a_warning_as_well_as_its_clues(name):
    Path("shell.html").write_text(SHELL)
    Path("page.mhtml").write_text(f"MIME-Version: 1.0\n\n--a\nContent-Type: text/html\n\n{SHELL}")
    write_har("cached.har", response(SHELL, "text/html"), response(FRAMEWORK), response(None))
    Path("framework.js").write_text(FRAMEWORK)
    clues = read_page(name)
    assert clues.warning.startswith(f"The game's script is not in {name}. Save a HAR file")
    assert "kept" in clues.texts
    assert not read_page([name, write_saved_game()]).warning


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
def test_a_small_piece_of_game_code_prevents_the_warning(code):
    assert not clues_in(code).warning


def test_giving_no_page_gives_no_clues_and_no_warning():
    assert read_page(None) == read_page([]) == Clues()


def test_the_warning_reaches_the_player():
    Path("shell.html").write_text("<html><script src='a.js'></script></html>")
    warning = "The game's script is not in shell.html"
    for die_count in (1, 20):  # too few to find the recipe, and then enough
        dice = ys.day_dice(CHRISTMAS, die_count)
        assert ys.calibrate({CHRISTMAS: dice}, page="shell.html").next_steps[0].startswith(warning)
    game = ys.play(CHRISTMAS, follow=True, foresight=True, page="shell.html")
    assert game.notes[0].startswith(warning)


# Reading the JavaScript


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
def test_every_escape_is_decoded_in_every_kind_of_literal(quote, written, meant):
    prefix = f"{quote}<{written}{quote}"
    suffix = f"{quote}{written}>{quote}"
    for code in (
        f"h({prefix}+d+{suffix})",
        f"h({prefix}.concat(d,{suffix}))",
        f"h(`<{written}${{d}}{written}>`)",
    ):
        clues = clues_in(f"seed={code}")
        assert clues.templates == clues.neighbours == ((f"<{meant}", f"{meant}>"),)
        assert {f"<{meant}", f"{meant}>"} <= set(clues.texts)
    assert (f"<{meant}", "") in clues_in(f"k={prefix};seed=h(k+d)").templates


@pytest.mark.parametrize("written", [r"\ud83c", r"\u{110000}", r"\u{FFFFFFFFFFFFFFFFF}"])
def test_a_text_that_is_not_valid_unicode_is_left_out(written):
    assert clues_in(f'seed=h("{written}",d+"ok")').texts == ("ok",)


def test_strings_in_backticks_give_the_same_clues_as_in_quotes():
    code = 'var k="elk",o={a:"",b:"x y"};function seed(e){return h(k+"#"+e.day+"(s)"+e.stage)}'
    clues = clues_in(code.replace('"', "`"))
    assert clues == clues_in(code)
    assert ("elk#", "(s)", "") in clues.templates


def test_a_number_is_read_however_it_is_written():
    clues = clues_in("f(0xA_B,0o17,0b101,1_000,7n,2E3,1.25e4,-9,.5,3.25,1.25e1,x8,0)")
    assert set(clues.numbers) == {171, 15, 5, 1000, 7, 2000, 12500, 9, -9}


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
def test_a_concatenation_is_read_whole_with_its_known_variables_filled_in(code):
    clues = clues_in(f'const a="otter53";function seed(v){{return {code}>>>0}}')
    assert ("otter53-", ":q7:", "") in clues.templates


@pytest.mark.parametrize(
    "code",
    [
        "r(s+48611*e.stage+70001*(e.play+1))",
        "r((s^Math.imul(e.stage,48611)^(e.play*70001))>>>0)",
        "r(s + Math.imul(48611, a) + b * 0x11171 + c)",
    ],
)
def test_the_factors_of_one_sum_are_read_together(code):
    clues = clues_in(f"var w=9*x;function seed(e){{return {code}}}var y=z*8+5;")
    assert set(clues.sums) == {(48611, 70001), (9,), (8,)}


@pytest.mark.parametrize(
    ("code", "cuts", "thresholds"),
    [
        ("", (), ()),
        ("s=Math.abs(h),x=r()<.65?2:3", ("abs",), (0.65,)),
        ("s=0x7FFFFFFF&h,x=.4>r()?3:2", ("31-bit",), (0.4,)),
        ("x=[2,2,2,3][n],y=[2,3,4]", (), (0.75,)),
    ],
)
def test_cuts_and_thresholds_are_taken_only_from_near_the_generator(code, cuts, thresholds):
    clues = read_page(write_beside_a_generator(code))
    assert (clues.cuts, clues.thresholds) == (cuts, thresholds)


# Calibrating with a page


def test_a_salt_written_with_escapes_gives_the_recipe():
    game = source_from("prefix = '주사위🎲:'\nsuffix = '/판'")
    page = write_script(r"function seed(e){return h(`\uC8FC\uC0AC\uC704\u{1F3B2}:${e}/\uD310`)}")
    seen = {date: ys.day_dice(date, 25, game) for date in DATES[:2]}
    source = ys.calibrate(seen, page=page, search=False).source
    assert ys.day_dice(UNSEEN_DATE, 50, source) == ys.day_dice(UNSEEN_DATE, 50, game)


@pytest.mark.long
def test_an_arbitrary_salt_is_found_only_with_the_page_and_survives_saving(command):
    game = source_from(RECIPE_WITH_THAT_SALT)
    records = [f"{date}.txt" for date in DATES]
    for date, path in zip(DATES, records, strict=True):
        play_and_record(game, date).save(path)
    options = "--no-search", "--save", "site.toml"
    assert command("calibrate", *records, *options).status == 1
    pages = "--page", save_page("html"), "--page", save_page("har")
    assert command("calibrate", "site.toml", *pages, *options).status == 0
    assert ys.day_dice(UNSEEN_DATE, 50, "site.toml") == ys.day_dice(UNSEEN_DATE, 50, game)


@pytest.mark.long
def test_a_page_is_no_evidence_if_the_dice_do_not_confirm_it():
    unrelated_dice = {CHRISTMAS: "31415526535621323246264335"}
    assert ys.calibrate(unrelated_dice, page=save_page("har"), search=False).status == "no-match"


def observe_runs(game):
    return [
        to_observed_run(play_and_record(game, date), dt.date.fromisoformat(date)) for date in DATES
    ]


@pytest.mark.long
def test_a_seed_for_each_die_is_found_from_a_sum_in_the_page():
    factors = [0x51F3A2B7, 640_813, 275_441, 903_109]
    game = source_from(
        f"steps = ['xor 771203', 'add-counters']\nfactors = {factors}\nfirst = [1, 1, 1, 0]",
        "counters = ['stage', 'play', 'roll', 'die']",
    )
    terms = "+".join(f"{factor}*{name}" for factor, name in zip(factors, "abcd", strict=True))
    clues = clues_in(f"function seed(e){{return(h(e)^771203)+{terms}>>>0}}")
    best = find_recipes(observe_runs(game), clues, CATALOGUE).hypotheses[0]
    assert best.date is None  # It holds for every date.
    assert best.recipe.factors == tuple(factors)
    unseen_run = to_observed_run(
        play_and_record(game, UNSEEN_DATE), dt.date.fromisoformat(UNSEEN_DATE)
    )
    assert not check(best, unseen_run).wrong_dice


def test_a_cut_in_the_page_is_preferred_but_the_alternative_is_kept():
    """`Math.abs` changes only a negative hash, so on about half of all dates it cannot be seen."""
    with_abs, without_abs = source_from("steps = ['abs']"), ys.load_source(None)
    days = [str(dt.date(2027, 1, 1) + dt.timedelta(11 * n)) for n in range(30)]
    same = [d for d in days if ys.day_dice(d, 20, with_abs) == ys.day_dice(d, 20, without_abs)]
    differing_day = next(day for day in days if day not in same)
    seen = {day: ys.day_dice(day, 25, with_abs) for day in same[:3]}

    page_with_abs = write_beside_a_generator("s=Math.abs(h)")
    for page, preferred in ((None, without_abs), (page_with_abs, with_abs)):
        calibrated = ys.calibrate(seen, page=page).source
        recalibrated_without_the_page = ys.calibrate(calibrated).source
        for source in (calibrated, recalibrated_without_the_page):
            dice = ys.day_dice(differing_day, 20, source)
            assert dice == ys.day_dice(differing_day, 20, preferred)
            assert dice.trust == "disputed"


def test_a_threshold_in_the_page_picks_the_relics_that_the_runs_left_open():
    runs, rules = observe_runs(None), ys.Rules()
    without_a_page = find_recipes(runs, Clues(), CATALOGUE).hypotheses
    below, above = without_a_page[0].relic_odds.ranges
    # The runs allow this threshold, but the rules' own is 0.5. The draw lies between the two.
    allowed = math.floor(above.low * 1000) / 1000
    draw = (0.5 + allowed) / 2
    ruled_out = 0.99
    for threshold, relic in ((allowed, below.relic), (ruled_out, above.relic)):
        clues = read_page(write_beside_a_generator(f"x=r()<{threshold}?2:3"))
        result = find_recipes(runs, clues, CATALOGUE, earlier=without_a_page)
        odds = result.hypotheses[0].relic_odds
        assert odds.pick(rules, (), draw) == relic
        assert not odds.is_certain(rules, (), draw)


def test_a_threshold_in_the_page_is_kept_when_calibrating_again_without_it():
    page = write_beside_a_generator("x=r()<.501?2:3")
    ys.calibrate([play_and_record(None, date) for date in DATES], page=page).save("first.toml")
    ys.calibrate("first.toml").save("second.toml")
    saved = tomllib.loads(Path("second.toml").read_text("utf-8"))
    assert saved["draws"]["relic_threshold"] == 0.501
