"""The page's scripts rank keeps as Python does, and give the same reasons in the same words."""

import json
import random

import numpy as np
import pytest
from cases import sweep_only
from close_keeps import CLOSE_KEEPS, state_of
from phone import in_a_browser
from support import SAMPLES, small_rules

import yacht_sim as ys
from yacht_sim.coach.reasons import reason
from yacht_sim.game.lattice import KEEP_INDEX
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solution import rank_keeps
from yacht_sim.strategy.solver import solve_rules_cached

# Three stages, with bonuses, a limit on relics, and every play used even after the target is met.
UNUSUAL_RULES = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])

# The result is large, and crosses from the browser much faster as one string.
RANK_ON_PAGE = "([aim, states]) => JSON.stringify(states.map((state) => rankKeeps(aim, state)))"

# For each case, this explains the best keep by itself, and then against each of the given keeps.
EXPLAIN_ON_PAGE = """([aim, cases]) => cases.map(({ state, keeps }) => {
  const options = rankKeeps(aim, state);
  const yourOptions = keeps.map((keep) => options.find((option) => option.keep === keep));
  return [null, ...yourOptions].map((yours) => explainBestKeep(aim, state, options, yours));
})"""


def hard_goal(rules):
    """Return a total that greedy play reaches in about one run in five."""
    return ys.evaluate("greedy", rules).percentile(80)


def aims_and_objectives(goal):
    """Return each aim as the page's scripts take it, paired with Python's name for it."""
    return [("win", "win"), ("score", "score"), (goal, f"reach-{goal}")]


def random_roll(rng):
    return [rng.randint(1, 6) for _ in range(5)]


def random_total(rng, rules, situation, goal):
    """Return a total that is plausible for a run on its way to the goal."""
    earlier_stages = rng.randrange(goal + 1) * (situation.stage - 1) // rules.stages
    return situation.score + earlier_stages


def python_arguments(rules, page_state):
    """Return a state of the page's as keyword arguments for `advise` or `make_state`."""
    situation = map_run(rules).situations[page_state["node"]]
    return situation._asdict() | {
        "total": page_state["total"],
        "rerolls_left": page_state["rerollsLeft"],
    }


def a_roll_at_every_decision(rng, rules, goal):
    """Return a state of the page's for each situation and each number of rerolls left."""
    states = []
    for node, situation in enumerate(map_run(rules).situations):
        total = random_total(rng, rules, situation, goal)
        for rerolls_left in range(1, rules.rerolls + 1):
            dice = random_roll(rng)
            states.append({"node": node, "total": total, "rerollsLeft": rerolls_left, "dice": dice})
    return states


def assert_same_rankings(rules, objective, states, page_rankings):
    # The figures are gathered and compared all at once, which is far quicker.
    page_figures, python_figures = [], []
    page_costs, python_costs = [], []
    for state, page_options in zip(states, page_rankings, strict=True):
        arguments = python_arguments(rules, state)
        options = ys.advise(state["dice"], rules, objective=objective, **arguments).options
        assert page_options[0]["keep"] == KEEP_INDEX[options[0].keep], (objective, state)
        assert [on_page["rank"] for on_page in page_options] == [option.rank for option in options]

        page_option_by_keep = {on_page["keep"]: on_page for on_page in page_options}
        for option in options:
            on_page = page_option_by_keep[KEEP_INDEX[option.keep]]
            assert on_page["rank"] == option.rank
            mean_score = state["total"] + on_page["score"]
            page_figures.append(
                [on_page["stageLoss"], on_page["success"], mean_score, *on_page["handChances"]]
            )
            python_figures.append(
                [option.stage_loss, option.success, option.mean_score, *option.hands.values()]
            )
            page_costs.append(on_page["cost"])
            python_costs.append(option.cost)
    np.testing.assert_allclose(page_figures, python_figures, rtol=1e-9, atol=1e-18, equal_nan=False)
    # A cost is the difference of two close figures, so it has fewer digits.
    np.testing.assert_allclose(page_costs, python_costs, rtol=1e-4, equal_nan=False)


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    "rules",
    [
        "guide",
        "one-each",
        sweep_only("no-relics"),
        UNUSUAL_RULES,
        *(small_rules(seed, rerolls=(1, 2, 3)) for seed in range(4)),
    ],
    ids=range(8),
)
def test_the_rankings_are_pythons_in_every_situation(open_page, rules):
    rules = ys.load_rules(rules)
    phone = open_page(rules)
    rng = random.Random(0)
    goal = hard_goal(rules)
    for aim, objective in aims_and_objectives(goal):
        states = a_roll_at_every_decision(rng, rules, goal)
        page_rankings = json.loads(phone.page.evaluate(RANK_ON_PAGE, [aim, states]))
        assert_same_rankings(rules, objective, states, page_rankings)


@pytest.mark.long
@in_a_browser
@pytest.mark.parametrize(
    "rules", ["guide", "no-relics", UNUSUAL_RULES, small_rules(1, rerolls=(2,))], ids=range(4)
)
def test_the_reasons_are_pythons_word_for_word(open_page, rules):
    rules = ys.load_rules(rules)
    phone = open_page(rules)
    rng = random.Random(1)
    goal = hard_goal(rules)
    situations = map_run(rules).situations
    for aim, objective in aims_and_objectives(goal):
        best_play = solve_rules_cached(rules, read_objective(objective))
        cases = []
        python_reasons = []
        for node in rng.choices(range(len(situations)), k=120):
            page_state = {
                "node": node,
                "dice": random_roll(rng),
                "total": random_total(rng, rules, situations[node], goal),
                "rerollsLeft": rng.randint(1, rules.rerolls),
            }
            state = ys.make_state(page_state["dice"], rules, **python_arguments(rules, page_state))
            options = rank_keeps(best_play, state)
            your_options = [*options[1:3], rng.choice(options)]
            keeps = [KEEP_INDEX[option.keep] for option in your_options]
            cases.append({"state": page_state, "keeps": keeps})
            python_reasons.append(
                [reason(best_play, state, options, yours) for yours in (None, *your_options)]
            )
        assert phone.page.evaluate(EXPLAIN_ON_PAGE, [aim, cases]) == python_reasons


@in_a_browser
@pytest.mark.parametrize("preset", sorted({case.preset for case in CLOSE_KEEPS}))
def test_keeps_whose_figures_look_alike_are_told_apart_in_words(open_page, preset):
    phone = open_page(preset)
    for case in CLOSE_KEEPS:
        if case.preset != preset:
            continue
        state = state_of(case)
        goals = read_objective(case.objective).goals
        aim = goals[0] if goals else case.objective
        page_state = {
            "node": map_run(state.rules).node_of_state(state),
            "dice": list(state.dice),
            "total": state.total,
            "rerollsLeft": state.rerolls_left,
        }
        cases = [{"state": page_state, "keeps": [KEEP_INDEX[case.keep]]}]
        [[_, against_yours]] = phone.page.evaluate(EXPLAIN_ON_PAGE, [aim, cases])
        assert against_yours == case.reason


@in_a_browser
def test_small_chances_read_as_people_say_them(open_page):
    chances = [1 / 1234, 0.004, 0.3, 2e-10]
    script = "(all) => all.map((chance) => [formatOdds(chance), describeCost('win', chance)])"
    assert open_page().page.evaluate(script, chances) == [
        ["1 in 1,200", "1 run in 1,200"],
        ["1 in 250", "1 run in 250"],
        ["30.00%", "30 runs in 100"],
        ["1 in 5 billion", "1 run in 5 billion"],
    ]
