"""Yishi: discuss, decide, authorize, do, accept.

The public Python surface is what `__all__` names. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from yishi.core.errors import InputError, YishiError
    from yishi.language.parser import parse
    from yishi.workspace import Workspace

__version__ = "0.1.0"
__all__ = ["InputError", "Workspace", "YishiError", "parse"]

_HOMES = {
    "InputError": "yishi.core.errors",
    "Workspace": "yishi.workspace",
    "YishiError": "yishi.core.errors",
    "parse": "yishi.language.parser",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that the parser alone does not load the database layer.
    if name not in _HOMES:
        raise AttributeError(f"module 'yishi' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
