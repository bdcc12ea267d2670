"""Turning a plain function into a table, and checking that a table can stand for it."""

import functools
import math
import operator
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar, cast

import numpy as np

from yacht_sim.base.arrays import Ints
from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError, YachtError, located
from yacht_sim.base.names import choose
from yacht_sim.base.progress import progress
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.policy import Choice, Mix, Policy, ask, policy_name, shares
from yacht_sim.game.rules import Rules
from yacht_sim.game.state import State, Total
from yacht_sim.strategy.policy_arrays import PolicyArrays, TableBuilder
from yacht_sim.strategy.runmap import RunMap, map_run, pair_keys
from yacht_sim.strategy.states import FIELDS, OF_THE_SITUATION
from yacht_sim.strategy.totalmap import TooManyTotalsError, split

AnyPolicy = TypeVar("AnyPolicy", bound=Callable[..., object])

MAX_ASKINGS_BY_TOTAL = 25_000_000  # a minute or two

_WANTS_TOTAL = -1
_DECLARATION = "_yacht_depends_on"
_SECOND_ASKINGS = 60_000  # every decision under the presets


def depends_on(*attributes: str) -> Callable[[AnyPolicy], AnyPolicy]:
    """Declare all that a policy reads of the state, so that its table is made sooner.

    It is then asked about one of each group of situations that agree in those attributes. The dice,
    the rerolls left and the rules go without saying.

    Args:
        attributes: The names of the state's fields that the policy reads.

    Returns:
        A decorator.

    >>> import yacht_sim as ys
    >>> @ys.depends_on("needed")
    ... def enough(state):
    ...     return state.dice if state.points >= state.needed else ()
    >>> ys.evaluate(enough).policy
    'enough'
    """
    names = [choose(name, (*FIELDS, "rules"), "state attribute") for name in attributes]

    def declare(policy: AnyPolicy) -> AnyPolicy:
        declared = tuple(name for name in names if name in OF_THE_SITUATION)
        try:
            setattr(policy, _DECLARATION, declared)
        except (AttributeError, TypeError):  # it has slots, is frozen or is a bound method
            return declare(cast(AnyPolicy, functools.partial(policy)))
        return policy

    return declare


def tabulate_function(policy: Policy, rules: Rules, *, check: bool = True) -> PolicyArrays:
    """Ask `policy` at every decision; to `check` it, ask again in another order."""
    run_map, builder = map_run(rules), TableBuilder(rules)
    likeness, numbers = _likeness(policy), dict[Hashable, int]()
    likenesses = (likeness(run_map.state(at, 0, 0)) for at in range(len(run_map)))
    model_of = np.array([numbers.setdefault(model, len(numbers)) for model in likenesses])
    keep_table_of: Ints = np.zeros(len(numbers), np.intp)
    drafts = {}
    with progress(f"Tabulating {policy_name(policy)}", len(numbers)) as advance:
        for model, at in enumerate(np.unique(model_of, return_index=True)[1]):
            keep_table = _without_totals(policy, run_map, at, builder)
            if (keep_table == _WANTS_TOTAL).any():
                drafts[model] = keep_table
                _split_for(policy, run_map)  # so that a refusal comes at once
            else:
                keep_table_of[model] = builder.keep_table_number(keep_table)
            advance(1)
    if drafts:
        run_map = _split_for(policy, run_map)
        model_of = model_of[run_map.base_node[: len(run_map)]]
        keep_table_of = _with_totals(policy, run_map, model_of, keep_table_of, drafts, builder)
    policy_arrays = builder.policy_arrays(
        run_map, keep_table_of if drafts else keep_table_of[model_of]
    )
    if check and rules.rerolls:
        _ask_again(policy, policy_arrays, builder.choices)
    return policy_arrays


def _likeness(policy: Policy) -> Callable[[State], Hashable]:
    # A wrapper made with functools.wraps inherits the declaration but may read more.
    declared = None if hasattr(policy, "__wrapped__") else getattr(policy, _DECLARATION, None)
    if declared is None:
        return operator.attrgetter("stage", "plays_left", "score", "relics")
    return operator.attrgetter("rerolls_left", *declared)


def _without_totals(policy: Policy, run_map: RunMap, at: int, builder: TableBuilder) -> Ints:
    """A situation's sheet, but for the decisions at which the policy looks at the total."""
    keep_table, situation, total = np.empty(builder.shape, np.int64), run_map.situation(at), Total()
    for left in range(run_map.rules.rerolls, 0, -1):
        states = [State(dice, left, *situation, run_map.rules, total) for dice in ROLLS]
        choices = (_ask_blind(policy, state, total) for state in states)
        keep_table[left - 1] = [
            _WANTS_TOTAL if c is None else builder.choice_number(c) for c in choices
        ]
    return keep_table


