"""Lesson 13's checks, findings and report."""

from helpers.assignment.checks import prepare
from helpers.assignment.findings import judge
from helpers.assignment.outlook import outlook
from helpers.assignment.plan import Fits, Plan, usable
from helpers.assignment.report import unanswered, write_report
from helpers.assignment.result import Result
from helpers.assignment.settings import current
from helpers.assignment.suspects import find_suspects
from helpers.assignment.words import statements

__all__ = [
    "Fits",
    "Plan",
    "Result",
    "current",
    "find_suspects",
    "judge",
    "outlook",
    "prepare",
    "statements",
    "unanswered",
    "usable",
    "write_report",
]
