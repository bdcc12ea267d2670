"""Convert between a source's data and the tables of its TOML file.

The file stores hypotheses of how the game deals, and the runs that are evidence for them. The
likeliest hypothesis is written as two tables: `recipe` says how a date becomes random numbers, and
`draws` says which number becomes which die or relic. `days` holds what applies to one date only.

`docs/dice-sources.md` describes it. Format 2 added `rules`, `evidence` and `rivals`, and format 3
`clock`, so the same code reads all. `rivals` is the file's word for the alternative hypotheses.
"""

import datetime as dt
from dataclasses import replace
from typing import Any

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.names import match_keys, match_name, normalize_name
from yacht_sim.base.numbers import to_list, to_probability
from yacht_sim.base.toml import check_format_version, to_toml
from yacht_sim.base.wording import join_items
from yacht_sim.daily.evidence.check import first_by_date
from yacht_sim.daily.evidence.observed_run import (
    ObservedRun,
    dice_to_observed_run,
    to_observed_run,
)
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.hypothesis_table import draws_table, read_hypothesis
from yacht_sim.daily.recipes.layout import Address
from yacht_sim.daily.recipes.recipe_table import RECIPE_KEYS, read_recipe, recipe_table
from yacht_sim.daily.sources.known_relics import check_relics
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.dice import Faces, read_faces
from yacht_sim.game.record import parse_record, write_play_lines
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import PRESETS, Rules, preset_of
from yacht_sim.game.rules_file import load_rules

FORMAT = 3
_FORMAT_WITHOUT_A_CLOCK = 2
_SECTIONS = (
    "format",
    "guess",
    "rules",
    "clock",
    "recipe",
    "draws",
    "days",
    "calibration",
    "evidence",
    "rivals",
)
_EVERY_DATE = "any"  # written in place of a date, as in [days.any]


def source_toml(data: SourceData) -> str:
    return f"# A yacht_sim dice source.\n{to_toml(source_table(data))}"


def source_table(data: SourceData) -> dict[str, Any]:
    # A file claims no later format than it needs, so that earlier versions can open it.
    table: dict[str, Any] = {"format": FORMAT if data.clock else _FORMAT_WITHOUT_A_CLOCK}
    if data.built_in:
        table["guess"] = True
    if data.rules:
        table["rules"] = _write_rules(data.rules)
    if data.clock:
        table["clock"] = data.clock.to_dict()
    table |= _write_likeliest(data)
    if data.coincidence is not None:
        table["calibration"] = {
            "dates": [str(date) for date in data.calibrated_on],
            "coincidence": data.coincidence,
            "assumed": list(data.assumed),
        }
    if data.runs:
        table["evidence"] = [_write_run(run, data.rules) for run in data.runs]
    alternatives = _write_alternatives(data.hypotheses, every_date=None)
    alternatives += _write_alternatives(data.dice_lists, every_date=_EVERY_DATE)
    if alternatives:
        table["rivals"] = alternatives
    return table


def _write_likeliest(data: SourceData) -> dict[str, Any]:
    """Return the `recipe`, `draws` and `days` tables, for each date's likeliest hypothesis."""
    tables: dict[str, Any] = {}
    by_date = first_by_date(data.hypotheses)
    general = by_date.pop(None, None)
    by_date |= first_by_date(data.dice_lists)
    if general:
        tables["recipe"] = _write_draw_source(general)
    if main := general or next(iter(by_date.values()), None):
        tables["draws"] = draws_table(main)
    for date in sorted(by_date.keys() | data.relics.keys(), key=lambda date: date or dt.date.min):
        day: dict[str, Any] = {}
        if hypothesis := by_date.get(date):
            day = _write_draw_source(hypothesis)
            if draws_table(hypothesis) != tables["draws"]:
                day["draws"] = draws_table(hypothesis)
        if date in data.relics:
            day["relics"] = list(data.relics[date])
        tables.setdefault("days", {})[_write_date(date)] = day
    return tables


def _write_alternatives(
    hypotheses: tuple[Hypothesis, ...], every_date: str | None
) -> list[dict[str, Any]]:
    """Return a table for each alternative, with only what differs from its date's likeliest.

    An alternative that has no date gets `every_date` as its `day`, if that is given.
    """
    likeliest_by_date = first_by_date(hypotheses)
    tables = []
    for hypothesis in hypotheses:
        likeliest = likeliest_by_date[hypothesis.date]
        if hypothesis is likeliest:
            continue
        table: dict[str, Any] = {}
        if day := hypothesis.date or every_date:
            table["day"] = str(day)
        if hypothesis.draw_source != likeliest.draw_source:
            table["recipe"] = _write_draw_source(hypothesis)
        if draws_table(hypothesis) != draws_table(likeliest):
            table["draws"] = draws_table(hypothesis)
        tables.append(table)
    return tables


