"""Policies that read the total, mix their keeps, or answer for arrays."""

import functools
import math
import random
from collections import Counter

import numpy as np
import pytest
from choosers import as_policy, both, mixing
from support import CHRISTMAS, keep_pairs, near, refused, replays_alike, tiny_rules

import yacht_sim as ys

SHORT = ys.Rules(targets=[4, 9, 20], plays=2)


def same_results(one, other):
    return (one.win, one.mean_score) == near((other.win, other.mean_score))


def test_the_engine_gives_the_total_before_this_play():
    seen = []
    run = ys.play_day(lambda state: seen.append(state.total) or state.dice, CHRISTMAS)
    assert seen == [0, *(play.total for play in run.plays[:-1])]
    assert (ys.make_state(33456, score=1).total, ys.make_state(33456, total=9).total) == (1, 9)


def cautious(state):
    return state.dice if state.stage == 2 and state.total > 6 else keep_pairs(state)


def forgiving(state):
    try:
        return cautious(state)
    except Exception:
        return ()


@pytest.fixture(scope="module")
def when_cautious():
    exact = ys.evaluate(cautious, SHORT)
    assert not same_results(exact, ys.evaluate(keep_pairs, SHORT))
    return exact


@pytest.mark.parametrize(
    "form",
    [functools.cache(cautious), forgiving, ys.depends_on("stage")(lambda state: cautious(state))],
)
def test_reading_the_total_is_noticed_however_it_is_wrapped(form, when_cautious):
    for _ in range(2):
        assert same_results(ys.evaluate(form, SHORT), when_cautious)


def test_a_function_that_does_not_read_the_total_is_asked_once_for_all():
    remembering, best = (
        functools.cache(lambda state: best.options(state)[0].keep),
        ys.solve(small := ys.Rules([3, 5], 1, 1)),
    )
    assert "total" not in ys.tabulate(remembering, small).to_frame()
    assert remembering.cache_info().misses == 3 * 252


def test_too_many_totals_for_a_plain_function_point_to_batched():
    with refused("reads state.total.*116,999,568 times.*ys.batched"):
        ys.evaluate(lambda state: state.dice[: state.total % 6])


def test_a_mix_is_the_same_for_any_workers_and_meets_the_same_dice():
    table = ys.tabulate(as_policy(mixing), SHORT)
    one, two = (ys.simulate(table, SHORT, 300_000, seed=1, workers=n) for n in (1, 2))
    assert one.rows().equals(two.rows())
    assert one.mean_score == two.mean_score
    nearly = ys.simulate(lambda s: {s.dice: 1 - 1e-12, (): 1e-12}, SHORT, 9999, seed=1)
    assert nearly.rows().equals(ys.simulate("stand", SHORT, 9999, seed=1).rows())
    assert ys.play_day(table, CHRISTMAS, SHORT) == ys.play_day(table, CHRISTMAS, SHORT)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({(): 0.5, (1,): 0.4}, "sum to 0.9, not 1"),
        ({(): 1.5, (1,): -0.5}, "cannot be -0.5"),
        ({(): math.nan}, "cannot be nan"),
        ({(): 0.5, (6,): 0.5}, "tuple of faces shown"),
        ({(): "half"}, "tuple of faces shown"),
        ({1: 0.5, 2: 0.5}, "each keep a tuple"),
    ],
)
def test_a_bad_mix_is_refused_with_its_state(answer, cause):
    with pytest.raises(ys.PolicyError, match=f"at <dice 1 1 1 1 1, stage 1.*{cause}"):
        ys.evaluate(lambda state: answer)


@pytest.mark.parametrize(
    "form",
    [
        Counter,
        lambda kept: dict(Counter(kept)),
        lambda kept: [np.array(face) for face in kept],
        lambda kept: {tuple(kept[::-1]): np.float32(1)},
    ],
)
def test_other_ways_to_write_one_keep(form):
    assert same_results(
        ys.evaluate(lambda s: form(keep_pairs(s)), SHORT), ys.evaluate(keep_pairs, SHORT)
    )


def test_the_warning_for_a_random_function_shows_a_mix():
    with pytest.warns(UserWarning, match=r"\{\(6, 6\): 0.9, \(\): 0.1\}"):
        ys.simulate(lambda state: state.dice[: random.randrange(6)], SHORT, runs=1)


def in_pairs(dice):
    return (dice[:, :, None] == dice[:, None, :]).sum(axis=2) > 1


# Each as a plain function and for arrays. The last reads a field only when it meets a late stage.
CONDITIONS = [
    (lambda s: s.points >= s.needed, None),
    (lambda s: (s.total + s.rerolls_left) % 3 == 0, None),
    (lambda s: (s.hand == "two_pair") | (s.score * s.multiplier > s.target - s.plays_left), None),
    (lambda s: 3 in s.relics, lambda s: (s.relics == 3).any(axis=1)),
    (
        lambda s: s.stage > 1 and s.score > 1,
        lambda s: (s.stage > 1) & (s.stage.max() > 1 and s.score > 1),
    ),
]


