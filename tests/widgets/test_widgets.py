import yacht_sim as ys
from yacht_sim.strategy.objectives import SCORE


def test_clicking_the_advisor_changes_its_advice():
    dice, fields, answer = ys.widgets.advisor("44443", "no-relics").children
    assert "keep 4 4 4 4 (" in answer.value
    assert [bool(die.style.button_color) for die in dice.children] == [True] * 4 + [False]
    dice.children[4].click()
    assert "Best: confirm" in answer.value
    fields.children[1].value = 9
    assert "Cannot advise" in answer.value


def controls(advisor):
    return {field.description: field for field in advisor.children[1].children}


def test_the_advisor_opens_on_the_guide_and_can_change_its_rules():
    advisor = ys.widgets.advisor()
    fields, answer = controls(advisor), advisor.children[2]
    fields["Stage"].value, fields["Multiplier"].value = 2, 3
    assert ("game guide" in answer.value, "cannot have" in answer.value) == (True, False)
    fields["Rules"].label = "no-relics"
    assert "Stage 2 cannot have x3" in answer.value
    assert fields["Play to"].value == "win"
    fields["Play to"].value = "goal"
    fields["Rules"].label = "guide"
    assert fields["Play to"].value == "goal"


def test_the_advisors_controls_follow_the_rules_chosen():
    advisor = ys.widgets.advisor(rules=ys.Rules([5], plays=5, rerolls=1, name="House"))
    fields, ranges = controls(advisor), ("Stage", "Plays left", "Rerolls left")
    for name, most in (("guide", [8, 3, 2]), ("House", [1, 5, 1])):
        fields["Rules"].label = name
        assert [fields[one].max for one in ranges] == most
        assert name in advisor.children[2].value


def test_a_small_cost_in_points_is_a_plain_decimal():
    assert [SCORE.cost_text(cost) for cost in (0.0029, 3e-9, 1.5)] == ["0.0029", "<0.0001", "1.50"]
