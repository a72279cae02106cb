import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app import paths
from app.cli import build
from app.errors import UserError
from tests.support.authoring import MISTAKES, file_text, write

DOCS = Path(__file__).parents[2] / "docs"
QTUTOR = build()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    files = {
        "mistakes/no-discount.md": MISTAKES["no-discount"],
        "unit/sums/_lesson.md": "---\ntitle: Sums\n---\n## Adding {#adding}\n",
    }
    monkeypatch.setattr(paths, "CONTENT", write(tmp_path / "built-in", files))


def run(*arguments, stdin=None):
    return CliRunner().invoke(QTUTOR, list(map(str, arguments)), stdin, catch_exceptions=False)


def problems(folder):
    result = run("content", "check", folder, "--json")
    found = json.loads(result.stdout)["problems"]
    assert result.exit_code == bool(found)
    return [(problem["line"], problem["message"]) for problem in found]


ONE = "parts: {a: {answer: 1}}"
DRAWN = "given:\n  x: between(0, 3)\n"


@pytest.mark.parametrize(
    ("front", "body", "line", "words"),
    [
        (f"{ONE}\nrequires: [true]", "", 5, "Did you mean `require`"),
        (f"{ONE}\n{ONE}", "", 5, "appears twice"),
        ("parts:\n  a:\n    label: Say: this\n    answer: 1", "", 6, "not valid YAML"),
        ("parts:\n  a:\n    label: A", "", 5, "`answer` is missing"),
        ("parts:\n  a:\n    kind: choise\n    answer: 1", "", 6, "Did you mean `choice`"),
        ("parts:\n  a:\n    answer: [1, 2]", "", 6, "kind: list"),
        (f"{DRAWN}parts:\n  a:\n    answer: xx", "", 8, "Did you mean `x`"),
        ("parts:\n  a: {answer: b}\n  b: {answer: 1}", "", 5, "later part"),
        (f"let:\n  u: v\n  v: u\n{ONE}", "", 5, "circle"),
        (f"{DRAWN}require:\n  - x > 5\n{ONE}", "", 7, "`x > 5` is false"),
        (f"{DRAWN}parts:\n  a:\n    answer: 1 / x", "", 8, "divides by zero.*x = 0"),
        (f"{ONE}\nclassic:\n  answers:\n    a: 2", "", 7, "is 2, but its formula gives 1"),
        (f"{DRAWN}{ONE}\nclassic:\n  answers: {{a: 1}}", "", 7, "`x` is missing"),
        (f"{ONE}\nmistakes: [no-discont]", "", 5, "Did you mean `no-discount`"),
        ("parts:\n  a:\n    answer: 1\n    mistakes: {odd: 2}", "", 7, "Nothing explains"),
        ("parts:\n  a:\n    answer: 1\n    mistakes: {no-discount: 1}", "", 7, "gives the right"),
        ("parts:\n  a: {kind: choice, options: {u: A, v: A}, answer: u}", "", 5, "read the same"),
        ("parts:\n  a: {kind: choice, options: {u: A, v: B}, answer: w}", "", 5, "not an option"),
        (
            "given:\n  end: chance(0.5)\nmistakes: [no-discount]\n"
            "parts:\n  a:\n    answer: td_target(1, 0.5, 4 * (1 - end))",
            "",
            5,
            "`end` is always false",
        ),
        ('parts:\n  a:\n    label: "$\\alpha$"\n    answer: 1', "", 6, "swallow"),
        ('parts:\n  a:\n    label: "$\\gamma$"\n    answer: 1', "", 6, "swallow"),
        ("parts:\n  a:\n    label: Arm #1\n    answer: 1", "", 6, "`#1` starts a comment"),
        (f"order:1\n{ONE}", "", 4, "space after the colon"),
        ("parts: {a: {answer: log(2)}}", "", 4, "Did you mean `ln`"),
        (f"{DRAWN}parts: {{a: {{answer: x(1 + x)}}}}", "", 6, "To multiply"),
        (f"given:\n  x: between(0.1, 0.5)\n{ONE}", "", 5, "step=0.1"),
        (ONE, "Fine.\n\n## Worked solution\nIt is 1.", 8, "too soon"),
        (ONE, "Fine.\n## Hint\nThink.\n### Solution\nIt is 1.", 9, "too soon"),
        (ONE, "Fine.\nIs <<1> the same as <<2>>?", 7, "never closed"),
        (DRAWN + ONE, "Fine.\nTake ${{params.x}}$.", 9, "Write `<<x>>`"),
        (ONE, "Fine.\n\n<<nope>>", 8, "not a name"),
        (ONE, "Fine.\n\n## Solution\n$\\alhpa$", 9, "cannot be set"),
        (ONE, "Fine.\n\nA lone $\\alpha here.", 8, "raw LaTeX"),
        (ONE, "Fine.\n[See](/topics/sums#addng)", 7, "Did you mean `adding`"),
        (ONE, "[Run](/labs/gridwold?world=cliff)", 6, "Did you mean `gridworld`"),
        (ONE, "![A picture](gone.svg)", 6, "Cannot read gone.svg"),
        (ONE, "```figure\nnumber_line(1)\n```", 7, "no value"),
    ],
)
def test_check_names_the_line_and_the_remedy(small_course, tmp_path, front, body, line, words):
    write(tmp_path / "own", {"unit/sums/mine.md": file_text(front, body)})
    ((found_line, message),) = problems("own")
    assert re.search(words, message), message
    assert found_line == line


