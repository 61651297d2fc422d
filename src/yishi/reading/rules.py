"""The reader that needs no model. It knows only plain phrasings, and calls the rest `none`.

An approval is certain only when every word of it is accounted for, by the approving phrase or by the work it
answers. So a condition worded in a way nobody listed still costs a confirmation, not a false approval.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from yishi.ledger.request import Level
from yishi.reading import cues
from yishi.reading.deadlines import Deadline, find_deadline
from yishi.reading.guards import is_bare_yes, own_words
from yishi.reading.meaning import Act, Candidate, Reader, Reading, Utterance
from yishi.reading.titles import title_near
from yishi.reading.wording import (
    Mention,
    clauses,
    find_addressee,
    has_content,
    task_numbers,
    unexplained,
    without_names,
)

MAX_READ = 2_000  # a longer message is a pasted document, not something said
_LOOSELY = 0.4  # how much of a report may be about something its task's title does not say


@dataclass(frozen=True)
class _Said:
    utterance: Utterance
    text: str

    @cached_property
    def deadline(self) -> Deadline | None:
        return find_deadline(without_names(self.text, self.utterance.names), self.utterance.day)

    @cached_property
    def addressee(self) -> Mention | None:
        return find_addressee(self.text, self.utterance.names)

    @cached_property
    def body(self) -> str:
        """The words without the addressee and the deadline."""
        text = self.text
        for part in (self.addressee, self.deadline):
            if part:
                text = text[: part.start] + "\0" * (part.end - part.start) + text[part.end :]
        return text.replace("\0", "")

    @cached_property
    def hedged(self) -> bool:
        plain = self.text if not self.awaited else cues.WAITING.sub(" ", self.text)
        return any(cue.search(plain) for cue in (cues.QUESTION, cues.CONDITION, cues.JOKE))

    @cached_property
    def awaited(self) -> int | None:
        after_cue = (task_numbers(self.text[m.end() : m.end() + 12])[:1] for m in cues.WAITING.finditer(self.text))
        return next((numbers[0] for numbers in after_cue if numbers), None)

    def clause_with(self, cue: re.Pattern[str]) -> str | None:
        return next((clause for clause in clauses(self.body) if cue.search(clause)), None)

    def explained_by(self, subject: str, slack: float = 0) -> list[Candidate]:
        replied = self.utterance.replied or ""
        return [c for c in self.utterance.about if unexplained(subject, f"{c.title} {replied}") <= slack]


class RuleReader(Reader):
    def read(self, utterance: Utterance) -> Reading:
        if len(utterance.text) > MAX_READ:
            return Reading()
        said = _Said(utterance, own_words(utterance.text))
        return next(filter(None, (rule(said) for rule in _RULES)), Reading())


def invites_approval(text: str) -> bool:
    """Whether a yes in reply to this could be a go-ahead, rather than agreement with a view or with a delay."""
    if any(cue.search(text) for cue in (cues.DROP, cues.POSTPONING)):
        return False
    asking = (cues.REQUEST, cues.MAY_I, cues.PROMISE, cues.ASSIGNMENT, cues.DECISION)
    return any(cue.search(text) for cue in asking) or (
        bool(cues.INTENTION.search(text)) and not cues.OPINION.search(text)
    )


def _only(candidates: list[Candidate]) -> int | None:
    return candidates[0].id if len(candidates) == 1 else None


def _verdict(said: _Said, act: Act, subject: str) -> Reading:
    task = _only(said.explained_by(subject))
    return Reading(act=act, reason=act.value if task else "unsure", task=task, confirm=task is None)


def _acceptance(said: _Said) -> Reading | None:
    if cues.ACCEPTANCE.search(said.text) and (clause := said.clause_with(cues.ACCEPTANCE)):
        # In a reply, the other clauses say what was checked. Otherwise they must be about the task too.
        return _verdict(
            said, Act.ACCEPTS, cues.without(clause if said.utterance.replied else said.body, cues.ACCEPTANCE)
        )
    return None


def _objection(said: _Said) -> Reading | None:
    for cue, act in ((cues.WITHDRAWAL, Act.WITHDRAWS), (cues.REJECTION, Act.REJECTS)):
        if cue.search(said.text) and (clause := said.clause_with(cue)):
            subject = (
                re.sub("撤回|收回|撤销|批准|授权|对", " ", clause) if act is Act.WITHDRAWS else cue.sub(" ", clause)
            )
            doubtful = said.hedged or cues.NEGATIVE.search(subject) or cues.HEARSAY.search(said.text)
            task = None if doubtful else _only(said.explained_by(subject))
            return Reading(Level.DISCUSSION, act if task else Act.NONE, "objection", task=task)
    return None


def _approval(said: _Said) -> Reading | None:
    utterance, formal = said.utterance, cues.APPROVAL.search(said.text)
    answers_request = utterance.replied is not None and (bool(utterance.about) or invites_approval(utterance.replied))
    if not (formal or cues.GO_AHEAD.search(said.text)):
        loose = answers_request and is_bare_yes(said.text)
        return Reading(act=Act.APPROVES, reason="bare-yes", confirm=True) if loose else None
    asks = cues.REQUEST.search(said.text) or (cues.MAY_I.search(said.text) and cues.QUESTION.search(said.text))
    if asks or (not formal and not (answers_request or utterance.about)):
        return None
    if utterance.replied is not None and not answers_request and not task_numbers(said.text):
        return Reading(reason="agreement")
    subject = cues.without(said.body, cues.APPROVAL, cues.GO_AHEAD, cues.HARMLESS_NEGATIVE, cues.YES)
    task = _only(said.explained_by(subject))
    if not utterance.about:  # the wording alone is being judged
        task = next(iter(task_numbers(said.text) or task_numbers(utterance.replied or "")), None)
        certain = (task is not None or answers_request) and not unexplained(subject, utterance.replied or "")
    else:
        certain = task is not None
    if certain and not said.deadline and not _may_be_a_report(said):
        return Reading(Level.AUTHORIZATION, Act.APPROVES, "approves", task=task)
    return Reading(act=Act.APPROVES, reason="unsure", confirm=True, task=task)


def _may_be_a_report(said: _Said) -> bool:
    """合同批了 and "budget approved" can be news of someone else's approval; 我批了 and "approved, go" cannot."""
    if cues.GO_AHEAD.search(said.text):
        return False
    for clause in clauses(said.body):
        if match := cues.APPROVAL.search(clause):
            before = clause[: match.start()]
            first_person = (
                re.search(r"我(?:自己|正式)?\s*$|\bi\s*$", before, re.IGNORECASE) or match[0].lower()[:2] == "i "
            )
            if has_content(before) and not first_person:
                return True
    return False


