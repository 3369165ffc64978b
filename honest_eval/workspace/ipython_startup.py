"""Installed among IPython's start-up files. It acts only in a student's copy of the lessons."""

if __import__("os").path.isdir(".honest-eval"):  # and leaves no name among the student's own
    __import__("IPython").get_ipython().extension_manager.load_extension(
        "honest_eval.workspace.hints"
    )
