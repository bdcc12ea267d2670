"""The Gymnasium environments, their seeds and action masks, and agents turned into policies."""

import copy
import warnings
from itertools import compress

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from support import MANY_RELICS, PRESETS, near, refused, run_python, small_rules

import yacht_sim as ys
from yacht_sim.game.engine import play_run
from yacht_sim.simulation.dealer import dealer_for

ENV_ID = "yacht_sim.env:YachtRoguelike-v0"
OBJECTIVES = "win", "score", "reach-20"

# Under these rules an observation has entries that float32 cannot hold exactly.
HUGE_NUMBERS = ys.Rules([3, 10**6, 10**12 + 1], plays=2, relics={"multipliers": [999_983, 999_979]})

# Bit i of an action keeps die i.
REROLL_ALL = 0
CONFIRM = 31


def erratic_agent(observations):
    """Hash an observation into an action, so that every entry matters and every action is made."""
    weights = np.arange(1, observations.shape[-1] + 1) ** 2
    return (observations.astype(int) % 101 @ weights) % 32


def expected_observation(state):
    """Return the observation of a state as the docs describe it, without any entry for a goal."""
    fields = "rerolls_left", "points", "needed", "stage", "plays_left", "score", "multiplier"
    relic_kinds = sorted(set(state.rules.relics.multipliers))
    relic_counts = [state.relics.count(relic) for relic in relic_kinds]
    return [*state.dice, *(getattr(state, name) for name in fields), *relic_counts]


def play_on_engine(policy, dealer, rules):
    """Play one run on the readable engine, and return it with the states that the policy met."""
    states = []

    def recording_policy(state):
        states.append(state)
        return policy(state)

    return play_run(recording_policy, dealer, rules), states


def first_episode_totals(envs, choose_actions, seed=None):
    """Reset a vector environment, and return the total of each environment's first episode."""
    observations, infos = envs.reset(seed=seed)
    totals = np.zeros(envs.num_envs, int)
    unfinished = np.ones(envs.num_envs, bool)
    while unfinished.any():
        observations, _, terminated, _, infos = envs.step(choose_actions(observations, infos))
        totals[unfinished] = infos["total"][unfinished]
        unfinished &= ~terminated
    return totals


def assert_mean_is_near(totals, exact_mean):
    standard_error = totals.std() / len(totals) ** 0.5
    assert abs(totals.mean() - exact_mean) < 4 * standard_error


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("rules", PRESETS)
def test_gymnasiums_checker_passes_without_a_warning(rules, objective):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ENV_ID, rules=rules, objective=objective).unwrapped)


@pytest.mark.bounds
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    "rules", [HUGE_NUMBERS, MANY_RELICS, *(small_rules(seed, (1, 2, 3)) for seed in range(6))]
)
def test_episodes_are_the_runs_that_the_readable_engine_plays(rules, objective):
    env = gymnasium.make(ENV_ID, rules=rules, objective=objective)
    policy = ys.env.as_policy(erratic_agent, objective)
    for number in range(12):
        run, states = play_on_engine(policy, dealer_for(7, number), rules)

        # After the first episode, a reset with no seed goes on to the seed's next run.
        observation, info = env.reset(seed=7 if number == 0 else None)
        reward_sum = 0
        terminated = False
        for state in states:
            expected = expected_observation(state)
            assert not terminated
            assert observation in env.observation_space
            assert observation.tolist()[: len(expected)] == expected
            assert info["total"] == state.total
            assert info["state_index"] == env.unwrapped.state_index(observation)
            observation, reward, terminated, _, info = env.step(erratic_agent(observation))
            reward_sum += reward

        objective_values = {"win": run.won, "score": run.total, "reach-20": run.total >= 20}
        assert terminated
        assert reward_sum == objective_values[objective]
        assert info["total"] == run.total
        finished_index = env.unwrapped.state_count - 1
        assert info["state_index"] == env.unwrapped.state_index(observation) == finished_index


