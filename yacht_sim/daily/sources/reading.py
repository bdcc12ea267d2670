"""From a file, a record or a function to a source. None of them can start a browser."""

import datetime as dt
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from yacht_sim.base.errors import YachtError, located
from yacht_sim.base.files import PathLike, is_file, read_typed, real_path
from yacht_sim.base.har import is_har
from yacht_sim.base.names import fold
from yacht_sim.base.toml import parse_toml
from yacht_sim.daily.evidence.observed_run import ANY_DATE, to_observed_run
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.functions import Function, load_generator, names_code
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.hypothesis_table import read_hypothesis
from yacht_sim.daily.recipes.layout import ONE_STREAM, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.recipe_table import tweaked
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.sources.source import DEFAULT_SOURCE, Knowledge, Source
from yacht_sim.daily.sources.source_file import bare_hypothesis, enough_to_plan_on, read_source
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.pasting import pasted_lines
from yacht_sim.game.record import Record, has_words, parse_record
from yacht_sim.game.relics import read_relics

IS_TOML = re.compile(r"^\s*(\[+\s*[A-Za-z]|[A-Za-z][\w .-]*=)", re.MULTILINE)

_SEEDED_RELICS = "+123456789"  # stored records depend on it


def read_knowledge(source: Source | Record | PathLike | Callable[[dt.date], Any]) -> Knowledge:
    if isinstance(source, Knowledge):
        return source
    if isinstance(source, Record):
        return _from_record(source)
    if isinstance(source, Source):
        raise YachtError("a Source cannot be made by hand. Use load_source or calibrate.")
    if callable(source) or names_code(source):
        return _from_function(load_generator(source))
    if isinstance(source, str) and fold(source) == "default":
        return DEFAULT_SOURCE
    text = read_typed(source)
    with located(source):
        if IS_TOML.search(text):
            return _from_toml(text, source)
        if not any(line.content for line in pasted_lines(text)):
            raise YachtError(
                "the file is empty, or all comments. A source is a saved game, a calibration, a "
                "run record or a list of dice: save it again, or name another file."
            )
        if has_words(text):
            return _from_record(parse_record(text, near=source))
        return read_knowledge(recorded_dice(text))


def recorded_dice(dice: DiceLike, relics: Iterable[int] | str = ()) -> Source:
    """Make a source of the dice that a player saw.

    Args:
        dice: Five or more faces, in the order thrown.
        relics: The first relics that you saw, in order.

    Returns:
        A `Source` for any date.

    >>> import yacht_sim as ys
    >>> ys.plan_day(source=ys.recorded_dice("61166 64226")).horizon.stage
    2
    """
    like, seen = Hypothesis(ObservedFaces({}), Layout(relics="unknown")), read_relics(relics)
    hypothesis = bare_hypothesis(read_faces(dice), like, ANY_DATE)
    return Knowledge(hypotheses=(hypothesis,), relics={ANY_DATE: seen} if seen else {})


def dealt_source(record: Record) -> Knowledge | None:
    """The source that dealt a record's dice; none if the player typed them."""
    if record.seed is not None:
        recipe = Recipe(None, number=record.seed)
        return Knowledge(
            hypotheses=(Hypothesis(recipe, Layout(), tweaked(recipe, _SEEDED_RELICS, "")),)
        )
    if names_code(record.source) or is_har(record.source):
        raise YachtError(
            f"the record's dice came from {record.source}, and a record never runs code or a saved "
            "game. If you trust it, name it as the source again, with --source."
        )
    return None if record.source is None else read_knowledge(record.source)


def _from_toml(text: str, path: PathLike) -> Knowledge:
    source = read_source(parse_toml(text))
    return replace(source, runs_by_file={real_path(path): source.evidence})


def _from_record(record: Record) -> Knowledge:
    observed = to_observed_run(record, record.date or ANY_DATE)
    enough_to_plan_on(observed.dice)
    return Knowledge(evidence=(observed,), rules=record.run.rules)


def _from_function(function: Function) -> Knowledge:
    if stated := function.settings:
        with located(function.name):
            hypothesis = read_hypothesis(function, stated, "unknown")
        if hypothesis.relic_recipe:
            warnings.warn(
                f"{function.name} gives no draws for the relics' own stream, so the relics are not "
                "known. Give those that you saw with --relics.",
                stacklevel=5,
            )
            hypothesis = Hypothesis(function, replace(hypothesis.layout, relics="unknown"))
        return Knowledge(hypotheses=(hypothesis,))
    # It says nothing of keeps or relics, so a record may still choose among these.
    plain = Hypothesis(function, Layout(), relic_odds=RelicOdds())
    return Knowledge(hypotheses=tuple(replace(plain, layout=x) for x in ONE_STREAM))


def saved_source(path: PathLike) -> Knowledge | None:
    """The source in a TOML file that may not exist, or may hold something else."""
    with suppress(YachtError):
        if is_file(path) and IS_TOML.search(text := read_typed(path)):
            return _from_toml(text, path)
    return None
