"""The report of `compare` and `survival`: one page that explains itself and can be repeated."""

import html
import re
import shlex
from pathlib import Path

import pytest
from phone import chromium

import yacht_sim as ys
from yacht_sim.cli.policy_summaries import POLICY_SUMMARIES
from yacht_sim.game.rules_in_words import describe_rules

MARKUP = "<script>alert(1)</script>"
POLICY_FILE = f"""
def greedy(state):
    '''Keeps the <b>top</b> three.

    A private remark.'''
    return state.dice[2:]
def odd(state):
    return ()
odd.name = "{MARKUP}_and_a_long_name_with_no_spaces"
"""


def text_of(path):
    return html.unescape(re.sub("<[^>]*>", " ", Path(path).read_text(encoding="utf-8")))


@pytest.mark.parametrize("name", ["compare", "survival"])
def test_the_command_in_a_report_writes_the_same_report(name, command, tmp_path):
    Path("my bot.py").write_text(POLICY_FILE)
    ys.save_rules(ys.Rules([5, 9], name=MARKUP), "house.toml")
    policies = [f"{tmp_path}/my bot.py:greedy", "my bot.py:odd", "Most Common", "reach-20"]
    options = ["--rules", tmp_path / "house.toml", "--runs=99", "--title", MARKUP]
    assert command(name, *policies, *options, "--out=report.html").status == 0
    page, text = Path("report.html").read_text(encoding="utf-8"), text_of("report.html")

    assert "<script" not in page
    assert str(tmp_path) not in page
    assert set(re.findall(r'(?:src|href)="([^,]*)', page)) == {"data:image/svg+xml;base64"}
    assert f"{ys.evaluate('most-common', 'house.toml').mean_score:.2f}" in text
    assert "The targets are 5 and 9." in text
    assert "needs the author's my bot.py and house.toml" in text
    assert POLICY_SUMMARIES["most-common"] in text
    assert "Keeps the <b>top</b> three." in text
    assert "private" not in page
    assert POLICY_SUMMARIES["greedy"] not in text  # the user's function only shares its name

    program, *words = shlex.split(html.unescape(re.search("<pre>(.*)</pre>", page)[1]))
    assert (program, command(*words).status) == ("yacht-sim", 0)
    assert Path("report.html").read_text(encoding="utf-8") == page
    assert not list(Path().glob("*.bak"))


def test_a_report_does_not_name_folders_outside_the_current_one(command, monkeypatch):
    Path("private").mkdir()
    Path("private/bot.py").write_text(POLICY_FILE)
    policy = f"{Path('private/bot.py').resolve()}:greedy"
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    command("compare", policy, "--runs=9", "--out=report.html")
    assert "private" not in text_of("report.html")
    assert "needs the author's bot.py." in text_of("report.html")


def test_another_page_in_the_way_is_backed_up(command):
    Path("index.html").write_text("<p>My article</p>")
    command("compare", "stand", "--runs=9", "--out=index.html")
    assert Path("index.html.bak").read_text() == "<p>My article</p>"


def test_other_commands_say_that_they_have_no_report(command):
    assert "yacht-sim compare" in command("evaluate", "--out=a.html").err


def test_every_built_in_policy_has_a_summary():
    assert set(POLICY_SUMMARIES) == set(ys.POLICIES)


@pytest.mark.long
@pytest.mark.parametrize(
    "words", [("compare",), ("survival",), ("compare", "mine.py:odd", "optimal")]
)
def test_a_report_fits_a_small_phone(words, command):
    Path("mine.py").write_text(POLICY_FILE)
    command(*words, "--runs=1000", "--seed=1", "--out=report.html")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 320, "height": 568})
        page.goto(Path("report.html").resolve().as_uri())
        too_wide = page.locator("html, .table").evaluate_all(
            "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
        )
        widths = page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)")
    assert too_wide == 0
    assert len(widths) >= 2
    assert all(widths)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"targets": [7]}, "The target is 7."),
        ({"plays": 1}, "1 play to reach"),
        ({"rerolls": 0}, "roll five dice once"),
        ({"small_straight_starts": [2]}, "Small Straight is 2-3-4-5."),
        ({"scores": {"yacht": 50}}, "Yacht 50,"),
        ({"use_all_plays": True}, "even after reaching"),
        ({"stage_bonus": 100}, "cleared adds a bonus of 100"),
        ({"spare_play_bonus": 5}, "left over in a cleared stage adds a bonus of 5"),
        ({"relics": {"draw": "none"}}, "no relics"),
        ({"relics": {"draw": "unique"}}, "only once"),
        ({"relics": {"draw": "cycle", "multipliers": [3, 2]}}, "order ×3, ×2,"),
        ({"relics": {"weights": [7, 3]}}, "ratio 7 : 3"),
        ({"relics": {"offer": 3}}, "largest of 3"),
        ({"relics": {"slots": 2}}, "once you hold 2"),
    ],
)
def test_every_setting_shows_in_the_rules_in_words(settings, words):
    assert words in " ".join(describe_rules(ys.Rules(**settings)))
    assert words not in " ".join(describe_rules(ys.Rules()))
