"""The pretrained encoder's two files: where they are kept, and how they get there.

They live in the Hugging Face cache, so every workspace on a machine shares one copy.
"""

import errno
import hashlib
import os
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from yishi.core.errors import InputError, YishiError

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WEIGHTS, VOCABULARY = "model.safetensors", "sentencepiece.bpe.model"
# Size and SHA-256. The adapter fits these exact weights and no others, so a mirror is never simply trusted.
FILES = {
    VOCABULARY: (5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"),
    WEIGHTS: (470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
}
CONNECT_SECONDS = 5


def folder() -> Path:
    return _cache() / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots" / REVISION


def is_installed() -> bool:
    try:
        return all((folder() / name).stat().st_size == size for name, (size, _) in FILES.items())
    except OSError:
        return False


def is_intact() -> bool:
    return all(_is_intact(folder() / name) for name in FILES)


def fetch(announce: Callable[[], object] = lambda: None) -> None:
    """From the hub, or the mirror in `HF_ENDPOINT`. The library shows the progress bar, and resumes a cut download."""
    wanted = [name for name in FILES if not _is_intact(folder() / name)]
    if not wanted:
        return
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import huggingface_hub as hub

    endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or "https://huggingface.co"
    try:
        # The download itself would retry for minutes where the hub is blocked.
        first = hub.hf_hub_url(REPOSITORY, VOCABULARY, revision=REVISION, endpoint=endpoint)
        hub.get_hf_file_metadata(first, token=False, timeout=CONNECT_SECONDS, endpoint=endpoint)
        announce()
        for name in wanted:
            hub.hf_hub_download(
                REPOSITORY,
                name,
                revision=REVISION,
                cache_dir=_cache(),
                endpoint=endpoint,
                token=False,
                force_download=(folder() / name).exists(),
            )
            if not _is_intact(folder() / name):
                (folder() / name).resolve().unlink()
                raise YishiError("model.wrong-file", source=endpoint.rpartition("@")[2], name=name)
    except YishiError:
        raise
    except Exception as error:  # the HTTP library and the hub's each have their own
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise YishiError("model.unreachable", source=endpoint.rpartition("@")[2], cause=cause) from None


def pack(target: Path) -> None:
    if target.is_dir():
        raise InputError("input.unwritable", source=target, cause=os.strerror(errno.EISDIR))
    with _replacing(target) as out, zipfile.ZipFile(out, "w") as archive:
        for name in FILES:
            archive.write((folder() / name).resolve(), name)


def install(source: Path) -> None:
    """From what `pack` wrote, or a folder that holds the two files."""
    try:
        with ExitStack() as stack:
            root = source if source.is_dir() else zipfile.Path(stack.enter_context(zipfile.ZipFile(source)))
            for name, (size, _) in FILES.items():
                if _size(root / name) != size:
                    raise InputError("model.wrong-file", source=source, name=name)
            for name, (_, digest) in FILES.items():
                with (root / name).open("rb") as packed, _replacing(folder() / name, parents=True) as out:
                    shutil.copyfileobj(packed, out)
                    out.seek(0)
                    if _sha256(out) != digest:
                        raise InputError("model.wrong-file", source=source, name=name)
    except FileNotFoundError:
        raise InputError("input.no-file", source=source) from None
    except (zipfile.BadZipFile, OSError, RuntimeError):
        raise InputError("model.not-a-pack", source=source) from None


def _cache() -> Path:
    """As the hub's library finds it, which is too slow to import for this."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or user_cache / "huggingface")
    return Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()


def _size(file: Path | zipfile.Path) -> int | None:
    if not file.exists():
        return None
    return file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size


def _sha256(stream: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while block := stream.read(1 << 20):
        digest.update(block)
    return digest.hexdigest()


def _is_intact(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return _sha256(stream) == FILES[path.name][1]


@contextmanager
def _replacing(target: Path, *, parents: bool = False) -> Iterator[IO[bytes]]:
    """Too large to hold in memory, so it is written beside its place and moved there whole."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if parents:
            target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w+b") as out:
                yield out
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("input.unwritable", source=target, cause=error.strerror) from None
