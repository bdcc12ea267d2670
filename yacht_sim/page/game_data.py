"""Export the rules of the game as the data that the phone page's scripts work from.

A situation is where a run stands as a play begins: its stage, plays left, score and relics. The run
map numbers every situation that a run can reach, and says where each hand leads from it. The
scripts hold no scoring rule. They are given that map, and find the best play on it themselves.

Situations and the ends of stages, cleared or lost, are numbered together as nodes. The main arrays
are `links` and `gains`: by situation and hand, the node that follows and the points earned.
The `Game` type in `web/run_map.js` describes each key of the data.
"""

import hashlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from yacht_sim.base.errors import YachtError
from yacht_sim.coach.review import GRADES, MISTAKES_EXPLAINED
from yacht_sim.game.engine import new_run
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules
from yacht_sim.lab.keep_differences import KeepDifference, find_keep_differences
from yacht_sim.strategy.default_objective import default_objective
from yacht_sim.strategy.objectives import SCORE, WIN, Objective
from yacht_sim.strategy.occupancy import compute_occupancy
from yacht_sim.strategy.policies import tabulate
from yacht_sim.strategy.runmap import RunMap, StageEntry, map_run
from yacht_sim.strategy.solver import solve_rules_cached
from yacht_sim.strategy.table import policy_arrays_of
from yacht_sim.strategy.total_ranges import total_ranges

MAX_SITUATIONS = 3_000

# The page's Drill tab has flash cards of the mistakes of these policies, which play as people do.
_ORDINARY_POLICIES = ("triple-or-better", "most-common", "greedy")
_CARDS_PER_DECK = 32
# Each stage takes a pass over the whole run map, so in a longer run neighbouring stages share one.
_MOST_STAGE_GROUPS = 8

_JSON_INFINITY = 1e9  # JSON has no infinity, so the lowest grade's limit is written as this


class _DrillCard(NamedTuple):
    """One decision to practise. It is written as an array, which `web/cards.js` reads."""

    situation: int
    rerolls_left: int
    dice: tuple[int, ...]


def export_game_data(rules: Rules) -> dict[str, Any]:
    """Return all that the page knows of the rules, ready to be written as JSON."""
    run_map = map_run(rules)
    if len(run_map) > MAX_SITUATIONS:
        raise YachtError(
            f"the rules '{rules.name}' have {len(run_map):,} situations, and a phone can solve "
            f"{MAX_SITUATIONS:,} without a wait. Use fewer stages, plays or kinds of relic, or "
            "lower targets; 'yacht-sim play --follow' takes any rules."
        )
    return {
        "id": _storage_id(rules),
        "name": rules.name,
        "recordHeader": _record_header(rules),
        "stages": rules.stages,
        "plays": rules.plays,
        "rerolls": rules.rerolls,
        "handNames": list(HAND_NAMES.values()),
        "handPoints": rules.scores.points,
        "handOfRoll": run_map.hand_of_roll.tolist(),
        "stageEntries": [_stage_entry_data(run_map, entry) for entry in run_map.stage_entries],
        "stageEntryOf": run_map.stage_entry_of.tolist(),
        "playsLeft": run_map.plays_left.tolist(),
        "scores": run_map.scores.tolist(),
        "links": run_map.successors.tolist(),
        "gains": run_map.gains.tolist(),
        "totalRanges": _total_range_data(run_map),
        "firstLostNode": run_map.lost_nodes.start,
        "defaultAim": default_objective(rules).name,
        # The most that the keeps may cost for each grade, as a share of what random keeps would.
        "grades": [
            {"grade": grade, "maxShare": min(max_share, _JSON_INFINITY)}
            for grade, max_share in GRADES.items()
        ],
        "mistakesExplained": MISTAKES_EXPLAINED,  # how many of the worst get a reason
        "drills": {objective.name: _drill_cards(rules, objective) for objective in (WIN, SCORE)},
    }


