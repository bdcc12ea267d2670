"""The settings for the rules that the game's guide leaves open.

Each choice of them is a reading of the guide. These tests check what the settings do, how rules are
named, and which settings are suggested for a record that its rules forbid.
"""

from pathlib import Path

import pytest
from support import CHRISTMAS, KNOWN, near, refused

import yacht_sim as ys
from yacht_sim.game import engine, transition
from yacht_sim.strategy import runmap


@pytest.mark.parametrize(("settings", "best"), KNOWN["readings_at_best"].items())
def test_optimal_play_under_each_reading_matches_an_independent_model(settings, best):
    Path("rules.toml").write_text(settings.replace(", ", "\n"))
    assert ys.evaluate("optimal", "rules.toml").loss == near(best["least_loss"])
    assert ys.evaluate("optimal-score", "rules.toml").mean_score == near(best["best_mean_score"])


def test_a_rule_added_only_to_the_transition_reaches_every_tool(monkeypatch):
    bonus = 300_000

    def score_with_two_pair_bonus(rules, stage, plays_left, score, multiplier, hand):
        scored = transition.score_hand(rules, stage, plays_left, score, multiplier, hand)
        is_two_pair = hand == ys.HANDS.index("two_pair")  # an array, when the run map calls
        return scored._replace(bonus=scored.bonus + bonus * is_two_pair)

    for module in (engine, runmap):
        monkeypatch.setattr(module, "score_hand", score_with_two_pair_bonus)
    rules = ys.Rules([5, 9], name="with a trial bonus")  # the name keeps them out of others' caches

    exact = ys.evaluate("optimal-score", rules)
    assert exact.mean_score > 2 * bonus
    distribution = exact.score_distribution()
    assert distribution["score"] @ distribution["chance"] == near(exact.mean_score)

    sample = ys.simulate("optimal-score", rules, seed=1)
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se
    assert sample.replay(5).total == sample.rows()["score"][5]

    plan = ys.plan_day(CHRISTMAS, rules)
    assert plan.total == plan.run.total > 4 * bonus


def test_a_bonus_is_neither_multiplied_nor_counted_towards_a_target():
    rules = ys.Rules([2, 9], stage_bonus=100, spare_play_bonus=5)
    run = ys.load_record("11156 relic 3\n11256\n11226\n", rules).run
    assert [(play.gain, play.bonus, play.total) for play in run.plays] == [
        (3, 110, 113),  # clears stage 1 with two plays to spare
        (3, 0, 116),
        (6, 105, 227),  # clears stage 2 with one to spare
    ]


def test_the_largest_of_the_relics_offered_is_taken():
    relics = ys.Relics(multipliers=[3, 2, 5], weights=[1, 2, 1], offer=2)
    assert relics.chances(()) == {3: 5 / 16, 2: 4 / 16, 5: 7 / 16}
    # A tiny chance keeps its digits.
    assert ys.Relics(weights=[1e15, 1], offer=2).chances(())[3] == near(2e-15)


def test_a_score_may_be_past_its_target_only_if_all_plays_must_be_used():
    state = ys.make_state("11256", {"use_all_plays": True}, score=9, plays_left=2)
    assert state.needed == 0
    assert ys.solve(state.rules).options(state)[0].stage_loss == 0
    with refused("from 0 to 1, not 9"):
        ys.make_state("11256", score=9, plays_left=2)


NAMED_RULES = ys.Rules(name="Mum’s #1 규칙")  # noqa: RUF001


def test_a_result_carries_the_name_of_its_own_rules():
    assert ys.evaluate("stand").rules.name == "guide"
    assert ys.evaluate("stand", NAMED_RULES).to_frame().attrs["rules_name"] == NAMED_RULES.name
    assert ys.evaluate(ys.solve(), NAMED_RULES).rules.name == NAMED_RULES.name


def test_different_rules_cannot_take_over_a_name():
    assert NAMED_RULES.replace(plays=4).name == f"{NAMED_RULES.name} with plays=4"
    assert ys.Rules(plays=4, name="Guide").name == "guide with plays=4"


def test_a_name_survives_a_rules_file_and_a_record():
    ys.save_rules(NAMED_RULES, "rules.toml")
    record = ys.play(seed=1, rules="rules.toml").record
    assert ys.load_record(str(record)).run.rules == NAMED_RULES


@pytest.mark.parametrize(
    ("rules", "text", "setting"),
    [
        (None, "11156\n12356\n11256 relic 2\n11156", "with use_all_plays = true"),
        (None, "11156\n66666\n66666\n66666\n66666", 'with relics.draw = "none"'),
        (None, "11156 relic 2\n66666\n66666\n66666\n66666", "with relics.slots = 1"),
        (None, "11156 relic 5", r"with relics.multipliers = \[2, 3, 5\]"),
        ("no-relics", "11156 relic 2\n66666 relic 2", 'with relics.draw = "random"'),
        (None, "11156\n12356\n11256 relic 4", r"use_all_plays = true and relics.multipliers"),
        ({"use_all_plays": True}, "11156 relic 2", "with use_all_plays = false"),
        (None, "61166 keep 6 61166 keep 6 61166 keep 6 61166", "with rerolls = 3"),
    ],
)
def test_a_record_that_the_rules_forbid_names_the_setting_that_fits(rules, text, setting):
    with refused(f"line .*{setting}"):
        ys.load_record(text + "\n", rules)


def test_a_record_that_no_setting_fits_names_none():
    with refused("no relic is due here[^=]*$"):  # a suggested setting would have an "="
        ys.load_record("12356 relic 2\n")


def test_rules_whose_highest_total_is_just_within_the_limit_are_accepted():
    rules = ys.Rules(
        [1, 10**15], scores={"yacht": 10**6}, relics={"multipliers": [10**9 - 1]}, plays=1
    )
    assert ys.evaluate("stand", rules).win == 0


def test_rules_are_refused_if_only_a_weaker_hand_leads_past_the_score_limit():
    """A Yacht clears stage 2 within the limit. Chance falls short, so a second play follows."""
    settings = {
        "targets": [1, 6 * 10**14],
        "scores": {"yacht": 10**6, "chance": 999_999},
        "relics": {"multipliers": [6 * 10**8]},
    }
    with refused("more than the limit"):
        ys.evaluate("stand", settings)
