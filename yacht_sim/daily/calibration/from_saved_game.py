"""Calibrate on a saved game, by playing it on the dates that tell the most about its recipe.

A saved game is a copy of the game's page that can be played in a browser with its clock set to any
date. Its recipe is the steps by which it turns a date into dice.

Calibration starts with a few dates, after which several hypotheses of how the game deals may still
fit. Then it plans each date of the next two years, and whenever those hypotheses disagree about a
plan, it plays that plan in the game to see which is right.
"""

import datetime as dt
from collections.abc import Iterable, Sequence

from yacht_sim.base.dates import DateLike, add_days
from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.judge import GameDiffersError
from yacht_sim.daily.browser.keeps import Keeps, repeat_keeps
from yacht_sim.daily.browser.scoreboard import common_prefix
from yacht_sim.daily.calibration.calibration import Calibration, calibrate_evidence
from yacht_sim.daily.calibration.inputs import Inputs, data_of
from yacht_sim.daily.calibration.merging import StatedRelics, merge_evidence
from yacht_sim.daily.evidence.observed_run import ObservedRun, to_observed_run
from yacht_sim.daily.recipes.game_clock import DateMeaning, GameClock
from yacht_sim.daily.seed_search.clues import Clues
from yacht_sim.daily.seed_search.search import CATALOGUE
from yacht_sim.daily.sources.saved_game import SavedGame
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.dice import Positions
from yacht_sim.game.engine import Run, new_run
from yacht_sim.game.record import Record
from yacht_sim.game.rules import Rules

MOST_RUNS = 40
DAYS_AHEAD = 732
# The first dates, in days from today. Two days in a row show the salt (any text that the game
# adds to the date), and dates in other months show how the game spells a date.
_FIRST_DAYS = (0, 1, 45, 130)
_MOST_FRUITLESS_RUNS = 3  # stop after this many runs in a row that rule no hypothesis out
_STAGES_TO_PROLONG = 3


def calibrate_saved_game(
    game: SavedGame,
    inputs: Inputs,
    clues: Clues,
    depth: int,
    workers: int,
    relics: StatedRelics,
    drop: Iterable[DateLike],
) -> Calibration:
    """Play `game`, and calibrate on its runs together with the other `inputs`."""
    rules = inputs.rules
    with game.session():
        clock = game.explore_clock()
        if clock is None:
            raise SavedGameError(
                f"{game.game.path}: the hour at which its dice change was not found, so no recipe "
                "could say which dice a date has. Plan on the saved game itself."
            )
        # The source is by the game's own dates, and carries the clock that leads to them.
        today = clock.day_at(game.player.now).date
        earlier = list(inputs.earlier)
        if clock != GameClock():
            earlier.insert(0, SourceData(clock=clock))
        played = [
            _play(
                game, clock, add_days(today, days_from_today), rules, _prolong_early_stages, number
            )
            for number, days_from_today in enumerate(_FIRST_DAYS, 1)
        ]
        evidence = merge_evidence([*played, *inputs.new_runs], earlier, rules, relics, drop)
        calibration = calibrate_evidence(evidence, clues, depth, workers, strict=True)
        fruitless_runs = 0
        for days_from_today in range(DAYS_AHEAD):
            if calibration.status != "every-date":
                break
            if fruitless_runs == _MOST_FRUITLESS_RUNS or len(played) == MOST_RUNS:
                break
            source = calibration.evidence.for_player(game.player.zone, DateMeaning.GAME_DATE)
            date = add_days(today, days_from_today)
            plan = source.explore_plan(source.explore_date(date, rules), new_run(rules))
            if not plan.dispute:
                continue
            played.append(_play(game, clock, date, rules, repeat_keeps(plan.run), len(played) + 1))
            before = data_of(source)
            new_runs = [played[-1], *inputs.new_runs]
            evidence = merge_evidence(new_runs, [*earlier, before], rules, relics)
            calibration = calibrate_evidence(evidence, clues, CATALOGUE, workers, strict=True)
            if data_of(calibration.evidence).hypotheses == before.hypotheses:
                fruitless_runs += 1
            else:
                fruitless_runs = 0
    return calibration


def _play(
    game: SavedGame, clock: GameClock, date: dt.date, rules: Rules, keeps: Keeps, number: int
) -> ObservedRun:
    game.game.show(f"Calibrating on the saved game: run {number}, on {date}")
    start = clock.day_of(date, game.player.now.tzinfo).start
    try:
        possible_runs = game.game.play(start, rules, keeps)
    except GameDiffersError as error:
        raise SavedGameError(
            f"{game.game.path}: it does not go by the rules '{rules.name}'. {error.dispute}"
        ) from None
    return to_observed_run(Record(common_prefix(possible_runs), date))


def _prolong_early_stages(runs: Sequence[Run]) -> Positions:
    """Reroll all five, but try to spoil early plays, to see how later ones are seeded."""
    run = runs[0]
    situation = run.situation
    if not run.keeps or situation.stage > _STAGES_TO_PROLONG or situation.plays_left == 1:
        return ()
    # Keeping one die of each face breaks up any pair.
    dice = run.rolls[-1]
    return tuple(sorted({dice.index(face) + 1 for face in dice}))
