"""The closing explorer draws each bill in its own row, to scale, and says what it draws."""

import numpy as np
import pytest

from helpers import bills
from tests import course

BILL = course.definitions("10_threshold")["bill"]
FRESH, TESTED = np.array([1, 1, 0, 0, 0]), np.array([1, 0])
WAYS = (
    {"claimed": (TESTED, [0.9, 0.1]), "delivered": (FRESH, [0.1, 0.1, 0.9, 0.1, 0.1])},
    {"claimed": (TESTED, [0.3, 0.3]), "delivered": (FRESH, np.array([1, 1, 1, 0, 0], bool))},
)


def test_each_bill_is_that_of_its_own_rows_and_a_plot_at_the_cutoff_is_sprayed():
    assert bills.priced(WAYS, BILL, 0.3, 4)._asdict() == {
        "never_spray": 1600,
        "mistake_claimed": 0,
        "mistake_delivered": 1800,
        "repair_claimed": 500,
        "repair_delivered": 200,
        "always_spray": 600,
    }


@pytest.mark.parametrize("cutoff", [0, 1])
def test_the_cutoff_does_not_move_decisions_already_made(cutoff):
    assert bills.priced(WAYS, BILL, cutoff, 4).repair_delivered == 200


def test_both_must_be_delivered_on_the_same_plots():
    with pytest.raises(ValueError, match="same fresh plots"):
        bills.priced([WAYS[0] | {"delivered": WAYS[0]["claimed"]}, WAYS[1]], BILL)


def drawn(ways):
    """Each bar from the top: its label, its number and its length."""
    chart = bills.chart_for(ways, "one", "two")
    ax, fixed = chart.ax, len(chart.ax.texts)
    chart.draw([bill for bill in bills.priced(ways, BILL, 0.3, 4) if bill is not None])
    labels = {text.xy[1]: text.get_text() for text in ax.texts[:fixed:2]}
    labels |= {tick.get_position()[1]: tick.get_text() for tick in ax.get_yticklabels()}
    return [
        (labels[text.get_position()[1]], text.get_text(), round(bar.get_xy()[:, 0].max()))
        for text, bar in zip(ax.texts[fixed:], ax.patches, strict=True)
    ]


def test_bars_and_numbers_stand_beside_their_labels():
    assert drawn(WAYS) == [
        ("Never spray", "1,600", 250),
        ("claimed", "0", 0),
        ("delivered", "1,800", 250),
        ("claimed", "500", 83),
        ("delivered", "200", 33),
        ("Always spray", "600", 100),
    ]


def test_a_way_without_a_claim_has_one_bar_and_is_set_against_no_model():
    ways = [{"delivered": way["delivered"]} for way in WAYS]
    assert drawn(ways)[1:3] == [("delivered", "1,800", 250), ("delivered", "200", 33)]
    first = bills.headline(bills.priced(ways, BILL, 0.3, 4)).partition("\n")[0]
    assert first == "On fresh plots, the mistake costs 1,200 more than “always spray”"


def test_the_headline_compares_with_the_cheaper_policy_without_a_model():
    assert bills.headline(bills.priced(WAYS, BILL, 0.3, 4)) == (
        "On fresh plots, the mistake costs 1,800 more than it claimed\n"
        "The repair costs 1,600 less than the mistake, and 400 less than “always spray”"
    )
    assert bills.headline(bills.priced(WAYS, BILL, 0.3, 0.5)).endswith("same as “never spray”")
