"""Places where a script sums multiples of variables, as a game does to reseed.

A *ladder* is the factors of one such sum, so `seed + 7919 * stage + 31 * play` is `(7919, 31)`.
"""

import re
from collections.abc import Iterable, Iterator

_MOST_FACTORS = 4
_MOST_BETWEEN = 48  # characters from one factor to the next
_TIMES_BEFORE = re.compile(r"(?:\*|imul\([^,;]{1,30},|imul\() ?$")
_TIMES_AFTER = re.compile(r"-?\w+ ?\*")
_ONE_SUM = re.compile(r"[^;{}=?]*[+^][^;{}=?]*")


def ladders(
    script: str, numbers: Iterable[tuple[int, int]]
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each with where it starts. `numbers` are the script's, with where they stand."""
    sums: list[list[tuple[int, int]]] = []
    for number, at in numbers:
        if _TIMES_AFTER.match(script, at) or _TIMES_BEFORE.search(script, max(at - 40, 0), at):
            last = sums[-1][-1][1] if sums else -_MOST_BETWEEN
            if at - last < _MOST_BETWEEN and _ONE_SUM.fullmatch(script, last, at):
                sums[-1].append((number, at))
            elif at > last:
                sums.append([(number, at)])
    return ((tuple(n for n, _ in terms[-_MOST_FACTORS:]), terms[0][1]) for terms in sums)
