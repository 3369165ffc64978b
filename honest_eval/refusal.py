"""How `honest-teach` stops."""


class Refusal(Exception):
    """Something that only the user can mend. The message says what, and how."""
