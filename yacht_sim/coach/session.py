"""A game in progress: dealt here or followed from the real one, and saved after every move.

A dealt game gets its dice from a `Day`, the dealer that a source of dice gives for one date. In a
followed game the player types what the real game rolled. With foresight, a game also has a plan:
the best keeps given the dice to come, which a followed game must first work out from those typed.
"""

import datetime as dt
import functools
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from yacht_sim.base.dates import DateLike, to_date
from yacht_sim.base.errors import MisfitError, SavedGameError, YachtError
from yacht_sim.base.files import PathLike, check_writable, to_path, write_text
from yacht_sim.base.names import normalize_name
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.wording import join_items
from yacht_sim.coach.advice import Advice, advise_state
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.loading import SourceLike, default_source_name, load_source
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.plan import Plan, has_begun, next_step
from yacht_sim.daily.sources.reading import source_that_dealt
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.engine import (
    Awaits,
    Run,
    check_awaits,
    deal,
    new_run,
    retrace,
    run_html,
    run_title,
)
from yacht_sim.game.moves import apply_typed_keep, apply_typed_relic, apply_typed_roll
from yacht_sim.game.record import MAX_SEED, Record, on_built_in_dice, read_record
from yacht_sim.game.rules import preset_of
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.default_objective import choose_objective, default_objective
from yacht_sim.strategy.objectives import read_objective

if TYPE_CHECKING:
    from yacht_sim.coach.live_calibration import LiveCalibration

# A record names its source. One that was given as a Python object gets this name, which looks like
# code, so that resuming the record asks for the source again.
_PYTHON_OBJECT = "python.py:source"
_RULES_THAT_MAY_FIT = (
    "If the game really went otherwise, it has other rules: see use_all_plays (the stage goes "
    "on), relics.slots (no relic comes) and relics.multipliers in docs/rules.md."
)


class Game:
    """A run played one move at a time. `play` starts or resumes one."""

    def __init__(
        self,
        record: Record,
        day: Day | None,
        path: Path | None,
        notes: Iterable[str] = (),
        make_plan: Callable[[Run], Plan | None] | None = None,
        live_calibration: "LiveCalibration | None" = None,
    ) -> None:
        self._record = record
        self._day = day  # deals the dice; None if the player types them
        self._path = path
        self._notes = list(notes)
        self._make_plan = make_plan  # None without foresight
        self._live_calibration = live_calibration
        self._planned_from: Run | None = None
        self._plan: Plan | None = None
        self._move_to(record.run)

    @property
    def record(self) -> Record:
        """The run so far with its date and the origin of its dice, to save or review."""
        return self._record

    @property
    def run(self) -> Run:
        """The run so far. Each move replaces it, so one that you hold never changes."""
        return self._record.run

    @property
    def awaits(self) -> str:
        """`dice`, `decision`, `relic` or `nothing`."""
        return self.run.awaits.name.lower()

    @property
    def notes(self) -> list[str]:
        """What to bear in mind about where the dice come from."""
        typos = self._live_calibration.typos if self._live_calibration else ()
        return [*self._notes, *typos]

    @property
    def plan(self) -> Plan | None:
        """With foresight, the best plan from here, once the dice to come are known.

        When following, asking for it calibrates on any new dice, which can take some seconds.
        """
        # Kept until the next move, so that `accept` takes the very step that was shown.
        if self._make_plan and self._planned_from is not self.run:
            self._plan = self._make_plan(self.run)
            self._planned_from = self.run
        return self._plan

    @property
    def foreseen(self) -> Run | None:
        """The run after the plan's next step, be that a roll, a keep or a relic, if it is known."""
        return next_step(self.plan) if self.plan else None

    def accept(self) -> None:
        """Take the step that `foreseen` shows."""
        if self.foreseen is None:
            raise YachtError("the next step is not known. Enter it yourself.")
        self._move_to(self.foreseen)

    def keep(self, faces: DiceLike) -> None:
        """Keep these faces, or the places marked as in `6--66`, and throw the rest."""
        check_awaits(self.run, Awaits.DECISION)
        typed = faces if isinstance(faces, str) else join_items(read_faces(faces), "")
        self._move_to(apply_typed_keep(self.run, typed))

    def confirm(self) -> None:
        """Score the dice as they are, and end the play."""
        self._move_to(self.run.confirm())

    def roll(self, dice: DiceLike) -> None:
        """Say what the real game rolled: all five dice, or just those thrown."""
        check_awaits(self.run, Awaits.DICE)
        self._move_to(apply_typed_roll(self.run, read_faces(dice)))

    def take(self, relic: int | str) -> None:
        """Say which relic the real game gave."""
        try:
            self._move_to(apply_typed_relic(self.run, str(relic)))
        except MisfitError as error:
            raise MisfitError(f"{error} {_RULES_THAT_MAY_FIT}") from None

    def undo(self) -> None:
        """Take back the last thing that the player entered."""
        # The player entered something at just those points where there was nothing to deal.
        moves = [point for point, _ in retrace(self.run) if self._deal(point) is point]
        if not moves:
            raise YachtError("there is nothing to undo yet. Make a move first.")
        self._move_to(moves[-1])

    def hint(self, objective: str | None = None) -> Advice:
        """Rank the keeps with no foresight, for the game's own objective unless you name one."""
        state = self.run.state
        name = self._record.objective if objective is None else objective
        return advise_state(self.run.rolls[-1], state, choose_objective(name, state.rules))

    def _deal(self, run: Run) -> Run:
        """Deal any dice and relics, until the player has to enter something."""
        if self._day is not None:
            return deal(run, self._day)
        if run.awaits is Awaits.RELIC:
            offer = run.rules.relics.chances(run.situation.relics)
            return run.take(*offer) if len(offer) == 1 else run
        return run

    def _move_to(self, run: Run) -> None:
        run = self._deal(run)
        if self._path:
            self._record = self._save(self._path, run)
        else:
            self._record = replace(self._record, run=run)

    def _save(self, path: Path, run: Run) -> Record:
        """Write the record with `run` in it, keeping any comments that the player has added."""
        record = self._record
        if _has_content(path):
            saved = read_record(path, usual=run.rules)
            # A record that was typed by hand may not name an objective yet.
            objective = saved.objective or record.objective
            saved = replace(saved, source=record.source, objective=objective)
            if saved != record:
                raise YachtError(
                    f"{path} has been changed by another game or by hand, so this move is not "
                    "saved. Resume from that file, or name another."
                )
            if saved.run == run:
                return saved
            record = saved
        record = replace(record, run=run)
        write_text(path, str(record))  # the file holds only this game, so an undo needs no backup
        return record

    def __repr__(self) -> str:
        return repr(self.run)

    def _repr_html_(self) -> str:
        return run_html(self.run, run_title(self.run, on_built_in_dice(self._record)))


