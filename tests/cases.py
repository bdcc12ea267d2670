"""Choose which cases of a parametrised test run by default.

Some tests have too many cases to run every time. Each function here returns all the cases, for
`pytest.mark.parametrize`, with most of them marked so that they run only under `pytest --sweep`.
"""

from itertools import combinations, product

import pytest


def sweep_only(*values):
    """Return one case, marked to run only under `--sweep`."""
    return pytest.param(*values, marks=pytest.mark.sweep)


def with_default_cases(chosen, all_cases):
    """Return all the cases, of which only the `chosen` run by default."""
    assert all(case in all_cases for case in chosen)
    return [case if case in chosen else sweep_only(case) for case in all_cases]


def pairwise(layouts):
    """Return all the layouts. Those that run by default cover every pair of settings."""

    def settings_of(layout):
        uses_counter = [name in layout.counters for name in ("stage", "play", "roll", "die")]
        return [*uses_counter, layout.kept_dice_draw, layout.relics, layout.running_on]

    return with_default_cases(_choose_covering_cases(layouts, settings_of, group_size=2), layouts)


def each_setting(cases, rules_of):
    """Return all the cases. Those that run by default cover every setting of `rules_of(case)`."""

    def settings_of(case):
        rules = rules_of(case)
        settings = [min(rules.stages, 3), min(rules.plays, 3), rules.rerolls]
        settings += [rules.use_all_plays, rules.stage_bonus > 0, rules.spare_play_bonus > 0]
        if rules.stages > 1:  # A game of one stage deals no relics.
            settings += [rules.relics.draw, rules.relics.slots, rules.relics.offer > 1]
        return settings

    return with_default_cases(_choose_covering_cases(cases, settings_of, group_size=1), cases)


def crossed(*axes):
    """Return every combination of values. Those that run by default use each value on each axis."""
    longest = max(len(axis) for axis in axes)
    # Step along all the axes together, wrapping round on the shorter ones.
    chosen = [tuple(axis[step % len(axis)] for axis in axes) for step in range(longest)]
    return [case if case in chosen else sweep_only(*case) for case in product(*axes)]


def _choose_covering_cases(cases, settings_of, group_size):
    """Greedily choose a few cases that show every group of settings that any of the cases shows."""
    # Each setting is paired with its index, so that equal values of different settings differ.
    groups_of_case = [set(combinations(enumerate(settings_of(case)), group_size)) for case in cases]
    uncovered = set().union(*groups_of_case)
    chosen = []
    while uncovered:
        newly_covered = [len(groups & uncovered) for groups in groups_of_case]
        best = newly_covered.index(max(newly_covered))
        chosen.append(cases[best])
        uncovered -= groups_of_case[best]
    return chosen
