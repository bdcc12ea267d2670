"""Entering a real game, by touch and by keyboard."""

import pytest
from phone import DESKTOP, FIXED_SEED, in_a_browser
from support import CHRISTMAS, SAMPLES

import yacht_sim as ys
from yacht_sim.game.engine import Awaits, retrace
from yacht_sim.strategy.runmap import map_run

READINGS = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])
# The solver runs out of time at once, and goes on only when the test says.
STALLED = """window.stalled = true; let clock = 0;
performance.now = () => (clock += stalled ? 1000 : 0);
window.setTimeout = (later) => { window.resume = later; };"""


@in_a_browser
@pytest.mark.parametrize(
    ("rules", "policy"),
    [("one-each", "reach-200"), (READINGS, "optimal-score"), ("no-relics", "optimal")],
)
def test_a_whole_run_needs_only_its_dice_and_relics(opened, rules, policy):
    phone, run = opened(rules), ys.play_day(policy, CHRISTMAS, rules)
    if policy == "reach-200":
        phone.play_for("200")
    for point, step in retrace(run):
        if point.awaits is Awaits.DICE:
            phone.roll(step)
        elif point.awaits is Awaits.DECISION:
            assert phone.kept() == step
        elif len(point.rules.relics.chances(point.situation.relics)) > 1:
            phone.tap(f"relic-{step}")
    phone.tap(*["confirm"] * phone.has("confirm"))
    ending = "Run won" if run.won else "Run lost"
    assert phone.text() == ("Goal reached" if policy == "reach-200" else ending)
    assert phone.text("#headline").endswith(f"total {run.total:,}")
    record = ys.load_record(phone.record())
    assert (record.run, str(record.date)) == (run, CHRISTMAS)


@in_a_browser
def test_the_goals_chance_shows_from_the_start_and_the_end_tells_of_it(opened):
    phone, run = opened(), ys.play_day("stand", CHRISTMAS)
    phone.play_for("10k")
    assert phone.text("#aim") == "Goal: a total of 10,000. Chance 10.78%"
    phone.enter(run)
    assert phone.text() == f"Goal missed by {10_000 - run.total:,}"


@in_a_browser
def test_after_a_third_roll_it_says_to_confirm_and_any_die_can_be_corrected(opened):
    phone = opened()
    phone.roll("611")
    phone.tap("die-1", "face-2")
    phone.roll("66")
    phone.tap("die-2", "fix", "face-2")
    assert (phone.dice(), phone.kept()) == ([6, 2, 2, 6, 6], (1, 4, 5))
    phone.roll("13")
    phone.keep((1, 4, 5))
    phone.roll("45")
    assert phone.text() == "Confirm Three of a Kind in the game"
    phone.tap("die-2", "face-4")
    assert phone.text() == "Confirm Full House in the game"
    assert ys.load_record(phone.record()).run.plays[0].rolls[-1] == (6, 4, 4, 6, 6)


@in_a_browser
@pytest.mark.parametrize(
    ("before", "name"),
    [
        (["face-6"] * 4, "face-6"),
        (["face-6"] * 5, "confirm"),
        (["face-6"] * 5, "relic-2"),
        (["tab-today", "spoilers"], "next"),
        (["tab-practice"], "reroll"),
        (["tab-drill"], "confirm"),
    ],
)
def test_a_double_tap_acts_once(opened, before, name):
    once, twice = (opened(before=FIXED_SEED) for _ in range(2))
    once.tap(*before, name)
    twice.tap(*before)
    twice.double_tap(name)
    assert (twice.text("main"), twice.dice()) == (once.text("main"), once.dice())


@in_a_browser
def test_two_quick_taps_on_a_face_are_two_dice(opened):
    phone = opened()
    phone.double_tap("face-3")
    assert phone.dice() == [3, 3, 0, 0, 0]


@in_a_browser
def test_a_run_under_way_is_taken_up(opened):
    phone = opened()
    phone.tap("join")
    for name, value in {"stage": "8", "multiplier": "648", "plays": "2", "rerolls": "1"}.items():
        phone.page.select_option(f"#{name}", value)
    phone.page.fill("#total", "3,000")
    phone.tap("submit")
    phone.play_for("10,000")
    phone.roll("32332")
    assert (phone.kept(), phone.text("#headline")) == (
        (1, 3, 4),
        "Keep 3 3 3 Reaches 10,000: 2.78%",
    )
    assert ys.load_record(phone.record()).run.rolls == ()


@in_a_browser
def test_set_run_questions_an_impossible_total_and_keeps_the_rerolls(opened):
    phone = opened()
    phone.roll("6116612")
    dice = phone.dice()
    phone.tap("join")
    phone.page.fill("#total", "70")
    phone.tap("submit")
    assert "70 cannot be" in phone.text("#query")
    phone.tap("submit")
    assert (phone.dice(), phone.text(".scoreboard")[-18:]) == (dice, "Rerolls 1 Total 70")


@in_a_browser
@pytest.mark.parametrize("rules", ["guide", READINGS], ids=range(2))
def test_every_real_total_is_within_the_range_that_set_run_allows(opened, rules):
    phone, run_map = opened(rules), map_run(ys.load_rules(rules))
    runs = (ys.play_day("greedy", f"2026-12-{day}", rules) for day in range(10, 30))
    points = [point for run in runs for point, _ in retrace(run) if point.awaits is Awaits.DICE]
    ranges = phone.page.evaluate("[...GAME.links.keys()].map(totalsAt)")
    assert ranges[0] == [0, 0]
    for point in points:
        least, most = ranges[run_map.index[point.situation]]
        assert least <= point.total <= most


@in_a_browser
def test_the_keyboard_serves_and_a_screen_reader_is_told(opened):
    phone = opened(**DESKTOP)
    phone.type(*"61165", "Backspace", "6", "Enter", *"66")
    assert phone.solved().text_content("#spoken").startswith("Confirm Yacht")
    assert phone.page.get_by_role("button", name="Keep die 2, a 6", pressed=True).count() == 1
    phone.type("Enter")
    assert phone.text() == "Which relic came?"


@in_a_browser
def test_enter_takes_a_keep_that_was_typed(opened):
    phone = opened(**DESKTOP)
    phone.type(*"61166", *"k6661", "Enter")
    assert phone.text() == "Tap the new die"


@in_a_browser
@pytest.mark.parametrize(
    ("taps", "shown"), [([], "Which relic came?"), (["tab-drill"], "Tap the roll")]
)
def test_keys_typed_while_it_solves_wait_for_their_screen(opened, taps, shown):
    phone = opened(before=STALLED, **DESKTOP)
    phone.page.evaluate("stalled = false; resume(); stalled = true")
    phone.tap("aim-win")
    phone.type(*"66661", "Backspace", "6", "Enter")
    assert phone.page.is_visible("#busy")
    phone.tap(*taps)
    phone.page.evaluate("stalled = false; resume()")
    assert phone.page.evaluate("memory.tally") == [0, 0]
    phone.tap("tab-advice")
    assert phone.text() == shown
