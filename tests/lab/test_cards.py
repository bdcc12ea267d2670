"""Strategy cards: the search, the printed text, dropping tips, and the `card` command."""

import functools
import html
import pickle
import re
from dataclasses import replace
from itertools import combinations_with_replacement, pairwise, product
from pathlib import Path

import pytest
from card_reader import read_card
from support import KNOWN, near, refused, small_rules

import yacht_sim as ys
from yacht_sim.lab.tips import MOVES, Condition, Tip
from yacht_sim.strategy.objectives import read_objective

ONE_STAGE = ys.Rules([13], relics={"draw": "none"})
GAMES = [
    (ONE_STAGE, "win"),
    (ys.Rules([2, 4]), "win"),  # hardly ever lost
    (ys.Rules([4, 17], plays=2, rerolls=3), "score"),
    (ys.Rules([4, 14], plays=2, rerolls=1, use_all_plays=True), "reach-30"),
    (ys.Rules([19], scores={"two_pair": 9, "chance": 4}, small_straight_starts=[2]), "win"),
]
MOVE_BY_TEXT = {str(move): move for move in MOVES}
ALWAYS = Condition(rerolls_per_play=2)


def shortfall(objective, worse, better):
    """Return how far one result is behind another, without the library's own subtraction."""
    if objective == "win" and better.loss < 0.5:
        return worse.loss - better.loss
    value = read_objective(objective).value
    return value(better) - value(worse)


@functools.cache
def one_tip_card():
    return ys.strategy_card(ONE_STAGE, size=1)


def text_matches_play(tip, states):
    """Return whether a reader of a card with just this tip keeps what the card itself keeps."""
    card = replace(one_tip_card(), _tips=(tip,))
    reader = read_card(str(card))
    return all(sorted(reader(state)) == list(card(state)) for state in states)


@pytest.mark.slow
def test_the_card_is_a_policy_that_wins_95_percent_of_the_optimal_rate():
    card = ys.strategy_card("no-relics")
    exact = ys.evaluate(lambda state: card(state), "no-relics")
    optimal_win = 1 - KNOWN["presets"]["no-relics"]["optimal"]["loss"]
    assert exact.win == near(card.exact.win)
    assert optimal_win - exact.win == near(card.gap)
    assert exact.win > 0.95 * optimal_win
    assert len(card.lines) <= 13


def test_a_card_follows_its_objective_and_size():
    for_winning = ys.strategy_card(objective="win", size=4)
    for_score = ys.strategy_card(objective="score", size=4)
    assert for_winning.exact.loss < for_score.exact.loss
    assert for_winning.exact.mean_score < for_score.exact.mean_score
    assert max(len(for_winning.lines), len(for_score.lines)) <= 5


def test_a_game_that_cannot_be_won_has_no_card_for_winning():
    with refused("no policy has any chance of winning"):
        ys.strategy_card(ys.Rules([99]))


@pytest.mark.long
@pytest.mark.parametrize(("rules", "objective"), GAMES)
def test_a_larger_size_gives_the_same_card_or_a_better_one(rules, objective):
    cards = [ys.strategy_card(rules, objective, size) for size in range(1, 9)]
    for smaller, larger in pairwise(cards):
        if larger.lines != smaller.lines:
            assert shortfall(objective, smaller.exact, larger.exact) > 0
    for size, card in enumerate(cards, 1):
        assert len(card.worth) <= size
        assert min(card.worth) > 0
    # The longest search reports the same cards as the shorter searches found.
    sizes = cards[-1].by_size()
    assert sizes["tips"].tolist() == [len(card.worth) for card in cards]
    assert sizes["gap"].tolist() == [card.gap for card in cards]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_up_to_the_largest_size_a_card_changes_only_for_the_better(seed):
    rules = small_rules(seed, rerolls=(1, 2)).replace(targets=[10, 19])
    sizes = ys.strategy_card(rules, "score", 30).by_size()
    for smaller, larger in pairwise(sizes.itertuples()):
        unchanged = (larger.tips, larger.value) == (smaller.tips, smaller.value)
        assert unchanged or larger.value > smaller.value


@pytest.mark.long
@pytest.mark.parametrize(("rules", "objective"), GAMES)
def test_a_reader_of_the_text_gets_the_cards_results_and_each_tips_worth(rules, objective):
    card = ys.strategy_card(rules, objective, 6)
    as_read = ys.evaluate(read_card(str(card)), rules)
    assert (as_read.loss, as_read.mean_score) == near((card.exact.loss, card.exact.mean_score))
    for line, worth in card.to_frame()[["line", "worth"]].values[:-1]:
        text_without_tip = re.sub(rf"(?m)^ ?{line:.0f}\. .*\n", "", str(card))
        without_tip = ys.evaluate(read_card(text_without_tip), rules)
        assert worth == near(shortfall(objective, without_tip, as_read), 1e-6)


def test_every_move_means_what_its_words_say():
    rolls = combinations_with_replacement(range(1, 7), 5)
    states = [ys.make_state(dice, stage=3) for dice in rolls]
    assert [str(move) for move in MOVES if not text_matches_play(Tip(move, ALWAYS), states)] == []