def _drop(said: _Said) -> Reading | None:
    if not (said.utterance.about and cues.DROP.search(said.text) and (clause := said.clause_with(cues.DROP))):
        return None
    if cues.REQUEST.search(said.text) or cues.PROMISE.search(said.text) or cues.MUSING.search(said.text):
        return None
    # What follows the cancelling clause is its reason.
    subject = cues.DROP.sub(" ", said.body[: said.body.index(clause)] + clause)
    return _verdict(said, Act.DROPS, subject) if said.explained_by(subject, _LOOSELY) else None


def _reschedule(said: _Said) -> Reading | None:
    if said.utterance.about and cues.RESCHEDULE.search(said.text) and said.deadline and not said.hedged:
        subject = cues.RESCHEDULE.sub(" ", said.clause_with(cues.RESCHEDULE) or "")
        if not cues.NEGATIVE.search(subject) and (task := _only(said.explained_by(subject, _LOOSELY))):
            return Reading(Level.DECISION, Act.RESCHEDULES, "reschedules", task=task, due=said.deadline.day)
    return None


def _owners_news(said: _Said) -> Reading | None:
    if not any(candidate.senders_own for candidate in said.utterance.about) or said.hedged:
        return None
    news = {cues.BLOCK: Act.BLOCKS, cues.DELIVERY: Act.DELIVERS, cues.START: Act.STARTS, cues.PROGRESS: Act.REPORTS}
    for cue, act in news.items():
        if clause := said.clause_with(cue):
            subject = cues.without(clause, *news, _NOT_QUITE)
            task = _only([c for c in said.explained_by(subject, _LOOSELY) if c.senders_own])
            future = said.deadline and (said.deadline.firm or said.deadline.day > said.utterance.day)
            partly = _NOT_QUITE.search(cue.sub(" ", clause)) or (act is Act.DELIVERS and cues.PROGRESS.search(clause))
            if task:
                act = Act.REPORTS if partly or (future and act is not Act.BLOCKS) else act
                return Reading(act=act, reason=act.value, task=task, depends_on=said.awaited)
    return None


