"""Places where a script may show what a few runs often leave open.

A hint only chooses which of the theories that fit is shown first. It never rules one out.
"""

import re
from collections.abc import Iterator

CUTS = {
    "abs": re.compile(r"Math\.abs\("),
    "31-bit": re.compile(r"(?i)& ?(?:2147483647|0x7fffffff)|(?:2147483647|0x7fffffff) ?&"),
}
_COMPARED = re.compile(r"[<>]=? ?(0?\.\d{1,4}) ?\?|(?<![\w.])(0?\.\d{1,4}) ?[<>]")
_POOL = re.compile(r"\[([2-9](?:, ?[2-9]){1,19})\]")


def cuts(script: str) -> Iterator[tuple[str, int]]:
    """The steps that take a hash's sign away, each with where it stands."""
    for name, sign in CUTS.items():
        yield from ((name, found.start()) for found in sign.finditer(script))


def thresholds(script: str) -> Iterator[tuple[float, int]]:
    """Draws at which one relic may give way to another: 0.75 for `r < .75` or `[2, 2, 2, 3]`."""
    for found in _COMPARED.finditer(script):
        yield float(found[1] or found[2]), found.start()
    for found in _POOL.finditer(script):
        pool = re.findall(r"\d", found[1])
        if len(set(pool)) == 2:
            yield pool.count(pool[0]) / len(pool), found.start()
