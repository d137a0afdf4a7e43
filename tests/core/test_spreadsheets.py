import pytest

from cinco.core.spreadsheets import spreadsheet_csv

ROWS = [["=name", "a;b", "a,b"], [-3, -0.25, 1 / 3], [True, None, float("nan")]]


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ['\'=name,a;b,"a,b"', "-3,-0.25,0.33333333", "1,,"]),
        ("es", ['\'=name;"a;b";a,b', "-3;-0,25;0,33333333", "1;;"]),
    ],
)
def test_numbers_stay_numbers_and_text_is_never_a_formula(language, lines):
    assert spreadsheet_csv(ROWS, language) == "\ufeff" + "\r\n".join(lines) + "\r\n"
