"""Packs an instructor's course.toml into the wheel. pyproject.toml can name no optional file."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackCourseFile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if (file := Path(self.root, "course.toml")).exists():
            build_data["force_include"][str(file)] = "honest_eval_course/course.toml"
