"""Policies that read the run's total, pick a keep at random (a mix), or are batched."""

import functools
import math
import random
from collections import Counter

import numpy as np
import pytest
from choosers import as_policy, keep_at_random, keep_by_total_or_at_random
from support import CHRISTMAS, keep_pairs, near, refused, simulator_matches_engine, tiny_rules

import yacht_sim as ys

SHORT = ys.Rules(targets=[4, 9, 20], plays=2)


def same_results(result, other):
    return (result.win, result.mean_score) == near((other.win, other.mean_score))


def test_the_engine_gives_the_total_before_this_play():
    totals_seen = []

    def stand_and_record(state):
        totals_seen.append(state.total)
        return state.dice

    run = ys.play_day(stand_and_record, CHRISTMAS)
    assert totals_seen == [0] + [play.total for play in run.plays[:-1]]


def test_a_states_total_is_its_score_unless_one_is_given():
    assert ys.make_state(33456, score=1).total == 1
    assert ys.make_state(33456, total=9).total == 9


def cautious(state):
    """A policy that reads the total, but only in stage 2."""
    return state.dice if state.stage == 2 and state.total > 6 else keep_pairs(state)


def cautious_catching_errors(state):
    try:
        return cautious(state)
    except Exception:
        return ()


@pytest.fixture(scope="module")
def cautious_result():
    exact = ys.evaluate(cautious, SHORT)
    assert not same_results(exact, ys.evaluate(keep_pairs, SHORT))
    return exact


@pytest.mark.parametrize(
    "wrapped",
    [
        functools.cache(cautious),
        cautious_catching_errors,
        ys.depends_on("stage")(lambda state: cautious(state)),
    ],
)
def test_reading_the_total_is_noticed_however_the_policy_is_wrapped(wrapped, cautious_result):
    for _ in range(2):  # The second time, the cached policy already has its answers.
        assert same_results(ys.evaluate(wrapped, SHORT), cautious_result)


def test_a_function_that_does_not_read_the_total_is_asked_once_for_all_totals():
    rules = ys.Rules([3, 5], plays=1, rerolls=1)
    solution = ys.solve(rules)

    @functools.cache
    def best_keep(state):
        return solution.options(state)[0].keep

    assert "total" not in ys.tabulate(best_keep, rules).to_frame()
    assert best_keep.cache_info().misses == 3 * 252  # three situations, each with 252 rolls


def test_too_many_totals_for_a_plain_function_point_to_batched():
    with refused("reads state.total.*116,999,568 times.*ys.batched"):
        ys.evaluate(lambda state: state.dice[: state.total % 6])


def test_a_mix_plays_the_same_runs_for_any_number_of_workers_and_on_every_replay():
    table = ys.tabulate(as_policy(keep_at_random), SHORT)
    one_worker = ys.simulate(table, SHORT, 300_000, seed=1, workers=1)
    two_workers = ys.simulate(table, SHORT, 300_000, seed=1, workers=2)
    assert one_worker.rows().equals(two_workers.rows())
    assert one_worker.mean_score == two_workers.mean_score
    assert ys.play_day(table, CHRISTMAS, SHORT) == ys.play_day(table, CHRISTMAS, SHORT)


def test_picking_a_keep_at_random_does_not_change_the_dice():
    def nearly_always_stand(state):
        return {state.dice: 1 - 1e-12, (): 1e-12}

    mixed = ys.simulate(nearly_always_stand, SHORT, 9999, seed=1)
    assert mixed.rows().equals(ys.simulate("stand", SHORT, 9999, seed=1).rows())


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
    "convert",
    [
        Counter,
        lambda kept: dict(Counter(kept)),
        lambda kept: [np.array(face) for face in kept],
        lambda kept: {tuple(kept[::-1]): np.float32(1)},
    ],
)
def test_a_keep_may_be_written_in_other_forms(convert):
    converted = ys.evaluate(lambda state: convert(keep_pairs(state)), SHORT)
    assert same_results(converted, ys.evaluate(keep_pairs, SHORT))


def test_the_warning_for_a_random_function_shows_a_mix():
    with pytest.warns(UserWarning, match=r"\{\(6, 6\): 0.9, \(\): 0.1\}"):
        ys.simulate(lambda state: state.dice[: random.randrange(6)], SHORT, runs=1)


def in_pairs(dice):
    """For an n by 5 array of dice, return whether each die's face shows more than once."""
    return (dice[:, :, None] == dice[:, None, :]).sum(axis=2) > 1


# Conditions for confirming a hand. The first three work on a single state and on a batch alike.
def reaches_target(state):
    return state.points >= state.needed


def depends_on_total(state):
    return (state.total + state.rerolls_left) % 3 == 0


def depends_on_many_fields(state):
    is_far_along = state.score * state.multiplier > state.target - state.plays_left
    return (state.hand == "two_pair") | is_far_along


def has_scored_in_later_stage_batched(states):
    """This reads the score only once a batch includes a later stage."""
    if states.stage.max() == 1:
        return np.zeros(len(states), bool)
    return (states.stage > 1) & (states.score > 1)


