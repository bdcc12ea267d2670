import functools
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
def test_a_built_in_asked_everywhere_gives_the_table_that_its_shortcuts_give(name):
    policy, rules = ys.load_policy(name), ys.Rules(targets=[4, 9, 20], plays=2)
    asked = ys.tabulate(lambda state: policy(state), rules)
    assert (
        policy_arrays_of(asked).keeps() == policy_arrays_of(ys.tabulate(name, rules)).keeps()
    ).all()


def test_a_function_sees_every_decision_of_the_guide():
    states = set()
    ys.tabulate(lambda state: states.add(state) or ())
    assert len(states) == 58_464
    assert all(state.dice == tuple(sorted(state.dice)) for state in states)
    assert all(np.prod(s.relics) == s.multiplier and s.score < s.target for s in states)


@pytest.mark.parametrize("form", [tuple, iter, np.array, lambda kept: kept[::-1]])
def test_a_keep_may_be_any_iterable_in_any_order(form):
    rules = ys.Rules(targets=[9], plays=1)
    assert (
        ys.evaluate(lambda s: form(keep_pairs(s)), rules).win == ys.evaluate(keep_pairs, rules).win
    )


@pytest.mark.parametrize("answer", [[6], [1] * 6, None, "11", [True, False], 3, [[1]]])
def test_an_illegal_keep_is_reported_with_its_state(answer):
    with pytest.raises(ys.PolicyError, match=r"at <dice 1 1 1 1 1, stage 1, .* faces to keep"):
        ys.evaluate(lambda state: answer)


def test_an_exception_is_reported_with_its_state_and_cause():
    def fragile(state):
        return state.dice[: 1 // (state.stage - 3) ** 2]

    with pytest.raises(ys.PolicyError, match=r"'fragile' raised ZeroDivision.*stage 3") as caught:
        ys.simulate(fragile)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def coin_flipper(rate=0.5):
    chance = random.Random(1)
    return lambda state: state.dice if chance.random() < rate else ()


def every_other_time():
    calls = count()
    return lambda state: state.dice if next(calls) % 2 else ()


def remembering():
    last = [0]

    def policy(state):
        better, last[0] = state.points > last[0], state.points
        return state.dice if better else ()

    return policy


@pytest.mark.parametrize(
    "make", [coin_flipper, lambda: coin_flipper(0.001), every_other_time, remembering]
)
def test_a_policy_that_is_random_or_has_memory_is_not_frozen(make):
    with pytest.raises(ys.UnsteadyPolicyError, match="random or has memory"):
        ys.evaluate(make())


def test_such_a_policy_is_simulated_on_the_engine_with_a_warning():
    with pytest.warns(UserWarning, match="readable engine"):
        sample = ys.simulate(coin_flipper(), "no-relics", runs=2000, seed=1)
    # Confirming or throwing all five at random is as good as never rerolling.
    assert (
        abs(sample.mean_score - ys.evaluate("stand", "no-relics").mean_score)
        < 4 * sample.mean_score_se
    )
    assert sample.rows()["score"].mean() == near(sample.mean_score)
    with refused("cannot be replayed"):
        sample.replay(0)


def test_a_false_declaration_is_caught():
    @ys.depends_on("dice")
    def sly(state):
        return state.dice if state.stage > 4 else ()

    with refused("reads more than its depends_on says"):
        ys.tabulate(sly)


def test_a_wrapper_does_not_inherit_a_declaration():
    @functools.wraps(ys.load_policy("stand"))
    def late(state):
        return state.dice if state.stage < 8 else keep_pairs(state)

    assert ys.evaluate(late).mean_score > 1.1 * ys.evaluate("stand").mean_score


def test_a_redefined_function_gets_a_new_table():
    scores = []
    for body in ("s.dice", "[d for d in s.dice if d == 6]"):
        Path("mine.py").write_text(f"def policy(s): return {body}")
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


def test_a_table_refuses_other_rules():
    with refused("made for the rules 'no-relics', not 'guide'"):
        ys.evaluate(ys.solve("no-relics"))
