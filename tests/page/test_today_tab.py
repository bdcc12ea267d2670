"""The page's Today tab, which shows the day's plan step by step and plans again after a slip."""

from dataclasses import replace

import pytest
from javascript import CHROMIUM
from phone import in_a_browser
from saved_games import assume_learnt, known_day_arguments, write_saved_game
from support import CHRISTMAS, source_from

import yacht_sim as ys
from yacht_sim.base.dates import to_date
from yacht_sim.daily.recipes.hypothesis import DEFAULT_HYPOTHESIS
from yacht_sim.daily.recipes.layout import Layout
from yacht_sim.daily.sources.recipe_source import RecipeSource
from yacht_sim.daily.sources.source_data import SourceData

PLANNED_TOTAL = "17,439"  # on Christmas Day, with the built-in dice


def show_plan(phone, steps_taken=0):
    """Open the Today tab, turn the plan on, and take its first steps."""
    phone.tap("tab-today", "spoilers")
    for _ in range(steps_taken):
        phone.tap("next")


def follow_plan_to_its_end(phone):
    while phone.has("next"):
        phone.tap("next")


def has_step_in_doubt(phone):
    return phone.settled_page().locator(".doubt").count() > 0


@in_a_browser
def test_the_plan_is_hidden_until_asked_for_and_its_steps_are_pythons(open_page):
    phone = open_page()
    phone.tap("tab-today")
    assert "Trust: guess" in phone.text("main")
    assert PLANNED_TOTAL not in phone.text("main")
    assert phone.page.locator(".die").count() == 0

    phone.tap("spoilers")
    assert PLANNED_TOTAL in phone.text(".promise")
    rolls_shown = []
    while phone.has("next"):
        verb = phone.headline().split()[0]
        if verb != "Expect":  # a relic's step
            rolls_shown.append((tuple(phone.dice()), verb))
        phone.tap("next")

    plan = ys.plan_day(CHRISTMAS)
    rolls_planned = []
    for play in plan.plays:
        verbs = ["Keep" if kept else "Reroll" for kept in play.keeps]
        rolls_planned.extend(zip(play.rolls, [*verbs, "Confirm"], strict=True))
    assert rolls_shown == rolls_planned
    assert ys.load_record(phone.read_record()).run == plan.run


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize("taps_to_another_roll", [[], ["earlier"], ["earlier", "earlier"]])
def test_after_a_wrong_keep_the_plan_is_the_best_that_is_left(open_page, taps_to_another_roll):
    phone = open_page()
    show_plan(phone, steps_taken=10)
    phone.tap("differs")
    assert PLANNED_TOTAL not in phone.text("main")
    phone.tap("kept-others", *taps_to_another_roll)
    confirmed_dice = phone.dice()
    phone.tap("confirm")

    record = ys.load_record(phone.read_record())
    assert list(record.run.plays[-1].rolls[-1]) == confirmed_dice
    new_plan = ys.plan_day(record=record)
    assert new_plan.run != ys.plan_day(CHRISTMAS).run
    assert phone.text(".promise").endswith(f"total of {new_plan.total:,}.")
    follow_plan_to_its_end(phone)
    assert ys.load_record(phone.read_record()).run == new_plan.run


@in_a_browser
def test_when_the_game_rolls_other_dice_the_advice_is_fair_and_no_total_is_promised(open_page):
    phone = open_page(source=source_from(""))
    show_plan(phone, steps_taken=1)
    phone.tap("differs", "rolled-others")
    assert phone.dice() == [0, 0, 0, 0, 6]
    phone.enter_dice("2345")
    assert phone.headline() == "Confirm Large Straight"
    assert phone.text(".trust").startswith("No plan: this keep is best on average.")
    assert "total of" not in phone.text("main")


@in_a_browser
def test_a_wrong_guess_is_said_to_be_wrong_on_every_date_until_a_first_roll_matches(open_page):
    phone = open_page()
    phone.enter_dice("12345")
    phone.tap("tab-today")
    assert "plans are of no use" in phone.text(".trust")
    assert "yacht-sim save-game" in phone.text(".trust")
    assert "knows" not in phone.text("main")

    phone.page.select_option("#date", "2026-12-26")
    phone.tap("submit", "spoilers")
    assert "of no use" in phone.text(".trust")
    assert "total of" not in phone.text("main")

    phone.tap("next")
    assert phone.text(".trust").startswith("Trust: guess")


@in_a_browser
def test_a_mistaken_correction_is_taken_back_whole(open_page):
    phone = open_page()
    show_plan(phone, steps_taken=4)
    dice = phone.dice()
    record = phone.read_record()
    phone.tap("differs", "kept-others")
    assert phone.dice() == dice
    phone.tap("earlier", "earlier", "reroll", "undo")
    assert phone.read_record() == record


