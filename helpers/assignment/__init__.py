"""Lesson 13: checking the settings, naming suspects, and writing findings and the report."""
