import plotly.graph_objects as go
import pytest

from app.errors import UserError
from app.labs import Job
from app.labs.fitted_q import LAB, Settings

FAR_END = [15, 16, 17, 18, 19]


def results(**settings):
    return LAB.run(Settings.read(settings), 0, Job(drawing=False)).results


@pytest.mark.parametrize(
    ("regressor", "missing", "start_value", "max_q_error", "wrong_actions"),
    [
        ("table", [], 3.77354, 0, 0),
        ("averager", [], 3.84482, 1.14953, 0),
        ("least-squares", [], 3.77353, 1.05214, 0),
        ("table", [10], 1, 6.30249, 11),
        ("averager", [10], 3.77219, 1.11970, 0),
    ],
)
def test_reference_values(regressor, missing, start_value, max_q_error, wrong_actions):
    found = results(regressor=regressor, missing=missing)
    assert found["start_value"] == pytest.approx(start_value, abs=5e-6)
    assert found["max_q_error"] == pytest.approx(max_q_error, abs=5e-6)
    assert found["wrong_actions"] == wrong_actions
    assert found["optimal_start_value"] == pytest.approx(10 * 0.95**19)


def test_least_squares_diverges_where_it_must_extrapolate():
    found = results(regressor="least-squares", degree=6, missing=FAR_END)
    assert (found["diverged"], found["iterations_done"]) == (True, 75)
    assert found["stretch"] == pytest.approx(545.9, abs=0.05)


def test_an_averager_settles_on_the_same_batch_but_on_the_wrong_policy():
    found = results(regressor="averager", missing=FAR_END)
    assert (found["diverged"], found["wrong_actions"]) == (False, 20)
    assert found["stretch"] == pytest.approx(1)


@pytest.mark.parametrize("degree", range(11))
def test_no_degree_diverges_with_full_coverage(degree):
    assert not results(regressor="least-squares", degree=degree)["diverged"]


def test_reward_travels_one_cell_an_iteration():
    values = [results(states=3, gamma=0.5, iterations=k)["start_value"] for k in (1, 2, 3)]
    assert values == [1, 1, 2.5]


def test_a_narrow_averager_survives_a_wide_gap():
    found = results(regressor="averager", bandwidth=0.1, states=100, missing=list(range(1, 100)))
    assert found["start_value"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"missing": [20]}, "missing holds 20.*0 to 19"),
        ({"states": 2, "missing": [0, 1]}, "every cell"),
        ({"regressor": "least-squares", "states": 4, "missing": [1, 1]}, "degree is 3.*0 to 2"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(settings, message):
    with pytest.raises(UserError, match=message):
        Settings.read(settings)


def test_a_cell_links_to_the_run_with_its_data_switched():
    cells = LAB.run(Settings.read({"missing": [10], "iterations": 1}), 0).view["cells"]
    assert cells[3] == {"missing": False, "url": "/labs/fitted-q?missing=[3,10]&iterations=1"}
    assert cells[10] == {"missing": True, "url": "/labs/fitted-q?iterations=1"}


def test_a_diverging_run_is_drawn_to_its_end():
    settings = Settings.read({"regressor": "least-squares", "degree": 6, "missing": FAR_END})
    result = LAB.run(settings, 0)
    film = result.films["fit"]
    assert film.captions[-1].startswith("Iteration 75:")
    assert len(go.Figure(film.slides[-1].spec()).data) == 7
    assert go.Figure(result.figures["errors"].spec()).layout.yaxis.type == "log"


def test_switching_regressor_keeps_the_batch():
    settings = Settings.read({"states": 4, "missing": [1]}).switched("least-squares")
    assert (settings.missing, settings.degree) == ((1,), 2)
