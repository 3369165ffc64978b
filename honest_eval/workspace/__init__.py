"""`honest-eval`: make a student's copy of the lessons, keep it up to date, and open it."""

import sys

# jsonschema can do without this parser of web addresses, which is half of a server's start.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
