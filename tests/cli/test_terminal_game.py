from support import CHRISTMAS

import yacht_sim as ys


def test_the_terminal_game_survives_slips_and_resumes(command):
    first = command(
        "play", "--date", CHRISTMAS, typed=["555", "hnit", "", "666", "h", "u", "c", "q"]
    )
    assert first.status == 0
    for expected in (
        "no 5 left to keep",
        "Did you mean 'hint'",
        "Best: keep 6 6 6 6",
        "may not be",
    ):
        assert expected in first.words
    second = command("play", "--date", CHRISTMAS, typed=["c"] * 30)
    assert "Resumed: 1 of 8 stages cleared so far, total 6." in second.words
    assert f"total {ys.play_day('stand', CHRISTMAS).total:,}" in second.words


def test_following_in_the_terminal_advises_and_tracks_relics(command):
    typed = ["3 3 4 5 6", "", "2", "c", "x3", "66666", "c", "2"]
    printed = command("play", "--follow", "--record", "run.txt", "--json", typed=typed)
    assert "Best: keep 3 4 5 6" in printed.err
    assert (printed.json["total"], printed.json["relics"]) == (8 + 36, [3, 2])
