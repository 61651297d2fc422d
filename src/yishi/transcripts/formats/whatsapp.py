"""WhatsApp's "Export chat", from Android (`stamp - Name: text`) or iOS (`[stamp] Name: text`)."""

import re

from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, Log, leads, turns
from yishi.transcripts.names import is_bot, tidy
from yishi.transcripts.stamps import DATE, DATED

# Some locales put a dot between the hour and the minute.
_STAMP = rf"(?P<stamp>{DATED}|{DATE},?\s\d\d?\.\d\d(?:\.\d\d)?)"
_HEADINGS = [re.compile(rf"{LEAD}{_STAMP}\s[-–]\s"), re.compile(rf"{LEAD}\[{_STAMP}\]\s?+(?!<[^<>\s]+>)")]
_SENDER = re.compile(r"(?!\d\d?[:：]\d\d)([^:：\n]{1,100})[:：][ \t]?")
_NOTICE = re.compile(r" (?:changed|created|added|removed) |更改|修改|创建了")
_FILE_NAME = re.compile(r"WhatsApp Chat (?:with|-) (.+?)(?: ?\(\d+\))?|与(.+?)的 ?WhatsApp ?聊天.*")


def fits(document: Document) -> bool:
    for heading in _HEADINGS:
        rests = [line[found.end() :] for line in document.head if (found := heading.match(line))]
        if any(_SENDER.match(rest) for rest in rests) and (
            heading.match(document.head[0]) or leads(document.head, heading)
        ):
            return True
    return False


def read(document: Document) -> Log:
    # A file has one style. A line in the other was pasted into a message.
    heading = next((style for line in document.head for style in _HEADINGS if style.match(line)), _HEADINGS[0])
    named = _FILE_NAME.fullmatch(document.path.stem)
    chat = (named[1] or named[2]).strip() if named else ""
    if document.path.stem == "_chat" and (named := _FILE_NAME.fullmatch(document.path.resolve().parent.name)):
        chat = (named[1] or named[2]).strip()
    elif document.path.stem == "_chat":  # every iOS export has this name
        chat = document.path.resolve().parent.name
    entries = turns(document.lines, heading)
    for entry in entries:
        entry.stamp = re.sub(r"(?<=\s)\d\d?(?:\.\d\d){1,2}$", lambda clock: clock[0].replace(".", ":"), entry.stamp)
        sender = _SENDER.match(entry.text)
        if not sender or _NOTICE.search(sender[1]):
            continue
        words = entry.text[sender.end() :]
        # iOS files its notices under a name too, and marks them with a left-to-right mark.
        if not words.startswith("\u200e") or "\n" in words or words.startswith("\u200e@"):
            entry.sender, entry.chat, entry.bot = tidy(sender[1]), chat, is_bot(sender[1])
            entry.text = words.removesuffix("<This message was edited>")
    return Log("chat", entries)
