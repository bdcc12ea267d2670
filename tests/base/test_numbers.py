"""Counts are read as people write them, and chances are written without misleading anyone."""

import numpy as np
import pytest
from support import refused

from yacht_sim.base.numbers import to_whole_number
from yacht_sim.base.wording import format_odds, format_percent


@pytest.mark.parametrize(
    "million",
    ["1e6", "1_000_000", "1,000,000", "1M", "1000k", " 1 000 000 ", 1e6, np.int32(10**6)],
)
def test_a_count_may_be_written_in_many_ways(million):
    assert to_whole_number(million, "runs", 1, 10**9) == 1_000_000


@pytest.mark.parametrize(
    "count", ["1,5", "1.000", "1e-1", "inf", float("nan"), True, "", "1e999", [1]]
)
def test_doubtful_counts_are_refused(count):
    with refused("runs"):
        to_whole_number(count, "runs", 1, 10**9)


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "never"), (1.43e-11, "1 in 70 billion"), (0.0026145, "1 in 382"), (0.68, "68.00%")],
)
def test_a_small_chance_is_written_as_one_in_so_many(chance, text):
    assert format_odds(chance) == text


def test_a_percentage_never_rounds_to_a_certainty():
    # The second argument is the exact chance of the opposite.
    assert format_percent(1.0, 1e-20) == ">99.99%"
    assert format_percent(1.0, 0) == "100%"
    assert format_percent(1e-9) == "<0.01%"
