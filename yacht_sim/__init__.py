"""Exact solver, fast simulator and daily planner for Yacht Roguelike.

The names listed here, `yacht_sim.plots` and `yacht_sim.widgets` are the public surface. Each is
imported on first use, so that nothing waits for Numba, pandas or matplotlib unless it needs them.
"""

import importlib
from typing import TYPE_CHECKING

from yacht_sim.base.version import __version__

if TYPE_CHECKING:
    from yacht_sim import plots, widgets
    from yacht_sim.analysis.advice import Advice, advise
    from yacht_sim.analysis.card import Card, strategy_card
    from yacht_sim.analysis.comparison import compare, score_distributions, survival
    from yacht_sim.analysis.days import compare_days, rank_days
    from yacht_sim.analysis.explanation import explain
    from yacht_sim.analysis.export.files import export, export_rows, load_export
    from yacht_sim.analysis.game import Game, play
    from yacht_sim.analysis.keep_map import keep_map
    from yacht_sim.analysis.review import Review, review
    from yacht_sim.analysis.sweeping import sweep
    from yacht_sim.analysis.tuning import Tuning, tune
    from yacht_sim.base.errors import PolicyError, UnsteadyPolicyError, YachtError
    from yacht_sim.daily.calibration.calibrate import Calibration, calibrate
    from yacht_sim.daily.planner.plan import Plan, plan_day, play_day
    from yacht_sim.daily.sources.listing import day_dice
    from yacht_sim.daily.sources.loading import load_source, recorded_dice, save_source
    from yacht_sim.daily.sources.source import Source
    from yacht_sim.game.dice import Dice
    from yacht_sim.game.engine import Play, Run
    from yacht_sim.game.hands import HANDS
    from yacht_sim.game.record import Record, load_record
    from yacht_sim.game.relics import Relics
    from yacht_sim.game.rules import Rules
    from yacht_sim.game.rules_file import load_rules, save_rules
    from yacht_sim.game.scoring import score_hands
    from yacht_sim.game.state import State, make_state
    from yacht_sim.simulation.sample import Sample
    from yacht_sim.simulation.simulator import simulate
    from yacht_sim.strategy.exact import Exact, evaluate
    from yacht_sim.strategy.policies import POLICIES, load_policy, tabulate
    from yacht_sim.strategy.solver import Option, Solution, solve
    from yacht_sim.strategy.table import Table
    from yacht_sim.strategy.tabulation import depends_on

__all__ = [
    "HANDS",
    "POLICIES",
    "Advice",
    "Calibration",
    "Card",
    "Dice",
    "Exact",
    "Game",
    "Option",
    "Plan",
    "Play",
    "PolicyError",
    "Record",
    "Relics",
    "Review",
    "Rules",
    "Run",
    "Sample",
    "Solution",
    "Source",
    "State",
    "Table",
    "Tuning",
    "UnsteadyPolicyError",
    "YachtError",
    "__version__",
    "advise",
    "calibrate",
    "compare",
    "compare_days",
    "day_dice",
    "depends_on",
    "evaluate",
    "explain",
    "export",
    "export_rows",
    "keep_map",
    "load_export",
    "load_policy",
    "load_record",
    "load_rules",
    "load_source",
    "make_state",
    "plan_day",
    "play",
    "play_day",
    "plots",
    "rank_days",
    "recorded_dice",
    "review",
    "save_rules",
    "save_source",
    "score_distributions",
    "score_hands",
    "simulate",
    "solve",
    "strategy_card",
    "survival",
    "sweep",
    "tabulate",
    "tune",
    "widgets",
]

_HOMES = {
    "base.errors": "PolicyError UnsteadyPolicyError YachtError",
    "game.dice": "Dice",
    "game.engine": "Play Run",
    "game.hands": "HANDS",
    "game.record": "Record load_record",
    "game.relics": "Relics",
    "game.rules": "Rules",
    "game.rules_file": "load_rules save_rules",
    "game.scoring": "score_hands",
    "game.state": "State make_state",
    "strategy.exact": "Exact evaluate",
    "strategy.policies": "POLICIES load_policy tabulate",
    "strategy.solver": "Option Solution solve",
    "strategy.table": "Table",
    "strategy.tabulation": "depends_on",
    "simulation.sample": "Sample",
    "simulation.simulator": "simulate",
    "daily.calibration.calibrate": "Calibration calibrate",
    "daily.sources.listing": "day_dice",
    "daily.planner.plan": "Plan plan_day play_day",
    "daily.sources.source": "Source",
    "daily.sources.loading": "load_source recorded_dice save_source",
    "analysis.advice": "Advice advise",
    "analysis.card": "Card strategy_card",
    "analysis.comparison": "compare score_distributions survival",
    "analysis.days": "compare_days rank_days",
    "analysis.explanation": "explain",
    "analysis.export.files": "export export_rows load_export",
    "analysis.game": "Game play",
    "analysis.keep_map": "keep_map",
    "analysis.review": "Review review",
    "analysis.sweeping": "sweep",
    "analysis.tuning": "Tuning tune",
}

if not TYPE_CHECKING:  # hidden from type checkers, so that they still catch a misspelt name

    def __getattr__(name: str) -> object:
        if name in ("plots", "widgets"):
            return importlib.import_module(f"{__name__}.{name}")
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
