"""The command that works out the site's recipe."""

from functools import partial
from typing import Annotated, Any

import typer

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import check_writable
from yacht_sim.base.har import is_har
from yacht_sim.cli import options as opt
from yacht_sim.cli import output


def calibrate(
    seen: Annotated[
        list[str],
        opt.argument("DATE=DICE", "Dice seen on a date, a run record, a source or game.har."),
    ],
    save: Annotated[
        str | None, opt.option("FILE", "Write a source here, or add to the one there.")
    ] = None,
    relics: Annotated[
        list[str] | None, opt.option("[DATE=]2,3,2", "The relics seen, in order.")
    ] = None,
    search: Annotated[
        bool, typer.Option(help="After the plain recipes, try odd ones and every 32-bit state.")
    ] = True,
    rules: opt.Rules = None,
    workers: opt.Workers = None,
    json: opt.Json = False,
    page: opt.Page = None,
    tz: opt.Zone = None,
    control: opt.Controls = None,
    drop: Annotated[
        list[str] | None, opt.option("DATE", "Take this date's runs out of the source.")
    ] = None,
) -> None:
    """Work out how the site turns a date into dice: its recipe.

    Give the game as a HAR file, records of runs, or twenty dice from rerolling all five every time,
    left to right.

    The exit status is 1 when no recipe is found. The evidence is saved all the same.

    \b
    Examples:
      yacht-sim calibrate game.har --save site.toml
      yacht-sim calibrate 2026-12-25=61166642266662454632 --save site.toml
      yacht-sim calibrate monday.txt tuesday.txt --page game.har --save site.toml
      yacht-sim calibrate site.toml --drop 2027-02-10 --save site.toml
    """
    from yacht_sim.daily.calibration.calibrate import paragraphs, pooled_or_alone
    from yacht_sim.daily.loading import load_knowledge
    from yacht_sim.daily.sources.reading import saved_source
    from yacht_sim.daily.sources.source_file import source_table

    settings: dict[str, Any] = {"search": search, "workers": workers, "page": page, "tz": tz}
    calibrating = partial(ys.calibrate, rules=rules, relics=_relics(relics), **settings)
    names = opt.controls(control)
    if names and not any(map(is_har, seen)):
        raise YachtError("only a saved game has controls. Give its HAR file too.")
    items = [
        ys.load_source(item, controls=names) if is_har(item) else item for item in _rejoined(seen)
    ]
    old = None if save is None else saved_source(check_writable(save))
    pooled = partial(calibrating, [*items, old] if old else items, drop=drop)
    found = (
        pooled_or_alone(old, pooled, partial(calibrating, items)) if old and not drop else pooled()
    )
    if save is not None:
        found.save(save)
    if json:
        table = source_table(load_knowledge(found.evidence))
        tables = {"source": found.source and table, "evidence": table.get("evidence", [])}
        output.print_json(vars(found) | {"found": found.found} | tables)
    else:
        summary, *details = paragraphs(found)
        output.heading(summary)
        output.paragraphs(details)
    what = "this" if found.found else "the evidence"
    output.footnotes(
        [f"Wrote {what} to {save}. Pass it as --source, or set YACHT_SIM_SOURCE to its path."]
        if save
        else [f"Add --save FILE to keep {what} for --source."]
    )
    if not found.found:
        raise typer.Exit(1)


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
