"""Turning a plain function into a table, and checking that a table can stand for it."""

import math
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
from yacht_sim.game.lattice import KEEP_INDEX, ROLLS
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import Policy, State, ask, policy_name
from yacht_sim.strategy.playbook import Playbook, blank_sheets
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.table import Table

AnyPolicy = TypeVar("AnyPolicy", bound=Callable[..., object])

_WITHIN_A_PLAY = ("dice", "rerolls_left", "rules", "hand", "points")
_READABLE = (*(field.name for field in fields(State)), "target", "needed", "hand", "points")
_DECLARATION = "_yacht_depends_on"
_SECOND_ASKINGS = 60_000  # every decision under the presets


def depends_on(*attributes: str) -> Callable[[AnyPolicy], AnyPolicy]:
    """Declare all that a policy reads of the state, so that its table is made sooner.

    It is then asked about one of each group of situations that agree in those attributes. The
    dice, the rerolls left and the rules go without saying.
    """
    names = [choose(name, _READABLE, "state attribute") for name in attributes]

    def declare(policy: AnyPolicy) -> AnyPolicy:
        setattr(policy, _DECLARATION, tuple(name for name in names if name not in _WITHIN_A_PLAY))
        return policy

    return declare


def tabulate_function(policy: Policy, rules: Rules, *, check: bool = True) -> Table:
    """Ask `policy` at every decision; to `check` it, ask again in another order."""
    run_map, likeness = map_run(rules), _likeness(policy)
    numbers: dict[Hashable, int] = {}
    models = (likeness(run_map.state(at, 0, 0)) for at in range(len(run_map)))
    sheet_of = np.array([numbers.setdefault(model, len(numbers)) for model in models])
    sheets = blank_sheets(len(numbers), rules)
    with progress(f"Tabulating {policy_name(policy)}", len(sheets)) as advance:
        for sheet, at in zip(sheets, np.unique(sheet_of, return_index=True)[1], strict=True):
            for left in range(rules.rerolls, 0, -1):
                states = run_map.states(at, left)
                sheet[left - 1] = [KEEP_INDEX[ask(policy, state)] for state in states]
            advance(1)
    playbook = Playbook(run_map, frozen(sheets), frozen(sheet_of))
    if check:
        _ask_again(policy, playbook)
    return Table(policy_name(policy), playbook)


def _likeness(policy: Policy) -> Callable[[State], Hashable]:
    # A wrapper made with functools.wraps inherits the declaration but may read more.
    declared = None if hasattr(policy, "__wrapped__") else getattr(policy, _DECLARATION, None)
    if declared is None:
        return operator.attrgetter("stage", "plays_left", "score", "relics")
    return operator.attrgetter("rerolls_left", *declared)


def _ask_again(policy: Policy, playbook: Playbook) -> None:
    run_map = playbook.map
    shape = (len(run_map), run_map.rules.rerolls, len(ROLLS))
    picks = random.Random(0).sample(range(math.prod(shape)), min(math.prod(shape), _SECOND_ASKINGS))
    if not picks:
        return
    for at, row, roll in np.column_stack(np.unravel_index(picks, shape)).tolist():
        state = run_map.state(at, row + 1, roll)
        if (second := ask(policy, state)) != (first := playbook.answer(at, state)):
            undeclared = hasattr(policy, _DECLARATION)
            raise UnsteadyPolicyError(
                f"the policy {policy_name(policy)!r} is random or has memory"
                f"{', or reads more than its depends_on says' if undeclared else ''}: it kept "
                f"{list(first)} and then {list(second)} at {state}. It has no table and "
                "no exact values. Make it depend on the state alone. Until then only simulate and "
                "compare take it, and they play it on the readable engine, which is far slower."
            )
