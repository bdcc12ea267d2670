import datetime as dt
import random
from pathlib import Path

import plain
import pytest
from javascript import in_node, needs_node
from support import CHRISTMAS, KNOWN, PRESETS, near, refused, small_rules
from yacht_sim.daily.recipe import Recipe

import yacht_sim as ys

# A source's text, how the exhaustive search is to use the stream, and the same game in JavaScript.
MECHANICS = {
    "default": ("", {}, {}),
    "kept dice draw": (
        "[draws]\nkept_dice_draw = true",
        {"kept_dice_draw": True},
        {"keptDiceDraw": True},
    ),
    "relics from the dice": (
        "[draws]\nrelics = 'dice-stream'",
        {"relic_draws": 1},
        {"relics": "dice"},
    ),
    "both": (
        "[draws]\nkept_dice_draw = true\nrelics = 'dice-stream'",
        {"kept_dice_draw": True, "relic_draws": 1},
        {"keptDiceDraw": True, "relics": "dice"},
    ),
    "seeded each play": ("each_play = ':'", {"each_play": True}, {"eachPlay": ":"}),
}


def source_of(text):
    Path("source.toml").write_text(f"[recipe]\n{text}")
    return ys.load_source("source.toml")


def merits(plan):
    """As replayed on the readable engine, which must give what the plan states."""
    assert (plan.run.stages_cleared, plan.run.total) == (plan.stages_cleared, plan.total)
    return plan.stages_cleared, plan.total, sum(len(play.keeps) for play in plan.plays)


def exhaustive(date, rules, source, how):
    draws = {tweak: Recipe().values(date, 800, tweak=tweak) / 2**32 for tweak in ("", ":relics")}

    def relic_for(held, position):
        draw = draws[""][position] if "relic_draws" in how else draws[":relics"][len(held)]
        for relic, chance in plain.relic_chances(rules, held).items():
            if (draw := draw - chance) < 0:
                return relic
        raise AssertionError

    width = {"each_play": 5 * rules.rerolls + 5} if "each_play" in how else {}
    return plain.best_on_stream(
        rules, ys.day_dice(date, 800, source, rules=rules), relic_for, **how | width
    )


@pytest.mark.parametrize(("date", "day"), KNOWN["days"].items())
def test_the_known_days_have_the_known_plans(date, day):
    for rules, best in day["best_stages_and_total"].items():
        assert list(merits(ys.plan_day(date, rules))[:2]) == best


@pytest.mark.parametrize("rules", PRESETS)
def test_an_exhaustive_search_confirms_the_presets(rules):
    date, rules = dt.date(2027, 3, 1), ys.load_rules(rules)
    assert merits(ys.plan_day(date, rules)) == exhaustive(date, rules, None, {})


@pytest.mark.parametrize("mechanics", MECHANICS)
@pytest.mark.parametrize("seed", range(16))
def test_an_exhaustive_search_confirms_small_games(mechanics, seed):
    text, how, _ = MECHANICS[mechanics]
    date, rules, source = dt.date(2027, 1, 1 + seed), small_rules(seed), source_of(text)
    assert merits(ys.plan_day(date, rules, source)) == exhaustive(date, rules, source, how)


@pytest.mark.parametrize("mechanics", ["default", "kept dice draw"])
def test_an_exhaustive_search_confirms_more_rerolls(mechanics):
    text, how, _ = MECHANICS[mechanics]
    date, rules, source = dt.date(2027, 5, 5), ys.Rules([13], plays=2, rerolls=3), source_of(text)
    assert merits(ys.plan_day(date, rules, source)) == exhaustive(date, rules, source, how)


def test_a_year_of_plans_replay_to_their_totals():
    for day in range(365):
        plan = ys.plan_day(dt.date(2027, 1, 1) + dt.timedelta(day), PRESETS[day % 3])
        assert merits(plan)[0] >= 1
        assert plan.run.finished


@needs_node
@pytest.mark.parametrize("mechanics", MECHANICS)
def test_following_the_plan_in_a_javascript_game_gives_its_total(mechanics):
    text, _, game = MECHANICS[mechanics]
    plan = ys.plan_day(CHRISTMAS, source=source_of(text))
    [played] = in_node(game | {"date": CHRISTMAS, "keeps": [play.keeps for play in plan.plays]})
    assert (played["stages"], played["total"]) == (plan.stages_cleared, plan.total)


def test_stated_and_fixed_relics_are_honoured():
    assert ys.plan_day(CHRISTMAS, relics="2,2,2").run.relics == (2, 2, 2, 2, 3, 3, 3)
    fixed = source_of("[draws]\nrelics = 'fixed-order'\nrelic_order = [3, 3, 2]")
    assert ys.plan_day(CHRISTMAS, source=fixed).run.relics == (3, 3, 2, 3, 3, 2, 3)
    with refused("cannot deal x4"):
        ys.plan_day(CHRISTMAS, relics=[4])


def test_a_plan_owns_up_to_foresight_and_to_the_default_recipe():
    notes = " ".join(ys.plan_day(CHRISTMAS).notes)
    assert "foresight" in notes
    assert "may not be the site's" in notes


def test_a_whole_recorded_stream_gives_the_recipes_plan():
    plan = ys.plan_day(CHRISTMAS)
    recorded = ys.plan_day(source=ys.recorded_dice(ys.day_dice(CHRISTMAS, 400), plan.run.relics))
    assert (merits(recorded), recorded.horizon) == (merits(plan), None)


@pytest.mark.parametrize("rules", ["guide", "no-relics"])
@pytest.mark.parametrize("count", [5, 6, 9, 14, 15, 16, 23, 40])
def test_a_short_record_is_planned_as_far_as_it_reaches(rules, count):
    dice = ys.day_dice("2027-02-03", count)
    plan = ys.plan_day(rules=rules, source=ys.recorded_dice(dice))
    if plan.horizon is None:
        assert plan.run.finished
    else:
        assert merits(plan)[0] == plan.horizon.stage - 1 <= plan.horizon.mean_stages
        assert f"runs out in stage {plan.horizon.stage}, play {plan.horizon.play}" in plan.notes[1]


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
