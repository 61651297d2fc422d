"""Reads a chat's stored messages in order, and puts what they ask to the ledger."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from sqlalchemy import select

from yishi.core.actors import Actor, KnownBy, Party
from yishi.core.errors import InputError
from yishi.core.text import shorten
from yishi.core.words import say
from yishi.ledger import confirmations, inbox, outbox
from yishi.ledger.book import Book, Ledger
from yishi.ledger.directory import Chat
from yishi.ledger.inbox import Mark, Stored
from yishi.ledger.request import Action, Evidence, Level, Outcome, Request
from yishi.ledger.views import refusal_text
from yishi.ledger.writer import submit, would_pass
from yishi.reading import replies
from yishi.reading.commands import QUERIES, Command, command_request, parse_command
from yishi.reading.guards import guarded
from yishi.reading.intents import OPENING, Context, Intent, intents
from yishi.reading.linking import By, Link, TaskIndex
from yishi.reading.meaning import Act, Candidate, Reader, Reading, Unread, Utterance
from yishi.reading.rules import MAX_READ
from yishi.store.schema import audit, chats, tasks

_PAGE = 500
_GIVE_UP_AFTER = 3  # failures in a row, after which the reader is left alone until the next time

_INVITING = {
    **dict.fromkeys((Action.OPEN, Action.REDO, Action.DECIDE, Action.EDIT, Action.CLAIM), Action.APPROVE),
    Action.DELIVER: Action.ACCEPT,
}


@dataclass(frozen=True)
class _Heard:
    message: Stored
    replied: Stored | None


class Intake:
    """A reader may be slow, so it runs outside transactions; each message is then taken and applied in one."""

    def __init__(self, ledger: Ledger, chat: Chat, reader: Reader) -> None:
        self._ledger, self._chat, self._reader = ledger, chat, reader
        self._index = TaskIndex()
        self._indexed_until = 0
        self._names: tuple[str, ...] = ()
        self._chatter: list[int] = []  # read and found to mean nothing; marked in bulk
        self._failures = 0
        self.failure: str | None = None

    def read_all(self, advance: Callable[[], object]) -> None:
        for message in self._unread():
            self._read(message)
            advance()

    def _unread(self) -> Iterator[Stored]:
        last = None
        while True:
            with self._ledger.write() as book:
                self._settle(book)
                self._names = tuple(person.name for person in book.directory.people(self._chat))
                page = inbox.unread(book, self._chat, last, _PAGE)
            if not page:
                return
            yield from page
            last = page[-1]

    def _read(self, message: Stored) -> None:
        heard = _Heard(message, None)
        if message.reply_to:
            with self._ledger.read() as book:
                heard = _Heard(message, inbox.replied_to(book, self._chat, message))
        if command := parse_command(message.text):
            self._commit(message, lambda book: self._obey(book, heard, command))
            return
        replied = heard.replied
        if self.failure and replied and not replied.read and replied.id not in self._chatter:
            return  # it cannot be understood before the message it answers, which is still to be read
        link = self._index.link(message.text[:MAX_READ], replied.task if replied else None)
        reading = self._interpret(heard, link)
        if reading is None:
            return
        if reading.act is Act.NONE and reading.task is None:
            self._chatter.append(message.id)
        else:
            self._commit(message, lambda book: self._act(book, heard, reading, link))

    def _interpret(self, heard: _Heard, link: Link) -> Reading | None:
        if self._failures >= _GIVE_UP_AFTER:
            return None
        message, replied = heard.message, heard.replied
        utterance = Utterance(
            text=message.text,
            sender=message.sender.name,
            day=message.time.astimezone(self._ledger.zone).date(),
            replied=replied.text if replied else None,
            replied_sender=replied.sender.name if replied else "",
            about=tuple(Candidate(task.id, task.title, task.owner == message.sender) for task in link.tasks),
            names=self._names,
        )
        try:
            reading = guarded(self._reader.read(utterance), utterance)
        except Unread as failure:
            self._failures, self.failure = self._failures + 1, str(failure)
            return None
        self._failures = 0
        return reading

    def _commit(self, message: Stored, apply: Callable[[Book], Mark]) -> None:
        with self._ledger.write() as book:
            if inbox.take(book, [message.id]):
                self._settle(book)
                inbox.record(book, message, apply(book))
            self._settle(book)

    def _settle(self, book: Book) -> None:
        """Mark the chatter read, and catch up with every change to the chat's tasks, whoever made it."""
        if self._chatter:
            inbox.take(book, self._chatter)
            self._chatter = []
        length = book.db.execute(select(chats.c.audit_length).where(chats.c.id == self._chat.id)).scalar_one()
        if length != self._indexed_until:
            since = select(audit.c.task_id).where(audit.c.chat_id == self._chat.id, audit.c.seq > self._indexed_until)
            for task in book.tasks.where(tasks.c.id.in_(since)):
                self._index.update(task)
            self._indexed_until = length

    def _blank(self, message: Stored, remark: str = "") -> Request:
        actor = Actor(message.sender, KnownBy.PLATFORM if self._chat.live else KnownBy.FILE)
        evidence = Evidence(message.text, message.time, message.link, message.id, remark)
        return Request(Action.OPEN, actor, evidence, self._chat.id)

    def _obey(self, book: Book, heard: _Heard, command: Command) -> Mark:
        message, mark, kind = heard.message, Mark(), outbox.Kind.REFUSED
        try:
            if command.name in QUERIES:
                text, kind = replies.answer(command, message.sender, book, self._chat), outbox.Kind.ANSWER
            else:
                request = command_request(command, self._blank(message), book, self._chat, self._names)
                outcome = _submit_as_seen(book, request, heard)
                text = refusal_text(outcome) or ""
                if outcome.task and not outcome.refusal:
                    text, kind = replies.task_line(outcome.task), outbox.Kind.DONE
                    mark = Mark(Level.NONE, outcome.task.id, _INVITING.get(request.action))
        except InputError as error:
            text = str(error)
        if kind is outbox.Kind.REFUSED:
            text = say("chat.refused", command=shorten(message.text, 40), reason=text)
        outbox.post(book, self._chat.id, kind, text, to=message.sender, task=mark.task)
        return mark

    def _act(self, book: Book, heard: _Heard, reading: Reading, link: Link) -> Mark:
        message, replied = heard.message, heard.replied
        owner = self._owner(book, message, reading)
        invited = replied.invites if replied and link.by is By.REPLY else None
        context = Context(message.text, message.sender, message.time, link, bool(message.reply_to), invited, owner)
        blank = replace(self._blank(message, reading.remark), level=reading.level)
        wanted = intents(reading, context, self._index)
        about = reading.task if reading.task in self._index.tasks else None
        if about is None and reading.act in OPENING and (same := self._index.same_work(reading.title or "", owner)):
            about = same.id
        for intent in wanted:
            request = _filled(blank, intent, about)
            if intent.ask:
                confirmations.ask(book, request)
                continue
            outcome = _submit_as_seen(book, request, heard)
            about = outcome.task.id if outcome.task else None
            if outcome.refusal:
                return Mark(reading.level, about)
        if reading.act is Act.ASSIGNS and book.settings.ledger.assignment_authorizes:
            self._authorize_assignment(book, replace(blank, task=about))
        invites = Action.APPROVE if reading.act in OPENING else Action.ACCEPT if reading.act is Act.DELIVERS else None
        return Mark(reading.level, about, invites)

    def _owner(self, book: Book, message: Stored, reading: Reading) -> Party | None:
        if reading.act in (Act.PROMISES, Act.REQUESTS):
            return message.sender
        try:
            return book.owner(reading.owner, self._chat) if reading.act is Act.ASSIGNS and reading.owner else None
        except InputError:
            return None

    def _authorize_assignment(self, book: Book, request: Request) -> None:
        request = replace(request, action=Action.APPROVE, level=Level.AUTHORIZATION)
        task = book.tasks.get(request.task)
        if task and task.owner and would_pass(book, request):
            submit(book, request)


def _filled(blank: Request, intent: Intent, about: int | None) -> Request:
    task = None if intent.action is Action.OPEN else intent.task or about
    return replace(blank, action=intent.action, task=task, terms=intent.terms, dependency=intent.dependency)


def _submit_as_seen(book: Book, request: Request, heard: _Heard) -> Outcome:
    """An approval or acceptance holds for the task as its author saw it. If that is all that is wrong, ask them."""
    if request.task is None or request.action not in (Action.APPROVE, Action.ACCEPT):
        return submit(book, request)
    seen = heard.replied or heard.message
    # A yes that was written before a withdrawal, or to a delivery since sent back, must not undo that.
    undone = inbox.overtaken(
        book, request.task, seen if request.action is Action.ACCEPT else heard.message, [Action.REJECT]
    )
    as_seen = replace(
        request, seen_terms=inbox.terms_seen(book, request.task, seen), seen_version=0 if undone else None
    )
    outcome = submit(book, as_seen)
    if outcome.refusal:
        confirmations.ask(book, request)
    return outcome
