"""Our style reaches our figures, and no others."""

import io
import subprocess
import sys
import threading

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from helpers import colours, controls, explore, explorer, panels, show
from helpers.figures import png
from helpers.style import drawing
from tests import course
from tests.inspection import ask


def test_importing_changes_no_setting():
    script = (
        "import matplotlib; before = matplotlib.rcParams.copy()\n"
        "from helpers import *; assert dict.items(matplotlib.rcParams) == dict.items(before)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=course.ROOT)


def test_two_figures_made_side_by_side_keep_their_own_styles():
    figure, ours = panels()
    theirs = Figure().subplots()
    for ax in (ours, theirs):
        ax.set(yscale="log", title="Title")
        ax.plot([1, 100])
    show(figure, "ours")
    assert (ours.lines[0].get_linewidth(), theirs.lines[0].get_linewidth()) == (2.2, 1.5)
    assert (ours.get_title("left"), theirs.get_title("center")) == ("Title", "Title")
    assert [ax.get_xticklabels()[-1].get_size() for ax in (ours, theirs)] == [11, 10]
    assert all(ax.get_yticklabels()[0].get_parse_math() for ax in (ours, theirs))


def test_a_slider_frame_is_drawn_in_our_style():
    figure, seen, cutoff = panels()[0], [], controls.cutoff()

    def draw(cutoff):
        seen.append(matplotlib.rcParams["text.color"])
        return "From $5^ to $6^ is text, not a formula"

    explore(figure, draw, alt="style", cutoff=cutoff)
    assert "png" in ask(explorer.live["", "style"], {"cutoff": 0.6})
    assert seen == [colours.INK] * 2 and matplotlib.rcParams["text.color"] == "black"


def test_show_waits_while_a_slider_draws():
    showing = threading.Thread(target=show, args=(panels()[0], "waits"))
    with drawing():
        showing.start()
        showing.join(0.5)
        assert showing.is_alive()
    showing.join()


def test_our_png_holds_the_canvas_pixel_for_pixel():
    figure, ax = panels(height=1.31, width=2.07)
    ax.imshow(np.random.default_rng(0).random((30, 30, 3)))
    figure.canvas.draw()
    Image.open(io.BytesIO(png(figure))).verify()
    assert np.array_equal(Image.open(io.BytesIO(png(figure))), figure.canvas.buffer_rgba())
