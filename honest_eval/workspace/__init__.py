"""`honest-eval`: make a student's copy of the lessons, keep it up to date, and open it."""
