"""The dialogue of the game in the terminal: show where the run stands, and take the next move."""

import shlex
from contextlib import suppress

from rich.text import Text

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose
from yacht_sim.base.wording import plural
from yacht_sim.cli import output
from yacht_sim.cli.advice import show_keeps
from yacht_sim.cli.foresight import Foresight
from yacht_sim.cli.objective import objective_note
from yacht_sim.game.hands import HAND_NAMES

_HELP = (
    "Type the faces to keep (666, or 6--66 by place), r to reroll all, c to confirm, "
    "h for a hint, u to undo, or q to stop."
)
_HELP_FOLLOWING = (
    "Type each roll as the real game shows it. At 'keep>', Enter alone takes the advice."
)
_REVIEW_AFTER_A_PLAN = (
    "A review judges each keep without knowing the dice to come. The plan did know them, so some "
    "of its keeps will be counted as mistakes."
)
_WORDS = {
    **dict.fromkeys(("confirm", "c", "all"), "confirm"),
    **dict.fromkeys(("reroll", "r", "none"), "reroll"),
    **dict.fromkeys(("hint", "h"), "hint"),
    **dict.fromkeys(("undo", "u"), "undo"),
    **dict.fromkeys(("quit", "q", "exit"), "quit"),
    **dict.fromkeys(("help", "?"), "help"),
}
_PROMPTS = {"dice": "dice> ", "decision": "keep> ", "relic": "new relic (as x2)> "}
_HINTED_KEEPS = 4


class TerminalGame:
    def __init__(self, game: "ys.Game", foresight: bool) -> None:
        self.game = game
        self.foresight = Foresight(game) if foresight else None
        self.shown_a_hint = False

    @property
    def following(self) -> bool:
        return self.game.record.seed is None and self.game.record.source is None

    def play(
        self, path: str, resume_options: list[str], first_roll: "ys.Dice | None" = None
    ) -> None:
        """`resume_options` are those that `play` needs, beside the record, to resume this game."""
        from yacht_sim.coach.session import searching_in_background

        game, shown = self.game, None
        self._introduce(path)
        with searching_in_background(game):
            if first_roll:
                shown = game.run
                game.roll(first_roll)
            while not game.run.finished:
                if game.run is not shown:
                    self._show(shown)
                    shown = game.run
                if not self._take_a_move():
                    words = shlex.join(["--record", path, *resume_options])
                    output.say("\nStopped. Resume with:", f"yacht-sim play {words}")
                    return
        self._show(shown)
        self._conclude(path)

    def _introduce(self, path: str) -> None:
        from yacht_sim.game.engine import dice_and_rules, outcome
        from yacht_sim.game.record import on_built_in_dice

        run, record = self.game.run, self.game.record
        output.heading(
            f"Yacht Roguelike {dice_and_rules(run.rules.name, on_built_in_dice(record))}"
        )
        output.say(f"Each move is saved in {path}")
        if run.plays or run.keeps:
            output.say(f"Resumed: {outcome(run)}.")
        if run.finished:
            return
        output.paragraphs(self.game.notes)
        if self.following:
            output.paragraphs([_HELP_FOLLOWING])
        output.paragraphs([_HELP])
        if record.objective:
            output.paragraphs([objective_note(record.objective)])

    def _conclude(self, path: str) -> None:
        from yacht_sim.game.engine import outcome

        run, quoted = self.game.run, shlex.quote(path)
        output.heading(f"\nYou {'won' if run.won else 'lost'}: {outcome(run)}.")
        output.say(f"Review it with: yacht-sim review {quoted}")
        if self.foresight and self.foresight.had_a_plan:
            output.paragraphs([_REVIEW_AFTER_A_PLAN])
        if self.following:
            output.say(
                "To work out other days' dice from it: "
                f"yacht-sim calibrate {quoted} --save site.toml"
            )
        else:
            output.say("For another game, name a new --record file or use --seed random.")

    def _show(self, before: "ys.Run | None") -> None:
        from yacht_sim.game.engine import gain_text, standing
        from yacht_sim.game.state import circumstances

        run = self.game.run
        for play in run.plays[len(before.plays) :] if before else ():
            gain = f"{gain_text(play)} = {play.gain + play.bonus:,}"
            result = f"{HAND_NAMES[play.hand]}, {gain}. Stage {play.stage}: {standing(run, play)}."
            output.say(Text.assemble(output.dice_text(play.rolls[-1]), f"  {result}"))
        if self.foresight and not run.finished:
            if self.following and not self.foresight.promised:
                # Numba compiles one kernel at a time, so the advice's must go before the search's.
                with suppress(YachtError):  # no decision is due
                    self.game.hint()
            self.foresight.show_news()
        if self.game.awaits == "decision":
            state = run.state
            output.paragraphs([f"\nTotal {run.total:,}; {circumstances(state)}"])
            hand = f"  {HAND_NAMES[state.hand]}, {plural(state.points, 'point')}"
            output.say(Text.assemble(output.dice_text(run.rolls[-1]), hand), style="bold")
            if self.following:
                self._hint()
        elif self.game.awaits == "dice" and run.rolls:
            kept = output.dice_text(run.rolls[-1], run.keeps[-1])
            output.say(Text.assemble(kept, "  Reroll, then type all five or just the new dice."))
        elif self.game.awaits == "dice":
            stage, plays_left, *_ = run.situation
            output.say(f"\nStage {stage}, {plural(plays_left, 'play')} left. Type the first roll.")
        if self.foresight and self.game.awaits in ("dice", "relic"):
            self.foresight.show_next()

    def _hint(self) -> None:
        from yacht_sim.coach.advice import grounds, instruction, key_to_figures

        if self.foresight and self.foresight.show_next():
            return
        advice = self.game.hint()
        shown = advice.options[:_HINTED_KEEPS]
        output.heading(f"Best: {instruction(advice.best)}")
        show_keeps(advice, shown)
        output.paragraphs([grounds(advice, shown)])
        if not self.shown_a_hint:
            output.paragraphs([key_to_figures(advice, shown)])
        self.shown_a_hint = True

    def _take_a_move(self) -> bool:
        """False once the player wants to stop."""
        try:
            typed = output.ask(_PROMPTS[self.game.awaits])
            for word in ("keep ", "k ", "relic ", "x"):
                typed = typed.removeprefix(word)
            if typed[:1].isalpha() or typed == "?":
                return self._obey(_WORDS[choose(typed, _WORDS, "word", otherwise="dice")])
            self._enter(typed)
        except (EOFError, KeyboardInterrupt):
            return False
        except YachtError as error:
            slipped = self.game.awaits == "dice" and self.game.run.keeps
            undo = " If you kept other dice, type u, and then those." if slipped else ""
            output.paragraphs([f"No: {error}{undo}"], style="red")
        return True

    def _obey(self, word: str) -> bool:
        if word == "confirm":
            self.game.confirm()
        elif word == "reroll":
            self.game.keep([])
        elif word == "undo":
            self.game.undo()
        elif word == "hint":
            if self.foresight:
                self.foresight.show_news()
            self._hint()
        elif word == "help":
            output.paragraphs([_HELP])
        return word != "quit"

    def _enter(self, typed: str) -> None:
        game = self.game
        if typed:
            {"dice": game.roll, "decision": game.keep, "relic": game.take}[game.awaits](typed)
        elif game.foreseen:
            game.accept()
        elif self.following and game.awaits == "decision":
            game.keep(game.hint().best.keep)
        else:
            output.paragraphs([_HELP_FOLLOWING if self.following else _HELP])