def _write_draw_source(hypothesis: Hypothesis) -> dict[str, Any]:
    if hypothesis.recipe:
        return recipe_table(hypothesis.recipe)
    if dice := hypothesis.draw_source.dice_seen():
        return {"dice": join_items(dice, "")}
    raise YachtError("a source file never runs code, so a function cannot be saved in one.")


def _write_run(observed: ObservedRun, usual_rules: Rules | None) -> dict[str, Any]:
    table: dict[str, Any] = {"date": _write_date(observed.known_date)}
    if observed.rules != load_rules(usual_rules):
        table["rules"] = _write_rules(observed.rules)
    if observed.run is None:
        table["dice"] = join_items(observed.dice, "")
    else:
        table["plays"] = write_play_lines(observed.run)
    relics_in_plays = observed.run.relics if observed.run else ()
    if observed.relics != relics_in_plays:
        table["relics"] = list(observed.relics)
    return table


def _write_rules(rules: Rules) -> object:
    return preset_of(rules) or rules.to_dict()


def _write_date(date: dt.date | None) -> str:
    return str(date) if date else _EVERY_DATE


def read_source_table(table: dict[str, Any]) -> SourceData:
    table = match_keys(table, _SECTIONS, "section")
    check_format_version(table.get("format", FORMAT), FORMAT)
    rules = _read_rules(table["rules"]) if "rules" in table else None
    hypotheses, relics = _read_likeliest(table)
    likeliest = first_by_date(hypotheses)
    for number, entry in enumerate(to_list(table.get("rivals", []), "rivals"), 1):
        with prefix_errors(f"rival {number}"):
            hypotheses.append(_read_alternative(entry, likeliest))
    runs = []
    for number, entry in enumerate(to_list(table.get("evidence", []), "evidence"), 1):
        with prefix_errors(f"evidence {number}"):
            runs.append(_read_run(entry, rules))
    if not hypotheses and not runs:
        raise YachtError("it has no dice. Add a [recipe], or dice under [days.2026-12-25].")
    data = SourceData(
        hypotheses=tuple(hypothesis for hypothesis in hypotheses if hypothesis.recipe),
        dice_lists=tuple(hypothesis for hypothesis in hypotheses if not hypothesis.recipe),
        runs=tuple(runs),
        relics=relics,
        rules=rules,
        clock=GameClock.from_dict(table["clock"]) if "clock" in table else None,
        built_in=match_name(table.get("guess", False), ("true", "false"), "guess") == "true",
    )
    if "calibration" in table:
        return _add_calibration(data, table["calibration"])
    return data


def _read_likeliest(
    table: dict[str, Any],
) -> tuple[list[Hypothesis], dict[dt.date | None, tuple[int, ...]]]:
    """Read the `recipe`, `draws` and `days` tables. Return their hypotheses and their relics."""
    days = _read_days(table.get("days", {}))
    draws = table.get("draws", {})
    has_recipe = "recipe" in table or any(day.keys() - {"dice", "relics"} for day in days.values())
    default_relics = "own-stream" if has_recipe else "unknown"
    hypotheses = []
    relics = {}
    for date, day in days.items():
        with prefix_errors(f"days.{_write_date(date)}"):
            if day_relics := read_relics(day.pop("relics", ())):
                relics[date] = day_relics
            day_draws = day.pop("draws", draws)
            if hypothesis := _read_day(date, day, day_draws, default_relics):
                hypotheses.append(hypothesis)
    if "recipe" in table:
        hypotheses.append(read_hypothesis(read_recipe(table["recipe"]), draws, default_relics))
    return hypotheses, relics


def _read_days(table: object) -> dict[dt.date | None, dict[str, Any]]:
    if not isinstance(table, dict):
        raise YachtError("days must hold one table for each date, such as [days.2026-12-25].")
    days = {}
    for name, day in table.items():
        with prefix_errors(f"days.{name}"):
            date = _read_date(name)
            if date in days:
                raise YachtError("that date is given twice. Keep one.")
            days[date] = match_keys(day, ("dice", "relics", "draws", *RECIPE_KEYS), "day setting")
    return days


