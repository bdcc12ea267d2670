"""What several test files share."""

import json
import os
import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

import yacht_sim as ys

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
PRESETS = ("guide", "one-each", "no-relics")
CHRISTMAS = "2026-12-25"
EVERY_ROLL = list(product(range(1, 7), repeat=5))
MANY_RELICS = ys.Rules(
    [5, 20, 90, 500], relics={"multipliers": [1, 2, 3, 5, 7], "weights": [3, 1, 0, 2, 1]}
)

# From an independent model in rational arithmetic.
KNOWN = json.loads((ROOT / "tests" / "known_figures.json").read_text())


def near(expected, rel=1e-9):
    """Relative only: pytest's usual absolute slack would pass any loss below 1e-12."""
    return pytest.approx(expected, rel=rel, abs=0)


def refused(message):
    return pytest.raises(ys.YachtError, match=message)


def keep_pairs(state):
    return [face for face in state.dice if state.dice.count(face) > 1]


def source_from(recipe, draws=""):
    Path("game.toml").write_text(f"[recipe]\n{recipe}\n[draws]\n{draws}", encoding="utf-8")
    return ys.load_source("game.toml")


def recorded(source, date, rules=None, policy=None):
    """A run as a player would write it down. By default it spoils its first play on purpose."""

    def scout(state):
        return [] if (state.stage, state.plays_left) == (2, 3) else keep_pairs(state)

    game = ys.play(date, rules, source)
    while policy is None and game.run.stages_cleared == 0 and game.run.state.rerolls_left:
        counts = game.run.state.dice.count
        game.keep([face for face in game.run.state.dice if counts(face) == 1][:4])
    while not game.run.finished:
        game.keep((policy or scout)(game.run.state))
    return ys.Record(game.run, game.record.date)


def dealt_by(source, plan):
    """Whether a game with this source would throw every roll of the plan."""
    game = ys.play(plan.date, plan.rules, source)
    for number, play in enumerate(plan.plays):
        for dice, kept in zip(play.rolls, play.keeps, strict=False):
            if game.run.finished or game.run.rolls[-1] != dice:
                return False
            game.keep("".join(str(f) if at in kept else "-" for at, f in enumerate(dice, 1)))
        if len(game.run.plays) == number:
            game.confirm()
    return [play.rolls for play in game.run.plays] == [play.rolls for play in plan.plays]


def small_rules(seed, rerolls=(0, 1, 1, 2)):
    chance = random.Random(seed)
    multipliers = chance.sample([1, 2, 3, 5], chance.randint(1, 3))
    rules = ys.Rules(
        targets=[chance.randint(1, 14) for _ in range(chance.randint(1, 3))],
        plays=chance.randint(1, 3),
        rerolls=chance.choice(rerolls),
        small_straight_starts=chance.sample([1, 2, 3], chance.randint(0, 3)),
        scores={hand: chance.randint(0, 9) for hand in chance.sample(ys.HANDS, 3)},
        relics={
            "draw": chance.choice(["random", "random", "unique", "cycle", "none"]),
            "multipliers": multipliers,
            "weights": [chance.randint(1, 3) for _ in multipliers],
        },
    )
    return rules.replace(
        use_all_plays=chance.random() < 0.35,
        stage_bonus=chance.choice([0, 0, 3, 50]),
        spare_play_bonus=chance.choice([0, 0, 2, 20]),
        relics={"slots": chance.choice([None, None, 0, 1]), "offer": chance.choice([1, 1, 2, 3])},
    )


def python(*arguments, check=True, **variables):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def tiny_rules(seed):
    """Small enough to walk with every total."""
    rules = small_rules(seed, rerolls=(1, 1, 2))
    return rules.replace(targets=rules.targets[:2], plays=min(rules.plays, 2))


def replays_alike(policy, rules, runs=150):
    """Whether the kernels and the readable engine play the same runs."""
    sample = ys.simulate(policy, rules, runs=runs, seed=5)
    replayed = [(run.stages_cleared, run.total) for run in map(sample.replay, range(runs))]
    return replayed == list(zip(*sample.rows()[["stages_cleared", "score"]].T.values, strict=True))
