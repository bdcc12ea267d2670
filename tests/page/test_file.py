"""The file that `write_page` makes."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from cases import usually
from javascript import needs_node
from phone import in_a_browser
from support import PRESETS, ROOT, refused

import yacht_sim as ys
from yacht_sim.base.scripts import bundled
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.sources.source import Knowledge


@pytest.mark.parametrize("rules", usually(["guide"], PRESETS))
def test_a_page_with_a_year_of_plans_is_small(rules):
    assert len(ys.write_page("yacht.html", rules, start="2028-01-01", end="2028-12-31")) == 366
    assert Path("yacht.html").stat().st_size < 400_000


def test_rival_recipes_are_left_out_before_the_page_grows_too_large():
    hypotheses = [
        Hypothesis(Recipe(suffix=f":{n}"), Layout(relics="dice-stream")) for n in range(12)
    ]
    source = Knowledge(hypotheses=tuple(hypotheses), coincidence=0)
    ys.write_page("yacht.html", source=source, start="2028-01-01", end="2028-04-30")
    assert 250_000 < Path("yacht.html").stat().st_size < 400_000


def test_what_is_too_large_is_refused():
    with refused("situations, and a phone can solve 3,000"):
        ys.write_page("yacht.html", ys.Rules([300] * 4, plays=12, relics={"draw": "none"}))
    with refused("not 1 to 366 days"):
        ys.write_page("yacht.html", start="2026-01-01", end="2028-01-01")
    assert not Path("yacht.html").exists()


@pytest.mark.slow
@needs_node
def test_the_scripts_pass_the_type_checker_and_the_linter():
    for words in (["install", "--silent", "--no-audit", "--no-fund"], ["run", "check"]):
        done = subprocess.run(
            [shutil.which("npm"), *words], cwd=ROOT, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_no_two_scripts_share_a_name():
    script = bundled(ROOT / "yacht_sim" / "page" / "web")
    names = Counter(re.findall(r"^(?:async )?(?:function|const|let|class) (\w+)", script, re.M))
    assert names.most_common(1)[0][1] == 1


@in_a_browser
def test_a_name_stays_text_and_no_storage_is_needed(opened):
    name = "</script><img src=x onerror=alert(1)> /* data */ $& <!--"
    barred = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no'); }})"
    phone = opened(ys.Rules(name=name), before=barred)
    phone.roll("66666")
    assert (phone.text("#rules"), phone.text()) == (name, "Confirm Yacht")
    assert ys.load_record(phone.record()).run.rules.name == name
