"""Plan a range of dates for the phone page, and pack the plans into text that it can embed.

The game derives its dice from the date, by a method that we have to guess. A hypothesis is one such
guess, and a `Day` is the sequence of dice and the relics that it gives for one date. The layout of
a hypothesis says which dice of that sequence each roll reads.

Each date gets its best line: the moves of the best run on its dice. It also gets the dice under
each hypothesis, so that the page can plan again after the player leaves that line. The types in
`web/day_plans.js` describe each key of the data.
"""

import base64
import datetime as dt
import json
import zlib
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple

from yacht_sim.base.dates import DateLike, add_days, date_range, to_date
from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.pool import count_workers, run_jobs
from yacht_sim.base.progress import progress
from yacht_sim.daily.evidence.verdict import ScoringDispute
from yacht_sim.daily.recipes.day import Day, NoGuessDay
from yacht_sim.daily.recipes.layout import RELIC_BY_HAND, Layout
from yacht_sim.daily.sources.plan import serves_other_keeps
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.engine import Awaits, Run, new_run, retrace
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.runmap import StageEntry, map_run

MAX_DAYS = 366

_DEFAULT_DAYS = 60
_MAX_HYPOTHESES = 3_000  # over all the dates together


class DatePlan(NamedTuple):
    """What the page is told about one date."""

    summary: dict[str, Any]  # the best line, how far to trust it, and why
    assumptions: list[dict[str, Any]]  # what the evidence has not tested
    # The dice under each hypothesis, the simplest first. This is empty if the dice cannot be
    # relied on once the player leaves the best line.
    days: list[Day]


def plan_dates(
    source: Source, rules: Rules, start: DateLike, end: DateLike, tz: str | None
) -> dict[str, DatePlan]:
    """Return a plan for each date from `start` to `end`, keyed by the date as text.

    `source` supplies each date's dice. A date that it does not know is left out, and if it knows
    none of them, the first date's error is raised.
    """
    dates = _choose_dates(source, start, end, tz)
    plans = {}
    errors = []
    plan_date = partial(_plan_date_if_known, source, rules)
    threads = source.limit_threads(count_workers(None))
    with progress("Planning days", len(dates)) as advance:
        for date, result in zip(dates, run_jobs(plan_date, dates, threads), strict=True):
            if isinstance(result, YachtError):
                errors.append(result)
            else:
                plans[str(date)] = result
            advance(1)
    if not plans:
        raise errors[0]
    return plans


