import re

import pytest

from app.exercises import (
    classic,
    draw,
    fields,
    load_course,
    markdown_html,
    question_html,
    restore,
    with_given,
)
from app.grading import mark
from tests.support.authoring import MISTAKES, exercise, file_text, write

SUM = """
given:
  r: between(1, 9)
mistakes: [no-discount]
parts:
  a:
    answer: td_target(r, 0.5, 4)
"""
LESSON = """\
---
title: Sums
formula: a + b
glossary: {$a$: A number.}
cards: [{front: Why?, back: Because.}]
---
## Adding $a$ {#adding}

![Two dots](dots.svg)
"""
HIDDEN = "---\nhidden: true\n---\n"


@pytest.fixture
def base(tmp_path):
    return write(
        tmp_path / "base",
        {
            "mistakes/no-discount.md": MISTAKES["no-discount"],
            "unit/_unit.md": "---\ntitle: A unit\n---\n",
            "unit/sums/_lesson.md": LESSON,
            "unit/sums/dots.svg": '<?xml version="1.0"?>\n<svg><circle r="1"/></svg>',
            "unit/sums/b.md": file_text(SUM, "It pays <<r>>. ![Dots](dots.svg)"),
            "unit/sums/a.md": file_text(SUM, title="title: Harder\nlevel: 3\n"),
        },
    )


def test_a_course_is_ordered_by_level_and_its_lesson_is_rendered(base):
    course = load_course(base)
    topic = course.topics["sums"]
    assert (list(course.exercises), course.problems) == (["b", "a"], [])
    assert '<h2 id="adding">Adding <span class="math inline"><math>' in topic.lesson_html
    assert 'aria-label="Two dots"><svg><circle' in topic.lesson_html
    assert [anchor for anchor, _ in topic.outline] == ["adding"]
    assert (topic.glossary[0].html, topic.cards[0].back_html) == ("A number.", "Because.")


def test_an_overlay_adds_replaces_and_hides(base, tmp_path):
    files = {
        "unit/sums/a.md": HIDDEN,
        "b.md": file_text(SUM, title="title: Mine\nlevel: 1\n"),
        "unit/extra/c.md": file_text(SUM),
    }
    course = load_course(base, write(tmp_path / "own", files))
    assert [(e.id, e.topic, e.title) for e in course.exercises.values()] == [
        ("c", "extra", "An exercise"),
        ("b", "sums", "Mine"),
    ]


@pytest.mark.parametrize("name", ["unit/_unit.md", "unit/sums/_lesson.md"])
def test_hiding_a_topic_or_a_unit_hides_its_exercises(base, tmp_path, name):
    course = load_course(base, write(tmp_path / "own", {name: HIDDEN}))
    assert (course.topics, course.items) == ({}, {})


@pytest.mark.parametrize("broken", ["nonsense", file_text("parts: {a: {answer: 1 / 0}}")])
def test_a_broken_file_is_reported_and_its_last_good_version_serves(base, tmp_path, broken):
    own = write(tmp_path / "own", {"b.md": file_text(SUM, title="title: Mine\nlevel: 1\n")})
    before = load_course(base, own)
    write(own, {"b.md": broken})
    after = load_course(base, own, previous=before)
    assert [problem.path for problem in after.problems] == [own / "b.md"]
    assert after.exercises["b"].title == "Mine"
    assert load_course(base, own).exercises["b"].title == "An exercise"


def test_a_file_saved_on_windows_is_the_same_revision(base):
    before = load_course(base).exercises["b"].revision
    path = base / "unit/sums/b.md"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_course(base).exercises["b"].revision == before


def test_a_change_to_a_shared_mistake_is_a_new_revision(base):
    before = load_course(base)
    write(base, {"mistakes/no-discount.md": MISTAKES["no-discount"].replace("added", "took")})
    after = load_course(base, previous=before)
    assert after.exercises["b"].revision != before.exercises["b"].revision


def test_a_snapshot_needs_no_course(base):
    original = load_course(base).exercises["b"]
    restored = restore(original.snapshot)
    variant = with_given(restored, {"r": 1})
    assert draw(restored, 5) == draw(original, 5)
    assert "<circle" in question_html(restored, variant)
    assert mark(restored, variant, {"a": "5"})["a"].diagnosis == ["no-discount"]


