"""On a cluster of this test's own, which talks to nothing but the loopback interface."""

import os
import signal
import sys
import tempfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import ray
from numpy.testing import assert_array_equal

import muslin
from muslin.gym import scripted_policy
from muslin.ray import JobError, grid, rollouts, sweep

# The workers cannot import this file.
ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.fixture(scope="module", autouse=True)
def cluster():
    assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray would look for an outside address"
    # The name is short, since the paths of Ray's sockets must fit in 107 bytes.
    with (
        tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        # Without this file Ray asks the clouds' metadata services where it is, even with statistics off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        patch.setenv("HOME", folder)
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=100 << 20,
            include_dashboard=False,
            log_to_driver=False,
            _temp_dir=folder,
        )
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            yield
        finally:
            ray.shutdown()


def die_once(marker):
    """Kills the worker that first gets here."""
    try:
        with marker.open("x") as file:
            file.write(str(os.getpid()))
    except FileExistsError:
        return
    os.kill(os.getpid(), signal.SIGKILL)


def build(parameter):
    """One hand drags a cloth over a table, so that friction and a grasp cross every checkpoint."""
    world = muslin.World(backend="cpu")
    mesh = muslin.sheet(width=0.2, length=0.2, cell=0.05)
    cloth = world.add_cloth(mesh, muslin.Fabric(density=parameter["density"]), position=(0, 0, 0.0005))
    world.add_body(muslin.plane(), friction=parameter["friction"])
    edge = np.flatnonzero(mesh.positions[:, 0] > 0.099)
    world.add_gripper(world.add_body(), compliance=0.01).close_on(cloth, edge)
    return world


def drag(world, parameter, index):
    table, hand = world.bodies
    hand.set_pose((0.002 * (index + 1), 0, 0))
    world.step(0.02)
    return np.concatenate([table.wrench, world.cloths[0].positions.ravel()])


def test_a_sweep_loses_nothing_when_a_worker_is_killed(tmp_path):
    parameters = grid(density=[0.1, 0.3], friction=[0.2, 0.6])

    def step(world, parameter, index):
        if parameter == parameters[2]:
            with (tmp_path / "log").open("a") as log:
                log.write(f"{index} ")
            if index == 17:
                die_once(tmp_path / "killed")
        return drag(world, parameter, index)

    results = sweep(build, step, parameters, 25, checkpoint_every=10)

    assert int((tmp_path / "killed").read_text()) != os.getpid()
    assert list(map(int, (tmp_path / "log").read_text().split())) == [*range(18), *range(10, 25)]
    for parameter, records in zip(parameters, results, strict=True):
        world = build(parameter)
        assert_array_equal(records, [drag(world, parameter, index) for index in range(25)])
        wrench = np.mean(records[10:], axis=0)
        assert wrench[0] / -wrench[2] == pytest.approx(parameter["friction"], rel=0.05)


@pytest.mark.parametrize("checkpoint_every", [None, 12])
def test_rollouts_lose_nothing_when_a_worker_is_killed(tmp_path, checkpoint_every):
    def make():
        return gymnasium.make("muslin.gym:muslin/Fold-v0", cell=0.05, backend="cpu", max_episode_steps=16)

    class Policy:
        calls = 0

        def __call__(self, observation):
            self.calls += 1
            if self.calls == 15:
                die_once(tmp_path / "killed")
            return scripted_policy(observation)

    episodes = rollouts(make, Policy(), [4, 7], checkpoint_every=checkpoint_every)

    assert (tmp_path / "killed").exists()
    for seed, episode in zip([4, 7], episodes, strict=True):
        env = make()
        observations, rewards = [env.reset(seed=seed)[0]], []
        for _ in range(16):
            observation, reward, *_ = env.step(scripted_policy(observations[-1]))
            observations.append(observation)
            rewards.append(reward)
        assert (episode.seed, episode.truncated) == (seed, True)
        assert_array_equal(episode.observations, observations)
        assert_array_equal(episode.actions, scripted_policy(observations[:-1]))
        assert_array_equal(episode.rewards, rewards)
        assert sum(rewards) > 0.1


def test_a_job_that_raises_costs_no_other_its_result():
    with pytest.raises(JobError, match=r"(?s)1 of 2 jobs failed. Job 0.*density") as caught:
        sweep(build, drag, grid(density=[-1, 0.2], friction=[0.5]), 3, checkpoint_every=2)
    assert isinstance(caught.value.errors[0], muslin.InvalidArgumentError)
    assert caught.value.results[0] is None
    assert len(caught.value.results[1]) == 3


def test_no_parameters_and_no_steps_give_empty_results():
    assert sweep(build, drag, [], 5) == []
    assert sweep(build, drag, grid(density=[0.2], friction=[0.5]), 0) == [[]]
