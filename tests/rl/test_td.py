import pytest

from app.rl.td import future_value, td_error, td_target, td_update


def test_the_target_discounts_the_future_but_not_the_reward():
    assert td_target(reward=-1, gamma=0.9, next_value=10) == pytest.approx(8)


def test_nothing_follows_a_terminal_state():
    assert (future_value(5, terminal=True), future_value(5, terminal=False)) == (0, 5)


def test_the_estimate_moves_a_share_of_the_way_to_its_target():
    assert td_update(-0.4, td_error(target=8, old=-0.4), alpha=0.1) == pytest.approx(0.44)
