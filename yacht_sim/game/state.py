"""`State`, which is what a policy is shown when it must decide which dice to keep.

A policy is a function that plays the game. The package builds states directly, whether to play one
run or to tabulate a policy's answer to every decision. A user builds one with `make_state`, which
checks the figures and fills in those that are left out.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from yacht_sim.base.errors import YachtError
from yacht_sim.base.html import inline
from yacht_sim.base.numbers import Count, to_whole_number
from yacht_sim.base.wording import format_count, join_items
from yacht_sim.game.dice import Dice, DiceLike, dice_html, read_roll
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules, check_score_fits
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.transition import Situation, judge_stage, points_needed

_MAX_RELIC_CANDIDATES = 1000  # bounds the search in `_guess_relics`


@dataclass(slots=True, eq=False)
class TrackedTotal:
    """Holds a run's total for a `State`, and records whether a policy has read it.

    To evaluate a policy, the package tabulates its answer in every state. Most policies ignore the
    total, and a table that covered every total would be vastly larger. So a policy is first asked
    with no value here. Only if it tries to read the value is it asked again for each total.

    A policy may cache its answers by state. For that cache to work, states that differ only in
    their totals are equal, until one of the totals has been read. From then on a comparison counts
    as a read too, since a cached answer may depend on the total.
    """

    value: int | None = None
    matters: bool = False  # if the total is already known to matter, it is compared and hashed
    read_count: int = 0  # how many times it has been read

    def read(self) -> int:
        self.read_count += 1
        if self.value is None:
            raise YachtError("this state has no total yet; the policy is asked again with each.")
        return self.value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TrackedTotal) or self.matters != other.matters:
            return False
        if not (self.matters or self.read_count or other.read_count):
            return True
        self.read_count += 1
        other.read_count += 1
        return self.value is not None and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value) if self.matters else 0


@dataclass(frozen=True, slots=True, repr=False)
class State:
    """What a policy is shown at one decision.

    Attributes:
        dice: The five faces, sorted.
        rerolls_left: The rerolls left in this play.
        stage: The stage, from 1.
        plays_left: The plays left in the stage, counting this one.
        score: What this stage has gained so far.
        multiplier: The product of the relics held.
        relics: The multipliers of the relics held, sorted.
        rules: The rules of the game.
    """

    dice: Dice
    rerolls_left: int
    stage: int
    plays_left: int
    score: int
    multiplier: int
    relics: tuple[int, ...]
    rules: Rules
    _total: TrackedTotal | None = None

    @property
    def total(self) -> int:
        """The run's total before this play."""
        return self.score if self._total is None else self._total.read()

    @property
    def target(self) -> int:
        """The score that clears this stage."""
        return self.rules.targets[self.stage - 1]

    @property
    def needed(self) -> int:
        """The hand points, before the multiplier, that would reach the target now."""
        return int(points_needed(self.rules, self.stage, self.score, self.multiplier))

    @property
    def hand(self) -> str:
        """The hand that the dice would score if confirmed now."""
        return self.rules.score(self.dice)[0]

    @property
    def points(self) -> int:
        """That hand's points, before the multiplier."""
        return self.rules.score(self.dice)[1]

    def __repr__(self) -> str:
        # The total is shown only if the policy has read it. Showing it must not count as a read.
        total = self._total
        if total is not None and total.read_count and total.value:
            return f"<{describe_state(self)}, total {total.value:,}>"
        return f"<{describe_state(self)}>"

    def _repr_html_(self) -> str:
        return inline(dice_html(self.dice), describe_state_without_dice(self))


def situation_of(state: State) -> Situation:
    """Return where the run stood as this play began."""
    return Situation(state.stage, state.plays_left, state.score, state.multiplier, state.relics)


def describe_state(state: State) -> str:
    """Describe the state in one line, starting with its dice."""
    return f"dice {join_items(state.dice)}, {describe_state_without_dice(state)}"


def describe_state_without_dice(state: State) -> str:
    """Describe the state in one line, without its dice."""
    return (
        f"stage {state.stage}, score {state.score:,} of {state.target:,}, "
        f"multiplier x{state.multiplier:,}, {format_count(state.plays_left, 'play')} and "
        f"{format_count(state.rerolls_left, 'reroll')} left"
    )


