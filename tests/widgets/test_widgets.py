"""The notebook advisor, driven through its buttons and controls."""

import yacht_sim as ys
from yacht_sim.strategy.objectives import SCORE


def controls_by_label(advisor):
    _dice, controls, _answer = advisor.children
    return {control.description: control for control in controls.children}


def advice_shown(advisor):
    _dice, _controls, answer = advisor.children
    return answer.value


def test_clicking_the_advisor_changes_its_advice():
    advisor = ys.widgets.advisor("44443", "no-relics")
    dice = advisor.children[0].children
    assert "keep 4 4 4 4 (" in advice_shown(advisor)
    assert [bool(die.style.button_color) for die in dice] == [True, True, True, True, False]
    dice[4].click()  # turns the 3 into a fifth 4
    assert "Best: confirm" in advice_shown(advisor)
    controls_by_label(advisor)["Score"].value = 9  # past the first stage's target
    assert "Cannot advise" in advice_shown(advisor)


def test_the_advisor_opens_on_the_guide_and_can_change_its_rules():
    advisor = ys.widgets.advisor()
    controls = controls_by_label(advisor)
    controls["Stage"].value = 2
    controls["Multiplier"].value = 3
    assert "game guide" in advice_shown(advisor)
    assert "cannot have" not in advice_shown(advisor)

    controls["Rules"].label = "no-relics"
    assert "Stage 2 cannot have x3" in advice_shown(advisor)
    assert controls["Play to"].value == "win"  # the default objective of these rules

    controls["Play to"].value = "goal"
    controls["Rules"].label = "guide"
    assert controls["Play to"].value == "goal"  # the user's own choice stays


def test_the_advisors_limits_follow_the_rules_chosen():
    advisor = ys.widgets.advisor(rules=ys.Rules([5], plays=5, rerolls=1, name="House"))
    controls = controls_by_label(advisor)
    for rules_name, limits in (("guide", [8, 3, 2]), ("House", [1, 5, 1])):
        controls["Rules"].label = rules_name
        assert [controls[label].max for label in ("Stage", "Plays left", "Rerolls left")] == limits
        assert rules_name in advice_shown(advisor)


def test_the_advisor_refuses_a_total_below_the_stages_score():
    advisor = ys.widgets.advisor(rules="no-relics")
    controls = controls_by_label(advisor)
    controls["Stage"].value = 3
    controls["Plays left"].value = 2
    controls["Score"].value = 5
    assert "Best: " in advice_shown(advisor)  # The total may be left out.
    for total in ("4", "0"):
        controls["Total"].value = total
        assert f"the total must be at least 5, not {total}," in advice_shown(advisor)
    controls["Total"].value = "20"
    assert "from 20 so far" in advice_shown(advisor)


def test_a_small_cost_in_points_is_a_plain_decimal():
    assert [SCORE.cost_text(cost) for cost in (0.0029, 3e-9, 1.5)] == ["0.0029", "<0.0001", "1.50"]
