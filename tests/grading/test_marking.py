import pytest

from app.errors import UserError
from app.exercises import draw, mistake_values, solution_html, with_given
from app.exercises.working import Working
from app.grading import guess_chance, mark, same_answer, score
from tests.support.authoring import exercise, marked, verdicts

UPDATE = exercise(
    """
    given:
      q: between(-2, 2)
      r: between(-2, 2)
      v: between(0, 4)
      alpha: one_of(0.1, 0.5, 1)
      gamma: one_of(0.9, 1)
    mistakes: [no-discount, error-sign-flipped]
    parts:
      target:
        answer: td_target(r, gamma, v)
        mistakes: {no-reward: gamma * v}
      error:
        answer: td_error(target, q)
      new_q:
        answer: td_update(q, error, alpha)
        mistakes:
          no-step-size: {gives: q + error, says: You moved all the way to <<yours>>.}
    """,
    """
    ## Solution
    ```figure
    number_line(old=q, target=target, new=new_q)
    ```
    """,
)
# The target is 7, the error 5 and the new value 2.5.
GIVEN = {"q": 2, "r": -2, "v": 10, "alpha": 0.1, "gamma": 0.9}


def test_a_mistake_is_named_in_the_students_numbers():
    found = marked(UPDATE, GIVEN, target="8")["target"]
    assert (found.verdict, found.diagnosis) == ("wrong", ["no-discount"])
    assert found.feedback == "You added 10, not 0.9 × 10."


def test_an_early_mistake_is_found_from_the_last_part_alone():
    assert marked(UPDATE, GIVEN, new_q="2.6")["new_q"].diagnosis == ["no-discount"]


def test_two_matches_are_both_named_and_no_match_names_nothing():
    both = marked(UPDATE, GIVEN | {"r": -1}, target="9")["target"]
    assert set(both.diagnosis) == {"no-discount", "no-reward"}
    neither = marked(UPDATE, GIVEN, target="123")["target"]
    assert (neither.diagnosis, neither.feedback) == ([], "")


def test_later_parts_are_carried_from_a_wrong_one():
    assert verdicts(UPDATE, GIVEN, target="12", error="10", new_q="3") == [
        "wrong",
        *["carried"] * 2,
    ]
    assert verdicts(UPDATE, GIVEN, target="12", new_q="3") == ["wrong", "carried"]
    assert verdicts(UPDATE, GIVEN, earlier={"target": "12"}, new_q="3") == ["carried"]
    assert verdicts(UPDATE, GIVEN, target="12", new_q="2.5") == ["wrong", "right"]


def test_nothing_is_carried_through_a_step_made_trivial():
    assert verdicts(UPDATE, GIVEN, target="2", error="0", new_q="2") == ["wrong"] * 3
    assert verdicts(UPDATE, GIVEN, target="4", error="2") == ["wrong", "carried"]


def test_a_second_mistake_is_found_on_top_of_a_first():
    marks = marked(UPDATE, GIVEN, target="12", error="-10")
    assert marks["error"].diagnosis == ["error-sign-flipped"]
    assert marks["error"].feedback == "You worked out 2 − 12."


def test_a_part_that_follows_from_an_accepted_rounding_is_right():
    given = GIVEN | {"q": 7.3, "v": 10.373}  # The target is 7.3357.
    assert verdicts(UPDATE, given, target="7.34", error="0.04") == ["right", "right"]
    assert verdicts(UPDATE, given, error="0.04") == ["wrong"]


def test_an_unreadable_part_leaves_the_others_their_verdicts():
    assert verdicts(UPDATE, GIVEN, target="seven", error="5") == ["unreadable", "right"]


def test_feedback_prints_a_right_answer_only_once_it_is_earned():
    assert "7" not in marked(UPDATE, GIVEN, error="-5")["error"].feedback
    assert (
        marked(UPDATE, GIVEN, target="7", error="-5")["error"].feedback == "You worked out 2 − 7."
    )


def test_mistakes_are_carried_through_later_steps():
    values = mistake_values(UPDATE, with_given(UPDATE, GIVEN))
    assert values["target"] == {"no-discount": 8, "no-reward": 9}
    assert values["new_q"] == {
        "no-discount": 2.6,
        "no-reward": 2.7,
        "error-sign-flipped": 1.5,
        "no-step-size": 7,
    }


def test_variants_on_which_a_mistake_would_pass_are_redrawn():
    for seed in range(100):
        given = draw(UPDATE, seed).given
        assert (given["gamma"], given["alpha"] < 1) == (0.9, True)
        assert given["r"] != 0 != given["v"]


def test_a_mistake_is_still_named_where_it_leads_to_a_dead_end():
    item = exercise("""
        parts:
          gap: {answer: 4, mistakes: {no-discount: 0}}
          share: {answer: 1 / gap}
    """)
    assert marked(item, gap="0")["gap"].diagnosis == ["no-discount"]


