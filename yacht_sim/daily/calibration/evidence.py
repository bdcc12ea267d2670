"""What a player saw on each date, and whether a recipe would have dealt it."""

import datetime as dt
import functools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import is_file
from yacht_sim.daily.day import Day, open_day
from yacht_sim.daily.draws import Draws, play_width
from yacht_sim.daily.recipe import Recipe
from yacht_sim.daily.source import Known, Source
from yacht_sim.game.dice import DiceLike, Faces, read_faces
from yacht_sim.game.engine import Awaits, Run, play_run, retrace, thrown_dice
from yacht_sim.game.record import Record, RecordLike, load_record
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules

Evidence: TypeAlias = Mapping[Any, DiceLike] | Iterable[RecordLike] | RecordLike
StatedRelics: TypeAlias = Mapping[Any, Iterable[int] | str] | Iterable[int] | str | None
Layout: TypeAlias = tuple[tuple[int, int], ...]  # (position in the stream, face)

MAX_DICE = 5000

# The ways in which a run can use the stream, as far as its dice can show.
USES = tuple(
    Draws(kept_dice_draw, relics)
    for relics in ("own-stream", "dice-stream")
    for kept_dice_draw in (False, True)
)


@dataclass(frozen=True)
class Sighting:
    """One date's dice in the order thrown. Without a record, every die was rerolled."""

    date: dt.date
    rules: Rules
    dice: Faces
    relics: tuple[int, ...] = ()
    recorded: Run | None = None

    def layout(self, draws: Draws, reseeded: bool = False) -> Layout:
        """Where the dice lay in the stream, if the game uses it in this way."""
        if self.recorded is None and not draws.per_relic:
            return tuple(enumerate(self.dice))
        points = [point for point in self._points if point.awaits is Awaits.DICE]
        places = [place for point in points for place in draws.next_throw(point, reseeded)]
        places += range(places[-1] + 1, places[-1] + 1 + len(self.dice))
        return tuple(zip(places, self.dice, strict=False))

    def relic_positions(self, draws: Draws) -> list[int]:
        points = [point for point in self._points if point.awaits is Awaits.RELIC]
        return [draws.play_start(point, reseeded=False) for point in points]

    def uses_that_fit(self, recipe: Recipe) -> list[Draws]:
        reseeded, width = bool(recipe.each_play), play_width(self.rules)
        layouts = self._layouts[reseeded]
        length = 1 + max(layout[-1][0] for layout in layouts.values())
        faces = recipe.faces(recipe.values(self.date, length, width)).tolist()
        return [
            draws
            for draws, layout in layouts.items()
            if all(faces[place] == face for place, face in layout)
        ]

    @property
    def distinct_layouts(self) -> set[Layout]:
        return set(self._layouts[False].values())

    @functools.cached_property
    def _layouts(self) -> dict[bool, dict[Draws, Layout]]:
        return {
            reseeded: {d: self.layout(d, reseeded) for d in USES if not (reseeded and d.per_relic)}
            for reseeded in (False, True)
        }

    @functools.cached_property
    def _points(self) -> list[Run]:
        run = self.recorded
        if run is None:
            known = Known(self.dice + (1,) * 4, self.relics)  # padded to finish the last roll
            day = Day(self.date, self.rules, known, Draws(relics="unknown"))
            run = play_run(lambda state: (), day, self.rules)
        return [point for point, _ in retrace(run)]


def read_evidence(seen: Evidence, rules: RulesLike, relics: StatedRelics) -> list[Sighting]:
    """One sighting a date, the one with most dice first."""
    if isinstance(seen, Mapping):
        sightings = [_typed(date, dice, rules) for date, dice in seen.items()]
    else:
        alone = isinstance(seen, str | os.PathLike) or not isinstance(seen, Iterable)
        sightings = [_read(item, rules) for item in ([seen] if alone else seen)]  # type: ignore[union-attr]
    if not sightings:
        raise YachtError("no dice were given. Give DATE=DICE, as 2026-12-25=61166, or a record.")
    by_date: dict[dt.date, Sighting] = {}
    for sighting in sightings:
        if by_date.setdefault(sighting.date, sighting) != sighting:
            raise YachtError(f"{sighting.date} is given twice. Keep the one with more dice.")
        if not 1 <= len(sighting.dice) <= MAX_DICE:
            raise YachtError(f"{sighting.date} needs 1 to {MAX_DICE:,} dice; twenty are plenty.")
    if relics is not None and not isinstance(relics, Mapping):
        if len(by_date) > 1:
            raise YachtError("with several dates, say whose relics these are: DATE=2,3,2.")
        relics = {sightings[0].date: relics}
    for name, stated in (relics or {}).items():
        by_date[to_date(name)] = _with_relics(by_date, to_date(name), read_relics(stated))
    return sorted(by_date.values(), key=lambda sighting: -len(sighting.dice))


def _with_relics(
    by_date: dict[dt.date, Sighting], date: dt.date, relics: tuple[int, ...]
) -> Sighting:
    if date not in by_date:
        raise YachtError(f"relics are given for {date}, but no dice. Add that day's dice.")
    sighting = by_date[date]
    if any(ours != theirs for ours, theirs in zip(relics, sighting.relics, strict=False)):
        raise YachtError(f"the relics given for {date} differ from its record. Correct one.")
    open_day(date, sighting.rules, Source(Recipe()), relics)  # refuses ones the rules cannot deal
    return replace(sighting, relics=max(relics, sighting.relics, key=len))


def _read(item: Any, rules: RulesLike) -> Sighting:
    if isinstance(item, tuple) and len(item) == 2:
        return _typed(*item, rules)
    if isinstance(item, str) and "\n" not in item and not is_file(item):
        date, equals, dice = item.partition("=")
        if equals:
            return _typed(date, dice, rules)
        if item.replace(" ", "").isdigit():
            raise YachtError(f"say which day {item} was seen on, as today={item.replace(' ', '')}.")
    return _recorded(load_record(item, rules))


def _typed(date: Any, dice: DiceLike, rules: RulesLike) -> Sighting:
    day, rules = to_date(date), load_rules(rules)
    with located(day):
        return Sighting(day, rules, tuple(read_faces(dice)))


def _recorded(record: Record) -> Sighting:
    if record.seed is not None or record.source is not None:
        raise YachtError(
            "that record's dice were dealt by yacht_sim, so they say nothing of the site. "
            "Use one that you typed, or one from 'play --follow'."
        )
    if record.date is None:
        raise YachtError("the record has no date. Add a first line such as: date: 2026-12-25")
    return Sighting(
        record.date, record.run.rules, thrown_dice(record.run), record.run.relics, record.run
    )
