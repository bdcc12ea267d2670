"""Files of every released format must keep opening. Add samples; never change these."""

import datetime as dt

import pytest
from support import CHRISTMAS, KNOWN, SAMPLES, near, refused

import yacht_sim as ys


def test_rules():
    relics = {"draw": "unique", "multipliers": [2, 3, 5], "weights": [2, 1, 0.5]}
    expected = ys.Rules([3, 9, 40], 4, 1, [1, 2], {"full_house": 9}, relics)
    assert ys.load_rules(SAMPLES / "rules.toml") == expected


def test_rules_with_a_name_and_other_readings():
    readings = {"use_all_plays": True, "stage_bonus": 100, "spare_play_bonus": 5}
    expected = ys.Rules(name="House rules", relics={"slots": 3, "offer": 2}, **readings)
    assert ys.load_rules(SAMPLES / "rules-readings.toml") == expected


def test_a_source_for_every_date():
    source = ys.load_source(SAMPLES / "source.toml")
    assert source.calibrated_on == (dt.date(2026, 12, 25), dt.date(2027, 1, 7))
    assert ys.day_dice("2027-09-14", 15, source) == ys.Dice(map(int, "536332656551566"))
    assert ys.plan_day("2027-09-14", source=source).total == 35271


def test_a_source_for_single_days():
    source = ys.load_source(SAMPLES / "day-source.toml")
    assert ys.plan_day(CHRISTMAS, source=source).total == 17439
    assert ys.day_dice("2026-12-26", source=source) == (1, 2, 3, 4, 5, 6, 6)


def test_a_source_with_evidence_and_rivals():
    source = ys.load_source(SAMPLES / "source-2.toml")
    plans = [ys.plan_day(date, source=source) for date in ("2027-11-14", "2027-09-14")]
    assert [(plan.total, plan.trust) for plan in plans] == [(5631, "disputed"), (4174, "disputed")]
    assert [plan.dispute.roll for plan in plans] == [None, 1]  # a relic's odds; an unpadded month
    assert plans[0].rules == ys.Rules(relics={"weights": [7, 3]})
    assert ys.calibrate(source).source == source


def test_recorded_dice():
    assert ys.day_dice(source=SAMPLES / "dice.txt") == ys.day_dice(CHRISTMAS, 20)


@pytest.mark.parametrize("text", ["", " \n", "\ufeff", "# format = 2\n"])
def test_an_empty_source_is_called_empty(text, tmp_path):
    (tmp_path / "site.toml").write_text(text, encoding="utf-8")
    with refused("site.toml: the file is empty"):
        ys.load_source("site.toml")


def test_an_empty_rules_file_does_not_pass_for_guide_in_silence(tmp_path):
    (tmp_path / "mine.toml").touch()
    with pytest.warns(UserWarning, match="mine.toml is empty"):
        assert ys.load_rules("mine.toml") == ys.Rules()


def test_dice_and_records_may_keep_a_terminals_colours(tmp_path):
    (tmp_path / "dice.txt").write_text("\x1b[1;32m61166\x1b[0m 64226")
    assert ys.day_dice(source="dice.txt") == ys.day_dice(CHRISTMAS, 10)
    assert ys.load_record("\x1b[32m61166\x1b[m relic 3\n").run.total == 6


def test_run_records():
    record = ys.load_record(SAMPLES / "run.txt")
    assert (record.date, record.run.total, record.run.won) == (dt.date(2026, 12, 25), 3622, True)
    assert str(record) == (SAMPLES / "run.txt").read_text()


def test_a_seeded_game_resumes_on_the_same_dice(tmp_path):
    (tmp_path / "run.txt").write_bytes((SAMPLES / "seeded-run.txt").read_bytes())
    game = ys.play(record="run.txt")
    while not game.run.finished:
        game.confirm()
    assert (game.run.rules.plays, game.run.total) == (2, 1316)


@pytest.mark.parametrize("kind", ["csv", "json", "parquet"])
def test_exports(kind):
    frame = ys.load_export(SAMPLES / f"export.{kind}")
    assert frame["lost_at_stage"].tolist() == near(
        KNOWN["presets"]["guide"]["optimal"]["lost_at_stage"]
    )
    assert (frame.attrs["policy"], frame.attrs["seed"]) == (["optimal"], 1)
    assert ys.load_rules(frame.attrs["rules"]) == ys.Rules()
