"""Which of a chat's tasks a message may be about: by id, by reply, or by description."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from yishi.core.actors import Party
from yishi.ledger.task import OPEN, State, Task
from yishi.reading.wording import keywords, task_numbers

MOST_CANDIDATES = 5
_TOO_COMMON = 200  # a word in this many titles describes none of them
_SAME_WORK = 0.8


class By(Enum):
    ID = auto()
    REPLY = auto()
    DESCRIPTION = auto()


@dataclass(frozen=True)
class Link:
    by: By
    tasks: tuple[Task, ...]


class TaskIndex:
    """One chat's tasks. Closed ones stay, so that talk about them is not pinned on a similar open one."""

    def __init__(self) -> None:
        self.tasks: dict[int, Task] = {}
        self._words: dict[int, set[str]] = {}
        self._holders: dict[str, set[int]] = defaultdict(set)

    def update(self, task: Task) -> None:
        for word in self._words.get(task.id, ()):
            self._holders[word].discard(task.id)
        self.tasks[task.id] = task
        self._words[task.id] = set() if task.merged_into else keywords(task.title)
        for word in self._words[task.id]:
            self._holders[word].add(task.id)

    def link(self, text: str, replied_task: int | None) -> Link:
        if numbers := task_numbers(text):
            return Link(By.ID, tuple(self.tasks[n] for n in numbers if n in self.tasks)[:MOST_CANDIDATES])
        shared = self._shared(keywords(text)) if self.tasks else Counter()
        most = max(shared.values(), default=0)
        while (replied := self.tasks.get(replied_task or 0)) and replied.merged_into:
            replied_task = replied.merged_into
        if replied and most <= max(1, shared[replied.id]):
            return Link(By.REPLY, (replied,))
        best = [self.tasks[number] for number in sorted(shared, reverse=True) if shared[number] == most]
        return Link(By.DESCRIPTION, tuple([task for task in best if task.state in OPEN] or best)[:MOST_CANDIDATES])

    def same_work(self, title: str, owner: Party | None) -> Task | None:
        """An open task that this title describes again. Two people's like-sounding work stays two tasks."""
        words = keywords(title)
        for number, count in sorted(self._shared(words).items(), key=lambda item: (-item[1], item[0])):
            task, theirs = self.tasks[number], self._words[number]
            alike = count >= _SAME_WORK * min(len(words), len(theirs)) and 2 * count >= max(len(words), len(theirs))
            other_number = any(c.isdigit() for word in words ^ theirs for c in word)
            if alike and not other_number and task.state in OPEN and (owner is None or task.owner in (None, owner)):
                return task
        return None

    def latest_in(self, state: State) -> Task | None:
        return max(
            (t for t in self.tasks.values() if t.state is state), key=lambda t: (t.updated_at, t.id), default=None
        )

    def _shared(self, words: set[str]) -> Counter[int]:
        holders = (self._holders.get(word, ()) for word in words)
        return Counter(number for numbers in holders if len(numbers) < _TOO_COMMON for number in numbers)
