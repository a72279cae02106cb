import json
import re
import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import plotly.offline
import pytest

from app.errors import UserError
from app.figures import (
    FIGURES,
    Axis,
    Dots,
    Line,
    Reference,
    animate,
    bars,
    chart,
    heat_map,
    lines,
    number_line,
)
from app.paths import STATIC

HOSTILE = '</script><a href="//x">&'
EXAMPLES = {
    "number_line": number_line(old=-0.4, target=8, new=0.44, yours=8.4),
    "lines": lines(
        x=np.arange(1, 4),
        y=np.array([[1, 2, 3], [2, 4, 8]]),
        names=np.array(["slow", "fast"]),
        reference=10,
        reference_name="limit",
        log_y=True,
    ),
    "bars": bars(["a", "b"], [[1, 2], [3, 4]], names=["x", "y"], reference=2),
    "heat_map": heat_map([[0, None], [0.5, 1]], percent=True, links=[["/a", ""], ["/c", "/d"]]),
}


def spec_in(html):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', html)[1])


def test_the_vendored_plotly_is_the_one_that_the_python_package_describes():
    banner = (STATIC / "vendor/plotly-cartesian.min.js").read_text(encoding="utf-8")[:100]
    assert f"v{plotly.offline.get_plotlyjs_version()}\n" in banner


def test_drawing_a_figure_does_not_import_plotly():
    code = "import sys, app.figures as f; f.bars([1], [2]).html(); print('plotly' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=STATIC.parent, text=True)
    assert printed.strip() == "False"


@pytest.mark.parametrize("name", FIGURES)
def test_plotly_accepts_what_reaches_the_page(name):
    figure = go.Figure(spec_in(EXAMPLES[name].html()))
    assert {trace.type for trace in figure.data} <= {"scatter", "bar", "heatmap"}


@pytest.mark.parametrize(
    "figure",
    [
        bars([HOSTILE], [1], title=HOSTILE, x_label=HOSTILE, links=['/"><b>']),
        lines([1], [[1], [2]], names=[HOSTILE, "b"], reference=1, reference_name=HOSTILE),
        heat_map([[1]], rows=[HOSTILE], columns=[HOSTILE]),
        chart("t", [Dots("", [1], [1], labels=[HOSTILE])], Axis(), Axis()),
    ],
)
def test_text_stays_text_in_the_page_and_in_the_plot(figure):
    html = figure.html()
    assert html.count("</script>") == 1
    assert '<a href="//x">' not in html
    assert '"><b>' not in html
    assert "<a" not in json.dumps(spec_in(html))


def test_the_table_holds_each_curve_and_its_band():
    table = chart(
        "t", [Line("", [0, 1], [5, 6], band=([4, 5], [7, 8]))], Axis("Step"), Axis("Q")
    ).table
    assert table.columns == ["Step", "Q", "Q, low", "Q, high"]
    assert table.rows == [[0, 5, 4, 7], [1, 6, 5, 8]]


def test_the_table_of_a_long_curve_keeps_both_ends():
    rows = lines(np.arange(1001), np.arange(1001) * 2).table.rows
    assert (len(rows), rows[0], rows[1], rows[-1]) == (101, [0, 0], [10, 20], [1000, 2000])


def test_a_link_can_be_followed_from_the_table():
    assert '<a href="/c">50%</a>' in EXAMPLES["heat_map"].html()


def test_a_value_that_overflowed_is_a_gap():
    assert spec_in(lines([0, 1, 2], [1, np.inf, np.nan]).html())["data"][0]["y"] == [1, None, None]


def test_two_bars_with_one_label_stay_apart():
    assert bars(["Ann", "Ann"], [1, 2]).data[0]["x"] == [0, 1]


def test_a_log_axis_places_ranges_and_labels_by_exponent():
    axis = Axis("y", (1, 1000), log=True)
    layout = chart("t", [], Axis(), axis, references=[Reference("top", y=100)]).layout
    assert layout["yaxis"]["range"] == [0, 3]
    assert (layout["shapes"][0]["y0"], layout["annotations"][0]["y"]) == (100, 2)


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0, 15, 90], ["10", "20", "50", "100", "200", "500"]),
        ([0.02, 900], ["0.01", "0.1", "1", "10", "100", "1,000"]),
        ([1, 1e11], ["1", "100", "10,000", "10⁶", "10⁸", "10¹⁰"]),
    ],
)
def test_a_log_axis_has_few_and_round_labels(values, ticks):
    assert lines(values, values, log_y=True).layout["yaxis"]["ticktext"] == ticks


@pytest.mark.parametrize("values", [(1, 1, 1, 1), (0, 10, 0.01, 0.02), (5, -5, 4, 3)])
def test_labels_on_one_side_of_a_number_line_face_away_from_each_other(values):
    labels = number_line(*values).layout["annotations"]
    for side in ("top", "bottom"):
        left, right = (label for label in labels if label["yanchor"] == side)
        assert left["x"] <= right["x"]
        assert (left["xanchor"], right["xanchor"]) == ("right", "left")


def test_a_frame_holds_only_what_differs_from_the_last_still():
    stills = [
        chart("t", [Line("a", [0, 1], [0, top]), Dots("b", [0], [0])], Axis(), Axis())
        for top in (1, 2)
    ]
    figure = animate(stills, ["first", "second"])
    assert figure.frames[0]["data"] == [{"type": "scatter", "y": [0, 1]}, {"type": "scatter"}]
    assert [frame.name for frame in go.Figure(figure.spec()).frames] == ["first", "second"]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: lines([1, 2], [1]), "x has 2 and y has 1"),
        (lambda: bars(["a"], [1, 2]), "labels has 1 and values has 2"),
        (lambda: lines([1], [1], colours=["pink"]), "no colour called pink"),
        (lambda: lines([1], [[1], [2]], names=["a"]), "names has 1"),
    ],
)
def test_an_author_is_told_what_is_wrong(draw, message):
    with pytest.raises(UserError, match=message):
        draw()


def test_a_chart_of_nothing_is_empty_rather_than_an_error():
    for figure in (bars([], []), lines([], []), heat_map([])):
        assert "<tbody></tbody>" in figure.html()
