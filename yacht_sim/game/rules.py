"""The rules as frozen, validated data, and the presets."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from textwrap import shorten
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import fold, settings, switch
from yacht_sim.base.numbers import listed, whole
from yacht_sim.base.wording import joined
from yacht_sim.game import limits
from yacht_sim.game.dice import Faces
from yacht_sim.game.hands import HANDS, Scores, matched_hands
from yacht_sim.game.lattice import ROLL_INDEX, ROLLS
from yacht_sim.game.relics import Relics
from yacht_sim.game.transition import ScoringRules, next_stage, opening, score_hand, take_relic

# Settings that are off by default. They are written only when on, so that plain files stay plain.
_OFF = {"use_all_plays": False, "stage_bonus": 0, "spare_play_bonus": 0}
_RELICS_OFF = {"slots": None, "offer": 1}

SINGLE_SETTINGS = ("targets", "plays", "rerolls", "small_straight_starts", *_OFF)
SETTINGS = ("name", *SINGLE_SETTINGS, "scores", "relics")
RELIC_SETTINGS = ("draw", "multipliers", "weights", *_RELICS_OFF)

_GUIDE_POINTS = dict(zip(HANDS, (12, 8, 7, 6, 5, 3, 2, 1, 0), strict=True))


@dataclass(frozen=True, init=False)
class Rules(ScoringRules):
    """One reading of the game. What is left out is as in the preset `guide`."""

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
        points = _GUIDE_POINTS | settings({} if scores is None else scores, HANDS, "hand")
        starts = _wholes(small_straight_starts, "small_straight_starts", 3)
        if not isinstance(relics, Relics):
            relics = Relics(**_relic_settings({} if relics is None else relics))
        vars(self).update(
            targets=_wholes(targets, "targets", limits.MAX_SCORE),
            plays=whole(plays, "plays", 1, limits.MAX_PLAYS),
            rerolls=whole(rerolls, "rerolls", 0, limits.MAX_REROLLS),
            small_straight_starts=tuple(sorted(set(starts))),
            scores=Scores(
                tuple(whole(points[h], f"scores.{h}", 0, limits.MAX_POINTS) for h in HANDS)
            ),
            relics=relics,
            use_all_plays=switch(use_all_plays, "use_all_plays"),
            stage_bonus=whole(stage_bonus, "stage_bonus", 0, limits.MAX_SCORE),
            spare_play_bonus=whole(spare_play_bonus, "spare_play_bonus", 0, limits.MAX_SCORE),
            _given_name=_read_name(name),
        )
        if not 1 <= self.stages <= limits.MAX_STAGES:
            raise YachtError(
                f"targets must list 1 to {limits.MAX_STAGES} stages, not {self.stages}."
            )
        check_score_fits(self)

    def __hash__(self) -> int:
        return self._hash  # rules key several caches on the planner's path

    @functools.cached_property
    def _hash(self) -> int:
        # Of numbers only: the hash of a text differs between processes, and this one is pickled.
        return hash((*(getattr(self, key) for key in SINGLE_SETTINGS), self.scores.points))

    @property
    def stages(self) -> int:
        """How many stages a run has: one for each target."""
        return len(self.targets)

    @functools.cached_property
    def name(self) -> str:
        """The name given; or else the nearest preset, and any settings that differ from it."""
        if self._given_name:
            return self._given_name
        changes = {preset: _changes(rules, self) for preset, rules in PRESETS.items()}
        nearest = min(changes, key=lambda preset: len(changes[preset]))
        return _name_with(nearest, changes[nearest])

    def replace(self, **changes: Any) -> Rules:
        """A copy with some settings changed; `scores` and `relics` may be given in part."""
        mine, changes = self.to_dict(), settings(changes, SETTINGS, "setting")
        if "scores" in changes:
            changes["scores"] = mine["scores"] | settings(changes["scores"], HANDS, "hand")
        if "relics" in changes and not isinstance(changes["relics"], Relics):
            relics = _relic_settings(changes["relics"])
            if "multipliers" in relics and len(set(self.relics.weights)) <= 1:
                relics.setdefault("weights", None)  # equal weights stay equal
            changes["relics"] = mine["relics"] | relics
        changed = Rules(**mine | changes)
        if self._given_name and "name" not in changes:  # other rules must not pass for these
            name = _name_with(self._given_name, _changes(self, changed))
            return changed.replace(name=shorten(name, limits.MAX_NAME, placeholder=" ..."))
        return changed

    def to_dict(self) -> dict[str, Any]:
        """The settings, laid out as in a rules file, without those that are off."""
        singles = {key: getattr(self, key) for key in SINGLE_SETTINGS}
        return {
            **({"name": self._given_name} if self._given_name else {}),
            **_written(singles, _OFF),
            "scores": dict(zip(HANDS, self.scores.points, strict=True)),
            "relics": _written(asdict(self.relics), _RELICS_OFF),
        }

    def score(self, dice: Faces) -> tuple[str, int]:
        """The hand that five dice score, and its points."""
        hand = self._hands[ROLL_INDEX[tuple(sorted(dice))]]
        return HANDS[hand], self.scores.points[hand]

    @functools.cached_property
    def _hands(self) -> list[int]:
        return [int(hand) for hand in hand_of_roll(self)]


def flat_settings(rules: Rules) -> dict[str, Any]:
    """Every setting, on or off, under a key such as `plays` or `relics.draw`."""
    return {
        **{key: getattr(rules, key) for key in SINGLE_SETTINGS},
        **{
            f"scores.{hand}": points
            for hand, points in zip(HANDS, rules.scores.points, strict=True)
        },
        **{f"relics.{key}": getattr(rules.relics, key) for key in RELIC_SETTINGS},
    }


def with_settings(rules: Rules, flat: Mapping[str, Any]) -> Rules:
    """`rules` changed by keys like those of `flat_settings`."""
    changes: dict[str, Any] = {}
    for key, value in flat.items():
        section, _, name = key.rpartition(".")
        (changes.setdefault(section, {}) if section else changes)[name] = value
    return rules.replace(**changes)


def same_game(rules: Rules, others: Rules) -> bool:
    """Whether they differ in nothing but their names."""
    return rules is others or flat_settings(rules) == flat_settings(others)


def under_rules(name: str) -> str:
    """How a heading names its rules. Someone who chose none has never met the name `guide`."""
    return "under the game guide's rules" if name == "guide" else f"under the rules '{name}'"


def preset_of(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def check_score_fits(rules: Rules, stage: int = 1, multiplier: int = 1) -> None:
    """Refuse at once rules under which the best hand and relic, every time, score too much.

    Another line may score a few times more. The run map checks that exactly.
    """
    total, at = 0, opening(rules)
    best_hand = rules.scores.points.index(max(rules.scores.points))
    for number in range(1, rules.stages + 1):
        at = at._replace(multiplier=multiplier) if number == stage else at
        plays_left, score, over = at.plays_left, at.score, number < stage
        while not over:
            step = score_hand(rules, number, plays_left, score, at.multiplier, best_hand)
            plays_left, score, over = step.plays_left, step.score, step.cleared or step.lost
            total += step.gain + step.bonus
            check_total(max(total, at.multiplier))
        offer = rules.relics.on_offer(at.relics)
        at = take_relic(next_stage(rules, at), max(offer)[0]) if offer else next_stage(rules, at)


def check_total(total: float) -> None:
    if total > limits.MAX_SCORE:
        raise YachtError(
            f"a run could score more than the limit of {limits.MAX_SCORE:.0e}. "
            "Use fewer stages, smaller multipliers or smaller scores."
        )


def hand_of_roll(rules: Rules) -> Ints:
    """For each of the 252 rolls, its highest-scoring hand; the first listed of equals."""
    worth = np.where(_matches(rules.small_straight_starts), rules.scores.points, -1)
    return frozen(np.asarray(worth.argmax(axis=1), np.uint8))


@functools.cache
def _matches(small_straight_starts: tuple[int, ...]) -> Flags:
    return np.array([matched_hands(roll, small_straight_starts) for roll in ROLLS])


def _wholes(values: object, what: str, most: int) -> tuple[int, ...]:
    return tuple(whole(value, f"each of {what}", 1, most) for value in listed(values, what))


def _relic_settings(table: object) -> dict[str, Any]:
    return settings(table, RELIC_SETTINGS, "relics setting")


def _read_name(name: object) -> str:
    text = "" if name is None else " ".join(str(name).split())
    if not isinstance(name, str | int | None) or len(text) > limits.MAX_NAME:
        raise YachtError(
            f'name must be a text of up to {limits.MAX_NAME} characters, such as "House rules".'
        )
    # A preset's name is earned by its settings, or a result could pass for that preset's.
    return "" if text and fold(text) in map(fold, PRESETS) else text


def _written(table: dict[str, Any], off: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in table.items()
        if key not in off or value != off[key]
    }


def _changes(before: Rules, after: Rules) -> dict[str, Any]:
    old = flat_settings(before)
    return {key: value for key, value in flat_settings(after).items() if value != old[key]}


def _name_with(name: str, changes: Mapping[str, Any]) -> str:
    def text(value: object) -> str:
        if not isinstance(value, tuple):
            return str(value).lower()
        return joined(value if len(value) <= 10 else [*value[:3], "...", *value[-2:]], ",")

    return joined(
        [name, *["with"] * bool(changes), *(f"{k}={text(v)}" for k, v in changes.items())]
    )


PRESETS = {
    "guide": Rules(),
    "one-each": Rules(relics=Relics("unique")),
    "no-relics": Rules(relics=Relics("none")),
}
