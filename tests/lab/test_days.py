"""Comparing and ranking many days, and saying how far each day's dice can be trusted."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import CHRISTMAS, keep_pairs, source_from

import yacht_sim as ys

CALIBRATED_SOURCE = Path(__file__).with_name("calibrated_source.toml")


def rank_outcomes(**outcomes):
    """Rank days from made-up results: for each policy, a (stages cleared, total) for each day."""
    rows = [
        (pd.Timestamp(2026, 1, day), policy, stages, total, total - 100)
        for policy, days in outcomes.items()
        for day, (stages, total) in enumerate(days, 1)
    ]
    columns = ["date", "policy", "stages_cleared", "total", "luck"]
    return ys.rank_days(pd.DataFrame(rows, columns=columns))


def test_days_in_bulk_match_single_days():
    days = ys.compare_days("2026-12-20", CHRISTMAS, ["greedy", keep_pairs], "no-relics")
    totals = days.pivot(index="date", columns="policy", values="total")
    assert totals.shape == (6, 3)
    for date, row in totals.iterrows():
        assert row["foresight"] == ys.plan_day(date, "no-relics").total
        assert row["keep_pairs"] == ys.play_day(keep_pairs, date, "no-relics").total
    ranked = ys.rank_days(days).set_index("date")
    assert ranked["highest"].idxmin() == totals["foresight"].idxmax()
    assert ranked["mean_total"].tolist() == totals[["greedy", "keep_pairs"]].mean(axis=1).tolist()


def test_one_policys_extreme_days_do_not_decide_a_rank():
    steady = [(8, 90), (8, 100), (8, 110)]
    days = rank_outcomes(a=steady, b=steady, c=steady, erratic=[(8, 9000), (8, 100), (0, 0)])
    assert days["hardest"].tolist() == [1, 2, 3]
    assert days["luckiest"].tolist() == [3, 2, 1]


def test_a_day_that_most_policies_lose_is_harder_than_one_of_low_totals():
    loses_second_day = [(8, 60), (7, 70), (8, 80)]
    days = rank_outcomes(a=loses_second_day, b=loses_second_day, other=[(8, 70), (8, 70), (8, 70)])
    assert days["hardest"].tolist() == [2, 1, 3]
    assert days["luckiest"].tolist() == [3, 2, 1]


@pytest.mark.slow
def test_the_hardest_and_luckiest_days_are_so_for_nearly_all_policies():
    # On two days of this month, straight-chaser is the only policy that loses.
    days = ys.compare_days("2026-10-01", "2026-10-31")
    luck = days.pivot(index="date", columns="policy", values="luck").drop(columns="foresight")
    ranks = ys.rank_days(days).set_index("date")
    unlucky_policies = (luck[ranks["hardest"] <= 3] < 0).sum(axis=1)
    lucky_policies = (luck[ranks["luckiest"] <= 3] > 0).sum(axis=1)
    assert unlucky_policies.min() >= 8
    assert lucky_policies.min() >= 8


def test_days_say_how_far_their_dice_are_trusted(command):
    source_from("")  # writes game.toml
    for source, trust in (("default", "guess"), ("game.toml", "stated")):
        arguments = ("days", "stand", "--start", "today", "--source", source)
        assert command(*arguments).out.splitlines()[1].startswith(f"Trust: {trust}.")
        assert command(*arguments, "--json").json["days"][0]["trust"] == trust


@pytest.mark.slow
def test_a_days_trust_covers_every_policy_played_and_not_just_the_plan(command):
    # This game's relics depend on the rerolls made, so a policy may draw others than the plan's.
    shutil.copy(CALIBRATED_SOURCE, "site.toml")
    source = ys.load_source("site.toml")
    first, last = "2026-12-10", "2026-12-31"
    days = ys.rank_days(ys.compare_days(first, last, "stand", source=source))
    trusts = days.set_index("date")["trust"]
    plan_and_day_trusts = {
        (ys.plan_day(date, source=source).trust, trust) for date, trust in trusts.items()
    }
    assert plan_and_day_trusts == {
        ("calibrated", "calibrated"),
        ("calibrated", "disputed"),
        ("disputed", "disputed"),
    }
    printed = command("days", "stand", "--from", first, "--to", last, "--source=site.toml")
    assert f"Trust: disputed on {(trusts == 'disputed').sum()} days." in printed.out
    assert any(line.rstrip().endswith(" disputed") for line in printed.out.splitlines())
