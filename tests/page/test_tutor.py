"""The page judges keeps as Python does, and gives the same reasons."""

import json
import random
import re

import numpy as np
import pytest
from cases import sweep_only
from phone import FIXED_SEED, in_a_browser
from support import (
    KNOWN,
    SAMPLES,
    small_rules,
)

import yacht_sim as ys
from yacht_sim.coach.reasons import reason
from yacht_sim.game.lattice import KEEP_INDEX
from yacht_sim.strategy.objectives import read_objective
from yacht_sim.strategy.runmap import map_run
from yacht_sim.strategy.solution import rank_keeps
from yacht_sim.strategy.solver import solved

READINGS = ys.load_rules(SAMPLES / "rules-readings.toml").replace(targets=[4, 20, 60])


@in_a_browser
@pytest.mark.parametrize(
    "rules",
    [
        "guide",
        "one-each",
        sweep_only("no-relics"),
        READINGS,
        *(small_rules(n, (1, 2, 3)) for n in range(4)),
    ],
    ids=range(8),
)
def test_rankings_are_pythons_in_every_situation(opened, rules):
    phone, chance, rules = opened(rules), random.Random(0), ys.load_rules(rules)
    goal = ys.evaluate("greedy", rules).percentile(80)
    for aim, objective in (("win", "win"), ("score", "score"), (goal, f"reach-{goal}")):
        moments, states = [], []
        for place, at in enumerate(map_run(rules).situations):
            total = at.score + chance.randrange(goal + 1) * (at.stage - 1) // rules.stages
            for left in range(1, rules.rerolls + 1):
                dice = [chance.randint(1, 6) for _ in range(5)]
                moments.append({"place": place, "total": total, "rerollsLeft": left, "dice": dice})
                states.append(at._asdict() | {"total": total, "rerolls_left": left})
        script = "([aim, moments]) => JSON.stringify(moments.map(one => rankKeeps(aim, one)))"
        rankings = json.loads(phone.page.evaluate(script, [aim, moments]))
        figures, expected, costs = [], [], []  # compared all at once, which is far quicker
        for moment, state, ranking in zip(moments, states, rankings, strict=True):
            options = ys.advise(moment["dice"], rules, objective=objective, **state).options
            by_keep = {theirs["keep"]: theirs for theirs in ranking}
            assert ranking[0]["keep"] == KEEP_INDEX[options[0].keep], (aim, moment)
            assert [theirs["rank"] for theirs in ranking] == [ours.rank for ours in options]
            for ours in options:
                theirs = by_keep[KEEP_INDEX[ours.keep]]
                score = theirs["score"] + state["total"]
                figures.append([theirs["stageLoss"], theirs["success"], score, *theirs["hands"]])
                expected.append(
                    [ours.stage_loss, ours.success, ours.mean_score, *ours.hands.values()]
                )
                costs.append((theirs["cost"], ours.cost))
                assert theirs["rank"] == ours.rank
        np.testing.assert_allclose(figures, expected, rtol=1e-9, atol=1e-18, equal_nan=False)
        np.testing.assert_allclose(*np.transpose(costs), rtol=1e-4, equal_nan=False)


REASONS = """([aim, moments]) => moments.map((moment) => {
  const options = rankKeeps(aim, moment);
  const yours = moment.keeps.map((keep) => options.find((option) => option.keep === keep));
  return [null, ...yours].map((one) => reason(aim, moment, options, one));
})"""


@in_a_browser
@pytest.mark.parametrize(
    "rules", ["guide", "no-relics", READINGS, small_rules(1, (2,))], ids=range(4)
)
def test_the_reasons_are_pythons_word_for_word(opened, rules):
    phone, chance, rules = opened(rules), random.Random(1), ys.load_rules(rules)
    goal, run_map = ys.evaluate("greedy", rules).percentile(80), map_run(rules)
    for aim, objective in (("win", "win"), ("score", "score"), (goal, f"reach-{goal}")):
        best, moments, expected = solved(rules, read_objective(objective)), [], []
        for place in chance.choices(range(len(run_map)), k=120):
            at, dice = run_map.situations[place], [chance.randint(1, 6) for _ in range(5)]
            total = at.score + chance.randrange(goal + 1) * (at.stage - 1) // rules.stages
            left = chance.randint(1, rules.rerolls)
            state = ys.make_state(dice, rules, **at._asdict(), total=total, rerolls_left=left)
            options = rank_keeps(best, state)
            yours = [*options[1:3], chance.choice(options)]
            keeps = [KEEP_INDEX[one.keep] for one in yours]
            moments.append(
                {"place": place, "total": total, "rerollsLeft": left, "dice": dice, "keeps": keeps}
            )
            expected.append([reason(best, state, options, one) for one in (None, *yours)])
        for theirs, ours in zip(
            phone.page.evaluate(REASONS, [aim, moments]), expected, strict=True
        ):
            assert theirs == ours


def practise(phone):
    """Keeps the commonest face to the end. Returns the tutor's reason, if any, at each keep."""
    phone.tap("tab-practice")
    stops = []
    while not phone.has("grade"):
        assert phone.kept() == ()
        dice = phone.dice()
        phone.keep([p for p, face in enumerate(dice, 1) if face == max(dice, key=dice.count)])
        stops.append(phone.has("anyway") and phone.text(".tutor .reason"))
        phone.tap(*["anyway"] * bool(stops[-1]))
    return stops


