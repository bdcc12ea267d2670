"""Dice sources from files and to files."""

import datetime as dt
import os
import re
from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from typing import Any, TypeAlias

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import PathLike, read_typed, write_text
from yacht_sim.base.names import choose, fold, settings
from yacht_sim.base.numbers import listed, share, whole
from yacht_sim.base.toml import check_format, parse_toml
from yacht_sim.base.wording import joined
from yacht_sim.daily.draws import RELIC_SOURCES, Draws
from yacht_sim.daily.hashes import MASK
from yacht_sim.daily.recipe import Recipe, check_tweak, checked
from yacht_sim.daily.source import DEFAULT_SOURCE, Known, Source
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.engine import thrown_dice
from yacht_sim.game.record import Record, parse_record
from yacht_sim.game.relics import read_relics

SourceLike: TypeAlias = Source | Record | PathLike | None

FORMAT = 1
SOURCE_VARIABLE = "YACHT_SIM_SOURCE"

_SEEDED_RELICS = "+123456789"  # stored records depend on it
_IS_TOML = re.compile(r"^\s*(\[\s*[A-Za-z]|[A-Za-z][\w .-]*=)", re.MULTILINE)
_SHORT_ITEMS = re.compile(r'\[\n((?: +[\d"-]+,\n)+)\]')
_IS_RECORD = re.compile(r"^[^#\n]*[A-Za-z]", re.MULTILINE)


def load_source(source: SourceLike = None) -> Source:
    """A source from a TOML file, a file of dice or a run record.

    None means the file that `YACHT_SIM_SOURCE` names, or else the default recipe, which
    `"default"` always means.
    """
    if source is None:
        with located(SOURCE_VARIABLE):
            return load_source(os.environ.get(SOURCE_VARIABLE) or "default")
    if isinstance(source, Source):
        return source
    if isinstance(source, Record):
        return _from_record(source)
    if isinstance(source, str) and fold(source) == "default":
        return DEFAULT_SOURCE
    text = read_typed(source)
    with located(source):
        if _IS_TOML.search(text):
            return _from_table(parse_toml(text))
        if _IS_RECORD.search(text):
            return _from_record(parse_record(text, near=source))
        return recorded_dice(re.sub(r"#.*", "", text))


def recorded_dice(dice: DiceLike, relics: Iterable[int] | str = ()) -> Source:
    """A source of the dice that a player saw thrown, in order, and any relics."""
    known = _check_recorded(Known(read_faces(dice), read_relics(relics)))
    return Source(None, Draws(relics="unknown"), {None: known})


def dealt_source(record: Record) -> Source | None:
    """The source that dealt a record's dice; none if the player typed them."""
    if record.seed is not None:
        return Source(Recipe(None, add=record.seed), Draws(relic_seed=_SEEDED_RELICS))
    return None if record.source is None else load_source(record.source)


def save_source(source: SourceLike, path: PathLike) -> None:
    """Write a TOML file that `load_source` and `--source` read."""
    import tomli_w

    text = tomli_w.dumps(source_table(load_source(source)))
    write_text(path, "# A yacht_sim dice source.\n" + _SHORT_ITEMS.sub(_on_one_line, text))


def _on_one_line(array: re.Match[str]) -> str:
    return f"[{joined(array[1].split()).rstrip(',')}]"


def source_table(source: Source) -> dict[str, Any]:
    table: dict[str, Any] = {"format": FORMAT}
    if source._recipe:
        table["recipe"] = _unusual(source._recipe, ("date", "hash", "generator", "face"))
    table["draws"] = _unusual(source._draws, ("kept_dice_draw", "relics"))
    for date, known in source._days.items():
        day: dict[str, Any] = {"dice": joined(known.dice, ""), "relics": list(known.relics)}
        day = {key: value for key, value in day.items() if value}
        if recipe := known.recipe:
            day |= {"generator": recipe.generator, "face": recipe.face, "seed": recipe.add}
        table.setdefault("days", {})[str(date or "any")] = day
    if source.coincidence is not None:
        table["calibration"] = {
            "dates": [str(date) for date in source.calibrated_on],
            "coincidence": source.coincidence,
            "assumed": list(source.assumed),
        }
    return table


