"""Rising targets that give a wanted win rate or survival curve."""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from yacht_sim.base import html
from yacht_sim.base.arrays import Floats, frozen
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike
from yacht_sim.base.numbers import listed, share
from yacht_sim.base.progress import note, progress
from yacht_sim.base.wording import joined, percent
from yacht_sim.game.relics import fewest_holdings
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules, save_rules
from yacht_sim.strategy.exact import Exact, evaluate, summarise
from yacht_sim.strategy.flow import flow_of
from yacht_sim.strategy.policies import PolicyLike, load_policy, tabulate
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.runmap import map_run, room_for
from yacht_sim.strategy.table import Table, policy_arrays_of

if TYPE_CHECKING:
    import pandas as pd

Targets: TypeAlias = tuple[int, ...]

_CLOSE_ENOUGH = 0.002  # of the wanted win rate or loss rate, whichever is smaller
_QUICK = 5_000  # situations
_FAR = 0.02
_MOSTLY_LUCK = 0.5  # between the win rates with the worst relics and the best
_MOST_NUDGES = 100
_MOST_STAGES_FOR_PAIRS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The nearest rules found. Whole-number targets cannot give every rate: see `miss`."""

    rules: Rules
    exact: Exact
    wanted: Floats  # survival by stage
    miss: float  # in the win rate or, for a curve, at its furthest stage
    relic_luck: tuple[float, float]  # the win rates if every relic is the smallest, and the largest

    def save(self, path: PathLike) -> None:
        """Write the rules file."""
        save_rules(self.rules, path)

    def to_frame(self) -> pd.DataFrame:
        """One row a stage: its `target`, the survival `wanted`, and the exact `survival`."""
        columns = {
            "stage": np.arange(1, self.rules.stages + 1),
            "target": self.rules.targets,
            "wanted": self.wanted,
            "survival": self.exact.survival,
        }
        facts = {"miss": self.miss, "relic_luck": list(self.relic_luck)}
        return tidy(columns, self.rules, policy=self.exact.policy, **facts)

    def __repr__(self) -> str:
        return f"<{joined([tuning_summary(self), *tuning_notes(self)])}>"

    def _repr_html_(self) -> str:
        return html.table(
            tuning_summary(self), TUNING_HEADINGS, tuning_rows(self), *tuning_notes(self)
        )


TUNING_HEADINGS = ("Stage", "Target", "Wanted", "Survive")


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
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        survival: Or the share of runs that should clear each stage, which sets the number of
            stages.

    Returns:
        A `Tuning`, with the `rules` found, their `miss`, and the `relic_luck` that they leave.

    >>> import yacht_sim as ys
    >>> ys.tune(survival=[0.9, 0.5], rules="no-relics").rules.targets
    (11, 16)
    """
    rules, policy = load_rules(rules), load_policy(policy)
    if isinstance(policy, Table):
        raise YachtError("a table suits one set of targets. Pass the function, or a name.")
    wanted = _wanted(win, survival, rules.stages)
    _check_size(rules.replace(targets=range(1, len(wanted) + 1)))
    judged = slice(-1 if survival is None else 0, None)

    @functools.cache
    def judge(targets: Targets) -> Floats:
        advance(0)  # so that a slow search shows its bar from the start
        return evaluate(policy, rules.replace(targets=targets)).survival

    def misses(targets: Targets) -> Floats:
        errors: Floats = abs(judge(targets) - wanted)[judged]
        return errors

    with progress("Tuning", len(wanted) + 1) as advance:
        targets: Targets = ()
        for goal in wanted:
            targets += (_next_target(targets, goal, judge),)
            advance(1)
        enough = _CLOSE_ENOUGH * min(wanted[-1], 1 - wanted[-1])
        for _ in range(_MOST_NUDGES):
            if misses(targets).max() <= enough:
                break
            nearby = [targets, *_nudged(targets, pairs=survival is None)]
            nearest = min(nearby, key=lambda option: float((misses(option) ** 2).sum()))
            if nearest == targets:
                break
            targets = nearest
    table, miss = tabulate(policy, rules.replace(targets=targets)), float(misses(targets).max())
    exact = evaluate(table, table.rules)
    return Tuning(table.rules, exact, frozen(wanted), miss, _relic_luck(table))


def tuning_summary(tuning: Tuning) -> str:
    exact = tuning.exact
    text = (
        f"With targets {joined(tuning.rules.targets, ', ')}, {exact.policy} wins "
        f"{percent(exact.win, exact.loss)}; the miss is {100 * tuning.miss:.2f} percentage points."
    )
    far = " No rising whole targets were found that come nearer; try other plays or scores."
    return text + far * (tuning.miss > _FAR)


