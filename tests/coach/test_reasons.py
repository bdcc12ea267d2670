"""Advice and reviews explain in a sentence why one keep is better than another."""

import random
import re
from itertools import combinations_with_replacement

import pytest
from close_keeps import CLOSE_KEEPS, reason_for
from support import SAMPLES, refused

import yacht_sim as ys
from yacht_sim.coach.reasons import reason
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solution import rank_keeps
from yacht_sim.strategy.solver import solve_rules_cached

# With four 6s kept and two rerolls left, this is the chance of a fifth.
CHANCE_OF_YACHT = 11 / 36


def reason_against_confirming(dice, rules=None, objective="score"):
    """Review a run whose first roll was confirmed, and return why another keep was better."""
    review = ys.review(f"{dice}\n", rules, objective=objective)
    return review.decisions[-1].reason


def test_a_worse_hand_is_better_where_it_keeps_the_stage_open():
    advice = ys.advise("12356", stage=8, multiplier=432, objective="score")
    assert advice.best.keep == (1, 2, 3, 5, 6)
    assert "Scoring 0 keeps it open for two more plays." in advice.reason


def test_under_a_goal_more_plays_mean_more_tries_and_not_more_points():
    situation = {"stage": 8, "multiplier": 648, "total": 3000, "objective": "reach-10000"}
    every_roll = combinations_with_replacement(range(1, 7), 5)
    reasons = [ys.advise(dice, **situation).reason for dice in every_roll]
    # The ending is empty for a reason that does not speak of more plays.
    endings = {sentence.partition("More plays mean ")[2] for sentence in reasons}
    assert endings == {"", "more tries at the hand that the goal needs."}


def test_the_percentile_says_that_it_is_over_all_possible_days(command):
    printed = command("review", SAMPLES / "run.txt")
    assert "over all possible days, not on these dice" in printed.words


def test_for_score_the_reason_compares_mean_points():
    mean_points = 7 + (12 - 7) * CHANCE_OF_YACHT  # Four of a Kind scores 7, and a Yacht 12.
    assert reason_against_confirming("66661") == (
        f"In this play, yours scores 7, and keeping 6 6 6 6 averages {mean_points:.2f}."
    )


def test_for_winning_the_reason_compares_the_chances_of_clearing_the_stage():
    assert reason_against_confirming("66661", ys.Rules([12], plays=1), "win") == (
        "With one play left, the chance of clearing the stage is 0% for yours, and "
        f"{CHANCE_OF_YACHT:.2%} for keeping 6 6 6 6."
    )


def test_for_a_goal_the_reason_compares_the_chances_of_the_hand_that_it_needs():
    assert reason_against_confirming("66661", ys.Rules([1], plays=1), "reach-12") == (
        "In this play, the chance of Yacht is 0% for yours, and "
        f"{CHANCE_OF_YACHT:.2%} for keeping 6 6 6 6."
    )


def test_the_hand_that_is_named_is_one_that_the_better_keep_can_make():
    sentence = reason_against_confirming("65345", objective="reach-10k")
    assert "chance of Large Straight or better" in sentence


@pytest.mark.parametrize("case", CLOSE_KEEPS, ids=lambda case: case.dice)
def test_keeps_whose_figures_look_alike_are_told_apart_in_words(case):
    assert reason_for(case) == case.reason


def figures_in(sentence):
    """Return the chances and the points that a reason quotes, as they are written."""
    chances = re.findall(r"1 in [\d.,e]+(?: \w+llion)?|[<>]?[\d.]+%", sentence)
    points = re.findall(r"(?:[Ss]cor(?:es|ing)|averages|, for) ([\d,]+(?:\.\d+)?)", sentence)
    return chances + points


@pytest.mark.long
@pytest.mark.parametrize("preset", ["guide", "one-each", "no-relics"])
def test_no_reason_compares_two_figures_that_look_alike(preset, sweeping):
    rules = ys.load_rules(preset)
    rng = random.Random(0)
    greedy = ys.evaluate("greedy", rules)
    easy_goal, hard_goal = greedy.percentile(5), greedy.percentile(80)
    goals = {"win": 0, "score": 0, f"reach-{easy_goal}": easy_goal, f"reach-{hard_goal}": hard_goal}
    for objective, goal in goals.items():
        best = solve_rules_cached(rules, read_objective(objective))
        for situation in rng.choices(map_run(rules).situations, k=3000 if sweeping else 250):
            state = ys.make_state(
                rng.choices(range(1, 7), k=5),
                rules,
                **situation._asdict(),
                rerolls_left=rng.randint(1, rules.rerolls),
                total=situation.score + rng.randint(0, goal) * situation.stage // rules.stages,
            )
            options = rank_keeps(best, state)
            for yours in (None, *options[1:4], rng.choice(options)):
                sentence = reason(best, state, options, yours)
                figures = figures_in(sentence)
                assert len(set(figures)) == len(figures), (state, objective, sentence)
                # Nothing is a little more than certain, or a little less than impossible.
                assert not re.search(r" 100% .* little higher| 0% .* little lower", sentence)


def test_a_goal_that_no_run_can_reach_gets_no_grade():
    assert "No grade" in repr(ys.review("66666 keep none 12346\n", objective="reach-1m"))


def test_the_commands_give_the_reason(command, tmp_path):
    sentence = reason_against_confirming("66661")
    (tmp_path / "run.txt").write_text("66661\n")
    assert sentence in command("review", "run.txt").words
    advice = command("advise", "66661", "--objective", "score")
    assert sentence.replace("yours", "confirming") in advice.words


def test_luck_and_mistakes_can_exceed_a_hundred_per_cent():
    yachts_thrown_away_and_rolled_again = "66666 keep none 11111\n" * 10
    review = ys.review(yachts_thrown_away_and_rolled_again, "no-relics", objective="win")
    assert review.luck > 1
    assert f"+ luck {review.luck:.2%} - mistakes {-review.mistakes:.2%}." in repr(review)


def test_a_record_is_reviewed_for_the_objective_that_it_names():
    record = ys.load_record(SAMPLES / "run-2.txt")
    assert str(record) == (SAMPLES / "run-2.txt").read_text()
    assert "for the chance of reaching 10,000:" in repr(ys.review(record))
    assert ys.review(record, objective="score").objective == "score"
    with refused("unknown objective 'fun'"):
        ys.review("objective: fun\n66666\n")
