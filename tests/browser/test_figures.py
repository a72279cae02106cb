"""static/js/figures.js, drawing figures that are put into a real page of the site."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from app.figures import animate, bars, heat_map, lines, number_line
from app.web.assets import static_url

PHONE = {"width": 360, "height": 700}
SIDES = (("x", "width"), ("y", "height"))


@pytest.fixture
def page(url, new_tab):
    page = new_tab(base_url=url, viewport=PHONE, color_scheme="light")
    page.goto("/login")
    return page


def call(page, script, argument=None):
    """Run a script that has the module as `figures`."""
    module = f"const figures = await import('{static_url('js/figures.js')}');"
    return page.evaluate(f"async (argument) => {{ {module} {script} }}", argument)


def draw(page, figure):
    script = "document.querySelector('main').innerHTML = argument; await figures.drawFigures();"
    call(page, script, str(figure.html()))


def overlap(a, b):
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in SIDES)


def test_a_number_lines_labels_fit_a_phone_without_colliding(page):
    for values in [(2, 2, 2, 2), (-1234.56, 8, -1234.5, -1234.4), (0, 10, 9.99, 10.01)]:
        draw(page, number_line(*values))
        boxes = [label.bounding_box() for label in page.locator(".annotation-text").all()]
        assert len(boxes) == 4
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))
        area = page.locator(".plot-area").bounding_box()
        assert min(box["x"] for box in boxes) >= area["x"]
        assert max(box["x"] + box["width"] for box in boxes) <= area["x"] + area["width"]


def test_a_figure_follows_the_theme_and_the_width(page):
    draw(page, lines([0, 1], [0, 1], colours=["ink"]))
    inks = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        inks.append(page.evaluate("getComputedStyle(document.body).color"))
        expect(page.locator(".js-line")).to_have_css("stroke", inks[-1])
    assert inks[0] != inks[1]

    page.set_viewport_size(PHONE | {"width": 420})
    width = page.locator(".plot-area").evaluate("area => area.clientWidth")
    expect(page.locator(".main-svg").first).to_have_attribute("width", str(width))


@pytest.mark.parametrize(
    "figure", [bars(["only"], [1], links=["/healthz"]), heat_map([[1]], links=[["/healthz"]])]
)
def test_a_click_follows_the_link(page, figure):
    draw(page, figure)
    page.locator(".nsewdrag").hover()
    expect(page.locator(".hovertext")).to_be_visible()
    page.locator(".nsewdrag").click()
    page.wait_for_url("**/healthz")


def test_frames_can_be_shown_in_any_order(page):
    draw(page, animate([bars(["a"], [height]) for height in (1, 2, 3)], ["one", "two", "three"]))
    for frame, height in [(0, "1"), (2, "3"), (1, "2")]:
        call(page, "await figures.showFrame(document.querySelector('.plot'), argument);", frame)
        expect(page.locator(".bartext")).to_have_text(height)


def test_markup_in_a_label_is_drawn_as_text(page):
    draw(page, bars(["<b>A</b> & co"], [1]))
    expect(page.locator(".xtick")).to_have_text("<b>A</b> & co")


def test_a_legend_leaves_the_plot_its_width(page):
    draw(page, lines([0, 1], [[0, 1], [1, 0]], names=["Q-learning", "Double Q-learning"]))
    assert page.locator(".nsewdrag").bounding_box()["width"] > 250