def tuning_notes(tuning: Tuning) -> list[str]:
    worst, best = tuning.relic_luck
    if worst == best:
        return []
    luck = (
        f"Relic luck: it wins {percent(worst)} if every relic is the smallest on offer, and "
        f"{percent(best)} if every one is the largest."
    )
    mend = 'To take that luck out, tune rules whose relics have draw = "cycle".'
    return [luck, mend] if best - worst > _MOSTLY_LUCK else [luck]


def tuning_rows(tuning: Tuning) -> list[tuple[str, ...]]:
    stages = zip(tuning.rules.targets, tuning.wanted, tuning.exact.survival, strict=True)
    return [
        (str(stage), f"{target:,}", percent(wanted), percent(got))
        for stage, (target, wanted, got) in enumerate(stages, 1)
    ]


def _relic_luck(table: Table) -> tuple[float, float]:
    """The same keeps, on a map where each clear has just one way on."""
    policy_arrays = policy_arrays_of(table)
    run_map, hands = policy_arrays.map, policy_arrays.hands()

    def win(sign: int) -> float:
        sizes = sign * run_map.multipliers[run_map.next_entries]
        dealt = run_map.next_chances > 0
        ways = np.where(dealt, sizes, -np.inf).argmax(axis=1)
        only = np.eye(dealt.shape[1])[ways] * dealt
        return summarise("", flow_of(replace(run_map, next_chances=frozen(only)), hands)).win

    return win(-1), win(1)


def _check_size(rules: Rules) -> None:
    """Hard targets let a stage meet nearly every score that its plays can make."""
    unreachable = rules.plays * max(rules.scores.points) + 1
    one_stage = len(map_run(rules.replace(targets=[unreachable])))
    stage_entries = fewest_holdings(rules.relics, (), rules.stages - 1)
    situations = one_stage * (
        stage_entries
        if one_stage * stage_entries > room_for(rules)
        else len(map_run(rules).stage_entries)
    )
    if situations > room_for(rules):
        raise YachtError(
            f"with harder targets these rules could have {situations:,} situations or more, and "
            f"the limit is {room_for(rules):,}. Use fewer stages, plays or kinds of relic."
        )
    if situations > _QUICK:
        note(f"Tuning up to {situations:,} situations, which may take some minutes.")


def _wanted(win: object, survival: object, stages: int) -> Floats:
    if (win is None) == (survival is None):
        raise YachtError(
            "give either a win rate, as --win 25%, or a survival curve, as --survival 0.9,0.7,0.4."
        )
    if survival is None:
        rate = share(win, "the win rate")
        if not 0 < rate < 1:
            raise YachtError(f"the win rate must lie between 0 and 1, as 25% does, not {win}.")
        risk = np.cumsum(np.arange(1, stages + 1) ** 2)
        return np.asarray(rate ** (risk / risk[-1]), np.float64)
    curve = np.array([share(value, "each survival") for value in listed(survival, "survival")])
    if not len(curve) or (np.diff(curve) > 0).any():
        raise YachtError("a survival curve never rises. Give one share a stage, as 0.9, 0.7, 0.4.")
    return curve


def _next_target(earlier: Targets, goal: float, judge: Callable[[Targets], Floats]) -> int:
    """The target, above the last, whose survival is nearest `goal`: doubling, then halving."""
    least = earlier[-1] + 1 if earlier else 1

    def survival(target: int) -> float:
        return float(judge((*earlier, target))[-1])

    def too_hard(target: int) -> bool:
        return survival(target) <= goal

    step = 1
    while not too_hard(least + step - 1):
        step *= 2
    span = range(least + step // 2, least + step)
    first = span[bisect.bisect_left(span, True, key=too_hard)]
    return min(max(first - 1, least), first, key=lambda target: abs(survival(target) - goal))


def _nudged(targets: Targets, *, pairs: bool) -> Iterator[Targets]:
    """Rising targets nearby: one moved, pushing its neighbours, or one up and another down."""

    def moved(start: Targets, stage: int, sign: int) -> Targets:
        new = start[stage] + sign * max(1, start[stage] // 50)
        below = [min(target, new - (stage - n)) for n, target in enumerate(start[:stage])]
        above = [max(target, new + n) for n, target in enumerate(start[stage + 1 :], 1)]
        return (*below, new, *above)

    stages = range(len(targets))
    options = [moved(targets, stage, sign) for stage in stages for sign in (-1, 1)]
    if pairs:
        late = stages[-_MOST_STAGES_FOR_PAIRS:]
        options += [moved(moved(targets, up, 1), down, -1) for up, down in permutations(late, 2)]
    return (option for option in options if option[0] >= 1)
