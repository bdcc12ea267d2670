import copy
import warnings
from itertools import compress

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from support import MANY_RELICS, PRESETS, near, python, refused, small_rules

import yacht_sim as ys

NAME = "yacht_sim.env:YachtRoguelike-v0"
OBJECTIVES = "win", "score", "reach-20"
HUGE = ys.Rules([3, 10**6, 10**12 + 1], plays=2, relics={"multipliers": [999_983, 999_979]})


def erratic(seen):
    """Every entry of the observation sways it, and it makes every action."""
    return (seen.astype(int) % 101 @ np.arange(1, seen.shape[-1] + 1) ** 2) % 32


def shown(state):
    fields = "rerolls_left", "points", "needed", "stage", "plays_left", "score", "multiplier"
    held = map(state.relics.count, sorted(set(state.rules.relics.multipliers)))
    return [*state.dice, *(getattr(state, name) for name in fields), *held]


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("rules", PRESETS)
def test_gymnasiums_checker_has_nothing_to_say(rules, objective):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(NAME, rules=rules, objective=objective).unwrapped)


@pytest.mark.bounds
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize(
    "rules", [HUGE, MANY_RELICS, *(small_rules(n, (1, 2, 3)) for n in range(6))]
)
def test_episodes_are_the_runs_that_the_readable_engine_plays(rules, objective):
    from yacht_sim.game.engine import play_run
    from yacht_sim.simulation.dealer import dealer_for

    env, agent = (
        gymnasium.make(NAME, rules=rules, objective=objective),
        ys.env.as_policy(erratic, objective),
    )
    for number in range(12):
        states = []
        run = play_run(
            lambda s, add=states.append: add(s) or agent(s), dealer_for(7, number), rules
        )
        (seen, info), earned, over = env.reset(seed=None if number else 7), 0, False
        for state in states:
            assert not over
            assert seen in env.observation_space
            assert seen.tolist()[: len(shown(state))] == shown(state)
            assert (info["total"], info["state_index"]) == (
                state.total,
                env.unwrapped.state_index(seen),
            )
            seen, reward, over, _, info = env.step(erratic(seen))
            earned += reward
        value = {"win": run.won, "score": run.total, "reach-20": run.total >= 20}[objective]
        assert (over, earned, info["total"]) == (True, value, run.total)
        assert (
            info["state_index"] == env.unwrapped.state_index(seen) == env.unwrapped.state_count - 1
        )


def test_episodes_follow_the_simulator_past_its_first_heat():
    rules = ys.Rules([3], plays=1)
    env, totals = gymnasium.make(NAME, rules=rules, objective="score").unwrapped, []
    for number in range(17_000):
        env.reset(seed=None if number else 3)
        totals.append(env.step(31)[1])
    assert totals == ys.simulate("stand", rules, 17_000, seed=3).rows()["score"].tolist()


@pytest.mark.bounds
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("limit", [{}, {"max_episode_steps": 7}])
def test_the_vector_environment_is_gymnasiums_own_vector_of_single_ones(objective, limit):
    def history(mode):
        envs = gymnasium.make_vec(
            NAME, 5, mode, rules=MANY_RELICS, objective=objective, render_mode="ansi", **limit
        )
        steps = [envs.reset(seed=11)]
        for number, actions in enumerate(np.random.default_rng(0).integers(32, size=(150, 5))):
            steps += [envs.step(actions), envs.render()]
            if number == 50:
                steps.append(envs.reset(seed=[4, None, 4, 9, None]))
            if number == 100:
                steps.append(envs.reset(options={"reset_mask": np.arange(5) < 2}))
        return type(envs).__name__, steps

    (kind, ours), (_, theirs) = history(None), history("sync")
    assert kind == "YachtVectorEnv"
    steps = [step for step in ours if len(step) == 5 and not isinstance(step[2], str)]
    assert sum(step[2].sum() for step in steps) > (10 if limit else 20)
    assert any(step[3].any() for step in steps) == bool(limit)
    for one, other in zip(ours, theirs, strict=True):
        np.testing.assert_equal(one, other)


def test_unseeded_environments_differ_and_a_copy_plays_on_alike():
    envs = gymnasium.make_vec(NAME, 50)
    assert len(np.unique(envs.reset()[0], axis=0)) > 20
    twin, actions = copy.deepcopy(envs), np.zeros(50, np.uint8)
    assert data_equivalence(envs.step(actions), twin.step(actions))


