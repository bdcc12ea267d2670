"""Options that commands share. Numbers arrive as text, which the library reads and checks."""

from typing import Annotated, Any

from typer import Argument, Option

from yacht_sim.base.errors import YachtError
from yacht_sim.cli.repeated_options import warn_of_repeats

POLICY_FORMS = "A built-in's name, reach-N, module:function, file.py:function or table.npz."


def option(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help)


def flag(name: str, help: str) -> Any:
    return Option(name, help=help)


def argument(metavar: str, help: str) -> Any:
    return Argument(metavar=metavar, help=help, show_default=False)


Policy = Annotated[str, argument("POLICY", POLICY_FORMS)]
Policies = Annotated[
    list[str] | None, argument("POLICY", f"{POLICY_FORMS} With none, all the built-ins.")
]
Rules = Annotated[
    str | None,
    option(
        "RULES",
        "guide (the default: as the game's guide has them), one-each, no-relics or a TOML file.",
        "--rules",
    ),
]
Objective = Annotated[
    str | None,
    option(
        "AIM",
        "What best means: score, win, or reach-N for a total of N. If unset, it is score where "
        "best play loses under 1% of runs, and otherwise win.",
    ),
]
Goals = Annotated[
    list[str] | None, option("N", "Show the chance of this total. May be repeated.", "--goal")
]
Runs = Annotated[str | None, option("N", "Runs to simulate, as 1e6 or 10M; two million if unset.")]
Seed = Annotated[str | None, option("N", "Fixes the simulated dice; a fresh one if unset.")]
Workers = Annotated[str | None, option("N", "Threads; one a core if unset.")]
Scheduler = Annotated[str | None, option("ADDRESS", "Run on this Dask scheduler.")]
Date = Annotated[
    str | None, option("DATE", "As 2026-12-25, today (the default) or yesterday.", "--date")
]
Zone = Annotated[
    str | None,
    option("ZONE", "Your time zone, as Asia/Seoul, if not this computer's.", "--tz"),
]
Source = Annotated[
    str | None,
    option(
        "FILE",
        "Where the dice come from: a saved game (game.har), a calibration, dice, a run record or "
        "mine.py:draws. If unset, $YACHT_SIM_SOURCE or the game from save-game. 'default' is the "
        "built-in dice.",
    ),
]
Controls = Annotated[
    list[str] | None,
    option(
        "ROLE=NAME", "A saved game's control that was not found, by text or selector.", "--control"
    ),
]
Page = Annotated[
    list[str] | None,
    option(
        "PATH",
        "The game saved as a HAR file, or its scripts, searched for salts. May be repeated.",
        "--page",
    ),
]
Json = Annotated[bool, flag("--json", "Print JSON.")]
Out = Annotated[str | None, option("FILE", "Also write a .csv, .json or .parquet file.")]
Plot = Annotated[str | None, option("FILE", "Also draw a chart: .png, .svg or .pdf.")]
Title = Annotated[str | None, option("TEXT", "Your own title for the chart, or for a report.")]
OutOrReport = Annotated[
    str | None, option("FILE", "Also write a .csv, .json or .parquet file, or an .html report.")
]


def read_controls(given: list[str] | None) -> dict[str, str]:
    """Turn the `--control ROLE=NAME` options into a name for each role."""
    pairs = []
    for item in given or ():
        role, _, name = item.partition("=")
        if not name:
            raise YachtError(
                '--control takes a role and a name, as --control reroll="Throw again".'
            )
        pairs.append((role, name))
    as_options = [(f"--control {role}", name) for role, name in pairs]
    warn_of_repeats([name for name, _ in as_options], dict(as_options))
    return dict(pairs)