def pack_plans(plans: dict[str, DatePlan], rules: Rules, max_length: int) -> str:
    """Return the plans as JSON that is deflated and then put in base64.

    The number of hypotheses for each date is halved until the text is shorter than `max_length`.
    The simplest hypothesis always stays, even if the text is then too long.
    """
    limit = _MAX_HYPOTHESES // len(plans)
    layouts: list[Layout] = []
    hypotheses_by_date = {
        date: [_hypothesis_data(day, layouts) for day in plan.days[:limit]]
        for date, plan in plans.items()
    }
    layout_data = [_layout_data(layout, rules) for layout in layouts]
    most_on_one_date = max(len(hypotheses) for hypotheses in hypotheses_by_date.values())

    while True:
        date_data = {
            date: _date_data(plan, hypotheses_by_date[date][:limit]) for date, plan in plans.items()
        }
        text = json.dumps({"layouts": layout_data, "dates": date_data}, separators=(",", ":"))
        packed = base64.b64encode(zlib.compress(text.encode(), level=9)).decode()
        if len(packed) < max_length or limit == 1:
            return packed
        limit = max(min(limit, most_on_one_date) // 2, 1)


def encode_moves(run: Run) -> list[str]:
    """Return a run in the page's notation, which `web/moves.js` describes.

    The move "d4" is a die that shows 4, "k5" keeps the dice whose bits are set in 5 (the leftmost
    is the lowest bit), and "r3" is a relic that triples. A relic is left out if it is the only
    one that could come.
    """
    moves: list[str] = []
    for run_so_far, step in retrace(run):
        if run_so_far.awaits is Awaits.DICE:
            moves.extend(f"d{face}" for face in step)
        elif run_so_far.awaits is Awaits.DECISION:
            mask = sum(1 << (position - 1) for position in step)
            moves.append(f"k{mask}")
        elif len(run.rules.relics.chances(run_so_far.situation.relics)) > 1:
            moves.append(f"r{step}")
    return moves


def _choose_dates(source: Source, start: DateLike, end: DateLike, tz: str | None) -> list[dt.date]:
    """Return the dates to plan. By default they start yesterday, or at `end` if that is earlier."""
    first = to_date("yesterday" if start is None else start, tz)
    if end is None:
        last = add_days(first, source.limit_default_days(_DEFAULT_DAYS) - 1)
    else:
        last = to_date(end, tz)
    if start is None:
        first = min(first, last)
    return date_range(first, last, MAX_DAYS)


def _plan_date_if_known(source: Source, rules: Rules, date: dt.date) -> DatePlan | YachtError:
    try:
        days = source.explore_date(date, rules)
    except SavedGameError:
        raise  # the saved game is not working, so the other dates would fail too
    except YachtError as error:
        return error
    return _plan_date(source, days)


def _plan_date(source: Source, days: list[Day]) -> DatePlan:
    """Plan one date from the start of a run, given its dice under each hypothesis."""
    plan = source.explore_plan(days, new_run(days[0].rules))
    assessment = source.assess(days)
    dispute = plan.dispute
    if isinstance(dispute, ScoringDispute):
        # A saved copy of the game's web page scored a play of the line differently from our rules,
        # so nothing is sure from that stage on.
        reason = f"the game leaves the rules in play {dispute.stage}.{dispute.play}"
        assumptions = [_assumption_data("stage", dispute.stage - 1, reason)]
    else:
        assumptions = [
            _assumption_data(counter, least, reason, counts_plays_over_run=layout.has_one_sequence)
            for layout, counter, least, reason in assessment.assumptions
        ]
    was_played_in_saved_game = plan.trust == "verified" or isinstance(dispute, ScoringDispute)
    summary = {
        "line": "".join(encode_moves(plan.run)),
        "trust": plan.trust,
        "basis": assessment.origin,
        "savedGameResult": plan.verdict.explanation if was_played_in_saved_game else "",
    }
    return DatePlan(summary, assumptions, days if serves_other_keeps(plan) else [])


def _assumption_data(
    counter: str, least: int, reason: str, *, counts_plays_over_run: bool = True
) -> dict[str, Any]:
    """Return the data of an untested assumption, which puts some of a run's rolls in doubt.

    `counter` is "stage", "play" or "roll", each counted from 0. A roll is in doubt if that count is
    at least `least`, so ("stage", 2) doubts every roll of the third stage and those after it.
    """
    return {
        "counter": counter,
        "least": least,
        "countsPlaysOverRun": counts_plays_over_run,
        "reason": reason,
    }


def _date_data(plan: DatePlan, hypotheses: list[dict[str, Any]]) -> dict[str, Any]:
    """Return a date's data. If `hypotheses` is not all of the plan's, every roll is in doubt."""
    assumptions = list(plan.assumptions)
    if len(hypotheses) < len(plan.days):
        reason = "more recipes fit the evidence than this page has room for"
        assumptions.append(_assumption_data("roll", 0, reason))
    return plan.summary | {"assumptions": assumptions, "hypotheses": hypotheses}


def _layout_data(layout: Layout, rules: Rules) -> dict[str, Any]:
    """Return what the page needs in order to tell which of a day's dice each roll reads."""
    # A stage can end at any position in the sequence of dice. The extra position at the end stands
    # for all those that lie beyond the sequence.
    stage_ends = range(layout.sequence_length(rules) + 2)
    return {
        "keptDiceDraw": layout.kept_dice_draw,
        "fixedRolls": layout.fixed_rolls,
        "relicsByHand": layout.relics == RELIC_BY_HAND,
        "playStride": layout.next_play_start(rules, 1),
        "nextStageWithoutRelic": [layout.next_stage_start(rules, end, False) for end in stage_ends],
        "nextStageWithRelic": [layout.next_stage_start(rules, end, True) for end in stage_ends],
    }


def _hypothesis_data(day: Day, layouts: list[Layout]) -> dict[str, Any]:
    """Return a day's dice and relics under its hypothesis. A new layout is added to `layouts`."""
    if day.layout not in layouts:
        layouts.append(day.layout)
    # Each sequence of dice is written as digits. There is one for the run, or one per stage.
    sequences = [
        "".join(map(str, day.dice_sequence(stage)))
        for stage in day.layout.sequence_numbers(day.rules)
    ]

    sure_day = NoGuessDay(day.date, day.rules, day.hypothesis, day.given_relics)
    codes = [_relic_code(day, sure_day, entry) for entry in map_run(day.rules).stage_entries]
    # A stage entry is a stage entered with certain relics. Many of them have the same code, so each
    # code is written only once.
    index_of_code = {code: index for index, code in enumerate(dict.fromkeys(codes))}
    return {
        "layout": layouts.index(day.layout),
        "sequences": sequences,
        "relicCodes": list(index_of_code),
        "relicCodeOf": [index_of_code[code] for code in codes],
    }


def _relic_code(day: Day, sure_day: Day, entry: StageEntry) -> str:
    """Return a string that says which relic follows a stage, for each way in which it can end.

    The ways are the layout's `possible_stage_endings`, and each gets a letter: "A" for the
    first of the relics that can follow the stage (`entry.branches`), "B" for the second, and so on.

    The letter is in lower case if the relic is only likely, and is "?" if it is not known. If all
    the letters are alike, just one is returned. If there is no choice of relic, the code is empty.

    `sure_day` is the same day, except that it deals only the relics that are certain.
    """
    if len(entry.branches) < 2:
        return ""
    held = entry.start.relics
    endings = day.layout.possible_stage_endings(day.rules)
    likely_relics = day.known_relics(held, entry.start.stage, endings)
    sure_relics = sure_day.known_relics(held, entry.start.stage, endings)
    # A game that offers several relics may use a random number for each, and we model only one.
    # Under such rules a relic is sure only if the user has given it.
    can_be_sure = day.rules.relics.offer == 1 or len(held) < len(day.given_relics)

    relics = [branch.relic for branch in entry.branches]
    letter_of_relic = dict(zip(relics, ascii_uppercase, strict=False))
    letters = []
    for likely_relic, sure_relic in zip(likely_relics, sure_relics, strict=True):
        letter = letter_of_relic.get(likely_relic, "?")
        letters.append(letter if sure_relic and can_be_sure else letter.lower())
    if len(set(letters)) == 1:
        return letters[0]
    return "".join(letters)
