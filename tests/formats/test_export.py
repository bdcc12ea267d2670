"""Results load back unchanged from CSV, JSON and Parquet, and other tools can read the files."""

import codecs
import csv
import json
import os
import re
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import CHRISTMAS, refused

import yacht_sim as ys

EXTENSIONS = ["csv", "json", "parquet"]
# Names for policies that CSV or a spreadsheet could mistake for something else.
AWKWARD_NAMES = [
    "=1+1",
    "+a",
    "-a",
    "@a",
    " padded ",
    "'quoted'",
    'a,"b"\nc',
    "NaN",
    "007",
    "true",
    "주사위",
]
# Each function makes one kind of result that can be exported.
RESULTS = {
    "exact": lambda: ys.evaluate("optimal"),
    "sample": lambda: ys.simulate("stand", runs=1, seed=2**64 - 1),
    "compare": lambda: ys.compare(dict.fromkeys(AWKWARD_NAMES, "stand"), runs=10),
    "survival": lambda: ys.survival(["optimal", "stand"], ys.Rules([2, 99, 99]), runs=10),
    "scores": lambda: ys.score_distributions("greedy", "no-relics"),
    "plan": lambda: ys.plan_day(CHRISTMAS),
    "advice": lambda: ys.advise("33456"),
    "review": lambda: ys.review(ys.play_day("stand", CHRISTMAS)),
    "explain": lambda: ys.explain("stand"),
    "nothing to explain": lambda: ys.explain("optimal"),
    "days": lambda: ys.compare_days("2026-12-23", CHRISTMAS, "stand"),
    "indexed": lambda: ys.compare_days("2026-12-23", CHRISTMAS, "stand").set_index(
        ["date", "policy"]
    ),
    "sweep": lambda: ys.sweep({"relics.multipliers": [[2], [2, 3]], "plays": [1, 2]}),
    "tune": lambda: ys.tune(0.5, rules=ys.Rules([1, 2])),
    "keeps": lambda: ys.keep_map("most-common", stage=1),
}


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("name", RESULTS)
def test_every_result_loads_back_unchanged(name, extension):
    result = RESULTS[name]()
    frame = result if isinstance(result, pd.DataFrame) else result.to_frame()
    ys.export(result, f"out.{extension}")
    loaded = ys.load_export(f"out.{extension}")
    pd.testing.assert_frame_equal(loaded, frame, check_exact=True)
    assert loaded.attrs == frame.attrs
    assert {"rules", "policy", "seed", "version"} <= loaded.attrs.keys()
    assert ys.load_rules(loaded.attrs["rules"]).name == loaded.attrs["rules_name"]


def test_other_tools_read_the_files():
    exact = ys.evaluate("optimal")
    for extension in EXTENSIONS:
        ys.export(exact, f"out.{extension}")
    rows = json.loads(Path("out.json").read_text())["rows"]
    frames = [
        # Python's own `float` is exact, where the default parser of pandas is not.
        pd.read_csv("out.csv", converters={"lost_at_stage": float}),
        pd.read_parquet("out.parquet"),
        pd.DataFrame(rows),
    ]
    for frame in frames:
        assert frame["lost_at_stage"].tolist() == exact.lost_at_stage.tolist()


