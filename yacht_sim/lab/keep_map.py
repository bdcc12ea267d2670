"""How a policy's keep changes with the roll and with the points that it still needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yacht_sim.base.arrays import Flags, Ints
from yacht_sim.base.errors import YachtError
from yacht_sim.base.numbers import Count, whole
from yacht_sim.base.progress import note
from yacht_sim.base.wording import joined, plural
from yacht_sim.game.keeps import keep_kind
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.policy import ask, policy_name, shares
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.game.state import State, Total, make_state
from yacht_sim.strategy.policies import PolicyLike, load_policy, tabulate
from yacht_sim.strategy.results import tidy
from yacht_sim.strategy.runmap import RunMap, map_run
from yacht_sim.strategy.solver import Optimal
from yacht_sim.strategy.table import Table, policy_arrays_of

if TYPE_CHECKING:
    import pandas as pd

_MOST_NEEDS = 24
_MOMENT = "stage", "multiplier", "plays_left", "rerolls_left"


def keep_map(
    policy: PolicyLike = "optimal",
    rules: RulesLike = None,
    *,
    stage: Count | None = None,
    plays_left: Count = 1,
    rerolls_left: Count | None = None,
    multiplier: Count | None = None,
) -> pd.DataFrame:
    """List how a policy's keep changes with the roll and with the points that it still needs.

    It is asked only in states that a run can reach. `needed` is in hand points, before the
    multiplier: to the stage's target or, for `reach-N`, to the goal. Of a mix of keeps, the
    likeliest is given.

    Args:
        policy: A function of the state, a name such as `greedy` or `reach-10000`,
            `file.py:function`, or a saved table's path.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.
        stage: The stage; the last by default.
        plays_left: The plays left, this one included.
        rerolls_left: The rerolls left in this play; all by default.
        multiplier: The product of the relics held; by default the stage's middle one.

    Returns:
        A DataFrame with a row for each roll and need, for `plots.keeps`. `score` and `total`
        are those of the state that stands for the need.

    >>> import yacht_sim as ys
    >>> ys.keep_map("most-common")["keep"][1]
    '1111'
    """
    policy, rules = load_policy(policy), load_rules(rules)
    stage = rules.stages if stage is None else stage
    asked = make_state(
        ROLLS[0], rules, stage=stage, plays_left=plays_left, rerolls_left=rerolls_left
    )
    tabled = isinstance(policy, Table | Optimal)
    run_map = policy_arrays_of(tabulate(policy, rules)).map if tabled else map_run(rules)
    places, totals = _situations_like(asked, multiplier, run_map), _least_totals(run_map)
    first, goal = run_map.situation(places[0]), max(run_map.goals or (0,))
    if goal:
        short = np.maximum(goal - totals[places], 0)
        needs = -(-short // first.multiplier)
        in_reach = (short > 0) & (short <= run_map.most_to_come[places])
    else:
        needs = run_map.needed[places]
        in_reach = needs <= first.plays_left * max(rules.scores.points)
    rows = []
    for needed, at in _spread(needs, places, in_reach):
        for dice in ROLLS:
            total = Total(totals.item(at))
            state = State(dice, asked.rerolls_left, *run_map.situation(at), rules, total)
            chances = shares(ask(policy, state) if state.rerolls_left else dice)
            keep = max(chances, key=chances.__getitem__)
            rows.append(
                {
                    "needed": needed,
                    "dice": joined(dice, ""),
                    "hand": state.hand,
                    "keep": joined(keep, ""),
                    "kind": keep_kind(keep),
                    "score": state.score,
                    "total": total.value,
                }
            )
    moment = {name: getattr(state, name) for name in _MOMENT}
    return tidy(rows, rules, policy=policy_name(policy), goal=goal or None, **moment)


def _situations_like(asked: State, multiplier: Count | None, run_map: RunMap) -> Ints:
    """Those of one stage, multiplier and number of plays left."""
    places = np.flatnonzero(run_map.stage_of[: len(run_map)] == asked.stage)
    possible = np.unique(run_map.multipliers[places]).tolist()
    held = possible[len(possible) // 2] if multiplier is None else multiplier
    if (held := whole(held, "the multiplier", 1, MAX_SCORE)) not in possible:
        nearest = sorted(sorted(possible, key=lambda one: abs(one - held))[:8])
        raise YachtError(
            f"under '{asked.rules.name}', stage {asked.stage} cannot have x{held}. "
            f"Choose a multiplier that it can, as x{joined(nearest, ', x')}."
        )
    places = places[run_map.multipliers[places] == held]
    plays = max(asked.plays_left, int(run_map.plays_left[places].min()))
    if plays > asked.plays_left:
        note(f"That stage is always over sooner, so this is with {plural(plays, 'play')} left.")
    return np.asarray(places[run_map.plays_left[places] == plays])


def _least_totals(run_map: RunMap) -> Ints:
    """[place]: the least total with which a run comes there."""
    least = np.full(run_map.node_count, MAX_SCORE, np.int64)
    least[0] = 0
    for clears, waves in reversed(list(run_map.backwards())):
        for wave in reversed(waves):
            np.minimum.at(least, run_map.links[wave], least[wave, None] + run_map.gains[wave])
        rows, ways = np.nonzero(run_map.next_chances[clears])
        entries = run_map.next_entries[clears[rows], ways]
        np.minimum.at(least, entries, least[len(run_map) + clears[rows]])
    return least


def _spread(needs: Ints, places: Ints, in_reach: Flags) -> list[tuple[int, int]]:
    """Evenly spaced needs, each with a place; only those that are in reach, if any are."""
    if in_reach.any():
        needs, places = needs[in_reach], places[in_reach]
    _, firsts = np.unique(needs, return_index=True)
    picks = np.linspace(0, len(firsts) - 1, min(len(firsts), _MOST_NEEDS)).round().astype(int)
    return [(needs.item(row), places.item(row)) for row in firsts[picks]]
