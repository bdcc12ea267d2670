"""`Rules`, the settings of a game as frozen and checked data, and the presets.

The game's guide leaves some rules open, so each way of reading it is a setting. Every result is
labelled with the name of its rules, and a name must never suggest rules other than those played.
A preset is a built-in set of rules, and the default one is `guide`. Rules that are given no name
are called after the nearest preset:

    Rules().name           'guide'
    Rules(plays=4).name    'guide with plays=4'
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from textwrap import shorten
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_keys, normalize_name, to_bool
from yacht_sim.base.numbers import to_list, to_whole_number
from yacht_sim.base.wording import join_items
from yacht_sim.game import limits
from yacht_sim.game.dice import Faces
from yacht_sim.game.hands import HANDS, Scores, matched_hands
from yacht_sim.game.lattice import ROLL_INDEX, ROLLS
from yacht_sim.game.relics import Relics
from yacht_sim.game.transition import (
    ScoringRules,
    next_stage,
    opening_situation,
    score_hand,
    take_relic,
)

# These settings are left out of a file while they have these values, to keep ordinary files short.
_OFF_BY_DEFAULT = {"use_all_plays": False, "stage_bonus": 0, "spare_play_bonus": 0}
_RELICS_OFF_BY_DEFAULT = {"slots": None, "offer": 1}

# The settings at the top level of a file, as opposed to those under `scores` and `relics`.
TOP_LEVEL_SETTINGS = ("targets", "plays", "rerolls", "small_straight_starts", *_OFF_BY_DEFAULT)
SETTINGS = ("name", *TOP_LEVEL_SETTINGS, "scores", "relics")
RELIC_SETTINGS = ("draw", "multipliers", "weights", *_RELICS_OFF_BY_DEFAULT)

_GUIDE_POINTS = dict(zip(HANDS, (12, 8, 7, 6, 5, 3, 2, 1, 0), strict=True))


@dataclass(frozen=True, init=False)
class Rules(ScoringRules):
    """The settings of a game. Any that is left out is as in the preset `guide`.

    Attributes:
        targets: The score that clears each stage.
        plays: The plays in each stage.
        rerolls: The rerolls in each play.
        small_straight_starts: The faces from which a Small Straight may begin.
        scores: The points of each hand.
        relics: Which relic a cleared stage earns.
        use_all_plays: Whether a stage goes on after its target is reached.
        stage_bonus: Added to the run's total for each stage cleared.
        spare_play_bonus: Added to the run's total for each play left when a stage is cleared.
    """

    targets: tuple[int, ...]
    plays: int
    rerolls: int
    small_straight_starts: tuple[int, ...]
    scores: Scores
    relics: Relics
    use_all_plays: bool = False
    stage_bonus: int = 0
    spare_play_bonus: int = 0
    _given_name: str = field(default="", repr=False, init=False)

    def __init__(
        self,
        targets: Iterable[int] = (2, 4, 6, 8, 10, 12, 14, 16),
        plays: int = 3,
        rerolls: int = 2,
        small_straight_starts: Iterable[int] = (1, 2, 3),
        scores: Mapping[str, int] | None = None,
        relics: Relics | Mapping[str, Any] | None = None,
        use_all_plays: bool = False,
        stage_bonus: int = 0,
        spare_play_bonus: int = 0,
        name: str | None = None,
    ) -> None:
        points = _GUIDE_POINTS | match_keys({} if scores is None else scores, HANDS, "hand")
        starts = _read_number_list(small_straight_starts, "small_straight_starts", most=3)
        if not isinstance(relics, Relics):
            relics = Relics(**_read_relic_settings({} if relics is None else relics))
        vars(self).update(  # the class is frozen, so its fields cannot be assigned
            targets=_read_number_list(targets, "targets", most=limits.MAX_SCORE),
            plays=to_whole_number(plays, "plays", 1, limits.MAX_PLAYS),
            rerolls=to_whole_number(rerolls, "rerolls", 0, limits.MAX_REROLLS),
            small_straight_starts=tuple(sorted(set(starts))),
            scores=_read_scores(points),
            relics=relics,
            use_all_plays=to_bool(use_all_plays, "use_all_plays"),
            stage_bonus=to_whole_number(stage_bonus, "stage_bonus", 0, limits.MAX_SCORE),
            spare_play_bonus=to_whole_number(
                spare_play_bonus, "spare_play_bonus", 0, limits.MAX_SCORE
            ),
            _given_name=_read_name(name),
        )
        if not 1 <= self.stages <= limits.MAX_STAGES:
            raise YachtError(
                f"targets must list 1 to {limits.MAX_STAGES} stages, not {self.stages}."
            )
        check_score_fits(self)

    def __hash__(self) -> int:
        return self._hash  # computed once, since rules are the key of several busy caches

    @functools.cached_property
    def _hash(self) -> int:
        # The cached value is pickled with the rules. So it must be the same in every process, and
        # only numbers go into it: Python's hash of a text differs between processes.
        top_level = [getattr(self, key) for key in TOP_LEVEL_SETTINGS]
        return hash((*top_level, self.scores.points))

    @property
    def stages(self) -> int:
        """How many stages a run has, which is one for each target."""
        return len(self.targets)

    @functools.cached_property
    def name(self) -> str:
        """The name given; or else the nearest preset, and any settings that differ from it."""
        if self._given_name:
            return self._given_name
        differences = {name: differing_settings(preset, self) for name, preset in PRESETS.items()}
        nearest = min(differences, key=lambda name: len(differences[name]))
        return _name_with_changes(nearest, differences[nearest])

    def replace(self, **changes: Any) -> Rules:
        """Return a copy with some settings changed. `scores` and `relics` may be given in part."""
        current = self.to_dict()
        changes = match_keys(changes, SETTINGS, "setting")
        if "scores" in changes:
            changes["scores"] = current["scores"] | match_keys(changes["scores"], HANDS, "hand")
        if "relics" in changes and not isinstance(changes["relics"], Relics):
            relic_changes = _read_relic_settings(changes["relics"])
            weights_are_equal = len(set(self.relics.weights)) <= 1
            if "multipliers" in relic_changes and weights_are_equal:
                # None gives equal weights again, for any number of new multipliers.
                relic_changes.setdefault("weights", None)
            changes["relics"] = current["relics"] | relic_changes
        new_rules = Rules(**(current | changes))

        # The copy must not pass for the original, so the changes are added to any given name.
        if self._given_name and "name" not in changes:
            name = _name_with_changes(self._given_name, differing_settings(self, new_rules))
            return new_rules.replace(name=shorten(name, limits.MAX_NAME, placeholder=" ..."))
        return new_rules

    def to_dict(self) -> dict[str, Any]:
        """Return the settings, laid out as in a rules file, without those that are off."""
        table: dict[str, Any] = {}
        if self._given_name:
            table["name"] = self._given_name
        top_level = {key: getattr(self, key) for key in TOP_LEVEL_SETTINGS}
        table |= _prepare_for_file(top_level, _OFF_BY_DEFAULT)
        table["scores"] = dict(zip(HANDS, self.scores.points, strict=True))
        table["relics"] = _prepare_for_file(asdict(self.relics), _RELICS_OFF_BY_DEFAULT)
        return table

    def score(self, dice: Faces) -> tuple[str, int]:
        """Return the hand that five dice score, and its points."""
        hand = self._hand_of_roll[ROLL_INDEX[tuple(sorted(dice))]]
        return HANDS[hand], self.scores.points[hand]

    @functools.cached_property
    def _hand_of_roll(self) -> list[int]:
        return [int(hand) for hand in hand_of_roll(self)]


def flat_settings(rules: Rules) -> dict[str, Any]:
    """Return every setting, on or off, under a key such as `plays` or `relics.draw`."""
    flat = {key: getattr(rules, key) for key in TOP_LEVEL_SETTINGS}
    for hand, points in zip(HANDS, rules.scores.points, strict=True):
        flat[f"scores.{hand}"] = points
    for key in RELIC_SETTINGS:
        flat[f"relics.{key}"] = getattr(rules.relics, key)
    return flat


def with_settings(rules: Rules, flat: Mapping[str, Any]) -> Rules:
    """Return a copy of the rules with changes whose keys are like `plays` or `relics.draw`."""
    changes: dict[str, Any] = {}
    for key, value in flat.items():
        section, _, name = key.rpartition(".")
        if section:
            changes.setdefault(section, {})[name] = value
        else:
            changes[name] = value
    return rules.replace(**changes)


def same_game(rules: Rules, others: Rules) -> bool:
    """Return whether two sets of rules differ in nothing but their names."""
    return rules is others or flat_settings(rules) == flat_settings(others)


def under_rules(name: str) -> str:
    """Return the words with which a heading names the rules, such as `under the rules 'no-relics'`.

    The default is spelt out, because a user who chose no rules has never met the name `guide`.
    """
    return "under the game guide's rules" if name == "guide" else f"under the rules '{name}'"


def preset_of(rules: Rules) -> str | None:
    """Return the name of the preset that equals these rules, or None if there is none."""
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def check_score_fits(rules: Rules, stage: int = 1, multiplier: int = 1) -> None:
    """Raise an error if always getting the best hand and relic would score more than the limit.

    The scoring is counted from the start of `stage`, with this multiplier. The check is quick but
    not exact: weaker hands can make a stage last longer, and score a few times more in all. The
    exact check is made in `strategy/runmap.py`, which lists everywhere that a run can get to.
    """
    total = 0
    situation = opening_situation(rules)
    for current_stage in range(1, rules.stages + 1):
        if current_stage == stage:
            situation = situation._replace(multiplier=multiplier)
        if current_stage >= stage:  # earlier stages only collect their relics
            total += _stage_total_with_best_hands(rules, current_stage, situation.multiplier)
            check_total(max(total, situation.multiplier))
        offer = rules.relics.on_offer(situation.relics)
        situation = next_stage(rules, situation)
        if offer:
            situation = take_relic(situation, max(relic for relic, _ in offer))


def _stage_total_with_best_hands(rules: Rules, stage: int, multiplier: int) -> int:
    """Return what a stage adds to the run's total if every play makes the best hand."""
    best_hand = rules.scores.points.index(max(rules.scores.points))
    plays_left = rules.plays
    score = total = 0
    while True:
        scored = score_hand(rules, stage, plays_left, score, multiplier, best_hand)
        total += scored.gain + scored.bonus
        if scored.cleared or scored.lost:
            return int(total)
        plays_left, score = scored.plays_left, scored.score