def test_what_only_looks_like_a_slip_passes(small_course, tmp_path):
    front = 'parts:\n  a:\n    label: "$\\\\alpha$"  # 1 mark\n    answer: 1'
    body = '### Answer in full\n<<"<<">>\n\n## Solution\n### Another solution\nOne.'
    text = file_text(front, body).replace("\n", "\r\n")
    assert problems(write(tmp_path / "own", {"unit/sums/mine.md": text})) == []


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("unit/sum/mine.md", file_text(ONE), "has no lesson.*Did you mean `sums`"),
        ("unit/sums/mine.md.txt", file_text(ONE), "Rename it mine.md"),
        ("unit/other/lesson.md", "---\ntitle: Other\n---\n", "name it _lesson.md"),
    ],
)
def test_a_misplaced_file_is_pointed_out(small_course, tmp_path, name, text, words):
    assert re.search(words, run("content", "check", write(tmp_path / "own", {name: text})).output)


def test_a_copy_stays_in_its_topic_and_shows_its_solution():
    run("content", "new", "mine", "--like", "explore-ucb")
    assert "\nSolution: " in run("try", "data/content/foundations/exploration/mine.md").stdout


def test_a_mistake_that_changes_nothing_is_only_noted(small_course, tmp_path):
    write(tmp_path / "own", {"mine.md": file_text(f"{ONE}\nmistakes: [no-discount]")})
    result = run("content", "check", "own")
    assert result.exit_code == 0
    assert "line 5: `no-discount` changes no answer" in result.stderr


def test_a_new_exercise_passes_the_check_and_is_listed():
    assert run("content", "new", "mine").exit_code == 0
    assert problems("data") == []
    listed = json.loads(run("content", "list", "--json").stdout)
    mine = {"id": "mine", "unit": "q-learning", "topic": "q-learning", "level": 2}
    assert mine | {"title": "A TD target"} in listed
    with pytest.raises(UserError, match="already"):
        run("content", "new", "mine")


def examples(page):
    """Yield a name and a whole file for each example on a page of the manual."""
    text = (DOCS / page).read_text("utf-8")
    blocks = re.findall(r"^(````?)(markdown|yaml)\n(.*?)^\1$", text, re.DOTALL | re.MULTILINE)
    for number, (_, language, block) in enumerate(blocks):
        if language == "yaml":
            yield f"example-{number}.md", file_text(block)
        elif "\nsee:" in block:
            yield "mistakes/discounts-twice.md", block
        elif "\nlevel:" in block:
            yield f"example-{number}.md", block
        else:
            yield f"example/lesson-{number}/_lesson.md", block


@pytest.mark.parametrize("page", ["exercise-format.md", "authors.md"])
def test_the_manuals_examples_pass_the_check(tmp_path, page):
    files = dict(examples(page))
    assert len(files) >= 5
    assert problems(write(tmp_path / "own", files)) == []


def test_the_reference_names_every_built_in_function():
    from app.formulas.builtins import BUILTINS
    from app.formulas.drawing import DRAWS

    reference = (DOCS / "exercise-format.md").read_text("utf-8")
    assert [name for name in BUILTINS | DRAWS if not re.search(rf"`{name}[`(]", reference)] == []


def test_try_marks_a_file_by_its_path(small_course, tmp_path):
    write(tmp_path, {"mine.md": file_text(f"{DRAWN}parts: {{a: {{answer: 2 * x}}}}")})
    result = run("try", "mine.md", "--given", '{"x": 50}', "--answer", "a=10^2", "--json")
    assert json.loads(result.stdout) == {
        "exercise": "mine",
        "given": {"x": 50},
        "parts": {"a": {"answer": 100, "verdict": "right", "diagnosis": [], "feedback": ""}},
    }


def test_a_batch_gives_one_result_a_line_and_survives_bad_ones():
    good = {"exercise": "q-late-update", "classic": True, "answers": {"target": "8.1"}}
    bad = [
        {**good, "seed": 1},
        {**good, "answers": {"targte": "8"}},
        {"exercise": "q-late-update", "given": {"q": 1}},
        {"exercise": "q-late-update", "seed": "one"},
        [],
    ]
    lines = ["{not json", *map(json.dumps, bad), "", json.dumps(good)]
    output = run("try", "--batch", stdin="\n".join(lines)).stdout
    *errors, last = map(json.loads, output.splitlines())
    assert [list(error) for error in errors] == [["error"]] * 6
    assert last["parts"]["target"]["diagnosis"] == ["discounts-reward"]
    assert last["parts"]["new_q"] == {"answer": 0.44}
