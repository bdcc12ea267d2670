"""Hands and whole runs, against the plain game."""

import random

import plain
import pytest
from support import EVERY_ROLL, small_rules

import yacht_sim as ys


@pytest.mark.bounds
@pytest.mark.parametrize("rules", [ys.Rules(), *map(small_rules, range(4))])
def test_every_roll_agrees_with_a_naive_scorer(rules):
    naive = [plain.points(roll, rules) for roll in EVERY_ROLL]
    assert ys.score_hands(EVERY_ROLL, rules).tolist() == naive
    assert [rules.score(roll)[1] for roll in EVERY_ROLL] == naive


@pytest.mark.parametrize("seed", range(60))
def test_the_engine_and_the_simulator_score_as_the_plain_game_does(seed):
    rules = small_rules(seed)
    sample = ys.simulate(random.Random(seed).choice(ys.POLICIES), rules, runs=15, seed=seed)
    for number, row in sample.rows().iterrows():
        run, stage, plays, score, held, total = sample.replay(number), 1, rules.plays, 0, (), 0
        for play in run.plays:
            points = plain.points(play.rolls[-1], rules)
            gain, score, verdict = plain.confirm(rules, stage, plays, score, held, points)
            plays, total = plays - 1, total + gain
            assert (play.stage, play.score, play.total) == (stage, score, total)
            if verdict == "cleared":
                offer = plain.relic_chances(rules, held) if stage < rules.stages else {}
                assert play.relic in (offer or [None])
                stage, plays, score = stage + 1, rules.plays, 0
                held += (play.relic,) if play.relic else ()
        assert verdict == "lost" or stage > rules.stages
        assert (row["stages_cleared"], row["score"]) == (stage - 1, total)
