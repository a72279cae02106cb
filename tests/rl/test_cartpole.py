import gymnasium
import numpy as np
import pytest

from app.rl.cartpole import REWARD, cartpole_ended, cartpole_start, cartpole_step


def flail(state, rng):
    return int(rng.integers(2))


def balance_but_drift(state, rng):
    return int(state[2] + 0.3 * state[3] > 0.03)


@pytest.mark.parametrize(("policy", "runs_off_track"), [(flail, False), (balance_but_drift, True)])
@pytest.mark.parametrize("seed", range(3))
def test_an_episode_agrees_with_gymnasium_step_for_step(policy, runs_off_track, seed):
    world = gymnasium.make("CartPole-v1").unwrapped
    world.reset(seed=seed)
    rng = np.random.default_rng(seed)
    state = cartpole_start(rng)
    assert state == pytest.approx(world.state, abs=1e-15)
    terminated = False
    while not terminated:
        # An upright pole magnifies rounding, so each step starts from one shared state.
        world.state = np.array(state)
        action = policy(state, rng)
        _, reward, terminated, _, _ = world.step(action)
        state = cartpole_step(state, action)
        assert state == pytest.approx(world.state, abs=1e-12)
        assert (reward, terminated) == (REWARD, cartpole_ended(state))
    assert (abs(state[0]) > 2.4) == runs_off_track
