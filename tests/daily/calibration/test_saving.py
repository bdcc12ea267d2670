"""Saving onto a source loses nothing."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import CHRISTMAS

import yacht_sim as ys
from yacht_sim.daily import calibrating


def found_on(date):
    return ys.calibrate({date: ys.day_dice(date, 20)})


def test_comments_stay():
    found_on(CHRISTMAS).save("site.toml")
    text = Path("site.toml").read_text().replace("    { date", "    # from my phone\n    { date")
    Path("site.toml").write_text(text.replace('"fnv1a"', '"fnv1a"  # as I thought', 1))
    found_on("2026-12-01").save("site.toml")
    ys.save_source("site.toml", "site.toml")
    text = Path("site.toml").read_text()
    assert f'# from my phone\n    {{ date = "{CHRISTMAS}"' in text
    assert text.count("# as I thought") == 1


def test_saves_at_once_all_count():
    dates = [dt.date(2027, month, 3) for month in (1, 2, 3)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda found: found.save("site.toml"), [*map(found_on, dates)]))
    assert [*ys.load_source("site.toml").calibrated_on] == dates


def dates_in(path):
    return [str(run.date) for run in ys.load_source(path).data.runs]


def test_another_source_saved_over_a_calibration_leaves_a_backup_of_its_runs():
    found_on(CHRISTMAS).save("site.toml")
    ys.save_source("site.toml", "site.toml")
    assert not Path("site.toml.bak").exists()
    ys.save_source("default", "site.toml")
    assert dates_in("site.toml.bak") == [CHRISTMAS]


@pytest.mark.parametrize(
    "typed", ['[days.2027-05-05]\ndice = "1234512345"', "[days.2027-05-05]\nrelics = [3, 3, 2]"]
)
def test_what_was_typed_into_a_calibration_by_hand_outlives_the_next_save(typed):
    found = found_on(CHRISTMAS)
    found.save("site.toml")
    Path("site.toml").write_text(f"{Path('site.toml').read_text()}\n{typed}\n")
    found.save("site.toml")
    assert any("2027-05-05" in path.read_text() for path in Path().glob("site.toml*"))


@pytest.mark.parametrize("by_command", [False, True])
def test_a_run_dropped_during_a_search_stays_dropped(by_command, command, monkeypatch):
    for date in "2027-01-03", "2027-02-03":
        found_on(date).save("site.toml")
    calibrate = calibrating.calibrate

    def search_while_another_program_drops(*seen, **settings):
        found = calibrate(*seen, **settings)
        calibrate("site.toml", drop="2027-02-03").save("site.toml")
        return found

    monkeypatch.setattr(calibrating, "calibrate", search_while_another_program_drops)
    new = "2027-03-03=" + "".join(map(str, ys.day_dice("2027-03-03", 20)))
    if by_command:
        assert command("calibrate", new, "--save", "site.toml").status == 0
    else:
        calibrating.calibrate(["site.toml", new]).save("site.toml")
    assert dates_in("site.toml") == ["2027-01-03", "2027-03-03"]


def test_a_dropped_run_comes_back_if_it_is_given_again():
    for date in "2027-01-03", "2027-02-03":
        found_on(date).save("site.toml")
    again = ys.calibrate(["site.toml", ("2027-02-03", ys.day_dice("2027-02-03", 20))])
    ys.calibrate("site.toml", drop="2027-02-03").save("site.toml")
    again.save("site.toml")
    assert dates_in("site.toml") == ["2027-01-03", "2027-02-03"]
