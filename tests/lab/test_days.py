import pandas as pd
import pytest
from support import CHRISTMAS, keep_pairs, recorded, source_from

import yacht_sim as ys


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


def ranked(**outcomes):
    """From each policy's stages and total on each day."""
    rows = [
        (pd.Timestamp(2026, 1, day), policy, stages, total, total - 100)
        for policy, days in outcomes.items()
        for day, (stages, total) in enumerate(days, 1)
    ]
    columns = ["date", "policy", "stages_cleared", "total", "luck"]
    return ys.rank_days(pd.DataFrame(rows, columns=columns))


def test_one_policys_disaster_or_windfall_does_not_decide_a_rank():
    steady = [(8, 90), (8, 100), (8, 110)]
    days = ranked(a=steady, b=steady, c=steady, wild=[(8, 9000), (8, 100), (0, 0)])
    assert (days["hardest"].tolist(), days["luckiest"].tolist()) == ([1, 2, 3], [3, 2, 1])


def test_a_day_that_most_lose_is_harder_than_one_of_low_totals():
    most = [(8, 60), (7, 70), (8, 80)]
    days = ranked(a=most, b=most, other=[(8, 70), (8, 70), (8, 70)])
    assert (days["hardest"].tolist(), days["luckiest"].tolist()) == ([2, 1, 3], [3, 2, 1])


@pytest.mark.slow
def test_the_hardest_and_luckiest_days_are_so_for_nearly_all_policies():
    days = ys.compare_days("2026-10-01", "2026-10-31")  # straight-chaser alone dies on two
    luck = days.pivot(index="date", columns="policy", values="luck").drop(columns="foresight")
    ranks = ys.rank_days(days).set_index("date")
    for kind, sign in (("hardest", -1), ("luckiest", 1)):
        assert (sign * luck[ranks[kind] <= 3] > 0).sum(axis=1).min() >= 8


def test_days_say_how_far_their_dice_are_trusted(command):
    source_from("")
    for source, trust in (("default", "guess"), ("game.toml", "stated")):
        words = ("days", "stand", "--start", "today", "--source", source)
        assert command(*words).out.splitlines()[1].startswith(f"Trust: {trust}.")
        assert command(*words, "--json").json["days"][0]["trust"] == trust


@pytest.mark.slow
def test_trust_differs_by_day_and_covers_every_line_played(command):
    game = source_from("", "relics = 'dice-stream'")  # so each line has relics of its own
    ys.calibrate([recorded(game, f"2026-12-{day}") for day in (23, 24, 25)]).save("site.toml")
    source, dates = ys.load_source("site.toml"), ("2026-12-10", "2026-12-31")
    trusts = ys.rank_days(ys.compare_days(*dates, "stand", source=source)).set_index("date")[
        "trust"
    ]
    pairs = {(ys.plan_day(date, source=source).trust, ours) for date, ours in trusts.items()}
    assert pairs == {("calibrated", "calibrated"), ("calibrated", "disputed"), ("disputed",) * 2}
    printed = command("days", "stand", "--from", dates[0], "--to", dates[1], "--source=site.toml")
    assert f"Trust: disputed on {(trusts == 'disputed').sum()} days." in printed.out
    assert any(line.rstrip().endswith(" disputed") for line in printed.out.splitlines())