@contextmanager
def searching_in_background(game: Game) -> Iterator[None]:
    """Within this, `game.plan` does not wait for a seed search. Leaving it stops the search."""
    if live_calibration := game._live_calibration:
        live_calibration.in_background = True
    try:
        yield
    finally:
        if live_calibration:
            live_calibration.stop()


def use_finished_search(game: Game) -> None:
    """Let `game.plan` use a search that has ended since it was last asked for."""
    if game._live_calibration and game._live_calibration.has_news:
        game._planned_from = None


def play(
    date: DateLike = None,
    rules: RulesLike = None,
    source: SourceLike = None,
    *,
    seed: Count | None = None,
    follow: bool = False,
    record: PathLike | None = None,
    tz: str | None = None,
    foresight: bool = False,
    page: PathLike | Iterable[PathLike] | None = None,
    objective: str | None = None,
) -> Game:
    """Start a game, or resume one. Its dice come from a date, a seed, or the real game.

    Args:
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; today by default.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        source: Where the dice come from, as for `load_source`.
        seed: A number, or `"random"`, to play on in place of a date.
        follow: Whether you will enter the real game's rolls and relics yourself.
        record: A file in which the run is saved after every move. If it exists, it is resumed.
        tz: Your time zone, as `Asia/Seoul` or `UTC+9`; by default the local one. It decides which
            date is today, and which of the game's days a date means.
        foresight: Whether the game has a `plan`. When following, that comes from calibrating on the
            run as it goes, helped by any `source` and `page`.
        page: The game's page as you saved it, which is searched for salts and constants.
        objective: What hints and a review go by. It is written into the record. By default it is
            the one that the record already names, or else as for `advise`.

    Returns:
        A `Game`, with `keep`, `confirm`, `hint` and `undo`.

    >>> import yacht_sim as ys
    >>> game = ys.play("2026-12-25")
    >>> game.confirm()
    >>> game.run.total
    6
    """
    source_deals = source is not None and not (follow and foresight)
    ways_of_dealing = [seed is not None, follow, source_deals]
    if ways_of_dealing.count(True) > 1 or (seed is not None and date):
        raise YachtError("a game's dice come from one of: a seed, a date and source, or follow.")
    if page is not None and not foresight:
        raise YachtError("a page serves only to calibrate while following. Add foresight.")
    objective = None if objective is None else read_objective(objective).name
    path = None if record is None else check_writable(record)
    given_date = None if date is None else to_date(date, tz)

    @functools.cache
    def get_source() -> Source:
        """Load the source on demand, so that a bad default one fails only games that use it."""
        return load_source(source).for_player(tz)

    if path and _has_content(path):
        source_rules = get_source().explore_rules() if foresight or source is not None else None
        start = read_record(path, rules, source_rules)
        source_only_helps = foresight and _is_followed(start)
        _check_same_game(
            start, path, given_date, seed, follow, None if source_only_helps else source
        )
        if objective and start.objective and objective != start.objective:
            start = replace(start, objective=objective)
            write_text(path, str(start))
    elif seed is not None:
        start = Record(new_run(load_rules(rules)), seed=read_game_seed(seed))
    else:
        if foresight or not follow:
            rules = get_source().explore_rules(rules)
        elif rules is None:
            with suppress(YachtError):  # The real game's rules are used if they are known already.
                rules = get_source().rules
        source_name = None if follow else _source_name(source)
        start = Record(new_run(load_rules(rules)), to_date(given_date, tz), source=source_name)
    objective = objective or start.objective or _default_objective_name(start.run)
    start = replace(start, objective=objective)

    if _is_followed(start):
        if foresight:
            return _follow_with_foresight(start, path, get_source(), page, tz)
        return Game(start, None, path)
    dealer = get_source() if start.source == _source_name(source) else source_that_dealt(start)
    assert dealer
    return _deal_game(start, path, dealer, foresight)


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _is_followed(record: Record) -> bool:
    """Whether the record's dice are typed by the player from the real game."""
    return record.seed is None and record.source is None


