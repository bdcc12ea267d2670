"""What the game in the terminal says about the plan, when it plays with foresight.

With foresight, yacht_sim tries to know the dice to come, and the plan is the best keeps for them.
When the player is typing the real game's dice, a plan can appear, change or vanish at any roll.
"""

from typing import NamedTuple

from rich.text import Text

import yacht_sim as ys
from yacht_sim.base.wording import join_items
from yacht_sim.cli import output
from yacht_sim.cli.run_table import TRUST_STYLES


class _Promise(NamedTuple):
    """What the player was last told that the plan comes to."""

    stages_cleared: int
    total: int
    trust: str


class PlanMessages:
    def __init__(self, game: "ys.Game") -> None:
        self.game = game
        self.promise: _Promise | None = None
        self.had_a_plan = False
        self._notes_shown = set(game.notes)
        self._has_spoken = False

    def show_news(self) -> None:
        """Say so when the dice become known, the plan changes, or they are known no longer.

        The plan changes only here and at a move, so the next step must be shown after this.
        """
        from yacht_sim.coach.session import use_finished_search

        use_finished_search(self.game)
        plan = self.game.plan
        before = self.promise
        self.promise = _Promise(plan.stages_cleared, plan.total, plan.trust) if plan else None
        if plan and self.promise != before:
            self.had_a_plan = True
            _announce_plan(plan, before)
        elif not plan and (before or not self._has_spoken):
            when = "any more" if before else "yet"
            output.paragraphs(
                [
                    f"\nThe dice to come are not known {when}, so each keep is the best on "
                    "average. As you play, yacht_sim tries to work them out, and will say if it "
                    "does."
                ]
            )
        new_notes = [note for note in self.game.notes if note not in self._notes_shown]
        output.paragraphs([f"Note: {note}" for note in new_notes])
        self._notes_shown.update(new_notes)
        self._has_spoken = True

    def show_next(self) -> bool:
        """Show the plan's next step, and return whether it has one."""
        run = self.game.run
        after = self.game.foreseen
        if after is None:
            return False
        if self.game.awaits == "relic":
            output.say(f"Expect the relic x{after.relics[-1]}. Enter accepts it.")
        elif self.game.awaits == "dice":
            rolls = after.rolls or after.plays[-1].rolls  # a play's last roll ends it
            dice = output.dice_text(rolls[-1])
            output.say(Text.assemble("Expect ", dice, " Enter accepts it; else type what you see."))
        elif not after.rolls:
            output.heading("The plan: confirm")
        elif kept := after.keeps[-1]:
            faces = join_items(run.rolls[-1][position - 1] for position in kept)
            dice = output.dice_text(run.rolls[-1], kept)
            output.say(Text.assemble("The plan: ", dice, f" keep {faces}, reroll"), style="bold")
        else:
            output.heading("The plan: reroll all five")
        return True


def _announce_plan(plan: "ys.Plan", before: _Promise | None) -> None:
    from yacht_sim.daily.sources.plan import is_certain
    from yacht_sim.game.engine import describe_run_outcome

    if before is None:
        news = "The dice are known"
    elif (before.stages_cleared, before.total) == (plan.stages_cleared, plan.total):
        news = "The plan stands"
    else:
        news = "Planned again"
    heading = f"\n{news}. The plan from here ends on {describe_run_outcome(plan.run)}."
    if plan.trust == "disputed" or not is_certain(plan):
        heading += " That may change, as some dice or relics are in doubt."
    output.heading(heading)
    output.paragraphs([str(plan.verdict)], TRUST_STYLES[plan.trust])
