"""The table of plays, checked against the readable engine, which shares none of its tables."""

import random
from pathlib import Path

import pandas as pd
import pytest
from support import CHRISTMAS, SAMPLES, refused

import yacht_sim as ys
from yacht_sim.simulation import plays as plays_module
from yacht_sim.simulation import sample as sample_module


def slips(state):
    """Keep one of two equal dice, among others, so that positions and mixes both matter."""
    return {state.dice[:1]: 0.3, state.dice[1:4]: 0.3, state.dice: 0.2, (): 0.2}


CASES = {
    "stacking relics": ("greedy", "guide"),
    "lost runs": ("optimal", "no-relics"),
    "unique relics": ("straight-chaser", "one-each"),
    "a mix": (slips, ys.Rules([3, 9, 20], rerolls=4)),
    "a goal": ("reach-150", ys.Rules([2, 4, 6, 8])),
    "no rerolls": ("stand", ys.Rules(rerolls=0)),
    "bonuses": ("most-common", ys.load_rules(SAMPLES / "rules-readings.toml")),
    "huge totals": ("most-common", ys.Rules([2] * 5, relics={"multipliers": [7, 1000]})),
}


def digits(faces):
    return int("".join(map(str, faces)) or 0)


def plain_rows(sample, number):
    """Write one run's rows from the engine's own `Play` objects."""
    for play in sample.replay(number).plays:
        row = {"run": number, "stage": play.stage, "play": play.number}
        for roll, dice in enumerate(play.rolls, 1):
            row[f"roll_{roll}"] = digits(dice)
        for roll, positions in enumerate(play.keeps, 1):
            row[f"kept_{roll}"] = digits(sorted(play.rolls[roll - 1][p - 1] for p in positions))
        row |= {"rerolls": len(play.keeps), "stage_score": play.score}
        for name in ("hand", "points", "multiplier", "gain", "total", "cleared"):
            row[name] = getattr(play, name)
        if play.relic:
            row["relic"] = play.relic
        yield row


@pytest.mark.bounds
@pytest.mark.parametrize("case", CASES)
def test_the_plays_are_those_of_the_engine_and_add_up_to_the_rows(case):
    sample = ys.simulate(*CASES[case], runs=50_000, seed=7)  # several blocks, and several chunks
    plays = sample.plays()

    numbers = [*range(60), *range(16_380, 16_390), *range(49_990, 50_000)]
    listed = plays[plays["run"].isin(numbers)].to_dict("records")
    filled = [{name: cell for name, cell in row.items() if not pd.isna(cell)} for row in listed]
    assert filled == [row for number in numbers for row in plain_rows(sample, number)]

    by_run, rows = plays.groupby("run"), sample.rows()
    assert by_run["total"].last().tolist() == rows["score"].tolist()
    assert by_run["cleared"].sum().tolist() == rows["stages_cleared"].tolist()
    assert (plays["points"] * plays["multiplier"]).equals(plays["gain"])  # with no overflow
    assert plays.attrs == rows.attrs

    one_run = plays[plays["run"] == 3].drop(columns="run").reset_index(drop=True)
    pd.testing.assert_frame_equal(sample.replay(3).to_frame(), one_run)


def test_a_play_takes_few_bytes():
    plays = ys.simulate("greedy", runs=1000, seed=1).plays()
    assert plays.memory_usage(deep=True).sum() / len(plays) < 70


def test_a_typed_run_has_a_row_for_each_finished_play():
    run = ys.load_record("61166 keep 666 66466 keep none 12345 relic 3\n22666 keep 22 ...").run
    [row] = run.to_frame().to_dict("records")
    dice = [row[name] for name in ("roll_1", "kept_1", "roll_2", "kept_2", "roll_3")]
    assert dice == [61166, 666, 66466, 0, 12345]
    assert (row["hand"], row["total"], row["relic"]) == ("large_straight", 8, 3)


@pytest.mark.parametrize("extension", ["csv", "json", "parquet"])
def test_plays_stream_to_a_file_in_chunks_and_load_back(extension, monkeypatch, command):
    monkeypatch.setattr(plays_module, "_MAX_PLAYS_PER_CHUNK", 240)
    path = f"plays.{extension}"
    assert command("simulate", "greedy", "--runs=35", "--seed=1", "--plays", path).status == 0
    plays = ys.simulate("greedy", runs=35, seed=1).plays()
    loaded = ys.load_export(path)
    pd.testing.assert_frame_equal(loaded, plays)
    assert loaded.attrs == plays.attrs


@pytest.mark.parametrize("extension", ["csv", "json", "parquet"])
@pytest.mark.parametrize("begun", [True, False])
def test_a_run_can_be_exported(begun, extension):
    run = ys.play_day("greedy", CHRISTMAS) if begun else ys.load_record("rules: guide\n").run
    ys.export(run, f"run.{extension}")
    pd.testing.assert_frame_equal(ys.load_export(f"run.{extension}"), run.to_frame())


def test_a_hand_that_was_edited_into_something_else_is_refused():
    ys.export(ys.play_day("stand", CHRISTMAS), "run.csv")
    Path("run.csv").write_text(Path("run.csv").read_text().replace(",full_house,", ",house,"))
    with refused("'house' is not one of its categories"):
        ys.load_export("run.csv")


@pytest.mark.parametrize("limit", [799, 801])  # below and above the count of stages cleared
def test_too_many_plays_for_memory_are_refused(limit, monkeypatch):
    monkeypatch.setattr(sample_module, "MAX_ROWS_IN_MEMORY", limit)
    with refused("plays=True"):
        ys.simulate("stand", runs=100, seed=1).plays()


def test_a_policy_that_would_not_repeat_its_keeps_has_no_plays():
    with pytest.warns(UserWarning, match="plain Python"):
        sample = ys.simulate(lambda state: random.choice([(), state.dice]), ys.Rules([5]), runs=5)
    with refused("nor their plays listed"):
        sample.plays()


def test_runs_and_plays_cannot_go_to_one_file(command):
    printed = command("simulate", "--runs=5", "--rows=a.csv", "--plays=./a.csv")
    assert "both name" in printed.err
    assert not Path("a.csv").exists()
