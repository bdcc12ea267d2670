"""The hour at which a game's day turns: finding it, and planning by it. No browser is used here."""

import datetime as dt
import zoneinfo
from pathlib import Path

import pytest
from saved_games.checks import plans_in_phone_page
from support import SAMPLES, refused

import yacht_sim as ys
from yacht_sim.base import dates
from yacht_sim.daily.browser.hours import discover_clock
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.page.plans import encode_moves

NEW_YORK = "America/New_York"
KOREAN_SOURCE = SAMPLES / "source-3.toml"  # the built-in recipe, on Korean time


def date_in(zone):
    return lambda moment: moment.astimezone(dates.to_zone(zone)).date()


GAMES = {
    "local": lambda moment: moment.date(),
    "local, from 04:00": lambda moment: (moment - dt.timedelta(hours=4)).date(),
    **{
        zone: date_in(zone)
        for zone in ("UTC", "Asia/Seoul", "Asia/Kathmandu", "UTC-7", NEW_YORK, "Europe/London")
    },
}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("player_zone", ["UTC", "Asia/Seoul", "America/Los_Angeles"])
def test_the_clock_that_is_found_gives_the_games_days_all_year_and_in_any_zone(name, player_zone):
    game_date = GAMES[name]
    clock = discover_clock(game_date)
    new_year = dt.datetime(2028, 1, 1, tzinfo=zoneinfo.ZoneInfo(player_zone))
    minute = dt.timedelta(minutes=1)
    for hours in range(0, 366 * 24, 19):
        moment = new_year + dt.timedelta(hours=hours)
        day = clock.day_at(moment)
        assert game_date(moment) == game_date(day.start) == game_date(day.end - minute) == day.date
        assert game_date(day.start - minute) != day.date != game_date(day.end)


def test_a_game_whose_dice_change_every_hour_has_no_clock():
    assert discover_clock(lambda moment: moment.timestamp() // 3600) is None


def test_hours_are_mentioned_unless_they_are_midnight_to_midnight():
    def hours_in(zone):
        noon = dates.noon_of(dt.date(2027, 3, 4), zone)
        return GameClock("Asia/Seoul").day_at(noon).describe_hours()

    assert hours_in("Asia/Tokyo") == ""
    assert "from 15:00 on 2027-03-03 until 15:00 on 2027-03-04" in hours_in("Europe/London")


def test_every_way_of_asking_a_calibrated_source_for_today_agrees_with_the_game(set_time):
    options = {"source": KOREAN_SOURCE, "tz": NEW_YORK}
    morning, evening = ys.plan_day("2027-03-04"), ys.plan_day("2027-03-05")

    for time, game_day in (("09:59", morning), ("10:00", evening)):
        set_time(f"2027-03-04T{time}-05:00")
        first_roll = game_day.plays[0].rolls[0]
        for date in (None, "today", "2027-03-04"):
            plan = ys.plan_day(date, **options)
            assert (str(plan.date), plan.plays) == ("2027-03-04", game_day.plays)
            assert "from 10:00" in plan.verdict.explanation
            assert ys.day_dice(date, 5, **options) == first_roll
            assert ys.play(date, **options).run.rolls[0] == first_roll
        days = ys.compare_days("today", "today", "stand", **options)
        assert days["total"][0] == game_day.total
        for either in (morning, evening):
            record = ys.Record(either.run, dt.date(2027, 3, 4))
            assert ys.plan_day(record=record, **options).total == either.total

    set_time("2027-06-01T08:00-04:00")
    assert ys.plan_day("2027-03-04", **options).plays == evening.plays  # by its noon
    ys.write_page("yacht.html", end="today", **options)
    assert '"timeZone":"Asia/Seoul"' in Path("yacht.html").read_text()


def test_a_range_of_dates_neither_repeats_nor_skips_a_day_of_the_game(set_time):
    set_time("2027-03-04T08:00-05:00")  # Yesterday's noon was in the same day of the game as this.
    days = ys.compare_days("2027-03-02", "today", "stand", source=KOREAN_SOURCE, tz=NEW_YORK)
    assert days["total"].equals(ys.compare_days("2027-03-02", "2027-03-04", "stand")["total"])


def test_a_page_goes_by_the_games_dates_even_if_its_day_starts_at_dawn(set_time):
    text = KOREAN_SOURCE.read_text().replace('zone = "Asia/Seoul"', "").replace("00:00", "04:00")
    Path("site.toml").write_text(text)
    set_time("2027-03-04T05:00+00:00")
    ys.write_page("yacht.html", source="site.toml", start="today", end="today", tz="UTC")
    assert '"timeZone":-14400' in Path("yacht.html").read_text()
    line = plans_in_phone_page("yacht.html")["2027-03-04"]["line"]
    assert line == "".join(encode_moves(ys.plan_day("2027-03-04").run))


@pytest.mark.slow
def test_calibrating_on_an_evenings_record_keeps_the_clock_and_doubts_no_date():
    ys.save_source(KOREAN_SOURCE, "site.toml")
    evening = ys.Record(ys.plan_day("2027-03-05").run, dt.date(2027, 3, 4))
    calibration = ys.calibrate(["site.toml", evening], search=False)
    assert not calibration.slips
    calibration.save("site.toml")
    source = ys.load_source("site.toml")
    assert source.explore_clock() == GameClock("Asia/Seoul")
    assert {hypothesis.day_shift for hypothesis in source.data.hypotheses} == {0}


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [('zone = "Mars/Olympus"', "unknown time zone"), ('day_starts = "dawn"', "time of day")],
)
def test_a_bad_clock_is_refused(setting, complaint):
    Path("site.toml").write_text(f"[clock]\n{setting}\n[recipe]")
    with refused(complaint):
        ys.load_source("site.toml")


def test_a_zone_keeps_its_proper_case_where_file_names_have_none(monkeypatch):
    """A browser refuses `asia/seoul`, which `ZoneInfo` accepts as it is on macOS and Windows."""
    monkeypatch.setattr(zoneinfo, "ZoneInfo", lambda key: key)
    assert dates.to_zone("asia/seoul") == "Asia/Seoul"
