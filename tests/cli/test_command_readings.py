"""The commands, under rules that read the guide in other ways."""

import pytest
from support import KNOWN, SAMPLES, near

import yacht_sim as ys

ALL_ON = str(SAMPLES / "rules-readings.toml")


@pytest.mark.parametrize(
    "words",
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
def test_every_command_takes_them_and_shows_the_name(command, words):
    ys.save_rules(ys.load_rules(ALL_ON).replace(targets=[4, 9, 40], name="House rules"), "r.toml")
    printed = command(*words.split(), "--rules", "r.toml")
    assert (printed.status, "House rules" in printed.words) == (0, True)


def test_a_sweep_takes_them(command):
    rows = command("sweep", "use_all_plays=false,true", "relics.offer=1..2", "--json").json["rows"]
    assert [(row["use_all_plays"], row["relics.offer"]) for row in rows] == [
        (reading, offer) for reading in (False, True) for offer in (1, 2)
    ]
    assert rows[1]["loss"] == near(KNOWN["readings_at_best"]["relics.offer = 2"]["least_loss"])
