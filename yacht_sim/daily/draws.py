"""How a run uses up a day's stream."""

from dataclasses import dataclass

from yacht_sim.game.dice import Positions
from yacht_sim.game.engine import Run
from yacht_sim.game.rules import Rules

RELIC_SOURCES = ("own-stream", "dice-stream", "fixed-order", "unknown")


@dataclass(frozen=True)
class Draws:
    """The defaults are the default recipe's."""

    kept_dice_draw: bool = False  # every roll takes five values, one for each position
    relics: str = "own-stream"
    relic_seed: str = ""  # a tweak of the recipe's seed; with none, the default recipe's relics
    relic_order: tuple[int, ...] = ()  # for a fixed order, which repeats

    @property
    def per_relic(self) -> int:
        return int(self.relics == "dice-stream")

    def play_start(self, run: Run, reseeded: bool) -> int:
        """How much of the stream the finished plays, and their relics, have used."""
        if reseeded:
            return len(run.plays) * play_width(run.rules)
        return sum(self._used(play.keeps) for play in run.plays) + self.per_relic * len(run.relics)

    def next_throw(self, run: Run, reseeded: bool) -> list[int]:
        """Where in the stream, from 0, each die of the awaited roll lies."""
        start = self.play_start(run, reseeded) + (self._used(run.keeps[:-1]) if run.rolls else 0)
        if self.kept_dice_draw:
            return [start + position - 1 for position in run.thrown]
        return list(range(start, start + len(run.thrown)))

    def _used(self, keeps: tuple[Positions, ...]) -> int:
        return 5 * (1 + len(keeps)) - (0 if self.kept_dice_draw else sum(map(len, keeps)))


def play_width(rules: Rules) -> int:
    """The most dice that one play can throw."""
    return 5 * (rules.rerolls + 1)