CONDITIONS = [
    (reaches_target, reaches_target),
    (depends_on_total, depends_on_total),
    (depends_on_many_fields, depends_on_many_fields),
    (lambda state: 3 in state.relics, lambda states: (states.relics == 3).any(axis=1)),
    (lambda state: state.stage > 1 and state.score > 1, has_scored_in_later_stage_batched),
]


@pytest.mark.parametrize(("condition", "batched_condition"), CONDITIONS)
@pytest.mark.parametrize("seed", [0, 3, 5, 6])
def test_a_batched_policy_has_the_same_table_as_its_plain_form(condition, batched_condition, seed):
    def plain_policy(state):
        return state.dice if condition(state) else keep_pairs(state)

    @ys.batched
    def batched_policy(states):
        return batched_condition(states)[:, None] | in_pairs(states.dice)

    rules = tiny_rules(seed)
    table = ys.tabulate(plain_policy, rules)
    assert ys.tabulate(batched_policy, rules).to_frame().equals(table.to_frame())
    assert ys.play_day(batched_policy, CHRISTMAS, rules) == ys.play_day(table, CHRISTMAS, rules)


@pytest.mark.slow
def test_a_batched_policy_sees_every_total_of_the_guide_in_batches_of_bounded_size():
    batch_sizes = []

    @ys.batched
    def stand_when_rich(states):
        batch_sizes.append(len(states))
        return (states.total > 1000)[:, None] | (states.dice == 6)

    exact = ys.evaluate(stand_when_rich)
    assert exact.policy == "stand_when_rich"
    assert 2**15 < max(batch_sizes) <= 2**16
    keep_sixes = ys.batched(lambda states: states.dice == 6)
    assert exact.mean_score != near(ys.evaluate(keep_sixes).mean_score)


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


@pytest.mark.parametrize(
    "is_random_in",
    [lambda states: states.stage > 1, lambda states: (states.stage == 8) & (states.score > 9)],
)
def test_a_batched_policy_that_is_random_only_late_in_a_run_has_no_table(is_random_in):
    rng = np.random.default_rng(0)

    @ys.batched
    def policy(states):
        rerolls_all = is_random_in(states) & (rng.random(len(states)) < 0.5)
        return (states.dice == 6) & ~rerolls_all[:, None]

    with pytest.raises(ys.UnsteadyPolicyError):
        ys.evaluate(policy, "no-relics")
    with pytest.warns(UserWarning, match="32 probabilities"):
        assert ys.simulate(policy, "no-relics", runs=3).runs == 3


def test_a_batched_policy_that_returns_probabilities_is_exact():
    certainly = np.eye(32)  # Row a gives all the probability to action a.

    @ys.batched
    def sixes_or_nothing(states):
        """Keep the sixes, but after stage 1 reroll all five half the time."""
        keep_sixes = (states.dice == 6) @ [1, 2, 4, 8, 16]
        reroll_chance = np.where(states.stage > 1, 0.5, 0)[:, None]
        return (1 - reroll_chance) * certainly[keep_sixes] + reroll_chance * certainly[0]

    assert round(ys.evaluate(sixes_or_nothing, "no-relics").mean_score, 2) == 24.24


def test_probabilities_act_as_a_mix_of_keeps_even_if_rounding_varies_with_the_batch_size():
    def weight(action, score):
        return action % 5 + score

    @ys.batched
    def batched_policy(states):
        weights = weight(np.arange(32), states.score[:, None])
        rounding_error = 1 + 1e-7 * (len(states) % 7)
        return (weights * rounding_error / weights.sum(axis=1, keepdims=True)).astype(np.float32)

    def plain_policy(state):
        weights = Counter()
        for action in range(32):
            keep = tuple(face for die, face in enumerate(state.dice) if action >> die & 1)
            weights[keep] += weight(action, state.score)
        return {keep: share / weights.total() for keep, share in weights.items() if share}

    state = ys.make_state(33456)
    assert batched_policy(state) == near(plain_policy(state), 1e-6)
    rules = ys.Rules([4], plays=2)
    expected_win = ys.evaluate(plain_policy, rules).win
    assert ys.evaluate(batched_policy, rules).win == near(expected_win, 1e-6)


@pytest.mark.bounds
@pytest.mark.parametrize("sharpness", [0, 1, 8])
def test_the_simulator_and_the_engine_pick_alike_from_a_mix_of_every_keep(sharpness):
    # Each sum of the dice, up to 30, gets its own random probabilities for the 32 actions.
    logits = np.random.default_rng(0).normal(size=(31, 32)) * sharpness
    chances = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    policy = ys.batched(lambda states: chances[states.dice.sum(axis=1)])
    assert simulator_matches_engine(policy, SHORT, runs=400)


@pytest.mark.bounds
@pytest.mark.parametrize(
    "policy", ["reach-9", ys.batched(in_pairs), as_policy(keep_by_total_or_at_random)]
)
def test_every_kind_of_policy_works_under_rules_with_no_rerolls(policy):
    rules = SHORT.replace(rerolls=0)
    assert same_results(ys.evaluate(policy, rules), ys.evaluate("stand", rules))
    assert simulator_matches_engine(policy, rules, 20)
    ys.save_policy(policy, "p.npz", rules)
    assert ys.load_policy("p.npz").to_frame().empty
