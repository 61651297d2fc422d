"""Bytes into text, and text made safe to store."""

import re
from pathlib import Path

from yishi.core.errors import InputError

MAX_FILE_BYTES = 512 * 2**20

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_BINARY = re.compile("[\x00-\x06]")
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]


def storable(text: str) -> str:
    """Databases refuse NUL and the half of an emoji that a truncating exporter leaves."""
    return _UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def decode(raw: bytes, source: str) -> str:
    try:
        text: str | None = raw.decode("utf-8")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        best = from_bytes(raw, cp_isolation=_ENCODINGS).best()
        text = str(best) if best else None
    if text is None or _BINARY.search(text):
        raise InputError("input.not-text", source=source)
    return text


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError("input.file-too-large", source=path, limit=MAX_FILE_BYTES >> 20)
        return decode(path.read_bytes(), str(path)).removeprefix("\ufeff")
    except FileNotFoundError:
        raise InputError("input.no-file", source=path) from None
    except OSError as error:
        raise InputError("input.unreadable", source=path, cause=error.strerror) from None


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a full disk leaves the old one as it was."""
    draft = path.parent / f".{path.name}.part"
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(content)
            return
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("input.unwritable", source=path, cause=error.strerror) from None