def test_a_challenge_takes_its_givens_from_results(base):
    front = """
        topic: sums
        runs: {walk: {lab: gridworld, seed: 1, settings: {epsilon: 0.1}}}
        parts: {a: {answer: walk_steps, within: 2}}
        classic: {given: {walk_steps: 13}}
    """
    course = load_course(write(base, {"challenges/walk.md": file_text(front)}))
    (challenge,) = course.topics["sums"].challenges
    assert (challenge.unit, "walk" in course.exercises) == ("unit", False)
    assert challenge.runs == {"walk": {"lab": "gridworld", "seed": 1, "settings": {"epsilon": 0.1}}}
    assert with_given(challenge, {"walk_steps": 17, "walk_other": None}).answers == {"a": 17}


def test_pools_vary_the_wording_but_not_the_givens():
    item = exercise(
        """
        pools:
          scene: [{who: A robot, where: hall}, {who: A taxi, where: city}]
        parts:
          a: {label: [Count, Tally], answer: 1}
        """,
        "<<scene.who>> in a <<scene.where>>",
    )
    variants = [classic(item, seed) for seed in range(20)]
    questions = {question_html(item, variant).striptags() for variant in variants}
    assert questions == {"A robot in a hall", "A taxi in a city"}
    assert {fields(item, variant)[0].label_html for variant in variants} == {"Count", "Tally"}
    assert not item.randomised


def test_hidden_draws_defaults_and_computed_givens_need_not_be_given():
    item = exercise("""
        draw: {secret: 'between(1, 9)'}
        given: {x: 2 * secret, case: 'between(0, 3)', twice: double(x)}
        defaults: {case: 0}
        functions: {double(n): 2 * n}
        parts: {a: {answer: twice + case}}
    """)
    assert with_given(item, {"x": 5}).given == {"x": 5, "case": 0, "twice": 10}


def test_a_labelled_table_has_headings_for_rows_and_columns():
    body = """<<table([[1, -2]], rows=["$P(a|s)$"], columns=["left", "right"])>>"""
    item = exercise("parts: {a: {answer: 1}}", body)
    html = question_html(item, draw(item, 0))
    assert '<th scope="row"><span class="math inline">' in html
    assert html.striptags() == "left right P(a|s) 1 −2"


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        "[a](javascript:x)",
        "![a](https://example.org/a.png)",
        r"$\text{<script>}$ $<script>$",
        "<latex><script></latex>",
        '![$x$" onerror="x](a.png)',
        '[a](/x "$<script>$")',
    ],
)
def test_anyones_markdown_stays_text(text):
    html = markdown_html(text)
    assert not any(mark in html for mark in ("<script", "<img", 'href="javascript', '" onerror'))


@pytest.mark.parametrize(
    "latex",
    ["{" * 9000 + "x" + "}" * 9000, "{" * 1900 + "x", r"\sqrt" * 390 + " x", r"\def\a{{\a}}\a"],
    ids=["long", "deep", "chained", "recursive"],
)
def test_maths_that_could_overflow_the_stack_is_shown_as_text(latex):
    assert "maths-error" in markdown_html(f"${latex}$")


def test_prices_are_not_maths_and_the_three_colours_follow_the_page():
    assert "<math" not in markdown_html("$5 or $10")


@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_a_long_formula_can_wrap_but_not_within_a_term(dollars):
    latex = r"G_a = -1 + 0.9 (2 - 10.5) - \frac{1 + x}{2} \approx -9.855"
    pieces = re.findall("<math.*?</math>", markdown_html(f"{dollars}{latex}{dollars}"))
    shown = [re.sub("<[^>]*>", "", piece) for piece in pieces]
    assert shown == ["Ga", "=−1+", "0.9(2−10.5)−", "1+x2", "≈−9.855"]
    html = markdown_html(r"$\old{a} \target{b} \new{c}$")
    assert all(f"color:var(--{name})" in html for name in ("old", "target", "new"))
