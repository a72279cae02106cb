import pytest

from app.labs import Job
from app.labs.deadly_triad import LAB, Settings


def results(**settings):
    return LAB.run(Settings.read(settings), 0, Job(drawing=False)).results


@pytest.mark.parametrize(
    ("example", "without", "max_weight", "value_error"),
    [
        ("baird", None, 335.001, 581.355),
        ("baird", "approximation", 11.8298, 10.0114),
        ("baird", "bootstrapping", 6.92523, 0.138275),
        ("baird", "off_policy", 9.05549, 7.27746),
        ("two-state", None, 171_936, 171_936),
        ("two-state", "approximation", 20, 19.7996),
        ("two-state", "bootstrapping", 0.000432, 0.000432),
    ],
)
def test_only_all_three_legs_diverge(example, without, max_weight, value_error):
    found = results(example=example, **({without: False} if without else {}))
    assert found["max_weight"] == pytest.approx(max_weight, rel=5e-6, abs=5e-7)
    assert found["value_error"] == pytest.approx(value_error, rel=5e-6, abs=5e-7)
    assert found["diverges"] is (without is None)


def test_on_policy_data_take_two_states_to_their_true_value():
    found = results(example="two-state", off_policy=False)
    assert max(found["max_weight"], found["value_error"]) < 1e-5


@pytest.mark.parametrize(("example", "growth"), [("baird", 1.00239), ("two-state", 1.0098)])
def test_growth(example, growth):
    assert results(example=example)["growth"] == pytest.approx(growth, abs=5e-6)


def test_two_sweeps_by_hand():
    found = results(example="two-state", gamma=1, alpha=0.1, sweeps=2)
    assert found["weights"] == pytest.approx([12.1])


@pytest.mark.parametrize(("gamma", "diverges"), [(0.49, False), (0.5, False), (0.51, True)])
def test_two_states_diverge_above_a_discount_of_a_half(gamma, diverges):
    assert results(example="two-state", gamma=gamma)["diverges"] is diverges


def test_a_smaller_step_does_not_save_baird():
    assert results(alpha=0.001)["diverges"]


@pytest.mark.parametrize("without", ["approximation", "bootstrapping", "off_policy"])
def test_rounding_is_not_taken_for_growth(without):
    assert not results(gamma=1, alpha=0.2, **{without: False})["diverges"]


def test_a_run_stops_at_the_first_weight_past_the_limit():
    # 10 × 1.2ⁿ first passes 10¹² at n = 139.
    found = results(example="two-state", gamma=1, alpha=0.2, sweeps=100_000)
    assert found["sweeps_done"] == 139
    assert found["max_weight"] == pytest.approx(10 * 1.2**139)


def test_the_diagram_shows_bairds_features_and_first_values():
    result = LAB.run(Settings.read({}), 0)
    diagram = result.films["states"].data
    assert diagram["formulas"][0] == "2w₁+w₈"
    assert diagram["formulas"][6] == "w₇+2w₈"
    assert diagram["next"] == [6] * 7
    assert diagram["values"][0].tolist() == [3, 3, 3, 3, 3, 3, 12]
    assert result.figures["weights"].table.columns[-2:] == ["w₇", "w₈"]
