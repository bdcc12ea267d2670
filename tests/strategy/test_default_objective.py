"""Everything that advises, ranks, explains or reviews uses the same default objective."""

from pathlib import Path

import pytest
from support import CHRISTMAS, PRESETS, refused

import yacht_sim as ys

DEFAULTS = {"guide": "score", "one-each": "score", "no-relics": "win"}


@pytest.mark.parametrize("rules", PRESETS)
def test_every_function_takes_the_same_default(rules):
    game = ys.play(CHRISTMAS, rules)
    advisor_fields = ys.widgets.advisor(rules=rules).children[1].children
    (objective_field,) = [field for field in advisor_fields if field.description == "Play to"]
    objective_of = {
        "advise": ys.advise("33456", rules).objective,
        "advice frame": ys.advise("33456", rules).to_frame().attrs["objective"],
        "play": game.record.objective,
        "hint": game.hint().objective,
        "review": ys.review("66666\n", rules).objective,
        "compare": ys.compare("stand", rules, runs=1).attrs["objective"],
        "explain": ys.explain("stand", rules).attrs["objective"],
        "sweep": ys.sweep({"target_scale": [1]}, "stand", rules).attrs["objective"],
        "strategy_card": ys.strategy_card(rules, size=1).objective,
        "advisor widget": objective_field.value,
    }
    assert objective_of == dict.fromkeys(objective_of, DEFAULTS[rules])


@pytest.mark.parametrize("rules", ["guide", "no-relics"])
@pytest.mark.parametrize(
    "words",
    [
        ["advise", "33456"],
        ["review", "66666 ..."],
        ["play", "--seed", "1"],
        ["today"],
        ["compare", "stand", "--runs", "10"],
        ["explain", "stand"],
        ["card", "--size", "1"],
        ["sweep", "enough=4,5", "--policy", "family.py:settle"],
    ],
    ids=lambda words: words[0],
)
def test_every_command_names_its_objective_and_how_to_get_the_other(command, words, rules):
    Path("family.py").write_text(
        "def settle(state, enough=5): return state.dice if state.points >= enough else ()"
    )
    default = DEFAULTS[rules]
    other = "win" if default == "score" else "score"
    assert command(*words, "--rules", rules, "--json").json["objective"] == default
    assert f"use --objective {other}." in command(*words, "--rules", rules).words
    switched = command(*words, "--rules", rules, "--objective", other, "--json")
    assert switched.json["objective"] == other


def test_the_default_becomes_score_below_one_loss_in_a_hundred():
    # With a target of 1 and no rerolls, a play fails only on Chance, which is 240 rolls in 7,776.
    # That is 3% for one play, and 0.1% for two.
    one_play = ys.Rules([1], plays=1, rerolls=0)
    two_plays = ys.Rules([1], plays=2, rerolls=0)
    assert ys.evaluate("stand", one_play).loss == pytest.approx(240 / 7776)
    assert ys.advise("12356", one_play).objective == "win"
    assert ys.advise("12356", two_plays).objective == "score"


def test_the_solver_and_the_optimal_policy_play_to_win_whatever_the_default():
    assert ys.solve().objective == ys.tabulate("optimal").objective == "win"


def test_the_default_ranking_puts_the_lowest_scorer_last():
    ranking = ys.compare(runs=1)["policy"].tolist()
    assert ranking[0] == "optimal-score"
    assert ranking[-1] == "target-aware"


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("seed", range(5))
def test_following_the_default_advice_makes_no_mistakes(rules, seed):
    game = ys.play(seed=seed, rules=rules)
    while not game.run.finished:
        state = game.run.state
        names = "stage", "score", "plays_left", "rerolls_left", "multiplier"
        advice = ys.advise(state.dice, rules, **{name: getattr(state, name) for name in names})
        assert advice.best.keep == game.hint().best.keep
        game.keep(advice.best.keep)
    assert ys.review(game.run).mistakes == ys.review(game.record).mistakes == 0


def test_a_game_keeps_its_objective_until_it_is_given_another():
    ys.play(seed=1, record="run.txt", objective="reach-10k").confirm()
    resumed = ys.play(record="run.txt")
    assert resumed.hint().objective == ys.review("run.txt").objective == "reach-10000"
    ys.play(record="run.txt", objective="win")
    assert ys.review("run.txt").objective == "win"
    with refused("unknown objective 'fun'"):
        ys.play(record="run.txt", objective="fun")


def test_a_typed_record_gets_the_objective_with_its_first_move():
    Path("run.txt").write_text("12356 ...\n")
    game = ys.play(record="run.txt", objective="win")
    game.confirm()
    game.roll("12356")
    assert ys.load_record("run.txt").objective == "win"


def test_rules_that_are_too_large_to_solve_can_still_be_played():
    rules = ys.Rules(
        range(100, 5100, 100), plays=20, rerolls=10, relics={"draw": "none"}, use_all_plays=True
    )
    with refused("limit"):
        ys.solve(rules)
    assert ys.play(seed=1, rules=rules).record.objective is None
