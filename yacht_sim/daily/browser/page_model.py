"""What has been learnt about how a game's page works.

yacht_sim needs this to play a saved copy of the game in a browser. A control is anything on the
page that can be pressed.
"""

from dataclasses import dataclass, field

from yacht_sim.daily.browser.controls import Control
from yacht_sim.daily.browser.dice_reader import DiceReader


@dataclass
class PageModel:
    """Where a page's dice and controls are, and how they behave.

    It starts with only an address. `discovery` fills in the rest by experiment, and every tab in
    which the game is played afterwards shares it.
    """

    url: str
    dice: DiceReader | None = None
    reroll: Control | None = None
    confirm: Control | None = None

    # Whether kept dice are still kept after a reroll, or have to be tapped again.
    keeps_persist: bool = False
    # How long after a reroll its dice can be read, in milliseconds on the page's clock.
    roll_duration_ms: float = 0
    # Whether the game scores a play's last roll without waiting for a confirm.
    scores_last_roll_itself: bool = False

    # The controls that the page showed once a play's last roll had landed.
    controls_after_last_roll: list[Control] = field(default_factory=list)
    # The controls that have led to a play, such as "Start" or "Next stage". The latest is first.
    leads_to_play: list[Control] = field(default_factory=list)
    # The controls that led nowhere, or to a game with random dice. Each entry counts against its
    # control, so one may be listed several times.
    dead_ends: list[Control] = field(default_factory=list)
    # The controls besides reroll and confirm that can be pressed during a play, such as "Help".
    # They are unlikely to be what leads to the next play.
    shown_during_play: list[Control] = field(default_factory=list)
