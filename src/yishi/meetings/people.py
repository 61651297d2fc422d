"""Who a meeting's words name."""

import re

_PLACEHOLDER = re.compile(
    r"(?:说话人|发言人|讲话人|发言者|参会人|未知\w*|(?:unknown|unidentified)(?: speaker)?|speaker|participant|guest)"
    r"(?:[ _-]*\d+|[ _-]+[a-z])?",
    re.IGNORECASE,
)


def is_placeholder(label: str) -> bool:
    """Whether this is what a transcriber calls a voice it cannot name."""
    return bool(_PLACEHOLDER.fullmatch(label.strip()))
