"""From what a message means to what it asks of the ledger. Pure; the gates still decide."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from yishi.core.actors import Party
from yishi.ledger.request import Action, Level, Terms
from yishi.ledger.task import CLOSED, UNAPPROVED, UNDER_WAY, Dependency, State, Task
from yishi.reading import cues
from yishi.reading.linking import By, Link, TaskIndex
from yishi.reading.meaning import OPENING, Act, Reading
from yishi.reading.wording import has_content, unexplained

MOST_QUESTIONS = 3

_VERDICTS = {Act.APPROVES: Action.APPROVE, Act.ACCEPTS: Action.ACCEPT, Act.DROPS: Action.DROP}
_OWNERS_NEWS = {
    Act.STARTS: Action.START,
    Act.BLOCKS: Action.BLOCK,
    Act.DELIVERS: Action.DELIVER,
    Act.REPORTS: Action.REPORT,
}


@dataclass(frozen=True)
class Intent:
    action: Action
    task: int | None = None  # None: a new task, or after an opening that task
    terms: Terms = field(default_factory=Terms)
    dependency: Dependency | None = None
    ask: bool = False  # only put it to the sender as a confirmation


@dataclass(frozen=True)
class Context:
    text: str
    sender: Party
    time: datetime
    link: Link
    is_reply: bool
    invited: Action | None  # what the message replied to asked for
    owner: Party | None  # the one the reading names
    same_work: Task | None  # the open task that the reading's title describes again


def intents(reading: Reading, context: Context, index: TaskIndex) -> list[Intent]:
    task = index.tasks.get(reading.task or 0)
    if reading.act in _VERDICTS:
        return _verdict(reading, context, task, index)
    if not context.sender.is_person:
        return []  # a bot's talk opens and moves nothing; only its attempts at a verdict are worth a record
    if reading.act in OPENING:
        is_guess = context.link.by is By.GUESS and context.link.tasks
        if is_guess and not (task and task.owner in (None, context.owner)):
            return []  # a guess may fill a gap, but never takes work from its owner
        task = task or context.same_work
        found = _about_work(reading, context, task)
    elif task is None or task.state in CLOSED:
        return []
    else:
        found = _news(reading, context, task)
    needed = Dependency(reading.depends_on)
    if reading.depends_on in index.tasks and (task or found) and not (task and needed in task.depends_on):
        found.append(Intent(Action.DEPEND, task.id if task else None, dependency=needed))
    return found


def _about_work(reading: Reading, context: Context, task: Task | None) -> list[Intent]:
    terms = Terms()
    if context.owner and not (task and task.owner and reading.act is Act.REQUESTS):
        terms["owner"] = context.owner
    if reading.due:
        terms["due"] = reading.due
    if task is None:
        return [Intent(Action.OPEN, terms=Terms(**terms, title=reading.title))] if reading.title else []
    if task.state in CLOSED or reading.act is Act.PROPOSES:
        return []
    found = []
    if any(getattr(task, name) != value for name, value in terms.items()):
        claims = task.owner is None and context.owner == context.sender and task.state in UNAPPROVED
        found.append(Intent(Action.CLAIM if claims else Action.EDIT, task.id, terms))
    if task.state is State.DISCUSSING and reading.level is Level.DECISION:
        found.append(Intent(Action.DECIDE, task.id))
    return found


def _news(reading: Reading, context: Context, task: Task) -> list[Intent]:
    if reading.act in _OWNERS_NEWS and task.owner == context.sender:
        action = _OWNERS_NEWS[reading.act]
        if (task.state, action) in ((State.IN_PROGRESS, Action.START), (State.BLOCKED, Action.BLOCK)):
            action = Action.REPORT
        # Starting or delivering unapproved work is put to the gates: the refusal is what the board reports.
        went_ahead = task.state in UNAPPROVED and action in (Action.START, Action.DELIVER)
        return [Intent(action, task.id)] if task.state in UNDER_WAY or went_ahead else []
    if reading.act is Act.RESCHEDULES and reading.due not in (None, task.due):
        return [Intent(Action.EDIT, task.id, Terms(due=reading.due))]
    objects = reading.act is Act.REJECTS and task.state in (State.PENDING, State.IN_REVIEW)
    # "不同意" in reply to a doubt about a task is on the task's side.
    named_in_reply = context.link.by is By.REPLY and reading.subject
    if objects and (context.link.by in (By.ID, By.DESCRIPTION) or context.invited or named_in_reply):
        return [Intent(Action.REJECT, task.id)]
    if (
        reading.act is Act.WITHDRAWS
        and context.link.by is not By.GUESS
        and (task.state in UNDER_WAY or task.state is State.PENDING)
    ):
        return [Intent(Action.REJECT, task.id)]
    return []


def _verdict(reading: Reading, context: Context, task: Task | None, index: TaskIndex) -> list[Intent]:
    link, action = context.link, _VERDICTS[reading.act]
    candidates = [task] if task else list(link.tasks) if reading.subject is not None else _meant(action, context, index)
    found = []
    for candidate in candidates[:MOST_QUESTIONS]:
        meant = Action.ACCEPT if action is Action.APPROVE and candidate.state is State.IN_REVIEW else action
        if action is Action.ACCEPT and context.invited is Action.APPROVE and candidate.state in UNAPPROVED:
            meant, reading = Action.APPROVE, replace(reading, confirm=True)  # nothing has been delivered
        invited = context.invited is meant
        if meant is Action.APPROVE and candidate.state in UNDER_WAY:
            continue  # said twice, or said of a detail
        if reading.reason == "bare-yes" and not (invited or link.by is By.ID):
            continue
        if reading.reason == "praise" and candidate.state in UNAPPROVED:
            continue
        # A reply to mere talk about a task may be a yes to the talk, unless it names the work as well.
        named = link.by is not By.REPLY or action is Action.DROP or bool(reading.subject)
        pointed = link.by is not By.GUESS and (invited or (meant is action and named))
        # "同意" in reply to something else is about that, whichever task its words happen to resemble.
        aside = context.is_reply and link.by is By.DESCRIPTION and not reading.subject
        sure = not reading.confirm and (reading.level is Level.AUTHORIZATION or action is not Action.APPROVE)
        certain = sure and pointed and not aside and link.tasks == (task,)
        found.append(Intent(meant, candidate.id, ask=not certain))
    return found


def _meant(action: Action, context: Context, index: TaskIndex) -> list[Task]:
    """Whom to ask about, when a reader that chooses among the candidates chose none."""
    link, subject = context.link, cues.without(context.text, cues.ACCEPTANCE, cues.APPROVAL, cues.GO_AHEAD, cues.YES)
    candidates = [task for task in link.tasks if link.by is not By.DESCRIPTION or _names(subject, task)]
    if candidates or context.is_reply or link.by is By.ID or has_content(subject):
        return candidates
    return index.freshly_in(State.PENDING if action is Action.APPROVE else State.IN_REVIEW, context.time)


def _names(subject: str, task: Task) -> bool:
    return unexplained(task.title, subject) <= 0.75
