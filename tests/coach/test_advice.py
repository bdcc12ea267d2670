"""`advise` ranks every keep of a roll, and checks the situation that it is given."""

import pytest
from support import near, refused

import yacht_sim as ys


@pytest.mark.parametrize(
    "dice",
    [33456, "3 3 4 5 6", "3,3,4,5,6", " 3, 3, 4, 5, 6 ", "⚂⚂⚃⚄⚅", "3-3-4-5-6", [3, 3, 4, 5, 6.0]],
)
def test_dice_are_read_in_any_ordinary_form(dice):
    assert ys.advise(dice).options == ys.advise("33456").options


def test_every_distinct_keep_is_ranked_and_has_its_positions_in_the_roll():
    advice = ys.advise("63534", "no-relics", stage=8)
    assert len({option.keep for option in advice.options}) == len(advice.options) == 24
    assert advice.best.keep == (3, 4, 5, 6)
    assert advice.best.positions == (1, 2, 3, 5)
    for option in advice.options:
        assert option.cost == pytest.approx(advice.best.win - option.win, abs=1e-12)
        assert sum(option.hands.values()) == near(1)
    losses = [option.stage_loss for option in advice.options]
    assert losses == near(sorted(losses))


def test_an_option_has_the_chance_of_each_hand():
    # After keeping 2 3 4 5, a 1 or a 6 makes the Large Straight.
    hands = ys.advise("23455", rerolls_left=1).best.hands
    assert (hands["large_straight"], hands["small_straight"]) == near((1 / 3, 2 / 3))


def test_keeps_that_are_equally_good_share_a_rank():
    ranks = {option.keep: option.rank for option in ys.advise("33456").options}
    assert ranks[(3,)] == ranks[(4,)]
    assert ranks[(4,)] != ranks[(5,)]


def test_a_tiny_extra_risk_is_not_taken_for_a_tie():
    easy_first_stage = ys.Rules([1, 16], relics={"draw": "none"})
    worst = ys.advise("12356", easy_first_stage).options[-1]
    assert 0 < worst.cost < 1e-9
    assert worst.rank > 1


def test_the_objective_picks_the_ranking():
    last_stage = {"stage": 8, "multiplier": 648}
    assert ys.advise("12356", objective="score", **last_stage).best.keep == (1, 2, 3, 5, 6)
    assert ys.advise("12356", objective="win", **last_stage).best.keep == (3,)


@pytest.mark.parametrize("rules", ["guide", "one-each", "no-relics"])
@pytest.mark.parametrize("multiplier", [1, 5, 6, 10_000])
def test_any_stage_takes_any_multiplier(rules, multiplier):
    for stage in range(1, 9):
        best = ys.advise("66666", rules, stage=stage, score=1, multiplier=multiplier).best
        assert best.mean_score >= 1 + 12 * multiplier  # A Yacht scores 12.


def test_with_no_reroll_left_the_only_option_is_to_confirm():
    [option] = ys.advise("12356", rerolls_left=0, plays_left=1).options
    assert len(option.keep) == 5
    assert option.stage_loss == 1


@pytest.mark.parametrize(
    ("dice", "situation", "message"),
    [
        ("3345", {}, "five dice, not 4"),
        ("33450", {}, "'0'"),
        ("3.3456", {}, "'.'"),
        ([3, 3, 4, 5, 5.5], {}, "not 5.5"),
        ("33456", {"stage": 9}, "from 1 to 8"),
        ("33456", {"score": 2}, "from 0 to 1"),
        ("33456", {"plays_left": 0}, "from 1 to 3"),
        ("33456", {"multiplier": 0}, "multiplier must be"),
        ("33456", {"multiplier": 2.5}, "multiplier must be"),
        ("33456", {"multiplier": 10**14}, "could score more than the limit"),
        ("33456", {"multiplier": 5, "relics": "2,3"}, "make x6"),
    ],
)
def test_an_impossible_situation_is_refused(dice, situation, message):
    with refused(message):
        ys.advise(dice, **situation)


@pytest.mark.parametrize(
    ("situation", "warning"),
    [
        ({"stage": 3}, "Stage 3 cannot have x1 under the game guide's rules, only x4, x6, x9"),
        ({"stage": 2, "relics": [5]}, "Stage 2 cannot have x5"),
        ({"stage": 3, "relics": [6]}, "not relics that can come by stage 3"),
        ({"stage": 2, "multiplier": 2, "score": 1}, "No plays lead to this score"),
        ({"stage": 2, "multiplier": 2, "objective": "reach-9000"}, "Give the total"),
        ({"total": 500}, "The total here is 0 under the game guide's rules, and cannot be 500"),
        # Stage 1 is cleared with 2 points at least, and at most with a pair and then a Yacht.
        ({"stage": 2, "multiplier": 2, "total": 1}, "The total here is from 2 to 13 "),
        ({"stage": 2, "multiplier": 2, "total": 14}, "The total here is from 2 to 13 "),
    ],
)
def test_a_doubtful_situation_is_answered_with_a_warning(situation, warning):
    advice = ys.advise("33456", **situation)
    assert warning in advice.notes[0]
    assert warning in repr(advice)


def test_an_ordinary_situation_gets_no_warning():
    assert ys.advise("33456", stage=3, multiplier=6).notes == ()


@pytest.mark.parametrize("rules", ["guide", "one-each", "no-relics", {"stage_bonus": 100}])
def test_a_total_that_a_real_run_has_gets_no_warning(rules):
    rules = ys.load_rules(rules)
    for play in ys.simulate("greedy", rules, runs=5, seed=1).plays().itertuples():
        if not play.cleared and play.play < rules.plays:
            situation = {"stage": play.stage, "plays_left": rules.plays - play.play}
            figures = {"score": play.stage_score, "multiplier": play.multiplier}
            assert ys.advise("33456", rules, **situation, **figures, total=play.total).notes == ()


def test_a_total_below_the_stages_score_is_refused_with_the_reason(command):
    message = "at least 3, not 1, because it includes this stage's score"
    for ask in (ys.advise, ys.make_state):
        with refused(message):
            ask("33456", stage=2, multiplier=3, plays_left=2, score=3, total=1)
    printed = command("advise", "33456", "--stage=2", "--score=3", "--total=1")
    assert message in " ".join(printed.err.split())


def test_the_command_prints_the_warning(command):
    assert "Warning: Stage 8 cannot have x1" in command("advise", "22333", "--stage=8").words


def test_keeps_as_safe_as_the_best_are_ordered_by_mean_score(command):
    arguments = ["advise", "22333", "--stage=8", "--multiplier=648", "--objective=win"]
    options = command(*arguments, "--json").json["options"]
    first, second = [option for option in options if option["rank"] == 1][:2]
    assert first["mean_score"] > second["mean_score"]

    text = command(*arguments).words
    for option in (first, second):
        assert f"{option['mean_score']:,.1f} 0 " in text  # The 0 is the keep's cost.
    assert "the highest mean score comes first" in text


@pytest.mark.parametrize(
    ("rules", "relics", "warning"),
    [("no-relics", "5,7", "no relics, so x5, x7"), ("one-each", "2,3,2", "only 2, so x2 cannot")],
)
def test_relics_that_cannot_come_are_left_out_with_a_warning(command, rules, relics, warning):
    printed = command("today", "--rules", rules, "--relics", relics)
    assert printed.status == 0
    assert warning in printed.err
