"""The page loses no run to a reload, an undo or a change of date, and it knows which day it is."""

import json

import pytest
from phone import DESKTOP, face_keys, in_a_browser
from support import CHRISTMAS, SAMPLES

import yacht_sim as ys

NEXT_DAY = "2026-12-26"
FILL_STORAGE = "() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }"


@pytest.mark.long
@in_a_browser
def test_any_step_is_undone_and_redone_and_a_reload_loses_nothing(open_page):
    phone = open_page()
    taps = [*face_keys("61166"), "reroll", *face_keys("66"), "confirm", "relic-3"]
    views_before_taps = []
    for control_id in taps:
        views_before_taps.append(phone.text(".view"))
        phone.tap(control_id)
        latest_screen = phone.text("main")
        phone.reload()
        assert phone.text("main") == latest_screen

    for view in reversed(views_before_taps):
        phone.tap("undo")
        assert phone.text(".view") == view
    assert phone.page.is_disabled("#undo")

    for _ in taps:
        phone.tap("redo")
    assert phone.text("main") == latest_screen
    assert phone.page.is_disabled("#redo")


@in_a_browser
def test_undo_never_reaches_the_run_before_and_a_held_key_acts_once(open_page):
    phone = open_page(**DESKTOP)
    phone.enter_dice("123")
    phone.tap("new")
    phone.enter_dice("66")

    for _ in range(9):
        phone.page.keyboard.down("Backspace")  # all but the first count as auto-repeats
    phone.page.keyboard.up("Backspace")
    assert phone.dice() == [6, 0, 0, 0, 0]

    for _ in range(9):
        phone.press_keys("Backspace")
    phone.tap("restore")
    assert phone.dice() == [1, 2, 3, 0, 0]


@in_a_browser
def test_the_next_morning_has_a_new_run_but_midnight_does_not_end_one(open_page):
    phone = open_page()
    phone.reload(time=f"{CHRISTMAS}T23:50")
    phone.enter_dice("61")
    phone.reload(time=f"{NEXT_DAY}T00:10")
    phone.enter_dice("1")
    assert f"date: {CHRISTMAS}" in phone.read_record()

    phone.reload(time=f"{NEXT_DAY}T08:00")
    assert phone.dice() == [0, 0, 0, 0, 0]
    assert f"date: {NEXT_DAY}" in phone.read_record()

    assert phone.text("#restore").endswith(CHRISTMAS)
    phone.tap("restore")
    phone.reload()
    assert phone.dice() == [6, 1, 1, 0, 0]


@in_a_browser
@pytest.mark.parametrize(
    ("tz", "date"),
    [(None, CHRISTMAS), ("Asia/Seoul", NEXT_DAY), ("UTC+9", NEXT_DAY), ("UTC", CHRISTMAS)],
)
def test_the_day_turns_in_the_pages_time_zone(open_page, tz, date):
    # At noon on Christmas Day in New York, it is already the next day in Seoul.
    phone = open_page(tz=tz, timezone_id="America/New_York")
    assert f"date: {date}" in phone.read_record()


@in_a_browser
def test_another_date_replaces_a_run_only_when_the_player_says_so(open_page):
    phone = open_page()
    phone.enter_dice("61166")
    record = phone.read_record()
    phone.tap("tab-today", "spoilers")
    for dialog_button in ("close", "redate"):
        assert phone.read_record() == record
        assert phone.page.input_value("#date") == CHRISTMAS
        phone.page.select_option("#date", NEXT_DAY)
        phone.tap(dialog_button)
    phone.tap("tab-advice")
    assert phone.read_record() == record.replace(CHRISTMAS, NEXT_DAY)


@in_a_browser
def test_with_storage_full_a_return_to_the_browser_tab_keeps_the_run(open_page):
    phone = open_page()
    phone.enter_dice("61")
    phone.page.evaluate(FILL_STORAGE)
    phone.enter_dice("16")
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert phone.dice() == [6, 1, 1, 6, 0]
    assert "storing nothing" in phone.text(".unsaved")


@in_a_browser
def test_what_the_first_version_stored_still_opens(open_page):
    stored = (SAMPLES / "page-storage.json").read_text()
    phone = open_page(setup_script=f"Object.assign(localStorage, {stored})")
    phone.tap("tab-drill")
    assert phone.headline() == "You missed this before"
    phone.set_goal("5000")  # the sample has no deck for goals
    assert phone.headline() == "What would you do?"
    phone.tap("tab-advice", "restore")
    assert ys.load_record(phone.read_record()).run.total == 12


@in_a_browser
def test_a_stored_correction_that_was_undone_still_opens(open_page):
    stored = (SAMPLES / "page-storage-undone.json").read_text()
    phone = open_page(setup_script=f"Object.assign(localStorage, {stored})")
    assert phone.dice() == [6, 1, 1, 6, 6]
    phone.tap("redo")
    assert phone.dice() == [6, 1, 1, 6, 2]


@in_a_browser
def test_the_record_is_copied_where_the_clipboard_interface_is_missing(open_page):
    phone = open_page(setup_script="delete Navigator.prototype.clipboard", **DESKTOP)
    phone.enter_dice("61166")
    record = phone.read_record()
    phone.tap("copy", "submit")
    assert phone.text("dialog .note").startswith("Copied.")

    # Read the clipboard by pasting it into the dialog's own text area.
    phone.page.eval_on_selector("#record", "(area) => { area.readOnly = false; }")
    phone.page.fill("#record", "")
    phone.press_keys("ControlOrMeta+v")
    assert phone.page.input_value("#record") == record


