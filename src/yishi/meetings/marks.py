"""Outcomes that a minute-taker has marked as such: 结论：, ACTION:, #agreed."""

import re
from datetime import date

from yishi.core.text import shorten
from yishi.meetings.minutes import Item, Kind
from yishi.meetings.people import People, looks_like_name
from yishi.meetings.sentences import LONGEST
from yishi.meetings.work import left_to_do, title_of, undated
from yishi.transcripts.source import Spoken

LABELS: dict[Kind, str] = {
    "decision": "(?:结论|决议|决定|决策|共识)(?:事项|内容)?"
    "|decisions?(?: made)?|resolved|resolutions?|agreed|conclusions?",
    "action": "(?:待办|行动|遗留|跟进|后续)(?:事项|项|问题|任务|工作|计划|安排|行动)|待办|下一步(?:工作|计划|行动)?"
    "|任务分[配工]|分工|action(?: item| point)?s?|to-?dos?|next steps?|follow-?ups?",
}
OWNER_LABEL = r"责任人|负责人|跟进人|执行人|owners?|assignee|assigned to|responsible"
DUE_LABEL = r"截止(?:时间|日期)?|完成(?:时间|日期)|期限|时限|due(?: date)?|deadline"
OWNER_FIELD = re.compile(
    rf"(?:{OWNER_LABEL}) ?[:：] ?@?([^,，;；。()（）|\0]{{1,40}}?)(?= *(?:$|[,，;；。()（）|\0]|\.(?!\S)|{DUE_LABEL}))",
    re.IGNORECASE,
)

_MARKED: dict[Kind, re.Pattern[str]] = {
    kind: re.compile(
        rf"(?:(?:会议|本次|本期|最终|其他|评审|\w{{1,12}}的)?(?:{label})(?:[ -]?\d{{1,3}})? ?[:：]"
        rf"|[\[【](?:{label})[\]】]|#(?:{label}) (?!#))\s*(.+)",
        re.IGNORECASE | re.DOTALL,
    )
    for kind, label in LABELS.items()
}
_FOR = re.compile(r"action(?: item| point)? for (?=[\w ]{2,30}:)", re.IGNORECASE)
_SIGNED = re.compile(r"(?:(?<![-—])(?:-{2,9}|—{1,4})| [-–] |[(（]) ?@?([^-—()（）,，\0]{2,30}?)[,，\0 ]*[)）]?[。.]?$")
_HEADED = re.compile(r"[\[【]?@?([^:：\]】]{2,30}?)(?: ?[:：\]】]| [-–—] )")
_MENTIONED = re.compile(r"(?<![\w.])@(\w[\w.-]*\w)")
_NICK = re.compile(r"(\w+(?: \w+)??) (?:to|will) ")
_EMPTY = re.compile(r"(?:暂?无|没有|none|n/?a|nil|tbd|待定)?\W*", re.IGNORECASE)


def mark_in(text: str) -> tuple[Kind, str] | None:
    """Only at the start of a line: a bot that lists its commands has them in the middle."""
    for kind, pattern in _MARKED.items():
        if found := pattern.match(text):
            return kind, found[1]
    return ("action", text[found.end() :]) if (found := _FOR.match(text)) else None


def recorded(kind: Kind, text: str, source: Spoken, people: People, day: date) -> Item | None:
    """The item in words that are known to be one."""
    if _EMPTY.fullmatch(text):
        return None
    text = shorten(text, LONGEST)
    masked, due = undated(text, day)
    owner, work = _owner(masked, people, is_action=kind == "action")
    work = re.sub(rf"(?i)[(（]?(?:{DUE_LABEL}) ?[:：]? ?(?=\0)", "", work)
    if kind == "action":
        title = title_of(work, written=True) or shorten(text, 60)
    else:
        title = left_to_do(work if owner else text, written=True)
        due = due if owner else None  # a decision's date is seldom a deadline
    return Item(kind, text, (source.line,), source.text.strip(), source.speaker, title, owner, due)


def first_named(names: str, people: People) -> str | None:
    """A task has one owner, so of several the first."""
    name = re.split(r"[/、&,，\\]| and ", names)[0].strip(" @＠*")
    return None if _EMPTY.fullmatch(name) else people.full_name(name)


def _owner(text: str, people: People, *, is_action: bool) -> tuple[str | None, str]:
    """The owner, and the text without them."""
    if found := OWNER_FIELD.search(text):
        return first_named(found[1], people), f"{text[: found.start()].rstrip('(（ ')}，{text[found.end() :]}"
    for found in (_SIGNED.search(text), _HEADED.match(text) if is_action else None):
        if found and (name := first_named(found[1], people)) and (people.is_present(name) or looks_like_name(name)):
            return name, text[: found.start()] + text[found.end() :]
    if mention := people.subject(text) or people.handed_to(text):
        return mention.name, text[: mention.start] + text[mention.end :]
    if is_action and (found := _MENTIONED.search(text)):
        return people.full_name(found[1]), text[: found.start()] + text[found.end() :]
    if is_action and (found := _NICK.match(text)) and looks_like_name(found[1]):
        return people.full_name(found[1]), text[found.end() :]
    return None, text
