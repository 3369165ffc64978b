"""Questions, hints, checkers and solutions: a module per lesson. Spoilers ahead."""