@in_a_browser
def test_a_correction_that_is_undone_can_be_redone(open_page):
    phone = open_page()
    phone.enter_dice("61166")
    phone.tap("fix", "face-2", "undo", "undo")
    assert phone.dice() == [6, 1, 1, 6, 0]
    phone.reload()
    for control_id, last_die in [("redo", 6), ("redo", 2), ("undo", 6), ("redo", 2)]:
        assert phone.page.is_enabled(f"#{control_id}")
        phone.tap(control_id)
        assert phone.dice() == [6, 1, 1, 6, last_die]
    assert phone.page.is_disabled("#redo")


@in_a_browser
def test_an_undo_and_a_correction_that_the_first_version_stored_still_work(open_page):
    key = next(iter(json.loads((SAMPLES / "page-storage.json").read_text())))
    undone = {"moves": ["d6"], "date": CHRISTMAS, "undone": [["d1"]]}
    corrected = {"moves": ["d5"], "date": CHRISTMAS, "undone": [], "unmended": ["d4"]}
    for run, control_id, dice in [(undone, "redo", [6, 1]), (corrected, "undo", [4, 0])]:
        stored = json.dumps({key: json.dumps({"real": run})})
        phone = open_page(setup_script=f"Object.assign(localStorage, {stored})")
        phone.tap(control_id)
        assert phone.dice()[:2] == dice


@in_a_browser
@pytest.mark.parametrize(
    ("tz", "phones_zone", "later_date", "morning"),
    [
        (None, "Europe/London", "2026-12-28", NEXT_DAY),
        ("Asia/Seoul", "America/New_York", "2026-12-30", "2026-12-27"),
    ],
)
def test_after_a_look_at_a_later_date_the_next_morning_opens_on_its_own(
    open_page, tz, phones_zone, later_date, morning
):
    phone = open_page(end="2026-12-30", tz=tz, timezone_id=phones_zone)
    phone.tap("tab-today")
    phone.choose_date(later_date)
    phone.tap("spoilers", "next")
    phone.reload()
    assert phone.page.input_value("#date") == later_date
    phone.reload(time=f"{NEXT_DAY}T11:00")
    assert phone.page.input_value("#date") == morning


@in_a_browser
@pytest.mark.parametrize("dates_looked_at", [[NEXT_DAY], [NEXT_DAY, "2026-12-27"]])
def test_steps_that_were_taken_ahead_of_their_day_are_not_that_days_run(open_page, dates_looked_at):
    phone = open_page(end="2026-12-27")
    phone.tap("tab-today")
    for date in dates_looked_at:
        phone.choose_date(date)
        phone.tap("spoilers", "next")
    phone.reload(time=f"{NEXT_DAY}T08:00")
    phone.tap("tab-advice")
    assert phone.headline() == "Tap the roll"
    record = ys.load_record(phone.read_record())
    assert (str(record.date), record.run.total) == (NEXT_DAY, 0)


@in_a_browser
def test_steps_that_were_taken_ahead_are_not_resumed_when_their_day_is_chosen(open_page):
    phone = open_page(end="2026-12-27")
    phone.tap("tab-today")
    phone.choose_date(NEXT_DAY)
    phone.tap("spoilers", "next")
    phone.reload(time=f"{NEXT_DAY}T08:00")
    phone.choose_date("2026-12-27")
    phone.choose_date(NEXT_DAY)
    phone.tap("tab-advice")
    assert phone.dice() == [0, 0, 0, 0, 0]


@in_a_browser
def test_each_date_resumes_its_own_run_and_a_rest_returns_to_todays(open_page):
    phone = open_page(end="2026-12-30")
    phone.tap("tab-today")
    record_by_date = {}
    for day in range(25, 31):
        date = f"2026-12-{day}"
        phone.choose_date(date)
        phone.tap("spoilers", "next")
        record_by_date[date] = phone.read_record()

    for date in (CHRISTMAS, "2026-12-28"):
        phone.choose_date(date)
        phone.tap("spoilers")
        assert phone.read_record() == record_by_date[date]

    phone.reload(time=f"{CHRISTMAS}T18:00")
    phone.tap("tab-advice")
    assert phone.read_record() == record_by_date[CHRISTMAS]


@in_a_browser
def test_today_can_be_chosen_again_even_if_it_has_no_plan(open_page):
    phone = open_page(today="2030-01-01")
    phone.enter_dice("61")
    phone.tap("tab-today")
    phone.choose_date(CHRISTMAS)
    assert "2030-01-01" in phone.text("#date")
    phone.choose_date("2030-01-01")
    phone.tap("tab-advice")
    assert phone.dice() == [6, 1, 0, 0, 0]


@in_a_browser
def test_a_stored_deck_keeps_the_players_cards_and_takes_this_pages_for_the_rest(open_page):
    stored = (SAMPLES / "page-storage.json").read_text()
    phone = open_page(setup_script=f"Object.assign(localStorage, {stored})")
    missed_card, *other_cards = phone.page.evaluate("memory.decks.score")
    assert missed_card == [2, 2, [2, 6, 5, 5, 2], True]
    assert sorted(other_cards) == sorted(phone.page.evaluate("GAME.drills.score"))
    assert len({situation for situation, *_ in other_cards}) >= 8
