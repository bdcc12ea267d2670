"""The day's plan, and planning again from wherever a run stands."""

import datetime as dt
import random
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from cases import pairwise
from javascript import CHROMIUM
from phone import in_a_browser
from saved_games import saved_game, truth
from support import (
    CHRISTMAS,
    PRESETS,
    SAMPLES,
    recorded,
    small_rules,
    source_from,
)

import yacht_sim as ys
from yacht_sim.daily.recipes.hypothesis import DEFAULT_HYPOTHESIS, Hypothesis
from yacht_sim.daily.recipes.layout import BY_HAND, LAYOUTS, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.engine import Awaits, deal, retrace
from yacht_sim.page.plans import _moves

READINGS = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])
DAY = dt.date.fromisoformat(CHRISTMAS)
AGAIN = """([date, moves]) => {
  const course = courseOf(PLANS.dates[date], { moves });
  const doubted = course?.ahead.find((step) => step.doubt);
  return course && {
    record: recordOf({ moves: course.line, date }, "score"),
    trust: course.trust,
    doubtedStage: doubted ? legAt(doubted.moment.place).stage : null,
  };
}"""


def hypothesis_of(layout):
    recipe = Recipe(labels=(":",) * layout.key_size, first=(0,) * layout.key_size)
    return Hypothesis(recipe, layout)


def slips(source, rules, seed, count):
    """Runs that follow the plan, then make a few keeps at random, and stop at any point."""
    chance, plan = random.Random(seed), ys.plan_day(DAY, rules, source)
    day, points = plan._days[0], [point for point, _ in retrace(plan.run)]
    for _ in range(count):
        run = chance.choice([point for point in points if point.awaits is Awaits.DECISION])
        for _ in range(chance.randint(1, 3)):
            run = deal(run, day)
            if run.awaits is Awaits.DECISION:
                run = run.keep(tuple(p for p in range(1, 6) if chance.random() < 0.6))
        yield deal(run, day) if chance.random() < 0.5 else run


def planned_again(phone, run):
    moves = re.findall(r"\D\d+", _moves(run))
    return phone.page.evaluate(AGAIN, [CHRISTMAS, moves])


def plans_as_python_does(phone, source, rules, count=6):
    for run in slips(source, rules, 0, count):
        plan = ys.plan_day(source=source, record=ys.Record(run, DAY))
        theirs = planned_again(phone, run)
        assert ys.load_record(theirs["record"]).run == plan.run
        assert theirs["trust"] == plan.trust
        assert theirs["doubtedStage"] == (plan.dispute and plan.dispute.stage)


@in_a_browser
@pytest.mark.parametrize(
    "rules", [*PRESETS, READINGS, *(small_rules(n, (1, 2, 3)) for n in range(6))], ids=range(10)
)
def test_the_new_line_is_pythons_under_any_rules(opened, rules):
    plans_as_python_does(opened(rules), None, rules)


@in_a_browser
@pytest.mark.parametrize("layout", [*pairwise(LAYOUTS), Layout(relics=BY_HAND)])
def test_the_new_line_is_pythons_in_any_layout(opened, layout):
    source = Knowledge(hypotheses=(hypothesis_of(layout),))
    plans_as_python_does(opened("guide", source), source, "guide", 4)


@in_a_browser
@pytest.mark.parametrize("seen", [recorded, partial(recorded, policy=lambda state: ())])
def test_a_new_line_is_no_surer_than_the_evidence(opened, seen):
    run = seen(source_from("", "relics = 'dice-stream'"), CHRISTMAS)
    source = ys.calibrate([run], search=False).source
    plans_as_python_does(opened("guide", source), source, "guide", 12)


@in_a_browser
@pytest.mark.parametrize("plays", [4, 6])
def test_a_line_on_recorded_dice_goes_as_far_as_pythons(opened, plays):
    points = [point for point, _ in retrace(recorded(None, CHRISTMAS).run)]
    source, lines = ys.Record(next(at for at in points if len(at.plays) == plays), DAY), 0
    phone = opened("guide", source)
    for run in slips(source, "guide", 0, 25):
        if theirs := planned_again(phone, run):
            ours = ys.plan_day(source=source, record=ys.Record(run, DAY)).run
            assert ys.load_record(theirs["record"]).run.plays == ours.plays
            lines += 1
    assert lines > 6


@in_a_browser
def test_the_plan_is_hidden_until_asked_for_and_then_gives_its_total(opened):
    phone, plan = opened(), ys.plan_day(CHRISTMAS)
    phone.tap("tab-today")
    assert "Trust: guess" in phone.text("main")
    assert (phone.page.locator(".die").count(), "17,439" in phone.text("main")) == (0, False)
    phone.tap("spoilers")
    shown = []
    while phone.has("next"):
        shown += [(tuple(phone.dice()), phone.text().split()[0])]
        phone.tap("next")
    steps = [step for step in shown if step[1] != "Expect"]
    words = [
        ["Keep" if kept else "Reroll" for kept in play.keeps] + ["Confirm"] for play in plan.plays
    ]
    assert steps == [
        s for p, w in zip(plan.plays, words, strict=True) for s in zip(p.rolls, w, strict=True)
    ]
    assert ys.load_record(phone.record()).run == plan.run


