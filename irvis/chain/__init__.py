"""`irvis reproduce`: run the notebooks in order and gather what they make."""

import sys

# nbformat imports jsonschema, which would spend a second in every process on this optional grammar
# of web addresses. No notebook's schema uses it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
