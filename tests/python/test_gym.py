import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from numpy.testing import assert_array_equal

import muslin
from muslin.gym import FoldVectorEnv, scripted_policy

NAME = "muslin/Fold-v0"


def first_returns(policy, count, **options):
    """Of each environment's first episode: its return, and whether it succeeded."""
    envs = gymnasium.make_vec(NAME, count, **options)
    envs.action_space.seed(0)
    observations, _ = envs.reset(seed=0)
    returns, succeeded, playing = np.zeros(count), np.zeros(count, bool), np.ones(count, bool)
    while playing.any():
        observations, rewards, terminated, truncated, info = envs.step(policy(envs, observations))
        assert observations in envs.observation_space
        assert not info["failed"].any()
        returns += rewards * playing
        succeeded |= terminated & playing
        playing &= ~(terminated | truncated)
    print(
        f"return {returns.mean():.2f}, {returns.min():.2f} to {returns.max():.2f}; {succeeded.sum()} folded"
    )
    return returns, succeeded


def test_gymnasiums_checker_has_no_complaint():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(NAME, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("count", [4, pytest.param(32, marks=pytest.mark.full)])
def test_the_script_folds_and_chance_does_not(count):
    scripted, folded = first_returns(lambda _, observations: scripted_policy(observations), count)
    random, lucky = first_returns(lambda envs, _: envs.action_space.sample(), count)
    assert folded.all()
    assert not lucky.any()
    # The bonus is 1, and ending within a tenth of a side of every goal earns at least 0.7 more.
    assert scripted.min() > 1.7
    assert random.max() < 0.5


def test_success_is_a_real_fold():
    env = gymnasium.make(NAME, render_mode="rgb_array")
    observation, info = env.reset(seed=3)
    before, ended = env.render(), False
    while not ended:
        observation, _, terminated, truncated, info = env.step(scripted_policy(observation))
        ended = terminated or truncated
    assert info["is_success"]
    task = env.unwrapped.task
    gauge = muslin.Gauge(task.mesh)
    gauge.set_positions(task.cloth.in_world(task.batch[0]).positions)
    assert gauge.extent().footprint == pytest.approx(0.3**2 / 2, rel=0.15)
    assert len(gauge.find_crossings()) == 0
    blue = [np.mean(image[..., 2] > image[..., 0].astype(int) + 30) for image in (before, env.render())]
    assert blue == pytest.approx([(0.3 / 0.7) ** 2, (0.3 / 0.7) ** 2 / 2], rel=0.2)


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_batch_equals_gymnasiums_own_vector_of_single_environments(mode):
    options = {"max_episode_steps": 7, "cell": 0.05}
    ours = gymnasium.make_vec(NAME, 2, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(NAME, 2, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert isinstance(ours, FoldVectorEnv)

    def both(call):
        results = call(ours), call(theirs)
        assert data_equivalence(*results, exact=True), results
        return results[0]

    observations, _ = both(lambda envs: envs.reset(seed=5))
    held = False
    for step in range(18):
        actions = scripted_policy(observations)
        observations, _, _, truncated, _ = both(lambda envs, actions=actions: envs.step(actions))
        held |= observations[:, 6:8].any()
        # One early reset puts the two out of step.
        mask = np.array([True, False]) if step == 1 else truncated & (mode is AutoresetMode.DISABLED)
        if mask.any():
            observations, _ = both(lambda envs, mask=mask: envs.reset(options={"reset_mask": mask}))
    assert held


def test_a_pickled_environment_goes_on_alike():
    env = gymnasium.make(NAME, cell=0.05)
    observation, _ = env.reset(seed=1)
    for _ in range(14):
        observation = env.step(scripted_policy(observation))[0]
    assert observation[6:8].all()
    twin = pickle.loads(pickle.dumps(env))
    action = scripted_policy(observation)
    assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert_array_equal(env.reset()[0], twin.reset()[0])


def test_a_world_that_fails_is_truncated_alone_and_starts_again():
    envs = FoldVectorEnv(2, cell=0.05)
    envs.reset(seed=0)
    envs.task.batch[1].set_environment(gravity=(0, 0, 1e6), air_density=0)
    envs.task.batch[1].set_solver(fixed_substep=0.1, iterations=1)
    idle = np.zeros((2, 8))
    observations, _, _, truncated, info = envs.step(idle)
    assert list(truncated) == list(info["failed"]) == [False, True]
    assert observations in envs.observation_space
    for _ in range(2):
        assert not envs.step(idle)[3].any()


def test_misuse_is_refused():
    envs = FoldVectorEnv(2, cell=0.05)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step(np.zeros((2, 8)))
    envs.reset()
    for actions in (np.zeros(8), np.full((2, 8), np.nan)):
        with pytest.raises(muslin.InvalidArgumentError, match="actions"):
            envs.step(actions)
    with pytest.raises(muslin.InvalidArgumentError, match="seed"):
        envs.reset(seed=[1, 2, 3])
