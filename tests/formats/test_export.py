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

KINDS = ["csv", "json", "parquet"]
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


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", RESULTS)
def test_every_result_loads_back_unchanged(name, kind):
    result = RESULTS[name]()
    frame = result if isinstance(result, pd.DataFrame) else result.to_frame()
    ys.export(result, f"out.{kind}")
    loaded = ys.load_export(f"out.{kind}")
    pd.testing.assert_frame_equal(loaded, frame, check_exact=True)
    assert loaded.attrs == frame.attrs
    assert {"rules", "policy", "seed", "version"} <= loaded.attrs.keys()
    assert ys.load_rules(loaded.attrs["rules"]).name == loaded.attrs["rules_name"]


def test_other_tools_read_the_files():
    exact = ys.evaluate("optimal")
    for kind in KINDS:
        ys.export(exact, f"out.{kind}")
    rows = json.loads(Path("out.json").read_text())["rows"]
    by_pandas = (
        pd.read_csv("out.csv", converters={"lost_at_stage": float}),
        pd.read_parquet("out.parquet"),
    )
    for frame in (*by_pandas, pd.DataFrame(rows)):
        assert frame["lost_at_stage"].tolist() == exact.lost_at_stage.tolist()


def test_a_name_cannot_become_a_spreadsheet_formula():
    ys.export(RESULTS["compare"](), "out.csv")
    with Path("out.csv").open(newline="", encoding="utf-8") as file:
        assert not [row for row in csv.DictReader(file) if row["policy"][0] in "=+-@\t\r"]


def test_rows_stream_to_parquet_in_parts():
    from pyarrow.parquet import ParquetFile

    sample = ys.simulate("greedy", "no-relics", runs=600_000, seed=1)
    ys.export_rows(sample, "rows.parquet")
    with ParquetFile("rows.parquet") as file:
        assert file.num_row_groups == 3
    pd.testing.assert_frame_equal(ys.load_export("rows.parquet"), sample.rows())


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_cut_short_is_refused(kind):
    path = Path(f"out.{kind}")
    ys.export(RESULTS["scores"](), path)
    path.write_bytes(path.read_bytes()[:-100])
    with refused(f"^out.{kind}: "):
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


def figures():
    return ys.evaluate("optimal").to_frame()


ODD_FRAMES = {
    "concat": lambda: pd.concat({"a": figures(), "b": figures()}),
    "describe": lambda: figures().describe(),
    "filtered": lambda: figures().iloc[3:],
    "a missing row": lambda: pd.DataFrame({"a": [1.0, None, 3, None], "b": ["x", None, "z", None]}),
    "a long cell": lambda: pd.DataFrame({"a": ["x" * 200_000]}),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ODD_FRAMES)
def test_frames_that_pandas_made_load_back(name, kind):
    frame, path = ODD_FRAMES[name](), f"run-12{'-' if os.name == 'nt' else ':'}30.{kind}"
    ys.export(frame, path)
    pd.testing.assert_frame_equal(ys.load_export(path), frame, check_exact=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_dict_of_results_is_one_file(kind):
    results = {rules: ys.evaluate("optimal", rules) for rules in ("guide", "no-relics")}
    ys.export(results, f"out.{kind}")
    loaded = ys.load_export(f"out.{kind}")
    for rules, exact in results.items():
        assert loaded.loc[rules]["survival"].tolist() == exact.survival.tolist()
        assert loaded.attrs["parts"][rules]["rules_name"] == rules


@pytest.mark.parametrize("form", ["%m/%d/%y", "%d/%m/%Y", "%d.%m.%y", "%y/%m/%d", "%d %b %Y"])
def test_one_date_that_settles_the_order_settles_the_column(form):
    def resaved(frame):
        ys.export(frame, "out.csv")
        text = Path("out.csv").read_text()
        Path("out.csv").write_text(
            re.sub(r"2026-12-\d\d", lambda d: f"{pd.Timestamp(d[0]):{form}}", text)
        )
        return ys.load_export("out.csv")

    days = pd.DataFrame({"date": pd.date_range("2026-12-01", "2026-12-13")})
    assert resaved(days).equals(days)
    if form[1] in "md" and "b" not in form:
        with refused("ambiguous"):
            resaved(days[:5])


@pytest.mark.parametrize(
    ("keys", "names"), [("ab", "part"), ([3, 4], "part"), ([("a", 1), ("a", 2)], "part_1,part_2")]
)
def test_a_dict_adds_only_its_keys_and_keeps_what_its_parts_share(keys, names):
    frames = [ys.evaluate(policy, "no-relics").to_frame() for policy in ("stand", "greedy")]
    ys.export(dict(zip(keys, [frames[0], frames[1][3:]], strict=True)), "out.csv")
    assert Path("out.csv").read_text().startswith(f"{names},policy,")
    facts = ys.load_export("out.csv").attrs
    assert (facts["rules_name"], "policy" in facts) == ("no-relics", False)


@pytest.mark.parametrize(("name", "marked"), [("pairs", False), ("요트", True), ("café", True)])
def test_a_csv_has_a_byte_order_mark_just_when_a_spreadsheet_needs_one(name, marked, tmp_path):
    frame = ys.compare({name: "stand"}, runs=10)
    for _ in range(2):
        ys.export(frame, "out.csv")
    [path] = tmp_path.iterdir()
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") == marked
    assert ys.load_export(path).equals(frame)
    assert pd.read_csv(path).loc[0, ["rank", "policy"]].tolist() == [1, name]