def test_episodes_follow_the_simulator_past_its_first_block_of_runs():
    rules = ys.Rules([3], plays=1)
    runs = 17_000
    env = gymnasium.make(ENV_ID, rules=rules, objective="score").unwrapped
    rewards = []
    for number in range(runs):
        env.reset(seed=3 if number == 0 else None)
        _, reward, _, _, _ = env.step(CONFIRM)
        rewards.append(reward)
    assert rewards == ys.simulate("stand", rules, runs, seed=3).rows()["score"].tolist()


@pytest.mark.bounds
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("step_limit", [{}, {"max_episode_steps": 7}])
def test_the_vector_environment_matches_gymnasiums_vector_of_single_ones(objective, step_limit):
    settings = {"rules": MANY_RELICS, "objective": objective, "render_mode": "ansi", **step_limit}
    envs = gymnasium.make_vec(ENV_ID, 5, **settings)
    reference = gymnasium.make_vec(ENV_ID, 5, vectorization_mode="sync", **settings)
    assert type(envs).__name__ == "YachtVectorEnv"

    def reset_both(**arguments):
        # Gymnasium's own `reset` takes the mask out of the options, so it gets a copy.
        expected = reference.reset(**copy.deepcopy(arguments))
        np.testing.assert_equal(envs.reset(**arguments), expected)

    reset_both(seed=11)
    terminations = truncations = 0
    for number, actions in enumerate(np.random.default_rng(0).integers(32, size=(150, 5))):
        step = envs.step(actions)
        np.testing.assert_equal(step, reference.step(actions))
        assert envs.render() == reference.render()
        _, _, terminated, truncated, _ = step
        terminations += terminated.sum()
        truncations += truncated.sum()
        if number == 50:
            reset_both(seed=[4, None, 4, 9, None])
        if number == 100:
            reset_both(options={"reset_mask": np.arange(5) < 2})

    # Make sure that the comparison has covered both ways for an episode to end.
    assert terminations > (10 if step_limit else 20)
    assert (truncations > 0) == bool(step_limit)


def test_unseeded_environments_differ_and_a_copy_takes_the_same_step():
    envs = gymnasium.make_vec(ENV_ID, 50)
    observations, _ = envs.reset()
    assert len(np.unique(observations, axis=0)) > 20
    copied = copy.deepcopy(envs)
    actions = np.zeros(50, np.uint8)
    assert data_equivalence(envs.step(actions), copied.step(actions))


def replace_the_generator(env, seed):
    env.np_random = np.random.default_rng(seed)


def reseed_the_generator(env, seed):
    env.np_random.bit_generator.state = np.random.PCG64(seed).state


@pytest.mark.parametrize("reseed", [replace_the_generator, reseed_the_generator])
@pytest.mark.parametrize("vector", [False, True])
def test_a_reseeded_copy_does_not_see_the_real_dice_to_come(reseed, vector):
    env = gymnasium.make_vec(ENV_ID, 1) if vector else gymnasium.make(ENV_ID)
    action = [REROLL_ALL] if vector else REROLL_ALL
    env.reset(seed=1)

    def reroll_and_next_run(played):
        """Return the observations after a reroll and after a reset, as bytes."""
        return played.step(action)[0].tobytes(), played.reset()[0].tobytes()

    def future_if_reseeded(seed):
        copied = copy.deepcopy(env)
        reseed(copied.unwrapped, seed)
        return reroll_and_next_run(copied)

    futures = [future_if_reseeded(seed) for seed in range(100, 120)]
    assert len({reroll for reroll, _ in futures}) > 14
    assert len({next_run for _, next_run in futures}) > 14
    assert future_if_reseeded(5) == future_if_reseeded(5)
    # A copy that is not reseeded does see them.
    assert reroll_and_next_run(copy.deepcopy(env)) == reroll_and_next_run(env)


def test_a_seed_gives_the_same_run_again_after_the_generator_was_replaced():
    env = gymnasium.make(ENV_ID).unwrapped

    def first_two_observations():
        return env.reset(seed=1)[0].tolist(), env.step(REROLL_ALL)[0].tolist()

    before = first_two_observations()
    replace_the_generator(env, 9)
    env.step(REROLL_ALL)
    assert first_two_observations() == before


