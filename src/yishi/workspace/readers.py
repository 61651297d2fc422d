"""Which reader a workspace uses."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from yishi.models.calls import endpoints
from yishi.reading.meaning import Reader
from yishi.reading.rules import RuleReader
from yishi.workspace.home import Home


def reader_name(home: Home) -> str:
    return "chat-model" if home.settings.reading.chat_model else "rules"


@contextmanager
def open_reader(home: Home) -> Iterator[Reader]:
    if not home.settings.reading.chat_model:
        yield RuleReader()
        return
    configured = endpoints(home.settings)

    from yishi.models.client import BlockingCalls
    from yishi.reading.model_reader import ModelReader

    with closing(BlockingCalls(configured, home.settings.calls)) as calls:
        yield ModelReader(calls)
