"""Printed results, formulas, and the text that the search holds."""

import pytest

pytest.importorskip("sphinx_revealjs", reason="the site needs the teach extra")

from bs4 import BeautifulSoup  # noqa: E402

from honest_eval.publishing.site import markup, printed, prose  # noqa: E402


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "We saw it: 9 of 9\n           MAE\nnever mind  69",
            ["We saw it: 9 of 9", "|MAE", "never mind|69"],
        ),
        ("never  bill 2,600\nmodel  bill   554", ["never|bill|2,600", "model|bill|554"]),
        ("4,210 emails, <b>40%</b> spam\nand more", ["4,210 emails, <b>40%</b> spam", "and more"]),
        (
            "            random\nforest        0.30\ndepth of 2    1.09\nlinear        1.44",
            ["|random", "forest|0.30", "depth of 2|1.09", "linear|1.44"],
        ),
        (
            "Two errors:\nMAE   1.5\nRMSE  2.1\n\nDone",
            ["Two errors:", "MAE|1.5", "RMSE|2.1", "Done"],
        ),
    ],
)
def test_padded_lines_become_a_table_and_others_stay_sentences(text, rows):
    shown = BeautifulSoup(printed.html(text), "html.parser").select("tr, p")
    assert ["|".join(c.text for c in row.select("td, th") or [row]) for row in shown] == rows


def test_a_formula_can_wrap_before_a_sign_but_not_inside_brackets():
    shown = BeautifulSoup(markup.formula(r"a = (b + c) + \frac{d + e}{f}", True), "html.parser")
    assert [term.text for term in shown.select("math")] == ["a", "=(b+c)", "+d+ef"]


def test_the_search_holds_nothing_that_is_folded():
    text = "# A\n\nGuess.\n\n<details>\n\nIt is 47.\n\n</details>\n\n## B?\n\nOn."
    assert prose.sections(text) == [("A", "a", "Guess."), ("B?", "b", "On.")]