def _ask_blind(policy: Policy, state: State, total: Total) -> Choice | None:
    looks = total.looks
    try:
        choice = ask(policy, state)
    except PolicyError:
        if total.looks == looks:
            raise
        return None
    return choice if total.looks == looks else None


def _split_for(policy: Policy, run_map: RunMap) -> RunMap:
    with located(f"the policy {policy_name(policy)!r} reads state.total"):
        try:
            return split(run_map, None)
        except TooManyTotalsError as error:
            raise TooManyTotalsError(
                f"{error} The limit holds for ys.batched too; reach-N has far fewer."
            ) from None


def _with_totals(
    policy: Policy,
    run_map: RunMap,
    model_of: Ints,
    sheet_of_model: Ints,
    drafts: dict[int, Ints],
    builder: TableBuilder,
) -> Ints:
    """Finish each draft for each of its totals, and return the sheet of every situation."""
    gaps = {
        model: np.argwhere(keep_table == _WANTS_TOTAL).tolist()
        for model, keep_table in drafts.items()
    }
    totals = run_map.totals[: len(run_map)] * np.isin(model_of, list(drafts))
    _, cases, case_of = np.unique(
        pair_keys(model_of, totals), return_index=True, return_inverse=True
    )
    askings = sum(len(gaps.get(model, ())) for model in model_of[cases].tolist())
    if askings > MAX_ASKINGS_BY_TOTAL:
        raise YachtError(
            f"the policy {policy_name(policy)!r} reads state.total, so under "
            f"'{run_map.rules.name}' it would be called {askings:,} times; the limit is "
            f"{MAX_ASKINGS_BY_TOTAL:,}. Write it for arrays with ys.batched, which has no such "
            "limit, or read the total in fewer states."
        )
    sheet_of_case = sheet_of_model[model_of[cases]]
    with progress(f"Tabulating {policy_name(policy)} by total", askings) as advance:
        for case, (at, model) in enumerate(zip(cases, model_of[cases].tolist(), strict=True)):
            if model in drafts:
                keep_table, total = drafts[model].copy(), run_map.total(at)
                situation = run_map.situation(at)
                for row, roll in gaps[model]:
                    state = State(ROLLS[roll], row + 1, *situation, run_map.rules, total)
                    keep_table[row, roll] = builder.choice_number(ask(policy, state))
                sheet_of_case[case] = builder.keep_table_number(keep_table)
                advance(len(gaps[model]))
    return sheet_of_case[case_of]


def second_askings(run_map: RunMap) -> tuple[Ints, ...]:
    """Decisions on which to check a table, shuffled: situations, rerolls left - 1, and rolls."""
    shape = (len(run_map), run_map.rules.rerolls, len(ROLLS))
    count = math.prod(shape)
    picks = np.random.default_rng(0).choice(count, min(count, _SECOND_ASKINGS), replace=False)
    return np.unravel_index(picks, shape)


def _ask_again(policy: Policy, policy_arrays: PolicyArrays, choices: Mapping[Choice, int]) -> None:
    run_map = policy_arrays.map
    places, rows, rolls = second_askings(run_map)
    numbers = policy_arrays.keep_tables[policy_arrays.keep_table_of[places], rows, rolls]
    about = functools.cache(lambda at: (*run_map.situation(at), run_map.rules, run_map.total(at)))
    for at, row, roll, number in zip(
        *(c.tolist() for c in (places, rows, rolls, numbers)), strict=True
    ):
        state = State(ROLLS[roll], row + 1, *about(at))
        if choices.get(second := ask(policy, state)) != number:
            first = policy_arrays.answer(at, state)
            undeclared = hasattr(policy, _DECLARATION)
            raise UnsteadyPolicyError(
                f"the policy {policy_name(policy)!r} is random or has memory"
                f"{', or reads more than its depends_on says' if undeclared else ''}: it kept "
                f"{_shown(first)} and then {_shown(second)} at {state}. It has no table and no "
                "exact values. To choose at random, return the chance of each keep, as "
                "{(6, 6): 0.9, (): 0.1}; that is exact and fast. Until then only simulate and "
                "compare take it, and they play it on the readable engine, which is far slower."
            )


def _shown(choice: Choice) -> object:
    return shares(choice) if isinstance(choice, Mix) else list(choice)