_NOT_QUITE = re.compile(
    r"还?[没不未]有?|快要?|差不多|基本|马上|就要|准备|\b(?:not|almost|nearly|yet|will|\w+n't)\b", re.IGNORECASE
)


def _new_work(said: _Said, act: Act, cue: re.Pattern[str], owner: str | None) -> Reading | None:
    title, about = title_near(cue, said.body), list(said.utterance.about)
    if title and cues.LEISURE.search(title):
        return None
    task = None if title and not task_numbers(title) else _only([c for c in about if c.id != said.awaited])
    if not title and not task and said.utterance.replied:
        title = title_near(cues.QUESTION, own_words(said.utterance.replied[:MAX_READ]))
    if not (title or task):
        return None
    level = Level.DISCUSSION if act is Act.PROPOSES else Level.DECISION
    due = said.deadline.day if said.deadline and act is not Act.PROPOSES else None
    return Reading(level, act, act.value, task=task, title=title, owner=owner, due=due, depends_on=said.awaited)


def _has_firm_date(said: _Said) -> bool:
    deadline = said.deadline
    return deadline is not None and (deadline.firm or bool(cues.HANDING_IN.match(said.text, deadline.end)))


def _assignment(said: _Said) -> Reading | None:
    plain = cues.ASSIGNMENT.search(said.text)
    if not (plain or cues.INSTRUCTION.search(said.text)) or not said.addressee:
        return None
    if plain and not said.hedged:
        return _new_work(said, Act.ASSIGNS, cues.ASSIGNMENT, said.addressee.name)
    if _has_firm_date(said) and not (cues.CONDITION.search(said.text) or cues.NEGATIVE.search(said.text)):
        return _new_work(said, Act.ASSIGNS, cues.INSTRUCTION, said.addressee.name)
    return None


def _promise(said: _Said) -> Reading | None:
    for cue in (cues.PROMISE, cues.INTENTION):
        if cue.search(said.text) and (cue is cues.PROMISE or _has_firm_date(said)) and not said.hedged:
            clause = said.clause_with(cue) or ""
            if not (cues.NEGATIVE.search(clause) or cues.HEARSAY.search(clause)):
                return _new_work(said, Act.PROMISES, cue, said.utterance.sender)
    return None


def _request(said: _Said) -> Reading | None:
    if not (cues.REQUEST.search(said.text) or cues.MAY_I.search(said.text)) or not invites_approval(said.text):
        return None
    subject = cues.without(
        said.clause_with(cues.MAY_I) or said.clause_with(cues.REQUEST) or "", cues.REQUEST, _TO_BEGIN
    )
    if task := _only(said.explained_by(subject, _LOOSELY)):
        return Reading(Level.DECISION, Act.REQUESTS, "requests", task=task)
    return (
        _new_work(said, Act.REQUESTS, cues.REQUEST, said.utterance.sender) if cues.REQUEST.search(said.text) else None
    )


_TO_BEGIN = re.compile(
    r"能|可以|开[始工干搞]|动手|[做吗不么]|批不批|行不行|\b(?:can|may|cleared|start|begin|go ahead|proceed)\b",
    re.IGNORECASE,
)


def _decision(said: _Said) -> Reading | None:
    return (
        _new_work(said, Act.DECIDES, cues.DECISION, None)
        if cues.DECISION.search(said.text) and not said.hedged
        else None
    )


def _suggestion(said: _Said) -> Reading | None:
    return _new_work(said, Act.PROPOSES, cues.SUGGESTION, None) if cues.SUGGESTION.search(said.text) else None


def _remark(said: _Said) -> Reading | None:
    about = list(said.utterance.about)
    remark = Reading(Level.DISCUSSION, reason="talk", task=_only(about))
    if cues.MUSING.search(said.text):
        return remark
    if about and cues.PRAISE.search(said.text) and not has_content(cues.without(said.body, cues.PRAISE, cues.YES)):
        return Reading(act=Act.ACCEPTS, reason="praise", confirm=True, task=remark.task)
    if (about or said.utterance.replied) and said.hedged and not cues.JOKE.search(said.text):
        return replace(remark, reason="question" if cues.QUESTION.search(said.text) else "condition")
    return None


_RULES: tuple[Callable[[_Said], Reading | None], ...] = (
    *(_objection, _acceptance, _approval, _drop, _reschedule, _request, _assignment),
    *(_owners_news, _promise, _decision, _suggestion, _remark),
)
