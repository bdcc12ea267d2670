"""Learning a saved game's rules in a real Chromium, and claiming no more than was checked."""

import re

import pytest
from javascript import needs_chromium
from saved_games import assume_learnt, har_entry, known_day_arguments, write_saved_game
from saved_games.checks import DATE, QUICK_STYLE, assert_verified_and_best
from support import refused

import yacht_sim as ys
from yacht_sim.daily.browser import tab
from yacht_sim.daily.recipes.game_clock import GameClock
from yacht_sim.daily.sources import game_file, learnt_game

pytestmark = [pytest.mark.slow, pytest.mark.long, needs_chromium]

GUIDE = ys.Rules()


@pytest.fixture(autouse=True)
def no_seed_search(monkeypatch):
    """These games have a generator that the search does not know, so it would only take time."""
    monkeypatch.setattr(learnt_game, "search_for_recipe", lambda runs, path: ())


def test_a_game_with_other_points_and_more_stages_and_rerolls_is_planned_under_its_own_rules():
    game = write_saved_game(**QUICK_STYLE, points={6: 25}, stages=9, rerolls=3)
    rules = GUIDE.replace(scores={"full_house": 25}, targets=range(2, 20, 2), rerolls=3)

    plan = ys.plan_day(DATE, source=game)
    assert plan.rules == rules
    assert_verified_and_best(plan, rules=rules)
    assert re.search("own rules.*18.*rerolls = 3.*full_house = 25", plan.verdict.explanation)


@pytest.mark.usefixtures("skip_discovery")
def test_a_game_that_uses_all_plays_is_disputed_only_under_rules_that_the_user_names():
    game = write_saved_game(**QUICK_STYLE, allPlays=True)

    plan = ys.plan_day(DATE, "guide", game)
    assert plan.trust == "disputed"
    assert re.search("does not yet clear.*use_all_plays = true", plan.verdict.explanation)
    first_run = ys.play_day(lambda state: (), DATE, **known_day_arguments(DATE, "each play"))
    first_clear = next(play for play in first_run.plays if play.cleared)
    assert (plan.dispute.stage, plan.dispute.play) == (first_clear.stage, first_clear.number)

    assert_verified_and_best(ys.plan_day(DATE, source=game), rules=ys.Rules(use_all_plays=True))


def test_named_rules_that_the_game_allows_but_exceeds_get_no_promise(short_game):
    rules = short_game(2, rerolls=3)
    game = write_saved_game(**QUICK_STYLE, stages=rules.stages, rerolls=3)
    verdict = ys.plan_day(DATE, rules.replace(rerolls=2), game).verdict
    assert verdict.trust == "verified"
    assert not verdict.proven_best
    assert "the game's own rules have rerolls = 3" in verdict.explanation


@pytest.mark.usefixtures("skip_discovery")
def test_a_game_that_ends_before_the_rules_would_is_not_taken_for_a_missing_button(monkeypatch):
    assume_learnt(monkeypatch)
    plan = ys.plan_day(DATE, "no-relics", write_saved_game(**QUICK_STYLE))
    assert re.search("gives the relic x.*name no rules", plan.verdict.explanation)


@pytest.mark.usefixtures("skip_discovery")
def test_relics_that_differ_between_visits_are_never_verified(monkeypatch):
    assume_learnt(monkeypatch)
    # By chance, Math.random could give the same relics twice. This gives x2 on the first visit, x3
    # on the second, and so on.
    visits = iter(range(100))
    init_script = tab._init_script
    monkeypatch.setattr(
        tab,
        "_init_script",
        lambda *arguments: f"{init_script(*arguments)}; Math.random = () => {next(visits) % 2}",
    )
    game = write_saved_game(dice="digits", deal="each play", relics="random")
    for _ in range(2):  # The runs in the cache must not make it seem settled.
        plan = ys.plan_day(DATE, source=game)
        assert plan.trust == "disputed"
        assert plan.dispute.roll is None
        assert "relics differ between visits" in plan.verdict.explanation


@pytest.mark.usefixtures("skip_discovery")
def test_a_date_on_which_learning_fails_is_passed_over():
    unreadable = """
    if (new Date().toISOString().startsWith("2027-01-05")) document.getElementById("game").remove();
    """
    assert_verified_and_best(ys.plan_day(DATE, source=write_saved_game(unreadable, **QUICK_STYLE)))


@pytest.mark.usefixtures("skip_discovery")
def test_rules_that_could_not_be_learnt_get_no_promise_and_are_not_tried_for_ever(monkeypatch):
    guesses = []

    def fail_to_learn(player, path, first_guess, show):
        guesses.append(first_guess)
        return learnt_game.LearntGame(GameClock())

    monkeypatch.setattr(game_file, "learn_game", fail_to_learn)
    rules = GUIDE.replace(targets=[2, 4])
    verdict = ys.plan_day(DATE, rules, write_saved_game(**QUICK_STYLE, stages=2)).verdict
    assert (verdict.trust, verdict.proven_best) == ("verified", False)
    assert guesses == [GUIDE, rules]


# The file has a reply only for another date than any that is played.
SALT = har_entry("/salt?date=2026-12-31", "text/plain", "pepper")
ASK_FOR_SALT = """
const request = new XMLHttpRequest();
request.open("GET", `/salt?date=${new Date().toISOString().slice(0, 10)}`, false);
let salt = "";
try { request.send(); salt = request.responseText; } catch {}
"""


@pytest.mark.parametrize(
    "use_of_salt",
    [
        "if (!salt) document.getElementById('game').remove();",
        "STYLE.date = new Date().toDateString() + salt;",
    ],
    ids=["it does not start without", "it makes do without"],
)
def test_a_game_that_deals_by_a_reply_for_another_date_is_refused(use_of_salt):
    game = write_saved_game(ASK_FOR_SALT + use_of_salt, entries=[SALT], **QUICK_STYLE)
    with refused("needs a reply from its server that the file does not have"):
        ys.plan_day(DATE, source=game)


@pytest.mark.usefixtures("skip_discovery")
def test_a_missing_reply_that_changes_nothing_does_no_harm():
    game = write_saved_game(ASK_FOR_SALT, entries=[SALT], **QUICK_STYLE)
    assert_verified_and_best(ys.plan_day(DATE, source=game))
