import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.formulas import (
    FormulaError,
    Scope,
    Text,
    compile_formula,
    to_json,
    to_value,
    wrong_version,
)
from app.formulas.compiler import GENERATOR

VALUES = {"row": [3, -8, 5], "t": [[1, 4], [-6, 2]], "done": True, "r": -3, "third": 1 / 3}
SCOPE = Scope(frozenset(VALUES))


def values():
    return {name: to_value(value) for name, value in VALUES.items()}


def value_of(source):
    return to_json(compile_formula(source, SCOPE)(values()))


def draws(source, count=300):
    formula = compile_formula(source, Scope(may_draw=True))
    source_of_chance = {GENERATOR: np.random.default_rng(1)}
    return [to_json(formula(source_of_chance)) for _ in range(count)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-2^2 + 2^-1", -3.5),
        ("(1 - done) * 5", 0),
        ("dot([[1, 2], [3, 4]], [10, 1])", [12, 34]),
        ("2 * row - 1", [5, -17, 9]),
        ("(row > 0) + (row > 4)", [1, 0, 2]),
        ("t @ [1, 2]", [9, -2]),
        ("0.1 + 0.2 == 0.3 and not 0.1 + 0.2 > 0.3", True),
        ("1 < 2 <= 2 < 2", False),
        ("'b' in ['a', 'b'] and 4 not in row", True),
        ("if(r > 0, 1 / 0, r < -5, 'low', 'middle')", "middle"),
        ("[row[-1], t[1][0], t[0, 1]]", [5, -6, 4]),
        ("concat(row[1:], t[:, 1], row[[0]], row[row < 0], 7)", [-8, 5, 4, 2, 3, -8, 7]),
        ("sum(0.5^k * x for k, x in enumerate(row))", 0.25),
        ("[a * b for a in [1, 2] for b in row if b > 0]", [3, 5, 6, 10]),
        ("fold(v = [1, 2], put(v, i, sum(v)) for i in range(2))", [3, 5]),
        ("[max(t, axis=1), min(t, axis=0), argmax(t, axis=1)]", [[4, 2], [-6, 2], [1, 1]]),
        ("[farthest(row), mean(row), max(1, r), count(row > 0), prod(row)]", [-8, 0, 1, 2, -120]),
        ("farthest(t, axis=1)", [4, -6]),
        ("argmax([0.3, 0.1 + 0.2])", 0),
        ("[floor(0.3 / 0.1), ceil(0.1 * 3 / 0.3), mod(-1, 3), round(2.5)]", [3, 1, 2, 3]),
        ("range(0, 0.3, 0.1)", [0, 0.1, 0.2]),
        ("[sort(row), reverse(row), cumsum(row)]", [[-8, 3, 5], [5, -8, 3], [3, -5, 0]]),
        ("transpose(reshape(flatten(t), 2, 2))", [[1, -6], [4, 2]]),
        ("[distinct(row), clear_max([[1, 2], [3, 3]]), same(row, [3, -8])]", [True, False, False]),
        ("arrows([2, 5, 1, 5])", "RL"),
        ("td_target(1, next_value=row, gamma=0.5)", [2.5, -3, 3.5]),
    ],
)
def test_a_formula_has_the_value_worked_out_on_paper(source, expected):
    assert value_of(source) == expected


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("rwo[0]", "Did you mean `row`"),
        ("td_targt(1, 2, 3)", "Did you mean `td_target`"),
        ("td_target(1, 2)", "takes .reward, gamma, next_value."),
        ("between(1, 2)", "belongs under `given`"),
        ("r = 1", "Compare with `==`"),
        ("1 if done else 2", "if.test, a, b."),
        ("1 +", "stops too soon"),
        ("1 / (r + 3)", "divides by zero"),
        ("row / 0", "divides by zero"),
        ("r^0.5", "not a real number"),
        ("row[3]", "outside its list"),
        ("row[0.5]", "whole number"),
        ("row + [1, 2]", "different lengths"),
        ("if(row > 0, 1, 2)", "use all"),
        ("range(1e9)", "at most 10000 entries"),
        ("[sum(1 for b in range(999)) for a in range(999)]", "at most 100000 steps"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
        ("-" * 1999 + "1", "too many terms"),
        ("row.size", "not a name known here"),
    ],
)
def test_a_bad_formula_says_why(source, words):
    with pytest.raises(FormulaError, match=words):
        value_of(source)


