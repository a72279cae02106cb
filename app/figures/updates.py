"""One update as a picture: the old value moving towards its target."""

from app.figures.figure import Figure, Spec, Table
from app.figures.values import colour, show

_LOOKS = {
    "Old": ("old", "circle", 17),
    "Target": ("target", "diamond", 15),
    "New": ("new", "square", 10),
    "Yours": ("ink", "x", 11),
}
# Room at each side for a label that points outward.
_MARGIN = 72


def number_line(
    old: float, target: float, new: float, yours: float | None = None, *, title: str = ""
) -> Figure:
    """The old value, the target and the new value on one line, with a student's own if given.

    number_line(old=q, target=target, new=new_q)
    """
    points = {"Old": float(old), "Target": float(target), "New": float(new)}
    if yours is not None:
        points["Yours"] = float(yours)
    low, high = min(points.values()), max(points.values())
    padding = 0.06 * (high - low) or 1.0
    labels = _labels(points, ["Old", "Target"], -1) + _labels(points, ["New", "Yours"], 1)
    layout = {
        "xaxis": {"visible": False, "range": [low - padding, high + padding]},
        "yaxis": {"visible": False, "range": [-1, 1]},
        "shapes": [
            _stretch(low - padding, high + padding, "muted", width=1),
            _stretch(points["Old"], points["New"], "new", width=5),
        ],
        "annotations": labels,
        "margin": {"l": _MARGIN, "r": _MARGIN, "t": 0, "b": 0},
        "showlegend": False,
    }
    return Figure(
        title or "The update on a number line",
        [_marker(name, value) for name, value in points.items()],
        layout,
        Table(["Point", "Value"], list(points.items())),
        height=150,
    )


def _labels(points: dict[str, float], names: list[str], side: int) -> list[Spec]:
    """Label one side of the line. Two labels face away from each other, so they cannot meet."""
    present = sorted((name for name in names if name in points), key=points.__getitem__)
    anchors = ["right", "left"] if len(present) == 2 else ["center"]
    return [
        {
            "text": f"{name}<br><b>{show(points[name])}</b>",
            "x": points[name],
            "y": 0,
            "ax": {"right": -4, "center": 0, "left": 4}[anchor],
            "ay": 22 * side,
            "xanchor": anchor,
            "yanchor": "top" if side > 0 else "bottom",
            "align": anchor,
            "standoff": 9,
            "arrowhead": 0,
            "arrowwidth": 1,
            "arrowcolor": colour(_LOOKS[name][0]),
            "font": {"color": colour(_LOOKS[name][0]), "size": 14},
        }
        for name, anchor in zip(present, anchors, strict=True)
    ]


def _marker(name: str, value: float) -> Spec:
    ink, symbol, size = _LOOKS[name]
    outline = {"color": colour("paper"), "width": 1}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [value],
        "y": [0],
        "marker": {"color": colour(ink), "symbol": symbol, "size": size, "line": outline},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _stretch(start: float, end: float, ink: str, width: float) -> Spec:
    line = {"color": colour(ink), "width": width}
    return {
        "type": "line",
        "x0": start,
        "x1": end,
        "y0": 0,
        "y1": 0,
        "line": line,
        "layer": "below",
    }
