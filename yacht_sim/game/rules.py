"""The rules as frozen, validated data, and the presets."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from yacht_sim.base.arrays import Flags, Ints, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import choose, settings
from yacht_sim.base.numbers import listed, whole
from yacht_sim.base.wording import joined
from yacht_sim.game import limits
from yacht_sim.game.dice import Faces
from yacht_sim.game.hands import HANDS, matched_hands
from yacht_sim.game.lattice import ROLL_INDEX, ROLLS
from yacht_sim.game.relics import Relics

SETTINGS = ("targets", "plays", "rerolls", "small_straight_starts", "scores", "relics")
RELIC_SETTINGS = ("draw", "multipliers", "weights")

_GUIDE_POINTS = dict(zip(HANDS, (12, 8, 7, 6, 5, 3, 2, 1, 0), strict=True))


@dataclass(frozen=True, repr=False)
class Scores(Mapping[str, int]):
    """The points of each hand, by any spelling of its name."""

    points: tuple[int, ...]

    def __getitem__(self, hand: str) -> int:
        try:
            return self.points[HANDS.index(choose(hand, HANDS, "hand"))]
        except YachtError as error:
            raise KeyError(str(error)) from None

    def __iter__(self) -> Iterator[str]:
        return iter(HANDS)

    def __len__(self) -> int:
        return len(HANDS)

    def __repr__(self) -> str:
        return repr(dict(self))


@dataclass(frozen=True, init=False)
class Rules:
    """One reading of the game. What is left out is as in the preset `guide`."""

    targets: tuple[int, ...]
    plays: int
    rerolls: int
    small_straight_starts: tuple[int, ...]
    scores: Scores
    relics: Relics

    def __init__(
        self,
        targets: Iterable[int] = (2, 4, 6, 8, 10, 12, 14, 16),
        plays: int = 3,
        rerolls: int = 2,
        small_straight_starts: Iterable[int] = (1, 2, 3),
        scores: Mapping[str, int] | None = None,
        relics: Relics | Mapping[str, Any] | None = None,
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
        return hash((self.targets, self.plays, self.rerolls, self.scores, self.relics.multipliers))

    @property
    def stages(self) -> int:
        return len(self.targets)

    @functools.cached_property
    def name(self) -> str:
        """The nearest preset, and any settings that differ from it."""
        mine = _flat(self.to_dict())
        candidates = [
            [
                preset,
                *(f"{key}={_shortened(mine[key])}" for key in mine if mine[key] != theirs[key]),
            ]
            for preset, rules in PRESETS.items()
            for theirs in [_flat(rules.to_dict())]
        ]
        preset, *changes = min(candidates, key=len)
        return f"{preset} with {joined(changes)}" if changes else preset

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
        return Rules(**mine | changes)

    def to_dict(self) -> dict[str, Any]:
        """Every setting, laid out as in a rules file."""
        relics = asdict(self.relics)
        return {
            "targets": list(self.targets),
            "plays": self.plays,
            "rerolls": self.rerolls,
            "small_straight_starts": list(self.small_straight_starts),
            "scores": dict(zip(HANDS, self.scores.points, strict=True)),
            "relics": {k: list(v) if isinstance(v, tuple) else v for k, v in relics.items()},
        }

    def score(self, dice: Faces) -> tuple[str, int]:
        """The hand that five dice score, and its points."""
        hand = self._hands[ROLL_INDEX[tuple(sorted(dice))]]
        return HANDS[hand], self.scores.points[hand]

    @functools.cached_property
    def _hands(self) -> list[int]:
        return [int(hand) for hand in hand_of_roll(self)]


def score_ceiling(rules: Rules, stage: int = 1, multiplier: int = 1) -> int:
    """No run scores more than this from `stage` on."""
    highest, held = 0, tuple[int, ...]()
    for index, target in enumerate(rules.targets, 1):
        best_relic = max((relic for relic, _ in rules.relics.on_offer(held)), default=None)
        if index >= stage:
            best_gain = max(*rules.scores.points, 1) * multiplier
            highest += min(target - 1 + best_gain, best_gain * rules.plays)
            multiplier *= best_relic or 1
        held += (best_relic,) if best_relic else ()
    return highest


def check_score_fits(rules: Rules, stage: int = 1, multiplier: int = 1) -> None:
    """Refuse a game that could pass the largest score from `stage` on."""
    if score_ceiling(rules, stage, multiplier) > limits.MAX_SCORE:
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


def _shortened(text: str) -> str:
    items = text.split(",")
    return text if len(items) <= 10 else joined([*items[:3], "...", *items[-2:]], ",")


def _flat(table: dict[str, Any]) -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": text for inner, text in _flat(value).items()}
        else:
            flat[key] = joined(value, ",") if isinstance(value, list) else str(value)
    return flat


PRESETS = {
    "guide": Rules(),
    "one-each": Rules(relics=Relics("unique")),
    "no-relics": Rules(relics=Relics("none")),
}
