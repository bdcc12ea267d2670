"""The game in the terminal."""

import shlex
import sys
from contextlib import redirect_stdout, suppress
from typing import Annotated

from rich.text import Text

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import plain
from yacht_sim.base.names import choose
from yacht_sim.base.wording import plural
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.advice import show_advice
from yacht_sim.cli.foresight import Foresight
from yacht_sim.cli.runs import run_json
from yacht_sim.game.hands import HAND_NAMES

_HELP = (
    "Type the faces to keep (666, or 6--66 by place), r to reroll all, c to confirm, "
    "h for a hint, u to undo, or q to stop."
)
_HELP_FOLLOWING = "Type each roll as the real game shows it. Enter alone takes the advice."
_WORDS = {
    **dict.fromkeys(("confirm", "c", "all"), "confirm"),
    **dict.fromkeys(("reroll", "r", "none"), "reroll"),
    **dict.fromkeys(("hint", "h"), "hint"),
    **dict.fromkeys(("undo", "u"), "undo"),
    **dict.fromkeys(("quit", "q", "exit"), "quit"),
    **dict.fromkeys(("help", "?"), "help"),
}
_PROMPTS = {"dice": "dice> ", "decision": "keep> ", "relic": "relic (its multiplier)> "}
_HINTED_KEEPS = 4


def play(
    date: opt.Date = None,
    seed: Annotated[str | None, opt.option("N|random", "Play a seed's dice, not a date's.")] = None,
    follow: Annotated[
        bool, opt.flag("--follow", "Type the real game's dice, and get advice at each step.")
    ] = False,
    record: Annotated[
        str | None, opt.option("FILE", "Where the run is saved, or resumed from.")
    ] = None,
    objective: opt.Objective = "win",
    rules: opt.Rules = None,
    source: opt.Source = None,
    tz: opt.Zone = None,
    json: opt.Json = False,
    foresight: Annotated[
        bool, opt.flag("--foresight", "Calibrate as you go, then advise the day's best line.")
    ] = False,
    page: opt.Page = None,
) -> None:
    """Play in the terminal, or follow the real game with advice.

    The run is saved after every move, and the same command resumes it.

    \b
    Examples:
      yacht-sim play
      yacht-sim play --seed random --rules no-relics
      yacht-sim play --follow --record today.txt
      yacht-sim play --follow --foresight --source site.toml
    """
    from yacht_sim.coach.session import read_game_seed, record_name, searching_in_background
    from yacht_sim.strategy.objectives import read_objective
    from yacht_sim.strategy.results import stamp

    read_objective(objective)
    number = None if seed is None else read_game_seed(seed)
    if record is None:
        seed, record = seed and str(number), record_name(date, rules, number, follow, tz)
    game = ys.play(
        date,
        rules,
        source,
        seed=seed,
        follow=follow,
        record=record,
        tz=tz,
        foresight=foresight,
        page=page,
    )
    with redirect_stdout(sys.stderr if json else sys.stdout), searching_in_background(game):
        again = [*["--foresight"] * foresight, *(["--source", source] if source else [])]
        again += [word for path in page or () for word in ("--page", path)]
        _Sitting(game, objective, foresight).play(record, again)
    if json:
        output.print_json(stamp(game.run.rules, seed=game.record.seed) | run_json(game.run))


class _Sitting:
    def __init__(self, game: "ys.Game", objective: str, foresight: bool) -> None:
        self.game, self.objective = game, objective
        self.foresight = Foresight(game) if foresight else None

    @property
    def following(self) -> bool:
        return self.game.record.seed is None and self.game.record.source is None

    def play(self, path: str, again: list[str]) -> None:
        from yacht_sim.game.engine import outcome

        game = self.game
        output.heading(f"Yacht Roguelike under {game.run.rules.name}, saved in {path}")
        if game.run.plays or game.run.keeps:
            output.say(f"Resumed: {outcome(game.run)}.")
        if not game.run.finished:
            output.paragraphs([*game.notes, _HELP, *[_HELP_FOLLOWING] * self.following])
        shown = None
        while not game.run.finished:
            if game.run is not shown:
                self._show(shown)
                shown = game.run
            if not self._take_a_move():
                words = shlex.join(["--record", path, *again])
                output.say(f"\nStopped. Resume with: yacht-sim play {words}")
                return
        self._show(shown)
        output.heading(f"\nYou {'won' if game.run.won else 'lost'}: {outcome(game.run)}.")
        output.say(f"Review it with: yacht-sim review {shlex.quote(path)}")
        if self.following:
            output.say(
                f"Keep what it shows: yacht-sim calibrate {shlex.quote(path)} --save site.toml"
            )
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
                    self.game.hint(self.objective)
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
        if not (self.foresight and self.foresight.show_next()):
            show_advice(self.game.hint(self.objective), _HINTED_KEEPS)

    def _take_a_move(self) -> bool:
        """False once the player wants to stop."""
        try:
            typed = plain(input(_PROMPTS[self.game.awaits])).strip().lower()
            if not sys.stdin.isatty():
                output.say(typed)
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
            game.keep(game.hint(self.objective).best.keep)
        else:
            output.paragraphs([_HELP_FOLLOWING if self.following else _HELP])
