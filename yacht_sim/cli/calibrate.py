"""The `calibrate` command: work out the site's recipe from dice that were seen.

A recipe is the steps by which the game turns a date into dice. It is saved in a source file, which
other commands take as `--source`.
"""

from typing import Annotated, Any

import typer

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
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

    Give the game as a HAR file, records of runs, or twenty dice from rerolling
    all five every time, left to right.

    The exit status is 1 when no recipe is found. The evidence is saved all the
    same.

    Examples:
      yacht-sim calibrate game.har --save site.toml
      yacht-sim calibrate 2026-12-25=61166642266662454632 --save site.toml
      yacht-sim calibrate monday.txt tuesday.txt --page game.har --save site.toml
      yacht-sim calibrate site.toml --drop 2027-02-10 --save site.toml
    """
    from yacht_sim.daily.calibrating import calibrate_and_save

    options: dict[str, Any] = {
        "rules": rules,
        "relics": _read_relics(relics),
        "search": search,
        "workers": workers,
        "page": page,
        "tz": tz,
        "drop": drop,
    }
    control_names = opt.read_controls(control)
    if control_names and not any(map(is_har, seen)):
        raise YachtError("only a saved game has controls. Give its HAR file too.")
    items = [
        ys.load_source(item, controls=control_names) if is_har(item) else item
        for item in _rejoin_dice(seen)
    ]
    if save is None:
        calibration = ys.calibrate(items, **options)
    else:
        calibration = calibrate_and_save(save, items, **options)

    if json:
        output.print_json(_calibration_json(calibration))
    else:
        _show_calibration(calibration)
    what = "this" if calibration.found else "the evidence"
    if save:
        hint = f"Wrote {what} to {save}. Pass it as --source, or set YACHT_SIM_SOURCE to its path."
    else:
        hint = f"Add --save FILE to keep {what} for --source."
    output.footnotes([hint])
    if not calibration.found:
        raise typer.Exit(1)


def _calibration_json(calibration: "ys.Calibration") -> dict[str, Any]:
    from yacht_sim.daily.calibration.inputs import data_of
    from yacht_sim.daily.sources.source_file import source_table

    table = source_table(data_of(calibration.evidence))
    return vars(calibration) | {
        "found": calibration.found,
        "source": table if calibration.found else None,
        "evidence": table.get("evidence", []),
    }


def _show_calibration(calibration: "ys.Calibration") -> None:
    from yacht_sim.daily.calibration.calibration import describe_details

    output.heading(calibration.summary)
    output.paragraphs(describe_details(calibration))


def _rejoin_dice(words: list[str]) -> list[str]:
    """Put `DATE=61166 64226` together again, after the shell has split it at the space."""
    items: list[str] = []
    for word in words:
        if items and "=" in items[-1] and word.replace(",", "").isdigit():
            items[-1] += f" {word}"
        else:
            items.append(word)
    return items


def _read_relics(stated: list[str] | None) -> dict[str, str] | str | None:
    """Read the `--relics` options: each is `DATE=2,3,2`, or else together they are one list."""
    if not stated:
        return None
    if not all("=" in item for item in stated):
        return ",".join(stated)
    return dict(item.split("=", 1) for item in stated)
