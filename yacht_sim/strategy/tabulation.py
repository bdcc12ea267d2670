"""Turning a plain function into a table, and checking that a table can stand for it."""

import operator
import random
from collections.abc import Callable, Hashable
from dataclasses import fields
from typing import TypeVar

import numpy as np

from yacht_sim.base.arrays import frozen
from yacht_sim.base.errors import UnsteadyPolicyError
from yacht_sim.base.names import choose
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import KEEP_INDEX, KEEPS, ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import Policy, Situation, State, ask, policy_name
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.table import Table, blank_keeps

AnyPolicy = TypeVar("AnyPolicy", bound=Policy)

_WITHIN_A_PLAY = ("dice", "rerolls_left", "rules", "hand", "points")
_READABLE = (*(field.name for field in fields(State)), "target", "needed", "hand", "points")
_SECOND_ASKINGS = 60_000  # every decision under the presets


def depends_on(*attributes: str) -> Callable[[AnyPolicy], AnyPolicy]:
    """Declare all that a policy reads of the state, so that its table is made sooner.

    It is then asked about one of each group of situations that agree in those attributes. The
    dice, the rerolls left and the rules go without saying.
    """
    names = [choose(name, _READABLE, "state attribute") for name in attributes]

    def declare(policy: AnyPolicy) -> AnyPolicy:
        vars(policy)["_depends_on"] = tuple(name for name in names if name not in _WITHIN_A_PLAY)
        return policy

    return declare


def tabulate_function(policy: Policy, rules: Rules, *, check: bool = True) -> Table:
    """Ask `policy` at every decision; to `check` it, ask again in another order."""
    run_map = map_run(rules)
    keeps = blank_keeps(len(run_map), rules)
    likeness = _likeness(policy)
    asked: dict[Hashable, int] = {}
    with progress(f"Tabulating {policy_name(policy)}", len(run_map)) as advance:
        for at, situation in enumerate(run_map.situations):
            model = asked.setdefault(likeness(State(ROLLS[0], 0, *situation, rules)), at)
            if model < at:
                keeps[at] = keeps[model]
            else:
                for left in range(rules.rerolls, 0, -1):
                    states = (State(dice, left, *situation, rules) for dice in ROLLS)
                    keeps[at, left - 1] = [KEEP_INDEX[ask(policy, state)] for state in states]
            advance(1)
    table = Table(policy_name(policy), run_map, frozen(keeps))
    if check:
        _ask_again(policy, table, run_map)
    return table


def _likeness(policy: Policy) -> Callable[[State], Hashable]:
    # A wrapper made with functools.wraps inherits the declaration but may read more.
    declared = None if hasattr(policy, "__wrapped__") else getattr(policy, "_depends_on", None)
    if declared is None:
        return operator.attrgetter("stage", "plays_left", "score", "relics")
    return operator.attrgetter("rerolls_left", *declared)


def _ask_again(policy: Policy, table: Table, run_map: RunMap) -> None:
    keeps = table._keeps
    picks = random.Random(0).sample(range(keeps.size), min(keeps.size, _SECOND_ASKINGS))
    if not picks:
        return
    decisions = zip(*(axis.tolist() for axis in np.unravel_index(picks, keeps.shape)), strict=True)
    for (at, row, roll), first in zip(decisions, keeps.ravel()[picks].tolist(), strict=True):
        situation: Situation = run_map.situations[at]
        state = State(ROLLS[roll], row + 1, *situation, run_map.rules)
        if (second := ask(policy, state)) != KEEPS[first]:
            undeclared = hasattr(policy, "_depends_on")
            raise UnsteadyPolicyError(
                f"the policy {table.name!r} is random or has memory"
                f"{', or reads more than its depends_on says' if undeclared else ''}: it kept "
                f"{list(KEEPS[first])} and then {list(second)} at {state}. It has no table and "
                "no exact values. Make it depend on the state alone, or use simulate or "
                "compare, which play it on the readable engine."
            )
