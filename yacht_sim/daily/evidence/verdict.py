"""How far a plan or a list of dice can be trusted, and where it may first go wrong.

The game's random generator has to be guessed from dice that were seen, and several guesses, called
hypotheses, may fit. `trust` compares them, and gives its answer in these classes.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dispute:
    """The first roll or relic at which the real game may differ from what is shown."""

    stage: int
    play: int
    roll: int | None  # None if the dispute is about what comes after the play's rolls
    reason: str

    def __str__(self) -> str:
        play = f"play {self.stage}.{self.play}"
        where = f"the relic after {play}" if self.roll is None else f"roll {self.roll} of {play}"
        return f"The first thing to check is {where}: {self.reason}."


class ScoringDispute(Dispute):
    """The first play that the game was seen to score differently from the rules."""

    def __str__(self) -> str:
        return f"The first play that differs is {self.stage}.{self.play}: {self.reason}."


@dataclass(frozen=True)
class Verdict:
    """The trust in one word, and the reason for it in sentences.

    - `guess`: the dice are the built-in ones.
    - `stated`: they come from a recipe or a function that nothing has tested.
    - `disputed`: the evidence allows other dice or relics, from the `dispute` on.
    - `calibrated`: every hypothesis that fits the evidence agrees on them.
    - `verified`: the plan was played in a saved copy of the game.
    """

    trust: str
    explanation: str
    dispute: Dispute | None = None

    def __str__(self) -> str:
        return f"Trust: {self.trust}. {self.explanation}"
