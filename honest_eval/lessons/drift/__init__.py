"""Lesson 11: drift."""

from helpers.quiz import Quiz
from honest_eval.lessons.drift.game import Game

__all__ = ["Game", "quiz"]

quiz = Quiz(__name__)
