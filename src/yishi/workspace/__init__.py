"""The one place where the parts are wired together, which is the Python API."""

from yishi.workspace.api import Workspace

__all__ = ["Workspace"]
