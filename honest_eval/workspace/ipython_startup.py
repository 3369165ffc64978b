# Installed among IPython's start-up files. It acts only in a student's copy of the lessons,
# and leaves no name among the student's own.
if __import__("os").path.isdir(".honest-eval"):
    __import__("IPython").get_ipython().run_line_magic("load_ext", "honest_eval.workspace.hints")