@pytest.mark.parametrize("rerolls", [2, 3])
def test_every_condition_means_what_its_words_say(rerolls):
    rules = ys.Rules([17], rerolls=rerolls, use_all_plays=True)
    states = [
        ys.make_state(
            "33356", rules, score=score, plays_left=plays, rerolls_left=left, multiplier=2
        )
        for score, plays, left in product(range(20), (1, 2, 3), range(1, rerolls + 1))
    ]
    any_yes_or_no = (None, True, False)
    needed_ranges = [(None, None), (3, None), (None, 2), (2, 4), (3, 3)]
    keep_the_hand = MOVE_BY_TEXT["keep the dice that make the hand"]
    tips = [
        Tip(keep_the_hand, Condition(rerolls, last_play, last_reroll, low, high))
        for last_play, last_reroll, (low, high) in product(
            any_yes_or_no, any_yes_or_no, needed_ranges
        )
    ]
    confirm = MOVE_BY_TEXT["if confirming would reach the target, confirm"]
    tips.append(Tip(confirm, Condition(rerolls)))
    assert [str(tip) for tip in tips if not text_matches_play(tip, states)] == []


def test_a_dropped_tip_costs_its_worth_and_the_rest_are_weighed_again():
    card = ys.strategy_card(ONE_STAGE, size=4)
    shorter = pickle.loads(pickle.dumps(card)).without(2)
    assert shorter.lines == [card.lines[0], *card.lines[2:]]
    assert shorter.exact.win == near(ys.evaluate(shorter, ONE_STAGE).win)
    assert shorter.gap == near(card.gap + card.worth[1])
    assert shorter.worth[0] == near(shorter.exact.win - card.without(1, 2).exact.win)
    with refused("tip to drop must be a whole number from 1 to 4, not 5"):
        card.without(5)
    with refused("no tip to drop"):
        card.without(1, 2, 3, 4).without(1)


def test_a_harmful_tip_shows_a_negative_worth_and_a_useless_one_shows_zero():
    card = one_tip_card()
    harmful = Tip(MOVE_BY_TEXT["keep one middle die"], ALWAYS)
    useless = Tip(MOVE_BY_TEXT["reroll all five"], ALWAYS)
    # Dropping nothing makes the card work out its figures afresh.
    card = replace(card, _tips=(harmful, *card._tips, useless)).without()
    assert card.worth[0] < 0
    assert card.worth[2] == 0
    assert re.findall(r"worth (-|0\))", str(card)) == ["-", "0)"]


def test_a_tiny_worth_keeps_its_digits_wherever_it_is_shown(command):
    card = ys.strategy_card(objective="win", size=2)
    arguments = ("card", "--size", 2, "--objective", "win")
    assert 0 < min(card.worth) < 1e-7
    rows = command(*arguments, "--json").json["rows"]
    assert [row["worth"] for row in rows] == [*card.worth, None]
    worths_shown = re.findall(r"worth (1 in .*)\)", str(card))
    assert worths_shown
    for text in (command(*arguments).words, html.unescape(card._repr_html_())):
        for part in [*worths_shown, *card.to_frame().attrs["how_to_read"]]:
            assert part in text


def test_a_gap_between_chances_is_shown_in_percentage_points(command):
    printed = command("card", "--rules", "no-relics", "--size", 1).words
    assert "21.14% against the best possible 32.02%: a gap of 10.88 percentage points" in printed
    assert "hand. 21.14 pp" in printed


def test_a_tiny_gap_is_shown_as_odds_and_no_gap_as_zero():
    assert re.search(r"a gap of 1 in [\d.,]+", repr(ys.strategy_card(objective="win", size=2)))
    assert "a gap of 0," in repr(ys.strategy_card(ys.Rules([9], rerolls=0)))


def test_the_command_drops_tips_and_saves_a_policy(command, monkeypatch):
    monkeypatch.delenv("YACHT_SIM_QUIET")
    arguments = ("card", "--rules", "no-relics", "--size", 4, "--drop", "1,3", "--drop", 4)
    printed = command(*arguments, "--save", "card.npz", "--json")
    card = ys.strategy_card("no-relics", size=4).without(1, 3, 4)
    assert [row["tip"] for row in printed.json["rows"]] == card.lines
    assert [row["size"] for row in printed.json["sizes"]] == [1, 2, 3, 4]
    # The note about the saved file suggests a command that evaluates it.
    suggested = printed.err.partition("yacht-sim ")[2].split()
    assert command(*suggested, "--json").json["win"] == near(card.exact.win)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--save", "card.toml"], "Name it card.npz"),
        (["--save", "nowhere/card.npz"], "does not exist"),
        (["--plot", "card.gif"], "picture extension"),
        (["--drop", "13"], "from 1 to 12, not '13'"),
        (["--drop", "last"], "tip to drop"),
    ],
)
def test_the_command_refuses_before_it_searches(command, monkeypatch, arguments, message):
    monkeypatch.setattr(ys, "strategy_card", lambda *_: pytest.fail("searched"))
    printed = command("card", *arguments)
    assert printed.status == 2
    assert message in printed.err
    assert list(Path().iterdir()) == []


def test_a_card_is_saved_under_its_own_rules():
    card = ys.strategy_card("no-relics", size=1)
    ys.save_policy(card, "card.npz")
    assert ys.load_policy("card.npz").rules == ys.load_rules("no-relics")
