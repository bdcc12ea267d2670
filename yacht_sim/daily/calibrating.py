"""The public `calibrate`, which takes typed dice, records, sources or a saved game.

To calibrate is to guess the game's random generator from dice that were seen. The answer is a
recipe: the steps from a date to its dice. It is returned in a source, the object that gives a
date's dice to the rest of the package. A saved game is a copy of the game's page in a HAR file.
"""

from collections.abc import Iterable
from typing import Any

from yacht_sim.base.dates import DateLike
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, check_writable
from yacht_sim.base.har import is_har
from yacht_sim.base.numbers import Count
from yacht_sim.base.pool import count_workers
from yacht_sim.daily.calibration.calibration import (
    Calibration,
    add_to_or_replace,
    calibrate_evidence,
)
from yacht_sim.daily.calibration.from_saved_game import calibrate_saved_game
from yacht_sim.daily.calibration.inputs import EvidenceLike, as_items, read_inputs
from yacht_sim.daily.calibration.merging import StatedRelics, merge_evidence
from yacht_sim.daily.loading import load_source
from yacht_sim.daily.seed_search.page import page_paths, read_page
from yacht_sim.daily.seed_search.search import CATALOGUE, EVERYTHING
from yacht_sim.daily.sources.mixed_source import make_source
from yacht_sim.daily.sources.reading import read_existing_source
from yacht_sim.daily.sources.saved_game import SavedGame
from yacht_sim.daily.sources.source import Source
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.rules_file import RulesLike


def calibrate(
    seen: EvidenceLike,
    rules: RulesLike = None,
    *,
    relics: StatedRelics = None,
    search: bool = True,
    workers: Count | None = None,
    page: PathLike | Iterable[PathLike] | None = None,
    tz: str | None = None,
    drop: DateLike | Iterable[DateLike] = None,
) -> Calibration:
    """Work out how the game turns a date into dice, from dice that you saw.

    Args:
        seen: `{date: dice}`, or any of `"DATE=DICE"`, run records and sources, which are pooled.
            A saved game among them is played on the dates that best single out its recipe.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        relics: Relics seen beside bare dice: a list, or `{date: list}`.
        search: Whether to try unusual recipes and every 32-bit seed, after the common recipes.
            A search that finds nothing can then take minutes.
        workers: How many threads to use; one a core by default. It never changes the result.
        page: The game's page as you saved it, which is searched for salts and constants.
        tz: Your time zone, in which a saved game is played; by default the local one.
        drop: A date, or several, whose runs are taken out of the sources given. If some of a
            date's runs contradict the recipe, only those runs are taken out.

    Returns:
        A `Calibration`. Look at its `status`, and plan on its `source` or `save` it.

    >>> import yacht_sim as ys
    >>> ys.calibrate({"2026-12-25": "61166 64226 66624 54632"}).status
    'every-date'
    """
    threads = count_workers(workers)
    depth = EVERYTHING if search else CATALOGUE
    dates_to_drop = [] if drop is None else as_items(drop)
    items = [load_source(item) if is_har(item) else item for item in as_items(seen)]
    # A saved game holds no evidence yet. It has to be played for some.
    games = [item for item in items if isinstance(item, SavedGame)]
    others = [item for item in items if item not in games]
    if not games:
        evidence = merge_evidence(*read_inputs(others, rules), relics, dates_to_drop)
        return calibrate_evidence(evidence, read_page(page), depth, threads)
    if len(games) > 1:
        raise YachtError("one saved game is enough. Give the latest.")
    game = games[0].for_player(tz)
    if rules is None:
        rules = next(
            (item.rules for item in others if isinstance(item, Source) and item.rules), None
        )
    inputs = read_inputs(others, game.explore_rules(rules))
    clues = read_page([*page_paths(page), game.game.path])
    return calibrate_saved_game(game, inputs, clues, depth, threads, relics, dates_to_drop)


def calibrate_and_save(path: PathLike, seen: EvidenceLike, **options: Any) -> Calibration:
    """Calibrate on `seen` together with any source at `path`, and save the result there.

    Unlike `calibrate(seen).save(path)`, this gives the file's runs to the full search, and returns
    the combined result. `options` are those of `calibrate`.
    """
    old = read_existing_source(check_writable(path))

    def calibrate_with(data: SourceData | None) -> Calibration:
        earlier = [make_source(data)] if data else []
        return calibrate([*as_items(seen), *earlier], **options)

    if old is None or options.get("drop"):
        calibration = calibrate_with(old)
    else:
        calibration = add_to_or_replace(old, calibrate_with)
    calibration.save(path)
    return calibration
