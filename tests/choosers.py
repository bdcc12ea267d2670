"""Arbitrary ways to play that read the run's total or pick a keep at random, for use in tests.

A chooser is called as `choose(dice, rerolls_left, progress)`, where `progress` is a
`plain.RunProgress`, and returns the chance of each keep. The slow reference model calls it as it
is, and `as_policy` adapts it for the package, so the two can be compared on the same way to play.
"""

from collections import Counter

from plain import RunProgress


def keep_by_total(dice, rerolls_left, progress):
    """Keep some of the lowest dice. How many depends on the run's total."""
    count = (progress.total + rerolls_left * progress.stage) % 6
    return {dice[:count]: 1.0}


def keep_at_random(dice, rerolls_left, progress):
    """Pick at random between all the dice, none, and some of the highest. Ignore the total."""
    weights = Counter({dice: rerolls_left, (): progress.stage})
    for count in range(1, dice[0] + 1):
        weights[dice[-count:]] += count
    return {keep: weight / weights.total() for keep, weight in weights.items()}


def keep_by_total_or_at_random(dice, rerolls_left, progress):
    """Pick at random when the total is odd, and keep by the total when it is even."""
    choose = keep_at_random if progress.total % 2 else keep_by_total
    return choose(dice, rerolls_left, progress)


def as_policy(choose):
    """Return a chooser as an ordinary policy, a function of the state."""

    def policy(state):
        # The package notices any read of the total, so avoid one if the chooser ignores it.
        total = None if choose is keep_at_random else state.total
        progress = RunProgress(state.stage, state.plays_left, state.score, state.relics, total)
        return choose(state.dice, state.rerolls_left, progress)

    return policy
