"""A source as the tables of its TOML file, and back. Format 1 is migrated as it is read."""

import datetime as dt
from dataclasses import replace
from typing import Any

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.names import choose, fold, settings
from yacht_sim.base.numbers import listed, share
from yacht_sim.base.toml import check_format, to_toml
from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.observed_run import ANY_DATE, ObservedRun, to_observed_run
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.hypothesis_table import draws_table, read_hypothesis
from yacht_sim.daily.recipes.layout import Address, play_width
from yacht_sim.daily.recipes.recipe_table import RECIPE_KEYS, read_recipe, recipe_table
from yacht_sim.daily.sources.source import Knowledge, check_relics
from yacht_sim.game.dice import Faces, read_faces
from yacht_sim.game.record import parse_record, written_plays
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import PRESETS, Rules, preset_of
from yacht_sim.game.rules_file import load_rules

FORMAT = 2

_SECTIONS = ("format", "guess", "rules", "recipe", "draws", "days", "calibration", "evidence")
_NO_EVIDENCE = (
    "this source was saved without its evidence, so other recipes may fit. Calibrate on a record, "
    "and save onto it"
)


def source_toml(source: Knowledge) -> str:
    return f"# A yacht_sim dice source.\n{to_toml(source_table(source))}"


def source_table(source: Knowledge) -> dict[str, Any]:
    table: dict[str, Any] = {"format": FORMAT} | ({"guess": True} if source.guess else {})
    if source.rules:
        table["rules"] = _rules_entry(source.rules)
    leaders = {hypothesis.date: hypothesis for hypothesis in reversed(source.hypotheses)}
    shared = leaders.get(None) or next(iter(source.hypotheses), None)
    if shared:
        table |= {"recipe": _draw_source_table(shared)} if shared.date is None else {}
        table["draws"] = draws_table(shared)
    for date in sorted({*filter(None, leaders), *source.relics}):
        day = _draw_source_table(leaders[date]) if date in leaders else {}
        if date in leaders and draws_table(leaders[date]) != table["draws"]:
            day["draws"] = draws_table(leaders[date])
        day |= {"relics": list(source.relics[date])} if date in source.relics else {}
        table.setdefault("days", {})[_date_name(date)] = day
    if source.coincidence is not None:
        table["calibration"] = {
            "dates": [str(date) for date in source.calibrated_on],
            "coincidence": source.coincidence,
            "assumed": list(source.assumed),
        }
    evidence = [_evidence_table(run, source.rules) for run in source.evidence if not run.implied]
    rivals = [
        _rival_table(t, leaders[t.date]) for t in source.hypotheses if t is not leaders[t.date]
    ]
    return table | {key: v for key, v in (("evidence", evidence), ("rivals", rivals)) if v}


def read_source(table: dict[str, Any]) -> Knowledge:
    table = settings(table, (*_SECTIONS, "rivals"), "section")
    check_format(table.get("format", FORMAT), FORMAT)
    rules = _read_rules(table["rules"]) if "rules" in table else None
    days, draws = _read_days(table.get("days", {})), table.get("draws", {})
    has_recipe = "recipe" in table or any(day.keys() - {"dice", "relics"} for day in days.values())
    usual = "own-stream" if has_recipe else "unknown"
    hypotheses = []
    if "recipe" in table:
        hypotheses.append(read_hypothesis(read_recipe(table["recipe"]), draws, usual))
    relics = {}
    for date, day in days.items():
        with located(f"days.{_date_name(date)}"):
            relics[date] = read_relics(day.pop("relics", ()))
            hypotheses += _read_day(date, day, day.pop("draws", draws), usual)
    leaders = {hypothesis.date: hypothesis for hypothesis in hypotheses}
    for number, rival in enumerate(listed(table.get("rivals", []), "rivals"), 1):
        with located(f"rival {number}"):
            hypotheses.append(_read_rival(rival, leaders))
    evidence = []
    for number, entry in enumerate(listed(table.get("evidence", []), "evidence"), 1):
        with located(f"evidence {number}"):
            evidence.append(_read_evidence(entry, rules))
    if not hypotheses and not evidence:
        raise YachtError("it has no dice. Add a [recipe], or dice under [days.2026-12-25].")
    source = Knowledge(
        hypotheses=tuple(hypotheses),
        evidence=tuple(evidence),
        relics={date: some for date, some in relics.items() if some},
        rules=rules,
        guess=choose(table.get("guess", False), ("true", "false"), "guess") == "true",
    )
    return _calibrated(source, table["calibration"]) if "calibration" in table else source


def enough_to_plan_on(dice: Faces) -> Faces:
    if len(dice) < 5:
        raise YachtError(f"recorded dice must hold at least the first five, not {len(dice)}.")
    return dice


def bare_hypothesis(dice: Faces, like: Hypothesis, date: dt.date) -> Hypothesis:
    """Dice in the order thrown, as one stream that is otherwise used as `like` has it."""
    draw_source = ObservedFaces(
        {Address((), draw): face for draw, face in enumerate(enough_to_plan_on(dice))}
    )
    return replace(like, draw_source=draw_source, layout=like.layout.as_one_stream(), date=date)


def _draw_source_table(hypothesis: Hypothesis) -> dict[str, Any]:
    if hypothesis.recipe:
        return recipe_table(hypothesis.recipe)
    if dice := hypothesis.draw_source.dice_seen():
        return {"dice": joined(dice, "")}
    raise YachtError("a source file never runs code, so a function cannot be saved in one.")


