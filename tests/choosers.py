"""Ways to keep that read the total or mix their keeps, as `plain.Walker` asks for them."""

from collections import Counter


def by_total(dice, left, where):
    return {dice[: (where[4] + left * where[0]) % 6]: 1.0}


def mixing(dice, left, where):
    weights = Counter({dice: left, (): where[0]})
    for size in range(1, dice[0] + 1):
        weights[dice[-size:]] += size
    return {keep: weight / weights.total() for keep, weight in weights.items()}


def both(dice, left, where):
    return (mixing if where[4] % 2 else by_total)(dice, left, where)


def as_policy(choose):
    def policy(s):
        total = s.total if choose is not mixing else None
        return choose(s.dice, s.rerolls_left, (s.stage, s.plays_left, s.score, s.relics, total))

    return policy
