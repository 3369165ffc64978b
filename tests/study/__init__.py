"""How often the intervals of lesson 13 hold the truth. docs/intervals.md has the results."""
