"""A plan is never surer than its evidence."""

import datetime as dt
from pathlib import Path
from types import SimpleNamespace

import pytest
from invented import try_game
from javascript import in_node, needs_node
from support import CHRISTMAS, SAMPLES, dealt_by, keep_pairs, recorded, source_from

import yacht_sim as ys

DATES = CHRISTMAS, "2027-01-07", "2027-03-02"
LATER = [dt.date(2027, 4, 1) + dt.timedelta(days) for days in range(0, 400, 10)]


def trusts(source, game, dates=LATER, rules=None):
    """Each date's trust, having checked that the game honours each plan up to any dispute."""
    plans = [ys.plan_day(date, rules, source) for date in dates]
    for plan in plans:
        if plan.trust == "calibrated":
            assert plan.run == ys.plan_day(plan.date, plan.rules, game).run
        else:
            place = plan.dispute.stage, plan.dispute.play
            sure = [play for play in plan.plays if (play.stage, play.number) < place]
            assert dealt_by(game, SimpleNamespace(date=plan.date, rules=plan.rules, plays=sure))
    return [plan.trust for plan in plans]


def test_each_kind_of_source_says_what_it_is(command):
    source_from("")
    ys.save_source("default", "saved.toml")
    ys.calibrate([recorded("default", date) for date in DATES]).save("site.toml")
    kinds = {"default": "guess", "saved.toml": "guess", "game.toml": "stated"}
    kinds |= {"site.toml": "calibrated", SAMPLES / "source.toml": "disputed"}
    for source, trust in kinds.items():
        words = ("--date", CHRISTMAS, "--source", source)
        assert ys.plan_day(CHRISTMAS, source=source).trust == trust
        assert ys.day_dice(CHRISTMAS, source=source).trust == trust
        assert {command(c, *words, "--json").json["trust"] for c in ("today", "dice")} == {trust}
        assert f"\nTrust: {trust}." in command("today", *words).out.partition("\n\n")[0]


def test_twins_that_two_days_cannot_part_both_stay_alive():
    game = source_from("generator = 'seedrandom'\nsteps = ['signed']")
    found = ys.calibrate({date: ys.day_dice(date, 25, game) for date in (CHRISTMAS, "2027-01-05")})
    dice = ys.day_dice("2027-01-15", 25, found.source)
    assert (dice.trust, dice.dispute.roll) == ("disputed", 1)
    assert "throws 4 2 5 2 2" in dice.dispute.reason
    assert ys.day_dice("2027-01-06", 25, found.source).trust == "calibrated"
    settled = ys.calibrate([found.source, ("2027-01-15", ys.day_dice("2027-01-15", 10, game))])
    assert ys.day_dice("2027-01-16", 25, settled.source) == ys.day_dice("2027-01-16", 25, game)


@needs_node
@pytest.mark.parametrize(
    ("hashing", "prefix", "generator", "steps"),
    [
        ("times31-uncut", "daily-", "mulberry32", ["magnitude"]),
        ("times31-uncut", "dice_", "sine", []),
        ("djb2-uncut", "", "sine", []),
        ("djb2-uncut", "yacht:", "mulberry32", ["magnitude"]),
        ("fnv1a-uncut", "", "mulberry32", ["magnitude"]),
        ("fnv1a-lossy-uncut", "", "mulberry32", ["magnitude", "unsigned"]),
    ],
)
def test_a_hash_that_outgrows_32_bits_makes_no_false_promise(hashing, prefix, generator, steps):
    game = {"hash": hashing, "prefix": prefix, "generator": generator, "steps": steps, "count": 30}
    dates = [*DATES, *(str(LATER[0] + dt.timedelta(days)) for days in range(0, 1500, 50))]
    dealt = dict(zip(dates, in_node(*(game | {"date": date} for date in dates)), strict=True))
    source = ys.calibrate({date: dealt[date] for date in DATES}).source
    ours = {date: ys.day_dice(date, 5, source) for date in dates[3:]}
    promised = {d: "".join(map(str, dice)) for d, dice in ours.items() if dice.trust != "disputed"}
    assert promised
    assert promised == {date: dealt[date][:5] for date in promised}


