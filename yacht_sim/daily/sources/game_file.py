"""One saved game's HAR file, with the browser that plays it and the cache that remembers it.

A HAR file is a browser's recording of everything that a page loaded. It lets the game be played
offline, with its clock set to any moment, to find out that moment's dice.
"""

import datetime as dt
import functools
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from yacht_sim.base.errors import prefix_errors
from yacht_sim.base.files import PathLike
from yacht_sim.base.har import read_har
from yacht_sim.base.names import match_keys
from yacht_sim.base.progress import status_line
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.controls import ROLES
from yacht_sim.daily.browser.judge import GameDiffersError
from yacht_sim.daily.browser.keeps import Keeps
from yacht_sim.daily.browser.page_model import PageModel
from yacht_sim.daily.browser.player import Player
from yacht_sim.daily.sources.default_game import read_notes
from yacht_sim.daily.sources.game_cache import GameCache
from yacht_sim.daily.sources.learnt_game import LearntGame, learn_game
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules, same_game


class GameFile:
    """Any number of threads may use one of these at once. They share its browser."""

    def __init__(self, path: PathLike, control_names: Mapping[str, str] | None) -> None:
        self.path = path
        given = read_control_names(control_names)
        har = read_har(path)
        with prefix_errors(path):
            self._archive = Archive(har.responses)
            notes = read_notes(har.notes)
        self.name = notes.describe() if notes else f"the saved game {path}"

        self._cache = GameCache(path)
        remembered = self._cache.load("controls", key=None) or {}
        self._control_names = (notes.controls if notes else {}) | remembered | given
        self._has_new_names = not given.items() <= remembered.items()
        stored = self.load("game")
        self.learnt = LearntGame.from_dict(stored) if stored else None

        self.show: Callable[[str], None] = print  # says what is being played; set by `session`
        self._learning_lock = threading.Lock()
        self._session_lock = threading.Lock()
        self._session_users = 0
        self._session_cleanup = ExitStack()

    @contextmanager
    def session(self) -> Iterator[None]:
        """Play within this. The browser starts only if needed, and ends with the last session."""
        with self._session_lock:
            if self._session_users == 0:
                self._session_cleanup.callback(self.player.close)
                self.show = self._session_cleanup.enter_context(status_line())
            self._session_users += 1
        try:
            yield
        finally:
            with self._session_lock:
                self._session_users -= 1
                if self._session_users == 0:
                    self._session_cleanup.close()

    def explore_game(self) -> LearntGame:
        """Return what holds for every date, learning it first if this game is new."""
        return self.learnt or self._learn(Rules())

    def play(self, moment: dt.datetime, rules: Rules, keeps: Keeps) -> list[Run]:
        """Play one run with the game's clock at `moment`, and return what it could have been.

        If the run shows that the game's rules are not as they were learnt, they are learnt again.
        """
        learnt = self.explore_game()
        try:
            with self.session(), prefix_errors(self.path):
                played = self.player.play(moment, rules, keeps, game_rules=learnt.rules)
        except GameDiffersError as error:
            if error.game_rules and not _are_rules_of(learnt, error.game_rules):
                self._learn(error.game_rules)
            raise
        if learnt.rules is None and played.possible_runs[0].won:
            self._learn(rules)  # The user's rules fit where ours did not.
        with self._learning_lock:
            if self.learnt and _are_rules_of(self.learnt, rules):
                self.learnt = replace(self.learnt, unchecked=self.learnt.unchecked - played.checks)
            self._save_what_is_learnt()
        return played.possible_runs

    def load(self, name: str, key: object = None) -> Any:
        """Read from the cache. Other names for the controls may lead to another game altogether."""
        return self._cache.load(name, [self._control_names, key])

    def save(self, name: str, data: object, key: object = None) -> None:
        self._cache.save(name, [self._control_names, key], data)

    def _learn(self, first_guess: Rules) -> LearntGame:
        """Learn the game, unless that has already been done from this guess at its rules."""
        with self.session(), prefix_errors(self.path), self._learning_lock:
            earlier_guesses = self.learnt.first_guesses if self.learnt else ()
            if self.learnt is None or first_guess not in earlier_guesses:
                learnt = learn_game(self.player, self.path, first_guess, self.show)
                self.learnt = replace(learnt, first_guesses=(*earlier_guesses, first_guess))
                self._save_what_is_learnt()
            return self.learnt

    def _save_what_is_learnt(self) -> None:
        if self.learnt and self.player.model:
            self.save("page", self.player.model.to_dict())
            self.save("game", self.learnt.to_dict())
        if self._has_new_names:  # They have now been seen to work.
            self._cache.save("controls", None, self._control_names)
            self._has_new_names = False

    @functools.cached_property
    def player(self) -> Player:
        stored = self.load("page")
        model = PageModel.from_dict(stored) if stored else None
        screenshot = self._cache.folder / "screenshot.png"
        return Player(self._archive, self._control_names, screenshot, model)


def read_control_names(names: Mapping[str, str] | None) -> dict[str, str]:
    return {role: str(name) for role, name in match_keys(names or {}, ROLES, "control").items()}


def _are_rules_of(learnt: LearntGame, rules: Rules) -> bool:
    return learnt.rules is not None and same_game(learnt.rules, rules)