def replace_the_generator(env, seed):
    env.np_random = np.random.default_rng(seed)


def reseed_the_generator(env, seed):
    env.np_random.bit_generator.state = np.random.PCG64(seed).state


@pytest.mark.parametrize("reseed", [replace_the_generator, reseed_the_generator])
@pytest.mark.parametrize("vector", [False, True])
def test_a_reseeded_copy_does_not_see_the_real_dice_to_come(reseed, vector):
    env, action = (gymnasium.make_vec(NAME, 1), [0]) if vector else (gymnasium.make(NAME), 0)
    env.reset(seed=1)

    def future(seed):
        twin = copy.deepcopy(env)
        if seed is not None:
            reseed(twin.unwrapped, seed)
        return twin.step(action)[0].tobytes(), twin.reset()[0].tobytes()

    rerolls, next_runs = zip(*map(future, range(100, 120)), strict=True)
    assert min(len(set(rerolls)), len(set(next_runs))) > 14
    assert future(5) == future(5)
    assert future(None) == (env.step(action)[0].tobytes(), env.reset()[0].tobytes())


def test_a_seed_gives_the_simulators_runs_again_after_the_generator_was_replaced():
    env = gymnasium.make(NAME).unwrapped
    first = env.reset(seed=1)[0].tolist(), env.step(0)[0].tolist()
    replace_the_generator(env, 9)
    env.step(0)
    assert (env.reset(seed=1)[0].tolist(), env.step(0)[0].tolist()) == first


def test_dice_from_the_generator_give_the_exact_mean_score():
    envs = gymnasium.make_vec(NAME, 20_000, rules="no-relics")
    replace_the_generator(envs, 3)
    seen, totals = envs.reset()[0], np.full(20_000, -1)
    while (totals < 0).any():
        seen, _, over, _, infos = envs.step(erratic(seen))
        totals = np.where(over & (totals < 0), infos["total"], totals)
    exact = ys.evaluate(ys.env.as_policy(erratic), "no-relics").mean_score
    assert abs(totals.mean() - exact) < 4 * totals.std() / 20_000**0.5


def test_the_action_spaces_sample_from_any_of_our_masks():
    env, envs = gymnasium.make(NAME), gymnasium.make_vec(NAME, 50)
    seen, _ = env.reset(seed=1)
    for mask in env.unwrapped.action_masks(), ys.env.action_masks(seen):
        assert mask.dtype == bool
        assert all(mask[env.action_space.sample(mask=mask)] for _ in range(50))
    envs.reset(seed=1)
    masks = envs.action_masks()
    assert masks[np.arange(50), envs.action_space.sample(mask=masks)].all()


def test_the_mask_has_each_keep_once_wherever_it_is_asked_for():
    envs, env = gymnasium.make_vec(NAME, 200), gymnasium.make(NAME)
    seen, infos = envs.reset(seed=0)
    for dice, mask in zip(seen[:, :5].tolist(), infos["action_mask"], strict=True):
        keeps = [tuple(compress(dice, (a >> i & 1 for i in range(5)))) for a in range(32)]
        assert sorted(compress(keeps, mask)) == sorted(set(keeps))
    np.testing.assert_equal(
        [envs.action_masks(), ys.env.action_masks(seen)], [infos["action_mask"]] * 2
    )
    mask = env.reset(seed=0)[1]["action_mask"]
    assert env.get_wrapper_attr("action_masks")().tolist() == infos["action_mask"][0].tolist()
    assert mask[env.action_space.sample(mask)]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_table_by_state_index_is_the_same_policy_in_play_and_evaluated(objective):
    """The index is also the row of a table's frame, so the optimum can be written as an agent."""
    rules = MANY_RELICS
    best, envs = (
        ys.solve(rules, objective),
        gymnasium.make_vec(NAME, 4000, rules=rules, objective=objective),
    )
    kept = best.to_frame()[[f"keep_{n}" for n in range(1, 6)]].to_numpy()
    actions = np.append(kept @ [1, 2, 4, 8, 16], 0)
    assert len(actions) == envs.state_count
    agent = ys.env.as_policy(lambda seen: actions[envs.state_index(seen)], objective)
    assert ys.explain(agent, rules, objective).empty
    infos, totals = envs.reset(seed=1)[1], np.full(4000, -1)
    while (totals < 0).any():
        *_, over, _, infos = envs.step(actions[infos["state_index"]])
        totals = np.where(over & (totals < 0), infos["total"], totals)
    exact = ys.evaluate(agent, rules)
    assert exact.mean_score == near(ys.evaluate(best, rules).mean_score)
    assert abs(totals.mean() - exact.mean_score) < 4 * totals.std() / 4000**0.5


