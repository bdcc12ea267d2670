"""Notes that say which objective a command used, and how to ask for another.

An objective is what best play aims for: the mean score, winning, or reaching some total.
"""

TWO_OPTIMAL_POLICIES = "The policy optimal loses least often; optimal-score scores most."


def objective_note(name: str) -> str:
    from yacht_sim.strategy.objectives import OBJECTIVES, read_objective

    used = read_objective(name)
    others = [
        f"For the highest {other.quantity}, use --objective {other.name}."
        for other in OBJECTIVES.values()
        if other != used
    ]
    return " ".join([used.meaning, *others])
