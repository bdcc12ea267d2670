"""The page's practice runs, with their tutor and review, and its drill of costly decisions."""

from collections import Counter

import pytest
from phone import FIXED_SEED, in_a_browser
from support import KNOWN

import yacht_sim as ys
from yacht_sim.page.game_data import export_game_data
from yacht_sim.strategy.runmap import map_run

REVIEW_PRACTICE_RUN = "reviewRun(memory.aim, replay(dealUntilDecision(memory.practice)))"

# This stores a practice run in which every play throws a Yacht away and then rolls another.
SET_UP_RECKLESS_AND_LUCKY_RUN = """() => {
  const play = ["d6", "d6", "d6", "d6", "d6", "k0", "d1", "d1", "d1", "d1", "d1", "k31"];
  update({ practice: { moves: Array(10).fill(play).flat(), seed: 1 } });
}"""

# This stores a practice run of best keeps while the aim can be reached, and of worst keeps after.
PLAY_WELL_AND_THEN_BADLY = """() => {
  let run = dealUntilDecision(memory.practice);
  while (replay(run).awaits === "decision") {
    const options = rankKeeps(memory.aim, replay(run));
    const option = options[0].success > 0 ? options[0] : options.at(-1);
    run = dealUntilDecision(appendMoves(run, [keepMove(option.mask)]));
  }
  update({ practice: run });
}"""

FIRST_ROLL_OF_EACH_SEED = """(count) => Array.from({ length: count }, (_, seed) => {
  return dealUntilDecision({ moves: [], seed }).moves.map(moveNumber);
})"""


def play_on_past_the_tutor(phone):
    """If the tutor has stopped the run, play on and return its reason. Otherwise return None."""
    if not phone.has("anyway"):
        return None
    reason = phone.text(".tutor .reason")
    phone.tap("anyway")
    return reason


def play_practice_run(phone):
    """Keep the commonest face until the run ends, whatever the tutor says.

    Return the tutor's reason at each decision, or None where it did not stop the run.
    """
    phone.tap("tab-practice")
    tutor_reasons = []
    while not phone.has("grade"):
        assert phone.kept_positions() == ()  # practice gives no hints
        dice = phone.dice()
        commonest = max(dice, key=dice.count)
        phone.keep([position for position, face in enumerate(dice, 1) if face == commonest])
        tutor_reasons.append(play_on_past_the_tutor(phone))
    return tutor_reasons


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    ("rules", "goal", "graded_for"),
    [("guide", None, "score"), ("no-relics", None, "winning"), ("guide", "4k", "reaching 4,000")],
)
def test_the_tutor_and_the_grade_agree_with_pythons_review(open_page, rules, goal, graded_for):
    phone = open_page(rules, setup_script=FIXED_SEED)
    if goal:
        phone.set_goal(goal)
    tutor_reasons = play_practice_run(phone)
    review = ys.review(phone.read_record())

    # The tutor stops some of the mistakes, but not the small ones.
    stops = [reason for reason in tutor_reasons if reason is not None]
    mistakes = [decision for decision in review.decisions if decision.cost > 0]
    assert 0 < len(stops) < len(mistakes)
    for tutor_reason, decision in zip(tutor_reasons, review.decisions, strict=True):
        assert tutor_reason in (None, decision.reason)

    assert phone.text("#grade") == review.grade != "A+"
    assert f"Graded for {graded_for}." in phone.text(".grade")
    costliest = max(mistakes, key=lambda decision: decision.cost)
    assert phone.text(".options .reason") == costliest.reason

    page_review = phone.page.evaluate(REVIEW_PRACTICE_RUN)
    assert page_review["expectation"] == pytest.approx(review.expectation)
    assert page_review["luck"] == pytest.approx(review.luck)
    assert page_review["mistakes"] == pytest.approx(-review.mistakes)
    assert page_review["meanCost"] == pytest.approx(review.mean_cost)


@in_a_browser
def test_playing_to_win_the_tutor_allows_a_keep_that_only_loses_points(open_page):
    phone = open_page(setup_script=FIXED_SEED)
    phone.tap("aim-win")
    tutor_reasons = play_practice_run(phone)
    record = phone.read_record()
    assert ys.review(record, objective="score").mistakes < -100
    for tutor_reason, decision in zip(tutor_reasons, ys.review(record).decisions, strict=True):
        if tutor_reason is not None:
            assert decision.cost > 0


@in_a_browser
def test_the_reviews_figures_add_up_even_when_luck_passes_a_hundred_per_cent(open_page):
    phone = open_page("no-relics", setup_script=FIXED_SEED)
    phone.tap("tab-practice")
    phone.page.evaluate(SET_UP_RECKLESS_AND_LUCKY_RUN)
    cells = phone.settled_page().locator(".sums dd").all_inner_texts()
    expectation, luck, mistakes, result = (
        float(cell.replace("\N{MINUS SIGN}", "-").replace(" ", "").removesuffix("%"))
        for cell in cells
    )
    assert luck > 100
    assert expectation + luck + mistakes == pytest.approx(result, abs=0.02)


@in_a_browser
def test_the_practice_dice_are_fair(open_page):
    roll_count = 6000
    rules = ys.Rules()
    hand_counts = Counter()
    for roll in open_page().page.evaluate(FIRST_ROLL_OF_EACH_SEED, roll_count):
        hand, _points = rules.score(roll)
        hand_counts[hand] += 1
    for hand, ways in KNOWN["first_roll_counts_of_7776"].items():
        expected = roll_count * ways / 7776
        standard_deviation = expected**0.5
        assert abs(hand_counts[hand] - expected) < 4 * standard_deviation