def test_a_name_cannot_become_a_spreadsheet_formula():
    ys.export(RESULTS["compare"](), "out.csv")
    with Path("out.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            assert row["policy"][0] not in "=+-@\t\r"


def test_rows_stream_to_parquet_in_chunks():
    from pyarrow.parquet import ParquetFile

    sample = ys.simulate("greedy", "no-relics", runs=600_000, seed=1)
    ys.export_rows(sample, "rows.parquet")
    with ParquetFile("rows.parquet") as file:
        assert file.num_row_groups == 3
    pd.testing.assert_frame_equal(ys.load_export("rows.parquet"), sample.rows())


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_file_cut_short_is_refused(extension):
    path = Path(f"out.{extension}")
    ys.export(RESULTS["scores"](), path)
    path.write_bytes(path.read_bytes()[:-100])
    with refused(f"^out.{extension}: "):
        ys.load_export(path)


def test_a_csv_cut_inside_its_last_number_is_refused():
    ys.export(ys.evaluate("optimal"), "out.csv")
    Path("out.csv").write_bytes(Path("out.csv").read_bytes()[:-7])
    with refused("cut short"):
        ys.load_export("out.csv")


def test_what_cannot_be_exported_is_refused(monkeypatch):
    exact = ys.evaluate("stand")
    with refused("unknown file extension '.xlsx'"):
        ys.export(exact, "out.xlsx")
    with refused("does not exist"):
        ys.export(exact, "nowhere/out.csv")
    with refused("cannot be exported"):
        ys.export([1], "out.csv")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with refused(r'pip install ".\[parquet\]"'):
        ys.export(exact, "out.parquet")


def optimal_frame():
    return ys.evaluate("optimal").to_frame()


ODD_FRAMES = {
    "concat": lambda: pd.concat({"a": optimal_frame(), "b": optimal_frame()}),
    "describe": lambda: optimal_frame().describe(),
    "filtered": lambda: optimal_frame().iloc[3:],
    "a missing row": lambda: pd.DataFrame({"a": [1.0, None, 3, None], "b": ["x", None, "z", None]}),
    "bins": lambda: pd.DataFrame({"a": pd.cut([1, 9, 99], [0, 3, 6, 9], labels=["z", "=a", "b"])}),
    "no categories": lambda: pd.DataFrame({"a": pd.Categorical(["x", None]), "b": 1}).iloc[1:],
    "a long cell": lambda: pd.DataFrame({"a": ["x" * 200_000]}),
}


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("name", ODD_FRAMES)
def test_frames_that_pandas_made_load_back(name, extension):
    frame = ODD_FRAMES[name]()
    # Arrow can mistake a path with a colon for a URI. Windows allows no such path.
    path = f"run-12-30.{extension}" if os.name == "nt" else f"run-12:30.{extension}"
    ys.export(frame, path)
    pd.testing.assert_frame_equal(ys.load_export(path), frame, check_exact=True)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_dict_of_results_is_one_file(extension):
    results = {rules: ys.evaluate("optimal", rules) for rules in ("guide", "no-relics")}
    ys.export(results, f"out.{extension}")
    loaded = ys.load_export(f"out.{extension}")
    for rules, exact in results.items():
        assert loaded.loc[rules]["survival"].tolist() == exact.survival.tolist()
        assert loaded.attrs["parts"][rules]["rules_name"] == rules


def load_with_dates_rewritten(frame, date_format):
    """Export `frame`, rewrite its dates as a spreadsheet might, and load it again."""
    ys.export(frame, "out.csv")
    text = Path("out.csv").read_text()
    text = re.sub(r"2026-12-\d\d", lambda date: pd.Timestamp(date[0]).strftime(date_format), text)
    Path("out.csv").write_text(text)
    return ys.load_export("out.csv")


@pytest.mark.parametrize(
    "date_format", ["%m/%d/%y", "%d/%m/%Y", "%d.%m.%y", "%y/%m/%d", "%d %b %Y"]
)
def test_one_date_settles_the_order_of_day_and_month_for_its_column(date_format):
    up_to_the_13th = pd.DataFrame({"date": pd.date_range("2026-12-01", "2026-12-13")})
    assert load_with_dates_rewritten(up_to_the_13th, date_format).equals(up_to_the_13th)


@pytest.mark.parametrize("date_format", ["%m/%d/%y", "%d/%m/%Y", "%d.%m.%y"])
def test_a_column_in_which_any_day_could_be_a_month_is_refused(date_format):
    up_to_the_5th = pd.DataFrame({"date": pd.date_range("2026-12-01", "2026-12-05")})
    with refused("ambiguous"):
        load_with_dates_rewritten(up_to_the_5th, date_format)


@pytest.mark.parametrize(
    ("keys", "key_columns"),
    [(["a", "b"], "part"), ([3, 4], "part"), ([("a", 1), ("a", 2)], "part_1,part_2")],
)
def test_a_dict_adds_only_its_keys_and_keeps_the_attrs_that_its_parts_share(keys, key_columns):
    stand = ys.evaluate("stand", "no-relics").to_frame()
    greedy = ys.evaluate("greedy", "no-relics").to_frame()
    ys.export({keys[0]: stand, keys[1]: greedy[3:]}, "out.csv")
    assert Path("out.csv").read_text().startswith(f"{key_columns},policy,")

    attrs = ys.load_export("out.csv").attrs
    assert attrs["rules_name"] == "no-relics"
    assert "policy" not in attrs


@pytest.mark.parametrize(("name", "needs_mark"), [("pairs", False), ("요트", True), ("café", True)])
def test_a_csv_has_a_byte_order_mark_only_when_a_spreadsheet_needs_one(name, needs_mark):
    frame = ys.compare({name: "stand"}, runs=10)
    path = Path("out.csv")
    ys.export(frame, path)
    assert path.read_bytes().startswith(codecs.BOM_UTF8) == needs_mark
    assert ys.load_export(path).equals(frame)
    assert pd.read_csv(path).loc[0, ["rank", "policy"]].tolist() == [1, name]

    # With or without the mark, the file is known for an export, and so is not backed up.
    ys.export(frame, path)
    assert list(Path().iterdir()) == [path]