@pytest.mark.parametrize(
    ("typed", "verdict", "diagnosis"),
    [
        ("0.33", "wrong", ["third"]),
        ("33%", "wrong", ["third"]),
        ("0.3", "wrong", []),
        ("0.330", "wrong", []),
        ("0.25", "wrong", ["quarter"]),
        ("12", "wrong", []),
        ("0.67", "unreadable", []),
    ],
)
def test_two_digits_of_a_mistake_name_it_if_none_fits_better(typed, verdict, diagnosis):
    slips = "{third: 1/3, quarter: 0.25, near-quarter: 0.252, large: 12.4, near-right: 0.67}"
    item = exercise(f"parts: {{a: {{answer: 2/3, mistakes: {slips}}}}}")
    found = mark(item, with_given(item, {}), {"a": typed})["a"]
    assert (found.verdict, found.diagnosis) == (verdict, diagnosis)


def test_several_mistakes_that_fit_are_listed():
    slips = "{one: {gives: 2, says: First.}, two: {gives: 2, says: Second.}}"
    found = marked(exercise(f"parts: {{a: {{answer: 1, mistakes: {slips}}}}}"), a="2")["a"]
    assert found.feedback.endswith(":\n\n- First.\n- Second.")


def test_whole_numbers_of_two_digits_are_evidence_enough_in_a_list():
    item = exercise("parts: {a: {kind: list, answer: [1, 2], mistakes: {odd: [12.4, 35.2]}}}")
    assert marked(item, a="12; 35")["a"].diagnosis == ["odd"]


def test_one_variant_is_worked_afresh_for_each_revision():
    old, new = (exercise(f"let: {{b: {b}}}\nparts: {{a: {{answer: b}}}}") for b in (1, 2))
    variant = with_given(old, {})
    assert [Working.of(each, variant).values["b"] for each in (old, new)] == [1, 2]


def test_a_list_is_diagnosed_even_if_an_entry_has_only_two_digits():
    item = exercise("parts: {a: {kind: list, answer: [1, 2], mistakes: {odd: [2.5163, -0.0163]}}}")
    assert marked(item, a="2.516; -0.016")["a"].diagnosis == ["odd"]


ENDING = exercise("""
    given:
      terminal: one_of(true, false)
      v: between(1, 9)
    let:
      future: if(terminal, 0, v)
    mistakes:
      no-discount: {when: not terminal}
      bootstraps-past-end: {when: terminal, set: {future: v}}
    parts:
      target: {answer: 'td_target(1, 0.5, future)'}
      sign: {kind: choice, weight: 3, options: {big: Big, small: Small, nil: Nil},
             answer: 'if(target > 3, "big", "small")'}
""")


def test_when_keeps_both_cases_and_provoke_picks_one():
    assert {draw(ENDING, seed).given["terminal"] for seed in range(20)} == {True, False}
    provoked = [draw(ENDING, seed, provoke="bootstraps-past-end") for seed in range(20)]
    assert all(variant.given["terminal"] for variant in provoked)


def test_a_mere_pick_is_not_diagnosed_as_an_earlier_mistake():
    marks = marked(ENDING, {"terminal": True, "v": 8}, target="5")
    assert marks["target"].diagnosis == ["bootstraps-past-end"]
    assert marked(ENDING, {"terminal": True, "v": 8}, sign="big")["sign"].diagnosis == []


@pytest.mark.parametrize(
    ("tries", "expected"),
    [
        ([], 0),
        ([{"target": "right", "sign": "right"}], 1),
        ([{"target": "carried"}, {"target": "wrong"}], 0.125),
        ([{"target": "wrong"}, {"target": "wrong"}, {"target": "right"}], 0.25),
        ([{"sign": "wrong"}, {"sign": "right"}], 0.375),
        ([{"sign": "wrong"}, {"sign": "wrong"}, {"sign": "right"}], 0),
        ([{"sign": "unreadable"}, {"target": "wrong"}, {"sign": "right"}], 0.75),
    ],
)
def test_a_part_keeps_its_best_and_misses_lower_a_choice(tries, expected):
    assert score(ENDING, draw(ENDING, 0), tries) == expected


def test_a_number_cannot_be_guessed():
    assert guess_chance(ENDING, draw(ENDING, 0)) == 0


def test_one_value_in_two_spellings_is_one_try():
    variant = with_given(UPDATE, GIVEN)
    assert same_answer(UPDATE, variant, "target", "0.5", "1/2")
    assert not same_answer(UPDATE, variant, "target", "0.5", "0.51")


def test_the_solution_puts_a_wrong_value_on_the_number_line():
    variant = with_given(UPDATE, GIVEN)
    assert "Yours" in solution_html(UPDATE, variant, {"target": "7", "new_q": "2.6"})
    assert "Yours" not in solution_html(UPDATE, variant, {"target": "7", "new_q": "2.5"})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"gama": 1}, "Did you mean `gamma`"),
        ({"q": None}, "finite numbers"),
        ({"q": float("nan")}, "finite numbers"),
        ({"q": "two"}, "numbers are needed|wrong kind"),
    ],
)
def test_bad_givens_are_refused(change, words):
    with pytest.raises(UserError, match=words):
        with_given(UPDATE, GIVEN | change)