def test_december_cannot_tell_padded_from_unpadded_until_a_record_does():
    game = source_from("date = 'YYYY-M-D'", "relics = 'fixed-order'\nrelic_order = [3, 2]")
    source = ys.calibrate([recorded(game, f"2026-12-{day}") for day in range(20, 26)]).source
    assert trusts(source, game, ["2027-03-04", "2027-11-14"]) == ["disputed", "calibrated"]
    begun = ys.Record(ys.play("2027-03-04", source=game).run, dt.date(2027, 3, 4))
    plan = ys.plan_day(source=source, record=begun)
    assert (plan.trust, plan.total) == ("calibrated", ys.plan_day(begun.date, source=game).total)


def test_what_a_keep_does_is_disputed_at_the_first_partial_keep():
    plan = ys.plan_day(CHRISTMAS, source=ys.calibrate({CHRISTMAS: ys.day_dice(CHRISTMAS)}).source)
    assert (plan.dispute.stage, plan.dispute.play) == (1, 1)
    assert "kept dice use up draws" in plan.dispute.reason


def test_a_counter_that_never_moved_is_disputed_where_it_would():
    draws = "counters = ['stage', 'play']\nrelics = 'fixed-order'\nrelic_order = [3, 2]"
    game = source_from("steps = ['add-counters']\nfactors = [1000, 77]", draws)
    runs = [recorded(game, date, policy=keep_pairs) for date in LATER]
    at_once = [record for record in runs if len(record.run.plays) == 8][:3]
    source = ys.calibrate(at_once).source
    assert "disputed" in trusts(source, game)
    assert "a stage's later plays" in " ".join(source.assumed)


def test_a_draw_between_the_relics_seen_is_disputed():
    uneven, game = ys.Rules(relics={"weights": [53, 47]}), source_from("", "relics = 'dice-stream'")
    runs = [str(recorded(game, date, uneven)).replace("rules:", "#") for date in DATES]
    source = ys.calibrate(runs).source
    plans = [ys.plan_day(date, source=source) for date in LATER]
    kept = [plan.plays == ys.plan_day(plan.date, uneven, game).plays for plan in plans]
    assert not all(kept)
    assert "calibrated" in [plan.trust for plan in plans]
    for plan in plans:
        if plan.trust == "calibrated":
            as_played = str(ys.Record(plan.run, plan.date)).replace("rules:", "#")
            assert ys.plan_day(rules=uneven, source=game, record=as_played).total == plan.total


def test_relics_from_the_dice_are_evidence_and_not_fixtures():
    game = source_from("", "relics = 'dice-stream'")
    source = ys.calibrate(recorded(game, CHRISTMAS)).source
    assert ys.plan_day(CHRISTMAS, source=source).run == ys.plan_day(CHRISTMAS, source=game).run
    assert ys.plan_day(CHRISTMAS, source=SAMPLES / "source.toml").total == 35032
    stated = ys.plan_day(CHRISTMAS, source=source, relics=[2] * 7)
    assert (stated.run.relics, stated.trust) == ((2,) * 7, "disputed")


def test_format_1_never_ruled_out_that_a_reseeding_games_relics_follow_its_dice():
    found = "[calibration]\ndates = ['2026-12-25']\ncoincidence = 1e-9"
    source = source_from(
        "each_play = ':'", f"relics = 'unknown'\n[days.any]\nrelics = [3]\n{found}"
    )
    assert "7 relics not known" in ys.plan_day(CHRISTMAS, source=source).notes[1]


def test_a_recipe_edited_by_hand_is_no_longer_calibrated():
    ys.calibrate([recorded("default", date) for date in DATES]).save("site.toml")
    Path("site.toml").write_text(Path("site.toml").read_text().replace("fnv1a", "djb2"))
    assert "does not deal all" in ys.plan_day(CHRISTMAS, source="site.toml").dispute.reason


@pytest.mark.slow
@needs_node
def test_invented_games_get_their_best_plan_and_no_false_promise(tmp_path):
    results = [try_game(game, tmp_path / str(game)) for game in (1, 3, 5, 7, 8, 11, 13)]
    assert not [result.parts for result in results if result.false_promise or not result.best]
    assert "calibrated" in [plan.trust for result in results for plan in result.plans]


@pytest.mark.slow
@needs_node
def test_an_abs_that_no_day_showed_makes_a_dispute_and_not_a_promise(tmp_path):
    from_the_start, _ = try_game(977, tmp_path).plans
    assert (from_the_start.trust, from_the_start.honoured) == ("disputed", False)
    assert "times31, abs" in str(from_the_start.dispute)
