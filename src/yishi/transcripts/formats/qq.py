"""QQ's text export, of one chat or of many."""

import re

from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, REACH, Log, leads, turns
from yishi.transcripts.names import is_bot
from yishi.transcripts.stamps import DATED

_ACCOUNT = r"\((\d{4,12})\)|<([^<>\s]{1,60}@[^<>\s]{1,60})>"
_HEADING = re.compile(rf"{LEAD}(?P<stamp>{DATED})\s++(?P<name>.*+)$")
_WITH_ACCOUNT = re.compile(rf"{LEAD}{DATED}\s++.{{0,80}}(?:{_ACCOUNT})\s*+$")
_ACCOUNT_HEADING = re.compile(rf"(?={_WITH_ACCOUNT.pattern}|.*系统消息\s*$){_HEADING.pattern}")
# In groups, a member's rank stands before the name.
_SENDER = re.compile(rf"(?:【[^】]{{1,12}}】)?(.*?)(?:{_ACCOUNT})?")
_SECTION = re.compile(r"消息(对象|分组)[:：](.*)")
_SYSTEM = {"10000", "1000000"}


def fits(document: Document) -> bool:
    opening = "\n".join(document.head[:8])
    return "消息记录（此消息记录" in opening or "\n消息对象:" in opening or leads(document.head, _WITH_ACCOUNT)


def read(document: Document) -> Log:
    sections: list[tuple[str, list[tuple[int, str]]]] = [("", [])]
    ruled = False
    for number, line in document.lines:
        if ruled and (section := _SECTION.match(line.strip())):
            sections.append((section[2] if section[1] == "对象" else "", []))
        elif not line.lstrip().startswith("=" * 20):
            sections[-1][1].append((number, line))
        ruled = line.lstrip().startswith("=" * 20) or (ruled and not line.strip())
    entries = []
    for chat, lines in sections:
        # Where headings have accounts, a line without one was pasted into a message.
        headings = [line[:REACH] for _, line in lines if _HEADING.match(line[:REACH])]
        has_accounts = sum(bool(_WITH_ACCOUNT.match(line)) for line in headings) * 2 > len(headings)
        for entry in turns(lines, _ACCOUNT_HEADING if has_accounts else _HEADING):
            if sender := _SENDER.fullmatch(entry.sender):
                entry.account = sender[2] or sender[3] or ""
                entry.sender = sender[1].strip() or entry.account
            entry.chat, entry.bot = chat, entry.sender == "Q群管家" or is_bot(entry.sender)
            if entry.account in _SYSTEM or entry.sender == "系统消息":
                entry.sender = ""
            entries.append(entry)
    return Log("chat", entries)
