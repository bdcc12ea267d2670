"""The command line. It parses and prints; the library does the rest.

Commands reach the library through `yacht_sim`'s lazy names, so that each loads only what it uses.
"""

import io
import os
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

from yacht_sim.base.errors import YachtError
from yacht_sim.base.version import __version__
from yacht_sim.base.wording import printable
from yacht_sim.cli import advice, calibration, charts, day, lab, play, policies

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Today's game": (
        day.today,
        day.dice,
        advice.advise,
        play.play,
        advice.review,
        calibration.calibrate,
    ),
    "Policies": (
        policies.compare,
        policies.survival,
        policies.evaluate,
        policies.simulate,
        lab.explain,
        lab.card,
    ),
    "The lab": (day.days, lab.sweep, lab.tune, charts.chart),
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Exact solver, fast simulator and daily planner for Yacht Roguelike.

    \b
    Examples:
      yacht-sim today
      yacht-sim advise 33456
      yacht-sim compare --rules no-relics
    """
    if version or context.invoked_subcommand is None:
        print(f"yacht-sim {__version__}" if version else context.get_help())
        raise typer.Exit


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _complain("Warning", message)
            try:
                app(arguments, prog_name="yacht-sim")
            finally:
                sys.stdout.flush()
    except YachtError as error:
        _complain("Error", error)
        sys.exit(2)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _complain(kind: str, message: object) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)
