"""What a policy sees when it must decide."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from yacht_sim.base.errors import PolicyError, YachtError
from yacht_sim.base.html import inline
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.wording import joined, plural
from yacht_sim.game.dice import Dice, DiceLike, Faces, dice_html, read_roll
from yacht_sim.game.lattice import keeps_of
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.relics import read_relics
from yacht_sim.game.rules import Rules, check_score_fits
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.transition import Situation, judge_stage, points_needed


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

    @property
    def target(self) -> int:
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
        return f"<{described(self)}>"

    def _repr_html_(self) -> str:
        return inline(dice_html(self.dice), circumstances(self))


Policy: TypeAlias = Callable[[State], Iterable[int]]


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
) -> State:
    """A checked state. Plays and rerolls default to all; the multiplier to that of `relics`.

    Any multiplier serves, also one that the rules would not have dealt by this stage.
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


def ask(policy: Policy, state: State) -> Faces:
    """The sorted faces that `policy` keeps, or an error that shows the state."""
    try:
        answer = policy(state)
        faces = list(answer) if isinstance(answer, Iterable) else None
    except Exception as error:
        raise PolicyError(
            f"the policy {policy_name(policy)!r} raised {type(error).__name__}: {error} "
            f"at {state}. It must answer in every state."
        ) from error
    try:
        kept = tuple(sorted(faces))
        if kept in keeps_of(state.dice):
            return kept
    except (TypeError, ValueError):
        pass
    raise PolicyError(
        f"the policy {policy_name(policy)!r} returned {answer if faces is None else faces!r} "
        f"at {state}. It must return the faces to keep, from those shown: [] rerolls all, "
        "and all five confirms."
    )


def policy_name(policy: object) -> str:
    name = getattr(policy, "name", None)
    if isinstance(name, str):
        return name
    return str(getattr(getattr(policy, "func", policy), "__name__", type(policy).__name__))
