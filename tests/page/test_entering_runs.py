"""Entering a real game on the phone page, by touch and by keyboard."""

import pytest
from phone import DESKTOP, FIXED_SEED, face_keys, in_a_browser, offers_several_relics
from support import CHRISTMAS, SAMPLES

import yacht_sim as ys
from yacht_sim.game.engine import Awaits, retrace
from yacht_sim.strategy.runmap import map_run

# Three stages, with bonuses, a limit on relics, and every play used even after the target is met.
UNUSUAL_RULES = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])

# While `stalled` is true, the page's solver runs out of time at once. It is never tried again
# until the test calls `resume`.
STALL_THE_SOLVER = """
window.stalled = true;
let clock = 0;
performance.now = () => {
  if (stalled) clock += 1000;
  return clock;
};
window.setTimeout = (callback) => { window.resume = callback; };
"""


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    ("rules", "policy", "goal"),
    [
        ("one-each", "reach-200", "200"),
        (UNUSUAL_RULES, "optimal-score", None),
        ("no-relics", "optimal", None),
    ],
)
def test_a_run_that_follows_the_advice_needs_only_its_dice_and_relics(
    open_page, rules, policy, goal
):
    phone = open_page(rules)
    run = ys.play_day(policy, CHRISTMAS, rules)
    if goal:
        phone.set_goal(goal)
    for run_so_far, step in retrace(run):
        if run_so_far.awaits is Awaits.DICE:
            phone.enter_dice(step)
        elif run_so_far.awaits is Awaits.DECISION:
            assert phone.kept_positions() == step
        elif offers_several_relics(run_so_far):
            phone.tap(f"relic-{step}")
    if phone.has("confirm"):
        phone.tap("confirm")  # no die follows the last hand to imply that it was confirmed

    if goal:
        assert phone.headline() == "Goal reached"
    else:
        assert phone.headline() == ("Run won" if run.won else "Run lost")
    assert phone.text("#headline").endswith(f"total {run.total:,}")
    record = ys.load_record(phone.read_record())
    assert record.run == run
    assert str(record.date) == CHRISTMAS


@pytest.mark.long
@in_a_browser
def test_a_goals_chance_shows_from_the_start_and_the_end_says_how_far_it_was_missed(open_page):
    phone = open_page()
    phone.set_goal("10k")
    assert phone.text("#aim") == "Goal: a total of 10,000. Chance 10.78%"
    run = ys.play_day("stand", CHRISTMAS)
    phone.enter_run(run)
    assert phone.headline() == f"Goal missed by {10_000 - run.total:,}"


@in_a_browser
def test_after_a_third_roll_it_says_to_confirm_and_any_die_can_be_corrected(open_page):
    phone = open_page()
    phone.enter_dice("611")
    phone.tap("die-1", "face-2")  # while the roll is being entered
    phone.enter_dice("66")
    phone.tap("die-2", "fix", "face-2")  # while the advice is showing
    assert phone.dice() == [6, 2, 2, 6, 6]
    assert phone.kept_positions() == (1, 4, 5)

    phone.enter_dice("13")
    phone.keep((1, 4, 5))
    phone.enter_dice("45")
    assert phone.headline() == "Confirm Three of a Kind in the game"
    phone.tap("die-2", "face-4")  # after the hand has been scored
    assert phone.headline() == "Confirm Full House in the game"
    assert ys.load_record(phone.read_record()).run.plays[0].rolls[-1] == (6, 4, 4, 6, 6)


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    ("earlier_taps", "control_id"),
    [
        (face_keys("6666"), "face-6"),
        (face_keys("66666"), "confirm"),
        (face_keys("66666"), "relic-2"),
        (["tab-today", "spoilers"], "next"),
        (["tab-practice"], "reroll"),
        (["tab-drill"], "confirm"),
    ],
)
def test_a_double_tap_acts_once(open_page, earlier_taps, control_id):
    tapped_once = open_page(setup_script=FIXED_SEED)
    tapped_twice = open_page(setup_script=FIXED_SEED)
    tapped_once.tap(*earlier_taps, control_id)
    tapped_twice.tap(*earlier_taps)
    tapped_twice.double_tap(control_id)
    assert tapped_twice.text("main") == tapped_once.text("main")
    assert tapped_twice.dice() == tapped_once.dice()


