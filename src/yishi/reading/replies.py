"""The one reply that every chat command gets."""

from yishi.core.actors import Party
from yishi.core.errors import InputError
from yishi.core.words import say
from yishi.ledger.book import Book
from yishi.ledger.directory import Chat
from yishi.ledger.task import OPEN, Task, task_id
from yishi.ledger.views import task_view
from yishi.reading.commands import ALIASES, Command
from yishi.store.schema import tasks

_MOST_LINES = 50


def task_line(task: Task) -> str:
    parts = (f"{task_id(task.id)} {task.title}", say(f"state.{task.state}"), task.owner and task.owner.name, task.due)
    return " · ".join(str(part) for part in parts if part)


def answer(command: Command, sender: Party, book: Book, chat: Chat) -> str:
    if command.name == "help":
        return "\n".join(f"{say(f'chat.usage-{name}')}  (/{name}, /{aliases[0]})" for name, aliases in ALIASES.items())
    if command.name == "show":
        number, _ = command.task_and_rest()
        task = book.tasks.get(number)
        if task is None or task.chat_id != chat.id:
            raise InputError("refused.unknown-task")
        evidence = task_view(book, task)["evidence"]
        return "\n".join([task_line(task), *(f"{e['time']} {e['sender']}: {e['quote']}" for e in evidence)])
    mine = [tasks.c.owner_id == sender.id] if command.name == "mine" else []
    found = book.tasks.where(tasks.c.chat_id == chat.id, tasks.c.state.in_(OPEN), *mine)
    more = [say("chat.more", count=len(found) - _MOST_LINES)] if len(found) > _MOST_LINES else []
    return "\n".join([*map(task_line, found[:_MOST_LINES]), *more]) or say("chat.nothing-open")