@pytest.mark.parametrize(("one", "many"), CONDITIONS)
@pytest.mark.parametrize("seed", [0, 3, 5, 6])
def test_a_batched_policy_has_the_table_of_its_plain_twin(one, many, seed):
    rules = tiny_rules(seed)
    policy = ys.batched(lambda s: (many or one)(s)[:, None] | in_pairs(s.dice))
    twin = ys.tabulate(lambda s: s.dice if one(s) else keep_pairs(s), rules)
    assert ys.tabulate(policy, rules).to_frame().equals(twin.to_frame())
    assert ys.play_day(policy, CHRISTMAS, rules) == ys.play_day(twin, CHRISTMAS, rules)


@pytest.mark.slow
def test_a_batched_policy_reads_every_total_of_the_guide_in_bounded_blocks():
    sizes = []

    @ys.batched
    def rich(state):
        sizes.append(len(state))
        return (state.total > 1000)[:, None] | (state.dice == 6)

    exact = ys.evaluate(rich)
    assert (exact.policy, 2**15 < max(sizes) <= 2**16) == ("rich", True)
    assert exact.mean_score != near(ys.evaluate(ys.batched(lambda s: s.dice == 6)).mean_score)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda s: s.dice, r"int64 of shape \(504, 5\).*True for each die"),
        (lambda s: s.points > 3, r"shape \(504,\)"),
        (lambda s: None, "returned None"),
        (lambda s: s.dice if s.points > 3 else (), "raised ValueError.*array"),
        (lambda s: s.dices, "no 'dices', only dice"),
        (lambda s: np.random.default_rng().random(s.dice.shape) < 0.5, "random or has memory"),
        (lambda s: s.dice == s.dice.max(), "depends on the other rows"),
        (lambda s: s.dice > np.sort(s.dice, axis=0), "depends on the other rows"),
        (lambda s: (s.dice == 6) & (s.stage < s.stage.max())[:, None], "depends on the other rows"),
        (lambda s: np.full((len(s), 32), 0.03), "sums to 0.96"),
        (lambda s: np.full((len(s), 32), np.nan), "sums to nan"),
        (lambda s: np.tile([1.5, -0.5, *[0] * 30], (len(s), 1)), "least entry is -0.5"),
    ],
)
def test_a_bad_batched_policy_is_told_why(function, cause):
    with pytest.raises(ys.PolicyError, match=cause):
        ys.evaluate(ys.batched(function))


@pytest.mark.parametrize("noisy", [lambda s: s.stage > 1, lambda s: (s.stage == 8) & (s.score > 9)])
def test_a_batched_policy_that_is_random_only_later_has_no_table(noisy):
    chance = np.random.default_rng(0)
    policy = ys.batched(
        lambda s: (s.dice == 6) & ~(noisy(s) & (chance.random(len(s)) < 0.5))[:, None]
    )
    with pytest.raises(ys.UnsteadyPolicyError):
        ys.evaluate(policy, "no-relics")
    with pytest.warns(UserWarning, match="32 probabilities"):
        assert ys.simulate(policy, "no-relics", runs=3).runs == 3


def test_that_policy_as_probabilities_is_exact():
    @ys.batched
    def slips(state):
        slip = np.where(state.stage > 1, 0.5, 0)[:, None]
        return (1 - slip) * np.eye(32)[(state.dice == 6) @ [1, 2, 4, 8, 16]] + slip * np.eye(32)[0]

    assert round(ys.evaluate(slips, "no-relics").mean_score, 2) == 24.24


def test_probabilities_are_the_mix_of_their_keeps_though_each_block_rounds_them_its_own_way():
    def weight(action, score):
        return action % 5 + score

    @ys.batched
    def many(state):
        weights = weight(np.arange(32), state.score[:, None]) * (1 + 1e-7 * (len(state) % 7))
        return (
            weights / weight(np.arange(32), state.score[:, None]).sum(axis=1, keepdims=True)
        ).astype(np.float32)

    def one(state):
        mix = Counter()
        for action in range(32):
            mix[tuple(f for i, f in enumerate(state.dice) if action >> i & 1)] += weight(
                action, state.score
            )
        return {keep: share / mix.total() for keep, share in mix.items() if share}

    rules, state = ys.Rules([4], plays=2), ys.make_state(33456)
    assert many(state) == near(one(state), 1e-6)
    assert ys.evaluate(many, rules).win == near(ys.evaluate(one, rules).win, 1e-6)


@pytest.mark.bounds
@pytest.mark.parametrize("sharpness", [0, 1, 8])
def test_a_mix_of_every_keep_is_tossed_as_the_engine_tosses_it(sharpness):
    logits = np.random.default_rng(0).normal(size=(31, 32)) * sharpness
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    assert replays_alike(ys.batched(lambda s: chances[s.dice.sum(axis=1)]), SHORT, 400)


@pytest.mark.bounds
@pytest.mark.parametrize("policy", ["reach-9", ys.batched(in_pairs), as_policy(both)])
def test_every_kind_serves_where_there_is_no_reroll(policy):
    rules = SHORT.replace(rerolls=0)
    assert same_results(ys.evaluate(policy, rules), ys.evaluate("stand", rules))
    assert replays_alike(policy, rules, 20)
    ys.save_policy(policy, "p.npz", rules)
    assert ys.load_policy("p.npz").to_frame().empty
