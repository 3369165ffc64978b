"""Lesson 13: from your own table to an honest report."""

from helpers.questions import Option, Question

which_split = Question(
    "A cooperative has eight seasons of yields from its forty fields. Every spring it wants a "
    "forecast for those same forty fields. Which setting measures that?",
    [
        Option(
            '`GROUP = "field"`',
            "Rows from one field are alike, so this feels like the careful choice. But the model "
            "will know these fields in use. What it will not know is the season, and this split "
            "lets it learn the test season's weather from the other fields.",
            id="a",
        ),
        Option(
            '`TIME = "season"`',
            "What is new in use is the season, and only earlier ones will be there to learn "
            "from. The field may stay as a feature, because the same fields come back.",
            right=True,
            id="b",
        ),
        Option(
            '`GROUP = ["field", "season"]`',
            "It seems to stop both leaks, but it stops neither. Each pair is one "
            "group, so the test field's other seasons and the test season's other fields all "
            "stay in training.",
            id="c",
        ),
        Option(
            "Whichever gives the largest error, to be safe.",
            "It is good to be careful. But an error that is too large also answers the wrong "
            "question, and someone may throw away a useful model. The use picks the split.",
            id="d",
        ),
    ],
    id="your_own_data.which_split",
)

no_skill = Question(
    "Suppose your forest is far ahead of the baseline under the random split, and no better than "
    "it under the honest one. What do you hand in?",
    [
        Option(
            "The best honest score after trying other seeds, columns and groups.",
            "Each try is honest on its own. But picking the best makes the test rows part of "
            "the training, and the score is too good again. If you try several, report them all.",
            id="a",
        ),
        Option(
            "The mean of the two errors, since the truth lies between them.",
            "A compromise sounds fair, but these are not two readings of one quantity. They "
            "answer different questions, and their mean answers neither.",
            id="b",
        ),
        Option(
            "The honest error, and that no skill was shown for this use.",
            "That is a result, and it saves someone from relying on the model. Add the random "
            "number with its own question: it says how well the model fills in between known rows.",
            right=True,
            id="c",
        ),
    ],
    id="your_own_data.no_skill",
)
