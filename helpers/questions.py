"""Multiple-choice questions, with feedback for every option."""

from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase

import ipywidgets as widgets
from IPython.display import Markdown, display

from helpers.controls import show_controls
from helpers.notes import note


@dataclass(frozen=True)
class Option:
    text: str
    feedback: str  # why it tempts, and why it is wrong or right
    right: bool = False
    id: str = ""  # stays with the option when it is reworded or moved


@dataclass(frozen=True, repr=False)  # a repr would give the answer away
class Question:
    text: str
    options: list[Option]
    prediction: bool = False
    id: str = ""  # under which the answer is remembered; never changed or reused

    def ask(self) -> None:
        """Show the question as text, which needs no kernel, and a button for each option."""
        lettered = list(zip(ascii_uppercase, self.options, strict=False))
        lead = "Predict" if self.prediction else "Question"
        listed = "\n\n".join(f"**{letter}.** {option.text}" for letter, option in lettered)
        display(Markdown(f"**{lead}.** {self.text}\n\n{listed}"))

        feedback = widgets.HTML()
        buttons = []
        for letter, option in lettered:
            button = widgets.Button(description=letter, layout={"width": "64px"})
            button.on_click(partial(_respond, feedback, option))
            buttons.append(button)
        show_controls(widgets.VBox([widgets.HBox(buttons), feedback]))


def _respond(feedback: widgets.HTML, option: Option, button: widgets.Button) -> None:
    state, verdict = ("right", "Right.") if option.right else ("wrong", "Not quite.")
    feedback.value = note(state, f"{button.description}: {verdict}", option.feedback)
