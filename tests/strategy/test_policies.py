"""Built-in policies and plain functions: loading them, tabulating them and reporting faults."""

import functools
import math
import random
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from support import keep_pairs, near, refused

import yacht_sim as ys
from yacht_sim.strategy.table import policy_arrays_of


@pytest.mark.parametrize(
    ("name", "dice", "situation", "keep"),
    [
        ("stand", "12356", {}, "12356"),
        ("reroll-all", "66666", {}, ""),
        ("most-common", "22551", {}, "55"),
        ("most-common", "12345", {}, "5"),
        ("most-common", "33333", {}, "33333"),
        ("triple-or-better", "22216", {}, "12226"),
        ("triple-or-better", "22116", {}, "22"),
        ("straight-chaser", "22356", {}, "2356"),
        ("target-aware", "22116", {}, "11226"),
        ("target-aware", "22116", {"stage": 2}, "22"),
        ("greedy", "22345", {}, "2345"),
        ("max-points", "44441", {}, "4444"),
        ("optimal", "44441", {"stage": 8, "score": 9, "plays_left": 1}, "4444"),
        ("optimal-score", "66666", {}, "66666"),
    ],
)
def test_built_ins_keep_what_they_promise(name, dice, situation, keep):
    kept = ys.load_policy(name)(ys.make_state(dice, **situation))
    assert "".join(map(str, kept)) == keep


@pytest.mark.parametrize("name", ys.POLICIES)
def test_a_built_in_gives_the_same_table_with_and_without_its_shortcuts(name):
    rules = ys.Rules(targets=[4, 9, 20], plays=2)
    policy = ys.load_policy(name)
    with_shortcuts = policy_arrays_of(ys.tabulate(name, rules))
    # The lambda hides what the policy is and what it declares, so it is asked at every decision.
    without_shortcuts = policy_arrays_of(ys.tabulate(lambda state: policy(state), rules))
    assert (with_shortcuts.keeps() == without_shortcuts.keeps()).all()


def test_a_function_sees_every_decision_of_the_guide():
    states = set()

    def record_state(state):
        states.add(state)
        return ()

    ys.tabulate(record_state)
    assert len(states) == 58_464
    for state in states:
        assert state.dice == tuple(sorted(state.dice))
        assert math.prod(state.relics) == state.multiplier
        assert state.score < state.target


@pytest.mark.parametrize("convert", [tuple, iter, np.array, lambda kept: kept[::-1]])
def test_a_keep_may_be_any_iterable_in_any_order(convert):
    rules = ys.Rules(targets=[9], plays=1)
    converted = ys.evaluate(lambda state: convert(keep_pairs(state)), rules)
    assert converted.win == ys.evaluate(keep_pairs, rules).win


@pytest.mark.parametrize("answer", [[6], [1] * 6, None, "11", [True, False], 3, [[1]]])
def test_an_illegal_keep_is_reported_with_its_state(answer):
    with pytest.raises(ys.PolicyError, match=r"at <dice 1 1 1 1 1, stage 1, .* faces to keep"):
        ys.evaluate(lambda state: answer)


def test_an_exception_is_reported_with_its_state_and_cause():
    def fragile(state):
        if state.stage == 3:
            raise ZeroDivisionError("this policy fails in one stage")
        return ()

    with pytest.raises(ys.PolicyError, match=r"'fragile' raised ZeroDivision.*stage 3") as caught:
        ys.simulate(fragile)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def make_coin_flipper(confirm_rate=0.5):
    """Return a policy that confirms at random, and otherwise rerolls all five dice."""
    rng = random.Random(1)
    return lambda state: state.dice if rng.random() < confirm_rate else ()


def make_alternator():
    """Return a policy that confirms on every second call."""
    calls = count()
    return lambda state: state.dice if next(calls) % 2 else ()


def make_policy_with_memory():
    """Return a policy that confirms if the hand is better than the one that it saw last."""
    last_points = 0

    def policy(state):
        nonlocal last_points
        is_better = state.points > last_points
        last_points = state.points
        return state.dice if is_better else ()

    return policy


@pytest.mark.parametrize(
    "make_policy",
    [make_coin_flipper, lambda: make_coin_flipper(0.001), make_alternator, make_policy_with_memory],
)
def test_a_policy_that_is_random_or_has_memory_is_not_tabulated(make_policy):
    with pytest.raises(ys.UnsteadyPolicyError, match="random or has memory"):
        ys.evaluate(make_policy())


def test_a_random_policy_is_simulated_on_the_engine_with_a_warning():
    with pytest.warns(UserWarning, match="plain Python"):
        sample = ys.simulate(make_coin_flipper(), "no-relics", runs=2000, seed=1)
    # Confirming or throwing all five at random is as good as never rerolling.
    expected = ys.evaluate("stand", "no-relics").mean_score
    assert abs(sample.mean_score - expected) < 4 * sample.mean_score_se
    assert sample.rows()["score"].mean() == near(sample.mean_score)
    with refused("cannot be replayed"):
        sample.replay(0)


def test_a_false_declaration_is_caught():
    @ys.depends_on("dice")
    def also_reads_the_stage(state):
        return state.dice if state.stage > 4 else ()

    with refused("reads more than its depends_on says"):
        ys.tabulate(also_reads_the_stage)


def test_a_wrapper_does_not_inherit_a_declaration():
    @functools.wraps(ys.load_policy("stand"))
    def stand_until_the_last_stage(state):
        return state.dice if state.stage < 8 else keep_pairs(state)

    wrapper_score = ys.evaluate(stand_until_the_last_stage).mean_score
    assert wrapper_score > 1.1 * ys.evaluate("stand").mean_score


def test_a_redefined_function_gets_a_new_table():
    scores = []
    for body in ("state.dice", "[face for face in state.dice if face == 6]"):
        Path("mine.py").write_text(f"def policy(state): return {body}")
        scores.append(ys.evaluate("mine.py:policy", "no-relics").mean_score)
    assert scores[0] == near(ys.evaluate("stand", "no-relics").mean_score)
    assert scores[0] != near(scores[1])


def test_policies_are_found_by_module_and_misspellings_are_named():
    assert ys.load_policy("support:keep_pairs") is keep_pairs
    with refused("Did you mean 'keep_pairs'"):
        ys.load_policy("support:keep_pears")
    with refused("Did you mean 'greedy'"):
        ys.load_policy("gredy")
    with refused("cannot load nowhere"):
        ys.load_policy("nowhere:policy")
    with refused("Name the function too, as in mine.py:FUNCTION"):
        ys.load_policy("mine.py")


def test_a_table_refuses_other_rules():
    with refused("made for the rules 'no-relics', not 'guide'"):
        ys.evaluate(ys.solve("no-relics"))
