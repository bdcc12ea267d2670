import dataclasses
import datetime as dt
import random
from pathlib import Path

import numpy as np
import plain
import pytest
from cases import pairwise, usually
from javascript import in_node, needs_node
from support import CHRISTMAS, KNOWN, PRESETS, near, refused, small_rules

import yacht_sim as ys
from yacht_sim.daily.planner.search import best_line
from yacht_sim.daily.recipes.layout import LAYOUTS, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.game.engine import retrace
from yacht_sim.strategy.runmap import map_run

# A source's text, and the same game in JavaScript.
MECHANICS = {
    "default": ("", {}),
    "kept dice draw": ("[draws]\nkept_dice_draw = true", {"keptDiceDraw": True}),
    "relics from the dice": ("[draws]\nrelics = 'dice-stream'", {"relics": "dice"}),
    "both": (
        "[draws]\nkept_dice_draw = true\nrelics = 'dice-stream'",
        {"keptDiceDraw": True, "relics": "dice"},
    ),
    "seeded each play": ("each_play = ':'", {"eachPlay": ":"}),
}


def source_of(text):
    Path("source.toml").write_text(f"[recipe]\n{text}")
    return ys.load_source("source.toml")


def merits(plan):
    """As replayed on the readable engine, which must give what the plan states."""
    assert (plan.run.stages_cleared, plan.run.total) == (plan.stages_cleared, plan.total)
    return plan.stages_cleared, plan.total, sum(len(play.keeps) for play in plan.plays)


def laid_out(layout, date, rules):
    """A source with this layout, and the same game for the exhaustive search."""
    relics = layout.relics.replace("unknown", "own-stream")
    source = source_of(
        f"labels = {[':'] * len(layout.counters)}\n[draws]\ncounters = {list(layout.counters)}\n"
        f"kept_dice_draw = '{layout.kept_dice_draw}'\nrunning_on = '{layout.running_on}'\n"
        f"relics = '{relics}'"
    )

    def draw(suffix, number):
        return Recipe(suffix=suffix).outputs(date, (((), number + 1),))[-1] / 2**32

    def of_the_dice(key, number):
        return draw("".join(f":{count}" for count in key), number)

    return source, plain.Game(rules, layout, of_the_dice, lambda held: draw(":relics", len(held)))


def name_of(layout):
    flags = ["kept"] * layout.kept_dice_draw + ["running"] * layout.running_on
    return "-".join([*layout.counters, *flags, layout.relics])


@pytest.mark.parametrize(("date", "day"), KNOWN["days"].items())
def test_the_known_days_have_the_known_plans(date, day):
    for rules, best in day["best_stages_and_total"].items():
        assert list(merits(ys.plan_day(date, rules))[:2]) == best


@pytest.mark.slow
@pytest.mark.bounds
@pytest.mark.parametrize("rules", usually(["guide"], PRESETS))
def test_an_exhaustive_search_confirms_the_presets(rules):
    date, rules = dt.date(2027, 3, 1), ys.load_rules(rules)
    assert merits(ys.plan_day(date, rules)) == laid_out(Layout(), date, rules)[1].best_after()


@pytest.mark.bounds
@pytest.mark.parametrize("layout", pairwise(LAYOUTS), ids=name_of)
def test_an_exhaustive_search_confirms_each_layout_from_any_point(layout):
    chance = random.Random(name_of(layout))
    for rules in small_rules(chance.random()), ys.Rules([3, 9, 14], plays=2, rerolls=1):
        date = dt.date(2027, 1, 1) + dt.timedelta(chance.randrange(999))
        source, game = laid_out(layout, date, rules)
        assert merits(ys.plan_day(date, rules, source)) == game.best_after()
        wandering = ys.play(date, rules, source)
        while not wandering.run.finished:
            wandering.keep("".join(chance.choice([str(f), "-"]) for f in wandering.run.rolls[-1]))
        points = [point for point, _ in retrace(wandering.run)]
        for point in chance.sample(points, min(3, len(points))):
            plan = ys.plan_day(date, source=source, record=point)
            under_way = point.keeps if point.rolls else None
            assert merits(plan) == game.best_after([p.keeps for p in point.plays], under_way)
            assert point in [earlier for earlier, _ in retrace(plan.run)]


@pytest.mark.bounds
@pytest.mark.parametrize(
    "layout", [Layout(), Layout((), True), Layout(("roll",), relics="dice-stream")], ids=name_of
)
def test_an_exhaustive_search_confirms_more_rerolls(layout):
    date, rules = dt.date(2027, 5, 5), ys.Rules([13], plays=2, rerolls=3)
    source, game = laid_out(layout, date, rules)
    assert merits(ys.plan_day(date, rules, source)) == game.best_after()


def test_the_planner_takes_gains_from_the_run_map_alone(monkeypatch):
    """A bonus that only the map knows of, for a hand that scores least, must change the line."""
    rules = ys.Rules([1], plays=1)
    run_map = map_run(rules)
    bonus = np.array([0, 0, 0, 0, 0, 0, 0, 100, 0])
    changed = dataclasses.replace(run_map, gains=run_map.gains + bonus)
    monkeypatch.setattr("yacht_sim.daily.planner.search.map_run", lambda *_: changed)
    [day] = ys.load_source("default").explore_date(dt.date(2026, 12, 25), rules)
    assert best_line(day).total == 100 + rules.scores["one_pair"]


