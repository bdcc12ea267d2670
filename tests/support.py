"""What several test files share."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import yacht_sim as ys

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
PRESETS = ("guide", "one-each", "no-relics")
CHRISTMAS = "2026-12-25"

# From an independent model in rational arithmetic.
KNOWN = json.loads((ROOT / "tests" / "known_figures.json").read_text())


def near(expected, rel=1e-9):
    """Relative only: pytest's usual absolute slack would pass any loss below 1e-12."""
    return pytest.approx(expected, rel=rel, abs=0)


def refused(message):
    return pytest.raises(ys.YachtError, match=message)


def keep_pairs(state):
    return [face for face in state.dice if state.dice.count(face) > 1]


def small_rules(seed, rerolls=(0, 1, 1, 2)):
    chance = random.Random(seed)
    multipliers = chance.sample([1, 2, 3, 5], chance.randint(1, 3))
    return ys.Rules(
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
