"""What can be said for a line: its trust, in a word and in a sentence."""

from dataclasses import dataclass
from typing import NamedTuple

from yacht_sim.daily.recipes.day import Day
from yacht_sim.game.engine import Run


@dataclass(frozen=True)
class Dispute:
    """The first point at which the game may part from what is shown."""

    stage: int
    play: int
    roll: int | None  # none for what follows the rolls
    reason: str

    def __str__(self) -> str:
        play = f"play {self.stage}.{self.play}"
        where = f"the relic after {play}" if self.roll is None else f"roll {self.roll} of {play}"
        return f"The first thing to check is {where}: {self.reason}."


class ScoringDispute(Dispute):
    """The first play that a game was seen to score otherwise than the rules."""

    def __str__(self) -> str:
        return f"The first play that differs is {self.stage}.{self.play}: {self.reason}."


class Verdict(NamedTuple):
    trust: str  # guess, stated, disputed, calibrated or verified
    words: str
    dispute: Dispute | None = None


class Tried(NamedTuple):
    """What came of trying for the best line in the game itself."""

    run: Run | None  # none if no line could be verified
    day: Day
    verdict: Verdict
    serves_other_lines: bool = False  # `day` rests on a layout that fits all of the game's runs
