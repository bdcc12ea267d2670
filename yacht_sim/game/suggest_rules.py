"""Which settings would allow a record that its rules do not."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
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
    settings = open_settings(rules, seen)
    return that_fit(
        fewest_changes(rules, settings, lambda other: reduce(play_typed, plays, new_run(other)))
    )


def fewest_changes(
    rules: Rules,
    settings: Iterable[tuple[str, Any]],
    fits: Callable[[Rules], object],
    most: int = _MOST_CHANGES,
) -> list[dict[str, Any]]:
    """Each smallest choice of `settings` for which `fits` is true, and raises no error."""

    def fitting(changes: dict[str, Any]) -> bool:
        with suppress(YachtError):
            return bool(fits(changed(rules, changes)))
        return False

    now = flat_settings(rules)
    new = [(key, value) for key, value in settings if value != now[key]]
    for count in range(1, most + 1):
        trials = (dict(changes) for changes in combinations(new, count))
        if found := [changes for changes in trials if len(changes) == count and fitting(changes)]:
            return found
    return []


def changed(rules: Rules, changes: dict[str, Any]) -> Rules:
    weights = {"relics.weights": None} if "relics.multipliers" in changes else {}
    return with_settings(rules, changes | weights)


def that_fit(choices: Sequence[dict[str, Any]]) -> str:
    named = [joined(map(_as_typed, one.items()), " and ") for one in choices[:_MOST_NAMED]]
    fitting = joined(named, ", or with ")
    return f" If the game did go this way, it fits rules with {fitting}." if named else ""


def open_settings(rules: Rules, seen: list[int]) -> Iterator[tuple[str, Any]]:
    """Other readings of the guide, given the relics `seen`. The likeliest first."""
    yield "use_all_plays", not rules.use_all_plays
    yield from (("relics.draw", draw) for draw in ("none", "random", "unique"))
    if seen:
        yield "relics.slots", len(seen)
        yield "relics.multipliers", tuple(sorted({*rules.relics.multipliers, *seen}))
    yield from (("small_straight_starts", starts) for starts in ((1, 2), (1, 2, 3)))
    yield from (("plays", rules.plays + more) for more in (1, 2))
    yield from (("rerolls", rules.rerolls + more) for more in (1, 2))


def _as_typed(setting: tuple[str, Any]) -> str:
    return f"{setting[0]} = {json.dumps(setting[1])}"
