"""Searches for rising stage targets that give a policy a wanted win rate or survival curve.

A survival curve gives, for each stage, the share of all runs that clear it. A win rate is first
turned into such a curve. The search then has two phases, both on exact evaluations:

1. Choose each stage's target in turn, by bisection, to come nearest that stage's wanted survival.
2. Hill-climb: make small changes to the targets for as long as that lowers the squared error.
"""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import permutations
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from yacht_sim.base import html
from yacht_sim.base.arrays import Floats, make_read_only
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.numbers import to_list, to_probability
from yacht_sim.base.progress import note, progress
from yacht_sim.base.wording import format_percent, join_items
from yacht_sim.game.relics import min_relic_set_count
from yacht_sim.game.result_frames import make_result_frame
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules, save_rules
from yacht_sim.strategy.exact import Exact, evaluate, summarise_occupancy
from yacht_sim.strategy.occupancy import compute_occupancy
from yacht_sim.strategy.policies import PolicyLike, load_policy, tabulate
from yacht_sim.strategy.runmap import map_run, max_situations
from yacht_sim.strategy.table import Table, policy_arrays_of

if TYPE_CHECKING:
    import pandas as pd

Targets: TypeAlias = tuple[int, ...]

TUNING_HEADINGS = ("Stage", "Target", "Wanted", "Survive")

# The search stops once its error is this share of the wanted win or loss rate, whichever is less.
_RELATIVE_TOLERANCE = 0.002
_MAX_CLIMBING_STEPS = 100
_STEP_DIVISOR = 50  # a step changes a target by a fiftieth of itself, and by at least 1
_MAX_STAGES_IN_TRADES = 10  # only this many late stages are changed two at a time

# The user is told when one of these is exceeded. The time taken grows with the number of
# situations, which are the combinations of stage, plays left, score and relics that runs can reach.
_SLOW_SITUATION_COUNT = 5_000
_LARGE_MISS = 0.02  # see `Tuning.miss`
_LARGE_RELIC_LUCK = 0.5  # the win rate with the best relics, less that with the worst


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The nearest rules found. Whole-number targets cannot give every rate: see `miss`.

    Attributes:
        rules: The rules with the new targets.
        exact: The policy's results under them.
        wanted: The survival that was aimed at, by stage.
        miss: The error in the win rate or, for a curve, the largest error at any stage.
        relic_luck: The win rates if every relic is the smallest, and if every one is the largest.
    """

    rules: Rules
    exact: Exact
    wanted: Floats
    miss: float
    relic_luck: tuple[float, float]

    def save(self, path: PathLike) -> None:
        """Write the rules file."""
        save_rules(self.rules, path)

    def to_frame(self) -> pd.DataFrame:
        """Return each stage's `target`, the survival `wanted`, and the exact `survival`."""
        columns = {
            "stage": np.arange(1, self.rules.stages + 1),
            "target": self.rules.targets,
            "wanted": self.wanted,
            "survival": self.exact.survival,
        }
        attrs = {"miss": self.miss, "relic_luck": list(self.relic_luck)}
        return make_result_frame(columns, self.rules, policy=self.exact.policy, **attrs)

    def __repr__(self) -> str:
        return f"<{join_items([tuning_summary(self), *tuning_notes(self)])}>"

    def _repr_html_(self) -> str:
        return html.table(
            tuning_summary(self), TUNING_HEADINGS, tuning_rows(self), *tuning_notes(self)
        )


