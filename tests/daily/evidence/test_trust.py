"""A plan is never surer than its evidence.

A plan is "calibrated" only if every hypothesis that fits the evidence agrees on it, and then it
must come true. Otherwise it is "disputed", and must come true up to the place that it names.
"""

import datetime as dt
from types import SimpleNamespace

import pytest
from invented import run_calibration_trial
from javascript import needs_node, run_in_node
from stored_sources import (
    CHRISTMAS_DICE,
    LATER_DATES,
    THREE_DATES,
    UNEVEN_RELICS,
    UNEVEN_RULES,
    UNTESTED_COUNTER,
    game_with_counters,
    game_with_relics_among_dice,
    without_rules,
)
from support import CHRISTMAS, SAMPLES, play_and_record, source_deals_plan, source_from

import yacht_sim as ys


def assert_true_as_far_as_promised(plan, game):
    """A calibrated plan must be the game's best. A disputed one must hold until its dispute."""
    if plan.trust == "calibrated":
        assert plan.run == ys.plan_day(plan.date, plan.rules, game).run
        return
    disputed_play = plan.dispute.stage, plan.dispute.play
    earlier_plays = [play for play in plan.plays if (play.stage, play.number) < disputed_play]
    assert source_deals_plan(
        game, SimpleNamespace(date=plan.date, rules=plan.rules, plays=earlier_plays)
    )


def test_two_recipes_that_fit_are_disputed_on_dates_where_they_differ():
    """The two dates do not show whether the game reads its hash as a signed number."""
    game = source_from("generator = 'seedrandom'\nsteps = ['signed']")
    seen = {date: ys.day_dice(date, 25, game) for date in (CHRISTMAS, "2027-01-05")}
    source = ys.calibrate(seen).source
    assert ys.day_dice("2027-01-06", 25, source).trust == "calibrated"
    dice = ys.day_dice("2027-01-15", 25, source)
    assert (dice.trust, dice.dispute.roll) == ("disputed", 1)
    assert "throws 4 2 5 2 2" in dice.dispute.reason

    # A few dice from the disputed date settle it.
    settled = ys.calibrate([source, ("2027-01-15", ys.day_dice("2027-01-15", 10, game))]).source
    assert ys.day_dice("2027-01-16", 25, settled) == ys.day_dice("2027-01-16", 25, game)


@pytest.mark.long
@needs_node
@pytest.mark.parametrize(
    ("hash_name", "prefix", "generator", "steps"),
    [
        ("times31-uncut", "daily-", "mulberry32", ["magnitude"]),
        ("times31-uncut", "dice_", "sine", []),
        ("djb2-uncut", "", "sine", []),
        ("djb2-uncut", "yacht:", "mulberry32", ["magnitude"]),
        ("fnv1a-uncut", "", "mulberry32", ["magnitude"]),
        ("fnv1a-lossy-uncut", "", "mulberry32", ["magnitude", "unsigned"]),
    ],
)
def test_a_hash_that_outgrows_32_bits_makes_no_false_promise(hash_name, prefix, generator, steps):
    """Such a hash gives the same dice as its 32-bit form on some dates, and not on others."""
    game = {"hash": hash_name, "prefix": prefix, "generator": generator, "steps": steps}
    unseen_dates = [str(dt.date(2027, 4, 1) + dt.timedelta(days)) for days in range(0, 1500, 50)]
    dates = [*THREE_DATES, *unseen_dates]
    results = run_in_node(*(game | {"date": date, "count": 30} for date in dates))
    real_dice = dict(zip(dates, results, strict=True))
    source = ys.calibrate({date: real_dice[date] for date in THREE_DATES}).source

    promises = 0
    for date in unseen_dates:
        first_roll = ys.day_dice(date, 5, source)
        if first_roll.trust != "disputed":
            promises += 1
            assert "".join(str(face) for face in first_roll) == real_dice[date][:5], date
    assert promises > 0


