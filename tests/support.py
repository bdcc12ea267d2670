"""Constants and helper functions that several test files share."""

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
# Rules with many kinds of relic, of which one does nothing and one is never drawn.
MANY_RELICS = ys.Rules(
    [5, 20, 90, 500], relics={"multipliers": [1, 2, 3, 5, 7], "weights": [3, 1, 0, 2, 1]}
)

# These figures come from an independent model of the game, in rational arithmetic.
KNOWN = json.loads((ROOT / "tests" / "known_figures.json").read_text())


def near(expected, rel=1e-9):
    """Compare with a relative tolerance only.

    pytest's default absolute tolerance would accept any loss below 1e-12 as equal to any other.
    """
    return pytest.approx(expected, rel=rel, abs=0)


def refused(message):
    """Expect a `YachtError` whose text matches the regular expression `message`."""
    return pytest.raises(ys.YachtError, match=message)


def keep_pairs(state):
    """A simple policy: keep every die whose face shows more than once."""
    return [face for face in state.dice if state.dice.count(face) > 1]


def source_from(recipe, draws=""):
    """Write `game.toml` with this TOML text in its two sections, and load it as a source."""
    Path("game.toml").write_text(f"[recipe]\n{recipe}\n[draws]\n{draws}", encoding="utf-8")
    return ys.load_source("game.toml")


def play_and_record(source, date, rules=None, policy=None):
    """Play a date's dice to the end, and return the record that a player would write down.

    With no policy, the run is played so as to show many dice. In stage 1 it keeps unmatched dice
    on purpose. After that it keeps pairs, except that it rerolls all five in stage 2's first play.
    """
    game = ys.play(date, rules, source)
    if policy is None:
        _spoil_first_stage(game)
        policy = _keep_pairs_except_as_stage_two_begins
    while not game.run.finished:
        game.keep(policy(game.run.state))
    return ys.Record(game.run, game.record.date)


def _spoil_first_stage(game):
    while game.run.stages_cleared == 0 and game.run.state.rerolls_left:
        dice = game.run.state.dice
        unmatched = [face for face in dice if dice.count(face) == 1]
        game.keep(unmatched[:4])  # Keeping all five would confirm the hand.


def _keep_pairs_except_as_stage_two_begins(state):
    if state.stage == 2 and state.plays_left == 3:
        return []
    return keep_pairs(state)


def source_deals_plan(source, plan):
    """Return whether following the plan, in a game with this source, gives the rolls it expects."""
    game = ys.play(plan.date, plan.rules, source)
    for plays_done, play in enumerate(plan.plays):
        for dice, kept_positions in zip(play.rolls, play.keeps, strict=False):
            if game.run.finished or game.run.rolls[-1] != dice:
                return False
            game.keep(_keep_pattern(dice, kept_positions))
        if len(game.run.plays) == plays_done:  # The play is still open, as it has rerolls to spare.
            game.confirm()
    return [play.rolls for play in game.run.plays] == [play.rolls for play in plan.plays]


def _keep_pattern(dice, kept_positions):
    """Return a keep by position, such as "3-3--" for the first and third dice."""
    return "".join(
        str(face) if position in kept_positions else "-" for position, face in enumerate(dice, 1)
    )


def small_rules(seed, rerolls=(0, 1, 1, 2)):
    """Return random rules of up to three stages. The number of rerolls is drawn from `rerolls`."""
    rng = random.Random(seed)
    multipliers = rng.sample([1, 2, 3, 5], rng.randint(1, 3))
    rules = ys.Rules(
        targets=[rng.randint(1, 14) for _ in range(rng.randint(1, 3))],
        plays=rng.randint(1, 3),
        rerolls=rng.choice(rerolls),
        small_straight_starts=rng.sample([1, 2, 3], rng.randint(0, 3)),
        scores={hand: rng.randint(0, 9) for hand in rng.sample(ys.HANDS, 3)},
        relics={
            "draw": rng.choice(["random", "random", "unique", "cycle", "none"]),
            "multipliers": multipliers,
            "weights": [rng.randint(1, 3) for _ in multipliers],
        },
    )
    return rules.replace(
        use_all_plays=rng.random() < 0.35,
        stage_bonus=rng.choice([0, 0, 3, 50]),
        spare_play_bonus=rng.choice([0, 0, 2, 20]),
        relics={"slots": rng.choice([None, None, 0, 1]), "offer": rng.choice([1, 1, 2, 3])},
    )


def tiny_rules(seed):
    """Return random rules that are small enough to enumerate with every possible total."""
    rules = small_rules(seed, rerolls=(1, 1, 2))
    return rules.replace(targets=rules.targets[:2], plays=min(rules.plays, 2))


def run_python(*arguments, check=True, **variables):
    """Run Python in a new process, with extra environment variables, and capture its output.

    With `check`, the test fails and shows that output if the process fails.
    """
    process = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=900,
    )
    if check:
        assert process.returncode == 0, process.stdout + process.stderr
    return process


def simulator_matches_engine(policy, rules, runs=150):
    """Return whether the compiled simulator and the readable engine play the same runs."""
    sample = ys.simulate(policy, rules, runs=runs, seed=5)
    rows = sample.rows()
    simulated = list(zip(rows["stages_cleared"], rows["score"], strict=True))
    replays = [sample.replay(number) for number in range(runs)]
    return simulated == [(run.stages_cleared, run.total) for run in replays]
