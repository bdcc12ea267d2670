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
from yacht_sim.lab.tips import MOVES, Tip, When
from yacht_sim.strategy.objectives import read_objective

SHORT = ys.Rules([13], relics={"draw": "none"})
GAMES = [
    (SHORT, "win"),
    (ys.Rules([2, 4]), "win"),  # hardly ever lost
    (ys.Rules([4, 17], plays=2, rerolls=3), "score"),
    (ys.Rules([4, 14], plays=2, rerolls=1, use_all_plays=True), "reach-30"),
    (ys.Rules([19], scores={"two_pair": 9, "chance": 4}, small_straight_starts=[2]), "win"),
]


def loses(objective, worse, better):
    """By how much, without the library's own subtraction."""
    if objective == "win" and better.loss < 0.5:
        return worse.loss - better.loss
    value = read_objective(objective).value
    return value(better) - value(worse)


@pytest.mark.slow
def test_the_card_is_a_policy_that_wins_95_percent_of_the_optimal_rate():
    card = ys.strategy_card("no-relics")
    exact = ys.evaluate(lambda state: card(state), "no-relics")
    best = 1 - KNOWN["presets"]["no-relics"]["optimal"]["loss"]
    assert (exact.win, best - exact.win) == near((card.exact.win, card.gap))
    assert exact.win > 0.95 * best
    assert len(card.lines) <= 13


def test_a_card_follows_its_objective_and_size():
    safe, rich = (ys.strategy_card(objective=objective, size=4) for objective in ("win", "score"))
    assert safe.exact.loss < rich.exact.loss
    assert safe.exact.mean_score < rich.exact.mean_score
    assert max(len(safe.lines), len(rich.lines)) <= 5


def test_a_game_that_cannot_be_won_has_no_card_for_winning():
    with refused("no policy has any chance of winning"):
        ys.strategy_card(ys.Rules([99]))


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "objective"), GAMES)
def test_a_larger_size_gives_the_same_card_or_a_better_one(rules, objective):
    cards = [ys.strategy_card(rules, objective, size) for size in range(1, 9)]
    for smaller, larger in pairwise(cards):
        assert larger.lines == smaller.lines or loses(objective, smaller.exact, larger.exact) > 0
    assert all(
        len(card.worth) <= size and min(card.worth) > 0 for size, card in enumerate(cards, 1)
    )
    # So one long search speaks for all the shorter ones.
    sizes = cards[-1].by_size()
    assert sizes["tips"].tolist() == [len(card.worth) for card in cards]
    assert sizes["gap"].tolist() == [card.gap for card in cards]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_no_size_up_to_the_largest_is_worse_or_longer_for_nothing(seed):
    rules = small_rules(seed, rerolls=(1, 2)).replace(targets=[10, 19])
    sizes = ys.strategy_card(rules, "score", 30).by_size()
    for smaller, larger in pairwise(sizes.itertuples()):
        assert (larger.tips, larger.value) == (smaller.tips, smaller.value) or (
            larger.value > smaller.value
        )


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "objective"), GAMES)
def test_a_reader_of_the_words_gets_the_cards_figure_and_each_worth(rules, objective):
    card = ys.strategy_card(rules, objective, 6)
    recoded = ys.evaluate(read_card(str(card)), rules)
    assert (recoded.loss, recoded.mean_score) == near((card.exact.loss, card.exact.mean_score))
    for line, worth in card.to_frame()[["line", "worth"]].values[:-1]:
        shorter = read_card(re.sub(rf"(?m)^ ?{line:.0f}\. .*\n", "", str(card)))
        assert worth == near(loses(objective, ys.evaluate(shorter, rules), recoded), 1e-6)


@functools.cache
def one_tip():
    return ys.strategy_card(SHORT, size=1)


def agree(tip, states):
    card = replace(one_tip(), _tips=(tip,))
    reader = read_card(str(card))
    return all(sorted(reader(state)) == list(card(state)) for state in states)


def test_every_move_means_what_its_words_say():
    states = [
        ys.make_state(dice, stage=3) for dice in combinations_with_replacement(range(1, 7), 5)
    ]
    assert [str(move) for move in MOVES if not agree(Tip(move, When(2)), states)] == []


