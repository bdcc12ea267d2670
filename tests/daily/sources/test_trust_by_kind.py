"""The trust that a plan gets depends on the kind of source, and on the evidence in its file."""

from pathlib import Path

import pytest
from stored_sources import THREE_RUNS
from support import CHRISTMAS, SAMPLES, source_from

import yacht_sim as ys


@pytest.mark.parametrize(
    ("source", "trust"),
    [
        ("default", "guess"),
        ("saved-default.toml", "guess"),
        ("game.toml", "stated"),
        pytest.param(THREE_RUNS, "calibrated", id="calibrated-on-three-runs"),
        pytest.param(SAMPLES / "source.toml", "disputed", id="saved-without-its-evidence"),
    ],
)
def test_plans_dice_and_commands_all_give_the_sources_trust(source, trust, command):
    ys.save_source("default", "saved-default.toml")
    source_from("")  # This states the default recipe in game.toml.
    assert ys.plan_day(CHRISTMAS, source=source).trust == trust
    assert ys.day_dice(CHRISTMAS, source=source).trust == trust

    options = ["--date", CHRISTMAS, "--source", source]
    assert command("today", *options, "--json").json["trust"] == trust
    assert command("dice", *options, "--json").json["trust"] == trust
    first_paragraph = command("today", *options).out.partition("\n\n")[0]
    assert f"\nTrust: {trust}." in first_paragraph


def test_a_recipe_edited_by_hand_is_no_longer_calibrated():
    Path("site.toml").write_text(THREE_RUNS.read_text().replace("fnv1a", "djb2"))
    assert "does not deal all" in ys.plan_day(CHRISTMAS, source="site.toml").dispute.reason


RESEEDING_GAME_IN_FORMAT_1 = """
[recipe]
each_play = ':'

[draws]
relics = 'unknown'

[days.any]
relics = [3]

[calibration]
dates = ['2026-12-25']
coincidence = 1e-9
"""


def test_the_relics_in_an_old_file_of_a_reseeding_game_are_not_relied_on():
    """Format 1 kept no runs, so nothing shows that other keeps would lead to the same relics."""
    Path("site.toml").write_text(RESEEDING_GAME_IN_FORMAT_1)
    assert "7 relics not known" in ys.plan_day(CHRISTMAS, source="site.toml").notes[1]
