from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cinco
from cinco.ui.notebook import check, exercise, exercises, grade, solution
from cinco.ui.notebook.answers import quote_answer


@pytest.fixture(autouse=True)
def _no_tries_yet(monkeypatch):
    monkeypatch.setattr(exercises, "_exercises", {})


@pytest.mark.parametrize(
    ("name", "answers", "right"),
    [
        ("value", ["11/10", " 11 / 10 ", "1,1", (1, 1), "110 %", "+1.10", "１．１"], True),
        ("value", [Fraction(11, 10), Decimal("1.1"), np.float32(1.1), 0.5 + 1.2 - 0.6], True),
        ("sum", [" 23 ", np.int8(23), np.array([23]), pd.Series([23]), "\ufeff23\r\n", 23.0], True),
        ("five", ["23 %", "23\u202f%", "23,4%", 0.234, ".23", "1013/4324", "1.013/4.324"], True),
        ("mix", ["¼", "25%", "0,250"], True),
        ("swap", [cinco.Card(9, "copas")], True),
        ("safe", ["NO", False, np.False_, "n"], True),
        ("safe", ["Sí", True], False),
        ("five", [23, "23,4", "about 23 per cent", "un 23 por ciento", "≈ 0.234"], True),
        (
            "bayes",
            ["0,67", "2 de cada 3", "two thirds", "2 out of 3", "6/9 = 2/3", "0.666..."],
            True,
        ),
        ("mix", ["a quarter", "un cuarto", "one in four", "una vez de cada cuatro"], True),
        ("deals", ["100 veces más", "x100", "cien", "one hundred times", "1e2", "100."], True),
        ("swap", ["el 9", "the nine", "9 de copas"], True),
        ("sum", ["2 + 10 + 11 = 23", "veintitrés", "twenty-three"], True),
        ("safe", ["No.", "¡no!", "no, he has just stolen", "falso"], True),
        ("deals", ["100,000", "100.000", "100 000"], False),
        ("deals", ["100 mil", "10 or 100", "1 00", "not 100", "%"], None),
        ("safe", ["no sé", "no idea", "sí o no", "no, yes"], None),
        ("five", ["24 %", "−23 %"], False),
        ("sum", [..., "many", "", "1/0", "1.2.3", float("nan"), [1, 2], None, "9" * 5000], None),
        ("safe", [0, "maybe"], None),
    ],
)
def test_an_answer_is_taken_as_people_type_it(name, answers, right):
    assert [check(name, answer).right for answer in answers] == [right] * len(answers)


@given(st.text() | st.from_regex(r"[-\d.,/e% ]{1,9}", fullmatch=True) | st.floats())
def test_any_answer_gets_a_verdict(answer):
    assert check("value", answer).words


@pytest.mark.parametrize("name", exercises.ANSWERS)
def test_a_nudge_then_a_hint_and_the_solution_only_when_asked(name):
    right = exercises.ANSWERS[name][0]
    wrong = [not right] * 3 if isinstance(right, bool) else [777, 778, 779]
    nudge, hint, again = (check(name, answer).words for answer in wrong)
    assert "solution(" not in nudge and f"solution('{name}')" in hint and "solution(" in again
    assert solution(name).words not in nudge + hint + again
    assert solution(name).words in check(name, right).words


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("bayes", 0.66, "more digits"),
        ("bayes", "0,7", "more digits"),
        ("bayes", "66 %", "more digits"),
        ("truco", 0.08, "more digits"),
        ("bayes", 67, "% sign"),
        ("truco", "3/40", "Close, but not '3/40'. One card is already out."),
        ("bayes", "1/6", "Not '1/6'. We want"),
        ("lone", 4, "Not 4."),
        ("value", 1.2, "Not 1.2."),
    ],
)
def test_a_near_answer_is_called_near(name, answer, advice):
    verdict = check(name, answer)
    assert verdict.right is False and advice in verdict.words


@pytest.mark.parametrize("typed", ["...", "answer", "Fraction(2, 3)", '"0,67"', "tiny[3]", "True"])
def test_an_answer_in_python_is_left_as_it_is(typed):
    line = f'check("bayes", {typed})\n'
    assert quote_answer(line, {"answer"}) == line


def test_running_a_cell_again_is_no_new_try():
    assert check("sum", 22).words == check("sum", 22).words


def test_a_teachers_own_is_checked_and_graded_alike():
    exercise("hands", 17296, nudge="<b>Order</b> does not count.")
    assert "&lt;b&gt;Order" in check("hands", 103776)._repr_html_()
    with pytest.raises(AssertionError, match="hands"):
        grade("hands")
    assert all(
        check("hands", typed).right for typed in ("17,296", "17.296", "17 296,0", "17.296,0")
    )
    grade("hands")
    for wrong in ({"answer": "soon"}, {"answer": "1,500"}, {"answer": 1, "tolerance": -1}):
        with pytest.raises(ValueError, match="must be"):
            exercise("x", **wrong)
