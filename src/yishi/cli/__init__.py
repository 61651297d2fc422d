"""The `yishi` command: thin, with no rules of its own."""

from yishi.cli.app import main

__all__ = ["main"]