def make_state(
    dice: DiceLike,
    rules: RulesLike = None,
    *,
    stage: Count = 1,
    score: Count = 0,
    plays_left: Count | None = None,
    rerolls_left: Count | None = None,
    multiplier: Count | None = None,
    relics: Iterable[int] | str | None = None,
    total: Count | None = None,
) -> State:
    """Make a checked state, to ask a policy about.

    Any multiplier is accepted, even one that the rules could not have dealt by this stage.

    Args:
        dice: Five faces as shown, such as `"33456"` or a list.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings. By default
            it is the preset `guide`, which follows the game's own guide.
        stage: The stage, from 1.
        score: The score so far in this stage.
        plays_left: The plays left in the stage, this one included; all by default.
        rerolls_left: The rerolls left in this play; all by default.
        multiplier: The product of the relics held. By default it comes from `relics`, or is 1.
        relics: The relics held, as `[2, 3]`. By default they are guessed from the multiplier.
        total: The run's total before this play; by default `score`.

    Returns:
        A `State`.

    >>> import yacht_sim as ys
    >>> state = ys.make_state("33456", stage=4, multiplier=3)
    >>> state.hand, state.needed
    ('small_straight', 3)
    """
    rules = load_rules(rules)
    stage = to_whole_number(stage, "the stage", 1, rules.stages)
    held = None if relics is None else tuple(sorted(read_relics(relics)))
    multiplier = _read_multiplier(multiplier, held)
    check_score_fits(rules, stage, multiplier)

    if plays_left is None:
        plays_left = rules.plays
    plays_left = to_whole_number(plays_left, "plays left, this one included,", 1, rules.plays)
    score = _read_score(score, rules, stage, plays_left)
    roll = read_roll(dice)
    if rerolls_left is None:
        rerolls_left = rules.rerolls
    rerolls_left = to_whole_number(rerolls_left, "rerolls left", 0, rules.rerolls)
    total = score if total is None else _read_total(total, score)

    return State(
        dice=Dice(sorted(roll)),
        rerolls_left=rerolls_left,
        stage=stage,
        plays_left=plays_left,
        score=score,
        multiplier=multiplier,
        relics=_guess_relics(rules, stage, multiplier) if held is None else held,
        rules=rules,
        _total=TrackedTotal(total),
    )


def _read_multiplier(given: Count | None, relics: tuple[int, ...] | None) -> int:
    """Return the multiplier given, or else the relics' product. The two must not disagree."""
    product = math.prod(relics or ())
    multiplier = to_whole_number(
        product if given is None else given, "the multiplier", 1, MAX_SCORE
    )
    if relics is not None and multiplier != product:
        raise YachtError(f"those relics make x{product}, not x{multiplier}. Give only one of them.")
    return multiplier


def _read_score(given: Count, rules: Rules, stage: int, plays_left: int) -> int:
    """Return the stage's score so far, after checking that it would not have ended the stage."""
    score = to_whole_number(given, f"the score so far in stage {stage}", 0, MAX_SCORE)
    cleared, lost = judge_stage(rules, stage, plays_left, score)
    if cleared or lost:
        highest_allowed = rules.targets[stage - 1] - 1
        raise YachtError(
            f"the score so far in stage {stage} must be from 0 to {highest_allowed:,}, "
            f"not {score:,}, which would have ended it. Give this stage's score, not the run's."
        )
    return score


def _read_total(given: Count, score: int) -> int:
    """Return the run's total, after checking that it is enough to include the stage's score."""
    total = to_whole_number(given, "the total", 0, MAX_SCORE)
    if total < score:
        raise YachtError(
            f"the total must be at least {score:,}, not {total:,}, because it includes this "
            "stage's score. Give the whole run's total so far."
        )
    return total


def _guess_relics(rules: Rules, stage: int, multiplier: int) -> tuple[int, ...]:
    """Return relics that the rules could have dealt by `stage`, with a product near `multiplier`.

    This is a beam search, which adds one stage's relic at a time. If there are too many products to
    keep, it prefers those that divide the multiplier, and then the larger.
    """
    relics_by_product: dict[int, tuple[int, ...]] = {1: ()}
    for _ in range(stage - 1):
        candidates = {}
        for product, held in relics_by_product.items():
            offer = rules.relics.on_offer(held)
            if not offer:
                candidates[product] = held
            for relic, _weight in offer:
                candidates[product * relic] = (*held, relic)
        ranked = sorted(candidates, key=lambda product: (multiplier % product, -product))
        relics_by_product = {
            product: candidates[product] for product in ranked[:_MAX_RELIC_CANDIDATES]
        }
    nearest = min(relics_by_product, key=lambda product: abs(product - multiplier))
    return tuple(sorted(relics_by_product[nearest]))
