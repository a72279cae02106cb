import re
from html.parser import HTMLParser

import jinja2
import pytest

from app.answers import kinds
from app.exercises import answer_html, draw, fields, read_form, typed_html
from app.grading import guess_chance
from app.paths import TEMPLATES
from tests.support.authoring import exercise, marked

OPTIONS = "options: {ka: First, kb: Second, kc: Third, kd: {text: Fourth, feedback: Not that.}}"
PARTS = {
    "number": "answer: 100, within: 10%",
    "list": "answer: [1, 2 / 3, -3]",
    "table": "answer: [[1, 2], [3, 4]]",
    "choice": f"{OPTIONS}, answer: kb",
    "multi-choice": f"{OPTIONS}, answer: [kc, ka]",
    "matching": f"{OPTIONS}, prompts: {{x: One, y: Two}}, answer: [kb, ka]",
    "ordering": f"{OPTIONS}, answer: [ka, kb, kc], interchangeable: [[ka, kb]]",
    "policy": """answer: '[["RD", ""], ["U", "L"]]', cells: '[["", "#"], ["", ""]]'""",
    "formula": """answer: q + alpha * (y - q), spellings: {q: ["Q(s,a)"]},
        variables: {q: 'between(-9, 9)', y: 'between(-9, 9)', alpha: 'between(0, 1, step=0.01)'},
        mistakes: {forgets-q: q + alpha * y}""",
    "counterexample": """unknowns: {a: First, b: Second}, answer: [1, -1],
        conditions: [{holds: a + b == 0, otherwise: They sum to <<a + b>>.}, 1 / a > 0]""",
}
EXERCISES = {
    kind: exercise(f"parts:\n  p: {{kind: {kind}, {rest}}}") for kind, rest in PARTS.items()
}
PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined
)

CASES = [
    ("number", "109", "right", ""),
    ("number", "89", "wrong", ""),
    ("list", "1; 0,667; -3", "right", ""),
    ("list", "1; 0.67; -3", "unreadable", "three significant digits"),
    ("list", "1; 0.5; -3", "wrong", "entry 2"),
    ("list", "1; ; -3", "unreadable", "needs 3 numbers, and has 2"),
    ("list", "1; x; -3", "unreadable", "Entry 2"),
    ("table", "1; 2; 3; 4", "right", ""),
    ("table", "1; 2; 9; 4", "wrong", "row 2, column 1"),
    ("choice", "kb", "right", ""),
    ("choice", "kd", "wrong", "Not that."),
    ("multi-choice", "ka,kc", "right", ""),
    ("multi-choice", "ka", "wrong", "something is missing"),
    ("multi-choice", "ka,kc,kd", "wrong", "Not that."),
    ("multi-choice", "none", "wrong", ""),
    ("matching", "kb,ka", "right", ""),
    ("matching", "kb,kb", "wrong", "1 of the 2"),
    ("matching", ",ka", "unreadable", "each of the 2"),
    ("ordering", "kb,ka,kc", "right", ""),
    ("ordering", "ka,kc,kb", "wrong", "not in the right order"),
    ("ordering", "ka,kb", "wrong", "1 line is missing"),
    ("ordering", "ka,kb,kc,kd", "wrong", "Not that. 1 line does not belong"),
    ("policy", "D; U; L", "right", ""),
    ("policy", "R; U; L", "right", ""),
    ("policy", "L; U; L", "wrong", "1 arrow is not optimal"),
    ("policy", "R; ; L", "unreadable", "each of the 3"),
    ("formula", "(1 − α)Q(s, a) + αy", "right", ""),
    ("formula", "q + alpha y", "wrong", "Forgets q"),
    ("formula", "q + alpha * abs(y - q)", "wrong", ""),
    ("formula", "q + beta", "unreadable", "Use q, y, alpha"),
    ("counterexample", "5/2; -2.5", "right", ""),
    ("counterexample", "2; 1", "wrong", "They sum to 3."),
    ("counterexample", "0; 0", "wrong", "no value"),
]


