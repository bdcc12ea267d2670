"""A player's hands and eyes: it finds its bearings in a page, and then plays runs there."""

import datetime as dt
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.files import replacing
from yacht_sim.daily.browser.archive import SAVE_AGAIN, Archive
from yacht_sim.daily.browser.browser import Browser
from yacht_sim.daily.browser.controls import Control
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.scoreboard import GameDiffersError, Scoreboard, ShownPlay
from yacht_sim.daily.browser.tab import LONG_ENOUGH, Tab
from yacht_sim.daily.browser.visit import Bearings, Visit
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules

_WAYS_IN_TRIED = 6
_CONTROLS_TRIED = 6
_PATIENT_PAUSE = 0.06
_NOT_FOUND = {
    "dice": "five dice that can be read and kept",
    "reroll": "a control that rerolls the dice",
    "confirm": "a control that scores the hand",
    "start": "a way on to the next play",
}


class _NotFoundError(SavedGameError):
    pass


class Player:
    def __init__(self, archive: Archive, names: Mapping[str, str], screenshot: Path) -> None:
        self.browser, self._archive = Browser(), archive
        self._names, self._screenshot = names, screenshot
        self._bearings: Bearings | None = None
        self._patient = False
        self._scoreboards: dict[Rules, Scoreboard] = {}

    def play(self, moment: dt.datetime, rules: Rules, keeps: Keeps) -> list[Run]:
        """A whole run; or several, if it was lost before the page showed which relic came last.

        Raises `GameDiffersError` if the game does not go by the rules.
        """
        self._bearings = self._bearings or self._find_bearings(moment)
        try:
            return self._play(moment, rules, keeps)
        except (_NotFoundError, GameDiffersError):
            if self._patient:
                raise
        # Haste may have misread the page. Learn it again from other dice, and wait at every step.
        self._patient, self._scoreboards = True, {}
        self._bearings = self._find_bearings(moment + dt.timedelta(3))
        return self._play(moment, rules, keeps)

    def _play(self, moment: dt.datetime, rules: Rules, keeps: Keeps) -> list[Run]:
        board = self._scoreboards.setdefault(rules, Scoreboard(rules))
        board.begin()

        def choose(rolls: list[Faces], kept: list[Positions]) -> Positions:
            # Once the game has left the rules, the run goes on only to show how.
            runs = board.runs_at(rolls, kept)
            return keeps(runs) if runs else ()

        with self._playing(moment) as visit:
            opening = first = self._read(visit)
            for _ in range(rules.stages * (rules.plays + 2)):
                rolls, kept = self._throw(visit, first, rules.rerolls, choose)
                if len(kept) < rules.rerolls:
                    self._press(visit, "confirm")
                elif visit.bearings.confirm and not visit.bearings.scores_itself:
                    visit.press(visit.bearings.confirm)  # or else `go_on` finds what stands for it
                more = visit.go_on(partial(board.ends_with, rolls, kept))
                board.add(ShownPlay(rolls, kept, visit.numbers))
                if not more and board.underway and not board.fits_other_rules:
                    raise self._not_found("start", visit.tab.picture())
                # After the end, the only way on may be to play again.
                if not more or ((first := self._read(visit)) == opening and not board.underway):
                    break
            return board.finish(lambda: self._keep(visit.tab.picture()))

    def opening(self, moment: dt.datetime) -> tuple[Faces, ...]:
        """Ten dice, by which to tell whether two moments fall in one of the game's days."""
        with self._playing(moment) as visit:
            first = self._read(visit)
            return self._throw(visit, first, 2, lambda _, kept: POSITIONS if kept else ())[0]

    def _throw(
        self,
        visit: Visit,
        first: Faces,
        rerolls: int,
        choose: Callable[[list[Faces], list[Positions]], Positions],
    ) -> tuple[tuple[Faces, ...], tuple[Positions, ...]]:
        rolls, kept = [first], list[Positions]()
        while len(kept) < rerolls and len(keep := choose(rolls, kept)) < 5:
            kept.append(keep)
            if not visit.hold(keep):
                raise self._not_found("dice", visit.tab.picture())
            self._press(visit, "reroll")
            fleeting = visit.bearings.scores_itself and len(kept) == rerolls
            visit.tab.settle(visit.bearings.rests_after if fleeting else LONG_ENOUGH)
            thrown = tuple(position for position in POSITIONS if position not in keep)
            faces = dict(zip(thrown, self._read(visit, thrown), strict=True))
            rolls.append(tuple(faces.get(at, face) for at, face in enumerate(rolls[-1], 1)))
        return tuple(rolls), tuple(kept)

    def _read(self, visit: Visit, positions: Positions = POSITIONS) -> Faces:
        for _ in range(2):
            if faces := visit.tray.read(visit.tab, positions):
                return faces
            visit.tab.settle(0, pause=0.2)  # a face's picture may still be on its way
        raise self._not_found("dice", visit.tab.picture())

    def _press(self, visit: Visit, role: str) -> None:
        if not visit.press(getattr(visit.bearings, role)):
            raise self._not_found(role, visit.tab.picture())

    @contextmanager
    def _visiting(self, bearings: Bearings, moment: dt.datetime) -> Iterator[Visit]:
        tab = Tab(self.browser, self._archive, bearings.url, moment, self._names)
        tab.least_pause = _PATIENT_PAUSE * self._patient
        yield Visit(tab, bearings)
        tab.close()  # after a failure, it goes with the browser

    @contextmanager
    def _playing(self, moment: dt.datetime, bearings: Bearings | None = None) -> Iterator[Visit]:
        """A visit at the first roll of a run."""
        if not (bearings := bearings or self._bearings):
            bearings = self._bearings = self._find_bearings(moment)
        with self._visiting(bearings, moment) as visit:
            if not visit.go_on():
                raise self._not_found("start", visit.tab.picture())
            yield visit

    def _find_bearings(self, moment: dt.datetime) -> Bearings:
        """On the days after `moment`, which also shows whether the game goes by the clock."""
        later = [moment + dt.timedelta(days) for days in (1, 2, 3)]
        bearings, opening = self._find_way_in(later[0])
        # Two thrown dice can land as they lay, so a second round of tries keeps others.
        rerolls = [partial(Visit.rerolls_by, keep=keep) for keep in ((1, 2, 3), (3, 4, 5))]
        openings = {
            opening,
            self._find("reroll", rerolls, bearings, later[1]),
            self._find("confirm", [Visit.confirms_by], bearings, later[2]),
        }
        if len(openings) == 1:
            raise SavedGameError(
                "it deals the same dice whatever the clock says, so it cannot show any given day. "
                "Type a run in place of it, and calibrate on that."
            )
        return bearings

    def _find_way_in(self, moment: dt.datetime) -> tuple[Bearings, Faces]:
        """To a game that deals the same dice twice, and not to a practice mode beside it."""
        astray, pictures, varied, lacking = list[Control](), list[bytes](), False, False
        for url in islice(cycle(self._archive.pages), _WAYS_IN_TRIED):
            bearings = Bearings(url, astray=astray)
            with self._visiting(bearings, moment) as visit:
                if not (opening := visit.go_on() and visit.tray.glance(visit.tab)):
                    lacking = lacking if pictures else visit.tab.lacks_scripts
                    pictures.append(visit.tab.picture())
                    astray += visit.pressed
                    continue
            with self._playing(moment, bearings) as again:
                if again.tray.glance(again.tab) == opening:
                    return bearings, opening
            varied = True
            astray += 4 * again.pressed[-1:]
        if varied:
            raise SavedGameError(
                "it deals other dice each time that it is opened, so no day can be planned. If "
                "the daily game has a button of its own, name it, as --control start=TEXT"
            )
        if lacking:
            raise SavedGameError(f"the game's scripts are not all in it. {SAVE_AGAIN}")
        raise self._not_found("dice", pictures[0])

    def _find(
        self,
        role: str,
        trials: Sequence[Callable[[Visit, Control], bool]],
        bearings: Bearings,
        moment: dt.datetime,
    ) -> Faces:
        """Try the likeliest controls, each in a fresh visit. Returns that day's first roll."""
        for works, number in product(trials, range(_CONTROLS_TRIED)):
            with self._playing(moment, bearings) as visit:
                opening, untried = self._read(visit), visit.likeliest(role)[number:]
                if untried and works(visit, untried[0]):
                    return opening
        with self._playing(moment, bearings) as visit:
            raise self._not_found(role, visit.tab.picture())

    def _keep(self, picture: bytes) -> Path:
        with replacing(self._screenshot) as draft:
            draft.write_bytes(picture)
        return self._screenshot

    def _not_found(self, role: str, picture: bytes) -> SavedGameError:
        tried = f" by the name {self._names[role]!r}" if role in self._names else ""
        start = ", and any button that leads to them with start=TEXT" * (role == "dice")
        return _NotFoundError(
            f"yacht_sim could not find {_NOT_FOUND[role]}{tried}. The page looked like "
            f"{self._keep(picture)}. Name that once, by its text or a CSS selector, as "
            f"'today --control {role}=SELECTOR'{start}."
        )
