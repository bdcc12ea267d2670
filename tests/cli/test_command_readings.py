"""The commands work under other readings of the rules that the game's guide leaves open."""

import pytest
from support import KNOWN, SAMPLES, near

import yacht_sim as ys

RULES_WITH_EVERY_READING = str(SAMPLES / "rules-readings.toml")


@pytest.mark.parametrize(
    "command_line",
    [
        "compare optimal greedy --runs 1000",
        "survival stand --runs 1000",
        "evaluate --percentiles",
        "simulate --runs 9 --seed 1 --replay 3",
        "explain",
        "card --size 1",
        "advise 11256 --score 30 --plays-left 1",
        "today",
        "days stand --start 2026-12-24 --end 2026-12-25",
        "sweep relics.slots=1,none",
        "play --seed 1",
    ],
)
def test_every_command_accepts_the_rules_and_shows_their_name(command, command_line):
    rules = ys.load_rules(RULES_WITH_EVERY_READING)
    ys.save_rules(rules.replace(targets=[4, 9, 40], name="House rules"), "rules.toml")
    printed = command(*command_line.split(), "--rules", "rules.toml")
    assert printed.status == 0
    assert "House rules" in printed.words


def test_a_sweep_can_vary_the_readings(command):
    rows = command("sweep", "use_all_plays=false,true", "relics.offer=1..2", "--json").json["rows"]
    settings = [(row["use_all_plays"], row["relics.offer"]) for row in rows]
    assert settings == [(False, 1), (False, 2), (True, 1), (True, 2)]
    assert rows[1]["loss"] == near(KNOWN["readings_at_best"]["relics.offer = 2"]["least_loss"])
