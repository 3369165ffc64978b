"""How the classroom's commands stop."""


class Refusal(Exception):
    """Something that only the user can mend. The message says what, and how."""
