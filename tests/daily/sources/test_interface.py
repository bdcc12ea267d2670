"""Every kind of source goes through one interface, so a new kind is one class."""

import datetime as dt
from pathlib import Path

import pytest
from support import CHRISTMAS, SAMPLES, refused

import yacht_sim as ys
from yacht_sim.daily.evidence.trust import Assessment
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.recipes.hypothesis import DEFAULT_HYPOTHESIS
from yacht_sim.game.record import write_play_lines

BOXING_DAY = "2026-12-26"


class DayLate(ys.Source):
    """A new kind of source, which deals the built-in dice of the day before."""

    def explore_date(self, date, rules, relics=None, played=None):
        return [Day(date, rules, DEFAULT_HYPOTHESIS.with_day_shift(-1))]

    def assess(self, days):
        return Assessment(days, "These are yesterday's dice.", trust="stated")


def test_a_new_kind_of_source_gives_dice_plans_and_a_verdict():
    assert ys.day_dice(BOXING_DAY, 20, DayLate()) == ys.day_dice(CHRISTMAS, 20)
    plan = ys.plan_day(BOXING_DAY, source=DayLate())
    assert plan.plays == ys.plan_day(CHRISTMAS).plays
    assert (plan.trust, plan.verdict.explanation) == ("stated", "These are yesterday's dice.")


def test_a_new_kind_of_source_resumes_and_reviews_a_run():
    run = ys.play_day("greedy", BOXING_DAY, source=DayLate())
    assert run == ys.play_day("greedy", CHRISTMAS)
    begun = "\n".join(write_play_lines(run)[:2])
    resumed = ys.plan_day(BOXING_DAY, source=DayLate(), record=begun)
    assert resumed.total == ys.plan_day(CHRISTMAS, record=begun).total
    assert resumed.played.plays == run.plays[:2]
    record = ys.Record(run, dt.date.fromisoformat(BOXING_DAY))
    review = ys.review(record, foresight=True, source=DayLate())
    assert review.foresight.total == ys.plan_day(CHRISTMAS).total


@pytest.mark.parametrize("follow", [False, True])
def test_a_new_kind_of_source_coaches_a_game(follow):
    game = ys.play(BOXING_DAY, source=DayLate(), follow=follow, foresight=True)
    while not game.run.finished:
        game.accept()
    assert game.run.plays == ys.plan_day(CHRISTMAS).plays


def test_a_new_kind_of_source_fills_a_table_of_days_and_the_page():
    days = ys.compare_days(BOXING_DAY, BOXING_DAY, "stand", source=DayLate())
    expected = ys.compare_days(CHRISTMAS, CHRISTMAS, "stand")
    assert days["total"].tolist() == expected["total"].tolist()
    dates = ys.write_page("yacht.html", source=DayLate(), start=BOXING_DAY, end=BOXING_DAY)
    assert dates == [BOXING_DAY]


def test_a_source_with_nothing_to_store_is_not_saved_or_calibrated():
    with refused("nothing that a file can hold"):
        ys.save_source(DayLate(), "site.toml")
    with refused("no runs or recipes to calibrate on"):
        ys.calibrate(DayLate())
    assert not Path("site.toml").exists()


MIXED = """
[recipe]
[days.any]
dice = "11111 22222"
[days.2027-01-01]
dice = "33333 44444"
[days.2027-01-02]
seed = 5
"""


def test_each_date_of_a_mixed_file_goes_to_its_own_kind_even_after_saving():
    Path("mixed.toml").write_text(MIXED)
    ys.save_source("mixed.toml", "saved.toml")
    Path("seed.toml").write_text("[recipe]\nseed = 5")
    for path in ("mixed.toml", "saved.toml"):
        assert ys.day_dice("2027-01-01", 5, path) == (3, 3, 3, 3, 3)
        assert ys.day_dice("2027-01-02", 5, path) == ys.day_dice("2027-01-02", 5, "seed.toml")
        assert ys.day_dice("2027-01-03", 5, path) == (1, 1, 1, 1, 1)
        assert ys.plan_day("2027-01-02", source=path).trust == "stated"
        assert ys.plan_day("2027-01-03", source=path).horizon is not None
    assert ys.load_source("saved.toml") == ys.load_source("mixed.toml")


def test_the_verdict_is_a_field_and_is_also_among_the_notes():
    plan = ys.plan_day(source=SAMPLES / "dice.txt")
    assert (plan.verdict.trust, plan.verdict.dispute) == (plan.trust, plan.dispute)
    assert plan.verdict.explanation in plan.notes
