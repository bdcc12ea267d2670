"""Which cases of a test run by default. The others are marked, and wait for `--sweep`."""

from itertools import combinations, product

import pytest


def sweep_only(*values):
    return pytest.param(*values, marks=pytest.mark.sweep)


def usually(chosen, among):
    """All the cases `among`, of which only the `chosen` run by default."""
    assert all(case in among for case in chosen)
    return [case if case in chosen else sweep_only(case) for case in among]


def covering(cases, settings, together):
    """A few cases that show all that the others do of any settings taken so many `together`."""
    shown = [set(combinations(enumerate(settings(case)), together)) for case in cases]
    unseen, chosen = set().union(*shown), []
    while unseen:
        best = max(range(len(cases)), key=lambda at: len(shown[at] & unseen))
        chosen.append(cases[best])
        unseen -= shown[best]
    return chosen


def pairwise(layouts):
    """Enough run by default to show every pair of settings that any layout has."""

    def settings(layout):
        counted = (name in layout.counters for name in ("stage", "play", "roll", "die"))
        return *counted, layout.kept_dice_draw, layout.relics, layout.running_on

    return usually(covering(layouts, settings, 2), layouts)


def each_setting(cases, rules_of):
    """Enough run by default to show each kind of rule that any case has."""

    def settings(case):
        rules = rules_of(case)
        sizes = min(rules.stages, 3), min(rules.plays, 3), rules.rerolls
        readings = rules.use_all_plays, rules.stage_bonus > 0, rules.spare_play_bonus > 0
        relics = rules.relics.draw, rules.relics.slots, rules.relics.offer > 1
        return *sizes, *readings, *(relics if rules.stages > 1 else ())

    return usually(covering(cases, settings, 1), cases)


def crossed(*axes):
    """Every combination, of which enough run by default to try each value on each axis."""
    chosen = [[axis[n % len(axis)] for axis in axes] for n in range(max(map(len, axes)))]
    return [case if list(case) in chosen else sweep_only(*case) for case in product(*axes)]