@pytest.mark.slow
@pytest.mark.bounds
def test_a_record_is_planned_on_from_the_middle_of_a_play(command):
    Path("run.txt").write_text(f"date: {CHRISTMAS}\n61166 keep 11 61142\n26666 ...")
    plan = command("today", "--record", "run.txt", "--json").json
    assert (plan["date"], plan["plays"][0]["keeps"]) == (CHRISTMAS, [[2, 3]])
    _, game = laid_out(Layout(), dt.date(2026, 12, 25), ys.Rules())
    assert plan["total"] == game.best_after([[(2, 3)]], ())[1] < 17439
    rows = command("today", "--record", "run.txt").out.splitlines()
    here = next(n for n, row in enumerate(rows) if "you are here" in row)
    assert rows[here + 1].startswith("1.2")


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
    with refused(message):
        ys.plan_day(record=f"date: {CHRISTMAS}\n{plays}")
    with refused("the record is of 2026-12-25, not 2027-01-01"):
        ys.plan_day("2027-01-01", record=f"date: {CHRISTMAS}\n{plays}")


def test_a_year_of_plans_replay_to_their_totals():
    for day in range(365):
        plan = ys.plan_day(dt.date(2027, 1, 1) + dt.timedelta(day), PRESETS[day % 3])
        assert merits(plan)[0] >= 1
        assert plan.run.finished


@needs_node
@pytest.mark.parametrize("mechanics", MECHANICS)
def test_following_the_plan_in_a_javascript_game_gives_its_total(mechanics):
    text, game = MECHANICS[mechanics]
    plan = ys.plan_day(CHRISTMAS, source=source_of(text))
    [played] = in_node(game | {"date": CHRISTMAS, "keeps": [play.keeps for play in plan.plays]})
    assert (played["stages"], played["total"]) == (plan.stages_cleared, plan.total)


def test_stated_and_fixed_relics_are_honoured():
    assert ys.plan_day(CHRISTMAS, relics="2,2,2").run.relics == (2, 2, 2, 2, 3, 3, 3)
    fixed = source_of("[draws]\nrelics = 'fixed-order'\nrelic_order = [3, 3, 2]")
    assert ys.plan_day(CHRISTMAS, source=fixed).run.relics == (3, 3, 2, 3, 3, 2, 3)
    with refused("cannot deal x4"):
        ys.plan_day(CHRISTMAS, relics=[4])


def test_a_plan_owns_up_to_foresight_and_to_the_built_in_dice():
    notes = " ".join(ys.plan_day(CHRISTMAS).notes)
    assert "knows the dice to come" in notes
    assert "may not be the site's" in notes


def test_a_whole_recorded_stream_gives_the_recipes_plan():
    plan = ys.plan_day(CHRISTMAS)
    recorded = ys.plan_day(source=ys.recorded_dice(ys.day_dice(CHRISTMAS, 400), plan.run.relics))
    assert (merits(recorded), recorded.horizon) == (merits(plan), None)


@pytest.mark.bounds
@pytest.mark.parametrize("rules", ["guide", "no-relics"])
@pytest.mark.parametrize("count", [5, 6, 9, 14, 15, 16, 23, 40])
def test_a_short_record_is_planned_as_far_as_it_reaches(rules, count):
    dice = ys.day_dice("2027-02-03", count)
    plan = ys.plan_day(rules=rules, source=ys.recorded_dice(dice))
    if plan.horizon is None:
        assert plan.run.finished
    else:
        assert merits(plan)[0] == plan.horizon.stage - 1 <= plan.horizon.mean_stages
        assert f"run out in stage {plan.horizon.stage}, play {plan.horizon.play}" in plan.notes[1]


def test_lines_that_are_as_safe_beyond_a_record_are_parted_by_their_score():
    source = ys.recorded_dice("61456 66534 11623 64556 62")
    assert ys.plan_day(rules="no-relics", source=source).horizon.mean_total == near(80.871507, 1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_five_recorded_dice_are_worth_what_fair_advice_says(seed):
    dice, rules = random.Random(seed).choices(range(1, 7), k=5), ys.Rules([9], plays=2)
    horizon = ys.plan_day(rules=rules, source=ys.recorded_dice(dice)).horizon
    assert (horizon.mean_stages if horizon else 1) == near(ys.advise(dice, rules).best.win, 1e-8)


@pytest.mark.parametrize("count", [5, 12, 20])
def test_relics_stated_past_the_end_of_a_record_count_in_its_value(count):
    relics, source = [3, 2, 3, 2, 2, 2, 2], ys.recorded_dice(ys.day_dice(CHRISTMAS, count))
    stated = ys.plan_day(source=source, relics=relics)
    fixed = ys.plan_day(rules={"relics": {"draw": "cycle", "multipliers": relics}}, source=source)
    assert (stated.plays, stated.horizon.mean_total) == (
        fixed.plays,
        near(fixed.horizon.mean_total),
    )


def test_unknown_relics_are_valued_at_fair_odds_and_owned_up_to():
    plan = ys.plan_day(CHRISTMAS, source=source_of("[draws]\nrelics = 'unknown'"), relics=[3, 2])
    assert merits(plan)[0] == 8
    assert "5 relics not known" in plan.notes[1]
