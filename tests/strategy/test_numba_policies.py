"""Policies compiled with Numba play as their plain twins do, and other forms are explained."""

from functools import partial
from pathlib import Path

import numba
import numpy as np
import pytest
from support import CHRISTMAS, near, refused, run_python

import yacht_sim as ys

SMALL = ys.Rules([3, 9, 30])
FILE = """
import numba
@numba.njit
def high(dice, needed, least=4):
    return dice >= (least if needed > 2 else 2)
"""


def plain_high(state, least=4):
    return [face for face in state.dice if face >= (least if state.needed > 2 else 2)]


def keeps_of(policy, rules=SMALL):
    return ys.tabulate(policy, rules).to_frame()["keep"].tolist()


@numba.njit
def high_mask(dice, needed, least=4):
    return dice >= (least if needed > 2 else 2)


@numba.njit
def high_faces(needed, dice):
    dice[:] = dice[::-1].copy()  # It may write to its dice, and answer in any order.
    return dice[dice >= (4 if needed > 2 else 2)]


@numba.njit
def high_ones_and_zeros(dice, needed):
    return [1 if face >= (4 if needed > 2 else 2) else 0 for face in dice]


@pytest.mark.parametrize("policy", [high_mask, high_faces, high_ones_and_zeros])
def test_each_form_of_answer_gives_the_plain_functions_table(policy):
    assert keeps_of(policy) == keeps_of(plain_high)


@pytest.mark.long
def test_every_field_arrives_as_the_state_has_it():
    def pick(
        dice, rerolls_left, hand, points, stage, plays_left, score, multiplier, relics, target
    ):
        number = (
            rerolls_left + 2 * points + 3 * stage + 5 * plays_left + score + multiplier + target
        )
        number += len(relics) + len(hand) + (hand == "two_pair")
        for relic in relics:
            number += relic
        return dice[: number % 6]

    def plain(state):
        return pick(*(getattr(state, name) for name in pick.__code__.co_varnames[:10]))

    assert keeps_of(numba.njit(pick)) == keeps_of(plain)


@pytest.mark.long
def test_one_that_reads_the_total_works_under_the_guides_rules():
    @numba.njit
    def greedier_when_rich(dice, total):
        return dice >= (4 if total < 500 else 5)

    twin = ys.batched(lambda state: state.dice >= np.where(state.total < 500, 4, 5)[:, None])
    assert ys.evaluate(greedier_when_rich).mean_score == near(ys.evaluate(twin).mean_score)
    assert ys.play_day(greedier_when_rich, CHRISTMAS) == ys.play_day(twin, CHRISTMAS)


def test_one_from_a_file_can_have_its_settings_swept_or_fixed():
    Path("mine.py").write_text(FILE)
    swept = ys.sweep({"least": [3, 5]}, "mine.py:high", SMALL)
    expected = [ys.evaluate(partial(plain_high, least=n), SMALL).mean_score for n in (3, 5)]
    assert swept["policy"].tolist() == ["high(least=3)", "high(least=5)"]
    assert swept["mean_score"].tolist() == near(expected)
    assert ys.evaluate(partial(high_mask, least=5), SMALL).mean_score == near(expected[1])


@pytest.mark.long
def test_it_plays_alike_with_compiling_switched_off():
    Path("mine.py").write_text(FILE)
    code = "import yacht_sim as ys; print(ys.evaluate('mine.py:high', 'no-relics').mean_score)"
    printed = run_python("-c", code, NUMBA_DISABLE_JIT="1").stdout
    assert float(printed) == near(ys.evaluate(plain_high, "no-relics").mean_score)


WRONG_FORMS = {
    "takes 'state'": numba.njit(lambda state: state.dice),
    "Unknown attribute 'count'": numba.njit(lambda dice: dice[: dice.count(6)]),
    "returns no array": numba.njit(lambda dice: dice[0]),
    r"neither faces that were shown nor a mask, at dice=\[1, 1, 1, 1, 1\]": numba.njit(
        lambda dice: dice + 1
    ),
    "nor a mask": numba.njit(lambda dice: (True,)),
    "not made with @njit": numba.vectorize(lambda dice: dice > 3),
    "lacks @numba.njit": lambda dice, needed: dice >= 4,
}


@pytest.mark.parametrize("message", WRONG_FORMS)
def test_another_form_gets_an_error_that_shows_the_right_one(message):
    with refused(rf"(?s){message}.*def high\(dice, needed\):"):
        ys.evaluate(WRONG_FORMS[message], SMALL)


def test_an_exception_is_reported_with_its_arguments():
    @numba.njit
    def fails(stage):
        if stage == 3:
            raise ValueError("too late")
        return (False, False, False, False, False)

    with refused("raised ValueError: too late at stage=3"):
        ys.evaluate(fails, SMALL)


@pytest.mark.parametrize(
    "use", [ys.evaluate, ys.simulate, ys.keep_map, partial(ys.play_day, date=CHRISTMAS)]
)
@pytest.mark.parametrize(
    "function", [lambda state: state.dice == 6, lambda state: state.dice > state.dice[:, :1]]
)
def test_a_function_that_lacks_batched_is_told_so(use, function):
    with refused("Put @ys.batched above"):
        use(function)


def test_a_plain_mistake_is_not_put_down_to_a_missing_decorator():
    with refused(r"raised ZeroDivisionError.*It must answer in every state\.$"):
        ys.evaluate(lambda state: 1 / 0)