def _read_day(
    date: dt.date | None, day: dict[str, Any], draws: object, default_relics: str
) -> Hypothesis | None:
    """Read a day's dice or its seed. A day that gives only relics has neither."""
    dice = read_faces(day.get("dice", ""))
    recipe = {key: value for key, value in day.items() if key != "dice"}
    if dice and recipe:
        raise YachtError("give a day its dice or its seed, not both.")
    if dice:
        if not isinstance(draws, dict):
            raise YachtError(f"expected a table of draws setting = value, not {draws!r}.")
        # A relic seed changes a recipe's seed, so it cannot apply to a list of dice.
        draws = {
            key: value
            for key, value in draws.items()
            if normalize_name(key) != normalize_name("relic_seed")
        }
        template = read_hypothesis(ObservedFaces({}), draws, default_relics)
        return make_dice_list(dice, template, date)
    if not recipe:
        return None
    if "seed" not in recipe and "date" not in recipe:
        raise YachtError("a day's generator needs its seed. Add one, as: seed = 12345")
    return replace(read_hypothesis(read_recipe(recipe), draws, default_relics), date=date)


def make_dice_list(dice: Faces, template: Hypothesis, date: dt.date | None) -> Hypothesis:
    """Return a hypothesis that deals `dice` as one stream, and is otherwise like `template`."""
    check_enough_dice(dice)
    faces = ObservedFaces({Address((), draw): face for draw, face in enumerate(dice)})
    return replace(template, draw_source=faces, layout=template.layout.as_one_stream(), date=date)


def check_enough_dice(dice: Faces) -> None:
    if len(dice) < 5:
        raise YachtError(f"recorded dice must hold at least the first five, not {len(dice)}.")


def _read_alternative(
    table: object, likeliest_by_date: dict[dt.date | None, Hypothesis]
) -> Hypothesis:
    given = match_keys(table, ("day", "recipe", "draws"), "rival setting")
    date = _read_date(given.get("day", _EVERY_DATE))
    if date not in likeliest_by_date:
        raise YachtError("there is no recipe for it to rival. Remove it, or calibrate again.")
    likeliest = likeliest_by_date[date]
    draw_source = read_recipe(given["recipe"]) if "recipe" in given else likeliest.draw_source
    draws = given.get("draws", draws_table(likeliest))
    return replace(read_hypothesis(draw_source, draws, "unknown"), date=date)


def _read_run(table: object, usual_rules: Rules | None) -> ObservedRun:
    given = match_keys(table, ("date", "rules", "dice", "plays", "relics"), "evidence setting")
    if "date" not in given or ("dice" in given) == ("plays" in given):
        raise YachtError("it needs a date, and either dice or plays. Add what is missing.")
    date = _read_date(given["date"])
    rules = _read_rules(given["rules"]) if "rules" in given else load_rules(usual_rules)
    if "dice" in given:
        observed = dice_to_observed_run(read_faces(given["dice"]), date, rules)
    else:
        text = join_items(to_list(given["plays"], "plays"), "\n")
        # An empty record is refused, so a run with no plays is read from a lone header.
        record = parse_record(text or "rules: guide", usual=rules)
        # Line numbers within the list of plays would point at the wrong lines of this file.
        observed = to_observed_run(replace(record, lines=(), date=date))
    relics = read_relics(given.get("relics", observed.relics))
    check_relics(rules, relics)
    return replace(observed, relics=relics)


def _add_calibration(data: SourceData, table: object) -> SourceData:
    given = match_keys(table, ("dates", "coincidence", "assumed"), "calibration key")
    dates = tuple(to_date(date) for date in to_list(given.get("dates", []), "dates"))
    coincidence = to_probability(given.get("coincidence"), "coincidence")
    assumed = given.get("assumed", [])
    if not isinstance(assumed, list):
        assumed = [assumed]
    data = replace(data, assumed=tuple(map(str, assumed)))
    if not dates and not data.runs:
        return data  # a calibration that names no dice vouches for nothing
    return replace(data, calibrated_on=dates, coincidence=coincidence)


def _read_rules(entry: Any) -> Rules:
    with prefix_errors("rules"):
        return load_rules(
            entry if isinstance(entry, dict) else match_name(entry, PRESETS, "preset")
        )


def _read_date(name: Any) -> dt.date | None:
    return None if normalize_name(name) == _EVERY_DATE else to_date(name)
