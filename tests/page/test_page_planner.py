"""After a wrong keep, the page's planner finds the same line as Python's, and trusts it as far."""

import datetime as dt
import random
from functools import partial

import pytest
from cases import pairwise
from phone import in_a_browser
from support import CHRISTMAS, PRESETS, SAMPLES, play_and_record, small_rules, source_from

import yacht_sim as ys
from yacht_sim.daily.recipes.hypothesis import Hypothesis
from yacht_sim.daily.recipes.layout import LAYOUTS, RELIC_BY_HAND, Layout
from yacht_sim.daily.recipes.recipe import Recipe
from yacht_sim.daily.sources.recipe_source import RecipeSource
from yacht_sim.daily.sources.source_data import SourceData
from yacht_sim.game.engine import Awaits, deal, retrace
from yacht_sim.page.plans import encode_moves

# Three stages, with bonuses, a limit on relics, and every play used even after the target is met.
UNUSUAL_RULES = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])
DATE = dt.date.fromisoformat(CHRISTMAS)

PLAN_ON_PAGE = """([date, moves]) => {
  const plan = planForRun(DAY_PLANS.dates[date], { moves });
  if (!plan) return null;
  const doubtedStep = plan.stepsAhead.find((step) => step.doubt);
  return {
    record: formatRecord({ moves: plan.line, date }, "score"),
    trust: plan.trust,
    firstDoubtedStage: doubtedStep ? stageEntryAt(doubtedStep.state.node).stage : null,
  };
}"""


def runs_that_leave_the_plan(source, rules, count):
    """Yield runs that follow the plan for a while, and then make up to three keeps at random.

    About half of them stop just after the last keep, and the others once its dice have come.
    """
    rng = random.Random(0)
    plan = ys.plan_day(DATE, rules, source)
    day = ys.load_source(source).explore_date(DATE, plan.rules)[0]
    decisions = [run for run, _ in retrace(plan.run) if run.awaits is Awaits.DECISION]
    for _ in range(count):
        run = rng.choice(decisions)
        for _ in range(rng.randint(1, 3)):
            run = deal(run, day)
            if run.awaits is Awaits.DECISION:
                run = run.keep(tuple(position for position in range(1, 6) if rng.random() < 0.6))
        yield deal(run, day) if rng.random() < 0.5 else run


def plan_on_page(phone, run):
    """Return the page's plan for the rest of a run, or None if it has none."""
    return phone.page.evaluate(PLAN_ON_PAGE, [CHRISTMAS, encode_moves(run)])


def assert_page_plans_as_python_does(phone, source, rules, run_count):
    for run in runs_that_leave_the_plan(source, rules, run_count):
        python_plan = ys.plan_day(source=source, record=ys.Record(run, DATE))
        page_plan = plan_on_page(phone, run)
        assert ys.load_record(page_plan["record"]).run == python_plan.run
        assert page_plan["trust"] == python_plan.trust
        disputed_stage = python_plan.dispute.stage if python_plan.dispute else None
        assert page_plan["firstDoubtedStage"] == disputed_stage


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    "rules",
    [*PRESETS, UNUSUAL_RULES, *(small_rules(seed, rerolls=(1, 2, 3)) for seed in range(6))],
    ids=range(10),
)
def test_the_new_line_is_pythons_under_any_rules(open_page, rules):
    assert_page_plans_as_python_does(open_page(rules), None, rules, run_count=6)


@in_a_browser
@pytest.mark.parametrize("layout", [*pairwise(LAYOUTS), Layout(relics=RELIC_BY_HAND)])
def test_the_new_line_is_pythons_in_any_layout(open_page, layout):
    recipe = Recipe(
        labels=(":",) * layout.counter_count, counter_starts=(0,) * layout.counter_count
    )
    source = RecipeSource(SourceData(hypotheses=(Hypothesis(recipe, layout),)))
    assert_page_plans_as_python_does(open_page("guide", source), source, "guide", run_count=4)


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    "record_run",
    [play_and_record, partial(play_and_record, policy=lambda state: ())],
    ids=["ordinary play", "no dice kept"],
)
def test_a_new_line_is_no_surer_than_the_evidence(open_page, record_run):
    evidence = record_run(source_from("", "relics = 'dice-stream'"), CHRISTMAS)
    source = ys.calibrate([evidence], search=False).source
    assert_page_plans_as_python_does(open_page("guide", source), source, "guide", run_count=12)


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize("plays_recorded", [4, 6])
def test_a_line_on_recorded_dice_goes_as_far_as_pythons(open_page, plays_recorded):
    whole_run = play_and_record(None, CHRISTMAS).run
    part_run = next(run for run, _ in retrace(whole_run) if len(run.plays) == plays_recorded)
    source = ys.Record(part_run, DATE)
    phone = open_page("guide", source)
    lines_compared = 0
    for run in runs_that_leave_the_plan(source, "guide", count=25):
        page_plan = plan_on_page(phone, run)
        if page_plan is None:
            continue  # the run has gone past the recorded dice
        python_plan = ys.plan_day(source=source, record=ys.Record(run, DATE))
        assert ys.load_record(page_plan["record"]).run.plays == python_plan.run.plays
        lines_compared += 1
    assert lines_compared > 6
