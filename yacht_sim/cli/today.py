"""The `today` command: the best keeps for a day.

A plan is the best keeps for a run whose dice are known in advance. It is shown beside what some
policies, which cannot see ahead, make of the same dice.
"""

from dataclasses import asdict
from typing import Annotated, Any

import yacht_sim as ys
from yacht_sim.base.dates import to_date
from yacht_sim.base.errors import YachtError
from yacht_sim.base.wording import format_count
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.first_roll import NextStep, ask_for_first_roll
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles
from yacht_sim.cli.run_table import TRUST_STYLES, run_json, show_run

_SIMPLE_POLICY = "most-common"


def today(
    date: opt.Date = None,
    rules: opt.Rules = None,
    source: opt.Source = None,
    dice: Annotated[
        str | None, opt.option("DICE", "Plan on these dice, in the order thrown.", "--dice")
    ] = None,
    relics: Annotated[str | None, opt.option("2,3,2", "The first relics, as you saw them.")] = None,
    tz: opt.Zone = None,
    out: opt.Out = None,
    json: opt.Json = False,
    record: Annotated[
        str | None, opt.option("FILE", "A run in progress: plan the rest of it.")
    ] = None,
    control: opt.Controls = None,
    objective: Annotated[
        str | None,
        opt.option("AIM", "What best means while the dice to come are not known, as for advise."),
    ] = None,
    everything: Annotated[
        bool, opt.flag("--all", "Show how all ten policies fare, not just two.")
    ] = False,
) -> None:
    """The best keeps for today's game. Start here.

    Once you have run 'yacht-sim save-game', or if you give a --source, it prints
    the best plan for the whole run. Until then it asks for the first roll on your
    screen, and advises you roll by roll; or, given a --date, it plans the
    built-in dice, which are yacht_sim's own.

    Examples:
      yacht-sim today
      yacht-sim today --source game.har
      yacht-sim today --date 2026-12-25 --rules no-relics
      yacht-sim today --source site.toml --record run.txt
      yacht-sim today --source mine.js:draws --relics 2,3,2
      yacht-sim today --dice 61166642266662454632
    """
    from yacht_sim.daily.loading import default_source_name
    from yacht_sim.daily.sources.plan import has_begun, play_policies
    from yacht_sim.daily.today import explore_request
    from yacht_sim.game.engine import new_run
    from yacht_sim.strategy.default_objective import choose_objective
    from yacht_sim.strategy.objectives import read_objective

    if dice is not None and source is not None:
        raise YachtError("--dice and --source both say what the dice are. Give one of them.")
    if objective is not None:
        read_objective(objective)  # to refuse a bad one before any question or long work
    files = OutputFiles(out)
    says_which_dice = any((date, source, dice, record, control, default_source_name()))
    if not says_which_dice and not json and output.is_interactive():
        day = to_date(None, tz)
        if ask_for_first_roll(day, rules, objective) is NextStep.STOP:
            if out is not None:
                output.footnotes([f"There was no plan to write, so {out} is not written."])
            return
        date = str(day)  # midnight may have passed since the question

    dice_source = source if dice is None else ys.recorded_dice(dice)
    if control:
        dice_source = ys.load_source(dice_source, controls=opt.read_controls(control))
    request = explore_request(date, rules, dice_source, relics, tz, record)
    plan = request.source.explore_plan(request.days, request.record.run)
    chosen_objective = choose_objective(objective or request.record.objective, plan.rules)
    names = ys.POLICIES if everything or json else [_SIMPLE_POLICY]
    runs = play_policies(plan, dict.fromkeys([*names, chosen_objective.best_policy_name]))
    whole_day = None  # the best plan from the first roll, to set beside a plan from mid-run
    if has_begun(plan.played):
        whole_day = request.source.explore_plan(request.days, new_run(plan.rules))
    if json:
        output.print_json(_plan_json(plan, whole_day, runs) | {"objective": chosen_objective.name})
    else:
        _show_plan(plan, whole_day)
        _show_policies(plan, runs, chosen_objective.name, everything)
    files.save(plan)


