"""Things to try, and sliders between them, on a page and a slide made from a small notebook."""

import io
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image

pytest.importorskip("sphinx_revealjs", reason="the site needs the teach extra")

from honest_eval.publishing.site import assets, folder, markup, recording, slides  # noqa: E402
from tests.site.parts import settled  # noqa: E402

pytestmark = pytest.mark.slow

# The picture's colour and the headline both spell the position.
EXPLORER = """from helpers import controls, explore, panels
figure, ax = panels(height=1.2, width=1)
ax.set_axis_off()
def draw(red, green, blue):
    ax.axvspan(0, 1, color=(red / 255, green / 255, blue / 255))
    return f"{red} {green} {blue}"
steps = [
    controls.preset("Warm", "Is it <b>red</b>?", red=77),
    controls.preset("Cold", "Is it blue?", green=3, blue=33),
]
explore(
    figure, draw, alt="A colour.", to_try=steps,
    red=controls.slider("Red", 50, 0, 100),
    green=controls.slider("Green", 5, 0, 15),
    blue=controls.slider("Blue", 10, 0, 50),
)"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("steps") / "some course" / "site"
    cells = [
        new_code_cell(EXPLORER, metadata={"tags": ["print:2"]}),
        new_markdown_cell("The end"),
    ]
    for cell in cells:
        cell.metadata["slideshow"] = {"slide_type": "slide"}
    path = tmp_path_factory.mktemp("source") / "lecture.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    recording.record(site, path, lambda: None)
    run = recording.earlier(site, path)
    files = {f"_static/{name}": content for name, content in assets.files().items()}
    files |= {f"slides/{name}": page for name, page in slides.files(run, []).items()}
    files["page.html"] = (
        '<!DOCTYPE html><meta charset="utf-8"><link rel="stylesheet" href="_static/parts.css">'
        f"{markup.outputs(run.cells[0], 'pictures/lecture', slide=False)}"
        '<script src="_static/parts.js"></script>'
    )
    for name, content in files.items():
        folder.write(site / name, content)
    return site


def shown(explorer, site):
    """Return the position, having checked that readouts, headline and picture all give it."""
    file = site / settled(explorer).removeprefix("../")
    picture = Image.open(io.BytesIO(file.read_bytes()))
    colour = picture.getpixel((picture.width // 2, picture.height // 2))[:3]
    readouts = tuple(map(int, explorer.locator(".he-control b").all_text_contents()))
    headline = tuple(map(int, explorer.locator(".he-headline").first.text_content().split()))
    assert readouts == headline == colour
    return readouts


@pytest.mark.parametrize("name", ["page.html", "slides/index.html"])
def test_a_button_sets_every_control_and_asks_its_question(visit, site, expect, name):
    explorer = visit(name).locator(".he-explorer")
    asked = explorer.locator(".he-asks > :visible")
    explorer.get_by_role("button", name="Cold").click()
    assert shown(explorer, site) == (50, 3, 33)
    explorer.get_by_role("button", name="Warm").press("Enter")
    assert shown(explorer, site) == (77, 5, 10)
    explorer.get_by_role("slider").first.press("ArrowRight")
    assert shown(explorer, site) == (80, 5, 10)
    expect(asked).to_have_text("Is it <b>red</b>?")
    explorer.get_by_role("button", name="Reset").click()
    assert shown(explorer, site) == (50, 5, 10)
    assert explorer.get_by_text("Is it blue?").filter(visible=True).count() == 0


def test_wherever_the_sliders_go_the_readouts_say_what_the_picture_shows(visit, site):
    explorer, chance = visit("page.html").locator(".he-explorer"), random.Random(0)
    sliders = explorer.get_by_role("slider").all()
    for _ in range(12):
        k = chance.randrange(3)
        sliders[k].click(position={"x": chance.uniform(1, 200), "y": 10})
        before = shown(explorer, site)
        sliders[k].press("ArrowLeft" if before[k] else "ArrowRight")
        after = shown(explorer, site)
        assert [j for j in range(3) if after[j] != before[j]] == [k]
        assert (after[k] < before[k]) == bool(before[k])


def test_without_a_script_and_on_paper_the_steps_are_a_list(visit, expect):
    plain, paper = visit("page.html", java_script_enabled=False), visit("page.html")
    paper.emulate_media(media="print")
    for page in (plain, paper):
        step = page.locator("li:visible").last
        expect(step).to_have_text("Cold (Red: 50, Green: 3, Blue: 33). Is it blue?")


def test_a_digit_chooses_a_step_and_the_clicker_still_turns_the_slide(visit, site):
    page = visit("slides/index.html")
    page.wait_for_function("Reveal.isReady()")
    explorer = page.locator(".he-explorer")
    for key, position in [("2", (50, 3, 33)), ("3", (50, 3, 33)), ("0", (50, 5, 10))]:
        page.keyboard.press(key)
        assert shown(explorer, site) == position
    explorer.get_by_role("button", name="Warm").click()
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.isLastSlide()")
    page.keyboard.press("Home")  # as after a rehearsal
    assert shown(explorer, site) == (50, 5, 10)


def test_paper_shows_the_step_that_the_tag_names(visit, site, expect):
    still = visit("slides/handout.html").locator(".he-still")
    expect(still).to_contain_text("Red 50 Green 3 Blue 33 50 3 33")
    picture = Image.open(site / "slides" / still.locator("img").get_attribute("src"))
    assert picture.getpixel((picture.width // 2, picture.height // 2))[:3] == (50, 3, 33)
