"""Calibration on whatever a user has: dice, records, sources, or a saved game to ask."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from yacht_sim.base.dates import DateLike
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.har import is_har
from yacht_sim.base.numbers import Count
from yacht_sim.base.pool import count_workers
from yacht_sim.daily.calibration.calibrate import Calibration, calibrated
from yacht_sim.daily.calibration.gathering import Evidence, StatedRelics, gathered, items_of
from yacht_sim.daily.loading import load_knowledge
from yacht_sim.daily.seed_search.page import page_paths, read_page
from yacht_sim.daily.seed_search.search import CATALOGUE, EVERYTHING
from yacht_sim.daily.sources.source import Knowledge
from yacht_sim.game.record import Record
from yacht_sim.game.rules_file import RulesLike, load_rules


def calibrate(
    seen: Evidence,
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
            A saved game among them is played on the dates that tell its recipe from any rival.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        relics: Relics seen beside bare dice: a list, or `{date: list}`.
        search: Whether to go on past the plain recipes. Finding nothing can then take minutes.
        workers: How many threads to use; one a core by default. It never changes the result.
        page: The game's page as you saved it, which is searched for salts and constants.
        tz: The time zone at whose noon a saved game is played; none is the local one.
        drop: A date, or several, whose runs are taken out of the sources given. Of a date's
            several runs, just those at fault are taken, if any is.

    Returns:
        A `Calibration`. Look at its `status`, and plan on its `source` or `save` it.

    >>> import yacht_sim as ys
    >>> ys.calibrate({"2026-12-25": "61166 64226 66624 54632"}).status
    'every-date'
    """
    items, threads = items_of(seen), count_workers(workers)
    games: list[Any] = [load_knowledge(item) for item in items if _is_a_game(item)]
    items = [item for item in items if not _is_a_game(item)]
    dates = [] if drop is None else items_of(cast(Any, drop))
    if not games:
        given = gathered(items, rules, relics, dates)
        return calibrated(given, read_page(page), EVERYTHING if search else CATALOGUE, threads)
    if len(games) > 1:
        raise YachtError("one saved game is enough. Give the latest.")

    from yacht_sim.daily.calibration.questioning import question

    game = games[0].seen_from(tz, present=False)
    usual = (item.rules for item in items if isinstance(item, Knowledge) and item.rules)
    asked = load_rules(next(usual, None) if rules is None else rules)
    clues = read_page([*page_paths(page), game.game.path])
    found: list[Calibration] = []

    def source_of(runs: Sequence[Record]) -> Knowledge | None:
        earlier = [one.evidence for one in found[-1:]]
        given = gathered([*runs, *items, *earlier], asked, relics, () if found else dates)
        depth = EVERYTHING if search and not found else CATALOGUE
        found.append(calibrated(given, clues, depth, threads, strict=True))
        return load_knowledge(found[-1].source) if found[-1].status == "every-date" else None

    question(game, asked, source_of)
    return found[-1]


def _is_a_game(item: object) -> bool:
    return is_har(item) or (isinstance(item, Knowledge) and item.slow)
