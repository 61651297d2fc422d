"""Chat files into the ledger, and single messages judged without it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import TypedDict

from yishi.core.actors import name_key
from yishi.core.clock import in_zone
from yishi.core.message import Message
from yishi.core.words import say
from yishi.ledger import inbox
from yishi.ledger.book import Book
from yishi.ledger.directory import FILE, Chat
from yishi.ledger.views import NoticeView, TaskView, task_views
from yishi.reading.classify import Classification, classify
from yishi.reading.intake import Intake
from yishi.reading.meaning import Utterance
from yishi.transcripts.files import read_source
from yishi.transcripts.jsonl import MAX_LABEL, Line
from yishi.transcripts.source import Hints
from yishi.workspace.home import Home
from yishi.workspace.printing import take_notices
from yishi.workspace.readers import open_reader


class TrackView(TypedDict):
    messages: int
    unread: int
    tasks: list[TaskView]
    notices: list[NoticeView]
    warnings: list[str]


def track(
    home: Home, files: Sequence[Path], approvers: Sequence[str], progress: Callable[[int, int], object] | None
) -> TrackView:
    # Every file is parsed before anything is stored, so that a bad one leaves the ledger as it was.
    incoming = [chat for path in files for chat in read_source(path, Hints(home.zone)).chats.items()]
    with open_reader(home) as reader:
        ledger = home.ledger
        with ledger.write() as book:
            chats = list(dict.fromkeys(_store(book, name, messages, approvers) for name, messages in incoming))
            warnings = _unmatched(book, chats, approvers)
            total, done = sum(inbox.count_unread(book, chat) for chat in chats), count(1)
        failure = None
        for chat in chats:
            intake = Intake(ledger, chat, reader)
            intake.read_all(lambda: progress(next(done), total) if progress else None)
            failure = intake.failure or failure
    notices = take_notices(ledger)
    with ledger.read() as book:
        if unread := sum(inbox.count_unread(book, chat) for chat in chats) if failure else 0:
            warnings.append(say("ledger.left-unread", count=unread, cause=failure))
        messages = sum(len(messages) for _, messages in incoming)
        return TrackView(messages=messages, unread=unread, tasks=task_views(book), notices=notices, warnings=warnings)


def classify_lines(home: Home, lines: Iterable[Line]) -> list[Classification]:
    utterances = [_utterance(home, line) for line in lines]
    with open_reader(home) as reader:
        return [classify(reader, utterance) for utterance in utterances]


def _store(book: Book, name: str, messages: Sequence[Message], approvers: Sequence[str]) -> Chat:
    chat = book.directory.open_chat(FILE, name, name)
    inbox.store_file(book, chat, messages)
    if approvers:
        book.directory.set_approvers(chat, [book.directory.named(name.lstrip("@＠")) for name in approvers])
    return chat


def _unmatched(book: Book, chats: Sequence[Chat], approvers: Sequence[str]) -> list[str]:
    """A mistyped approver would silently leave everything unapproved."""
    spoke = {name_key(sender.name) for chat in chats for sender in inbox.senders(book, chat)}
    missing = [name for name in approvers if name_key(name.lstrip("@＠")) not in spoke]
    return [say("ledger.unmatched-approver", name=name) for name in missing]


def _utterance(home: Home, line: Line) -> Utterance:
    context = line.values.get("context") or []
    if not isinstance(context, list) or not all(isinstance(entry, dict) for entry in context):
        raise line.error("input.field-not-messages", field="context")
    earlier = [Line(line.source, line.number, entry) for entry in context]
    sender, *others = [(said.optional("sender", MAX_LABEL) or "").strip() for said in (line, *earlier)]
    return Utterance(
        text=line.text(),
        sender=sender,
        day=in_zone(line.time() if line.values.get("time") else home.clock(), home.zone).date(),
        replied=earlier[-1].text() if earlier else None,
        replied_sender=others[-1] if others else "",
        names=tuple(dict.fromkeys(name for name in (sender, *others) if name)),
    )
