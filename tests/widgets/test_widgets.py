import yacht_sim as ys


def test_clicking_the_advisor_changes_its_advice():
    dice, fields, answer = ys.widgets.advisor("44443", "no-relics").children
    assert "keep 4 4 4 4 (" in answer.value
    assert [bool(die.style.button_color) for die in dice.children] == [True] * 4 + [False]
    dice.children[4].click()
    assert "Best: confirm" in answer.value
    fields.children[1].value = 9
    assert "Cannot advise" in answer.value
