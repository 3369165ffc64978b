"""What is planted in a table is named, and ordinary columns are left in peace."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import r2_score

from honest_eval.report.suspects import _explained, find_suspects, perfect_score
from tests.report.tables import noise, result_for, survey, task_from

pytestmark = pytest.mark.slow
ROWS = survey()
N = len(ROWS)
SOIL = pd.qcut(ROWS.clay, 4, ["sand", "loam", "silt", "clay"]).astype(str)


@pytest.fixture
def suspects(tmp_path):
    def of(table, target="yield", **settings):
        return dict(find_suspects(task_from(tmp_path, table, target, **settings)))

    return of


def planted(name, value, rows=4):
    return ROWS.assign(**{name: ROWS[name].mask(ROWS.index < rows, value)})


def sites(name, seed=0):
    """Fifteen coded sites with levels of their own, in each of twenty years."""
    rng = np.random.default_rng(seed)
    codes, levels = rng.choice(900, 15, replace=False) + 100, rng.normal(0, 2, 15)
    table = pd.DataFrame({"year": np.repeat(range(2005, 2025), 15), name: np.tile(codes, 20)})
    harvest = np.tile(levels, 20) + rng.normal(8, 0.5, 300)
    return table.assign(rain=rng.normal(600, 80, 300).round(), harvest=harvest.round(2))


@pytest.mark.parametrize("value", [900, -900])
@pytest.mark.parametrize("name", ["clay", "yield"])
def test_far_out_values_are_named_with_their_lines(suspects, name, value):
    table = planted(name, value)
    assert (
        f"On lines 2 to 5, {name!r} is {value}." in suspects(table)[f"Far-out values in {name!r}"]
    )
    assert suspects(table, skip_lines=[2, 3, 4, 5]) == {}


def test_one_bad_row_is_one_note(suspects):
    table = planted("clay", 900, 1).assign(moisture=planted("moisture", 5_000, 1).moisture)
    [lead] = suspects(table)
    assert "'clay'" in lead and "'moisture'" in lead


def test_a_code_for_a_missing_value_is_not_also_far_out(suspects):
    assert list(suspects(planted("clay", -999))) == ["-999 in 'clay' may mean 'not known'"]


def test_skewed_columns_and_counts_are_seldom_suspects(suspects):
    rng = np.random.default_rng(0)
    kinds = {
        "normal": lambda: rng.normal(50, 10, N).round(),
        "skewed": lambda: rng.lognormal(0, 1, N).round(2),
        "rain": lambda: (rng.exponential(8, N) * (rng.random(N) < 0.2)).round(1),
        "count": lambda: rng.negative_binomial(1, 0.2, N),
        "rare": lambda: (rng.random(N) < 0.03).astype(int),
    }
    columns = {f"{kind} {k}": draw() for kind, draw in kinds.items() for k in range(20)}
    found = suspects(pd.concat([ROWS, pd.DataFrame(columns)], axis=1))
    assert sum(repr(name) in "".join(found) for name in columns) <= 2


def test_numbers_that_are_named_as_codes_lead_to_text_and_others_do_not(suspects):
    found = suspects(sites("site_code"), "harvest", time="year")
    assert "add 'site_code' to TEXT" in found["'site_code' may hold codes, not amounts"]
    assert suspects(sites("site_code"), "harvest", time="year", text="site_code") == {}
    assert suspects(sites("age_months"), "harvest", time="year") == {}


def test_a_far_out_date_is_written_as_a_date(suspects):
    sown = pd.Timestamp("2021-03-01") + pd.to_timedelta(ROWS.index * 7 % 90, "D")
    table = ROWS.assign(sown=sown.where(ROWS.index != 9, pd.Timestamp("2001-04-02")))
    text = suspects(table)["Far-out values in 'sown'"]
    assert "is 2001-04-02. Its other values run from 2021-03-01 to 2021-05-29" in text


def test_a_column_with_ties_can_follow_the_order_of_the_rows(suspects):
    assert list(suspects(ROWS.assign(days=ROWS.index // 3))) == [
        "'days' follows the order of the rows"
    ]
    [text] = suspects(ROWS.assign(days=-(ROWS.index // 2 % 100))).values()
    assert "almost always falls" in text


def test_categories_or_flags_that_together_give_the_class_are_named(suspects):
    wet, sunny, symptom = noise(N, 1) > 0, noise(N, 2) > 0, noise(N, 3).rank(method="first") % 6
    table = ROWS.assign(water=np.where(wet, "wet", "dry"), sunny=sunny, soil=SOIL)
    assert list(suspects(table.assign(t=wet ^ sunny), "t")) == [
        "'water', 'sunny' together give the class"
    ]
    flags = {f"seen_{letter}": 1 * (symptom == k) for k, letter in enumerate("uvwxyz")}
    [lead] = suspects(ROWS.assign(**flags, t=symptom // 2), "t", target_kind="classes")
    assert all(name in lead for name in flags)
    assert suspects(table.assign(t=wet ^ sunny ^ (noise(N, 4) > 1.3)), "t") == {}


def test_a_perfect_score_is_a_suspect_in_itself(tmp_path):
    for blur, found in ((0.01, 1), (0.5, 0)):
        table = ROWS[["field", "yield"]].assign(mine=ROWS["yield"] + blur * noise(N))
        assert (
            len(perfect_score(result_for(task_from(tmp_path, table, my_predictions="mine"))))
            == found
        )


def test_a_dose_and_a_measure_of_each_group_are_amounts(suspects):
    dose = 40 * (ROWS.index % 6)
    response = ROWS["yield"] + 12 * dose / (dose + 30) - (dose / 100) ** 2
    table = ROWS.assign(dose=dose, altitude=100 + 37 * (ROWS.field * 5 % 12), t=response.round(2))
    assert suspects(table.drop(columns="yield"), "t") == {}


def test_a_band_near_the_target_is_one_note_and_hides_no_leak(suspects):
    bands = {f"nm{k}": ROWS["yield"] * k + noise(N) for k in range(1100, 1200, 5)}
    bands |= {"nm1150": noise(N), "sold": ROWS["yield"] * 2}
    table = pd.concat([pd.DataFrame(bands), ROWS], axis=1)
    assert [lead for lead in suspects(table) if "nearly" in lead] == [
        "19 columns, from 'nm1100' to 'nm1195', are nearly the target",
        "'sold' is nearly the target",
    ]


def test_with_several_classes_only_a_column_that_tells_them_all_is_near(suspects):
    table = ROWS.assign(
        soil=SOIL,
        sheet=SOIL.map({"sand": 7, "loam": 2, "silt": 9, "clay": 4}),
        name=SOIL + "y",
        sandy=(SOIL == "sand") + noise(N) / 100,
    ).sort_index(axis=1)
    near = {lead.split("'")[1] for lead in suspects(table, "soil") if "nearly" in lead}
    assert near == {"clay", "sheet", "name"}


def test_a_rare_class_is_not_a_far_out_amount(suspects):
    cover = np.where(ROWS.index % 20 == 0, 999, np.random.default_rng(0).integers(1, 7, N))
    assert suspects(ROWS.assign(cover=cover), "cover", target_kind="classes") == {}


def test_rows_that_recur_by_chance_are_not_copies(suspects):
    table = pd.DataFrame({"field": ROWS.field, "soil": SOIL, "sick": noise(N) > 0})
    assert suspects(table, "sick") == {}
    assert suspects(table.assign(soil=0.5), "sick", my_predictions="soil") == {}


@pytest.mark.parametrize(
    "target, mine, leads",
    [
        ("yield", ROWS["yield"] + noise(N) / 10, []),
        ("yield", ROWS["yield"], ["'mine' equals the target in every row"]),
        ("yield", planted("yield", -999)["yield"], ["-999 in 'mine' may mean 'not known'"]),
        ("yield", planted("yield", 900)["yield"], ["Far-out values in 'mine'"]),
        ("sick", noise(N).rank(pct=True), []),
        ("sick", 1 - noise(N).rank(pct=True), ["'mine' points the wrong way"]),
        ("crop", np.resize(["rye", "oats", "peas"], N), ["'mine' equals the target in every row"]),
    ],
)
def test_a_students_predictions_are_checked_too(suspects, target, mine, leads):
    table = ROWS.assign(sick=noise(N) > 0, crop=np.resize(["rye", "oats", "peas"], N), mine=mine)
    assert list(suspects(table, target, my_predictions="MINE")) == leads


def test_copies_count_only_from_one_row_in_a_hundred(suspects):
    assert suspects(ROWS.iloc[[*range(N), 3]]) == {}
    assert list(suspects(ROWS.iloc[[*range(N), 3, 4, 5]])) == ["3 duplicated rows"]


def test_a_category_predicts_each_row_from_the_others():
    category, y = np.array([0, 0, 0, 1, 1, 2]), np.array([1.0, 2, 6, 8, 9, 4])
    predicted = [4, 3.5, 1.5, 9, 8, y.mean()]
    share = _explained(category, sparse.csr_array(y[:, None]))
    assert share == pytest.approx(r2_score(y, predicted))
