"""Saving a calibration onto a source file adds to that file, and loses nothing that was in it.

What cannot stay in the file is kept in a backup beside it.
"""

import datetime as dt
import functools
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from stored_sources import CHRISTMAS_DICE, THREE_DATES, THREE_RUNS
from support import CHRISTMAS, SAMPLES, source_from

import yacht_sim as ys
from yacht_sim.daily import calibrating

UNSEEN_DATE = "2027-09-14"


@functools.cache
def calibration_on(date):
    """Return a calibration on the date's first built-in dice."""
    return ys.calibrate({date: ys.day_dice(date, 20)})


def typed_dice(date, count, source=None):
    """Return a date's first dice as a player gives them to the command: DATE=DICE."""
    digits = "".join(str(face) for face in ys.day_dice(date, count, source))
    return f"{date}={digits}"


def dates_of_runs(path):
    return [str(run.date) for run in ys.load_source(path).data.runs]


def test_evidence_adds_up(command):
    # Eight dice are too few for a recipe, but eight from each of two dates are enough.
    command("calibrate", typed_dice(CHRISTMAS, 8), "--no-search", "--save", "site.toml")
    assert command("calibrate", typed_dice("2027-01-07", 8), "--save", "site.toml").status == 0
    ys.calibrate(SAMPLES / "run.txt").save("site.toml")
    assert ys.calibrate(["site.toml", typed_dice(UNSEEN_DATE, 5)]).found
    assert [len(run.dice) for run in ys.load_source("site.toml").data.runs] == [81, 8, 8]
    assert not list(Path().glob("*.bak"))


@pytest.mark.long
def test_dice_that_contradict_a_source_replace_it_and_leave_a_backup(command):
    shutil.copy(CHRISTMAS_DICE, "site.toml")
    other_game = source_from("hash = 'djb2'")
    seen = typed_dice(CHRISTMAS, 30, other_game)
    assert command("calibrate", seen, "--no-search", "--save", "site.toml").status == 0
    assert ys.day_dice(CHRISTMAS, 30, "site.toml") == ys.day_dice(CHRISTMAS, 30, other_game)
    assert Path("site.toml.bak").read_text() == CHRISTMAS_DICE.read_text()


def test_new_dice_add_to_a_calibration_in_format_1(command):
    shutil.copyfile(SAMPLES / "source.toml", "site.toml")
    plan_before = ys.plan_day(UNSEEN_DATE, source="site.toml")
    # Only one play's dice are given, because after those a relic takes a draw.
    seen = typed_dice("2027-02-03", 15, "site.toml")
    assert command("calibrate", seen, "--save", "site.toml").status == 0
    assert ys.plan_day(UNSEEN_DATE, source="site.toml").run == plan_before.run
    assert len(ys.load_source("site.toml").calibrated_on) == 3


@pytest.mark.long
@pytest.mark.parametrize("name", ["source.toml", "run.txt", "rules.toml"])
def test_a_file_that_cannot_be_added_to_is_backed_up(name):
    """The files are another game's source, a run record and a set of rules."""
    shutil.copyfile(SAMPLES / name, name)
    # With fewer dice than the old source rests on, the new run would only be set aside.
    ys.calibrate({"2027-02-03": ys.day_dice("2027-02-03", 30)}).save(name)
    assert Path(f"{name}.bak").read_bytes() == (SAMPLES / name).read_bytes()
    assert ys.day_dice("2027-02-03", source=name) == ys.day_dice("2027-02-03")


def test_comments_stay_beside_what_they_describe():
    text = CHRISTMAS_DICE.read_text()
    text = text.replace("    { date", "    # from my phone\n    { date")
    text = text.replace('"fnv1a"', '"fnv1a"  # as I thought', 1)
    Path("site.toml").write_text(text)

    calibration_on("2026-12-01").save("site.toml")  # Its run goes before the one with the comment.
    ys.save_source("site.toml", "site.toml")
    saved = Path("site.toml").read_text()
    assert f'# from my phone\n    {{ date = "{CHRISTMAS}"' in saved
    assert saved.count("# as I thought") == 1


def test_simultaneous_saves_all_count():
    dates = ["2027-01-03", "2027-02-03", "2027-03-03"]
    calibrations = [calibration_on(date) for date in dates]
    with ThreadPoolExecutor(len(dates)) as threads:
        list(threads.map(lambda calibration: calibration.save("site.toml"), calibrations))
    expected = [dt.date.fromisoformat(date) for date in dates]
    assert list(ys.load_source("site.toml").calibrated_on) == expected


def test_another_source_saved_over_a_calibration_leaves_a_backup_of_its_runs():
    shutil.copy(CHRISTMAS_DICE, "site.toml")
    ys.save_source("site.toml", "site.toml")
    assert not Path("site.toml.bak").exists()
    ys.save_source("default", "site.toml")
    assert dates_of_runs("site.toml.bak") == [CHRISTMAS]


@pytest.mark.long
@pytest.mark.parametrize("typed", ['dice = "1234512345"', "relics = [3, 3, 2]"])
def test_what_was_typed_into_a_source_file_survives_the_next_save(typed):
    Path("site.toml").write_text(f"{CHRISTMAS_DICE.read_text()}\n[days.2027-05-05]\n{typed}\n")
    ys.calibrate(CHRISTMAS_DICE).save("site.toml")
    file_and_backups = Path().glob("site.toml*")
    assert any("2027-05-05" in path.read_text() for path in file_and_backups)


@pytest.mark.parametrize("by_command", [False, True])
def test_a_run_dropped_during_a_search_stays_dropped(by_command, command, monkeypatch):
    shutil.copy(THREE_RUNS, "site.toml")
    *kept_dates, dropped_date = THREE_DATES
    real_calibrate = calibrating.calibrate

    def calibrate_while_another_program_drops_a_run(*arguments, **options):
        calibration = real_calibrate(*arguments, **options)
        real_calibrate("site.toml", drop=dropped_date).save("site.toml")
        return calibration

    monkeypatch.setattr(calibrating, "calibrate", calibrate_while_another_program_drops_a_run)
    new_dice = typed_dice("2027-03-03", 20)
    if by_command:
        assert command("calibrate", new_dice, "--save", "site.toml").status == 0
    else:
        calibrating.calibrate(["site.toml", new_dice]).save("site.toml")
    assert dates_of_runs("site.toml") == [*kept_dates, "2027-03-03"]


def test_a_dropped_run_comes_back_if_it_is_given_again():
    dice = typed_dice("2027-02-03", 20)
    ys.calibrate([CHRISTMAS_DICE, dice]).save("site.toml")
    given_again = ys.calibrate(["site.toml", dice])
    ys.calibrate("site.toml", drop="2027-02-03").save("site.toml")
    assert dates_of_runs("site.toml") == [CHRISTMAS]
    given_again.save("site.toml")
    assert dates_of_runs("site.toml") == [CHRISTMAS, "2027-02-03"]