def _storage_id(rules: Rules) -> str:
    """Return a hash of the rules, under which the browser stores the player's runs.

    If the hash of some rules changed, a new page would not find the runs that an old one stored.
    """
    empty_record = str(Record(new_run(rules)))
    return hashlib.sha256(empty_record.encode()).hexdigest()[:12]


def _record_header(rules: Rules) -> str:
    """Return a run record's header, cut off where the page adds the name of the objective."""
    empty_record = str(Record(new_run(rules), objective=WIN.name))
    return empty_record.removesuffix(f"{WIN.name}\n")


def _total_range_data(run_map: RunMap) -> list[dict[str, int]]:
    lowest, highest = total_ranges(run_map)
    return [
        {"least": lowest.item(situation), "most": highest.item(situation)}
        for situation in range(len(run_map))
    ]


def _stage_entry_data(run_map: RunMap, entry: StageEntry) -> dict[str, Any]:
    """Return the data of a stage that is entered with certain relics, and of what can follow it."""
    branches = [
        {
            "relic": branch.relic or 0,  # its multiplier, or 0 if no relic is given
            "chance": branch.chance,
            "situation": run_map.stage_entries[branch.stage_entry].span.start,
        }
        for branch in entry.branches
    ]
    return {
        "stage": entry.start.stage,
        "target": run_map.rules.targets[entry.start.stage - 1],
        "multiplier": entry.start.multiplier,
        "branches": branches,
    }


def _drill_cards(rules: Rules, objective: Objective) -> list[_DrillCard]:
    """Return the decisions at which ordinary play loses most against best play, in each stage.

    A habit is one kind of mistake that a policy makes. Nearly every habit costs most in the same
    situation, such as the one with the largest multiplier. So the stages take turns, and each gives
    a card for its costliest habit that has none yet.
    """
    habits_by_stage = _habits_by_stage(rules, objective)
    card_of_habit: dict[tuple[str, ...], _DrillCard] = {}
    while any(habits_by_stage):
        for habits in habits_by_stage:
            while habits:
                habit = habits.pop(0)
                kind = (habit.hand, habit.when, habit.our_keep, habit.their_keep)
                case = habit.example
                rerolls_left = case.reroll_index + 1  # tables are indexed by rerolls left, less one
                card = _DrillCard(case.situation, rerolls_left, ROLLS[case.roll])
                if kind not in card_of_habit and card not in card_of_habit.values():
                    card_of_habit[kind] = card
                    break
    return list(card_of_habit.values())[:_CARDS_PER_DECK]


def _habits_by_stage(rules: Rules, objective: Objective) -> list[list[KeepDifference]]:
    """Return each stage's habits, the costliest first. The stages are in that order too."""
    best_play = solve_rules_cached(rules, objective)
    stage_groups = np.array_split(range(1, rules.stages + 1), min(rules.stages, _MOST_STAGE_GROUPS))
    habits_by_stage: list[list[KeepDifference]] = [[] for _ in stage_groups]
    for policy_name in _ORDINARY_POLICIES:
        policy = policy_arrays_of(tabulate(policy_name, rules))
        # How often the policy reaches each situation, so that common mistakes count for more.
        occupancy = compute_occupancy(policy.map, policy.hand_chances())
        for stages, habits in zip(stage_groups, habits_by_stage, strict=True):
            is_in_stage = np.isin(policy.map.stage_of, stages)
            chances_in_stage = np.where(is_in_stage, occupancy.node_chances, 0)
            habits += find_keep_differences(
                policy,
                replace(occupancy, node_chances=chances_in_stage),
                best_play.policy_arrays,
                best_play.hand_values,
            )
    for habits in habits_by_stage:
        habits.sort(key=lambda habit: habit.cost, reverse=True)
    return sorted(filter(None, habits_by_stage), key=lambda habits: habits[0].cost, reverse=True)
