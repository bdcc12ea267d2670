"""Saving onto a source loses nothing."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import CHRISTMAS

import yacht_sim as ys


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
