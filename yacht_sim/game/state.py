"""What a policy sees when it must decide."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from yacht_sim.base.errors import YachtError
from yacht_sim.base.html import inline
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.wording import joined, plural
from yacht_sim.game.dice import Dice, DiceLike, dice_html, read_roll
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules, check_score_fits
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.transition import Situation, judge_stage, points_needed


@dataclass(slots=True, eq=False)
class Total:
    """The run's total, which counts the looks that it gets.

    A policy that never looks is asked once for all totals, with none filled in. So that a policy
    may remember its answers by state, totals part two states only once one has been looked at.
    """

    value: int | None = None
    matters: bool = False  # is known to, so the hash can use it
    looks: int = 0

    def look(self) -> int:
        self.looks += 1
        if self.value is None:
            raise YachtError("this state has no total yet; the policy is asked again with each.")
        return self.value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Total) or self.matters != other.matters:
            return False
        if not (self.matters or self.looks or other.looks):
            return True
        self.looks, other.looks = self.looks + 1, other.looks + 1
        return self.value is not None and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.matters and self.value)


@dataclass(frozen=True, slots=True, repr=False)
class State:
    """One decision. `dice` and `relics` are sorted; `plays_left` counts this play."""

    dice: Dice
    rerolls_left: int
    stage: int
    plays_left: int
    score: int
    multiplier: int
    relics: tuple[int, ...]
    rules: Rules
    _total: Total | None = None

    @property
    def total(self) -> int:
        """The run's total before this play."""
        return self.score if self._total is None else self._total.look()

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
        looked = self._total is not None and self._total.looks and self._total.value
        return f"<{described(self)}{f', total {looked:,}' if looked else ''}>"

    def _repr_html_(self) -> str:
        return inline(dice_html(self.dice), circumstances(self))


def situation_of(state: State) -> Situation:
    return Situation(state.stage, state.plays_left, state.score, state.multiplier, state.relics)


def described(state: State) -> str:
    return f"dice {joined(state.dice)}, {circumstances(state)}"


def circumstances(state: State) -> str:
    return (
        f"stage {state.stage}, score {state.score:,} of {state.target:,}, "
        f"multiplier x{state.multiplier:,}, {plural(state.plays_left, 'play')} and "
        f"{plural(state.rerolls_left, 'reroll')} left"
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

    Any multiplier serves, also one that the rules would not have dealt by this stage.

    Args:
        dice: Five faces as shown, such as `"33456"` or a list.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        stage: The stage, from 1.
        score: The score so far in this stage.
        plays_left: The plays left in the stage, this one included; all by default.
        rerolls_left: The rerolls left in this play; all by default.
        multiplier: The product of the relics held; that of `relics`, or else 1.
        relics: The relics held, as `[2, 3]`.
        total: The run's total before this play; by default `score`.

    Returns:
        A `State`.

    >>> import yacht_sim as ys
    >>> state = ys.make_state("33456", stage=4, multiplier=3)
    >>> state.hand, state.needed
    ('small_straight', 3)
    """
    rules = load_rules(rules)
    stage = whole(stage, "the stage", 1, rules.stages)
    held = None if relics is None else tuple(sorted(read_relics(relics)))
    product = math.prod(held or ())
    multiplier = whole(
        product if multiplier is None else multiplier, "the multiplier", 1, MAX_SCORE
    )
    if held is not None and multiplier != product:
        raise YachtError(f"those relics make x{product}, not x{multiplier}. Give only one of them.")
    check_score_fits(rules, stage, multiplier)
    plays = rules.plays if plays_left is None else plays_left
    plays = whole(plays, "plays left, this one included,", 1, rules.plays)
    score = whole(score, f"the score so far in stage {stage}", 0, MAX_SCORE)
    if any(judge_stage(rules, stage, plays, score)):
        most = rules.targets[stage - 1] - 1
        raise YachtError(
            f"the score so far in stage {stage} must be from 0 to {most:,}, "
            f"not {score:,}, which would have ended it. Give this stage's score, not the run's."
        )
    rerolls = rules.rerolls if rerolls_left is None else rerolls_left
    return State(
        Dice(sorted(read_roll(dice))),
        whole(rerolls, "rerolls left", 0, rules.rerolls),
        stage,
        plays,
        score,
        multiplier,
        _likely_relics(rules, stage, multiplier) if held is None else held,
        rules,
        Total(score if total is None else whole(total, "the total", score, MAX_SCORE)),
    )


def _likely_relics(rules: Rules, stage: int, multiplier: int) -> tuple[int, ...]:
    """The relics that the rules could have dealt by `stage` and come nearest `multiplier`."""
    holdings: dict[int, tuple[int, ...]] = {1: ()}
    for _ in range(stage - 1):
        holdings = {
            math.prod(after): after
            for held in holdings.values()
            for after in [(*held, relic) for relic, _ in rules.relics.on_offer(held)] or [held]
        }
        nearest = sorted(holdings, key=lambda product: (multiplier % product, -product))
        holdings = {product: holdings[product] for product in nearest[:1000]}
    return tuple(sorted(holdings[min(holdings, key=lambda product: abs(product - multiplier))]))
