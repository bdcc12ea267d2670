"""What a play did, in a few words."""

from yacht_sim.game.engine import Play, Run


def gain_text(play: Play, times: str = "x") -> str:
    return f"{play.points} {times} {play.multiplier:,}" + f" + {play.bonus:,}" * bool(play.bonus)


def standing(run: Run, play: Play) -> str:
    """Where a play leaves its stage."""
    if play.cleared:
        return f"cleared, x{play.relic}" if play.relic else "cleared"
    lost = "lost, " * (run.finished and play is run.plays[-1])
    return f"{lost}{play.score:,} of {run.rules.targets[play.stage - 1]:,}"
