"""The planner finds the best line when all the dice are known.

Its plans are compared with an exhaustive search in plain Python (`plain.Game`), with figures from
an independent model, and with a stand-in game that runs in Node.
"""

import dataclasses
import datetime as dt
import random
from pathlib import Path

import numpy as np
import plain
import pytest
from cases import pairwise, with_default_cases
from javascript import needs_node, run_in_node
from support import CHRISTMAS, KNOWN, PRESETS, refused, small_rules, source_from

import yacht_sim as ys
from yacht_sim.daily.planner.search import best_line
from yacht_sim.daily.recipes.layout import LAYOUTS, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.game.engine import retrace
from yacht_sim.game.hands import HANDS
from yacht_sim.strategy.runmap import map_run

CHRISTMAS_DATE = dt.date.fromisoformat(CHRISTMAS)
BEST_CHRISTMAS_TOTAL = 17439


def checked_figures(plan):
    """Return a plan's stages, total and rerolls, after checking that the engine agrees with it."""
    assert (plan.run.stages_cleared, plan.run.total) == (plan.stages_cleared, plan.total)
    rerolls = sum(len(play.keeps) for play in plan.plays)
    return plan.stages_cleared, plan.total, rerolls


def source_with_layout(layout):
    """Return the default recipe under this layout, with each counter after a colon in its text."""
    relics = "own-stream" if layout.relics == "unknown" else layout.relics
    labels = [":"] * len(layout.counters)
    draws = f"""
        counters = {list(layout.counters)}
        kept_dice_draw = '{layout.kept_dice_draw}'
        running_on = '{layout.running_on}'
        relics = '{relics}'
    """
    return source_from(f"labels = {labels}", draws)


def exhaustive_search(layout, date, rules):
    """Return a plain Python game that deals as `source_with_layout` does, and tries every keep."""

    def draw(suffix, index):
        stream = ((), index + 1)
        return Recipe(suffix=suffix).outputs(date, (stream,))[index] / 2**32

    def dice_draw(key, index):
        return draw("".join(f":{count}" for count in key), index)

    def relic_draw(held):
        return draw(":relics", len(held))

    return plain.Game(rules, layout, dice_draw, relic_draw)


def play_at_random(date, rules, source, rng):
    """Return a finished run in which each die was kept or thrown at random."""
    game = ys.play(date, rules, source)
    while not game.run.finished:
        game.keep("".join(rng.choice([str(face), "-"]) for face in game.run.rolls[-1]))
    return game.run


def layout_id(layout):
    words = list(layout.counters)
    if layout.kept_dice_draw:
        words.append("kept")
    if layout.running_on:
        words.append("running")
    return "-".join([*words, layout.relics])


def test_the_plan_passes_up_a_better_hand_to_reach_better_dice():
    """This is the worked example in the planner's docstring."""
    rules = ys.Rules([13], plays=2, rerolls=1)
    source = ys.recorded_dice("44412 33333 12561 26516")
    plan = ys.plan_day(CHRISTMAS, rules, source)
    assert [play.hand for play in plan.plays] == ["three_of_a_kind", "yacht"]
    assert plan.total == 15

    for keep, best_total in [("444--", 9), ("-----", 14)]:
        game = ys.play(CHRISTMAS, rules, source)
        game.keep(keep)
        assert ys.plan_day(CHRISTMAS, source=source, record=game.run).total == best_total


@pytest.mark.parametrize(("date", "expected"), KNOWN["days"].items())
def test_plans_match_the_independent_model(date, expected):
    for rules, best in expected["best_stages_and_total"].items():
        stages_cleared, total, _ = checked_figures(ys.plan_day(date, rules))
        assert [stages_cleared, total] == best


@pytest.mark.slow
@pytest.mark.bounds
@pytest.mark.parametrize("preset", with_default_cases(["guide"], PRESETS))
def test_an_exhaustive_search_confirms_the_presets(preset):
    date = dt.date(2027, 3, 1)
    rules = ys.load_rules(preset)
    expected = exhaustive_search(Layout(), date, rules).best_after()
    assert checked_figures(ys.plan_day(date, rules)) == expected


@pytest.mark.bounds
@pytest.mark.parametrize("layout", pairwise(LAYOUTS), ids=layout_id)
def test_an_exhaustive_search_confirms_each_layout_from_any_point(layout):
    rng = random.Random(layout_id(layout))
    source = source_with_layout(layout)
    for rules in small_rules(rng.random()), ys.Rules([3, 9, 14], plays=2, rerolls=1):
        date = dt.date(2027, 1, 1) + dt.timedelta(rng.randrange(999))
        search = exhaustive_search(layout, date, rules)
        assert checked_figures(ys.plan_day(date, rules, source)) == search.best_after()

        partial_runs = [run for run, _ in retrace(play_at_random(date, rules, source, rng))]
        for run in rng.sample(partial_runs, min(3, len(partial_runs))):
            plan = ys.plan_day(date, source=source, record=run)
            finished_keeps = [play.keeps for play in run.plays]
            current_keeps = run.keeps if run.rolls else None
            assert checked_figures(plan) == search.best_after(finished_keeps, current_keeps)
            # The plan must begin with what was already played.
            assert run in [earlier for earlier, _ in retrace(plan.run)]


