"""A run as it happens. Turns are written at once by parallel units, and shown one after another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from yishi.cli.terminal import Terminal, plain, printable
from yishi.core.words import say

if TYPE_CHECKING:
    from yishi.councils.driver import Progress


class Stream:
    """The turn that began first is shown as it is written; the others catch up when it ends."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._waiting: dict[str, Progress] = {}
        self._shown: str | None = None  # of the first waiting turn; None until its heading is out

    def __call__(self, progress: Progress) -> None:
        self._waiting[progress.path] = progress
        while self._waiting:
            front = next(iter(self._waiting.values()))
            self._catch_up(front)
            if front.anchor is None:
                return
            self._end(front)

    def finish(self) -> None:
        """After a failure, show what the failed turn's siblings said."""
        if self._shown:
            self._terminal.write("\n")
        self._shown = None
        for turn in [turn for turn in self._waiting.values() if turn.anchor is not None]:
            self._catch_up(turn)
            self._end(turn)

    def _catch_up(self, turn: Progress) -> None:
        text = printable(turn.text.replace("\r", "")).strip()
        if self._shown is None:
            if not text and turn.anchor is None:
                return
            self._heading(turn)
        elif not text.startswith(self._shown):
            self._terminal.line(f"\n{say('plan.again')}", style="dim")
            self._shown = ""
        self._terminal.write(text[len(self._shown or "") :])
        self._shown = text

    def _heading(self, turn: Progress) -> None:
        place = [say("plan.step", step=turn.step)]
        if turn.rounds:
            place.append(say("plan.closing") if turn.closing else say("plan.round", round=turn.round, of=turn.rounds))
        self._terminal.line(plain(f"@{turn.role}", "bold cyan"), plain(f"  {' · '.join(place)}", "dim"))

    def _end(self, turn: Progress) -> None:
        mark = f" {say('plan.mark-' + turn.mark)}" if turn.mark else ""
        self._terminal.line(f"\n[{turn.anchor}]{mark}\n", style="dim")
        del self._waiting[turn.path]
        self._shown = None
