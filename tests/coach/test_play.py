"""Playing a game move by move, resuming it from its record, and reviewing it afterwards."""

from pathlib import Path

import numpy as np
import pytest
from support import CHRISTMAS, PRESETS, near, refused

import yacht_sim as ys


def take_hint(game):
    game.keep(game.hint().best.keep)


def finish_by_hints(game):
    """Take every hint until the game ends, and return the run."""
    while not game.run.finished:
        take_hint(game)
    return game.run


def test_hints_on_a_date_play_as_the_best_policy_does():
    assert finish_by_hints(ys.play(CHRISTMAS)) == ys.play_day("optimal-score", CHRISTMAS)


@pytest.mark.parametrize(
    "settings", [{"date": CHRISTMAS}, {"seed": 7}, {"seed": 0, "rules": {"plays": 2}}]
)
def test_a_run_resumed_at_every_move_is_the_same_run(settings):
    game = ys.play(record="run.txt", **settings)
    while not game.run.finished:
        take_hint(game)
        game = ys.play(record="run.txt")
    assert game.run == finish_by_hints(ys.play(**settings))


def test_a_followed_game_can_be_resumed_and_undone_at_every_step():
    game = ys.play(CHRISTMAS, follow=True, record="run.txt")
    moves = [
        (game.roll, "61616"),
        (game.keep, "--6-6"),
        (game.roll, "123"),
        (game.keep, [6, 6]),
        (game.roll, "66666"),
        (game.take, 3),
        (game.roll, "12356"),
    ]
    earlier_runs = []
    for make_move, typed in moves:
        earlier_runs.append(game.run)
        make_move(typed)
        assert ys.play(record="run.txt").run == game.run
    assert game.run.total == 12
    assert game.hint().state.multiplier == 3

    for earlier_run in reversed(earlier_runs):
        game.undo()
        assert ys.load_record("run.txt").run == game.run == earlier_run
    with refused("nothing to undo"):
        game.undo()


def test_the_next_roll_shows_which_of_several_equal_dice_was_kept():
    game = ys.play(CHRISTMAS, follow=True)
    game.roll("61166")
    game.keep("6")
    game.roll("23456")  # The only 6 is in fifth place, so that is the one that was kept.
    assert game.run.keeps == ((5,),)
    assert game.run.rolls[-1] == (2, 3, 4, 5, 6)


def test_the_record_of_another_game_is_never_written_over():
    game = ys.play(seed=1, record="run.txt")
    take_hint(game)
    take_hint(game)
    saved = Path("run.txt").read_text()
    with refused("holds a game on other dice"):
        ys.play(seed=2, record="run.txt")
    assert Path("run.txt").read_text() == saved


def test_a_file_that_is_not_a_record_is_never_written_over():
    Path("notes.txt").write_text("my notes")
    with refused("line 1"):
        ys.play(record="notes.txt")
    assert Path("notes.txt").read_text() == "my notes"


@pytest.mark.parametrize("objective", ["win", "score"])
@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("policy", ["most-common", "reroll-all", "stand"])
def test_a_result_is_the_sum_of_expectation_luck_and_mistakes(policy, rules, objective):
    run = ys.play_day(policy, CHRISTMAS, rules)
    review = ys.review(run, objective=objective)
    best_play = ys.evaluate(ys.solve(rules, objective), rules)
    if objective == "score":
        assert review.result == run.total
        assert review.expectation == near(best_play.mean_score)
    else:
        assert review.result == run.won
        assert review.expectation == near(best_play.win)
    parts = review.expectation + review.luck + review.mistakes
    assert parts == pytest.approx(review.result, abs=1e-8)
    if (policy, objective) != ("stand", "win"):  # Standing need not cost any chance of winning.
        assert review.mistakes < 0
    assert review.foresight is None


@pytest.mark.long
def test_best_play_makes_no_mistakes_and_its_luck_averages_zero():
    sample = ys.simulate("optimal-score", "no-relics", runs=200, seed=1)
    reviews = [ys.review(sample.replay(number), objective="score") for number in range(sample.runs)]
    assert {review.mistakes for review in reviews} == {0}
    assert abs(np.mean([review.luck for review in reviews])) < 4 * sample.mean_score_se
    assert 42 < np.mean([review.percentile for review in reviews]) < 58


def test_a_review_gives_a_mistake_the_same_cost_as_advice_does():
    [decision] = ys.review("66666 keep none ...\n").decisions
    costs = {option.keep: option.cost for option in ys.advise("66666", objective="score").options}
    assert decision.kept == ()
    assert decision.best == (6, 6, 6, 6, 6)
    assert decision.cost == costs[()]


def test_a_review_with_foresight_uses_the_days_dice_only_if_they_dealt_the_run():
    game = ys.play(CHRISTMAS)
    finish_by_hints(game)
    assert ys.review(game.record, foresight=True).foresight.total == ys.plan_day(CHRISTMAS).total

    # On other dice, only the record's own are known, so the plan stops where they run out.
    other_dice = f"date: {CHRISTMAS}\n11111 relic 2\n22222"
    assert ys.review(other_dice, foresight=True).foresight.horizon is not None
    with refused("does not deal the record's dice"):
        ys.review(other_dice, foresight=True, source="default")


def test_resuming_keeps_comments_and_titles():
    record = Path("run.txt")
    typed = f"Christmas\ndate: {CHRISTMAS}\n61166 relic 3  # not sure\n# then lunch\n"
    record.write_text(typed)
    game = ys.play(follow=True, record="run.txt")
    assert record.read_text() == typed

    game.roll("12345")
    ending = "# Christmas\n61166 relic 3  # not sure\n# then lunch\n12345 ...\n"
    assert record.read_text().endswith(ending)

    for _ in range(4):  # Undo every move.
        game.undo()
    assert record.read_text().endswith("# Christmas\n# not sure\n# then lunch\n")


def test_two_games_on_one_record_do_not_write_over_each_other():
    first = ys.play(seed=1, record="run.txt")
    second = ys.play(seed=1, record="run.txt")
    first.confirm()
    with refused("changed by another game"):
        second.keep([])
    assert ys.load_record("run.txt").run == first.run


def test_punctuation_in_a_name_or_a_path_does_not_make_the_record_look_changed():
    source_path = "my #1 \N{EN DASH} source.toml"
    ys.save_source("default", source_path)
    game = ys.play(CHRISTMAS, ys.Rules(name="**a** `b` #c"), source_path, record="run.txt")
    for _ in range(3):
        take_hint(game)
    assert ys.load_record("run.txt").run == game.run


@pytest.mark.parametrize("positions", [(0,), (9,), (-1, 2), (1, 1), (1, 1, 1, 1, 1), "12"])
def test_a_keep_of_impossible_positions_is_refused(positions):
    with refused("positions from 1 to 5"):
        ys.play(CHRISTMAS).run.keep(positions)


@pytest.mark.parametrize("faces", [(7, 1), (0, 1), (1,), (1, 2, 3), (2.5, 1), "12"])
def test_a_roll_of_impossible_faces_or_the_wrong_number_of_them_is_refused(faces):
    with refused("2 faces from 1 to 6"):
        ys.play(CHRISTMAS).run.keep((3, 1, 2)).roll(faces)
