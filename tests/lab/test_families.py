"""Policies with parameters, swept and compared."""

from functools import partial
from pathlib import Path

from support import keep_pairs, near, refused

import yacht_sim as ys

SHORT = ys.Rules(targets=[4, 9], plays=2)


def settle(state, enough=5, plays=0):
    return state.dice if state.points >= enough + plays else keep_pairs(state)


@ys.batched
def high(state, least=6):
    return state.dice >= least


def test_a_sweep_takes_a_policys_own_parameters():
    grid = {"enough": [2, 5, 13], "policy.plays": [1], "plays": [1, 2]}
    frame = ys.sweep(grid, settle, SHORT, objective="score")
    for row in frame.to_dict("records"):
        member = partial(settle, enough=row["enough"], plays=1)
        exact = ys.evaluate(member, SHORT.replace(plays=row["plays"]))
        assert (row["policy"], row["mean_score"]) == (exact.policy, near(exact.mean_score))
    assert frame["policy"][0] == "settle(enough=2, plays=1)"
    ranks = frame.groupby("plays")["mean_score"].rank(ascending=False)
    assert frame["rank"].tolist() == ranks.tolist()


def test_a_family_may_be_batched_and_stand_beside_a_plain_policy():
    frame = ys.sweep({"least": [1, 7]}, [high, "stand"], SHORT, objective="reach-9")
    assert frame["policy"].tolist() == ["high(least=1)", "stand", "high(least=7)", "stand"]
    assert frame["chance"].tolist() == near([ys.evaluate("stand", SHORT).chance_to_reach(9)] * 4)
    with refused("Did you mean 'least'"):
        ys.sweep({"lest": [1]}, high)


def test_the_command_reads_values_and_names_the_best(command):
    words = ["enough=4..6", "--policy", "test_families:settle", "--rules", "no-relics"]
    assert "Best for win: settle(enough=4)" in command("sweep", *words, "--plot=p.png").words


def test_compare_tells_partials_and_files_apart():
    for name, body in (("a.py", "()"), ("b.py", "s.dice")):
        Path(name).write_text(f"def keep(s): return {body}")
    policies = [partial(settle, enough=0.5), partial(high, least=2), "a.py:keep", "b.py:keep"]
    names = {"settle(enough=0.5)", "high(least=2)", "a.py:keep", "b.py:keep"}
    assert set(ys.compare(policies, SHORT, runs=1)["policy"]) == names


def test_compare_ranks_by_either_objective_and_keeps_namesakes_apart():
    assert ys.compare(runs=10, objective="win")["policy"][0] == "optimal"
    assert ys.compare(runs=10, objective="score")["policy"][0] == "optimal-score"
    names = ys.compare([lambda s: (), lambda s: s.dice], ys.Rules([5]), runs=10)["policy"]
    assert sorted(names) == ["<lambda>", "<lambda> (2)"]
