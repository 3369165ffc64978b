"""What the explorers are measured against."""

import nbformat

FLOOR = """
import ipywidgets as widgets

slider, label = widgets.FloatSlider(0.5, max=1, step=0.01), widgets.Label("0.5")
label.add_class("floor")
slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
widgets.VBox([slider, label])
"""

# Lesson 07's cutoff explorer written the usual way: the same plots, panels and size in pixels.
BASELINE = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from helpers import Farm
from helpers.simulations.farm import READINGS

train, fresh = Farm().plots(2_000, "train"), Farm().plots(20_000, "fresh")
model = LogisticRegression().fit(train[READINGS], train.diseased)
y, p = fresh.diseased, model.predict_proba(fresh[READINGS])[:, 1]


@interact(cutoff=(0.0, 1.0, 0.01))
def draw(cutoff=0.5):
    alarm = p >= cutoff
    matrix = metrics.confusion_matrix(y, alarm)
    precision, recall = metrics.precision_score(y, alarm), metrics.recall_score(y, alarm)
    figure, axes = plt.subplot_mosaic(
        [[0, 0, 0], [1, 2, 3]], figsize=(9.2, 5.4), dpi=120, layout="constrained"
    )
    axes[0].hist([p[y == 0], p[y == 1]], bins=25, histtype="stepfilled", density=True)
    axes[0].axvline(cutoff)
    axes[0].set(xlabel="Predicted probability", ylabel="Density")
    metrics.ConfusionMatrixDisplay(matrix).plot(ax=axes[1], colorbar=False)
    axes[2].plot(*metrics.roc_curve(y, p)[:2])
    axes[2].plot(matrix[0, 1] / matrix[0].sum(), recall, "o")
    axes[2].set(xlabel="False-alarm rate", ylabel="Recall")
    axes[3].plot(*metrics.precision_recall_curve(y, p)[1::-1])
    axes[3].plot(recall, precision, "o")
    axes[3].set(xlabel="Recall", ylabel="Precision")
    figure.suptitle(f"Precision {precision:.0%}, recall {recall:.0%}")
    plt.show()
"""


def write(folder):
    """Lesson 07, followed by its explorer on ten times the rows, the floor and the baseline.

    One page holds all four, so that they bear the same cost of JupyterLab's own drawing.
    """
    notebook = nbformat.read(folder / "07_rare_classes.ipynb", as_version=4)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    signature = next(i for i, source in enumerate(code) if "explore(" in source)
    larger = "\n".join(["N_FRESH *= 10", *code[signature - 1 : signature + 1]])
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in (larger, FLOOR, BASELINE)]
    nbformat.write(notebook, folder / "side_by_side.ipynb")
