"""What has been learnt about how a game's page works.

yacht_sim needs this to play a saved copy of the game in a browser. A control is anything on the
page that can be pressed.
"""

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from yacht_sim.daily.browser.controls import Control
from yacht_sim.daily.browser.dice_reader import DiceReader
from yacht_sim.daily.browser.interpretations import ScoreKeys

_CONTROL_LISTS = ("leads_to_play", "dead_ends", "shown_during_play")
# Dice that land at random tilts never look the same twice, so only the first looks are stored.
_MAX_STORED_LOOKS = 2000


@dataclass
class PageModel:
    """Where a page's dice and controls are, and how they behave.

    It starts with only a page. `discovery` fills in the rest by experiment, and every tab in
    which the game is played afterwards shares it.
    """

    page_number: int  # its place among the saved file's pages; an address could hold a token
    dice: DiceReader | None = None
    reroll: Control | None = None
    confirm: Control | None = None

    rerolls: int = 0  # how many the game allows in a play
    # Which numbers on the page tell the score. This is known once a run has been won.
    score_keys: ScoreKeys | None = None

    # Whether kept dice are still kept after a reroll, or have to be tapped again.
    keeps_persist: bool = False
    # How long after a reroll its dice can be read, in milliseconds on the page's clock.
    roll_duration_ms: float = 0
    # Whether the game scores a play's last roll without waiting for a confirm.
    scores_last_roll_itself: bool = False

    # The controls that have led to a play, such as "Start" or "Next stage". The latest is first.
    leads_to_play: list[Control] = field(default_factory=list)
    # The controls that led nowhere, or to a game with random dice. Each entry counts against its
    # control, so one may be listed several times.
    dead_ends: list[Control] = field(default_factory=list)
    # The controls besides reroll and confirm that can be pressed during a play, such as "Help".
    # They are unlikely to be what leads to the next play.
    shown_during_play: list[Control] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """Return a model that `discovery` has completed, as plain data for JSON."""
        assert self.dice
        # Other threads may be reading dice meanwhile, so each dict is copied in one step.
        looks = list(self.dice.pips_by_markup.items())[:_MAX_STORED_LOOKS]
        agreements = dict(self.dice.agreements_with_pips)
        table = dict(vars(self))
        table["dice"] = vars(self.dice) | {
            "pips_by_markup": dict(looks),
            "agreements_with_pips": agreements,
        }
        for role in ("reroll", "confirm"):
            table[role] = _control_to_dict(table[role])
        for name in _CONTROL_LISTS:
            table[name] = [_control_to_dict(control) for control in table[name]]
        if self.score_keys:
            table["score_keys"] = [
                None if keys is None else sorted(keys) for keys in self.score_keys
            ]
        return table

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "PageModel":
        table = dict(stored)
        agreements = Counter(table["dice"]["agreements_with_pips"])
        table["dice"] = DiceReader(**table["dice"] | {"agreements_with_pips": agreements})
        for role in ("reroll", "confirm"):
            table[role] = Control.from_dict(table[role])
        for name in _CONTROL_LISTS:
            table[name] = [Control.from_dict(fields) for fields in table[name]]
        if table["score_keys"]:
            table["score_keys"] = ScoreKeys(
                *(None if keys is None else frozenset(keys) for keys in table["score_keys"])
            )
        return cls(**table)


def _control_to_dict(control: Control) -> dict[str, Any]:
    # The text serves only to rank unknown controls, and its link could hold a token.
    return asdict(replace(control, text=""))
