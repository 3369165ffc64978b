"""Runs inside a lesson's kernel after Run All: sweeps its controls and pastes its solutions."""

import json
import re
import warnings
from importlib import import_module
from types import SimpleNamespace
from unittest.mock import patch

import ipywidgets as widgets
from matplotlib.text import Text

from helpers import explorer
from helpers.frames import HEADLINE
from helpers.player.positions import position
from honest_eval.publishing import bold


def positions(control):
    """Both ends and the middle of a slider, or every option of a choice."""
    if isinstance(control, widgets.SelectionSlider):
        values = [value for _, value in control.options]
        return [values[0], values[len(values) // 2], values[-1]]
    if isinstance(control, widgets.Dropdown):
        return list(control.options)
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    step = control.step or 1
    middle = control.min + step * round((control.max - control.min) / 2 / step)
    return [control.min, middle, control.max]


def corners(view):
    """All controls at an end at once, alike and alternating: where most failures hide."""
    ends = {name: positions(control) for name, control in view.controls.items()}
    for sides in [(0, 0), (-1, -1), (0, -1), (-1, 0)]:
        yield {name: ends[name][sides[i % 2]] for i, name in enumerate(ends)}


def sweep(view, thorough=True):
    """Unless `thorough`, only with all controls low and with all high."""
    problems, shown, frames = [], [], view.frames
    defaults = view.defaults
    first_picture, draw = view.player.opening["png"], frames.draw

    def draw_and_read(**values):
        headline = draw(**values)
        moving = [t for artist in frames.moving() for t in artist.findobj(Text)]
        shown[:] = [headline, *(text.get_text() for text in moving)]
        return headline

    def visit(settings):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            frame = ask(view, defaults | settings)
        found = [f"warned: {warning.message}" for warning in caught]
        if "error" in frame:
            found.append(f"raised {frame['error']}")
        found += [f"shows {t!r}" for t in shown if re.search(r"\b(nan|inf)\b", t, re.IGNORECASE)]
        text = frame.get("headline", "")
        headline = Text(text=text, figure=frames.figure, **HEADLINE)
        if headline.get_window_extent().width > 0.99 * frames.figure.bbox.width:
            found.append(f"clips its headline {text!r}")
        if text.count("\n") > 1:
            found.append("has a headline of more than two lines")
        problems.extend(f"{view.alt[:40]!r} at {settings} {problem}" for problem in found)
        return frame.get("png", first_picture)

    frames.draw = draw_and_read
    for name, control in view.controls.items() if thorough else []:
        if len({first_picture, *(visit({name: value}) for value in positions(control))}) < 2:
            problems.append(f"{view.alt[:40]!r}: {name} does not change the picture")
    for step in view.to_try if thorough else []:
        visit(step.values)
    for corner in list(corners(view))[: 4 if thorough else 2]:
        visit(corner)
    if visit(defaults) != first_picture:
        problems.append(f"{view.alt[:40]!r} draws another picture at its defaults after Run All")
    frames.draw = draw
    return problems


def ask(view, values):
    """Move the controls, and ask for their frame as the page does."""
    for name, value in values.items():
        view.controls[name].value = value
    place = json.loads(json.dumps([0, *map(position, view.controls.values())]))
    with patch.object(view.player, "send") as send:
        view.player._handle_custom_msg({"position": place}, [])
    return send.call_args.args[0]


def problems(thorough=True):
    views = [view for view in explorer.live.values() if not view.is_game]
    assert views
    return [problem for view in views for problem in sweep(view, thorough)]


def seen(view, values):
    """The headline of a frame, the numbers in it, and the moving parts and their texts."""
    draw, parts = view.frames.draw, []

    def draw_and_keep(**values):
        headline = draw(**values)
        parts.extend(view.frames.moving())
        return headline

    with patch.object(view.frames, "draw", draw_and_keep):
        headline = view.frame(values).headline
    numbers = [float(digits) for digits, _ in bold.numbers(headline)]
    texts = [text.get_text() for part in parts for text in part.findobj(Text)]
    return SimpleNamespace(headline=headline, numbers=numbers, parts=parts, texts=texts)


def things_to_try(topic):
    """Each step that does not show what its lesson's `TO_TRY` says, with what it shows."""
    checks = dict(getattr(import_module(f"tests.lessons.test_{topic}"), "TO_TRY", {}))
    problems = []
    for view in explorer.live.values():
        for step in view.to_try:

            def see(view=view, step=step, **moved):
                return seen(view, step.values | moved)

            if not checks.pop(step.label, lambda see: False)(see):
                problems.append(f"{step.label}: {see().headline} {see().texts}")
    return problems + [f"{label}: no such step" for label in checks]


def pasted_solutions(namespace):
    """How each solution fares when a student pastes it into the lesson."""
    verdicts = {}
    for name, exercise in namespace["quiz"].exercises().items():
        scope = dict(namespace)
        exec(exercise.source, scope)
        verdicts[name] = exercise.judge(scope[exercise.answer.__name__])
    return verdicts