@in_a_browser
@pytest.mark.parametrize(
    ("rules", "aim", "named"),
    [
        ("guide", "score", "score"),
        ("no-relics", "win", "winning"),
        ("guide", "4k", "reaching 4,000"),
    ],
)
def test_the_tutor_the_grade_and_review_hold_one_standard(opened, rules, aim, named):
    phone = opened(rules, before=FIXED_SEED)
    if aim == "4k":
        phone.play_for(aim)
    stops = practise(phone)
    found = ys.review(phone.record())
    assert 0 < sum(map(bool, stops)) < sum(decision.cost > 0 for decision in found.decisions)
    assert all(
        stop in (False, one.reason) for stop, one in zip(stops, found.decisions, strict=True)
    )
    assert phone.text("#grade") == found.grade != "A+"
    assert f"Graded for {named}." in phone.text(".grade")
    assert phone.text(".options .reason") == max(found.decisions, key=lambda one: one.cost).reason
    theirs = phone.page.evaluate("reviewOf(memory.aim, replay(dealt(memory.practice)))")
    assert [theirs[name] for name in ("expectation", "luck", "mistakes", "meanCost")] == (
        pytest.approx([found.expectation, found.luck, -found.mistakes, found.mean_cost])
    )


@in_a_browser
def test_under_win_the_tutor_lets_pass_a_keep_that_only_loses_points(opened):
    phone = opened(before=FIXED_SEED)
    phone.tap("aim-win")
    stops = practise(phone)
    found = ys.review(phone.record())
    assert ys.review(phone.record(), objective="score").mistakes < -100
    assert all(one.cost for stop, one in zip(stops, found.decisions, strict=True) if stop)


@in_a_browser
def test_the_sums_add_up_though_luck_passes_a_hundred_per_cent(opened):
    phone = opened("no-relics", before=FIXED_SEED)
    phone.tap("tab-practice")
    phone.page.evaluate("""() => {
      const play = ["d6", "d6", "d6", "d6", "d6", "k0", "d1", "d1", "d1", "d1", "d1", "k31"];
      change({ practice: { moves: Array(10).fill(play).flat(), seed: 1 } });
    }""")
    figures = [float(n) for n in re.findall(r"(\S+)%", phone.text(".sums").replace("\u2212 ", "-"))]
    assert figures[1] > 100
    assert sum(figures[:3]) == pytest.approx(figures[3], abs=0.02)


@in_a_browser
def test_the_practice_dice_are_fair(opened):
    script = "[...Array(6000).keys()].map(seed => dealt({moves: [], seed}).moves.map(m => +m[1]))"
    hands, _ = zip(*map(ys.Rules().score, opened().page.evaluate(script)), strict=True)
    for hand, ways in KNOWN["first_roll_counts_of_7776"].items():
        expected = 6000 * ways / 7776
        assert abs(hands.count(hand) - expected) < 4 * expected**0.5


@in_a_browser
def test_the_drill_brings_back_what_was_missed(opened):
    phone, dealt = opened(), []
    phone.tap("tab-drill")
    for _ in range(3):
        dealt.append(phone.dice())
        phone.keep(())
        assert "yours costs" in phone.text("#headline")
        phone.tap("next")
    assert (phone.dice(), phone.text()) == (dealt[0], "You missed this before")


@in_a_browser
def test_a_missed_card_is_remembered_without_pressing_next(opened):
    phone = opened()
    phone.tap("tab-drill")
    missed = phone.dice()
    for _ in range(3):
        phone.keep(())
        assert phone.text(".reason")
        phone.tap("tab-advice", "tab-drill")
    assert (phone.dice(), phone.text()) == (missed, "You missed this before")


@in_a_browser
def test_a_stop_under_a_goal_reaches_the_drill_and_undo_only_drops_the_warning(opened):
    phone = opened(before=FIXED_SEED)
    phone.play_for("4000")
    phone.tap("tab-practice")
    while not phone.has("anyway"):
        table = phone.text(".view")
        phone.tap("confirm")
    dice, why = phone.dice(), phone.text(".reason")
    phone.tap("undo")
    assert phone.text(".view") == table
    phone.tap("tab-drill")
    assert (phone.dice(), phone.text()) == (dice, "You missed this before")
    phone.tap("confirm")
    assert (phone.text(".reason"), "4,000" in phone.text("#aim")) == (why, True)


@in_a_browser
def test_a_goal_that_no_run_can_reach_is_said_to_be_so_and_gets_no_grade(opened):
    phone = opened(before=FIXED_SEED)
    phone.play_for("1m")
    assert "Out of reach" in phone.text("#aim")
    practise(phone)
    assert "No grade" in phone.text(".grade")


@in_a_browser
def test_small_chances_read_as_people_say_them(opened):
    script = "[1 / 1234, 0.004, 0.3, 2e-10].map((cost) => [odds(cost), costWords('win', cost)])"
    assert opened().page.evaluate(script) == [
        ["1 in 1,200", "1 run in 1,200"],
        ["1 in 250", "1 run in 250"],
        ["30.00%", "30 runs in 100"],
        ["1 in 5 billion", "1 run in 5 billion"],
    ]
