"""A supervised exam: its questions, its papers, and its files for Moodle and Canvas."""
