"""The dialogue of the game in the terminal: show where the run stands, and take the next move.

The `play` and `today` commands run this. It only reads and prints; the `Game` holds the run, and
saves it after every move.
"""

import shlex
from contextlib import suppress

from rich.text import Text

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_name
from yacht_sim.base.wording import format_count
from yacht_sim.cli import output
from yacht_sim.cli.advise import show_keeps
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.plan_messages import PlanMessages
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
# What the player may type in place of dice, and the action that each word stands for.
_ACTIONS = {
    "confirm": "confirm",
    "c": "confirm",
    "all": "confirm",
    "reroll": "reroll",
    "r": "reroll",
    "none": "reroll",
    "hint": "hint",
    "h": "hint",
    "undo": "undo",
    "u": "undo",
    "quit": "quit",
    "q": "quit",
    "exit": "quit",
    "help": "help",
    "?": "help",
}
_PROMPTS = {"dice": "dice> ", "decision": "keep> ", "relic": "new relic (as x2)> "}
_HINTED_KEEPS = 4


class TerminalGame:
    def __init__(self, game: "ys.Game", foresight: bool) -> None:
        self.game = game
        self.plan_messages = PlanMessages(game) if foresight else None
        self.shown_a_hint = False

    @property
    def following(self) -> bool:
        """Whether the player types the real game's dice, rather than being dealt them."""
        return self.game.record.seed is None and self.game.record.source is None

    def play(
        self, path: str, resume_options: list[str], first_roll: "ys.Dice | None" = None
    ) -> None:
        """Play until the run ends or the player stops. `path` is where the game saves its record.

        `resume_options` are the other options that `yacht-sim play` would need to resume it.
        """
        from yacht_sim.coach.session import searching_in_background

        game = self.game
        last_shown = None  # the run as it was last shown
        self._introduce(path)
        with searching_in_background(game):
            if first_roll:
                last_shown = game.run
                game.roll(first_roll)
            while not game.run.finished:
                if game.run is not last_shown:
                    self._show(last_shown)
                    last_shown = game.run
                if not self._take_a_move():
                    words = shlex.join(["--record", path, *resume_options])
                    output.say("\nStopped. Resume with:", f"yacht-sim play {words}")
                    return
        self._show(last_shown)
        self._conclude(path)

    def _introduce(self, path: str) -> None:
        from yacht_sim.game.engine import describe_dice_and_rules, describe_run_outcome
        from yacht_sim.game.record import on_built_in_dice

        run = self.game.run
        record = self.game.record
        output.heading(
            f"Yacht Roguelike {describe_dice_and_rules(run.rules.name, on_built_in_dice(record))}"
        )
        output.say(f"Each move is saved in {path}")
        if run.plays or run.keeps:
            output.say(f"Resumed: {describe_run_outcome(run)}.")
        if run.finished:
            return
        output.paragraphs(self.game.notes)
        if self.following:
            output.paragraphs([_HELP_FOLLOWING])
        output.paragraphs([_HELP])
        if record.objective:
            output.paragraphs([objective_note(record.objective)])

    def _conclude(self, path: str) -> None:
        from yacht_sim.game.engine import describe_run_outcome

        run = self.game.run
        quoted = shlex.quote(path)
        output.heading(f"\nYou {'won' if run.won else 'lost'}: {describe_run_outcome(run)}.")
        output.say(f"Review it with: yacht-sim review {quoted}")
        if self.plan_messages and self.plan_messages.had_a_plan:
            output.paragraphs([_REVIEW_AFTER_A_PLAN])
        if self.following:
            output.say(
                "To work out other days' dice from it: "
                f"yacht-sim calibrate {quoted} --save site.toml"
            )
        else:
            output.say("For another game, name a new --record file or use --seed random.")

    def _show(self, before: "ys.Run | None") -> None:
        """Show any plays scored since `before`, any news of the plan, and what to enter next."""
        from yacht_sim.game.engine import describe_stage_progress, gain_text

        run = self.game.run
        new_plays = run.plays[len(before.plays) :] if before else ()
        for play in new_plays:
            gain = f"{gain_text(play)} = {play.gain + play.bonus:,}"
            progress = describe_stage_progress(run, play)
            result = f"{HAND_NAMES[play.hand]}, {gain}. Stage {play.stage}: {progress}."
            output.say(Text.assemble(output.dice_text(play.rolls[-1]), f"  {result}"))
        if self.plan_messages and not run.finished:
            if self.following and not self.plan_messages.promise:
                # Numba compiles one kernel at a time. Work out the advice before the seed search
                # starts in the background, or it would wait for the search's kernels.
                with suppress(YachtError):  # no decision is due
                    self.game.hint()
            self.plan_messages.show_news()
        self._show_next_move()

    def _show_next_move(self) -> None:
        from yacht_sim.game.state import describe_state_without_dice

        run = self.game.run
        if self.game.awaits == "decision":
            state = run.state
            output.paragraphs([f"\nTotal {run.total:,}; {describe_state_without_dice(state)}"])
            hand = f"  {HAND_NAMES[state.hand]}, {format_count(state.points, 'point')}"
            output.say(Text.assemble(output.dice_text(run.rolls[-1]), hand), style="bold")
            if self.following:
                self._hint()
        elif self.game.awaits == "dice" and run.rolls:
            kept = output.dice_text(run.rolls[-1], run.keeps[-1])
            output.say(Text.assemble(kept, "  Reroll, then type all five or just the new dice."))
        elif self.game.awaits == "dice":
            plays = format_count(run.situation.plays_left, "play")
            output.say(f"\nStage {run.situation.stage}, {plays} left. Type the first roll.")
        if self.plan_messages and self.game.awaits in ("dice", "relic"):
            self.plan_messages.show_next()

    def _hint(self) -> None:
        from yacht_sim.coach.advice import explain_best, instruction, key_to_figures

        if self.plan_messages and self.plan_messages.show_next():
            return
        advice = self.game.hint()
        top_options = advice.options[:_HINTED_KEEPS]
        output.heading(f"Best: {instruction(advice.best)}")
        show_keeps(advice, top_options)
        output.paragraphs([explain_best(advice, top_options)])
        if not self.shown_a_hint:
            output.paragraphs([key_to_figures(advice, top_options)])
        self.shown_a_hint = True

    def _take_a_move(self) -> bool:
        """Read one line and act on it. Return False if the player wants to stop."""
        try:
            typed = output.ask(_PROMPTS[self.game.awaits])
            for word in ("keep ", "k ", "relic ", "x"):
                typed = typed.removeprefix(word)
            if typed[:1].isalpha() or typed == "?":
                return self._do_action(
                    _ACTIONS[match_name(typed, _ACTIONS, "word", otherwise="dice")]
                )
            self._enter(typed)
        except (EOFError, KeyboardInterrupt):
            return False
        except YachtError as error:
            message = f"No: {error}"
            if self.game.awaits == "dice" and self.game.run.keeps:
                message += " If you kept other dice, type u, and then those."
            output.paragraphs([message], style="red")
        return True

    def _do_action(self, action: str) -> bool:
        """Return False if the action is to quit."""
        if action == "confirm":
            self.game.confirm()
        elif action == "reroll":
            self.game.keep([])
        elif action == "undo":
            self.game.undo()
        elif action == "hint":
            if self.plan_messages:
                self.plan_messages.show_news()
            self._hint()
        elif action == "help":
            output.paragraphs([_HELP])
        return action != "quit"

    def _enter(self, typed: str) -> None:
        """Enter the dice, keep or relic that the game awaits. An empty line takes the advice."""
        game = self.game
        if typed:
            moves = {"dice": game.roll, "decision": game.keep, "relic": game.take}
            moves[game.awaits](typed)
        elif game.foreseen:
            game.accept()
        elif self.following and game.awaits == "decision":
            game.keep(game.hint().best.keep)
        else:
            output.paragraphs([_HELP_FOLLOWING if self.following else _HELP])
