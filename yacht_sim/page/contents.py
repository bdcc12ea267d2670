"""All that the page knows of the game. `web/game.js` describes the same data."""

import hashlib
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.coach.review import GRADES, MISTAKES_EXPLAINED
from yacht_sim.game.engine import new_run
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules
from yacht_sim.lab.habits import find_habits
from yacht_sim.strategy.default_objective import default_objective
from yacht_sim.strategy.flow import flow_of
from yacht_sim.strategy.objectives import SCORE, WIN, Objective
from yacht_sim.strategy.policies import tabulate
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solver import solved
from yacht_sim.strategy.table import policy_arrays_of

MAX_SITUATIONS = 3_000

_ORDINARY_PLAYERS = ("triple-or-better", "most-common", "greedy")
_CARDS_EACH = 15


def game_data(rules: Rules) -> dict[str, Any]:
    run_map = map_run(rules)
    if len(run_map) > MAX_SITUATIONS:
        raise YachtError(
            f"the rules '{rules.name}' have {len(run_map):,} situations, and a phone can solve "
            f"{MAX_SITUATIONS:,} without a wait. Use fewer stages, plays or kinds of relic, or "
            "lower targets; 'yacht-sim play --follow' takes any rules."
        )
    stage_entries = [
        {
            "stage": stage_entry.start.stage,
            "target": rules.targets[stage_entry.start.stage - 1],
            "multiplier": stage_entry.start.multiplier,
            "relics": stage_entry.start.relics,
            "ways": [
                (w.relic or 0, w.chance, run_map.stage_entries[w.stage_entry].span.start)
                for w in stage_entry.branches
            ],
        }
        for stage_entry in run_map.stage_entries
    ]
    plain, aimed = (str(Record(new_run(rules), objective=aim)) for aim in (None, WIN.name))
    return {
        "id": hashlib.sha256(plain.encode()).hexdigest()[:12],
        "name": rules.name,
        "header": aimed.removesuffix(f"{WIN.name}\n"),
        "stages": rules.stages,
        "plays": rules.plays,
        "rerolls": rules.rerolls,
        "hands": list(HAND_NAMES.values()),
        "points": rules.scores.points,
        "handOfRoll": run_map.hand_of_roll.tolist(),
        "legs": stage_entries,
        "legOf": run_map.stage_entry_of.tolist(),
        "playsLeft": run_map.plays_left.tolist(),
        "scores": run_map.scores.tolist(),
        "links": run_map.links.tolist(),
        "gains": run_map.gains.tolist(),
        "firstLost": run_map.lost.start,
        "usualAim": default_objective(rules).name,
        "grades": [(grade, min(most, 1e9)) for grade, most in GRADES.items()],
        "mistakesExplained": MISTAKES_EXPLAINED,
        "drills": {objective.name: _drill(rules, objective) for objective in (WIN, SCORE)},
    }


def _drill(rules: Rules, objective: Objective) -> list[tuple[int, int, tuple[int, ...]]]:
    """The costliest case of each of ordinary players' costliest habits."""
    habits, best = [], solved(rules, objective)
    for name in _ORDINARY_PLAYERS:
        policy_arrays = policy_arrays_of(tabulate(name, rules))
        flow = flow_of(policy_arrays.map, policy_arrays.hands())
        habits += find_habits(policy_arrays, flow, best.policy_arrays, best.stakes)[:_CARDS_EACH]
    worst = (habit.case for habit in sorted(habits, key=lambda habit: -habit.cost))
    return list(dict.fromkeys((at, row + 1, ROLLS[roll]) for at, row, roll, *_ in worst))