def test_dice_from_the_generator_give_the_exact_mean_score():
    envs = gymnasium.make_vec(ENV_ID, 20_000, rules="no-relics")
    replace_the_generator(envs, 3)
    totals = first_episode_totals(envs, lambda observations, infos: erratic_agent(observations))
    exact = ys.evaluate(ys.env.as_policy(erratic_agent), "no-relics")
    assert_mean_is_near(totals, exact.mean_score)


def test_the_action_spaces_sample_from_masks_of_bools():
    env = gymnasium.make(ENV_ID)
    observation, _ = env.reset(seed=1)
    for mask in env.unwrapped.action_masks(), ys.env.action_masks(observation):
        assert mask.dtype == bool
        assert all(mask[env.action_space.sample(mask=mask)] for _ in range(50))

    envs = gymnasium.make_vec(ENV_ID, 50)
    envs.reset(seed=1)
    masks = envs.action_masks()
    assert masks[np.arange(50), envs.action_space.sample(mask=masks)].all()


def faces_kept(dice, action):
    return tuple(face for position, face in enumerate(dice) if action >> position & 1)


def test_a_mask_marks_each_distinct_keep_once():
    observations, infos = gymnasium.make_vec(ENV_ID, 200).reset(seed=0)
    for dice, mask in zip(observations[:, :5].tolist(), infos["action_mask"], strict=True):
        keeps = [faces_kept(dice, action) for action in range(32)]
        assert sorted(compress(keeps, mask)) == sorted(set(keeps))


def test_every_way_of_getting_a_mask_gives_the_same_one():
    envs = gymnasium.make_vec(ENV_ID, 200)
    observations, infos = envs.reset(seed=0)
    np.testing.assert_equal(envs.action_masks(), infos["action_mask"])
    np.testing.assert_equal(ys.env.action_masks(observations), infos["action_mask"])

    env = gymnasium.make(ENV_ID)
    _, info = env.reset(seed=0)
    assert env.get_wrapper_attr("action_masks")().tolist() == infos["action_mask"][0].tolist()
    assert info["action_mask"][env.action_space.sample(info["action_mask"])]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_optimal_table_read_by_state_index_is_an_optimal_agent(objective):
    """A state's index is its row in a table's frame, so the frame can be written as an agent."""
    rules = MANY_RELICS
    solution = ys.solve(rules, objective)
    envs = gymnasium.make_vec(ENV_ID, 4000, rules=rules, objective=objective)
    kept = solution.to_frame()[[f"keep_{position}" for position in range(1, 6)]].to_numpy()
    actions = np.append(kept @ [1, 2, 4, 8, 16], 0)  # the last index is for a run that is over
    assert len(actions) == envs.state_count

    agent = ys.env.as_policy(
        lambda observations: actions[envs.state_index(observations)], objective
    )
    exact = ys.evaluate(agent, rules)
    assert ys.explain(agent, rules, objective).empty
    assert exact.mean_score == near(ys.evaluate(solution, rules).mean_score)

    totals = first_episode_totals(envs, lambda _, infos: actions[infos["state_index"]], seed=1)
    assert_mean_is_near(totals, exact.mean_score)


def test_an_agent_for_a_goal_plays_the_same_as_its_table():
    agent = ys.env.as_policy(erratic_agent, "reach-10000")
    table = ys.tabulate(agent)
    assert len(table.to_frame()) == len(ys.tabulate("reach-10000").to_frame())
    for date in ("2026-12-25", "2026-12-26", "2026-12-27"):
        assert ys.play_day(agent, date) == ys.play_day(table, date)