def check_total(total: float) -> None:
    """Raise an error if a total that some run could reach is above the limit."""
    if total > limits.MAX_SCORE:
        raise YachtError(
            f"a run could score more than the limit of {limits.MAX_SCORE:.0e}. "
            "Use fewer stages, smaller multipliers or smaller scores."
        )


def hand_of_roll(rules: Rules) -> Ints:
    """Return, for each of the 252 rolls, the index in `HANDS` of the hand that it scores.

    That is the one with the most points of those that it matches, or the first listed of a tie.
    """
    points_if_matched = np.where(
        _hand_matches(rules.small_straight_starts), rules.scores.points, -1
    )
    return make_read_only(np.asarray(points_if_matched.argmax(axis=1), np.uint8))


@functools.cache
def _hand_matches(small_straight_starts: tuple[int, ...]) -> Flags:
    """Return, by [roll, hand], whether the roll matches the hand."""
    return np.array([matched_hands(roll, small_straight_starts) for roll in ROLLS])


def _read_number_list(values: object, what: str, most: int) -> tuple[int, ...]:
    """Read a list of whole numbers from 1 to `most`. `what` names it in an error message."""
    return tuple(
        to_whole_number(value, f"each of {what}", 1, most) for value in to_list(values, what)
    )


def _read_scores(points: Mapping[str, object]) -> Scores:
    checked = [
        to_whole_number(points[hand], f"scores.{hand}", 0, limits.MAX_POINTS) for hand in HANDS
    ]
    return Scores(tuple(checked))


