"""Several runs in one table, and the day's figures, which need a source that deals the day."""

import datetime as dt
import random
from pathlib import Path

import pandas as pd
import pytest
from support import CHRISTMAS, refused

import yacht_sim as ys

DAY = dt.date.fromisoformat(CHRISTMAS)
NEXT_DAY = DAY + dt.timedelta(1)
SITE = '[recipe]\ndate = "YYYYMMDD"\n[draws]\nrelics = "fixed-order"\nrelic_order = [2, 3]\n'


@pytest.fixture(autouse=True)
def write_source():
    Path("site.toml").write_text(SITE)


def write_run(name, policy="greedy", date=DAY, source="site.toml"):
    """Write a record as a player would type it, which does not name the source of its dice."""
    run = ys.play_day(policy, date, source=source)
    ys.Record(run, date).save(name)
    return run


def day_figures(date=DAY, source="site.toml", policy="optimal-score"):
    return ys.play_day(policy, date, source=source).total, ys.plan_day(date, source=source).total


def test_friends_on_one_day_get_a_row_each_from_the_highest_total(command):
    runs = {"first": write_run("first.txt", "stand"), "second": write_run("second.txt")}
    fair, best = day_figures()
    words = ["review", "first.txt", "second.txt", "--total", "=1+1 = 8,200", "--source=site.toml"]
    rows = command(*words, "--json", "--out=day.csv").json["rows"]

    totals = {name: run.total for name, run in runs.items()} | {"=1+1": 8200}
    assert [row["name"] for row in rows] == sorted(totals, key=totals.get, reverse=True)
    for row in rows:
        assert (row["date"], row["fair_total"], row["day_best"]) == (CHRISTMAS, fair, best)
        assert row["share"] == totals[row["name"]] / best
        has_record = row["name"] in runs
        assert row["grade"] == (ys.review(f"{row['name']}.txt").grade if has_record else None)
        assert row["stages_cleared"] == (8 if has_record else None)
    assert f"- 8,200 - {fair:,} {best:,} {8200 / best:.1%}" in command(*words).words
    assert ys.load_export("day.csv")["total"].tolist() == [row["total"] for row in rows]


def test_records_of_several_dates_are_a_history(command, monkeypatch):
    monkeypatch.setenv("YACHT_SIM_SOURCE", "site.toml")
    write_run("later.txt", date=NEXT_DAY)
    write_run("earlier.txt")
    table = ys.compare_runs(["later.txt", "earlier.txt"])
    assert table["name"].tolist() == ["earlier", "later"]
    assert table["day_best"].tolist() == [day_figures(date)[1] for date in (DAY, NEXT_DAY)]
    assert f"later {NEXT_DAY}" in command("review", "later.txt", "earlier.txt").words
    with refused("--date"):
        ys.compare_runs(["later.txt", "earlier.txt"], totals={"me": 5})
    dated = ys.compare_runs(["later.txt", "earlier.txt"], totals={"me": 5}, date=NEXT_DAY)
    assert dated.iloc[-1][["name", "day_best"]].tolist() == ["me", day_figures(NEXT_DAY)[1]]


@pytest.mark.parametrize(("objective", "policy"), [(None, "optimal-score"), ("win", "optimal")])
def test_a_single_review_has_both_figures(objective, policy, command):
    write_run("run.txt")
    fair, best = day_figures(policy=policy)
    review = ys.review("run.txt", source="site.toml", objective=objective)
    assert (review.fair_total, review.day_best) == (fair, best)
    assert f"{best:,}" in review._repr_html_()
    assert f"{best:,}" in command("review", "run.txt", "--source=site.toml").words


@pytest.mark.parametrize("source", [None, "default", "run.txt"])
def test_no_figures_come_from_a_source_that_does_not_deal_the_whole_day(source):
    write_run("run.txt")
    review = ys.review("run.txt", source=source)
    assert (review.fair_total, review.day_best) == (None, None)
    table = ys.compare_runs("run.txt", totals={"me": 5}, source=source)
    assert table[["fair_total", "day_best", "share"]].isna().all(axis=None)
    assert table.attrs["notes"]


