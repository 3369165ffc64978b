"""Running a cell again changes its stored output only if a reader could tell."""

import base64
import io

import pytest
from matplotlib.figure import Figure
from nbformat import v4

from honest_eval.publishing import refresh, steadying
from honest_eval.publishing.folding import fold


def drawn(title="Error 0.63", heights=(1, 2), shift=0.0):
    figure, png = Figure(figsize=(6, 3), dpi=120), io.BytesIO()
    figure.add_axes((0.1 + shift, 0.1, 0.8, 0.8), ylim=(0, 3)).bar([0, 1], heights)
    figure.suptitle(title, size=10)
    figure.savefig(png)
    data = {"image/png": refresh._with_palette(base64.b64encode(png.getvalue()).decode())}
    about = {"image/png": {"width": 540, "alt": "Bars"}}
    return [v4.new_output("display_data", data, metadata=about)]


@pytest.mark.parametrize("wrap", [list, fold])
def test_pictures(wrap):
    def alike(grain, **changes):
        return steadying.alike(wrap(drawn()), wrap(drawn(**changes)), grain)

    assert not alike(steadying.FINE, title="Error 0.68")
    assert alike(steadying.COARSE, shift=0.003)
    assert not alike(steadying.COARSE, heights=(1, 2.3))


def test_a_timing_may_change_and_a_result_may_not():
    old, slower, other = (
        [v4.new_output("stream", text=text)] for text in ("0.8   7 ms", "0.8  21 ms", "0.9   7 ms")
    )
    assert steadying.alike(old, slower, steadying.FINE)
    assert not steadying.alike(old, other, steadying.FINE)
