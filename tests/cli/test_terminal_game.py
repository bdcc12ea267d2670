"""Playing in the terminal with `yacht-sim play`."""

import pytest
from support import CHRISTMAS

import yacht_sim as ys


def test_the_game_survives_typing_mistakes_and_can_be_resumed(command):
    # Three bad entries come first. Then the player keeps, takes a hint, undoes, confirms and quits.
    typed = ["555", "hnit", "", "666", "h", "u", "c", "q"]
    first = command("play", "--date", CHRISTMAS, typed=typed)
    assert first.status == 0
    assert "the roll has no 5" in first.words
    assert "Did you mean 'hint'" in first.words
    assert "Best: keep 6 6 6 6" in first.words
    assert "may not be" in first.words  # This is the warning about the built-in dice.

    # Confirming every roll is what the policy "stand" does.
    second = command("play", "--date", CHRISTMAS, typed=["c"] * 30)
    assert "Resumed: 1 of 8 stages cleared so far, total 6." in second.words
    assert f"total {ys.play_day('stand', CHRISTMAS).total:,}" in second.words


@pytest.mark.parametrize("roll", ["11234", "1 1 2 3 4"])
def test_a_roll_that_is_typed_in_place_of_a_relic_is_called_a_roll(command, roll):
    printed = command(
        "play", "--follow", "--record", "run.txt", typed=["66666", "c", roll, "3", "q"]
    )
    assert f"{roll} looks like a roll" in printed.words
    assert ys.load_record("run.txt").run.relics == (3,)


def test_following_the_real_game_gives_advice_and_tracks_relics(command):
    # Enter takes the advice, and the rerolled die makes a Large Straight, which scores 8.
    first_stage = ["3 3 4 5 6", "", "2", "c", "x3"]
    second_stage = ["66666", "c", "2"]  # A Yacht scores 12, times the relic's 3.
    printed = command(
        "play", "--follow", "--record", "run.txt", "--json", typed=first_stage + second_stage
    )
    assert "Best: keep 3 4 5 6" in printed.err
    assert printed.json["total"] == 8 + 36
    assert printed.json["relics"] == [3, 2]
