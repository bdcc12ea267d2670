"""Source files that `calibrate` wrote, for tests that need a calibration but not its search.

A search for a recipe can take seconds, and reading its result takes none. Each constant here is
the path of one file, and `CALIBRATIONS` says how that file was made. A test that changes a file
must copy it first.

`daily/calibration/test_stored_sources.py` checks that `calibrate` still gives the same. If that is
meant to change, write the files again: run `python -m stored_sources` in the `tests` folder.
"""

import datetime as dt
from pathlib import Path

from support import CHRISTMAS, keep_pairs, play_and_record, source_from

import yacht_sim as ys

_FOLDER = Path(__file__).parent
CHRISTMAS_DICE = _FOLDER / "christmas-dice.toml"
THREE_RUNS = _FOLDER / "three-runs.toml"
SALTED_FOUR_RUNS = _FOLDER / "salted-four-runs.toml"
UNTESTED_COUNTER = _FOLDER / "untested-counter.toml"
UNEVEN_RELICS = _FOLDER / "uneven-relics.toml"

THREE_DATES = (CHRISTMAS, "2027-01-07", "2027-03-02")
LATER_DATES = [dt.date(2027, 4, 1) + dt.timedelta(days) for days in range(0, 400, 10)]
UNEVEN_RULES = ys.Rules(relics={"weights": [53, 47]})


def salted_game():
    """Return a game that puts a word before the date, and draws its relics among its dice."""
    return source_from("prefix = 'daily-'", "relics = 'dice-stream'")


def game_with_counters():
    """Return a game that seeds each play afresh, from the numbers of the stage and the play."""
    return source_from(
        "steps = ['add-counters']\nfactors = [1000, 77]",
        "counters = ['stage', 'play']\nrelics = 'fixed-order'\nrelic_order = [3, 2]",
    )


def game_with_relics_among_dice():
    return source_from("", "relics = 'dice-stream'")


def without_rules(record):
    """Return a record's text with its rules commented out, as if the player did not know them."""
    return str(record).replace("rules:", "#")


def _calibrate_on_christmas_dice():
    """Use one date's list of built-in dice, which shows no keeps and no relics."""
    return ys.calibrate({CHRISTMAS: ys.day_dice(CHRISTMAS)})


def _calibrate_on_three_runs():
    """Use three whole runs on the built-in dice, which settle everything."""
    return ys.calibrate([play_and_record("default", date) for date in THREE_DATES])


def _calibrate_on_four_salted_runs():
    game = salted_game()
    return ys.calibrate([play_and_record(game, date) for date in (*THREE_DATES, "2027-03-03")])


def _calibrate_with_an_untested_counter():
    """Use runs that clear each stage in one play, so that the play counter never moves."""
    game = game_with_counters()
    records = [play_and_record(game, date, policy=keep_pairs) for date in LATER_DATES]
    one_play_a_stage = [record for record in records if len(record.run.plays) == 8]
    return ys.calibrate(one_play_a_stage[:3])


def _calibrate_on_uneven_relics():
    """Use runs whose relics are not quite evenly likely, without saying so."""
    game = game_with_relics_among_dice()
    return ys.calibrate(
        [without_rules(play_and_record(game, date, UNEVEN_RULES)) for date in THREE_DATES]
    )


CALIBRATIONS = {
    CHRISTMAS_DICE: _calibrate_on_christmas_dice,
    THREE_RUNS: _calibrate_on_three_runs,
    SALTED_FOUR_RUNS: _calibrate_on_four_salted_runs,
    UNTESTED_COUNTER: _calibrate_with_an_untested_counter,
    UNEVEN_RELICS: _calibrate_on_uneven_relics,
}
