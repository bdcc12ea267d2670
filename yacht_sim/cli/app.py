"""The `yacht-sim` program, which lists every command. A command's docstring is its help."""

from collections.abc import Callable
from typing import Annotated

import typer

from yacht_sim.base.version import __version__
from yacht_sim.cli import options, output
from yacht_sim.cli.advise import advise
from yacht_sim.cli.calibrate import calibrate
from yacht_sim.cli.card import card
from yacht_sim.cli.chances import chances
from yacht_sim.cli.chart import chart
from yacht_sim.cli.compare import compare
from yacht_sim.cli.days import days
from yacht_sim.cli.dice import dice
from yacht_sim.cli.explain import explain
from yacht_sim.cli.one_policy import evaluate, simulate
from yacht_sim.cli.page import page
from yacht_sim.cli.play import play
from yacht_sim.cli.repeated_options import RepeatWarningCommand
from yacht_sim.cli.review import review
from yacht_sim.cli.save_game import save_game
from yacht_sim.cli.survival import survival
from yacht_sim.cli.sweep import sweep
from yacht_sim.cli.today import today
from yacht_sim.cli.tune import tune

_COMMANDS_BY_HEADING: dict[str, tuple[Callable[..., None], ...]] = {
    "Today's game": (today, save_game, advise, play, review, page, dice, calibrate),
    "Policies (ways of playing)": (compare, survival, evaluate, simulate, chances, explain, card),
    "Analysis": (days, sweep, tune, chart),
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="rich",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _add_commands() -> None:
    for heading, commands in _COMMANDS_BY_HEADING.items():
        for command in commands:
            # A user's policy may print, so stray output is sent to standard error. `play` is
            # exempt: it runs no such policy, and its prompts need standard output.
            guarded = command if command is play else output.reserving_stdout()(command)
            app.command(cls=RepeatWarningCommand, rich_help_panel=heading)(guarded)


_add_commands()


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, options.flag("--version", "Show the version.")] = False,
) -> None:
    """Exact solver, fast simulator and daily planner for Yacht Roguelike.

    Start with 'yacht-sim today', with the game open beside it: it asks for your
    first roll and tells you what to keep. After 'yacht-sim save-game' it gives
    the day's best plan instead. Then try 'yacht-sim compare', which ranks ten
    ways of playing. Each command has its own --help.

    Examples:
      yacht-sim today
      yacht-sim advise 33456
      yacht-sim compare
      yacht-sim survival --plot survival.png
    """
    if version:
        output.write(f"yacht-sim {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        output.write(context.get_help())