@in_a_browser
def test_two_quick_taps_on_a_face_are_two_dice(open_page):
    phone = open_page()
    phone.double_tap("face-3")
    assert phone.dice() == [3, 3, 0, 0, 0]


@in_a_browser
def test_set_run_takes_up_a_run_that_is_under_way(open_page):
    phone = open_page()
    phone.tap("join")
    choices = {"stage": "8", "multiplier": "648", "plays": "2", "rerolls": "1"}
    for list_id, value in choices.items():
        phone.page.select_option(f"#{list_id}", value)
    phone.page.fill("#total", "3,000")
    phone.tap("submit")
    phone.set_goal("10,000")
    phone.enter_dice("32332")
    assert phone.kept_positions() == (1, 3, 4)
    assert phone.text("#headline") == "Keep 3 3 3 Reaches 10,000: 2.78%"
    # The record must not pass these dice off as the first roll of the run.
    assert ys.load_record(phone.read_record()).run.rolls == ()


@in_a_browser
def test_set_run_questions_an_impossible_total_and_keeps_the_dice_and_rerolls(open_page):
    phone = open_page()
    phone.enter_dice("6116612")
    dice = phone.dice()
    phone.tap("join")
    phone.page.fill("#total", "70")
    phone.tap("submit")
    assert "70 cannot be" in phone.text("#query")
    phone.tap("submit")
    assert phone.dice() == dice
    assert phone.text(".scoreboard").endswith("Rerolls 1 Total 70")


@in_a_browser
@pytest.mark.parametrize("rules", ["guide", UNUSUAL_RULES], ids=["guide", "unusual"])
def test_every_real_total_is_within_the_range_that_set_run_allows(open_page, rules):
    range_by_situation = open_page(rules).page.evaluate("GAME.totalRanges")
    assert range_by_situation[0] == {"least": 0, "most": 0}
    run_map = map_run(ys.load_rules(rules))
    for day in range(10, 30):
        for run_so_far, _ in retrace(ys.play_day("greedy", f"2026-12-{day}", rules)):
            if run_so_far.awaits is Awaits.DICE:
                allowed = range_by_situation[run_map.index[run_so_far.situation]]
                assert allowed["least"] <= run_so_far.total <= allowed["most"]


@in_a_browser
def test_a_play_is_entered_by_keyboard_and_announced_to_a_screen_reader(open_page):
    phone = open_page(**DESKTOP)
    phone.press_keys(*"61165", "Backspace", "6", "Enter", *"66")
    assert phone.settled_page().text_content("#spoken").startswith("Confirm Yacht")
    assert phone.page.get_by_role("button", name="Keep die 2, a 6", pressed=True).count() == 1
    phone.press_keys("Enter")
    assert phone.headline() == "Which relic came?"


@in_a_browser
def test_enter_takes_a_keep_that_was_typed(open_page):
    phone = open_page(**DESKTOP)
    phone.press_keys(*"61166", "k", *"6661", "Enter")
    assert phone.headline() == "Tap the new die"


