"""One faulty run among good ones is named, and the recipe is still found.

The run may have a mistyped relic or a wrong date, or it may come from another game. The good runs
are on the built-in dice, and `THREE_RUNS` is their stored calibration.
"""

import datetime as dt
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from stored_sources import THREE_DATES, THREE_RUNS
from support import play_and_record, refused, source_from

import yacht_sim as ys

FAR_DATE = "2027-11-14"


def good_runs():
    return [play_and_record("default", date) for date in THREE_DATES]


def run_of_another_game(date):
    return play_and_record(source_from("seed = 77\ngenerator = 'sfc32'"), date)


def with_wrong_date(record, days_late):
    return replace(record, date=record.date + dt.timedelta(days_late))


def save_with_wrong_relic(record, stage, path):
    """Save a record with the other relic after a stage, and return that relic's line number.

    The file ends there, because another relic may change how many plays the later stages take.
    """
    lines = [line for line in str(record).splitlines() if not line.startswith(("rules", "format"))]
    relic_line_numbers = [number for number, line in enumerate(lines, 1) if "relic" in line]
    lines = lines[: relic_line_numbers[stage - 1]]
    relic = record.run.relics[stage - 1]
    other_relic = 3 if relic == 2 else 2
    lines[-1] = lines[-1].replace(f"relic {relic}", f"relic {other_relic}")
    Path(path).write_text("\n".join(lines))
    return len(lines)


def assert_plans_as_the_game(source, game="default", date=FAR_DATE):
    assert ys.plan_day(date, source=source).run == ys.plan_day(date, source=game).run


def assert_no_backup():
    assert not list(Path().glob("*.bak"))


@pytest.mark.long
@pytest.mark.parametrize(
    "draws", ["", "relics = 'dice-stream'", "relics = 'fixed-order'\nrelic_order = [2, 2, 3]"]
)
def test_a_wrong_relic_is_named_and_does_not_hide_how_relics_are_drawn(draws):
    game = source_from("", draws)
    records = [play_and_record(game, date) for date in THREE_DATES]
    line = save_with_wrong_relic(records[2], stage=7, path="wrong.txt")
    calibration = ys.calibrate([*records[:2], "wrong.txt"])
    [slip] = calibration.slips
    assert slip.startswith(f"the relic after stage 7, on line {line} of wrong.txt was mistyped")
    assert calibration.source.data.hypotheses[0].layout == game.data.hypotheses[0].layout
    assert_plans_as_the_game(calibration.source, game, THREE_DATES[2])


def test_the_calibration_and_its_plans_both_name_a_run_that_is_a_day_off():
    first, second, third = good_runs()
    calibration = ys.calibrate([first, second, with_wrong_date(third, days_late=1)])
    explanation = "the run of 2027-03-03 has the dice of 2027-03-02"
    assert explanation in calibration.assumed[0]
    assert explanation in ys.plan_day(FAR_DATE, source=calibration.source).dispute.reason
    assert_plans_as_the_game(calibration.source)


def test_a_plan_for_a_record_that_is_a_day_off_is_refused_with_the_right_date():
    record = with_wrong_date(play_and_record("default", "2027-03-02"), days_late=1)
    with refused("has the dice of 2027-03-02"):
        ys.plan_day(record=record)


@pytest.mark.long
@pytest.mark.parametrize("added", ["with the others", "by saving", "by the command"])
def test_a_run_of_another_game_is_named_and_set_aside(added, command):
    run_of_another_game("2027-02-10").save("stray.txt")
    if added == "with the others":
        ys.calibrate([*good_runs(), "stray.txt"]).save("site.toml")
    elif added == "by saving":
        shutil.copy(THREE_RUNS, "site.toml")
        ys.calibrate("stray.txt", search=False).save("site.toml")
    else:
        shutil.copy(THREE_RUNS, "site.toml")
        printed = command("calibrate", "stray.txt", "--save", "site.toml")
        assert "stray.txt does not fit the recipe, and is set aside" in printed.words

    source = ys.load_source("site.toml")
    assert tuple(str(date) for date in source.calibrated_on) == THREE_DATES
    assert len(source.data.runs) == 4
    assert_plans_as_the_game(source)
    assert_no_backup()

    far_plan = ys.plan_day(FAR_DATE, source=source)
    assert far_plan.dispute == ys.plan_day(FAR_DATE, source=THREE_RUNS).dispute
    assert "A run of 2027-02-10 does not fit it" in far_plan.verdict.explanation
    # The game may really have been different around that date, so the next day is in doubt.
    next_days_plan = ys.plan_day("2027-02-11", source=source)
    assert "--drop 2027-02-10" in next_days_plan.dispute.reason


@pytest.mark.long
def test_two_good_runs_against_one_keep_their_recipe_but_its_plans_are_disputed():
    records = [*good_runs()[:2], run_of_another_game("2026-11-01")]
    calibration = ys.calibrate(records, search=False)
    assert calibration.status == "every-date"
    assert len(calibration.slips) == 1
    assert "does not deal all" in ys.plan_day(FAR_DATE, source=calibration.source).dispute.reason


@pytest.mark.long
def test_a_run_that_starts_right_and_goes_wrong_puts_every_plan_in_doubt():
    # This game has the built-in dice in its first stage only.
    similar_game = source_from("steps = ['add-counters']\nfactors = [3e9]", "counters = ['stage']")
    record = play_and_record(similar_game, "2026-11-01")
    shutil.copy(THREE_RUNS, "site.toml")
    ys.calibrate(["site.toml", record], search=False).save("site.toml")
    assert "run of 2026-11-01" in ys.plan_day(FAR_DATE, source="site.toml").dispute.reason


@pytest.mark.long
@pytest.mark.parametrize("days_late", [1, 30])
def test_saving_a_run_with_its_right_date_replaces_the_misdated_copy(days_late):
    shutil.copy(THREE_RUNS, "site.toml")
    record = play_and_record("default", "2027-04-01")
    ys.calibrate(["site.toml", with_wrong_date(record, days_late)], search=False).save("site.toml")
    ys.calibrate(["site.toml", record]).save("site.toml")

    source = ys.load_source("site.toml")
    assert [str(run.date) for run in source.data.runs] == [*THREE_DATES, "2027-04-01"]
    assert "day" not in str(ys.plan_day(FAR_DATE, source=source).dispute)
    assert_no_backup()


@pytest.mark.long
def test_dropping_a_date_takes_its_faulty_run_first_and_leaves_a_backup(command):
    date = THREE_DATES[1]
    ys.calibrate([THREE_RUNS, run_of_another_game(date)], search=False).save("site.toml")
    # The first drop takes the run that does not fit, and the second takes the date's good run.
    for runs_left in (3, 2):
        assert command("calibrate", "site.toml", "--drop", date, "--save", "site.toml").status == 0
        source = ys.load_source("site.toml")
        assert len(source.data.runs) == runs_left
        assert "set aside" not in str(source.assumed)
    assert len(ys.load_source("site.toml.bak").data.runs) == 4

    with refused("no run of 2027-01-07 to drop.*2026-12-25, 2027-03-02"):
        ys.calibrate("site.toml", drop=date)
