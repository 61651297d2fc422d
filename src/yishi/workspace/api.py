"""`Workspace`. Each method is a command of the CLI, and returns what that command prints with `--json`.

Modules that only some operations need are imported inside them, so that showing the board stays quick.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypedDict

from yishi.core.actors import Kind, name_key
from yishi.core.clock import Clock, in_zone, parse_time, utc_now
from yishi.core.errors import InputError
from yishi.core.settings import default_home
from yishi.core.text import storable, write_whole
from yishi.core.words import listed, user_language
from yishi.ledger import inbox, views
from yishi.ledger.directory import FILE
from yishi.ledger.patrol import patrol
from yishi.ledger.request import Action
from yishi.workspace.home import Home
from yishi.workspace.printing import Printer

if TYPE_CHECKING:
    from yishi.councils.driver import Watcher
    from yishi.councils.views import RunView
    from yishi.reading.classify import Classification
    from yishi.reading.evaluation import Evaluation
    from yishi.transcripts.jsonl import Line
    from yishi.transcripts.source import Hints
    from yishi.workspace.changes import ChangeView, Operator
    from yishi.workspace.health import CheckView
    from yishi.workspace.importing import TrackView
    from yishi.workspace.meetings import MinutesView

Pathish = str | PathLike[str]


class RoleView(TypedDict):
    name: str
    description: str
    aliases: list[str]
    tags: list[str]
    tools: list[str]
    model: str | None
    built_in: bool


class Workspace:
    """One workspace folder: `home`, else `YISHI_HOME`, else the user's data directory. It is made on first use.

    Bad input raises `InputError`. A change that the gates refuse is an ordinary result, with `accepted` false.
    Changes take `actor`, the person the caller speaks for; `note`, kept as the evidence; and `if_version`,
    which refuses the change unless the task is still at that version.
    """

    def __init__(self, home: Pathish | None = None, *, clock: Clock = utc_now) -> None:
        self.home = (Path(home) if home else default_home()).expanduser().absolute()
        self._home = Home(self.home, clock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._home.close()

    def init(self) -> dict[str, Any]:
        """Make the folders and a commented `yishi.toml`. Nothing that exists is touched."""
        return {"home": str(self.home), "created": self._home.furnish()}

    def doctor(self, *, call_model: bool = False) -> list[CheckView]:
        from yishi.workspace.health import examine

        return examine(self._home, call_model)

    # Reading.

    def track(
        self,
        files: Pathish | Iterable[Pathish],
        *,
        approvers: str | Iterable[str] = (),
        progress: Callable[[int, int], object] | None = None,
        format: str | None = None,
        kind: str | None = None,
        date_order: str | None = None,
        date: str | date | None = None,
    ) -> TrackView:
        """Read chat exports and transcripts. `approvers`, if given, become those chats' approvers.

        `progress` gets (read, total). The last four settle what a file's content leaves open.
        """
        from yishi.workspace.importing import track

        paths = [Path(file) for file in ([files] if isinstance(files, str | PathLike) else files)]
        return track(self._home, paths, self._hints(format, kind, date_order, date), _several(approvers), progress)

    def minutes(
        self,
        file: Pathish,
        *,
        extractive: bool = False,
        format: str | None = None,
        date_order: str | None = None,
        date: str | date | None = None,
    ) -> MinutesView:
        """Written by the chat model if there is one, unless `extractive`. Nothing is stored."""
        from yishi.transcripts.files import read_meeting
        from yishi.workspace.meetings import minutes

        meeting = read_meeting(Path(file), self._hints(format, None, date_order, date))
        return minutes(self._home, meeting, use_model=not extractive)

    def classify(self, messages: Iterable[Mapping[str, Any] | Line]) -> list[Classification]:
        """Judge the wording of each `{"text", "sender"?, "time"?, "context"?}`. Nothing is stored."""
        from yishi.transcripts.jsonl import given_lines
        from yishi.workspace.judging import classify_lines

        return classify_lines(self._home, given_lines(messages))

    def evaluate(self, file: Pathish) -> Evaluation:
        """Score the reader on JSON Lines like those `classify` takes, each with a `level` and perhaps a `due`."""
        from yishi.workspace.judging import evaluate_file

        return evaluate_file(self._home, Path(file))

    def reader_note(self) -> str | None:
        """Why messages are read by commands and rules alone, if they are."""
        return self._home.reader_note()

    # Looking.

    def tasks(self) -> list[views.TaskView]:
        with self._home.ledger.read() as book:
            return views.task_views(book)

    def task(self, task: str) -> views.TaskDetail:
        """One task, with its audit entries and what was said about it without changing it."""
        with self._home.ledger.read() as book:
            return views.task_detail(book, book.task(task))

    def chats(self) -> list[views.ChatView]:
        with self._home.ledger.read() as book:
            return views.chat_views(book)

    def audit(self, task: str | None = None) -> list[views.EntryView]:
        with self._home.ledger.read() as book:
            return views.entry_views(book, None if task is None else book.task(task))

    def verify(self) -> list[str]:
        """Check the hash chains, and that the log rebuilds the tasks. Returns the problems found."""
        with self._home.ledger.read() as book:
            return [str(problem) for problem in book.log.problems(book.tasks)]

    def export(self, format: str = "csv", to: Pathish | None = None) -> bytes:
        """The board as `csv`, `xlsx`, `md` or `json`; also written to the file `to`, if given."""
        from yishi.ledger.export import FORMATS

        if format not in FORMATS:
            raise InputError("input.bad-choice", value=format, choices=listed(FORMATS))
        content = FORMATS[format](self.tasks())
        if to is not None:
            write_whole(Path(to), content)
        return content

    # Changing.

    def add_task(
        self,
        title: str,
        *,
        owner: str | None = None,
        due: str | date | None = None,
        instructions: str | None = None,
        depends_on: str | Iterable[str] = (),
        chat: str | None = None,
        actor: str | None = None,
        note: str = "",
    ) -> ChangeView:
        from yishi.workspace.changes import Edits

        return self._operator(actor, note).add(Edits(title, instructions, owner, due), chat, _several(depends_on))

    def move(
        self, task: str, action: str, *, actor: str | None = None, note: str = "", if_version: int | None = None
    ) -> ChangeView:
        """decide, approve, reject, start, block, deliver, accept, drop, nottask, redo, report or ontrack."""
        return self._operator(actor, note, if_version).move(task, action)

    def edit(
        self,
        task: str,
        *,
        title: str | None = None,
        instructions: str | None = None,
        owner: str | None = None,
        due: str | date | None = None,
        actor: str | None = None,
        note: str = "",
        if_version: int | None = None,
    ) -> ChangeView:
        """Change the terms that are given. "none" clears the owner or the due date."""
        from yishi.workspace.changes import Edits

        return self._operator(actor, note, if_version).edit(task, Edits(title, instructions, owner, due))

    def depend(
        self,
        task: str,
        on: str,
        *,
        chaser: str | None = None,
        actor: str | None = None,
        note: str = "",
        if_version: int | None = None,
    ) -> ChangeView:
        """`on` is another task, or an outside party whom `chaser` chases."""
        return self._operator(actor, note, if_version).depend(task, Action.DEPEND, on, chaser)

    def undepend(
        self, task: str, on: str, *, actor: str | None = None, note: str = "", if_version: int | None = None
    ) -> ChangeView:
        return self._operator(actor, note, if_version).depend(task, Action.UNDEPEND, on, None)

    def merge(
        self, task: str, into: str, *, actor: str | None = None, note: str = "", if_version: int | None = None
    ) -> ChangeView:
        return self._operator(actor, note, if_version).merge(task, into)

    def confirmations(self) -> list[views.ConfirmationView]:
        with self._home.ledger.read() as book:
            return views.confirmation_views(book)

    def confirm(self, confirmation: str, *, actor: str, yes: bool = True, note: str = "") -> ChangeView:
        return self._operator(actor, note).confirm(confirmation, yes)

    def erase(self, person: str) -> dict[str, int]:
        """Erase a person's messages and quotes for good. The entries stay, and the chains still verify."""
        ledger = self._home.ledger
        with ledger.write() as book:
            party = book.directory.find(FILE, Kind.PERSON, name_key(storable(person)))
            if party is None:
                raise InputError("input.unknown-person", name=person)
            erased = {"messages": inbox.erase_messages(book, party), "quotes": book.log.erase_quotes(party)}
        ledger.database.scrub()
        return erased

    def patrol(
        self, now: str | datetime | None = None, *, send: Callable[[views.NoticeView], object] | None = None
    ) -> list[views.NoticeView]:
        """Record and return the nudges that are due. If `send` raises, that nudge and the rest stay unsent."""
        moment = None if now is None else in_zone(parse_time(str(now)), self._home.zone)
        ledger, printer = self._home.ledger, Printer(send)
        patrol(replace(ledger, clock=lambda: moment) if moment else ledger, printer)
        return printer.sent

    # Councils.

    def roles(self) -> list[RoleView]:
        return [
            {
                "name": role.name,
                "description": role.description,
                "aliases": list(role.aliases),
                "tags": list(role.tags),
                "tools": list(role.tools),
                "model": role.model,
                "built_in": role.built_in_id is not None,
            }
            for role in self._home.roles(user_language()).all
        ]

    def plan(self, program: str, *, thread: str | None = None) -> dict[str, Any]:
        """What `run` would do, and every problem with the program. No model is called."""
        from yishi.workspace import councils

        return councils.plan(self._home, storable(program), thread).to_json()

    def run(
        self,
        program: str,
        *,
        thread: str | None = None,
        propose: bool = False,
        actor: str | None = None,
        watch: Watcher | None = None,
    ) -> RunView:
        """Run a council to its end. One that a model fails comes back `interrupted`, and can be resumed."""
        from yishi.workspace import councils

        return councils.start(self._home, storable(program), thread, self._operator(actor), propose, watch)

    def resume(self, run: str | None = None, *, watch: Watcher | None = None) -> RunView:
        from yishi.workspace import councils

        return councils.resume(self._home, run, watch)

    def stop(self, run: str | None = None) -> list[str]:
        from yishi.runs.registry import find_run, stop_runs

        with self._home.ledger.write() as book:
            return stop_runs(book.db, None if run is None else find_run(book.db, book.now, run))

    def _hints(self, format: str | None, kind: Any, date_order: Any, day: str | date | None) -> Hints:
        from yishi.transcripts.source import Hints

        for value, choices in ((kind, ("chat", "meeting")), (date_order, ("dmy", "mdy"))):
            if value not in (None, *choices):
                raise InputError("input.bad-choice", value=value, choices=listed(choices))
        return Hints(self._home.zone, format, kind, date_order, parse_time(str(day)).date() if day else None)

    def _operator(self, actor: str | None, note: str = "", if_version: int | None = None) -> Operator:
        from yishi.workspace.changes import Operator

        return Operator(self._home.ledger, actor, note, if_version)


def _several(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