def follow(phone):
    while phone.has("next"):
        phone.tap("next")


@in_a_browser
@pytest.mark.parametrize("moving", [[], ["later"], ["earlier"]])
def test_after_a_wrong_keep_the_plan_is_the_best_that_is_left(opened, moving):
    phone = opened()
    phone.tap("tab-today", "spoilers", *["next"] * 10, "differs")
    assert "17,439" not in phone.text("main")
    phone.tap("kept-others", *moving)
    dice = phone.dice()
    phone.tap("confirm")
    slipped = ys.load_record(phone.record())
    best = ys.plan_day(record=slipped)
    assert list(slipped.run.plays[-1].rolls[-1]) == dice
    assert phone.text(".promise").endswith(f"total of {best.total:,}.")
    follow(phone)
    assert ys.load_record(phone.record()).run == best.run != ys.plan_day(CHRISTMAS).run


@in_a_browser
def test_when_the_game_rolls_others_the_advice_is_fair_and_no_total_is_promised(opened):
    phone = opened(source=source_from(""))
    phone.tap("tab-today", "spoilers", "next", "differs", "rolled-others")
    assert phone.dice() == [0, 0, 0, 0, 6]
    phone.roll("2345")
    assert phone.text() == "Confirm Large Straight"
    assert phone.text(".trust").startswith("No plan: this keep is best on average.")
    assert "total of" not in phone.text("main")


@in_a_browser
def test_a_wrong_guess_is_said_to_be_wrong_on_every_date(opened):
    phone = opened()
    phone.roll("12345")
    phone.tap("tab-today")
    assert re.search("plans are of no use.*yacht-sim calibrate", phone.text(".trust"))
    assert "knows" not in phone.text("main")
    phone.page.select_option("#date", "2026-12-26")
    phone.tap("submit", "spoilers")
    assert "of no use" in phone.text(".trust")
    assert "total of" not in phone.text("main")
    phone.tap("next")
    assert phone.text(".trust").startswith("Trust: guess")


@in_a_browser
def test_a_mistaken_correction_is_taken_back_whole(opened):
    phone = opened()
    phone.tap("tab-today", "spoilers", *["next"] * 4)
    dice, record = phone.dice(), phone.record()
    phone.tap("differs", "kept-others")
    assert phone.dice() == dice  # a relic has matched since the keep before
    phone.tap("earlier", "earlier", "reroll", "undo")
    assert phone.record() == record


@in_a_browser
def test_a_step_in_doubt_is_marked_until_the_game_settles_it(opened):
    rival = replace(DEFAULT_HYPOTHESIS, layout=Layout(kept_dice_draw=True))
    source = Knowledge(hypotheses=(DEFAULT_HYPOTHESIS, rival), coincidence=0)
    phone = opened(source=source)
    phone.tap("tab-today", "spoilers", "next", "next")
    assert ys.plan_day(CHRISTMAS, source=source).dispute.roll == 3
    assert "in doubt" in phone.text(".doubt")
    phone.tap("undo")
    assert phone.page.locator(".doubt").count() == 0
    phone.tap("next", "next")
    assert (phone.text(".trust").split(".")[0], phone.page.locator(".doubt").count()) == (
        "Trust: calibrated",
        0,
    )


@in_a_browser
def test_a_relic_that_is_not_known_is_asked_for(opened):
    source = source_from("", "relics = 'unknown'")
    phone = opened(source=source)
    phone.tap("tab-today", "spoilers")
    assert "if the relics" in phone.text(".promise")
    follow(phone)
    phone.tap("relic-3")
    best = ys.plan_day(source=source, record=phone.record())
    assert f"total of {best.total:,}," in phone.text(".promise")


@in_a_browser
def test_a_saved_games_line_is_verified_and_a_new_one_is_not(opened, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_BROWSER", CHROMIUM)
    monkeypatch.setenv("YACHT_SIM_CACHE", str(Path("cache").resolve()))
    phone = opened(source=saved_game(dice="digits", deal="each play"), end=CHRISTMAS)
    phone.tap("tab-today", "spoilers", "next")
    assert "Trust: verified" in phone.text(".trust")
    phone.tap("differs", "kept-others", "reroll")
    assert "verified" not in phone.text("main")
    assert "very plan" not in phone.text("main")
    follow(phone)
    run = ys.load_record(phone.record()).run
    assert len(run.plays) > 8
    ys.plan_day(record=ys.Record(run, DAY), **truth(DAY, "each play"))  # or it would be refused


@in_a_browser
def test_a_date_with_no_plan_says_so(opened):
    phone = opened(today="2030-01-01")
    phone.tap("tab-today")
    assert phone.text() == "No plan for this date"
    phone.page.select_option("#date", "2026-12-26")
    assert phone.text() == "Spoilers ahead"
