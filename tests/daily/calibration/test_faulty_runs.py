"""A slip, a wrong date or another game's run is named, and does not cost the recipe."""

import datetime as dt
import functools
import re
from dataclasses import replace
from pathlib import Path

import pytest
from support import CHRISTMAS, recorded, refused, source_from

import yacht_sim as ys

DATES = CHRISTMAS, "2027-01-07", "2027-03-02"
FAR = "2027-11-14"


@functools.cache
def good():
    runs = [recorded("default", date) for date in DATES]
    return runs, ys.calibrate(runs)


def foreign(date="2027-02-10"):
    return recorded(source_from("seed = 77\ngenerator = 'sfc32'"), date)


def misdated(record, days):
    return replace(record, date=record.date + dt.timedelta(days))


def with_a_wrong_relic(record, number):
    """As a file. A x3 in place of a x2 may clear stages sooner, so the record ends there."""
    lines = [line for line in str(record).splitlines() if not line.startswith(("rules", "format"))]
    at = [n for n, line in enumerate(lines) if "relic" in line][number]
    lines[at] = re.sub(r"relic (\d)", lambda seen: f"relic {5 - int(seen[1])}", lines[at])
    Path("wrong.txt").write_text("\n".join(lines[: at + 1]))
    return "wrong.txt", at + 1


def assert_plans_as_the_game(source, game="default", date=FAR):
    assert ys.plan_day(date, source=source).run == ys.plan_day(date, source=game).run


@pytest.mark.parametrize(
    "draws", ["", "relics = 'dice-stream'", "relics = 'fixed-order'\nrelic_order = [2, 2, 3]"]
)
def test_a_wrong_relic_is_named_and_the_way_of_drawing_them_stays(draws):
    game = source_from("", draws)
    *others, last = runs = [recorded(game, date) for date in DATES]
    name, line = with_a_wrong_relic(last, 6)
    found, right = ys.calibrate([*others, name]), ys.calibrate(runs)
    [slip] = found.slips
    assert slip.startswith(f"the relic after stage 7, on line {line} of wrong.txt was mistyped")
    assert found.source.data.hypotheses[0].layout == right.source.data.hypotheses[0].layout
    assert_plans_as_the_game(found.source, game, DATES[2])


def test_calibration_and_plan_give_one_account_of_a_run_that_is_a_day_off():
    (*others, last), _ = good()
    found = ys.calibrate([*others, misdated(last, 1)])
    account = "the run of 2027-03-03 has the dice of 2027-03-02"
    assert account in found.assumed[0]
    assert account in ys.plan_day(FAR, source=found.source).dispute.reason
    assert_plans_as_the_game(found.source)


@pytest.mark.parametrize("way", ["together", "saved onto", "saved onto by the command"])
def test_a_foreign_run_is_named_and_set_aside(way, command):
    runs, found = good()
    foreign().save("stray.txt")
    (ys.calibrate([*runs, "stray.txt"]) if way == "together" else found).save("site.toml")
    if way == "saved onto":
        ys.calibrate("stray.txt", search=False).save("site.toml")
    elif way != "together":
        printed = command("calibrate", "stray.txt", "--save", "site.toml")
        assert "stray.txt does not fit the recipe, and is set aside" in printed.words
    source = ys.load_source("site.toml")
    assert ([*map(str, source.calibrated_on)], len(source.data.runs)) == ([*DATES], 4)
    assert_plans_as_the_game(source)
    far, soon = (ys.plan_day(date, source=source) for date in (FAR, "2027-02-11"))
    assert far.dispute == ys.plan_day(FAR, source=found.source).dispute
    assert "A run of 2027-02-10 does not fit it" in far.verdict.explanation
    assert "--drop 2027-02-10" in soon.dispute.reason  # the game may have changed that day
    assert not [*Path().glob("*.bak")]


def test_two_good_runs_keep_their_recipe_but_make_no_promise():
    found = ys.calibrate([*good()[0][:2], foreign("2026-11-01")], search=False)
    assert (found.status, len(found.slips)) == ("every-date", 1)
    assert "does not deal all" in ys.plan_day(FAR, source=found.source).dispute.reason


def test_a_run_that_starts_right_and_goes_wrong_puts_every_plan_in_doubt():
    odd = recorded(
        source_from("steps = ['add-counters']\nfactors = [3e9]", "counters = ['stage']"),
        "2026-11-01",
    )
    good()[1].save("site.toml")
    ys.calibrate(["site.toml", odd], search=False).save("site.toml")
    assert "run of 2026-11-01" in ys.plan_day(FAR, source="site.toml").dispute.reason


@pytest.mark.parametrize("days", [1, 30])
def test_saving_the_corrected_run_mends_the_source(days):
    fourth = recorded("default", "2027-04-01")
    good()[1].save("site.toml")
    for run in misdated(fourth, days), fourth:
        ys.calibrate(["site.toml", run]).save("site.toml")
    source = ys.load_source("site.toml")
    assert [str(run.date) for run in source.data.runs] == [*DATES, "2027-04-01"]
    assert "day" not in str(ys.plan_day(FAR, source=source).dispute)
    assert not [*Path().glob("*.bak")]


def test_a_run_can_be_dropped_and_the_old_file_is_kept(command):
    runs, _ = good()
    ys.calibrate([*runs, foreign(DATES[1])]).save("site.toml")
    for left in 3, 2:  # first the one of that date that does not fit, and then the other
        assert not command(
            "calibrate", "site.toml", "--drop", DATES[1], "--save", "site.toml"
        ).status
        source = ys.load_source("site.toml")
        assert (len(source.data.runs), "set aside" in str(source.assumed)) == (left, False)
    assert len(ys.load_source("site.toml.bak").data.runs) == 4
    with refused("no run of 2027-01-07 to drop.*2026-12-25, 2027-03-02"):
        ys.calibrate("site.toml", drop=DATES[1])


def test_a_record_of_the_day_before_is_told_so():
    with refused("has the dice of 2027-03-02"):
        ys.plan_day(record=misdated(good()[0][2], 1))
