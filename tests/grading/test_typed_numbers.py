import json
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.exercises import markdown_html
from app.formulas import number_text
from app.grading import preview
from tests.support.authoring import exercise, marked

CASES = json.loads(Path(__file__).with_name("typed-answers.json").read_text("utf-8"))
ECHO = exercise("given: {x: 1}\nparts: {a: {answer: x}}")


def verdict(right, text):
    return marked(ECHO, {"x": right}, a=text)["a"].verdict


@pytest.mark.parametrize("case", CASES, ids=[case["why"] for case in CASES])
def test_each_listed_spelling_gets_its_verdict(case):
    assert verdict(case["right"], case["typed"]) == case["verdict"]


@pytest.mark.parametrize(
    ("right", "text"),
    [
        (0.81, "0.9²"),
        (0.03, "3 x 10⁻²"),
        (0.5, "½"),
        (8, "-1 + 0.9(10)"),
        (0.44, "Q(s, a) = −0,4 + 0,1 · [8 − (−0,4)]"),
        (0.44, "$Q = 0{,}44$"),
        (0.44, "new δ ≈ $0.44$"),
        (1234.567, "1234,567"),
        (2.5, "max((2,5), 1)"),
        (250, "MAX(1,250)"),
        (-0.25, r"\(-\dfrac{1}{2} \cdot \frac12\)"),
        (0.75, r"\frac{1 + \frac{1}{2}}{\sqrt{4}}"),
        (2 / 3, r"66.7\%"),
        (2 / 3, "6,67E-1"),
        (-2 / 3, "（－０．６６７）"),
        (2 / 3, r"6.67 \times 10^{-1}"),
        (123456, "1.23*10**5"),
        (3, "√9"),
        (1, "ln(e^1)"),
    ],
)
def test_other_spellings_are_right(right, text):
    assert verdict(right, text) == "right"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1½", "mixed fraction"),
        (r"1\frac{1}{2}", "mixed fraction"),
        ("1 1/2", "mixed fraction"),
        ("1, 5", "two numbers"),
        ("1.2.3", "two numbers"),
        ("-12,500", "two ways"),
        ("1,250.5", "two ways"),
        ("(1]", "brackets"),
        ("log(2)", "ln"),
        ("sqrt", "brackets"),
        ("sqrt(1,2,3)", "two ways"),
        ("max(2)", "two or more"),
        ("(-8)^(1/3)", "not a real number"),
        ("ln(0)", "not a real number"),
        ("1e400", "too large"),
        ("exp(999)", "too large"),
        ("1 == 1", "not part of a number"),
        ("td_target(1, 1, 1)", "not part of a number"),
        ("(" * 30 + "1" + ")" * 30, "20 deep"),
    ],
)
def test_unreadable_text_is_told_why(text, words):
    found = marked(ECHO, {"x": 1.5}, a=text)["a"]
    assert found.verdict == "unreadable"
    assert words in found.feedback


MAGNITUDES = st.floats(1e-6, 1e9) | st.floats(-1e9, -1e-6)


@given(MAGNITUDES, st.integers(3, 9), st.sampled_from(["f", "e"]))
def test_any_rounding_to_three_or_more_digits_is_right(right, digits, style):
    rounded = Context(digits, ROUND_HALF_EVEN).plus(Decimal(right))
    text = format(rounded, style if rounded.as_tuple().exponent <= 0 else "e")
    assert verdict(right, text) == "right"


@given(MAGNITUDES)
def test_a_printed_number_is_right_and_one_2_percent_off_is_not(right):
    assert verdict(right, number_text(right)) == "right"
    assert verdict(right, f"{right * 1.02:.3e}") == "wrong"


def combined(parts):
    (left, a), sign, (right, b) = parts
    if sign == "÷" and not b:
        return left, a
    value = {"+": a + b, "−": a - b, "×": a * b, "÷": a / (b or 1)}[sign]
    return f"({left} {sign} {right})", value


CALCULATIONS = st.recursive(
    st.integers(-40, 40).map(lambda quarters: (str(quarters / 4), Fraction(quarters, 4))),
    lambda inner: st.tuples(inner, st.sampled_from("+−×÷"), inner).map(combined),
    max_leaves=6,
)


@given(CALCULATIONS)
def test_a_calculation_has_its_exact_value(calculation):
    text, value = calculation
    assert verdict(float(value), text) == "right"


PIECES = [*"0159.,eE+-*/^%()[]{} $=×²½√<`", r"\frac", "max(", "ln", "sqrt", "Q", "\\", "\n"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gets_a_verdict_and_a_preview_that_renders(text):
    assert verdict(0.5, text) in ("right", "wrong", "unreadable")
    assert "maths-error" not in markdown_html(preview(ECHO, "a", text))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("0,44", "Read as $0.44$"),
        ("1/2/2", r"Read as $\frac{\frac{1}{2}}{2} = 0.25$"),
        ("-2^2", "Read as $-{2}^{2} = -4$"),
        ("1-(2-3)*-2/3", r"Read as $1 - \frac{\left(2 - 3\right) \times \left(-2\right)}{3}"),
        ("  ", ""),
    ],
)
def test_the_preview_shows_how_text_is_read(text, shown):
    assert preview(ECHO, "a", text)[: len(shown) or None] == shown