@in_a_browser
@pytest.mark.parametrize(
    ("taps_while_busy", "headline"), [([], "Which relic came?"), (["tab-drill"], "Tap the roll")]
)
def test_keys_typed_while_it_solves_wait_but_are_dropped_if_the_tab_changes(
    open_page, taps_while_busy, headline
):
    phone = open_page(setup_script=STALL_THE_SOLVER, **DESKTOP)
    phone.page.evaluate("stalled = false; resume(); stalled = true")  # draws the first screen
    phone.tap("aim-win")  # a new aim has to be solved afresh
    phone.press_keys(*"66661", "Backspace", "6", "Enter")
    assert phone.page.is_visible("#busy")

    phone.tap(*taps_while_busy)
    phone.page.evaluate("stalled = false; resume()")
    assert phone.page.evaluate("memory.tally") == [0, 0]  # the keys answered no card of the drill
    phone.tap("tab-advice")
    assert phone.headline() == headline


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    "taps",
    [["tab-practice"], ["tab-drill"], ["tab-today", "spoilers", "differs", "kept-others"]],
    ids=["practice", "drill", "today"],
)
def test_enter_makes_the_keep_that_was_typed_or_clicked_on_every_tab(open_page, taps):
    clicked, typed, mixed = (open_page(setup_script=FIXED_SEED, **DESKTOP) for _ in range(3))
    clicked.tap(*taps, "die-0", "reroll")
    typed.tap(*taps)
    typed.press_keys(str(typed.dice()[0]), "Enter")
    mixed.tap(*taps, "die-0")
    mixed.press_keys("Enter")
    assert typed.text("main") == mixed.text("main") == clicked.text("main")


@in_a_browser
def test_enter_presses_a_button_that_was_reached_with_the_tab_key(open_page):
    phone = open_page(setup_script=FIXED_SEED, **DESKTOP)
    phone.tap("tab-practice", "die-0")
    phone.press_keys("Tab", "Enter")
    assert phone.kept_positions() == (1, 2)


@in_a_browser
def test_quick_taps_on_undo_redo_and_an_earlier_roll_all_count(open_page):
    phone = open_page()
    phone.enter_dice("6116")
    phone.double_tap("undo")
    assert phone.dice() == [6, 1, 0, 0, 0]
    phone.double_tap("redo")
    assert phone.dice() == [6, 1, 1, 6, 0]

    phone.tap("new", "tab-today", "spoilers", *["next"] * 4, "differs", "kept-others")
    phone.double_tap("earlier")
    assert phone.dice() == [6, 1, 1, 6, 6]


@in_a_browser
def test_a_quick_second_tap_on_undo_does_not_press_what_has_taken_its_place(open_page):
    phone = open_page(viewport={"width": 390, "height": 844})
    phone.tap("tab-today", "spoilers", "next", "differs", "kept-others")
    # Closing this question takes away a row, and so moves the toolbar. Put a button where it was.
    phone.page.add_style_tag(content="main:not(:has(#earlier)) #differs { height: 400px }")
    undo = phone.page.locator("#undo").bounding_box()
    phone.double_tap("undo")
    assert phone.has("differs")
    differs = phone.page.locator("#differs").bounding_box()
    assert differs["y"] < undo["y"] + undo["height"] / 2 < differs["y"] + differs["height"]


@in_a_browser
@pytest.mark.parametrize(
    "taps",
    [["fix", "cancel"], ["fix", "die-3", "undo"], ["fix", "face-1"], ["aim-win"]],
    ids=["leave it", "undo", "the same face", "another aim"],
)
def test_the_players_own_keep_lasts_while_the_dice_stay_the_same(open_page, taps):
    phone = open_page()
    phone.enter_dice("61166")
    phone.tap("die-0", "die-1", *taps)
    assert phone.kept_positions() == (2, 4, 5)


@in_a_browser
def test_a_die_is_corrected_by_keyboard_after_a_keep_was_picked(open_page):
    phone = open_page(**DESKTOP)
    phone.enter_dice("61166")
    phone.tap("die-1", "fix")
    phone.press_keys("2")
    assert phone.dice() == [6, 2, 1, 6, 6]


@in_a_browser
def test_a_face_is_never_written_like_a_count_of_dice(open_page):
    phone = open_page()
    phone.enter_dice("41126")
    for position in set(phone.kept_positions()) ^ {1}:
        phone.tap(f"die-{position - 1}")
    assert phone.text("#reroll") == "Reroll keep the 4"
    assert phone.headline() == "Keep the 4"
    phone.tap("fix", "die-3")
    assert phone.headline() == "Correct the fourth die"
