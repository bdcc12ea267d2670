"""Files of every released format must keep opening, and must mean what they meant.

The files are in `tests/samples/`. Add a sample for a new format, and never change an old one.
"""

import datetime as dt
import shutil
from pathlib import Path

import pytest
from support import CHRISTMAS, KNOWN, SAMPLES, near, refused

import yacht_sim as ys


def test_a_rules_file_loads():
    assert ys.load_rules(SAMPLES / "rules.toml") == ys.Rules(
        targets=[3, 9, 40],
        plays=4,
        rerolls=1,
        small_straight_starts=[1, 2],
        scores={"full_house": 9},
        relics={"draw": "unique", "multipliers": [2, 3, 5], "weights": [2, 1, 0.5]},
    )


def test_a_rules_file_with_a_name_and_optional_settings_loads():
    assert ys.load_rules(SAMPLES / "rules-readings.toml") == ys.Rules(
        name="House rules",
        relics={"slots": 3, "offer": 2},
        use_all_plays=True,
        stage_bonus=100,
        spare_play_bonus=5,
    )


def test_a_source_for_every_date_gives_the_same_dice():
    source = ys.load_source(SAMPLES / "source.toml")
    assert source.calibrated_on == (dt.date(2026, 12, 25), dt.date(2027, 1, 7))
    assert ys.day_dice("2027-09-14", 15, source) == ys.Dice(map(int, "536332656551566"))
    assert ys.plan_day("2027-09-14", source=source).total == 35271


def test_a_source_for_single_days_gives_the_same_dice():
    source = ys.load_source(SAMPLES / "day-source.toml")
    assert ys.plan_day(CHRISTMAS, source=source).total == 17439
    assert ys.day_dice("2026-12-26", source=source) == (1, 2, 3, 4, 5, 6, 6)


def test_a_source_with_evidence_and_alternative_recipes_gives_the_same_plans():
    source = ys.load_source(SAMPLES / "source-2.toml")

    # Only a relic is in doubt on this date, because the relics' odds are not known exactly.
    november = ys.plan_day("2027-11-14", source=source)
    assert (november.total, november.trust, november.dispute.roll) == (5631, "disputed", None)
    assert november.rules == ys.Rules(relics={"weights": [7, 3]})

    # The alternative recipe writes this month as 9, not 09, so even the first roll is in doubt.
    september = ys.plan_day("2027-09-14", source=source)
    assert (september.total, september.trust, september.dispute.roll) == (4174, "disputed", 1)

    assert ys.calibrate(source).source == source


def test_a_file_of_recorded_dice_loads():
    assert ys.day_dice(source=SAMPLES / "dice.txt") == ys.day_dice(CHRISTMAS, 20)


@pytest.mark.parametrize("text", ["", " \n", "\ufeff", "# format = 2\n"])
def test_an_empty_source_is_refused(text):
    Path("site.toml").write_text(text, encoding="utf-8")
    with refused("site.toml: the file is empty"):
        ys.load_source("site.toml")


def test_an_empty_rules_file_gives_the_default_rules_with_a_warning():
    Path("mine.toml").touch()
    with pytest.warns(UserWarning, match="mine.toml is empty"):
        assert ys.load_rules("mine.toml") == ys.Rules()


def test_dice_and_records_may_keep_a_terminals_colour_codes():
    Path("dice.txt").write_text("\x1b[1;32m61166\x1b[0m 64226")
    assert ys.day_dice(source="dice.txt") == ys.day_dice(CHRISTMAS, 10)
    assert ys.load_record("\x1b[32m61166\x1b[m relic 3\n").run.total == 6


def test_a_run_record_loads_and_is_written_back_unchanged():
    record = ys.load_record(SAMPLES / "run.txt")
    assert (record.date, record.run.total, record.run.won) == (dt.date(2026, 12, 25), 3622, True)
    assert str(record) == (SAMPLES / "run.txt").read_text()


def test_a_seeded_game_resumes_on_the_same_dice():
    shutil.copyfile(SAMPLES / "seeded-run.txt", "run.txt")
    game = ys.play(record="run.txt")
    while not game.run.finished:
        game.confirm()
    assert (game.run.rules.plays, game.run.total) == (2, 1316)


@pytest.mark.parametrize("extension", ["csv", "json", "parquet"])
def test_an_export_loads_with_its_figures_and_its_origin(extension):
    frame = ys.load_export(SAMPLES / f"export.{extension}")
    expected = KNOWN["presets"]["guide"]["optimal"]["lost_at_stage"]
    assert frame["lost_at_stage"].tolist() == near(expected)
    assert (frame.attrs["policy"], frame.attrs["seed"]) == (["optimal"], 1)
    assert ys.load_rules(frame.attrs["rules"]) == ys.Rules()


@pytest.mark.parametrize("extension", ["csv", "json", "parquet"])
def test_an_export_with_categories_loads_with_all_of_them_in_order(extension):
    plays = ys.load_export(SAMPLES / f"export-2.{extension}")
    assert tuple(plays["hand"].cat.categories) == ys.HANDS
    assert plays["hand"][:2].tolist() == ["full_house", "small_straight"]
    assert plays["kept_1"].isna()[:2].tolist() == [True, False]
    assert plays["total"].iloc[-1] == 9340
