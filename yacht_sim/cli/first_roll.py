"""What `today` does when nobody has said which dice the game deals: it asks the player.

The built-in dice are yacht_sim's own, and may not be the real game's. If the first roll matches
them, their plan is shown. Otherwise the player types each roll, and gets advice on it.
"""

import datetime as dt
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.cli import output
from yacht_sim.cli.terminal_game import TerminalGame

_QUESTION = (
    "Start today's run in the game, and type its first roll from left to right, as 33456. "
    "Or press Enter alone to see a plan for the built-in dice, which are yacht_sim's own."
)
_MATCHED = (
    "That roll matches the built-in dice. One roll can match by chance, so if a later one "
    "differs, go on with: yacht-sim play --follow --foresight\n"
)
_NOT_MATCHED = "Your game's dice are not the built-in ones, so you will get advice roll by roll.\n"


class NextStep(Enum):
    SHOW_BUILT_IN_PLAN = auto()
    STOP = auto()  # the player has had advice on their own game, or has quit


def ask_for_first_roll(date: dt.date, rules: str | None, objective: str | None) -> NextStep:
    """Ask for the first roll. If it differs from the built-in dice, advise roll by roll."""
    from yacht_sim.game.dice import read_roll

    earlier, free_path = _record_paths(date, rules)
    resumable = earlier if earlier and _is_under_way(earlier) else None
    output.paragraphs([_QUESTION])
    if resumable:
        output.paragraphs([f"To resume the run that you began in {resumable}, type r."])
    while True:
        try:
            typed = output.ask("first roll> ")
        except EOFError:
            return NextStep.STOP
        if not typed:
            return NextStep.SHOW_BUILT_IN_PLAN
        if typed in ("q", "quit", "exit"):
            return NextStep.STOP
        if resumable and typed in ("r", "resume"):
            _follow(date, rules, objective, resumable)
            return NextStep.STOP
        try:
            roll = read_roll(typed)
            break
        except YachtError as error:
            output.paragraphs([f"No: {error}"], style="red")
    if roll == ys.day_dice(date, 5, rules=rules):
        output.paragraphs([_MATCHED])
        return NextStep.SHOW_BUILT_IN_PLAN
    output.paragraphs([_NOT_MATCHED])
    _follow(date, rules, objective, free_path, roll)
    return NextStep.STOP


def _follow(
    date: dt.date,
    rules: str | None,
    objective: str | None,
    path: Path,
    first_roll: "ys.Dice | None" = None,
) -> None:
    """Advise on the real game as the player types it, saving to `path` or resuming from it.

    Foresight means that the dice typed are searched for the game's generator meanwhile. If it is
    found, the advice becomes a plan that knows the dice to come.
    """
    game = ys.play(date, rules, follow=True, foresight=True, record=path, objective=objective)
    TerminalGame(game, foresight=True).play(
        str(path), resume_options=["--foresight"], first_roll=first_roll
    )


def _record_paths(date: dt.date, rules: str | None) -> tuple[Path | None, Path]:
    """Return the date's latest record of a real game, if any, and a free path for the next."""
    from yacht_sim.coach.session import record_name

    first = Path(record_name(date, rules, seed=None, follow=True, tz=None))
    latest = None
    candidate = first
    number = 1
    while candidate.exists():
        latest = candidate
        number += 1
        candidate = first.with_stem(f"{first.stem}-{number}")
    return latest, candidate


def _is_under_way(path: Path) -> bool:
    with suppress(YachtError):  # a file that cannot be read is left alone
        return not ys.load_record(path).run.finished
    return False