@pytest.mark.bounds
@pytest.mark.parametrize(
    "layout",
    [Layout(), Layout(kept_dice_draw=True), Layout(("roll",), relics="dice-stream")],
    ids=layout_id,
)
def test_an_exhaustive_search_confirms_three_rerolls(layout):
    date = dt.date(2027, 5, 5)
    rules = ys.Rules([13], plays=2, rerolls=3)
    plan = ys.plan_day(date, rules, source_with_layout(layout))
    assert checked_figures(plan) == exhaustive_search(layout, date, rules).best_after()


def test_the_planner_takes_gains_from_the_run_map_alone(monkeypatch):
    """A large bonus for One Pair, which only the map knows of, must make the line go for it."""
    rules = ys.Rules([1], plays=1)
    bonuses = np.zeros(len(HANDS), int)
    bonuses[HANDS.index("one_pair")] = 100
    run_map = map_run(rules)
    map_with_bonus = dataclasses.replace(run_map, gains=run_map.gains + bonuses)
    monkeypatch.setattr("yacht_sim.daily.planner.search.map_run", lambda *_: map_with_bonus)

    [day] = ys.load_source("default").explore_date(CHRISTMAS_DATE, rules)
    assert best_line(day).total == 100 + rules.scores["one_pair"]


@pytest.mark.slow
@pytest.mark.bounds
def test_a_plan_continues_a_record_from_the_middle_of_a_play(command):
    Path("run.txt").write_text(f"date: {CHRISTMAS}\n61166 keep 11 61142\n26666 ...")
    plan = command("today", "--record", "run.txt", "--json").json
    assert plan["date"] == CHRISTMAS
    assert plan["plays"][0]["keeps"] == [[2, 3]]

    search = exhaustive_search(Layout(), CHRISTMAS_DATE, ys.Rules())
    _, best_total, _ = search.best_after([[(2, 3)]], ())
    assert plan["total"] == best_total < BEST_CHRISTMAS_TOTAL

    lines = command("today", "--record", "run.txt").out.splitlines()
    marker = next(number for number, line in enumerate(lines) if "you are here" in line)
    assert lines[marker + 1].startswith("1.2")  # stage 1, play 2


@pytest.mark.bounds
def test_a_finished_record_is_its_own_plan():
    run = ys.play_day("stand", CHRISTMAS)
    assert ys.plan_day(CHRISTMAS, record=run).run == run


@pytest.mark.parametrize(
    ("plays", "message"),
    [
        (
            "61166 keep 11 61143",
            "die 5 in roll 2 of play 1.1, on line 2 .* is a 3, where it deals a 2",
        ),
        ("61166 relic 2", "relic after stage 1, on line 2 .* is x2, where it deals x3"),
    ],
)
def test_a_record_that_the_source_would_not_deal_is_refused(plays, message):
    record = f"date: {CHRISTMAS}\n{plays}"
    with refused(message):
        ys.plan_day(record=record)
    with refused("the record is of 2026-12-25, not 2027-01-01"):
        ys.plan_day("2027-01-01", record=record)


def test_a_year_of_plans_replay_to_their_totals():
    for days in range(365):
        preset = PRESETS[days % len(PRESETS)]
        plan = ys.plan_day(dt.date(2027, 1, 1) + dt.timedelta(days), preset)
        stages_cleared, _, _ = checked_figures(plan)
        assert stages_cleared >= 1
        assert plan.run.finished


@needs_node
@pytest.mark.parametrize(
    ("recipe", "draws", "game_options"),
    [
        pytest.param("", "", {}, id="default"),
        pytest.param("", "kept_dice_draw = true", {"keptDiceDraw": True}, id="kept dice draw"),
        pytest.param("", "relics = 'dice-stream'", {"relics": "dice"}, id="relics from the dice"),
        pytest.param(
            "",
            "kept_dice_draw = true\nrelics = 'dice-stream'",
            {"keptDiceDraw": True, "relics": "dice"},
            id="kept dice draw and relics from the dice",
        ),
        pytest.param("each_play = ':'", "", {"eachPlay": ":"}, id="seeded each play"),
    ],
)
def test_following_the_plan_in_a_javascript_game_gives_its_total(recipe, draws, game_options):
    plan = ys.plan_day(CHRISTMAS, source=source_from(recipe, draws))
    keeps = [play.keeps for play in plan.plays]
    [result] = run_in_node(game_options | {"date": CHRISTMAS, "keeps": keeps})
    assert (result["stages"], result["total"]) == (plan.stages_cleared, plan.total)


def test_stated_relics_replace_the_first_that_the_source_deals():
    assert ys.plan_day(CHRISTMAS, relics="2,2,2").run.relics == (2, 2, 2, 2, 3, 3, 3)
    with refused("cannot deal x4"):
        ys.plan_day(CHRISTMAS, relics=[4])


def test_a_fixed_order_of_relics_repeats():
    source = source_from("", "relics = 'fixed-order'\nrelic_order = [3, 3, 2]")
    assert ys.plan_day(CHRISTMAS, source=source).run.relics == (3, 3, 2, 3, 3, 2, 3)


def test_the_notes_warn_of_foresight_and_of_the_built_in_dice():
    notes = " ".join(ys.plan_day(CHRISTMAS).notes)
    assert "knows the dice to come" in notes
    assert "may not be the site's" in notes