@in_a_browser
def test_a_step_in_doubt_is_marked_until_the_game_settles_it(open_page):
    alternative = replace(DEFAULT_HYPOTHESIS, layout=Layout(kept_dice_draw=True))
    source = RecipeSource(SourceData(hypotheses=(DEFAULT_HYPOTHESIS, alternative), coincidence=0))
    assert ys.plan_day(CHRISTMAS, source=source).dispute.roll == 3
    phone = open_page(source=source)
    show_plan(phone, steps_taken=2)
    assert "in doubt" in phone.text(".doubt")

    phone.tap("undo")
    assert not has_step_in_doubt(phone)

    phone.tap("next", "next")
    assert phone.text(".trust").startswith("Trust: calibrated.")
    assert not has_step_in_doubt(phone)


@in_a_browser
def test_a_relic_that_is_not_known_is_asked_for(open_page):
    source = source_from("", "relics = 'unknown'")
    phone = open_page(source=source)
    show_plan(phone)
    assert "if the relics" in phone.text(".promise")
    follow_plan_to_its_end(phone)
    phone.tap("relic-3")
    new_plan = ys.plan_day(source=source, record=phone.read_record())
    assert f"total of {new_plan.total:,}," in phone.text(".promise")


@pytest.mark.long
@in_a_browser
def test_a_saved_games_line_is_verified_and_a_new_one_is_not(open_page, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_BROWSER", CHROMIUM)
    assume_learnt(monkeypatch)
    phone = open_page(source=write_saved_game(dice="digits", deal="each play"), end=CHRISTMAS)
    show_plan(phone, steps_taken=1)
    assert "Trust: verified" in phone.text(".trust")

    phone.tap("differs", "kept-others", "earlier", "reroll")
    assert "verified" not in phone.text("main")
    assert "very plan" not in phone.text("main")

    follow_plan_to_its_end(phone)
    run = ys.load_record(phone.read_record()).run
    assert len(run.plays) > 8
    # This raises an error unless the game really deals the dice that the page planned on.
    date = to_date(CHRISTMAS)
    ys.plan_day(record=ys.Record(run, date), **known_day_arguments(date, "each play"))


@in_a_browser
def test_a_date_with_no_plan_says_so(open_page):
    phone = open_page(today="2030-01-01")
    phone.tap("tab-today")
    assert phone.headline() == "No plan for this date"
    phone.page.select_option("#date", "2026-12-26")
    assert phone.headline() == "Spoilers ahead"


@in_a_browser
def test_a_slip_is_asked_about_the_roll_on_the_screen_and_the_one_before_is_offered(open_page):
    phone = open_page()
    show_plan(phone)
    first_roll = phone.dice()
    phone.tap("next")
    second_roll = phone.dice()
    phone.tap("differs", "kept-others")
    assert phone.dice() == second_roll
    phone.tap("earlier")
    assert phone.dice() == first_roll

    phone.tap("later", "confirm")
    record = ys.load_record(phone.read_record())
    assert record.run.plays[0].rolls == (tuple(first_roll), tuple(second_roll))
    assert phone.text(".promise").endswith(f"total of {ys.plan_day(record=record).total:,}.")


@in_a_browser
def test_on_a_last_roll_which_has_no_keep_a_slip_is_said_to_be_an_earlier_one(open_page):
    phone = open_page()
    show_plan(phone, steps_taken=1)
    second_roll = phone.dice()
    phone.tap("next", "differs")
    assert "earlier" in phone.text("#kept-others")
    phone.tap("kept-others")
    assert phone.dice() == second_roll


@in_a_browser
def test_a_slip_that_is_taken_back_can_be_redone(open_page):
    phone = open_page()
    show_plan(phone, steps_taken=4)
    phone.tap("differs", "kept-others", "earlier", "reroll")
    screen = phone.text("main")
    phone.tap("undo")
    assert phone.page.is_enabled("#redo")
    phone.tap("redo")
    assert phone.text("main") == screen


@in_a_browser
def test_backing_out_of_a_differing_roll_loses_nothing(open_page):
    phone = open_page()
    show_plan(phone, steps_taken=2)
    phone.tap("undo")
    screen = phone.text("main")
    phone.tap("differs", "rolled-others", "undo")
    assert phone.text("main") == screen
    assert phone.page.is_enabled("#redo")


@in_a_browser
@pytest.mark.parametrize("is_guess", [True, False])
def test_a_first_roll_that_is_not_the_plans_sends_the_player_to_save_the_game(open_page, is_guess):
    phone = open_page(source=None if is_guess else source_from(""))
    phone.enter_dice("12345")
    show_plan(phone)
    assert "yacht-sim save-game" in phone.text(".trust")
    assert "calibrate" not in phone.text(".trust")