def tune(
    win: float | str | None = None,
    policy: PolicyLike = "optimal",
    rules: RulesLike = None,
    *,
    survival: Iterable[float] | str | None = None,
) -> Tuning:
    """Find rising targets that make the game as hard as you want.

    Args:
        win: The wanted win rate, as `0.25` or `"25%"`. Each stage is made harder than the last.
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; by default
            the preset `guide`.
        survival: In place of `win`, the share of runs that should clear each stage. Its length
            sets the number of stages.

    Returns:
        A `Tuning`, with the `rules` found, their `miss`, and the `relic_luck` that they leave.

    >>> import yacht_sim as ys
    >>> ys.tune(survival=[0.9, 0.5], rules="no-relics").rules.targets
    (11, 16)
    """
    rules = load_rules(rules)
    policy = load_policy(policy)
    if isinstance(policy, Table):
        raise YachtError("a table suits one set of targets. Pass the function, or a name.")
    wanted = _read_wanted_survival(win, survival, rules.stages)
    _check_size(rules.replace(targets=range(1, len(wanted) + 1)))
    only_win_rate_matters = survival is None

    with progress("Tuning", len(wanted) + 1) as advance:

        @functools.cache
        def survival_with(targets: Targets) -> Floats:
            advance(0)  # so that a slow search shows its bar from the start
            return evaluate(policy, rules.replace(targets=targets)).survival

        def errors_with(targets: Targets) -> Floats:
            errors: Floats = abs(survival_with(targets) - wanted)
            return errors[-1:] if only_win_rate_matters else errors

        targets: Targets = ()
        for stage_survival in wanted:
            targets += (_find_next_target(targets, stage_survival, survival_with),)
            advance(1)
        tolerance = _RELATIVE_TOLERANCE * min(wanted[-1], 1 - wanted[-1])
        targets = _hill_climb(targets, errors_with, tolerance, allow_trades=only_win_rate_matters)
        miss = float(errors_with(targets).max())

    table = tabulate(policy, rules.replace(targets=targets))
    exact = evaluate(table, table.rules)
    relic_luck = (
        _win_rate_with_relics(table, largest=False),
        _win_rate_with_relics(table, largest=True),
    )
    return Tuning(table.rules, exact, make_read_only(wanted), miss, relic_luck)


def tuning_summary(tuning: Tuning) -> str:
    """Return a sentence with the targets and their win rate, and advice if the miss is large."""
    exact = tuning.exact
    text = (
        f"With targets {join_items(tuning.rules.targets, ', ')}, {exact.policy} wins "
        f"{format_percent(exact.win, exact.loss)}; the miss is {100 * tuning.miss:.2f} "
        "percentage points."
    )
    if tuning.miss > _LARGE_MISS:
        text += " No rising whole targets were found that come nearer; try other plays or scores."
    return text


def tuning_notes(tuning: Tuning) -> list[str]:
    """Return sentences on how far the relics drawn decide the run, or none if they do not."""
    worst, best = tuning.relic_luck
    if worst == best:
        return []
    notes = [
        f"Relic luck: it wins {format_percent(worst)} if every relic is the smallest on offer, and "
        f"{format_percent(best)} if every one is the largest."
    ]
    if best - worst > _LARGE_RELIC_LUCK:
        notes.append('To take that luck out, tune rules whose relics have draw = "cycle".')
    return notes


def tuning_rows(tuning: Tuning) -> list[tuple[str, ...]]:
    """Return each stage's cells under `TUNING_HEADINGS`."""
    stages = zip(tuning.rules.targets, tuning.wanted, tuning.exact.survival, strict=True)
    return [
        (str(stage), f"{target:,}", format_percent(wanted), format_percent(achieved))
        for stage, (target, wanted, achieved) in enumerate(stages, 1)
    ]


def _read_wanted_survival(win: object, survival: object, stages: int) -> Floats:
    """Return the survival curve to aim for, from whichever of the two the user gave."""
    if (win is None) == (survival is None):
        raise YachtError(
            "give either a win rate, as --win 25%, or a survival curve, as --survival 0.9,0.7,0.4."
        )
    if survival is None:
        rate = to_probability(win, "the win rate")
        if not 0 < rate < 1:
            raise YachtError(f"the win rate must lie between 0 and 1, as 25% does, not {win}.")
        # A stage's hazard is minus the log of the chance of clearing it once reached. It is made
        # to grow as the square of the stage's number, and scaled so that the curve ends at `rate`.
        cumulative_hazard = np.cumsum(np.arange(1, stages + 1) ** 2)
        return np.asarray(rate ** (cumulative_hazard / cumulative_hazard[-1]), np.float64)
    curve = np.array(
        [to_probability(value, "each survival") for value in to_list(survival, "survival")]
    )
    if len(curve) == 0 or (np.diff(curve) > 0).any():
        raise YachtError("a survival curve never rises. Give one share a stage, as 0.9, 0.7, 0.4.")
    return curve


