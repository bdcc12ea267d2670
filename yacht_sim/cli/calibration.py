"""The command that works out the site's recipe."""

from typing import Annotated

import typer

import yacht_sim as ys
from yacht_sim.base.files import check_writable
from yacht_sim.cli import options as opt
from yacht_sim.cli import output


def calibrate(
    seen: Annotated[
        list[str], opt.argument("DATE=DICE...", "Dice seen on a date, or a run record's file.")
    ],
    save: Annotated[str | None, opt.option("FILE", "Write a finding here, for --source.")] = None,
    relics: Annotated[
        list[str] | None, opt.option("[DATE=]2,3,2", "The relics seen, in order.")
    ] = None,
    search: Annotated[
        bool, typer.Option(help="After the catalogue, search every 32-bit state.")
    ] = True,
    rules: opt.Rules = None,
    workers: opt.Workers = None,
    json: opt.Json = False,
) -> None:
    """Find the site's recipe from dice that you saw.

    Reroll all five dice every time, and write down each roll from left to right. Twenty dice are
    enough. The exit status is 1 when nothing is found.

    \b
    Examples:
      yacht-sim calibrate 2026-12-25=61166642266662454632 --save site.toml
      yacht-sim calibrate monday.txt tuesday.txt --save site.toml
    """
    from yacht_sim.daily.source_file import source_table

    if save is not None:
        check_writable(save)
    found = ys.calibrate(
        _rejoined(seen), rules, relics=_relics(relics), search=search, workers=workers
    )
    if save is not None and found.found:
        found.save(save)
    if json:
        table = found.source and source_table(found.source)
        output.print_json(vars(found) | {"found": found.found, "source": table})
    else:
        summary, *details = repr(found).splitlines()
        output.heading(summary)
        output.paragraphs(details)
    if not found.found:
        output.footnotes(["Nothing was saved."] * (save is not None))
        raise typer.Exit(1)
    output.footnotes(
        [f"Wrote {save}. Pass it as --source, or set YACHT_SIM_SOURCE to its path."]
        if save
        else ["Add --save FILE to keep this for --source."]
    )


def _rejoined(seen: list[str]) -> list[str]:
    """The shell splits `DATE=61166 64226` at the space."""
    items: list[str] = []
    for word in seen:
        if items and "=" in items[-1] and word.replace(",", "").isdigit():
            items[-1] += f" {word}"
        else:
            items.append(word)
    return items


def _relics(stated: list[str] | None) -> dict[str, str] | str | None:
    if not stated:
        return None
    if not all("=" in item for item in stated):
        return ",".join(stated)
    return {date: relics for item in stated for date, _, relics in [item.partition("=")]}
