"""Make a source from a file, a run record or a user's function.

A source is the object that gives a date's dice. A file may hold one as TOML, as a run record or as
a bare list of dice, and the kind is told from its text. A saved game is not read here, so nothing
in this module can start a browser.
"""

import datetime as dt
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from yacht_sim.base.errors import YachtError, prefix_errors
from yacht_sim.base.files import PathLike, is_file, read_typed_file, real_path
from yacht_sim.base.har import is_har
from yacht_sim.base.names import normalize_name
from yacht_sim.base.toml import parse_toml
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.recipes.draw_source import ObservedFaces
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.hypothesis_table import read_hypothesis
from yacht_sim.daily.recipes.layout import ONE_STREAM_LAYOUTS, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.recipes.recipe_table import derive_recipe
from yacht_sim.daily.recipes.relic_odds import RelicOdds
from yacht_sim.daily.recipes.user_functions import (
    UserFunction,
    is_code_reference,
    load_user_function,
)
from yacht_sim.daily.sources.mixed_source import make_source
from yacht_sim.daily.sources.observed_dice import ObservedDice
from yacht_sim.daily.sources.recipe_source import BUILT_IN_SOURCE, RecipeSource
from yacht_sim.daily.sources.source import Source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.daily.sources.source_file import (
    check_enough_dice,
    make_dice_list,
    read_source_table,
)
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.pasting import pasted_lines
from yacht_sim.game.record import Record, looks_like_a_record, parse_record
from yacht_sim.game.relics import read_relics

# A line that opens a table or sets a key. Neither a record nor a list of dice has one.
_TOML_LINE = re.compile(r"^\s*(\[+\s*[A-Za-z]|[A-Za-z][\w .-]*=)", re.MULTILINE)
# A game played on a seed draws its relics from the seed plus this. Stored records depend on it.
_RELIC_SEED_OFFSET = "+123456789"


def read_source(source: Source | Record | PathLike | Callable[[dt.date], Any]) -> Source:
    if isinstance(source, Source):
        return source
    if isinstance(source, Record):
        return _from_record(source)
    if callable(source) or is_code_reference(source):
        function = load_user_function(source)
        return _named(_from_function(function), function.name)
    if isinstance(source, str) and normalize_name(source) == "default":
        return BUILT_IN_SOURCE
    return _named(_from_file(source), str(source))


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
    seen = read_relics(relics)
    template = Hypothesis(ObservedFaces({}), Layout(relics="unknown"))
    dice_list = make_dice_list(read_faces(dice), template, date=None)
    return ObservedDice(SourceData(dice_lists=(dice_list,), relics={None: seen} if seen else {}))


def source_that_dealt(record: Record) -> Source | None:
    """Return the source or the seed that a record names; None if the player typed its dice."""
    if record.seed is not None:
        recipe = Recipe(None, number=record.seed)
        relic_recipe = derive_recipe(recipe, _RELIC_SEED_OFFSET, "")
        return RecipeSource(SourceData(hypotheses=(Hypothesis(recipe, Layout(), relic_recipe),)))
    if is_code_reference(record.source) or is_har(record.source):
        raise YachtError(
            f"the record's dice came from {record.source}, and a record never runs code or a saved "
            "game. If you trust it, name it as the source again, with --source."
        )
    return None if record.source is None else read_source(record.source)


def is_source_file(path: Any) -> bool:
    """Whether `path` is a file of TOML, rather than a run record or a list of dice."""
    return is_file(path) and bool(_TOML_LINE.search(read_typed_file(path)))


def read_existing_source(path: PathLike) -> SourceData | None:
    """Return the data in a source file, or None if the file is missing, damaged or not one."""
    try:
        return _parse_source_file(read_typed_file(path), path) if is_source_file(path) else None
    except YachtError:
        return None


def _named(source: Source, name: str) -> Source:
    assert source.data
    return make_source(replace(source.data, name=name))


def _from_file(path: PathLike) -> Source:
    text = read_typed_file(path)
    with prefix_errors(path):
        if _TOML_LINE.search(text):
            return make_source(_parse_source_file(text, path))
        if not any(line.content for line in pasted_lines(text)):
            raise YachtError(
                "the file is empty, or all comments. A source is a saved game, a calibration, a "
                "run record or a list of dice: save it again, or name another file."
            )
        if looks_like_a_record(text):
            return _from_record(parse_record(text, near=path))
        return recorded_dice(text)


def _parse_source_file(text: str, path: PathLike) -> SourceData:
    data = read_source_table(parse_toml(text))
    return replace(data, runs_by_file={real_path(path): data.evidence})


def _from_record(record: Record) -> Source:
    observed = to_observed_run(record)
    check_enough_dice(observed.dice)
    return ObservedDice(SourceData(runs=(observed,), rules=observed.rules))


def _from_function(function: UserFunction) -> Source:
    stated = function.settings
    if not stated:
        # The function says nothing of keeps or relics, so there is a hypothesis for each way of
        # using its draws. A run in progress may then rule some of them out.
        hypotheses = [
            Hypothesis(function, layout, relic_odds=RelicOdds()) for layout in ONE_STREAM_LAYOUTS
        ]
        return RecipeSource(SourceData(hypotheses=tuple(hypotheses)))
    with prefix_errors(function.name):
        hypothesis = read_hypothesis(function, stated, "unknown")
    if hypothesis.relic_recipe:
        warnings.warn(
            f"{function.name} gives no draws for the relics' own stream, so the relics are not "
            "known. Give those that you saw with --relics.",
            stacklevel=4,
        )
        hypothesis = Hypothesis(function, replace(hypothesis.layout, relics="unknown"))
    return RecipeSource(SourceData(hypotheses=(hypothesis,)))
