"""Which settings would allow a record that its rules do not."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import combinations
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import joined
from yacht_sim.game.engine import new_run
from yacht_sim.game.moves import play_typed, relics_typed
from yacht_sim.game.rules import Rules, flat_settings, with_settings

_MOST_CHANGES = 3
_MOST_NAMED = 3


def settings_that_fit(rules: Rules, plays: Sequence[str]) -> str:
    """A sentence that names the fewest changes under which every play is legal; or nothing."""
    try:
        seen = [relic for line in plays for relic in relics_typed(line)]
    except YachtError:
        return ""
    now = flat_settings(rules)
    readings = [(key, value) for key, value in _readings(rules, seen) if value != now[key]]
    for count in range(1, _MOST_CHANGES + 1):
        trials = (dict(changes) for changes in combinations(readings, count))
        if fits := [t for t in trials if len(t) == count and _fits(rules, t, plays)]:
            named = (joined(map(_as_typed, fit.items()), " and ") for fit in fits[:_MOST_NAMED])
            return (
                f" If the game did go this way, it fits rules with {joined(named, ', or with ')}."
            )
    return ""


def _readings(rules: Rules, seen: list[int]) -> Iterator[tuple[str, Any]]:
    """The likeliest first."""
    yield "use_all_plays", not rules.use_all_plays
    yield from (("relics.draw", draw) for draw in ("none", "random", "unique"))
    if seen:
        yield "relics.slots", len(seen)
        yield "relics.multipliers", tuple(sorted({*rules.relics.multipliers, *seen}))
    yield from (("small_straight_starts", starts) for starts in ((1, 2), (1, 2, 3)))
    yield from (("plays", rules.plays + more) for more in (1, 2))
    yield from (("rerolls", rules.rerolls + more) for more in (1, 2))


def _fits(rules: Rules, changes: dict[str, Any], plays: Sequence[str]) -> bool:
    weights = {"relics.weights": None} if "relics.multipliers" in changes else {}
    with suppress(YachtError):
        reduce(play_typed, plays, new_run(with_settings(rules, changes | weights)))
        return True
    return False


def _as_typed(setting: tuple[str, Any]) -> str:
    return f"{setting[0]} = {json.dumps(setting[1])}"