def test_no_figure_rests_on_a_guessed_relic():
    def draws(date):
        rng = random.Random(1)
        while True:
            yield rng.random()

    draws.relics = "unknown"
    table = ys.compare_runs(totals={"me": 5}, source=draws, date=DAY)
    assert table[["fair_total", "day_best"]].isna().all(axis=None)
    # A whole run shows every relic, and these do not depend on the keeps.
    run = ys.play_day("greedy", DAY, source=draws, relics="3,2,3,2,3,2,3")
    best = ys.plan_day(DAY, source=draws, relics=run.relics).total
    assert ys.review(ys.Record(run, DAY), source=draws).day_best == best


def test_a_bare_total_needs_a_source_or_a_record_of_its_day():
    with refused("a total alone"):
        ys.compare_runs(totals={"me": 8200})
    game = ys.play(CHRISTMAS, record="run.txt")
    game.confirm()
    table = ys.compare_runs("run.txt", totals={"me": 8200})
    assert table["day_best"].tolist() == [17439, 17439]
    assert table["trust"].tolist() == ["guess", "guess"]
    with refused("a total alone"):
        ys.compare_runs("run.txt", totals={"me": 8200}, date=NEXT_DAY)


def test_a_record_of_other_dice_is_pointed_out_and_spoils_no_other_row():
    write_run("a.txt")
    write_run("b.txt", source="default")
    table = ys.compare_runs(["b.txt", "a.txt"], totals={"me": 5}, source="site.toml")
    has_best = table.set_index("name")["day_best"].notna().to_dict()
    assert has_best == {"a": True, "b": False, "me": True}
    assert "b 61166" in table.attrs["notes"][-1]


def test_a_bare_total_gets_no_figures_from_records_that_two_sources_dealt():
    for name, source in (("a.txt", "site.toml"), ("b.txt", "default")):
        ys.play(DAY, source=source, record=name).confirm()
    table = ys.compare_runs(["a.txt", "b.txt"], totals={"me": 5}).set_index("name")
    assert table["day_best"].notna().to_dict() == {"a": True, "b": True, "me": False}


@pytest.mark.parametrize("records", [["a.txt", "b.txt"], ["b.txt", "a.txt"]])
def test_a_bare_total_goes_by_the_usual_objective_if_the_records_differ(records):
    run = write_run("a.txt", source="default")
    ys.Record(run, DAY, objective="win").save("b.txt")
    table = ys.compare_runs(records, totals={"me": 5}).set_index("name")
    assert table["fair_total"].to_dict() == {"a": 8338, "b": 4560, "me": 8338}


def test_an_undated_record_is_tried_on_todays_dice():
    record = ys.Record(ys.play_day("greedy", source="site.toml"))
    assert ys.review(record, source="site.toml").day_best == ys.plan_day(source="site.toml").total


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_a_bare_total_is_of_today_in_the_players_zone(zone):
    table = ys.compare_runs(totals={"me": 5}, source="site.toml", tz=zone)
    assert table["date"][0].date() == pd.Timestamp.now(zone).date()


def test_an_undated_record_takes_the_date_given(command):
    long_ago = dt.date(2020, 1, 1)
    ys.Record(ys.play_day("greedy", long_ago, source="site.toml")).save("run.txt")
    words = ["review", "run.txt", "--source=site.toml", "--json"]
    assert "has no date" in command(*words[:-1]).words
    assert command(*words, "--date", long_ago).json["day_best"] == day_figures(long_ago)[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no run to review"),
        (["--total=8200"], "a name and a score"),
        (["--total=me=lots", "--source=default"], "the total of me"),
        (["--total=me=1", "--total=me=2"], "twice"),
        (["a.txt", "b.txt", "--foresight"], "one record"),
    ],
)
def test_a_slip_on_the_command_line_is_named(words, message, command):
    assert message in command("review", *words).err