def _unusual(part: Recipe | Draws, always: tuple[str, ...]) -> dict[str, Any]:
    usual = asdict(type(part)())
    return {k: v for k, v in asdict(part).items() if k in always or v != usual[k]}


def _from_record(record: Record) -> Source:
    source = recorded_dice(thrown_dice(record.run), record.run.relics)
    return replace(source, _days={record.date: source._days[None]})


def _from_table(table: dict[str, Any]) -> Source:
    table = settings(table, ("format", "recipe", "draws", "days", "calibration"), "section")
    check_format(table.get("format", FORMAT), FORMAT)
    recipe = None
    if "recipe" in table:
        recipe = checked(Recipe(**settings(table["recipe"], _names(Recipe), "recipe setting")))
    if not isinstance(table.get("days", {}), dict):
        raise YachtError("days must hold one table for each date, such as [days.2026-12-25].")
    days: dict[dt.date | None, Known] = {}
    for name, facts in table.get("days", {}).items():
        with located(f"days.{name}"):
            date = None if fold(name) == "any" else to_date(name)
            if date in days:
                raise YachtError("that date is given twice. Keep one.")
            days[date] = _read_day(facts)
    recipes = [r for r in (recipe, *(known.recipe for known in days.values())) if r]
    if not recipes and not any(known.dice for known in days.values()):
        raise YachtError("it has no dice. Add a [recipe], or dice under [days.2026-12-25].")
    source = Source(recipe, _read_draws(table.get("draws", {}), recipes), days)
    if "calibration" not in table:
        return source
    found = settings(table["calibration"], ("dates", "coincidence", "assumed"), "calibration key")
    assumed = found.get("assumed", [])
    return replace(
        source,
        calibrated_on=tuple(map(to_date, listed(found.get("dates", []), "dates"))),
        coincidence=share(found.get("coincidence"), "coincidence"),
        assumed=tuple(map(str, assumed if isinstance(assumed, list) else [assumed])),
    )


def _read_day(table: object) -> Known:
    day = settings(table, ("dice", "relics", "generator", "face", "seed"), "day setting")
    known = Known(read_faces(day.pop("dice", "")), read_relics(day.pop("relics", ())))
    if not day:
        return _check_recorded(known) if known.dice else known
    if known.dice:
        raise YachtError("give a day its dice or its seed, not both.")
    seed = whole(day.pop("seed", None), "seed", 0, MASK)
    return replace(known, recipe=checked(Recipe(None, add=seed, **day)))


def _read_draws(table: object, recipes: list[Recipe]) -> Draws:
    given = settings(table, _names(Draws), "draws setting")
    kept = choose(given.get("kept_dice_draw", False), ("true", "false"), "kept_dice_draw")
    relics = given.get("relics", "own-stream" if recipes else "unknown")
    draws = Draws(
        kept == "true",
        choose(relics, RELIC_SOURCES, "relic source"),
        str(given.get("relic_seed", "")),
        read_relics(given.get("relic_order", ()), "relic_order"),
    )
    if (draws.relics == "fixed-order") != bool(draws.relic_order):
        raise YachtError(
            'relics = "fixed-order" and relic_order go together. Give both or neither.'
        )
    if draws.relic_seed and not (recipes and draws.relics == "own-stream"):
        raise YachtError('relic_seed needs a recipe and relics = "own-stream". Remove it.')
    for recipe in recipes:
        if draws.relic_seed:
            check_tweak(recipe, draws.relic_seed, "relic_seed")
        if draws.per_relic and recipe.each_play:
            raise YachtError("relics cannot come from a dice stream that is seeded each play.")
    return draws


def _check_recorded(known: Known) -> Known:
    if len(known.dice) < 5:
        raise YachtError(f"recorded dice must hold at least the first five, not {len(known.dice)}.")
    return known


def _names(part: type[Recipe | Draws]) -> list[str]:
    return [field.name for field in fields(part)]
