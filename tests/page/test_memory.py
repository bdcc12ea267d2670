"""The right day, and nothing lost."""

import pytest
from phone import DESKTOP, in_a_browser
from support import CHRISTMAS, SAMPLES

import yacht_sim as ys

FULL = "Storage.prototype.setItem = () => { throw new Error('full'); }"


@in_a_browser
def test_any_step_is_undone_and_redone_and_a_reload_loses_nothing(opened):
    phone, screens = opened(), []
    for name in [
        *(f"face-{f}" for f in "61166"),
        "reroll",
        "face-6",
        "face-6",
        "confirm",
        "relic-3",
    ]:
        screens.append(phone.text(".view"))
        phone.tap(name)
        after = phone.text("main")
        phone.reload()
        assert phone.text("main") == after
    for screen in reversed(screens):
        phone.tap("undo")
        assert phone.text(".view") == screen
    assert phone.page.is_disabled("#undo")
    phone.tap(*["redo"] * len(screens))
    assert (phone.text("main"), phone.page.is_disabled("#redo")) == (after, True)


@in_a_browser
def test_undo_never_reaches_the_run_before_and_a_held_key_acts_once(opened):
    phone = opened(**DESKTOP)
    phone.roll("123")
    phone.tap("new")
    phone.roll("66")
    for _ in range(9):
        phone.page.keyboard.down("Backspace")
    phone.page.keyboard.up("Backspace")
    assert phone.dice() == [6, 0, 0, 0, 0]
    phone.type(*["Backspace"] * 9)
    phone.tap("restore")
    assert phone.dice() == [1, 2, 3, 0, 0]


@in_a_browser
def test_the_next_morning_has_a_new_run_but_midnight_does_not_end_one(opened):
    phone = opened()
    phone.reload(at=f"{CHRISTMAS}T23:50")
    phone.roll("61")
    phone.reload(at="2026-12-26T00:10")
    phone.roll("1")
    assert f"date: {CHRISTMAS}" in phone.record()
    phone.reload(at="2026-12-26T08:00")
    assert (phone.dice(), "date: 2026-12-26" in phone.record()) == ([0] * 5, True)
    assert phone.text("#restore").endswith(CHRISTMAS)
    phone.tap("restore")
    phone.reload()
    assert phone.dice() == [6, 1, 1, 0, 0]


@in_a_browser
@pytest.mark.parametrize(
    ("tz", "date"),
    [(None, CHRISTMAS), ("Asia/Seoul", "2026-12-26"), ("UTC+9", "2026-12-26"), ("UTC", CHRISTMAS)],
)
def test_the_day_turns_in_the_pages_time_zone(opened, tz, date):
    phone = opened(tz=tz, timezone_id="America/New_York")
    assert f"date: {date}" in phone.record()


@in_a_browser
def test_another_date_replaces_a_run_only_when_the_player_says_so(opened):
    phone = opened()
    phone.roll("61166")
    record = phone.record()
    phone.tap("tab-today", "spoilers")
    for answer in ("close", "redate"):
        assert (phone.record(), phone.page.input_value("#date")) == (record, CHRISTMAS)
        phone.page.select_option("#date", "2026-12-26")
        phone.tap(answer)
    phone.tap("tab-advice")
    assert phone.record() == record.replace(CHRISTMAS, "2026-12-26")


@in_a_browser
def test_with_storage_full_a_return_to_the_tab_keeps_the_run(opened):
    phone = opened()
    phone.roll("61")
    phone.page.evaluate(f"() => {{ {FULL} }}")
    phone.roll("16")
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert (phone.dice(), "storing nothing" in phone.text(".unsaved")) == ([6, 1, 1, 6, 0], True)


@in_a_browser
def test_the_first_versions_storage_still_opens(opened):
    stored = (SAMPLES / "page-storage.json").read_text()
    phone = opened(before=f"Object.assign(localStorage, {stored})")
    phone.tap("tab-drill")
    assert phone.text() == "You missed this before"
    phone.play_for("5000")
    assert phone.text() == "What would you do?"
    phone.tap("tab-advice", "restore")
    assert ys.load_record(phone.record()).run.total == 12


@in_a_browser
def test_the_record_is_copied_where_the_clipboard_interface_is_missing(opened):
    phone = opened(before="delete Navigator.prototype.clipboard", **DESKTOP)
    phone.roll("61166")
    record = phone.record()
    phone.tap("copy", "submit")
    assert phone.text("dialog .note").startswith("Copied.")
    phone.page.evaluate("record.readOnly = false; record.value = ''; record.focus()")
    phone.type("ControlOrMeta+v")
    assert phone.page.input_value("#record") == record
