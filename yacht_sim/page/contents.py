"""All that the page knows of the game. `web/game.js` describes the same data."""

from typing import Any

from yacht_sim.base.dates import DateLike, add_days, date_range, to_date
from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.progress import progress
from yacht_sim.coach.review import GRADES
from yacht_sim.daily.evidence.source import Knowledge
from yacht_sim.daily.planner.plan import Plan, plan_from
from yacht_sim.game.engine import Awaits, new_run, retrace
from yacht_sim.game.hands import HAND_NAMES
from yacht_sim.game.lattice import ROLLS
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules
from yacht_sim.lab.habits import find_habits
from yacht_sim.strategy.exact import evaluate
from yacht_sim.strategy.flow import flow_of
from yacht_sim.strategy.objectives import SCORE, WIN, Objective
from yacht_sim.strategy.policies import tabulate
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solver import solved
from yacht_sim.strategy.table import playbook_of

MAX_SITUATIONS = 3_000
MAX_DAYS = 366

_DEFAULT_DAYS = 60
_SELDOM_LOST = 0.01  # if best play loses less, the page starts out playing for score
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
    legs = [
        {
            "stage": leg.entry.stage,
            "target": rules.targets[leg.entry.stage - 1],
            "multiplier": leg.entry.multiplier,
            "relics": leg.entry.relics,
            "ways": [(w.relic or 0, w.chance, run_map.legs[w.leg].span.start) for w in leg.ways],
        }
        for leg in run_map.legs
    ]
    return {
        "name": rules.name,
        "header": str(Record(new_run(rules))),
        "stages": rules.stages,
        "plays": rules.plays,
        "rerolls": rules.rerolls,
        "hands": list(HAND_NAMES.values()),
        "points": rules.scores.points,
        "handOfRoll": run_map.hand_of_roll.tolist(),
        "legs": legs,
        "legOf": run_map.leg_of.tolist(),
        "playsLeft": run_map.plays_left.tolist(),
        "scores": run_map.scores.tolist(),
        "links": run_map.links.tolist(),
        "gains": run_map.gains.tolist(),
        "firstLost": run_map.lost.start,
        "usualAim": (SCORE if evaluate(WIN.policy, rules).loss < _SELDOM_LOST else WIN).name,
        "grades": [(grade, min(most, 1e9)) for grade, most in GRADES.items()],
        "drills": {objective.name: _drill(rules, objective) for objective in (WIN, SCORE)},
    }


def plan_data(
    source: Knowledge, rules: Rules, start: DateLike, end: DateLike, tz: str | None
) -> dict[str, Any]:
    """By date. Dates that the source does not know are left out, unless that is all of them."""
    first = to_date("yesterday" if start is None else start, tz)
    last = (
        add_days(first, source.usual_days(_DEFAULT_DAYS) - 1) if end is None else to_date(end, tz)
    )
    dates = date_range(min(first, last) if start is None else first, last, MAX_DAYS)
    plans, refusals = {}, []
    with progress("Planning days", len(dates)) as advance:
        for date in dates:
            try:
                days = source.days(date, rules)
            except SavedGameError:
                raise
            except YachtError as error:
                refusals.append(error)
            else:
                plans[str(date)] = _written(plan_from(source, days, new_run(rules)))
            advance(1)
    if not plans:
        raise refusals[0]
    return plans


def _written(plan: Plan) -> dict[str, Any]:
    """A die is its digit, and a keep or a relic is a move as in `web/run.js`."""
    moves: list[str] = []
    for point, step in retrace(plan.run):
        if point.awaits is Awaits.DICE:
            moves += map(str, step)
        elif point.awaits is Awaits.DECISION:
            moves.append(f"k{sum(1 << position - 1 for position in step)} ")
        else:
            moves.append(f"r{step} ")
    return {"moves": "".join(moves), "trust": plan.trust, "basis": plan.notes[-1]}


def _drill(rules: Rules, objective: Objective) -> list[tuple[int, int, tuple[int, ...]]]:
    """The costliest case of each of ordinary players' costliest habits."""
    habits, best = [], solved(rules, objective)
    for name in _ORDINARY_PLAYERS:
        playbook = playbook_of(tabulate(name, rules))
        flow = flow_of(playbook.map, playbook.hands())
        habits += find_habits(playbook, flow, best.playbook, best.stakes)[:_CARDS_EACH]
    worst = (habit.case for habit in sorted(habits, key=lambda habit: -habit.cost))
    return list(dict.fromkeys((at, row + 1, ROLLS[roll]) for at, row, roll, *_ in worst))
