"""Dates, counts and files, as people and their tools write them."""

import datetime as dt
import zoneinfo
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import SAMPLES, refused

import yacht_sim as ys
from yacht_sim.base import dates
from yacht_sim.base.files import decode
from yacht_sim.base.numbers import whole
from yacht_sim.base.wording import odds, percent

READERS = {
    "rules.toml": ys.load_rules,
    "source.toml": ys.load_source,
    "source-2.toml": ys.load_source,
    "day-source.toml": ys.load_source,
    "dice.txt": ys.load_source,
    "run.txt": ys.load_record,
    "export.csv": lambda path: ys.load_export(path).to_dict(),
    "export.json": lambda path: ys.load_export(path).to_dict(),
}
SAVINGS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian, unmarked": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "stray spaces": lambda text: "\n".join(f"  {line} " for line in text.splitlines()).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", READERS)
def test_a_file_reads_the_same_however_it_was_saved(name, saving):
    Path(name).write_bytes(SAVINGS[saving]((SAMPLES / name).read_text()))
    assert READERS[name](name) == READERS[name](SAMPLES / name)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Règles de Zoë", "cp1252"), ("우리 집", "cp949"), ("똠방", "cp949"), ("⚅⚀⚀ → 🎲", "utf-8")],
)
def test_a_short_file_in_a_windows_code_page_keeps_its_text(name, encoding):
    Path("rules.toml").write_bytes(f'name = "{name}"'.encode(encoding))
    assert ys.load_rules("rules.toml").name == name


@pytest.mark.parametrize("text", ["61166\xa0relic\xa03\n", "61166 ×3\n1", "61166 keep 6––66 ..."])
def test_a_few_western_bytes_are_not_taken_for_another_script(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("name", ["rules.toml", "source.toml", "run.txt"])
def test_a_file_pasted_from_a_chat_may_keep_its_fences(name):
    Path(name).write_text(f"```text\n{(SAMPLES / name).read_text()}```\n")
    assert READERS[name](name) == READERS[name](SAMPLES / name)


@pytest.mark.parametrize("name", ["rules.toml", "day-source.toml", "run.txt"])
def test_capitals_do_not_matter(name):
    Path(name).write_text((SAMPLES / name).read_text().split("[calibration]")[0].upper())
    Path("plain").write_text((SAMPLES / name).read_text().split("[calibration]")[0])
    assert READERS[name](name) == READERS[name]("./plain")


@pytest.mark.parametrize(
    "date",
    [
        *("2026-12-25", "20261225", "2026/12/25", "2026.12.25", " 2026. 12. 25. ", "25/12/2026"),
        *("Dec 25, 2026", "Friday 25th December 2026", "25-DEC-2026", "2026. 12. 25. (금)"),
        *("2026년 12월 25일", "2026년12월25일 금요일", "2026年12月25日"),
        *(20261225, dt.date(2026, 12, 25), dt.datetime(2026, 12, 25, 23, 59)),
        *(pd.Timestamp("2026-12-25 00:30", tz="Asia/Seoul"), np.datetime64("2026-12-25")),
    ],
)
def test_dates(date):
    assert ys.plan_day(date).date == dt.date(2026, 12, 25)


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
    seen, start = [], dt.datetime(2026, 1, 1, tzinfo=dt.UTC)
    for half_hours in range(48 * 366):
        moment = start + dt.timedelta(minutes=30 * half_hours)
        monkeypatch.setattr(dates, "_now", moment.astimezone)
        seen.append(dates.to_date("today", zone))
        assert seen[-1] == moment.astimezone(zoneinfo.ZoneInfo(zone)).date()
        assert (seen[-1] - dates.to_date("Yesterday", zone)).days == 1
    assert {step.days for step in np.diff(seen)} == {0, 1}


@pytest.mark.parametrize(
    "count", ["1e6", "1_000_000", "1,000,000", "1M", "1000k", " 1 000 000 ", 1e6, np.int32(10**6)]
)
def test_counts(count):
    assert whole(count, "runs", 1, 10**9) == 1_000_000


@pytest.mark.parametrize(
    "count", ["1,5", "1.000", "1e-1", "inf", float("nan"), True, "", "1e999", [1]]
)
def test_doubtful_counts_are_refused(count):
    with refused("runs"):
        whole(count, "runs", 1, 10**9)


def test_chances_in_words_never_round_to_a_certainty():
    assert list(map(odds, (0, 1.43e-11, 0.0026145, 0.68))) == [
        "never",
        "1 in 70 billion",
        "1 in 382",
        "68.00%",
    ]
    assert [percent(1.0, 1e-20), percent(1.0, 0), percent(1e-9)] == [">99.99%", "100%", "<0.01%"]


@pytest.mark.parametrize("zone", ["UTC+9", "gmt+9", "+09:00", "UTC +0900", "asia/seoul"])
def test_zones(zone):
    assert dates.to_date("2026-12-24T15:00Z", zone) != dates.to_date("2026-12-24T14:59Z", zone)


@pytest.mark.parametrize("zone", ["KST", "Seoul"])
def test_a_short_name_for_a_zone_points_to_its_own_city(zone):
    with pytest.raises(ys.YachtError, match="Asia/Seoul") as caught:
        ys.day_dice(tz=zone)
    assert "MST" not in str(caught.value)
