"""The file that `write_page` makes: its size, its limits, and the scripts that go into it."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from cases import with_default_cases
from javascript import needs_node
from phone import in_a_browser
from support import PRESETS, ROOT, refused

import yacht_sim as ys
from yacht_sim.base.scripts import bundle_scripts
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.sources.recipe_source import RecipeSource
from yacht_sim.daily.sources.source_data import SourceData

TOP_LEVEL_NAME = re.compile(r"^(?:async )?(?:function|const|let|class) (\w+)", re.MULTILINE)
BAR_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})"


@pytest.mark.parametrize("rules", with_default_cases(["guide"], PRESETS))
def test_a_page_with_a_year_of_plans_is_within_the_size_limit(rules):
    dates = ys.write_page("yacht.html", rules, start="2028-01-01", end="2028-12-31")
    assert len(dates) == 366
    assert Path("yacht.html").stat().st_size < 400_000


@pytest.mark.long
def test_some_hypotheses_but_not_all_are_left_out_to_keep_within_the_size_limit():
    layout = Layout(relics="dice-stream")
    hypotheses = tuple(Hypothesis(Recipe(suffix=f":{number}"), layout) for number in range(12))
    source = RecipeSource(SourceData(hypotheses=hypotheses, coincidence=0))
    ys.write_page("yacht.html", source=source, start="2028-01-01", end="2028-04-30")
    # All twelve would take about 600 KB, and three would take about 250 KB.
    assert 300_000 < Path("yacht.html").stat().st_size < 400_000


def test_too_many_situations_or_dates_are_refused():
    with refused("situations, and a phone can solve 3,000"):
        ys.write_page("yacht.html", ys.Rules([300] * 4, plays=12, relics={"draw": "none"}))
    with refused("not 1 to 366 days"):
        ys.write_page("yacht.html", start="2026-01-01", end="2028-01-01")
    assert not Path("yacht.html").exists()


@pytest.mark.slow
@needs_node
def test_the_scripts_pass_the_type_checker_and_the_linter():
    for arguments in (["install", "--silent", "--no-audit", "--no-fund"], ["run", "check"]):
        command = [shutil.which("npm"), *arguments]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr


def test_no_two_scripts_share_a_top_level_name():
    script = bundle_scripts(ROOT / "yacht_sim" / "page" / "web")
    name_counts = Counter(TOP_LEVEL_NAME.findall(script))
    assert name_counts
    assert [name for name, count in name_counts.items() if count > 1] == []


@in_a_browser
def test_markup_in_the_rules_name_stays_text_and_no_storage_is_needed(open_page):
    name = "</script><img src=x onerror=alert(1)> /* data */ $& <!--"
    phone = open_page(ys.Rules(name=name), setup_script=BAR_STORAGE)
    phone.enter_dice("66666")
    assert phone.headline() == "Confirm Yacht"
    assert phone.text("#rules") == name
    assert ys.load_record(phone.read_record()).run.rules.name == name
