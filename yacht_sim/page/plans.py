"""Each date's best line, with the dice from which the page plans again. See `web/dealing.js`."""

import base64
import json
import zlib
from string import ascii_uppercase
from typing import Any, NamedTuple

from yacht_sim.base.dates import DateLike, add_days, date_range, to_date
from yacht_sim.base.errors import SavedGameError, YachtError
from yacht_sim.base.progress import progress
from yacht_sim.base.wording import joined
from yacht_sim.daily.evidence.verdict import ScoringDispute
from yacht_sim.daily.recipes.day import Day, SureDay
from yacht_sim.daily.recipes.layout import BY_HAND, Layout
from yacht_sim.daily.sources.plan import serves_other_keeps
from yacht_sim.daily.sources.source import Source
from yacht_sim.game.engine import Awaits, Run, new_run, retrace
from yacht_sim.game.rules import Rules
from yacht_sim.strategy.runmap import StageEntry, map_run

MAX_DAYS = 366

_DEFAULT_DAYS = 60
_MOST_HYPOTHESES = 3_000  # over all the dates
_LEFT_OUT = True, "roll", 0, "more recipes fit the evidence than this page has room for"


class DayPlan(NamedTuple):
    facts: dict[str, Any]
    days: list[Day]  # by each theory that is good for other lines too


def plan_data(
    source: Source, rules: Rules, start: DateLike, end: DateLike, tz: str | None
) -> dict[str, DayPlan]:
    """By date. Dates that the source does not know are left out, unless that is all of them."""
    first = to_date("yesterday" if start is None else start, tz)
    last = (
        add_days(first, source.limit_default_days(_DEFAULT_DAYS) - 1)
        if end is None
        else to_date(end, tz)
    )
    dates = date_range(min(first, last) if start is None else first, last, MAX_DAYS)
    plans, refusals = {}, []
    with progress("Planning days", len(dates)) as advance:
        for date in dates:
            try:
                days = source.explore_date(date, rules)
            except SavedGameError:
                raise
            except YachtError as error:
                refusals.append(error)
            else:
                plans[str(date)] = _day_plan(source, days)
            advance(1)
    if not plans:
        raise refusals[0]
    return plans


def packed(plans: dict[str, DayPlan], rules: Rules, room: int) -> str:
    """As JSON, deflated, in base64. To fit in `room`, it leaves out the least plain theories."""
    most, layouts = _MOST_HYPOTHESES // len(plans), dict[Layout, int]()
    hypotheses = {
        date: [
            _hypothesis(day, layouts.setdefault(day.layout, len(layouts))) for day in days[:most]
        ]
        for date, (_, days) in plans.items()
    }
    written = [_layout(layout, rules) for layout in layouts]
    while True:
        dates = {
            date: facts
            | {"theories": hypotheses[date][:most]}
            | {"assumptions": facts["assumptions"] + [_LEFT_OUT] * (len(days) > most)}
            for date, (facts, days) in plans.items()
        }
        text = json.dumps({"layouts": written, "dates": dates}, separators=(",", ":"))
        result = base64.b64encode(zlib.compress(text.encode(), 9)).decode()
        if len(result) < room or most == 1:
            return result
        most = min(most, max(map(len, hypotheses.values()))) // 2 or 1


def _day_plan(source: Source, days: list[Day]) -> DayPlan:
    plan = source.explore_plan(days, new_run(days[0].rules))
    assessment = source.assess(days)
    assumptions = [(layout.one_tape, *rest) for layout, *rest in assessment.assumptions]
    breaks_rules = isinstance(plan.dispute, ScoringDispute)
    if plan.dispute and breaks_rules:
        reason = f"the game leaves the rules in play {plan.dispute.stage}.{plan.dispute.play}"
        assumptions = [(True, "stage", plan.dispute.stage - 1, reason)]
    was_tried_in_game = plan.trust == "verified" or breaks_rules
    facts = {
        "line": _moves(plan.run),
        "trust": plan.trust,
        "basis": assessment.origin,
        "tried": plan.verdict.explanation if was_tried_in_game else "",
        "assumptions": assumptions,
    }
    return DayPlan(facts, days if serves_other_keeps(plan) else [])


def _moves(run: Run) -> str:
    """As in `web/run.js`, which takes a relic unasked if it is the only one on offer."""
    moves: list[str] = []
    for point, step in retrace(run):
        if point.awaits is Awaits.DICE:
            moves += (f"d{face}" for face in step)
        elif point.awaits is Awaits.DECISION:
            moves.append(f"k{sum(1 << position - 1 for position in step)}")
        elif len(run.rules.relics.chances(point.situation.relics)) > 1:
            moves.append(f"r{step}")
    return joined(moves, "")


def _layout(layout: Layout, rules: Rules) -> dict[str, Any]:
    ends = range(layout.tape_length(rules) + 2)
    return {
        "byPosition": layout.kept_dice_draw,
        "fixedRolls": layout.fixed_rolls,
        "relicsByHand": layout.relics == BY_HAND,
        "stride": layout.next_play(rules, 1),
        "nextStage": [
            [layout.next_stage(rules, end, drawn) for end in ends] for drawn in (False, True)
        ],
    }


def _hypothesis(day: Day, layout: int) -> dict[str, Any]:
    sure = SureDay(day.date, day.rules, day.hypothesis, day.given_relics)
    relics = dict[str, int]()
    stage_entries = map_run(day.rules).stage_entries
    relics_of = [
        relics.setdefault(_relics(day, sure, stage_entry), len(relics))
        for stage_entry in stage_entries
    ]
    tapes = [joined(day.tape(stage), "") for stage in day.layout.tapes(day.rules)]
    return {"layout": layout, "tapes": tapes, "relics": list(relics), "relicsOf": relics_of}


def _relics(day: Day, sure: Day, stage_entry: StageEntry) -> str:
    """A letter for the way on from each ending: a capital if it is sure, and `?` if not known."""
    if len(stage_entry.branches) < 2:
        return ""
    held, stage = stage_entry.start.relics, stage_entry.start.stage
    ends = day.layout.relic_causes(day.rules)
    letters = {
        way.relic: letter
        for way, letter in zip(stage_entry.branches, ascii_uppercase, strict=False)
    }
    one_draw = day.rules.relics.offer == 1 or len(held) < len(day.given_relics)
    pairs = zip(*(one.known_relics(held, stage, ends) for one in (day, sure)), strict=True)
    text = "".join(
        letters.get(relic, "?") if certain and one_draw else letters.get(relic, "?").lower()
        for relic, certain in pairs
    )
    return text[0] if len(set(text)) == 1 else text
