"""Checking, starting and resuming councils in the operator's own chat."""

from collections.abc import Mapping

from yishi.core.errors import InputError
from yishi.core.words import language_of
from yishi.councils import prompts
from yishi.councils.catalog import Surroundings
from yishi.councils.driver import Watcher
from yishi.councils.running import drive
from yishi.councils.script import freeze
from yishi.councils.views import RunView, run_view
from yishi.language.check import check
from yishi.language.plan import Plan
from yishi.ledger.book import Book
from yishi.ledger.directory import LOCAL
from yishi.models.calls import Endpoint, endpoints
from yishi.runs.journal import Status, rows_of
from yishi.runs.registry import Run, create_run, find_run, latest_interrupted, take_over
from yishi.runs.threads import check_thread_name, open_thread
from yishi.workspace.changes import Operator
from yishi.workspace.home import Home


def plan(home: Home, program: str, thread: str | None) -> Plan:
    with home.ledger.read() as book:
        return check(program, _surroundings(home, book, program, thread).catalog)


def start(
    home: Home, program: str, thread: str | None, operator: Operator, propose: bool, watch: Watcher | None
) -> RunView:
    with home.ledger.write() as book:
        around = _surroundings(home, book, program, thread)
        checked = check(program, around.catalog)
        if checked.errors:
            raise InputError("run.bad-program", problems="\n".join(error.message for error in checked.errors[:20]))
        models = endpoints(home.settings)
        script = freeze(
            program,
            checked,
            language_of(program),
            around.roles,
            home.settings.models,
            lambda ref: "\n\n".join(map(prompts.spoken, around.referred_to(ref))),
            history_until=max((turn.anchor for turn in around.history), default=0),
            propose=propose,
        )
        chat = book.directory.local_chat()
        starter = operator.actor(book, chat)
        thread_id = open_thread(book.db, chat.id, thread)
        run = create_run(book.db, book.now, thread_id, "council", starter, script.model_dump())
    return _finish(home, run, models, watch)


def resume(home: Home, name: str | None, watch: Watcher | None) -> RunView:
    with home.ledger.write() as book:
        run = find_run(book.db, book.now, name) if name else latest_interrupted(book.db, book.now)
        if run.status is Status.DONE:
            return run_view(run, rows_of(book.db, run.id))
        models = endpoints(home.settings)
        run = take_over(book.db, book.now, run)
    return _finish(home, run, models, watch)


def _finish(home: Home, run: Run, models: Mapping[str, Endpoint], watch: Watcher | None) -> RunView:
    drive(home.ledger, run, models, watch or (lambda _: None))
    with home.ledger.read() as book:
        return run_view(find_run(book.db, book.now, run.name), rows_of(book.db, run.id))


def _surroundings(home: Home, book: Book, program: str, thread: str | None) -> Surroundings:
    if thread is not None:
        check_thread_name(thread)
    chat_id = next((chat.id for chat in book.directory.chats() if chat.platform == LOCAL), None)
    return Surroundings(book, home.path, home.roles(language_of(program)), chat_id, thread)
