"""The settings for what the guide leaves open, and rules with a name."""

from pathlib import Path

import pytest
from support import CHRISTMAS, KNOWN, near, refused

import yacht_sim as ys
from yacht_sim.game import engine, transition
from yacht_sim.strategy import runmap


@pytest.mark.parametrize(("settings", "best"), KNOWN["readings_at_best"].items())
def test_each_reading_has_the_known_best_figures(settings, best):
    Path("rules.toml").write_text(settings.replace(", ", "\n"))
    assert ys.evaluate("optimal", "rules.toml").loss == near(best["least_loss"])
    assert ys.evaluate("optimal-score", "rules.toml").mean_score == near(best["best_mean_score"])


def test_a_rule_added_to_the_transition_alone_reaches_everything(monkeypatch):
    def with_a_bonus(rules, stage, plays_left, score, multiplier, hand):
        step = transition.score_hand(rules, stage, plays_left, score, multiplier, hand)
        return step._replace(bonus=step.bonus + 300_000 * (hand == ys.HANDS.index("two_pair")))

    for module in (engine, runmap):
        monkeypatch.setattr(module, "score_hand", with_a_bonus)
    rules = ys.Rules([5, 9], name="with a trial bonus")
    exact, sample = ys.evaluate("optimal-score", rules), ys.simulate("optimal-score", rules, seed=1)
    assert exact.mean_score > 600_000
    assert abs(sample.mean_score - exact.mean_score) < 4 * sample.mean_score_se
    assert sample.replay(5).total == sample.rows()["score"][5]
    spread, plan = exact.score_distribution(), ys.plan_day(CHRISTMAS, rules)
    assert spread["score"] @ spread["chance"] == near(exact.mean_score)
    assert plan.total == plan.run.total > 1_200_000


def test_a_bonus_is_neither_multiplied_nor_counted_towards_a_target():
    rules = ys.Rules([2, 9], stage_bonus=100, spare_play_bonus=5)
    run = ys.load_record("11156 relic 3\n11256\n11226\n", rules).run
    assert [(p.gain, p.bonus, p.total) for p in run.plays] == [
        (3, 110, 113),
        (3, 0, 116),
        (6, 105, 227),
    ]


def test_the_largest_of_an_offer_is_taken():
    relics = ys.Relics(multipliers=[3, 2, 5], weights=[1, 2, 1], offer=2)
    assert relics.chances(()) == {3: 5 / 16, 2: 4 / 16, 5: 7 / 16}
    assert ys.Relics(weights=[1e15, 1], offer=2).chances(())[3] == near(2e-15)


def test_with_all_plays_used_a_score_may_be_past_its_target():
    state = ys.make_state("11256", {"use_all_plays": True}, score=9, plays_left=2)
    assert state.needed == 0
    assert ys.solve(state.rules).options(state)[0].stage_loss == 0
    with refused("from 0 to 1, not 9"):
        ys.make_state("11256", score=9, plays_left=2)


def test_a_name_labels_results_and_never_passes_to_other_rules():
    rules = ys.Rules(name="Mum’s #1 규칙")  # noqa: RUF001
    assert ys.evaluate("stand").rules.name == "guide"
    assert ys.evaluate("stand", rules).to_frame().attrs["rules_name"] == rules.name
    assert ys.evaluate(ys.solve(), rules).rules.name == rules.name
    assert rules.replace(plays=4).name == f"{rules.name} with plays=4"
    assert ys.Rules(plays=4, name="Guide").name == "guide with plays=4"
    ys.save_rules(rules, "rules.toml")
    record = ys.play(seed=1, rules="rules.toml").record
    assert ys.load_record(str(record)).run.rules == rules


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
    with refused("no relic is due here[^=]*$"):
        ys.load_record("12356 relic 2\n")


def test_a_line_that_scores_past_the_limit_is_refused_even_if_the_best_hand_does_not():
    rules = ys.Rules(
        [1, 10**9 * 10**6], scores={"yacht": 10**6}, relics={"multipliers": [10**9 - 1]}, plays=1
    )
    assert ys.evaluate("stand", rules).win == 0
    with refused("more than the limit"):
        ys.evaluate(
            "stand",
            ys.Rules(
                [1, 6 * 10**14],
                scores={"yacht": 10**6, "chance": 999_999},
                relics={"multipliers": [6 * 10**8]},
            ),
        )
