import re

import numpy as np

from helpers.overview import PAGE
from honest_eval.workspace.updating import GLOSSARY
from tests import course


def bars(seen):
    """Never, the mistake's two, the repair's two, and always."""
    return [float(text.replace(",", "")) for text in seen.texts]


TO_TRY = {
    "Low cutoff": lambda see: see().numbers[1] > 10 * see().numbers[0],
    "High cutoff": lambda see: (
        see().numbers[0] > 10 * see().numbers[1]
        and all(sum(see(cutoff=k / 10).numbers) > 10 for k in range(11))
    ),
    "Poor sensors": lambda see: (
        np.sign(np.subtract(bars(see()), bars(see(noise=1))))[1:5].tolist() == [0, 1, 1, 1]
    ),
    "Cheap misses": lambda see: (b := bars(see()))[4] < b[0] < b[2] < b[5],
}

WRONG = {
    "warm_up": {
        "both are 1": lambda truth, predicted: np.mean(truth & predicted),
        "count": lambda truth, predicted: np.sum(truth == predicted),
        "share that is wrong": lambda truth, predicted: np.mean(truth != predicted),
        "Take their mean": lambda truth, predicted: truth == predicted,
        "percentage": lambda truth, predicted: 100 * np.mean(truth == predicted),
    }
}


def test_the_pages_that_it_names_are_those_in_a_students_copy():
    text = "\n".join(cell.source for cell in course.stored("00_start_here").cells)
    assert set(re.findall(r"`(\S+\.md)`", text)) == {PAGE, GLOSSARY}


def test_the_first_bills_show_a_false_claim_and_a_useful_repair():
    experiment = course.definitions("00_start_here")["mistake_and_repair"]
    for seed in range(5):
        bills = course.bills("00_start_here", experiment(seed))
        assert bills["mistake_claimed"] == 0
        assert bills["repair_delivered"] < bills["always_spray"] < bills["mistake_delivered"]
