"""`keep_map`, which lists a policy's keep by the roll and the points needed."""

import pytest
from support import PRESETS, refused

import yacht_sim as ys


def test_the_optimal_keep_map_agrees_with_the_advice():
    frame = ys.keep_map("optimal", "no-relics").set_index(["dice", "needed"])
    assert len(frame) == 252 * 12  # every roll, needing from 1 point to a Yacht's 12
    for needed in (2, 6, 8, 12):
        best = ys.advise("22233", "no-relics", stage=8, plays_left=1, score=16 - needed).best
        assert frame.loc[("22233", needed), "keep"] == "".join(map(str, best.keep))


@pytest.mark.parametrize("rules", [*PRESETS, ys.Rules([1], scores={"chance": 1})])
@pytest.mark.parametrize("options", [{}, {"stage": 1, "plays_left": 2}, {"plays_left": 3}])
def test_a_keep_map_asks_only_about_states_that_occur(rules, options):
    ys.save_policy("greedy", "greedy.npz", rules)  # a saved table refuses any other state
    from_table = ys.keep_map("greedy.npz", rules, **options)
    assert from_table.equals(ys.keep_map("greedy", rules, **options))


def test_a_keep_map_gives_a_function_a_total_that_occurs():
    totals = set()

    def record_total(state):
        totals.add(state.total)
        return ()

    ys.keep_map(record_total, stage=3, multiplier=4, plays_left=3)
    assert totals == {2 + 4}  # the first two targets, just reached


def test_an_impossible_multiplier_is_refused_with_those_that_are_possible():
    with refused("x4, x6, x9"):
        ys.keep_map(stage=3, multiplier=5)


def test_a_goals_keep_map_goes_by_the_points_to_the_goal():
    frame = ys.keep_map("reach-10000")
    assert (frame.attrs["stage"], frame.attrs["multiplier"]) == (8, 648)
    full_house = frame[frame["dice"] == "22333"].set_index("needed")
    assert full_house.loc[[6, 12], "keep"].tolist() == ["22333", "333"]
    assert 5 * 648 < 10_000 - full_house.loc[6, "total"] <= 6 * 648