def test_an_agents_probabilities_become_a_mix_of_keeps():
    def agent_that_confirms_half_the_time(observations):
        one_hot = np.eye(32)
        return (one_hot[erratic_agent(observations)] + one_hot[CONFIRM]) / 2

    def equivalent_policy(state):
        kept = ys.env.as_policy(erratic_agent)(state)
        return kept if kept == state.dice else {kept: 0.5, state.dice: 0.5}

    rules = ys.Rules([4, 9], plays=1)
    agents_table = ys.tabulate(ys.env.as_policy(agent_that_confirms_half_the_time), rules)
    assert agents_table.to_frame().equals(ys.tabulate(equivalent_policy, rules).to_frame())


def test_it_renders_as_text():
    env = gymnasium.make(ENV_ID, rules=ys.Rules([1000], plays=1), render_mode="ansi")
    observation, _ = env.reset(seed=1)
    dice = " ".join(f"{face:.0f}" for face in observation[:5])
    assert env.render().startswith(f"dice {dice}, stage 1, score 0 of 1,000")
    _, _, _, _, info = env.step(CONFIRM)
    assert env.render() == f"dice {dice}, lost at stage 1, total {info['total']}"


@pytest.mark.parametrize("action", [-1, 32, 2**70, 1.5, "3", None, [1, 2]])
def test_a_bad_action_is_refused_and_the_run_goes_on(action):
    env = gymnasium.make(ENV_ID).unwrapped
    envs = gymnasium.make_vec(ENV_ID, 1)
    env.reset(seed=1)
    envs.reset(seed=1)
    with refused("from 0 to 31"):
        env.step(action)
    with refused("from 0 to 31"):
        envs.step([action])
    observation = env.step(REROLL_ALL)[0]
    observations = envs.step([REROLL_ALL])[0]
    assert observations.tolist() == [observation.tolist()]


def test_a_step_with_no_run_under_way_asks_for_a_reset():
    env = gymnasium.make(ENV_ID, rules=ys.Rules([1], plays=1)).unwrapped
    env.reset(seed=1)
    env.step(CONFIRM)  # ends the run
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(REROLL_ALL)
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(ENV_ID, 1).step([REROLL_ALL])


def test_rules_with_no_rerolls_and_too_few_seeds_are_refused():
    with refused("no rerolls"):
        gymnasium.make(ENV_ID, rules={"rerolls": 0})
    with refused("must have 3 entries"):
        gymnasium.make_vec(ENV_ID, 3).reset(seed=[1, 2])


def test_observations_that_are_scaled_or_from_other_rules_are_refused():
    env = gymnasium.make(ENV_ID, rules=ys.Rules([1], plays=1)).unwrapped
    observation, _ = env.reset(seed=1)
    with refused("before any scaling"):
        ys.env.action_masks(observation / 7)
    with refused("the rules and the objective that it was trained for"):
        ys.evaluate(ys.env.as_policy(lambda batch: env.state_index(batch) % 32), "guide")


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (lambda batch: batch[:, 0] * 8, "the action 32"),
        (lambda batch: batch[:, 0] / 2, "the action 0.5"),
        (lambda batch: batch[:, :5] == 6, r"bool of shape \(\d+, 5\).*actions from 0 to 31"),
        (lambda batch: 31, "returned 31"),
        (lambda batch: (np.zeros(len(batch), int), None), "first of them"),
        (lambda batch: batch[:, :1] + np.arange(32), "softmax of logits"),
        (lambda batch: batch[:, 14], "IndexError.*trained for a goal"),
        (lambda batch: np.random.default_rng().integers(32, size=len(batch)), "is random"),
    ],
)
def test_a_faulty_agent_gets_an_error_that_says_why(agent, message):
    with pytest.raises(ys.PolicyError, match=message):
        ys.evaluate(ys.env.as_policy(agent))


WITHOUT_GYMNASIUM = """
import sys
sys.modules["gymnasium"] = None  # makes it impossible to import

from yacht_sim import *

always_confirm = env.as_policy(lambda observations: observations[:, 0] * 0 + 31)
print(evaluate(always_confirm).mean_score)
"""


@pytest.mark.slow
def test_the_package_and_its_agents_work_without_gymnasium():
    printed = run_python("-c", WITHOUT_GYMNASIUM).stdout
    assert float(printed) == near(ys.evaluate("stand").mean_score)
