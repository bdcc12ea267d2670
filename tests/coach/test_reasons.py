from itertools import combinations_with_replacement

from support import SAMPLES, refused

import yacht_sim as ys

THROWN_AWAY = "66666 keep none 11111\n" * 10


def reason_for(dice, kept, rules=None, objective="score", before=""):
    after = "" if len(kept) == 5 else f" keep {kept} ..."
    return ys.review(f"{before}{dice}{after}\n", rules, objective=objective).decisions[-1].reason


def test_a_worse_hand_is_better_where_it_keeps_the_stage_open():
    advice = ys.advise("12356", stage=8, multiplier=432, objective="score")
    assert advice.best.keep == (1, 2, 3, 5, 6)
    assert "Scoring 0 keeps it open for two more plays." in advice.reason


def test_under_a_goal_more_plays_mean_more_tries_and_not_more_points():
    moment = {"stage": 8, "multiplier": 648, "total": 3000, "objective": "reach-10000"}
    reasons = [
        ys.advise(dice, **moment).reason for dice in combinations_with_replacement(range(1, 7), 5)
    ]
    endings = {reason.partition("More plays mean ")[2] for reason in reasons}
    assert endings == {"", "more tries at the hand that the goal needs."}


def test_the_percentile_says_that_it_is_over_all_possible_days(command):
    assert (
        "over all possible days, not on these dice" in command("review", SAMPLES / "run.txt").words
    )


def test_a_keep_that_scores_less_is_told_by_how_much():
    # Two more tries at a sixth 6 make it 11 times in 36, for 12 points in place of 7.
    assert reason_for("66661", "66661") == (
        f"In this play, yours scores 7, and keeping 6 6 6 6 averages {7 + 5 * 11 / 36:.2f}."
    )


def test_a_risk_is_told_by_the_chances_of_clearing_and_the_plays_left():
    assert reason_for("66661", "66661", ys.Rules([12], plays=1), "win") == (
        "With one play left, the chance of clearing the stage is 0% for yours, and "
        f"{11 / 36:.2%} for keeping 6 6 6 6."
    )


def test_a_goal_is_told_by_the_hand_that_it_needs():
    assert reason_for("66661", "66661", ys.Rules([1], plays=1), "reach-12") == (
        f"In this play, the chance of Yacht is 0% for yours, and {11 / 36:.2%} for keeping 6 6 6 6."
    )


def test_the_hand_that_is_named_is_one_that_the_better_keep_can_make():
    assert "chance of Large Straight or better" in reason_for("65345", "65345", None, "reach-10k")


def test_an_aim_that_no_run_can_reach_gets_no_grade():
    assert "No grade" in repr(ys.review("66666 keep none 12346\n", objective="reach-1m"))


def test_the_commands_give_the_reason(command, tmp_path):
    why = reason_for("66661", "66661")
    (tmp_path / "run.txt").write_text("66661\n")
    assert why in command("review", "run.txt").words
    advice = command("advise", "66661", "--objective", "score")
    assert why.replace("yours", "confirming") in advice.words


def test_luck_and_mistakes_can_pass_a_hundred_per_cent():
    found = ys.review(THROWN_AWAY, "no-relics", objective="win")
    assert found.luck > 1
    assert f"+ luck {found.luck:.2%} - mistakes {-found.mistakes:.2%}." in repr(found)


def test_a_record_is_reviewed_for_the_objective_that_it_names():
    record = ys.load_record(SAMPLES / "run-2.txt")
    assert str(record) == (SAMPLES / "run-2.txt").read_text()
    assert "for the chance of reaching 10,000:" in repr(ys.review(record))
    assert ys.review(record, objective="score").objective == "score"
    with refused("unknown objective 'fun'"):
        ys.review("objective: fun\n66666\n")
