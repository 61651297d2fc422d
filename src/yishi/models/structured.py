import json
from typing import Any

_MOST_TRIES = 20


def json_in(text: str) -> dict[str, Any] | None:
    """The first JSON object in a reply: models wrap theirs in fences and courtesies."""
    decoder, at = json.JSONDecoder(strict=False), -1
    for _ in range(_MOST_TRIES):
        if (at := text.find("{", at + 1)) < 0:
            break
        try:
            found: dict[str, Any] = decoder.raw_decode(text, at)[0]
        except (ValueError, RecursionError):
            continue
        return found
    return None
