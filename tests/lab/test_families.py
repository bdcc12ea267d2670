"""Sweeping and comparing policies that have parameters of their own."""

from functools import partial
from pathlib import Path

from support import keep_pairs, near, refused

import yacht_sim as ys

TWO_STAGES = ys.Rules(targets=[4, 9], plays=2)


def settle(state, enough=5, plays=0):
    """Confirm a good enough hand. `plays` is named like a rule on purpose."""
    return state.dice if state.points >= enough + plays else keep_pairs(state)


@ys.batched
def keep_high(state, least=6):
    return state.dice >= least


def test_a_sweep_takes_a_policys_own_parameters():
    grid = {"enough": [2, 5, 13], "policy.plays": [1], "plays": [1, 2]}
    frame = ys.sweep(grid, settle, TWO_STAGES, objective="score")
    for row in frame.to_dict("records"):
        policy = partial(settle, enough=row["enough"], plays=1)
        exact = ys.evaluate(policy, TWO_STAGES.replace(plays=row["plays"]))
        assert row["policy"] == exact.policy
        assert row["mean_score"] == near(exact.mean_score)
    assert frame["policy"][0] == "settle(enough=2, plays=1)"
    ranks = frame.groupby("plays")["mean_score"].rank(ascending=False)
    assert frame["rank"].tolist() == ranks.tolist()


def test_a_batched_policy_can_be_swept_beside_one_without_parameters():
    frame = ys.sweep({"least": [1, 7]}, [keep_high, "stand"], TWO_STAGES, objective="reach-9")
    assert frame["policy"].tolist() == [
        "keep_high(least=1)",
        "stand",
        "keep_high(least=7)",
        "stand",
    ]
    # To keep every die, or none, is as good as to stand.
    standing_chance = ys.evaluate("stand", TWO_STAGES).chance_to_reach(9)
    assert frame["chance"].tolist() == near([standing_chance] * 4)


def test_a_misspelt_parameter_is_refused_with_a_suggestion():
    with refused("Did you mean 'least'"):
        ys.sweep({"lest": [1]}, keep_high)


def test_the_command_reads_values_and_names_the_best(command):
    arguments = ["enough=4..6", "--policy", "test_families:settle", "--rules", "no-relics"]
    assert "Best for win: settle(enough=4)" in command("sweep", *arguments, "--plot=p.png").words


def test_compare_tells_partials_and_files_apart():
    Path("a.py").write_text("def keep(state): return ()")
    Path("b.py").write_text("def keep(state): return state.dice")
    policies = [partial(settle, enough=0.5), partial(keep_high, least=2), "a.py:keep", "b.py:keep"]
    names = {"settle(enough=0.5)", "keep_high(least=2)", "a.py:keep", "b.py:keep"}
    assert set(ys.compare(policies, TWO_STAGES, runs=1)["policy"]) == names


def test_compare_ranks_by_either_objective():
    assert ys.compare(runs=10, objective="win")["policy"][0] == "optimal"
    assert ys.compare(runs=10, objective="score")["policy"][0] == "optimal-score"


def test_compare_numbers_policies_that_share_a_name():
    frame = ys.compare([lambda state: (), lambda state: state.dice], ys.Rules([5]), runs=10)
    assert sorted(frame["policy"]) == ["<lambda>", "<lambda> (2)"]