PIECES = [*VALUES, *"()[],:+-*/^@<012", "max(", "if(", " for x in ", "'a'", "sum(", " and ", "1e99"]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_formula_has_a_value_or_a_message(source):
    try:
        assert value_of(source) is not None
    except FormulaError as error:
        assert str(error).endswith((".", "?"))


def test_between_reaches_both_ends_in_clean_steps():
    assert set(draws("between(-0.2, 0.3, step=0.1, nonzero=true)")) == {-0.2, -0.1, 0.1, 0.2, 0.3}


def test_probabilities_are_positive_steps_that_sum_to_one():
    drawn = {tuple(probs) for probs in draws("probabilities(3, step=0.25)")}
    assert drawn == {(0.5, 0.25, 0.25), (0.25, 0.5, 0.25), (0.25, 0.25, 0.5)}
    assert {p[0] for p in draws("probabilities(2, step=0.5, zeros=true)")} == {0, 0.5, 1}


def test_lists_are_drawn_entry_by_entry_and_samples_without_repeats():
    assert len({tuple(row) for row in draws("list_of(between(1, 2), one_of(0, 1))")}) == 6
    assert len({tuple(row) for row in draws("sample(2, range(3))")}) == 6


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("<<0.1 + 0.2>> and <<r>>", "0.3 and −3"),
        ("$1 + <<r>> = <<1 + r>>$", "$1 + (-3) = -2$"),
        (r"$<<r>>^2 \cdot <<r>>$", r"$(-3)^2 \cdot (-3)$"),
        ("$x = <<third>>$", r"$x \approx  0.3333$"),
        ("$2^<<10>>$", "$2^{10}$"),
        ("<<0.000025>>, <<1.00004 / 3 * 3.0000001>>, <<12345.6789>>", "0.000025, 1.000, 12346"),
        ("- <<r>> is lost", "- −3 is lost"),
        ("[go](/labs/x?r=<<r>>)", "[go](/labs/x?r=-3)"),
        ("<<row>>; <<done>>", "3, −8, 5; yes"),
        ("$<<t>>$", r"$\begin{bmatrix} 1 & 4 \\ -6 & 2 \end{bmatrix}$"),
        ("<<if r > 0>>up<<elif r < 0>>down<<else>>flat<<end>>", "down"),
        ("$<<for x in row>><<x>><<sep>> + <<end>>$", "$3 + (-8) + 5$"),
        ("<<for x in row[:2]>>\n- <<x>>\n<<end>>\nDone", "- 3\n- −8\nDone"),
        ("<<fraction(-third)>> <<fixed(third, 2)>> <<percent(0.07)>>", r"-\frac{1}{3} 0.33 7\%"),
    ],
)
def test_values_print_as_a_person_would_write_them(source, printed):
    assert str(Text(source, SCOPE).fill(values())) == printed


@pytest.mark.parametrize("broken", ["<<r", "<<if done>>x", "<<end>>", "<<nope>>", "<<for x>>"])
def test_broken_text_is_reported_at_its_line(broken):
    with pytest.raises(FormulaError) as caught:
        Text(f"Fine <<r>>.\n\n{broken}\n", SCOPE, line=10)
    assert caught.value.line == 12


def test_a_wrong_version_runs_as_a_plain_function():
    assert wrong_version("td_target", "gamma * (reward + next_value)")(-1, 0.5, 10) == 4.5
