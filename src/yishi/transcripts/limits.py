"""How much one file may hold. Native JSON Lines may be larger: see `core.text`."""

from yishi.core.errors import InputError

MAX_BYTES = 128 * 2**20  # of a file, or of all that is read from a zip or a folder
MAX_MEMBERS = 100_000
MAX_DEPTH = 64  # of JSON and XML
MAX_COLUMNS = 100
MAX_ROWS = 2**20


def too_large(source: object) -> InputError:
    return InputError("files.too-large", source=source, limit=MAX_BYTES >> 20)


def too_deep(source: object) -> InputError:
    return InputError("files.too-deep", source=source, limit=MAX_DEPTH)
