import pytest

from app.rl.dqn import (
    chase_frozen_target,
    linear_epsilon,
    shrink_per_copy,
    updates_done,
)


@pytest.mark.parametrize(("step", "epsilon"), [(0, 1), (400, 0.64), (1000, 0.1), (1200, 0.1)])
def test_epsilon_falls_in_a_line_then_stays(step, epsilon):
    assert linear_epsilon(step, decay_steps=1000, final_epsilon=0.1) == pytest.approx(epsilon)


def test_epsilon_with_no_decay_starts_at_its_final_value():
    assert linear_epsilon(0, decay_steps=0, final_epsilon=0.05) == 0.05


@pytest.mark.parametrize("steps", [0, 9, 10, 13, 14, 57])
def test_updates_are_counted_as_a_training_loop_makes_them(steps):
    made = sum(t > 10 and (t - 10) % 4 == 0 for t in range(1, steps + 1))
    assert updates_done(steps, warmup=10, train_every=4) == made


@pytest.mark.parametrize(("gamma", "alpha", "every"), [(0.8, 0.5, 2), (0.5, 0.1, 7), (0.9, 1, 1)])
def test_the_lagged_forms_match_updating_one_step_at_a_time(gamma, alpha, every):
    reward, start = 3, -2
    q, target = start, reward + gamma * start
    for _ in range(every):
        q += alpha * (target - q)
    limit = reward / (1 - gamma)
    assert chase_frozen_target(start, target, alpha, every) == pytest.approx(q)
    assert shrink_per_copy(gamma, alpha, every) == pytest.approx((q - limit) / (start - limit))
