"""Which of the rules a saved game has been seen to follow, and keeps that test the others.

No plan can be called the best unless the game's rules are known. If a Full House were worth 25, the
best plan under the guide's rules might never score one, and so never show the difference. Each
check here is one thing that some run must have shown.
"""

from collections.abc import Collection, Sequence
from itertools import combinations

from yacht_sim.base.wording import join_items
from yacht_sim.daily.browser.interpretations import Interpretation, ShownPlay
from yacht_sim.daily.browser.keeps import first_matching_day
from yacht_sim.daily.recipes.day import Day
from yacht_sim.game.dice import POSITIONS, Faces, Positions
from yacht_sim.game.engine import Run
from yacht_sim.game.hands import HAND_NAMES, HANDS
from yacht_sim.game.rules import Rules

# The guide says that a straight starts from 1 or 2, which leaves this one open.
STRAIGHT_FROM_3 = "3-4-5-6"
WIN = "win"
LOSS = "loss"
TARGETS = "targets"

_DESCRIPTIONS = {hand: f"the points for {HAND_NAMES[hand]}" for hand in HANDS} | {
    STRAIGHT_FROM_3: "whether 3-4-5-6 is a Small Straight",
    WIN: "that the run ends after the last stage",
    LOSS: "that the run ends when a stage's plays run out",
    TARGETS: "the stages' targets",
}
ALL_CHECKS = frozenset(_DESCRIPTIONS)
HAND_CHECKS = frozenset([*HANDS, STRAIGHT_FROM_3])
_REROLL_KEEPS = [keep for size in range(len(POSITIONS)) for keep in combinations(POSITIONS, size)]


def describe_checks(checks: Collection[str]) -> str:
    return join_items([text for check, text in _DESCRIPTIONS.items() if check in checks], "; ")


def is_worth_another_date(unchecked: frozenset[str]) -> bool:
    """Other dice can help with any check but the targets, which a page shows or does not."""
    return bool(unchecked - {TARGETS})


def checks_passed(
    ending: Interpretation, plays: Sequence[ShownPlay], *, page_stopped: bool
) -> set[str]:
    """Return what a finished run has shown. `page_stopped` says that no further play followed."""
    run = ending.run
    passed = set()
    if page_stopped:
        passed.add(WIN if run.won else LOSS)
    if run.won or (ending.keys.total and ending.is_proven):
        for play in run.plays:
            if play.stage <= run.stages_cleared:  # A game may leave a lost stage out of its total.
                passed.add(_check_made_by(play.rolls[-1], run.rules))
    # With a large multiplier any pair clears a stage, so playing says little about the later
    # targets. They have to be seen on the page as their stages begin.
    clears = [shown for play, shown in zip(run.plays, plays, strict=False) if play.cleared]
    next_targets = zip(run.rules.targets[1:], clears, strict=False)
    if run.won and all(target in shown.numbers.values() for target, shown in next_targets):
        passed.add(TARGETS)
    return passed


class CheckingKeeps:
    """Steers a run towards the hands that have not been checked, or else towards a loss.

    It looks ahead through each play on the first of `days` that agrees with the run.
    """

    def __init__(
        self, days: list[Day], unchecked: Collection[str], *, aims_to_lose: bool = False
    ) -> None:
        self._days = days
        self._hands_wanted = HAND_CHECKS.intersection(unchecked)
        self._aims_to_lose = aims_to_lose

    def __call__(self, runs: Sequence[Run]) -> Positions:
        run = runs[0]
        scored = {_check_made_by(play.rolls[-1], run.rules) for play in run.plays}
        wanted = {"chance"} if self._aims_to_lose else self._hands_wanted - scored
        if not self._aims_to_lose and run.situation.plays_left == 1:
            wanted = {check for check in wanted if _would_clear_stage(check, run)}
        if _check_made_by(run.rolls[-1], run.rules) in wanted:
            return POSITIONS
        if wanted and (match := first_matching_day(self._days, runs)):
            self._days, matching_run = match
            keep = _keep_towards(wanted, matching_run, self._days[0])
            if keep is not None:
                return keep
        dice = run.rolls[-1]
        if self._aims_to_lose:
            return tuple(sorted({dice.index(face) + 1 for face in dice}))[:3]  # no two alike
        if run.situation.plays_left == 1 and _would_clear_stage(run.rules.score(dice)[0], run):
            return POSITIONS
        commonest = max(dice, key=dice.count)
        return tuple(position for position in POSITIONS if dice[position - 1] == commonest)[:4]


def _check_made_by(dice: Faces, rules: Rules) -> str:
    starts_from_3 = {3, 4, 5, 6} <= set(dice) and 2 not in dice
    return STRAIGHT_FROM_3 if starts_from_3 else rules.score(dice)[0]


def _would_clear_stage(check: str, run: Run) -> bool:
    """Return whether the hand of this check would clear the stage."""
    hand = "small_straight" if check == STRAIGHT_FROM_3 else check
    points = run.rules.scores.points[HANDS.index(hand)]
    situation = run.situation
    return situation.score + points * situation.multiplier >= run.rules.targets[situation.stage - 1]


def _keep_towards(wanted: Collection[str], run: Run, day: Day) -> Positions | None:
    """Return a keep that leads to a wanted hand within this play, if the known dice have one."""
    for keep in _REROLL_KEEPS:
        kept = run.keep(keep)
        faces = day.throw(kept)
        if not faces:
            continue
        after = kept.roll(faces)
        is_scored = len(after.plays) > len(run.plays)
        dice = after.plays[-1].rolls[-1] if is_scored else after.rolls[-1]
        if _check_made_by(dice, run.rules) in wanted:
            return keep
        # Looking further than two rerolls ahead would take too long.
        may_look_on = not is_scored and run.rules.rerolls - len(run.keeps) == 2
        if may_look_on and _keep_towards(wanted, after, day) is not None:
            return keep
    return None
