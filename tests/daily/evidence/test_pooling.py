"""Planning with no recipe, on the runs of one day."""

import random
from pathlib import Path

import plain
import pytest
from support import CHRISTMAS, dealt_by, keep_pairs, near, recorded, refused

import yacht_sim as ys

LAYOUTS = [
    ([], False),
    ([], True),
    (["stage"], False),
    (["play"], True),
    (["roll"], False),
    (["stage", "play", "roll"], True),
]


def secret_game(counters, kept_dice_draw):
    def draws(date, *key):
        return random.Random(f"{date}{key}").random

    vars(draws).update(counters=counters, kept_dice_draw=kept_dice_draw)
    vars(draws).update(relics="fixed-order", relic_order=[2, 3, 3])
    return draws


def runs_of(game):
    policies = (None, keep_pairs, lambda state: [], lambda state: state.dice)
    return [recorded(game, CHRISTMAS, policy=policy) for policy in policies]


@pytest.mark.parametrize(("counters", "kept_dice_draw"), LAYOUTS)
def test_overlap_settles_the_layout_and_the_plan_replays(counters, kept_dice_draw):
    game = secret_game(counters, kept_dice_draw)
    runs = runs_of(game)
    found = ys.calibrate(runs, search=False)
    assert (found.status, found.source) == ("no-match", None)
    assert f"kept dice use {'up' if kept_dice_draw else 'no'} draws." in found.settled
    found.save("site.toml")
    plan = ys.plan_day(CHRISTMAS, source="site.toml")
    assert dealt_by(game, plan)
    promised = plan.horizon.mean_total if plan.horizon else plan.total
    assert promised >= max(record.run.total for record in runs)


def test_one_run_alone_leaves_the_layout_in_dispute():
    Path("run.txt").write_text(str(recorded(secret_game(["play", "roll"], True), CHRISTMAS)))
    plan = ys.plan_day(CHRISTMAS, source="run.txt")
    assert (plan.trust, plan.dispute.stage) == ("disputed", 1)


def test_dice_beyond_a_gap_count_where_the_layout_finds_them_again():
    """Whatever the first stage's unknown dice are, the second is known to open on a Yacht."""
    rules = ys.Rules([1, 1], plays=1, rerolls=1, scores={"chance": 1}, relics={"draw": "none"})
    runs = [f"date: {CHRISTMAS}\n{play}\n55555" for play in ("12346", "12346 keep 1234 12346")]
    begun = f"date: {CHRISTMAS}\n12346 keep none ..."
    adrift = ys.plan_day(source=ys.calibrate(runs, rules, search=False).evidence, record=begun)
    fair = sum(p * plain.points(roll, rules) for roll, p in plain.throws((6,)).items())
    assert (adrift.horizon.stage, adrift.plays) == (1, ())
    assert adrift.horizon.mean_total == near(12 + float(fair))


def test_a_run_in_progress_adds_its_dice_and_is_checked_against_the_rest():
    game = secret_game([], False)
    source = ys.calibrate(recorded(game, CHRISTMAS), search=False).evidence
    first = ys.play(CHRISTMAS, source=game).run
    assert dealt_by(game, ys.plan_day(CHRISTMAS, source=source, record=first))
    with refused("die 1 in roll 1 of play 1.1"):
        ys.plan_day(CHRISTMAS, source=source, record=f"{first.rolls[0][0] % 6 + 1}1111 ...\n")
