"""Suggest changes to the rules that would explain a run which those rules forbid.

The game's guide leaves some rules open, so when a player's typed record of a run is refused, the
record may be right and the rules wrong. This module tries other settings, alone and then in
combination, and words what it finds as a sentence to add to the error: "If the game did go this
way, it fits rules with rerolls = 3."

A change is a setting's key, such as `plays` or `relics.draw`, with its new value.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.game.engine import new_run
from yacht_sim.game.moves import apply_record_line, relics_in_line
from yacht_sim.game.rules import Rules, flat_settings, with_settings

_MAX_CHANGES_AT_ONCE = 3
_MAX_SUGGESTIONS = 3


def suggest_settings(rules: Rules, play_lines: Sequence[str]) -> str:
    """Return a sentence that names the fewest changes that make a record's plays legal, or ""."""
    try:
        relics_seen = [relic for line in play_lines for relic in relics_in_line(line)]
    except YachtError:  # a line cannot be parsed, and no rules would mend that
        return ""

    def plays_are_legal(other_rules: Rules) -> bool:
        run = new_run(other_rules)
        for line in play_lines:
            run = apply_record_line(run, line)  # raises an error if the play is illegal
        return True

    return describe_fitting_changes(
        find_fewest_changes(rules, candidate_rule_changes(rules, relics_seen), plays_are_legal)
    )


def candidate_rule_changes(rules: Rules, relics_seen: list[int]) -> Iterator[tuple[str, Any]]:
    """Yield the changes worth trying, as other readings of the guide, with the likeliest first."""
    yield "use_all_plays", not rules.use_all_plays
    for draw in ("none", "random", "unique"):
        yield "relics.draw", draw
    if relics_seen:
        yield "relics.slots", len(relics_seen)
        yield "relics.multipliers", tuple(sorted({*rules.relics.multipliers, *relics_seen}))
    yield "small_straight_starts", (1, 2)
    yield "small_straight_starts", (1, 2, 3)
    yield "plays", rules.plays + 1
    yield "plays", rules.plays + 2
    yield "rerolls", rules.rerolls + 1
    yield "rerolls", rules.rerolls + 2


def find_fewest_changes(
    rules: Rules,
    candidates: Iterable[tuple[str, Any]],
    fits: Callable[[Rules], object],
    most: int = _MAX_CHANGES_AT_ONCE,
) -> list[dict[str, Any]]:
    """Return every smallest set of the candidate changes that gives rules which `fits` accepts.

    `fits` rejects rules by returning false or raising a `YachtError`. If no set of up to `most`
    changes is accepted, the result is empty.
    """

    def is_accepted(changes: dict[str, Any]) -> bool:
        try:
            return bool(fits(apply_rule_changes(rules, changes)))
        except YachtError:
            return False

    current = flat_settings(rules)
    real_changes = [(key, value) for key, value in candidates if value != current[key]]
    for size in range(1, most + 1):
        accepted = []
        for combination in combinations(real_changes, size):
            changes = dict(combination)
            sets_a_key_twice = len(changes) < size
            if not sets_a_key_twice and is_accepted(changes):
                accepted.append(changes)
        if accepted:
            return accepted
    return []


def apply_rule_changes(rules: Rules, changes: dict[str, Any]) -> Rules:
    """Return the rules with these changes. New relic multipliers are given equal weights."""
    if "relics.multipliers" in changes:
        changes = changes | {"relics.weights": None}
    return with_settings(rules, changes)


def describe_fitting_changes(change_sets: Sequence[dict[str, Any]]) -> str:
    """Word the first few sets of changes as a sentence with a leading space, or "" for none."""
    if not change_sets:
        return ""
    suggestions = map(describe_changes, change_sets[:_MAX_SUGGESTIONS])
    return f" If the game did go this way, it fits rules with {', or with '.join(suggestions)}."


def describe_changes(changes: dict[str, Any]) -> str:
    """Return a text such as `plays = 4 and rerolls = 3`."""
    # JSON writes these values just as a TOML rules file would.
    return " and ".join(f"{key} = {json.dumps(value)}" for key, value in changes.items())