def _deal_game(start: Record, path: Path | None, source: Source, foresight: bool) -> Game:
    try:
        days = source.explore_run(to_observed_run(start))
    except SavedGameError:
        raise
    except YachtError:
        if not has_begun(start.run):
            raise
        raise YachtError(
            f"{path} was played on other dice than its source now gives. Restore that source, "
            "or remove the record's source line to type the dice yourself."
        ) from None
    notes = [*source.caveats(days), *source.assess(days).hours_notes] if start.date else []
    make_plan = functools.partial(source.explore_plan, days) if foresight else None
    return Game(start, days[0], path, notes, make_plan)


def _follow_with_foresight(
    start: Record,
    path: Path | None,
    source: Source,
    page: PathLike | Iterable[PathLike] | None,
    tz: str | None,
) -> Game:
    # Imported here, as only this kind of game needs the seed search's kernels.
    from yacht_sim.coach.live_calibration import LiveCalibration
    from yacht_sim.daily.seed_search.page import read_page

    clues = read_page(page)
    known = None if source.is_built_in else source  # the built-in dice say nothing of the site's
    calibration = LiveCalibration(to_date(start.date, tz), known, clues)
    notes = [clues.warning] if clues.warning else []
    return Game(start, None, path, notes, calibration.plan, calibration)


def _default_objective_name(run: Run) -> str | None:
    with suppress(YachtError):  # rules that are too large to solve can still be played, unadvised
        return default_objective(run.rules).name
    return None


def record_name(
    date: DateLike, rules: RulesLike, seed: int | None, follow: bool, tz: str | None
) -> str:
    """Return the default file for a game. The same command gets the same file, to resume."""
    dice = str(to_date(date, tz)) if seed is None else f"seed-{seed}"
    parts = ["yacht-run", dice]
    preset = preset_of(load_rules(rules)) or "custom"
    if preset != "guide":
        parts.append(preset)
    if follow:
        parts.append("follow")
    return f"{'-'.join(parts)}.txt"


def read_game_seed(seed: Count) -> int:
    if normalize_name(seed) == "random":
        return int.from_bytes(os.urandom(4))
    return to_whole_number(seed, "the seed, unless it is 'random',", 0, MAX_SEED)


def _source_name(source: SourceLike) -> str:
    name = source or default_source_name() or "default"
    if not isinstance(name, str | os.PathLike):
        return _PYTHON_OBJECT
    return "default" if normalize_name(name) == "default" else str(to_path(name).resolve())


def _check_same_game(
    saved: Record,
    path: Path,
    date: dt.date | None,
    seed: Count | None,
    follow: bool,
    source: SourceLike,
) -> None:
    """Refuse to resume a record with options that ask for other dice than it has."""
    if seed is None:
        same_seed = True
    else:
        same_seed = saved.seed is not None and (
            normalize_name(seed) == "random" or read_game_seed(seed) == saved.seed
        )
    same_source = source is None or _source_name(source) == saved.source
    same_date = date is None or date == saved.date
    can_follow = not follow or _is_followed(saved)
    if not (same_seed and same_source and same_date and can_follow):
        raise YachtError(
            f"{path} holds a game on other dice. Resume it with no other options, or name a new "
            "record file."
        )