class Posted(HTMLParser):
    """What a browser would post from a form that is left as it was served."""

    def __init__(self, html):
        super().__init__()
        self.values = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        found = dict(attrs)
        if tag == "select":
            self.values.append("")
        elif "selected" in found:
            self.values[-1] = found["value"]
        elif tag == "input" and (found["type"] == "text" or "checked" in found):
            self.values.append(found["value"])


def form_html(kind, text, seed=3):
    (field,) = fields(EXERCISES[kind], draw(EXERCISES[kind], seed), {"p": text})
    return PAGES.get_template(f"answers/{kind}.html").render(field=field, mark=None)


def posted_back(kind, text):
    form = {"p": Posted(form_html(kind, text)).values}
    return read_form(EXERCISES[kind], draw(EXERCISES[kind], 3), form)


def test_every_kind_has_a_template():
    assert set(PARTS) <= set(kinds())
    assert all((TEMPLATES / "answers" / f"{kind}.html").is_file() for kind in kinds())


@pytest.mark.parametrize(("kind", "text", "verdict", "words"), CASES)
def test_an_answer_is_marked_and_comes_back_in_its_form(kind, text, verdict, words):
    found = marked(EXERCISES[kind], p=text)["p"]
    assert found.verdict == verdict
    assert words in found.feedback
    assert posted_back(kind, text) == {"p": text}


@pytest.mark.parametrize("kind", PARTS)
def test_a_blank_form_names_its_inputs_and_shows_no_key(kind):
    html = form_html(kind, "")
    assert html.count('id="part-p"') == 1
    assert not re.search(r"\bk[abcd]\b", html)
    assert posted_back(kind, "") == {}


@pytest.mark.parametrize("kind", PARTS)
def test_typed_markup_stays_text(kind):
    text = '"><script>x</script>'
    assert "<script>" not in form_html(kind, text)
    assert "<script>" not in typed_html(EXERCISES[kind], draw(EXERCISES[kind], 0), "p", text)
    assert marked(EXERCISES[kind], p=text)["p"].verdict == "unreadable"


def test_a_list_may_be_typed_with_brackets_and_commas():
    assert marked(EXERCISES["list"], p="[1, 2/3, -3]")["p"].verdict == "right"


def test_two_lines_given_one_number_are_unreadable_and_kept():
    (text,) = posted_back("ordering", "ka=kb,kc").values()
    assert sorted(text.split(",")[0].split("=")) == ["ka", "kb"]
    assert marked(EXERCISES["ordering"], p=text)["p"].verdict == "unreadable"


def test_the_right_option_moves_around():
    assert {Posted(form_html("choice", "kb", seed)).values[0] for seed in range(30)} == set("0123")


def test_a_position_that_is_not_on_offer_is_a_blank():
    item = EXERCISES["choice"]
    assert read_form(item, draw(item, 0), {"p": ["7"]}) == {}


def test_answers_show_as_their_wording():
    item = EXERCISES["ordering"]
    assert answer_html(item, draw(item, 0), "p") == "1. First<br>2. Second<br>3. Third"


def test_boolean_and_index_choices_keep_their_json_types():
    item = exercise("""
        parts:
          flag: {kind: choice, options: {true: It does, false: It does not}, answer: 1 > 2}
          index: {kind: choice, options: '["a", "b", "c"]', answer: 'argmax([0, 5, 1])'}
    """)
    assert repr(draw(item, 0).answers) == "{'flag': False, 'index': 1}"


@pytest.mark.parametrize(
    ("kind", "chance"),
    [("choice", 1 / 4), ("multi-choice", 1 / 16), ("ordering", 2 / 24), ("policy", 2 / 64)],
)
def test_the_chance_of_a_blind_guess(kind, chance):
    assert guess_chance(EXERCISES[kind], draw(EXERCISES[kind], 0)) == pytest.approx(chance)