def test_an_agent_for_a_goal_keeps_alike_in_its_table_and_asked_singly():
    agent = ys.env.as_policy(erratic, "reach-10000")
    table = ys.tabulate(agent)
    assert len(table.to_frame()) == len(ys.tabulate("reach-10000").to_frame())
    for date in ("2026-12-25", "2026-12-26", "2026-12-27"):
        assert ys.play_day(agent, date) == ys.play_day(table, date)


def test_an_agents_probabilities_are_a_mix():
    def half(seen):
        return (np.eye(32)[erratic(seen)] + np.eye(32)[31]) / 2

    def twin(state):
        kept = ys.env.as_policy(erratic)(state)
        return {kept: 0.5, state.dice: 0.5} if kept != state.dice else kept

    rules = ys.Rules([4, 9], plays=1)
    assert (
        ys.tabulate(ys.env.as_policy(half), rules)
        .to_frame()
        .equals(ys.tabulate(twin, rules).to_frame())
    )


def test_it_renders_as_text():
    env = gymnasium.make(NAME, rules=ys.Rules([1000], plays=1), render_mode="ansi")
    dice = " ".join(f"{face:.0f}" for face in env.reset(seed=1)[0][:5])
    assert env.render().startswith(f"dice {dice}, stage 1, score 0 of 1,000")
    total = env.step(31)[4]["total"]
    assert env.render() == f"dice {dice}, lost at stage 1, total {total}"


@pytest.mark.parametrize("action", [-1, 32, 2**70, 1.5, "3", None, [1, 2]])
def test_a_bad_action_is_refused_and_the_run_goes_on(action):
    env, envs = gymnasium.make(NAME).unwrapped, gymnasium.make_vec(NAME, 1)
    env.reset(seed=1), envs.reset(seed=1)
    with refused("from 0 to 31"):
        env.step(action)
    with refused("from 0 to 31"):
        envs.step([action])
    assert env.step(0)[0].tolist() == envs.step([0])[0][0].tolist()


def test_other_slips_are_named():
    env = gymnasium.make(NAME, rules=ys.Rules([1], plays=1)).unwrapped
    seen = env.reset(seed=1)[0]
    env.step(31)
    for step in (lambda: env.step(0), lambda: gymnasium.make_vec(NAME, 1).step([0])):
        with pytest.raises(gymnasium.error.ResetNeeded):
            step()
    with refused("no rerolls"):
        gymnasium.make(NAME, rules={"rerolls": 0})
    with refused("must have 3 entries"):
        gymnasium.make_vec(NAME, 3).reset(seed=[1, 2])
    with refused("before any scaling"):
        ys.env.action_masks(seen / 7)
    with refused("the rules and the objective that it was trained for"):
        ys.evaluate(ys.env.as_policy(lambda seen: env.state_index(seen) % 32))


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda seen: seen[:, 0] * 8, "the action 32"),
        (lambda seen: seen[:, 0] / 2, "the action 0.5"),
        (lambda seen: seen[:, :5] == 6, r"bool of shape \(\d+, 5\).*actions from 0 to 31"),
        (lambda seen: 31, "returned 31"),
        (lambda seen: (np.zeros(len(seen), int), None), "first of them"),
        (lambda seen: seen[:, :1] + np.arange(32), "softmax of logits"),
        (lambda seen: seen[:, 14], "IndexError.*trained for a goal"),
        (lambda seen: np.random.default_rng().integers(32, size=len(seen)), "is random"),
    ],
)
def test_a_bad_agent_is_told_why(function, cause):
    with pytest.raises(ys.PolicyError, match=cause):
        ys.evaluate(ys.env.as_policy(function))


@pytest.mark.slow
def test_the_package_and_its_agents_do_without_gymnasium():
    script = "import sys; sys.modules['gymnasium'] = None; from yacht_sim import *; "
    done = python(
        "-c", script + "print(evaluate(env.as_policy(lambda s: s[:, 0] * 0 + 31)).mean_score)"
    )
    assert float(done.stdout) == near(ys.evaluate("stand").mean_score)
