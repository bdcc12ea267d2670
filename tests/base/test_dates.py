"""Dates and time zones are read as people write them, and doubtful ones are refused."""

import datetime as dt
import zoneinfo

import numpy as np
import pandas as pd
import pytest
from support import refused

import yacht_sim as ys
from yacht_sim.base import dates


@pytest.mark.parametrize(
    "christmas",
    [
        "2026-12-25",
        "20261225",
        "2026/12/25",
        "2026.12.25",
        " 2026. 12. 25. ",
        "25/12/2026",
        "Dec 25, 2026",
        "Friday 25th December 2026",
        "25-DEC-2026",
        "2026. 12. 25. (금)",
        "2026년 12월 25일",
        "2026년12월25일 금요일",
        "2026年12月25日",
        20261225,
        dt.date(2026, 12, 25),
        dt.datetime(2026, 12, 25, 23, 59),
        pd.Timestamp("2026-12-25 00:30", tz="Asia/Seoul"),
        np.datetime64("2026-12-25"),
    ],
)
def test_a_date_may_be_written_in_many_ways(christmas):
    assert ys.plan_day(christmas).date == dt.date(2026, 12, 25)


@pytest.mark.parametrize(
    ("date", "message"),
    [
        ("03/04/2026", "could be 2026-03-04 or 2026-04-03"),
        ("2026-02-30", "not a date"),
        ("26-12-25", "not a date"),
        ("Dec 25", "a day and a full year"),
        ("December 2026", "a day and a full year"),
        ("", "not a date"),
        (pd.NaT, "not a date"),
    ],
)
def test_doubtful_dates_are_refused(date, message):
    with refused(message):
        ys.day_dice(date)


@pytest.mark.parametrize(
    "zone", ["America/New_York", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati"]
)
def test_daylight_saving_never_skips_or_repeats_a_date(zone, monkeypatch):
    new_year = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)
    todays = []
    for half_hours in range(48 * 366):
        moment = new_year + dt.timedelta(minutes=30 * half_hours)
        monkeypatch.setattr(dates, "_now", moment.astimezone)
        today = dates.to_date("today", zone)
        assert today == moment.astimezone(zoneinfo.ZoneInfo(zone)).date()
        assert (today - dates.to_date("Yesterday", zone)).days == 1
        todays.append(today)
    assert {step.days for step in np.diff(todays)} == {0, 1}


@pytest.mark.parametrize("seoul", ["UTC+9", "gmt+9", "+09:00", "UTC +0900", "asia/seoul"])
def test_a_zone_may_be_a_name_or_an_offset(seoul):
    assert dates.to_date("2026-12-24T14:59Z", seoul) == dt.date(2026, 12, 24)
    assert dates.to_date("2026-12-24T15:00Z", seoul) == dt.date(2026, 12, 25)


@pytest.mark.parametrize("zone", ["KST", "Seoul"])
def test_the_error_for_a_short_zone_name_suggests_its_city(zone):
    with refused("Asia/Seoul") as caught:
        ys.day_dice(tz=zone)
    assert "MST" not in str(caught.value)  # It is spelt much like KST, but is far away.
