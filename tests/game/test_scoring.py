"""Which hand a roll scores, and which arrays `score_hands` accepts or refuses."""

from collections import Counter

import numpy as np
import pytest
from support import EVERY_ROLL, KNOWN, refused

import yacht_sim as ys


def test_each_hand_is_scored_by_the_known_number_of_rolls():
    rules = ys.Rules()
    hands = [rules.score(roll)[0] for roll in EVERY_ROLL]
    assert Counter(hands) == KNOWN["first_roll_counts_of_7776"]


def test_five_alike_are_four_of_a_kind_but_not_a_full_house_or_two_pair():
    rules = ys.Rules(scores={"yacht": 0, "full_house": 50, "two_pair": 40})
    assert rules.score((4, 4, 4, 4, 4)) == ("four_of_a_kind", 7)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", ">i4", "uint64", "float32", "object"])
def test_any_number_type_shape_and_memory_layout_is_accepted(dtype):
    dice = np.array(EVERY_ROLL).reshape(6, 36, 36, 5)
    points = ys.score_hands(dice)
    assert points.shape == (6, 36, 36)
    non_contiguous_dice = np.asfortranarray(dice.astype(dtype))[::2]
    assert (ys.score_hands(non_contiguous_dice) == points[::2]).all()


def test_one_roll_gives_a_number_and_no_rolls_give_an_empty_array():
    assert ys.score_hands([2, 3, 4, 5, 6]) == ys.score_hands("23456") == 8
    assert ys.score_hands(np.empty((0, 5), int)).shape == (0,)


@pytest.mark.parametrize(
    ("dice", "message"),
    [
        ([1, 2, 3, 4, 7], r"\[4\] is 7"),
        ([[1] * 5, [1, 0, 1, 1, 1]], r"\[1, 1\] is 0"),
        ([1, 2, 3, 4, -250], "is -250"),
        ([1, 2, 3, 4, 257], "is 257"),
        ([1, 2, 3, 4, 4.5], "is 4.5"),
        ([1, 2, 3, 4, np.nan], "is nan"),
        ([1, 2, 3, 4, None], "whole number"),
        ([1, 2, 3, 4], "five to a roll"),
        ([[1] * 5, [1] * 4], "differ in length"),
        ([True] * 5, "whole numbers"),
        (np.ma.array([1] * 5, mask=[1, 0, 0, 0, 0]), "masked"),
    ],
)
def test_bad_dice_are_refused(dice, message):
    with refused(message):
        ys.score_hands(dice)
