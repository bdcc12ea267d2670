"""`sweep` over settings of the rules. Policies' parameters are in `test_families.py`."""

import pytest
from support import refused

import yacht_sim as ys


def test_a_sweep_is_exact_at_every_point():
    grid = {"Plays": [2, 3], "relics.draw": ["none", "unique"], "target_scale": [1, 1.5]}
    frame = ys.sweep(grid, ["optimal", "stand"])
    assert len(frame) == 16
    assert list(frame.columns[:4]) == ["plays", "relics.draw", "target_scale", "policy"]
    for row in frame.to_dict("records"):
        targets = [row["target_scale"] * 2 * stage for stage in range(1, 9)]
        rules = ys.Rules(targets, row["plays"], relics={"draw": row["relics.draw"]})
        assert row["loss"] == ys.evaluate(row["policy"], rules).loss


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"play": [2]}, "Did you mean 'plays'"),
        ({"plays": [2, 0]}, "at plays=0: plays must be"),
        ({"plays": []}, "0 points"),
        ({"scores.yacht": range(1000), "scores.chance": range(1000)}, "1,000,000 points"),
    ],
)
def test_a_bad_grid_is_refused_before_any_point_is_evaluated(grid, message):
    with refused(message):
        ys.sweep(grid, lambda state: pytest.fail("asked"))


def test_whole_numbers_swept_beside_none_stay_whole_in_every_output(command):
    printed = command("sweep", "relics.slots=1,2,none", "target_scale=2", "--out", "slots.csv")
    table_rows = printed.out.splitlines()[5:8]
    assert [row.split()[:2] for row in table_rows] == [["1", "2"], ["2", "2"], ["none", "2"]]

    frame = ys.load_export("slots.csv")
    assert str(frame["relics.slots"].tolist()) == "[1, 2, <NA>]"

    labels = ys.plots.sweep(frame).get_yticklabels()
    assert [label.get_text() for label in labels] == ["1", "2", "none"]

    json_rows = command("sweep", "relics.slots=1,none", "--json").json["rows"]
    assert [row["relics.slots"] for row in json_rows] == [1, None]


def test_a_policys_parameter_swept_beside_none_stays_whole():
    frame = ys.sweep({"most": [1, None]}, lambda state, most=0: state.dice[:most], ys.Rules([5]))
    assert str(frame["most"].tolist()) == "[1, <NA>]"
