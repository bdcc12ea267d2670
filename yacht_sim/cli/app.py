"""The commands, gathered under one program."""

from collections.abc import Callable
from typing import Annotated

import typer

from yacht_sim.base.version import __version__
from yacht_sim.cli import (
    advice,
    calibration,
    charts,
    day,
    explanation,
    goals,
    lab,
    options,
    output,
    page,
    play,
    policies,
    results,
    today,
)
from yacht_sim.cli.help import Command, Program

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Today's game": (
        today.today,
        advice.advise,
        play.play,
        advice.review,
        page.page,
        day.dice,
        calibration.calibrate,
    ),
    "Policies (ways of playing)": (
        policies.compare,
        policies.survival,
        results.evaluate,
        results.simulate,
        goals.chances,
        explanation.explain,
        lab.card,
    ),
    "Analysis": (day.days, lab.sweep, lab.tune, charts.chart),
}

app = typer.Typer(
    cls=Program,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        # The game in the terminal talks through `input`, and takes no policy.
        _apart = _command if _command is play.play else output.results_apart()(_command)
        app.command(cls=Command, rich_help_panel=_panel)(_apart)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, options.flag("--version", "Show the version.")] = False,
) -> None:
    """Exact solver, fast simulator and daily planner for Yacht Roguelike.

    Start with 'yacht-sim today', with the game open beside it: it asks for your first roll and
    tells you what to keep. Then try 'yacht-sim compare', which ranks ten ways of playing. Each
    command has its own --help.

    \b
    Examples:
      yacht-sim today
      yacht-sim advise 33456
      yacht-sim compare
      yacht-sim survival --plot survival.png
    """
    if version or context.invoked_subcommand is None:
        output.write(f"yacht-sim {__version__}" if version else context.get_help())
        raise typer.Exit
