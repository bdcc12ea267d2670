"""What the terminal game says when it plays with foresight."""

from rich.text import Text

import yacht_sim as ys
from yacht_sim.base.wording import joined
from yacht_sim.cli import output
from yacht_sim.cli.runs import TRUST_STYLES


class Foresight:
    def __init__(self, game: "ys.Game") -> None:
        self.game = game
        self.promised: tuple[int, int, str] | None = None
        self.said: set[str] = set(game.notes)
        self.begun = False
        self.had_a_plan = False

    def show_news(self) -> None:
        """Say so when the dice become known, the plan changes, or they are known no longer.

        The plan changes only here and at a move, so the next step must be shown after this.
        """
        from yacht_sim.coach.session import look_again
        from yacht_sim.daily.sources.plan import is_certain, trust_sentence
        from yacht_sim.game.engine import outcome

        look_again(self.game)
        plan, before = self.game.plan, self.promised
        self.promised = (plan.stages_cleared, plan.total, plan.trust) if plan else None
        if plan and self.promised != before:
            news = "The dice are known" if before is None else "Planned again"
            if before and before[:2] == (plan.stages_cleared, plan.total):
                news = "The plan stands"
            sure = is_certain(plan) and plan.trust != "disputed"
            proviso = "" if sure else " That may change, as some dice or relics are in doubt."
            output.heading(f"\n{news}. The plan from here ends on {outcome(plan.run)}.{proviso}")
            self.had_a_plan = True
            output.paragraphs([trust_sentence(plan.verdict)], TRUST_STYLES[plan.trust])
        elif not plan and (before or not self.begun):
            news = "The dice to come are not known" + (" any more" if before else " yet")
            search = "As you play, yacht_sim tries to work them out, and will say if it does."
            output.paragraphs([f"\n{news}, so each keep is the best on average. {search}"])
        output.paragraphs([f"Note: {note}" for note in self.game.notes if note not in self.said])
        self.said.update(self.game.notes)
        self.begun = True

    def show_next(self) -> bool:
        """The plan's next step, if it has one."""
        run, after = self.game.run, self.game.foreseen
        if after is None:
            return False
        if self.game.awaits == "relic":
            output.say(f"Expect the relic x{after.relics[-1]}. Enter accepts it.")
        elif self.game.awaits == "dice":
            dice = output.dice_text((after.rolls or after.plays[-1].rolls)[-1])
            output.say(Text.assemble("Expect ", dice, " Enter accepts it; else type what you see."))
        elif not after.rolls:
            output.heading("The plan: confirm")
        elif kept := after.keeps[-1]:
            faces = joined(run.rolls[-1][position - 1] for position in kept)
            dice = output.dice_text(run.rolls[-1], kept)
            output.say(Text.assemble("The plan: ", dice, f" keep {faces}, reroll"), style="bold")
        else:
            output.heading("The plan: reroll all five")
        return True
