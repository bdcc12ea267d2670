"""Check the scoring of hands and of whole runs against `plain`, a naive model of the game."""

import random

import plain
import pytest
from support import EVERY_ROLL, small_rules

import yacht_sim as ys


@pytest.mark.bounds
@pytest.mark.parametrize("rules", [ys.Rules(), *map(small_rules, range(4))])
def test_every_roll_agrees_with_a_naive_scorer(rules):
    naive_points = [plain.points(roll, rules) for roll in EVERY_ROLL]
    assert ys.score_hands(EVERY_ROLL, rules).tolist() == naive_points
    assert [rules.score(roll)[1] for roll in EVERY_ROLL] == naive_points


def check_run_against_plain_game(run):
    """Score each play again in the plain game, and return the stages cleared and the total."""
    rules = run.rules
    stage = 1
    plays_left = rules.plays
    score = total = 0
    relics = ()
    for play in run.plays:
        points = plain.points(play.rolls[-1], rules)
        gain, score, verdict = plain.confirm(rules, stage, plays_left, score, relics, points)
        plays_left -= 1
        total += gain
        assert (play.stage, play.score, play.total) == (stage, score, total)
        if verdict == "cleared":
            offer = plain.relic_chances(rules, relics) if stage < rules.stages else {}
            if offer:
                assert play.relic in offer
                relics += (play.relic,)
            else:
                assert play.relic is None
            stage += 1
            plays_left = rules.plays
            score = 0
    assert verdict == "lost" or stage > rules.stages
    return stage - 1, total


@pytest.mark.parametrize("seed", range(60))
def test_the_engine_and_the_simulator_score_as_the_plain_game_does(seed):
    policy = random.Random(seed).choice(ys.POLICIES)
    sample = ys.simulate(policy, small_rules(seed), runs=15, seed=seed)
    for number, row in sample.rows().iterrows():
        stages_cleared, total = check_run_against_plain_game(sample.replay(number))
        assert (row["stages_cleared"], row["score"]) == (stages_cleared, total)