def _plan_json(
    plan: "ys.Plan", whole_day: "ys.Plan | None", runs: dict[str, "ys.Run"]
) -> dict[str, Any]:
    from yacht_sim.game.result_frames import result_metadata

    def figures(run: "ys.Run") -> dict[str, Any]:
        return {key: getattr(run, key) for key in ("stages_cleared", "total", "finished")}

    return (
        result_metadata(plan.rules, policy="foresight", date=str(plan.date))
        | run_json(plan.run)
        | {
            "source": plan.source,
            "hours": _hours_json(plan),
            "trust": plan.trust,
            "dispute": asdict(plan.dispute) if plan.dispute else None,
            "horizon": asdict(plan.horizon) if plan.horizon else None,
            "day_best": figures(whole_day.run) | {"trust": whole_day.trust} if whole_day else None,
            "lost": _cost_of_keeps(plan, whole_day) if whole_day else None,
            "fair": [{"policy": name} | figures(run) for name, run in runs.items()],
            "notes": plan.notes,
        }
    )


def _hours_json(plan: "ys.Plan") -> list[str] | None:
    if plan.hours is None:
        return None
    # A time in the system's own zone has no offset until `astimezone` gives it one.
    return [moment.astimezone(moment.tzinfo).isoformat() for moment in plan.hours]


def _cost_of_keeps(plan: "ys.Plan", whole_day: "ys.Plan") -> dict[str, int] | None:
    """Return what the keeps so far have cost; None if that depends on unknown dice or relics."""
    from yacht_sim.daily.sources.plan import is_certain

    stages = whole_day.stages_cleared - plan.stages_cleared
    points = whole_day.total - plan.total
    if is_certain(plan) and is_certain(whole_day) and (stages, points) >= (0, 0):
        return {"stages": stages, "points": points}
    return None


def _show_plan(plan: "ys.Plan", whole_day: "ys.Plan | None") -> None:
    from yacht_sim.daily.sources.plan import plan_headline, reading_notes

    output.heading(plan_headline(plan))
    if whole_day:
        output.paragraphs([_compare_with_whole_day(plan, whole_day)])
    output.paragraphs([str(plan.verdict)], style=TRUST_STYLES[plan.trust])
    show_run(plan.run, plan.played if whole_day else None)
    output.paragraphs(reading_notes(plan))


def _compare_with_whole_day(plan: "ys.Plan", whole_day: "ys.Plan") -> str:
    from yacht_sim.game.engine import describe_run_outcome

    lost = _cost_of_keeps(plan, whole_day)
    if lost is None:
        return "The day's best cannot be given, because some dice or relics are not known."
    trust = "" if whole_day.trust == plan.trust else f" (trust: {whole_day.trust})"
    about_best = (
        f"The day's best, from the first roll{trust}: {describe_run_outcome(whole_day.run)}."
    )
    amounts = [format_count(lost["stages"], "stage")] if lost["stages"] else []
    if lost["points"] > 0:
        amounts.append(format_count(lost["points"], "point"))
    return f"{about_best} Your keeps have lost {' and '.join(amounts) or 'nothing'}."


def _show_policies(
    plan: "ys.Plan", runs: dict[str, "ys.Run"], objective: str, everything: bool
) -> None:
    from yacht_sim.daily.sources.plan import has_begun
    from yacht_sim.strategy.objectives import read_objective

    if plan.played.finished:
        return
    start = "From here" if has_begun(plan.played) else "The same day"
    output.heading(f"\n{start}, played without knowing the dice to come")
    rows = [
        (name, run.stages_cleared, f"{run.total:,}", _describe_ending(run))
        for name, run in runs.items()
    ]
    output.table(("Policy", "Stages", "Total", "Result"), rows, "<>><")
    if everything:
        others = "'yacht-sim compare --help' describes the others."
    else:
        others = f"{_SIMPLE_POLICY} keeps the commonest face. --all shows more policies."
    best_policy = read_objective(objective).best_policy_name
    about_best = f"{best_policy} takes the best keep on average at every roll."
    output.paragraphs(
        [f"A policy is a way of playing: {about_best} {others}", objective_note(objective)]
    )


def _describe_ending(run: "ys.Run") -> str:
    if not run.finished:
        return "the dice run out"
    return "won" if run.won else "lost"
