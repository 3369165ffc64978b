"""Making a figure, and how it reaches the page."""

import io
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from helpers import colours
from helpers.style import CourseFigure, drawing

DPI = 120
PAGE_DPI = 90  # pictures are shown smaller than they are drawn, which keeps text sharp


@drawing()
def panels(
    columns: int = 1, rows: int = 1, *, height: float = 3.8, width: float = 10, **options: Any
) -> tuple[Figure, Any]:
    """Like `plt.subplots`, in the course's size; `options` go to `Figure.subplots`.

    The figure is opaque white, so it reads on a dark theme, and pyplot does not keep it.
    """
    figure = CourseFigure(figsize=(width, height), dpi=DPI, facecolor="white", layout="constrained")
    FigureCanvasAgg(figure)
    return figure, figure.subplots(rows, columns, **options)


def _pixels(figure: Figure) -> Image.Image:
    canvas: Any = figure.canvas
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def palette_for(figure: Figure) -> Image.Image:
    """256 colours for this picture and its later frames: its commonest, and tints of all ours."""
    ours = [to_rgb(colour) for name, colour in vars(colours).items() if name.isupper()]
    strengths = np.linspace(0.1, 1, 10)[:, None, None]
    tints = (255 * (1 - strengths * (1 - np.array(ours)))).round().astype(int).reshape(-1, 3)
    counted: Any = _pixels(figure).getcolors(1 << 24)
    candidates = [*tints.tolist(), *(colour for _, colour in sorted(counted, reverse=True)[:256])]
    # Pillow matches colours coarsely, and would paint the white page with a near-white one.
    chosen = [(255, 255, 255), *(colour for colour in candidates if min(colour) < 247)][:256]
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for colour in chosen for channel in colour])
    return palette


def png(figure: Figure, palette: Image.Image | None = None) -> bytes:
    """Encode what is on the canvas now. With a palette that is far quicker, and half the size."""
    image, encoded = _pixels(figure), io.BytesIO()
    if palette:
        image = image.quantize(palette=palette, dither=Image.Dither.NONE)
    image.save(encoded, "png", compress_level=1)
    return encoded.getvalue()


def picture(figure: Figure, image: bytes, alt: str) -> dict[str, Any]:
    """Arguments for `display`. The stated size holds the picture's place while it loads."""
    width, height = (round(inches * PAGE_DPI) for inches in figure.get_size_inches())
    return {
        "data": {"image/png": image, "text/plain": alt},
        "metadata": {"image/png": {"width": width, "height": height, "alt": alt}},
    }


@drawing()
def show(figure: Figure, alt: str) -> None:
    """Display a figure; `alt` describes it for a reader who cannot see it."""
    figure.canvas.draw()
    output = picture(figure, png(figure), alt)
    display(output["data"], metadata=output["metadata"], raw=True)