@pytest.mark.parametrize("rerolls", [2, 3])
def test_every_condition_means_what_its_words_say(rerolls):
    rules = ys.Rules([17], rerolls=rerolls, use_all_plays=True)
    states = [
        ys.make_state(
            "33356", rules, score=score, plays_left=plays, rerolls_left=left, multiplier=2
        )
        for score, plays, left in product(range(20), (1, 2, 3), range(1, rerolls + 1))
    ]
    either, paces = (None, True, False), [(None, None), (3, None), (None, 2), (2, 4), (3, 3)]
    tips = [
        Tip(MOVES[2], When(rerolls, *times, *pace))
        for *times, pace in product(either, either, paces)
    ]
    tips.append(Tip(MOVES[0], When(rerolls)))
    assert [str(tip) for tip in tips if not agree(tip, states)] == []


def test_a_dropped_tip_costs_its_worth_and_the_rest_are_weighed_again():
    card = ys.strategy_card(SHORT, size=4)
    shorter = pickle.loads(pickle.dumps(card)).without(2)
    assert shorter.lines == [card.lines[0], *card.lines[2:]]
    assert shorter.exact.win == near(ys.evaluate(shorter, SHORT).win)
    assert shorter.gap == near(card.gap + card.worth[1])
    assert shorter.worth[0] == near(shorter.exact.win - card.without(1, 2).exact.win)
    with refused("tip to drop must be a whole number from 1 to 4, not 5"):
        card.without(5)
    with refused("no tip to drop"):
        card.without(1, 2, 3, 4).without(1)


def test_a_tip_that_does_harm_or_nothing_says_so():
    card = one_tip()
    tips = {move.words: Tip(move, When(2)) for move in MOVES}
    harm, unused = tips["keep one middle die"], tips["reroll all five"]
    card = replace(card, _tips=(harm, *card._tips, unused)).without()
    assert card.worth[0] < 0 == card.worth[2]
    assert re.findall(r"worth (-|0\))", str(card)) == ["-", "0)"]


def test_a_tiny_worth_keeps_its_digits_wherever_it_is_shown(command):
    card = ys.strategy_card(objective="win", size=2)
    words = ("card", "--size", 2, "--objective", "win")
    assert 0 < min(card.worth) < 1e-7
    assert [row["worth"] for row in command(*words, "--json").json["rows"]] == [*card.worth, None]
    shown = re.findall(r"worth (1 in .*)\)", str(card))
    assert shown
    for text in (command(*words).words, html.unescape(card._repr_html_())):
        assert all(part in text for part in [*shown, *card.to_frame().attrs["how_to_read"]])


def test_the_command_drops_tips_and_saves_a_policy(command, monkeypatch):
    monkeypatch.delenv("YACHT_SIM_QUIET")
    words = ("card", "--rules", "no-relics", "--size", 4, "--drop", "1,3", "--drop", 4)
    printed = command(*words, "--save", "card.npz", "--json")
    card = ys.strategy_card("no-relics", size=4).without(1, 3, 4)
    assert [row["tip"] for row in printed.json["rows"]] == card.lines
    assert [row["size"] for row in printed.json["sizes"]] == [1, 2, 3, 4]
    advised = printed.err.partition("yacht-sim ")[2].split()
    assert command(*advised, "--json").json["win"] == near(card.exact.win)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--save", "card.toml"], "Name it card.npz"),
        (["--save", "nowhere/card.npz"], "does not exist"),
        (["--plot", "card.gif"], "picture extension"),
        (["--drop", "13"], "from 1 to 12, not '13'"),
        (["--drop", "last"], "tip to drop"),
    ],
)
def test_the_command_refuses_before_it_searches(command, monkeypatch, words, message):
    monkeypatch.setattr(ys, "strategy_card", lambda *_: pytest.fail("searched"))
    status, _, err = command("card", *words)
    assert (status, message in err, list(Path().iterdir())) == (2, True, [])


def test_a_card_is_saved_under_its_own_rules():
    card = ys.strategy_card("no-relics", size=1)
    ys.save_policy(card, "card.npz")
    assert ys.load_policy("card.npz").rules == ys.load_rules("no-relics")
