"""Playing, resuming and reviewing."""

from pathlib import Path

import numpy as np
import pytest
from support import CHRISTMAS, PRESETS, near, refused

import yacht_sim as ys


def take_the_hint(game, moves=999):
    for _ in range(moves):
        if not game.run.finished:
            game.keep(game.hint().best.keep)
    return game


def test_hints_on_a_date_play_as_the_best_policy_does():
    assert take_the_hint(ys.play(CHRISTMAS)).run == ys.play_day("optimal-score", CHRISTMAS)


@pytest.mark.parametrize(
    "dice", [{"date": CHRISTMAS}, {"seed": 7}, {"seed": 0, "rules": {"plays": 2}}]
)
def test_a_run_resumed_at_every_move_is_the_same_run(dice):
    game = ys.play(record="run.txt", **dice)
    while not game.run.finished:
        take_the_hint(game, 1)
        game = ys.play(record="run.txt")
    assert game.run == take_the_hint(ys.play(**dice)).run


def test_following_resumes_and_undoes_at_every_step():
    game, history = ys.play(CHRISTMAS, follow=True, record="run.txt"), []
    steps = [
        ("roll", "61616"),
        ("keep", "--6-6"),
        ("roll", "123"),
        ("keep", [6, 6]),
        ("roll", "66666"),
    ]
    for move, typed in [*steps, ("take", 3), ("roll", "12356")]:
        history.append(game.run)
        getattr(game, move)(typed)
        assert ys.play(record="run.txt").run == game.run
    assert (game.run.total, game.hint().state.multiplier) == (12, 3)
    for earlier in reversed(history):
        game.undo()
        assert ys.load_record("run.txt").run == game.run == earlier
    with refused("nothing to undo"):
        game.undo()


def test_the_next_roll_shows_which_of_two_alike_dice_was_kept():
    game = ys.play(CHRISTMAS, follow=True)
    for move, typed in (("roll", "61166"), ("keep", "6"), ("roll", "23456")):
        getattr(game, move)(typed)
    assert (game.run.keeps, game.run.rolls[-1]) == (((5,),), (2, 3, 4, 5, 6))


def test_another_game_is_never_written_over():
    take_the_hint(ys.play(seed=1, record="run.txt"), 2)
    Path("notes.txt").write_text("my notes")
    saved = Path("run.txt").read_text()
    with refused("holds a game on other dice"):
        ys.play(seed=2, record="run.txt")
    with refused("line 1"):
        ys.play(record="notes.txt")
    assert (Path("run.txt").read_text(), Path("notes.txt").read_text()) == (saved, "my notes")


@pytest.mark.parametrize("objective", ["win", "score"])
@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("policy", ["most-common", "reroll-all", "stand"])
def test_a_result_is_exactly_expectation_luck_and_mistakes(policy, rules, objective):
    run = ys.play_day(policy, CHRISTMAS, rules)
    found, best = (
        ys.review(run, objective=objective),
        ys.evaluate(ys.solve(rules, objective), rules),
    )
    assert found.result == (run.total if objective == "score" else run.won)
    assert found.expectation == near(best.mean_score if objective == "score" else best.win)
    assert found.expectation + found.luck + found.mistakes == pytest.approx(found.result, abs=1e-8)
    assert found.mistakes < 0 or (policy, objective) == ("stand", "win")
    assert found.foresight is None


@pytest.mark.slow
def test_best_play_makes_no_mistakes_and_luck_averages_nothing():
    sample = ys.simulate("optimal-score", "no-relics", runs=200, seed=1)
    reviews = [ys.review(sample.replay(run), objective="score") for run in range(sample.runs)]
    assert {found.mistakes for found in reviews} == {0}
    assert abs(np.mean([found.luck for found in reviews])) < 4 * sample.mean_score_se
    assert 42 < np.mean([found.percentile for found in reviews]) < 58


def test_a_mistake_is_priced_as_advice_prices_it():
    [decision] = ys.review("66666 keep none ...\n").decisions
    costs = {option.keep: option.cost for option in ys.advise("66666", objective="score").options}
    assert (decision.kept, decision.best, decision.cost) == ((), (6,) * 5, costs[()])


def test_foresight_uses_the_days_stream_only_if_it_dealt_the_run():
    game = take_the_hint(ys.play(CHRISTMAS))
    assert ys.review(game.record, foresight=True).foresight.total == ys.plan_day(CHRISTMAS).total
    typed = f"date: {CHRISTMAS}\n11111 relic 2\n22222"
    assert ys.review(typed, foresight=True).foresight.horizon is not None
    with refused("does not deal the record's dice"):
        ys.review(typed, foresight=True, source="default")


def test_resuming_keeps_comments_and_titles():
    typed = f"Christmas\ndate: {CHRISTMAS}\n61166 relic 3  # not sure\n# then lunch\n"
    Path("run.txt").write_text(typed)
    game = ys.play(follow=True, record="run.txt")
    assert Path("run.txt").read_text() == typed
    game.roll("12345")
    ending = "# Christmas\n61166 relic 3  # not sure\n# then lunch\n12345 ...\n"
    assert Path("run.txt").read_text().endswith(ending)
    for _ in range(4):
        game.undo()
    assert Path("run.txt").read_text().endswith("# Christmas\n# not sure\n# then lunch\n")


def test_two_games_on_one_record_do_not_write_over_each_other():
    one, other = (ys.play(seed=1, record="run.txt") for _ in range(2))
    one.confirm()
    with refused("changed by another game"):
        other.keep([])
    assert ys.load_record("run.txt").run == one.run


def test_odd_marks_in_a_name_or_a_path_do_not_pass_for_another_game():
    ys.save_source("default", "my #1 \u2013 source.toml")
    game = ys.play(
        CHRISTMAS, ys.Rules(name="**a** `b` #c"), "my #1 \u2013 source.toml", record="run.txt"
    )
    assert take_the_hint(game, 3).run == ys.load_record("run.txt").run


@pytest.mark.parametrize("positions", [(0,), (9,), (-1, 2), (1, 1), (1, 1, 1, 1, 1), "12"])
def test_a_run_keeps_only_positions_that_exist(positions):
    with refused("positions from 1 to 5"):
        ys.play(CHRISTMAS).run.keep(positions)


@pytest.mark.parametrize("faces", [(7, 1), (0, 1), (1,), (1, 2, 3), (2.5, 1), "12"])
def test_a_run_lands_only_on_faces_that_exist(faces):
    with refused("2 faces from 1 to 6"):
        ys.play(CHRISTMAS).run.keep((3, 1, 2)).roll(faces)
