"""A game in progress: dealt here or followed from the real one, and saved after every move."""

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
from yacht_sim.base.names import fold
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.wording import joined
from yacht_sim.coach.advice import Advice, advise_state
from yacht_sim.daily.evidence.observed_run import to_observed_run
from yacht_sim.daily.loading import SOURCE_VARIABLE, SourceLike, load_source
from yacht_sim.daily.recipes.day import Day
from yacht_sim.daily.sources.plan import Plan, next_step
from yacht_sim.daily.sources.reading import source_that_dealt
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.dice import DiceLike, read_faces
from yacht_sim.game.engine import Awaits, Run, deal, expect, new_run, retrace, run_html, run_title
from yacht_sim.game.moves import keep_typed, roll_typed, take_typed
from yacht_sim.game.record import MAX_SEED, Record, on_built_in_dice, read_record
from yacht_sim.game.rules import preset_of
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.default_objective import choose_objective, default_objective
from yacht_sim.strategy.objectives import read_objective

if TYPE_CHECKING:
    from yacht_sim.coach.live_calibration import LiveCalibration

_NO_FILE = "python.py:source"  # stands in a record for a source that was given as an object
_OTHER_READINGS = (
    "If the stage went on, the game fits use_all_plays; if no relic came, relics.slots; and if "
    "another did, relics.multipliers."
)


class Game:
    """A run played one move at a time. `play` starts or resumes one."""

    def __init__(
        self,
        record: Record,
        day: Day | None,
        path: Path | None,
        notes: Iterable[str] = (),
        foresee: Callable[[Run], Plan | None] | None = None,
        lookout: "LiveCalibration | None" = None,
    ) -> None:
        self._record, self._day, self._path = record, day, path
        self._notes, self._lookout = list(notes), lookout
        self._notes += [lookout.clues.warning] if lookout and lookout.clues.warning else []
        self._foresee = lookout.plan if lookout else foresee
        self._foreseen_from: Run | None = None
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
        return [*self._notes, *(self._lookout.typos if self._lookout else ())]

    @property
    def plan(self) -> Plan | None:
        """With foresight, the best plan from here, once the dice to come are known.

        When following, asking for it calibrates on any new dice, which can take some seconds.
        """
        # Kept until the next move, so that `accept` takes the very step that was shown.
        if self._foresee and self._foreseen_from is not self.run:
            self._plan = self._foresee(self.run)
            self._foreseen_from = self.run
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
        expect(self.run, Awaits.DECISION)
        typed = faces if isinstance(faces, str) else joined(read_faces(faces), "")
        self._move_to(keep_typed(self.run, typed))

    def confirm(self) -> None:
        """Score the dice as they are, and end the play."""
        self._move_to(self.run.confirm())

    def roll(self, dice: DiceLike) -> None:
        """Say what the real game rolled: all five dice, or just those thrown."""
        expect(self.run, Awaits.DICE)
        self._move_to(roll_typed(self.run, read_faces(dice)))

    def take(self, relic: int | str) -> None:
        """Say which relic the real game gave."""
        try:
            self._move_to(take_typed(self.run, str(relic)))
        except MisfitError as error:
            raise MisfitError(f"{error} {_OTHER_READINGS}") from None

    def undo(self) -> None:
        """Take back the last thing that the player entered."""
        moves = [point for point, _ in retrace(self.run) if self._dealt(point) is point]
        if not moves:
            raise YachtError("there is nothing to undo yet. Make a move first.")
        self._move_to(moves[-1])

    def hint(self, objective: str | None = None) -> Advice:
        """Rank the keeps with no foresight, for the game's own objective unless you name one."""
        state, name = self.run.state, self._record.objective if objective is None else objective
        return advise_state(self.run.rolls[-1], state, choose_objective(name, state.rules))

    def _dealt(self, run: Run) -> Run:
        """`run` taken on to the next point at which the player must enter something."""
        if self._day is not None:
            return deal(run, self._day)
        if run.awaits is Awaits.RELIC:
            offer = run.rules.relics.chances(run.situation.relics)
            return run.take(*offer) if len(offer) == 1 else run
        return run

    def _move_to(self, run: Run) -> None:
        run, record = self._dealt(run), self._record
        if self._path:
            saved = self._saved(self._path)
            if saved:  # one that was typed by hand may name no objective yet
                objective = saved.objective or record.objective
                saved = replace(saved, source=record.source, objective=objective)
            if saved and saved != record:
                raise YachtError(
                    f"{self._path} has been changed by another game or by hand, so this move is "
                    "not saved. Resume from that file, or name another."
                )
            record = saved or record  # with any comments added since
            if not saved or run != saved.run:
                # The file holds just this game, so even an undo needs no backup.
                write_text(self._path, str(replace(record, run=run)))
        self._record = replace(record, run=run)

    def _saved(self, path: Path) -> Record | None:
        has_one = path.exists() and path.stat().st_size
        return read_record(path, usual=self.run.rules) if has_one else None

    def __repr__(self) -> str:
        return repr(self.run)

    def _repr_html_(self) -> str:
        return run_html(self.run, run_title(self.run, on_built_in_dice(self._record)))