def test_december_cannot_show_whether_dates_are_padded_but_a_first_roll_in_march_does():
    game = source_from("date = 'YYYY-M-D'", "relics = 'fixed-order'\nrelic_order = [3, 2]")
    source = ys.calibrate([play_and_record(game, f"2026-12-{day}") for day in range(20, 26)]).source
    for date, trust in [("2027-03-04", "disputed"), ("2027-11-14", "calibrated")]:
        plan = ys.plan_day(date, source=source)
        assert plan.trust == trust
        assert_true_as_far_as_promised(plan, game)

    date = dt.date(2027, 3, 4)
    first_roll = ys.Record(ys.play(date, source=game).run, date)
    plan = ys.plan_day(source=source, record=first_roll)
    assert plan.trust == "calibrated"
    assert plan.total == ys.plan_day(date, source=game).total


def test_what_a_keep_does_is_disputed_at_the_first_partial_keep():
    dispute = ys.plan_day(CHRISTMAS, source=CHRISTMAS_DICE).dispute
    assert (dispute.stage, dispute.play) == (1, 1)
    assert "kept dice use up draws" in dispute.reason


def test_a_counter_that_never_moved_in_the_evidence_is_disputed_where_it_would_move():
    game = game_with_counters()
    source = ys.load_source(UNTESTED_COUNTER)
    plans = [ys.plan_day(date, source=source) for date in LATER_DATES]
    for plan in plans:
        assert_true_as_far_as_promised(plan, game)
    assert "disputed" in [plan.trust for plan in plans]
    assert "a stage's later plays" in " ".join(source.assumed)


def test_a_relic_is_disputed_if_its_draw_lies_between_those_seen_for_each_kind():
    game = game_with_relics_among_dice()
    source = ys.load_source(UNEVEN_RELICS)
    plans = [ys.plan_day(date, source=source) for date in LATER_DATES]
    # The source takes the relics for evenly likely, and that does spoil some plans.
    assert any(plan.plays != ys.plan_day(plan.date, UNEVEN_RULES, game).plays for plan in plans)

    promised_plans = [plan for plan in plans if plan.trust == "calibrated"]
    assert promised_plans
    for plan in promised_plans:
        # The real game's source would refuse this record if it dealt other dice or relics.
        record = without_rules(ys.Record(plan.run, plan.date))
        assert ys.plan_day(rules=UNEVEN_RULES, source=game, record=record).total == plan.total


def test_relics_drawn_among_the_dice_are_not_fixed_by_the_run_that_saw_them():
    """Other keeps lead to other draws, so a plan for the same date may get other relics."""
    game = game_with_relics_among_dice()
    source = ys.calibrate(play_and_record(game, CHRISTMAS)).source
    assert ys.plan_day(CHRISTMAS, source=source).run == ys.plan_day(CHRISTMAS, source=game).run
    # The same goes for a file in format 1, which lists the relics that were seen on the date.
    assert ys.plan_day(CHRISTMAS, source=SAMPLES / "source.toml").total == 35032

    with_stated_relics = ys.plan_day(CHRISTMAS, source=source, relics=[2] * 7)
    assert with_stated_relics.run.relics == (2,) * 7
    assert with_stated_relics.trust == "disputed"


@pytest.mark.long
@needs_node
def test_invented_games_get_their_best_plan_and_no_false_promise(tmp_path):
    results = [
        run_calibration_trial(game, tmp_path / str(game)) for game in (1, 3, 5, 7, 8, 11, 13)
    ]
    assert not [result.parts for result in results if result.false_promise or not result.best]
    assert "calibrated" in [plan.trust for result in results for plan in result.plans]


@pytest.mark.slow
@needs_node
def test_an_absolute_value_that_no_run_showed_is_disputed_where_it_matters(tmp_path):
    """Invented game 977 takes the absolute value of its hash, and its three runs hide that."""
    plan_from_the_start, _ = run_calibration_trial(977, tmp_path).plans
    assert plan_from_the_start.trust == "disputed"
    assert not plan_from_the_start.honoured
    assert "times31, abs" in str(plan_from_the_start.dispute)
