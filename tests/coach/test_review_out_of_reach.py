"""Once a run can no longer win or reach its goal, its keeps are judged for points."""

from pathlib import Path

import pytest

import yacht_sim as ys

# Both plays must score a Yacht to reach 24. The first does not, through no fault of the player's.
RULES = ys.Rules([24], plays=2)
UNLUCKY_PLAY = "66661 keep 6666 66662 keep 6666 66663\n"
YACHT_KEPT = UNLUCKY_PLAY + "55555\n"
YACHT_THROWN_AWAY = UNLUCKY_PLAY + "55555 keep none 12346 keep none 12246\n"

for_each_aim = pytest.mark.parametrize("objective", ["win", "reach-24"])


@for_each_aim
def test_a_blunder_after_that_lowers_the_grade_but_not_the_chance(objective):
    assert ys.review(YACHT_KEPT, RULES, objective=objective).grade == "A+"
    review = ys.review(YACHT_THROWN_AWAY, RULES, objective=objective)
    assert review.grade == "F"
    assert review.mistakes == 0
    assert review.result == pytest.approx(review.expectation + review.luck)

    assert [decision.out_of_reach for decision in review.decisions] == [False, False, True, True]
    for_score = ys.review(YACHT_THROWN_AWAY, RULES, objective="score")
    for decision, expected in zip(review.decisions[2:], for_score.decisions[2:], strict=True):
        assert decision.cost == 0
        assert decision.points_cost == expected.cost > 0
        assert (decision.best, decision.reason) == (expected.best, expected.reason)


def test_the_printed_review_names_those_blunders(command):
    record = ys.review(YACHT_THROWN_AWAY, RULES).record
    Path("run.txt").write_text(str(record))
    printed = command("review", "run.txt", "--objective", "reach-24").words
    assert "2 mistakes in 4 decisions." in printed
    assert "5 5 5 5 5 reroll all confirm" in printed
    assert "out of reach for 2 decisions" in printed


@for_each_aim
def test_the_hints_of_play_are_the_keeps_that_the_review_calls_best(objective):
    game = ys.play(rules=RULES, follow=True, objective=objective)
    game.roll("66661")
    game.confirm()
    hints = []
    for roll in ("55555", "12346"):
        game.roll(roll)
        hints.append(game.hint().best.keep)
        game.keep([])
    assert [decision.best for decision in ys.review(game.record).decisions[1:]] == hints


def test_the_hints_go_for_points_when_only_a_later_stage_is_out_of_reach():
    # After a x2 relic, stage 3 can score at most 216. Stage 2 can still be cleared.
    game = ys.play(rules=ys.Rules([2, 20, 250]), follow=True, objective="win")
    game.roll("66666")
    game.confirm()
    game.take(2)
    game.roll("11112")
    hint = game.hint()
    safest_keep = ys.solve(game.run.rules, "win")(game.run.state)
    assert hint.best.keep == game.hint("score").best.keep != safest_keep
    assert (hint.objective, hint.best.win, hint.options[-1].cost) == ("win", 0, 0)

    game.keep(hint.best.keep)
    assert ys.review(game.record).decisions[-1].points_cost == 0