def _rival_table(rival: Hypothesis, leader: Hypothesis) -> dict[str, Any]:
    """Only what differs from the first theory of its date."""
    table: dict[str, Any] = {"day": _date_name(rival.date)} if rival.date else {}
    if rival.draw_source != leader.draw_source:
        table["recipe"] = _draw_source_table(rival)
    if draws_table(rival) != draws_table(leader):
        table["draws"] = draws_table(rival)
    return table


def _read_rival(table: object, leaders: dict[dt.date | None, Hypothesis]) -> Hypothesis:
    given = settings(table, ("day", "recipe", "draws"), "rival setting")
    date = _read_date(given["day"]) if "day" in given else None
    if date not in leaders:
        raise YachtError("there is no recipe for it to rival. Remove it, or calibrate again.")
    draw_source = read_recipe(given["recipe"]) if "recipe" in given else leaders[date].draw_source
    draws = given.get("draws", draws_table(leaders[date]))
    return replace(read_hypothesis(draw_source, draws, "unknown"), date=date)


def _read_days(table: object) -> dict[dt.date, dict[str, Any]]:
    if not isinstance(table, dict):
        raise YachtError("days must hold one table for each date, such as [days.2026-12-25].")
    days = {}
    for name, facts in table.items():
        with located(f"days.{name}"):
            if _read_date(name) in days:
                raise YachtError("that date is given twice. Keep one.")
            keys = ("dice", "relics", "draws", *RECIPE_KEYS)
            days[_read_date(name)] = settings(facts, keys, "day setting")
    return days


def _read_day(date: dt.date, day: dict[str, Any], draws: object, usual: str) -> list[Hypothesis]:
    dice = read_faces(day.pop("dice", ""))
    if dice and day:
        raise YachtError("give a day its dice or its seed, not both.")
    if dice:
        given = {k: v for k, v in _plain_table(draws).items() if fold(k) != fold("relic_seed")}
        return [bare_hypothesis(dice, read_hypothesis(ObservedFaces({}), given, usual), date)]
    if day and not day.keys() & {"seed", "date"}:
        raise YachtError("a day's generator needs its seed. Add one, as: seed = 12345")
    return [replace(read_hypothesis(read_recipe(day), draws, usual), date=date)] if day else []


def _plain_table(table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise YachtError(f"expected a table of draws setting = value, not {table!r}.")
    return table


def _evidence_table(observed: ObservedRun, rules: Rules | None) -> dict[str, Any]:
    table: dict[str, Any] = {"date": _date_name(observed.date)}
    if observed.rules != load_rules(rules):
        table["rules"] = _rules_entry(observed.rules)
    if observed.run is None:
        table["dice"] = joined(observed.dice, "")
    else:
        table["plays"] = written_plays(observed.run)
    if observed.relics != (observed.run.relics if observed.run else ()):
        table["relics"] = list(observed.relics)
    return table


def _read_evidence(table: object, usual: Rules | None) -> ObservedRun:
    given = settings(table, ("date", "rules", "dice", "plays", "relics"), "evidence setting")
    if "date" not in given or ("dice" in given) == ("plays" in given):
        raise YachtError("it needs a date, and either dice or plays. Add what is missing.")
    date = _read_date(given["date"])
    rules = _read_rules(given["rules"]) if "rules" in given else load_rules(usual)
    if "dice" in given:
        observed = ObservedRun(date, rules, tuple(read_faces(given["dice"])))
    else:
        text = joined(listed(given["plays"], "plays"), "\n")
        record = replace(parse_record(text or "rules: guide", usual=rules), lines=())
        observed = to_observed_run(record, date)
    relics = read_relics(given.get("relics", observed.relics))
    check_relics(rules, relics)
    return replace(observed, relics=relics)


def _calibrated(source: Knowledge, table: object) -> Knowledge:
    found = settings(table, ("dates", "coincidence", "assumed"), "calibration key")
    assumed = found.get("assumed", [])
    source = replace(
        source,
        calibrated_on=tuple(map(to_date, listed(found.get("dates", []), "dates"))),
        coincidence=share(found.get("coincidence"), "coincidence"),
        assumed=tuple(map(str, assumed if isinstance(assumed, list) else [assumed])),
    )
    return _migrated(source)


def _migrated(source: Knowledge) -> Knowledge:
    """Format 1 kept a calibration's dates but no dice, so each date's first play stands in.

    Nor did it try whether a game that reseeds takes its relics from the dice.
    """
    rules, implied = source.rules_for(None), []
    first = {hypothesis.date: hypothesis for hypothesis in reversed(source.hypotheses)}
    for date in sorted(set(source.calibrated_on) - {run.date for run in source.evidence}):
        if hypothesis := first.get(date) or first.get(None):
            dice = hypothesis.draw_source.roll(
                date, hypothesis.layout.streams(rules, 1, play_width(rules))
            )
            implied.append(ObservedRun(date, rules, tuple(filter(None, dice)), implied=True))
    if not source.evidence:
        layouts = (hypothesis.layout for hypothesis in source.hypotheses)
        untried = any(layout.key_size and layout.relics == "unknown" for layout in layouts)
        source = replace(source, doubt=_NO_EVIDENCE, relics_may_vary=untried)
    return replace(source, evidence=(*source.evidence, *implied))


def _rules_entry(rules: Rules) -> object:
    return preset_of(rules) or rules.to_dict()


def _read_rules(entry: Any) -> Rules:
    with located("rules"):
        return load_rules(entry if isinstance(entry, dict) else choose(entry, PRESETS, "preset"))


def _date_name(date: dt.date) -> str:
    return "any" if date == ANY_DATE else str(date)


def _read_date(name: Any) -> dt.date:
    return ANY_DATE if fold(name) == "any" else to_date(name)
