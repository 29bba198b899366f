"""The vector environment and the environment for two agents."""

import math
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import carom
import carom.zoo
from carom.gym import PottingEnv
from carom.gym_vector import PottingVectorEnv


def test_an_action_is_the_stroke_that_was_asked_for_or_an_error():
    env = PottingEnv()
    env.reset(options={"positions": [[0.03, 0.6], [1.0, 0.6]]})
    draw = env.strike(env.action(carom.Strike(2.0, 0.01, top=-0.3)))
    assert (draw.speed, draw.aim, draw.top) == pytest.approx((2.0, 0.01, -0.3), abs=1e-6)
    assert draw.elevation > 0.5
    for strike, words in [
        (carom.Strike(2.0, 0.5), "aim is within"),
        (carom.Strike(9.0), "speed is from"),
        (carom.Strike(2.0, elevation=1.5), "cannot raise"),
        (carom.Strike(2.0, e_tip=1.0), "usual cue"),
    ]:
        with pytest.raises(carom.Error, match=words):
            env.action(strike)


def test_each_table_of_the_vector_steps_as_a_single_one_does():
    envs = gymnasium.make_vec("carom/Potting-v0", 60, balls=3)
    assert isinstance(envs, PottingVectorEnv)
    seen, _ = envs.reset(seed=1)
    places = (seen.reshape(60, 4, 3)[..., :2].astype(float) + 1) / 2 * [2.54, 1.27]
    envs.reset(options={"positions": places})
    envs.action_space.seed(1)
    actions = envs.action_space.sample()
    seen, rewards, ended, _, info = envs.step(actions)
    one = PottingEnv(balls=3)
    for k in range(60):
        one.reset(options={"positions": places[k]})
        own, *rest = one.step(actions[k])
        np.testing.assert_allclose(seen[k], own, atol=1e-5)
        assert rest == [rewards[k], ended[k], False, {n: info[n][k] for n in ("potted", "scratch")}]
    seen, rewards, again, _, _ = envs.step(actions)
    assert (
        ended.any() and seen[ended, 2::3].all() and not (rewards[ended].any() or again[ended].any())
    )


def test_a_vector_truncates_and_names_mistakes():
    envs = PottingVectorEnv(2, max_episode_steps=2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step(np.zeros((2, 4)))
    envs.reset(options={"positions": [[[0.5, 0.6], [2.0, 0.6]]] * 2})
    soft = np.array([[0, -1, 0, 0]] * 2)
    assert [envs.step(soft)[3].all() for _ in range(3)] == [False, True, False]
    with pytest.raises(carom.Error, match=r"shape \(2, 4\)"):
        envs.step(soft[0])
    with pytest.raises(carom.Error, match="does not render"):
        gymnasium.make_vec("carom/Potting-v0", 2, render_mode="rgb_array")
    with pytest.raises(carom.Error, match="overlaps"):
        envs.reset(options={"positions": np.ones((2, 2, 2))})


class OneOfAVector(gymnasium.Env):
    """Gymnasium has no checker for vectors, so this shows it a vector of one table."""

    def __init__(self):
        self.envs = PottingVectorEnv(1, balls=2)
        self.observation_space = self.envs.single_observation_space
        self.action_space = self.envs.single_action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.envs.reset(seed=seed, options=options)[0][0], {}

    def step(self, action):
        seen, rewards, ended, cut, _ = self.envs.step(action[None])
        return seen[0], float(rewards[0]), bool(ended[0]), bool(cut[0]), {}


def test_gymnasiums_checker_passes_a_table_of_the_vector():
    check_env(OneOfAVector(), skip_render_check=True)


@pytest.mark.parametrize("name", ["8-ball", "9-ball", "10-ball", "snooker", "three-cushion"])
def test_pettingzoos_checkers_pass_without_a_warning(name):
    with warnings.catch_warnings(action="error"):
        api_test(carom.zoo.env(name, max_shots=40), num_cycles=50)
        seed_test(lambda: carom.zoo.env(name, max_shots=20), num_cycles=20)


def test_the_third_foul_ends_a_game_with_its_rewards():
    env = carom.zoo.env("9-ball", render_mode="rgb_array")
    env.reset(seed=0)
    steps = []
    for agent in env.agent_iter():
        _, reward, ended, _, info = env.last()
        steps.append((agent, reward))
        env.step(None if ended else np.array([0, -0.99, 0, 0, -0.9, 0, 0], np.float32))
    assert sorted(steps[5:]) == [("player_0", -1), ("player_1", 1)] and info["foul"] == "no_contact"
    assert env.render().shape[1:] == (640, 3)


def test_an_action_places_the_cue_ball_and_takes_an_option():
    env = carom.zoo.GameEnv("8-ball")
    env.reset(seed=0)
    assert env.decision([0.5, 0, 0, 0, -0.8, 0, 1]).place == pytest.approx((0.254, 0.635))
    beyond_the_string = env.decision([0.5, 0, 0, 0, 0, 0, 1])
    assert beyond_the_string == carom.Shot(carom.Strike(4.0, math.pi / 2))
    env.step(np.array([0, -0.8, 0, 0, -0.6, 0, 0]))
    assert env.decision([0, 0, 0, 0, 0, 0, 1]) == "rebreak"