def _read_relic_settings(table: object) -> dict[str, Any]:
    return match_keys(table, RELIC_SETTINGS, "relics setting")


def _read_name(name: object) -> str:
    """Return a user's name for the rules with its spaces tidied, or "" if there is none to use."""
    text = "" if name is None else " ".join(str(name).split())
    if not isinstance(name, str | int | None) or len(text) > limits.MAX_NAME:
        raise YachtError(
            f'name must be a text of up to {limits.MAX_NAME} characters, such as "House rules".'
        )
    # A preset's name is ignored, or results under other settings could pass for that preset's.
    # Testing `text` first lets the presets themselves be built before `PRESETS` exists.
    if text and normalize_name(text) in map(normalize_name, PRESETS):
        return ""
    return text


def _prepare_for_file(table: dict[str, Any], off_values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings with tuples as lists, and without those that have their off value."""
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in table.items()
        if key not in off_values or value != off_values[key]
    }


def differing_settings(before: Rules, after: Rules) -> dict[str, Any]:
    """Return the settings of `after` that differ from `before`, keyed as in `flat_settings`."""
    old = flat_settings(before)
    return {key: value for key, value in flat_settings(after).items() if value != old[key]}


def _name_with_changes(name: str, changes: Mapping[str, Any]) -> str:
    """Return a name such as `guide with plays=4 targets=3,6,9`."""
    if not changes:
        return name
    return f"{name} with " + join_items(
        f"{key}={_value_text(value)}" for key, value in changes.items()
    )


def _value_text(value: object) -> str:
    """Write a setting's value for a name, leaving out the middle of a long list."""
    if not isinstance(value, tuple):
        return str(value).lower()
    if len(value) > 10:
        return join_items([*value[:3], "...", *value[-2:]], ",")
    return join_items(value, ",")


PRESETS = {
    "guide": Rules(),
    "one-each": Rules(relics=Relics("unique")),
    "no-relics": Rules(relics=Relics("none")),
}
