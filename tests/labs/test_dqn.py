import numpy as np
import pytest

from app.errors import UserError
from app.labs import CancelledError, Job
from app.labs.dqn import LAB, Settings, network, run
from app.labs.dqn.learner import find_gradient, new_learner, new_plan, train
from app.rl.cartpole import cartpole_step


def results(**settings):
    return LAB.run(Settings.read(settings), 1, Job(drawing=False)).results


def trained(until, **given):
    settings, rng = Settings.read(given), np.random.default_rng(0)
    learner = new_learner(rng, settings)
    train(rng, new_plan(settings), learner, until)
    return learner


def textbook_q(weights, states, dueling):
    """The same network as three dense products, in double precision."""
    hidden = len(weights) - network.SECOND
    rows = weights[:, :hidden].astype(float)
    first = np.maximum(states @ rows[: network.INPUTS] + rows[network.FIRST_BIAS], 0)
    second = np.maximum(first @ rows[network.SECOND :] + rows[network.SECOND_BIAS], 0)
    outputs = second @ rows[network.LAST : network.SECOND].T + weights[network.LAST_BIAS, :3]
    advantages, value = outputs[:, :2], outputs[:, 2:]
    return value + advantages - advantages.mean(axis=1, keepdims=True) if dueling else advantages


@pytest.mark.parametrize(
    "given",
    [
        {"hidden": 64},
        {"hidden": 7, "dueling": True},
        {"hidden": 100, "double": True, "dueling": True},
        {"hidden": 128, "target_network": False},
    ],
)
def test_the_gradient_matches_finite_differences_of_the_loss(given):
    settings, rng = Settings.read(given | {"batch": 8}), np.random.default_rng(3)
    learner = new_learner(rng, settings)
    learner.target[:] = new_learner(rng, settings).weights
    batch, rows = learner.batch, np.arange(8)
    batch.states[:], batch.next_states[:] = 3 * rng.normal(size=(2, 8, 4))
    batch.actions[:], batch.terminal[:] = rows % 2, rows % 3 == 0
    find_gradient(new_plan(settings), learner, 8)

    def q(weights, states):
        return textbook_q(weights, states, settings.dueling)

    evaluator = learner.target if settings.target_network else learner.weights
    selector = learner.weights if settings.double else evaluator
    chosen = q(selector, batch.next_states).argmax(axis=1)
    targets = 1 + 0.99 * (1 - batch.terminal) * q(evaluator, batch.next_states)[rows, chosen]
    assert batch.targets == pytest.approx(targets, abs=1e-5)

    def loss(weights):
        return np.mean((targets - q(weights, batch.states)[rows, batch.actions]) ** 2)

    weights = learner.weights.astype(float)
    slopes = np.zeros(weights.shape)
    # Every row but those of the middle layer, of which a sample will do.
    checked = [*range(network.SECOND), *range(network.SECOND, len(weights), 9), len(weights) - 1]
    for row in checked:
        for column in range(weights.shape[1]):
            nudge = np.zeros(weights.shape)
            nudge[row, column] = 1e-7
            slopes[row, column] = (loss(weights + nudge) - loss(weights - nudge)) / 2e-7
    assert np.abs(slopes[network.SECOND :]).max() > 0.01
    np.testing.assert_allclose(learner.gradient[checked], slopes[checked], atol=1e-5)


def test_the_default_learns_to_balance():
    found = results(runs=5)
    assert found["best_return"] >= 400
    assert found["updates"] == (40_000 - 1000) / 2
    assert found["final_return"] == pytest.approx(np.mean(found["final_returns"]))


def test_without_a_target_network_the_estimates_run_away():
    assert results(target_network=False)["peak_q"] > 1000


def test_each_copy_of_the_target_adds_one_step_of_reward():
    assert results(steps=10_000, target_every=2000)["start_q"] == pytest.approx(5, abs=0.7)


def test_a_time_limit_is_stored_as_an_ordinary_step():
    memory = trained(6, max_steps=3).memory[:6]
    assert not memory["terminal"].any()
    for transition in memory:
        moved = cartpole_step(transition["state"].tolist(), transition["action"])
        assert transition["next_state"] == pytest.approx(moved, abs=1e-6)
    carries_on = (memory["state"][1:] == memory["next_state"][:-1]).all(axis=1)
    assert carries_on.tolist() == [True, True, False, True, True]


@pytest.mark.parametrize(("step", "same"), [(30, True), (36, False), (60, True)])
def test_the_target_is_copied_on_a_count_of_steps(step, same):
    learner = trained(step, warmup=0, train_every=3, target_every=30)
    assert np.array_equal(learner.weights, learner.target) is same


def test_without_replay_the_batch_is_the_latest_transitions():
    everything = trained(20, learning_rate=0, warmup=20).memory["state"]
    learner = trained(20, learning_rate=0, warmup=19, replay=False, batch=4)
    assert sorted(learner.batch.states.tolist()) == sorted(everything[16:20].tolist())


def test_a_run_does_not_depend_on_how_many_others_there_are():
    alone, among = (results(steps=3000, runs=runs)["final_returns"] for runs in (1, 3))
    assert alone[0] == among[0] != among[1]


def test_after_an_overflow_the_last_evaluation_stands(monkeypatch):
    def overflow_at_step_300(rng, plan, learner, until):
        train(rng, plan, learner, until)
        if until == 300:
            learner.weights[0, 0] = np.nan

    monkeypatch.setattr(run, "train", overflow_at_step_300)
    result = LAB.run(Settings.read({"steps": 2000, "warmup": 0}), 0)
    first, *rest = result.table["start_q"]
    assert len(set(rest)) == 1
    assert first != rest[0] == result.results["start_q"]
    assert (result.steps, result.view["overflowed"]) == (300, 1)


def test_a_run_can_be_cancelled():
    with pytest.raises(CancelledError):
        LAB.run(Settings.read({"runs": 10}), 0, Job(cancelled=lambda: True))


@pytest.mark.parametrize("network", [{}, {"hidden": 1, "batch": 256}])
def test_too_much_work_is_refused(network):
    with pytest.raises(UserError, match="at most 150,000,000,000"):
        Settings.read({"runs": 10, "steps": 200_000} | network)