@contextmanager
def searching_in_background(game: Game) -> Iterator[None]:
    """In this block `game.plan` waits for no search. Leaving it abandons one that is under way."""
    if lookout := game._lookout:
        lookout.in_background = True
    try:
        yield
    finally:
        if lookout:
            lookout.stop()


def look_again(game: Game) -> None:
    """Let `game.plan` use a search that has ended since it was last asked for."""
    if game._lookout and game._lookout.has_news:
        game._foreseen_from = None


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
        date: As `2026-12-25`, `yesterday` or a `datetime.date`; none is today.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        source: Where the dice come from, as for `load_source`.
        seed: A number, or `"random"`, to play on in place of a date.
        follow: Whether you will enter the real game's rolls and relics yourself.
        record: A file in which the run is saved after every move. If it exists, it is resumed.
        tz: The time zone in which today is reckoned, as `Asia/Seoul` or `UTC+9`; none is the local
            one.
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
    dealing = source is not None and not (follow and foresight)
    if (seed is not None) + follow + dealing > 1 or (seed is not None and date):
        raise YachtError("a game's dice come from one of: a seed, a date and source, or follow.")
    if page is not None and not foresight:
        raise YachtError("a page serves only to calibrate while following. Add foresight.")
    objective = None if objective is None else read_objective(objective).name
    path = None if record is None else check_writable(record)
    day = None if date is None else to_date(date, tz)
    known = functools.cache(lambda: load_source(source).for_player(tz, playing_now=date is None))
    if path and path.exists() and path.stat().st_size:
        usual = known().rules if foresight or source is not None else None
        start = read_record(path, rules, usual)
        helping = foresight and start.seed is None and start.source is None
        _check_same_game(start, path, day, seed, follow, None if helping else source)
        if objective and start.objective and objective != start.objective:
            start = replace(start, objective=objective)
            write_text(path, str(start))
    elif seed is not None:
        start = Record(new_run(load_rules(rules)), seed=read_game_seed(seed))
    else:
        asked = known().choose_rules(rules) if foresight or not follow else rules
        dealer = None if follow else _source_name(source)
        start = Record(new_run(load_rules(asked)), to_date(day, tz), source=dealer)
    start = replace(start, objective=objective or start.objective or _usual_objective(start.run))
    if start.seed is None and start.source is None:
        lookout = _lookout(start, known(), page, tz) if foresight else None
        return Game(start, None, path, lookout=lookout)
    named_again = start.source == _source_name(source)
    dealt = known() if named_again else source_that_dealt(start)
    assert dealt
    try:
        days = dealt.explore_run(to_observed_run(start))
    except YachtError as error:
        if isinstance(error, SavedGameError) or not (start.run.plays or start.run.rolls):
            raise
        raise YachtError(
            f"{record} was played on other dice than its source now gives. Restore that source, "
            "or remove the record's source line to type the dice yourself."
        ) from None
    notes = dealt.caveats(days) if start.date else []
    foresee = functools.partial(dealt.explore_plan, days) if foresight else None
    return Game(start, days[0], path, notes, foresee)


def _usual_objective(run: Run) -> str | None:
    with suppress(YachtError):  # rules that are too large to solve can still be played, unadvised
        return default_objective(run.rules).name
    return None


def _lookout(
    record: Record, known: Source, page: PathLike | Iterable[PathLike] | None, tz: str | None
) -> "LiveCalibration":
    # Imported here, as only this needs the calibration's kernels.
    from yacht_sim.coach.live_calibration import LiveCalibration
    from yacht_sim.daily.seed_search.page import read_page

    return LiveCalibration(
        to_date(record.date, tz), None if known.is_built_in else known, read_page(page)
    )


def record_name(
    date: DateLike, rules: RulesLike, seed: int | None, follow: bool, tz: str | None
) -> str:
    """Where a game is saved unless the player says, so that the same command resumes it."""
    dice = str(to_date(date, tz)) if seed is None else f"seed-{seed}"
    parts = [dice, preset_of(load_rules(rules)) or "custom", *["follow"] * follow]
    return f"yacht-run-{'-'.join(part for part in parts if part != 'guide')}.txt"


def read_game_seed(seed: Count) -> int:
    if fold(seed) == "random":
        return int.from_bytes(os.urandom(4))
    return whole(seed, "the seed, unless it is 'random',", 0, MAX_SEED)


def _source_name(source: SourceLike) -> str:
    name = source or os.environ.get(SOURCE_VARIABLE) or "default"
    if not isinstance(name, str | os.PathLike):
        return _NO_FILE
    return "default" if fold(name) == "default" else str(to_path(name).resolve())


def _check_same_game(
    saved: Record,
    path: Path,
    date: dt.date | None,
    seed: Count | None,
    follow: bool,
    source: SourceLike,
) -> None:
    same_seed = seed is None or (
        saved.seed is not None and (fold(seed) == "random" or read_game_seed(seed) == saved.seed)
    )
    same_source = source is None or _source_name(source) == saved.source
    dealt = saved.seed is not None or saved.source is not None
    if not (same_seed and same_source) or date not in (None, saved.date) or (follow and dealt):
        raise YachtError(
            f"{path} holds a game on other dice. Resume it with no other options, or name a new "
            "record file."
        )
