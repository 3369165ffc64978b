"""Lesson 13's things to try, on its example. tests/report has the rest."""


def honest_errors(see):
    return [see(fold=fold).numbers[-1] for fold in range(1, 8)]


TO_TRY = {
    "Worst fold": lambda see: see().numbers[-1] == max(honest_errors(see)),
    "Best fold": lambda see: see().numbers[-1] == min(honest_errors(see)),
}