@pytest.mark.long
@in_a_browser
def test_a_goal_that_no_run_can_reach_is_said_to_be_so_and_gets_no_grade(open_page):
    phone = open_page(setup_script=FIXED_SEED)
    phone.set_goal("1m")
    assert "Out of reach" in phone.text("#aim")
    play_practice_run(phone)
    assert "No grade" in phone.text(".grade")


@in_a_browser
def test_the_drill_brings_a_missed_card_back_after_two_others(open_page):
    phone = open_page()
    phone.tap("tab-drill")
    first_card = phone.dice()
    for _ in range(3):
        phone.keep(())
        assert "yours costs" in phone.text("#headline")
        phone.tap("next")
    assert phone.dice() == first_card
    assert phone.headline() == "You missed this before"


@in_a_browser
def test_a_missed_card_is_remembered_without_pressing_next(open_page):
    phone = open_page()
    phone.tap("tab-drill")
    first_card = phone.dice()
    for _ in range(3):
        phone.keep(())
        assert phone.text(".reason")
        phone.tap("tab-advice", "tab-drill")
    assert phone.dice() == first_card
    assert phone.headline() == "You missed this before"


@in_a_browser
def test_a_warning_under_a_goal_becomes_a_card_and_undo_only_drops_the_warning(open_page):
    phone = open_page(setup_script=FIXED_SEED)
    phone.set_goal("4000")
    phone.tap("tab-practice")
    while not phone.has("anyway"):
        view_before_warning = phone.text(".view")
        phone.tap("confirm")
    dice = phone.dice()
    tutor_reason = phone.text(".reason")
    phone.tap("undo")
    assert phone.text(".view") == view_before_warning

    phone.tap("tab-drill")
    assert phone.dice() == dice
    assert phone.headline() == "You missed this before"
    phone.tap("confirm")
    assert phone.text(".reason") == tutor_reason
    assert "4,000" in phone.text("#aim")


def throw_everything_away_once_out_of_reach(phone):
    """Confirm each roll until the aim is out of reach, and then reroll all five every time.

    Return the tutor's reason at each decision, or None where it did not stop the run.
    """
    tutor_reasons = []
    while not phone.has("grade"):
        phone.tap("reroll" if "Out of reach" in phone.text("#aim") else "confirm")
        tutor_reasons.append(play_on_past_the_tutor(phone))
    return tutor_reasons


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    ("rules", "goal"), [("guide", "20k"), (ys.Rules([30], plays=3), None)], ids=["goal", "win"]
)
def test_once_the_aim_is_out_of_reach_keeps_are_judged_for_points(open_page, rules, goal):
    phone = open_page(rules, setup_script=FIXED_SEED)
    if goal:
        phone.set_goal(goal)
    phone.tap("tab-practice")
    tutor_reasons = throw_everything_away_once_out_of_reach(phone)

    review = ys.review(phone.read_record())
    decisions = zip(tutor_reasons, review.decisions, strict=True)
    stops = [(reason, decision) for reason, decision in decisions if reason is not None]
    assert any(decision.cost == 0 for _, decision in stops)
    for tutor_reason, decision in stops:
        assert tutor_reason == decision.reason
    assert phone.text("#grade") == review.grade != "A+"
    page_review = phone.page.evaluate(REVIEW_PRACTICE_RUN)
    assert page_review["mistakes"] == pytest.approx(-review.mistakes)
    points_lost = sum(decision.points_cost for decision in review.decisions)
    assert page_review["pointsLost"] == pytest.approx(points_lost)
    assert points_lost > 0


@in_a_browser
def test_faultless_play_for_a_goal_and_then_blunders_get_pythons_grade(open_page):
    phone = open_page(setup_script=FIXED_SEED)
    phone.set_goal("20k")
    phone.tap("tab-practice")
    phone.settled_page().evaluate(PLAY_WELL_AND_THEN_BADLY)
    review = ys.review(phone.read_record())
    assert review.mistakes == 0 < review.expectation
    assert phone.text("#grade") == review.grade
    assert review.grade in ("C", "D", "F")
    costliest = max(review.decisions, key=lambda decision: decision.points_cost)
    assert phone.text(".options .reason") == costliest.reason


@in_a_browser
def test_the_advice_and_the_drill_also_count_points_once_a_goal_is_out_of_reach(open_page):
    phone = open_page(setup_script=FIXED_SEED)
    phone.set_goal("1m")
    phone.enter_dice("66666")
    assert "As sure" not in phone.text(".options")

    phone.tap("tab-practice")
    phone.settled_page().evaluate("update({ practice: { moves: Array(5).fill('d6'), seed: 1 } })")
    phone.tap("reroll")
    assert phone.has("anyway")
    phone.tap("tab-drill")
    assert "Out of reach" in phone.text("#aim")
    phone.tap("reroll")
    assert "yours costs" in phone.text("#headline")


def test_the_drills_cards_are_spread_over_the_run():
    rules = ys.load_rules("guide")
    cards = export_game_data(rules)["drills"]["score"]
    situations = [map_run(rules).situations[card.situation] for card in cards]
    assert len(set(cards)) == len(cards) >= 28
    assert max(Counter(situations).values()) <= 4
    assert {situation.stage for situation in situations[:8]} == set(range(1, 9))
