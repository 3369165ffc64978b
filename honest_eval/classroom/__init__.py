"""Homework, marking and the hub."""