def _check_size(rules: Rules) -> None:
    """Refuse rules that could have too many situations once their targets are raised.

    Under a hard target, a stage meets nearly every score that its plays can make. So the estimate
    is the size of a stage that cannot be cleared, times the ways to enter a stage with some relics.
    """
    limit = max_situations(rules)
    unreachable_target = rules.plays * max(rules.scores.points) + 1
    situations_per_entry = len(map_run(rules.replace(targets=[unreachable_target])))
    # Try a quick lower bound first, because counting the entries exactly needs the whole map.
    situations = situations_per_entry * min_relic_set_count(rules.relics, (), rules.stages - 1)
    if situations <= limit:
        situations = situations_per_entry * len(map_run(rules).stage_entries)
    if situations > limit:
        raise YachtError(
            f"with harder targets these rules could have {situations:,} situations or more, and "
            f"the limit is {limit:,}. Use fewer stages, plays or kinds of relic."
        )
    if situations > _SLOW_SITUATION_COUNT:
        note(f"Tuning up to {situations:,} situations, which may take some minutes.")


def _find_next_target(
    earlier: Targets, wanted: float, survival_with: Callable[[Targets], Floats]
) -> int:
    """Return the target for one more stage, above the last, whose survival is nearest `wanted`."""
    lowest = earlier[-1] + 1 if earlier else 1

    def survival(target: int) -> float:
        return float(survival_with((*earlier, target))[-1])

    def is_hard_enough(target: int) -> bool:
        return survival(target) <= wanted

    # Double the range until its top is hard enough, and then bisect its upper half.
    width = 1
    while not is_hard_enough(lowest + width - 1):
        width *= 2
    upper_half = range(lowest + width // 2, lowest + width)
    # False sorts before True, so this finds the first target that is hard enough.
    harder = upper_half[bisect.bisect_left(upper_half, True, key=is_hard_enough)]
    easier = max(harder - 1, lowest)
    return min(easier, harder, key=lambda target: abs(survival(target) - wanted))


def _hill_climb(
    targets: Targets,
    errors_with: Callable[[Targets], Floats],
    tolerance: float,
    *,
    allow_trades: bool,
) -> Targets:
    """Take the best small step until all errors are within `tolerance`, or no step helps."""

    def squared_error(candidate: Targets) -> float:
        return float((errors_with(candidate) ** 2).sum())

    for _ in range(_MAX_CLIMBING_STEPS):
        if errors_with(targets).max() <= tolerance:
            break
        best = min([targets, *_nearby_targets(targets, allow_trades)], key=squared_error)
        if best == targets:
            break
        targets = best
    return targets


def _nearby_targets(targets: Targets, allow_trades: bool) -> list[Targets]:
    """List the targets one step away.

    A step raises or lowers one stage's target. With `allow_trades` it may also raise one and lower
    another, which can change the win rate more finely.
    """
    stages = range(len(targets))
    nearby = [_step_target(targets, stage, direction) for stage in stages for direction in (-1, 1)]
    if allow_trades:
        for raised, lowered in permutations(stages[-_MAX_STAGES_IN_TRADES:], 2):
            nearby.append(_step_target(_step_target(targets, raised, 1), lowered, -1))
    return [candidate for candidate in nearby if candidate[0] >= 1]


def _step_target(targets: Targets, index: int, direction: int) -> Targets:
    """Move one target a step up (1) or down (-1), pushing the others so that they still rise."""
    moved = targets[index] + direction * max(1, targets[index] // _STEP_DIVISOR)
    earlier = [min(targets[other], moved - (index - other)) for other in range(index)]
    later = [
        max(targets[other], moved + (other - index)) for other in range(index + 1, len(targets))
    ]
    return (*earlier, moved, *later)


def _win_rate_with_relics(table: Table, *, largest: bool) -> float:
    """Return the table's win rate if every relic is the largest on offer, or else the smallest."""
    policy_arrays = policy_arrays_of(table)
    run_map = policy_arrays.map
    # These are indexed [cleared stage, relic branch]. A branch with no chance is only padding.
    is_possible = run_map.next_chances > 0
    next_multipliers = run_map.multipliers[run_map.next_entries]
    preference = next_multipliers if largest else -next_multipliers
    chosen_branch = np.where(is_possible, preference, -np.inf).argmax(axis=1)
    is_chosen = np.arange(is_possible.shape[1]) == chosen_branch[:, None]
    forced_chances = np.where(is_chosen & is_possible, 1.0, 0.0)
    forced_map = replace(run_map, next_chances=make_read_only(forced_chances))
    return summarise_occupancy("", compute_occupancy(forced_map, policy_arrays.hand_chances())).win
