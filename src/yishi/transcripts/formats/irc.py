"""IRC logs: of a channel, or of a meeting kept with a scribe, MeetBot or MootBot."""

import re

from yishi.transcripts.document import Document
from yishi.transcripts.entries import LEAD, REACH, Entry, Log
from yishi.transcripts.names import is_bot, is_field
from yishi.transcripts.stamps import STAMP

_NICK = r"[^\s<>:]{1,40}"
_SAID = re.compile(rf"{LEAD}(?:\[?(?P<stamp>{STAMP})\]?\s*+)?<[ @+%~&]?(?P<name>{_NICK})>(?:\s++|$)")
_WEECHAT = re.compile(r"(?P<stamp>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\t[@+%]?(?P<name>\w[^\s<>:]{0,40})\t")
_EVENT = re.compile(rf"{LEAD}(?:\[?{STAMP}\]?\s*+)?(?:\*{{1,3}} |-!-|===|--- |-->|\|?<--)")
_NEW_DAY = re.compile(r"--- (?:Log opened|Day changed) \w{3} (\w{3} +\d\d?)(?: [\d:]{8})? (\d{4})")
_COLOURS = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x01\x02\x0f\x16\x1d\x1f]")
_MEETING = re.compile(
    r"(?i:#(?:startmeeting|action|agreed)\b|scribe(?:nick)?\s?:)|\[(?:ACTION|AGREED)\]|(?:ACTION|PROPOSAL|RESOL\w{3,5}):"
)
_BOTS = re.compile(r"(?i)zakim|rrsagent|(?:track|meet|moot|zod|gh)bot.{0,4}|meetingology|ubottu|chanserv|voip(?:-.+)?")
_ANNOUNCES = re.compile(r"Useful Commands:|Commands Available:|Meeting started ")
_ADDRESS = re.compile(r"([^\s:,]{1,40}(?: [^\s:,]{1,30})?)([:,])\s++")
_GOES_ON = re.compile(r"(?:\.{2,}+|…)\s*+")
_SCRIBE = re.compile(r"(?i)scribe(?:nick)?\s?[:+]\s*+(\S*)")
_TITLE = re.compile(r"(?i)(?:#startmeeting|meeting:)\s++(.+)")


def fits(document: Document) -> bool:
    said = [found for line in document.head if (found := _said(line))]
    others = len(document.head) - sum(bool(_EVENT.match(line)) for line in document.head)
    if said and said[0].re is _WEECHAT and not re.match(r"\d{4}-", document.head[0]):  # a table under its header
        return False
    # Markup has angle brackets too, but closes them.
    return bool(said) and len(said) * 2 >= others and not any(found["name"].startswith("/") for found in said)


def read(document: Document) -> Log:
    entries = []
    for number, line in document.lines:
        if found := _said(line):
            text = _COLOURS.sub("", line[found.end() :]).strip()
            entries.append(Entry(number, found["name"], text, found["stamp"] or ""))
        elif day := _NEW_DAY.match(line):
            entries.append(Entry(number, stamp=f"{day[1]} {day[2]}"))
    # MeetBot runs under any nick, but is known by its help line.
    bots = {entry.sender for entry in entries if _ANNOUNCES.match(entry.text)}
    for entry in entries:
        entry.bot = entry.sender in bots or bool(_BOTS.fullmatch(entry.sender)) or is_bot(entry.sender)
    if any(_MEETING.match(entry.text) for entry in entries) and document.hints.kind != "chat":
        title = next((found[1] for entry in entries if (found := _TITLE.match(entry.text))), "")
        return Log("meeting", _scribed(entries), title)
    nicks = {entry.sender for entry in entries}
    for entry in entries:
        if (address := _ADDRESS.match(entry.text)) and address[1] in nicks:
            entry.text = f"@{address[1]} {entry.text[address.end() :]}"
    return Log("chat", entries)


def _said(line: str) -> re.Match[str] | None:
    return _SAID.match(line[:REACH]) or _WEECHAT.match(line[:REACH])


def _scribed(entries: list[Entry]) -> list[Entry]:
    """A scribe writes `speaker: words`, and `...` to go on. From anyone else, `nick:` addresses that nick."""
    scribes: set[str] = set()
    last: dict[str, Entry] = {}
    kept = []
    for entry in entries:
        typist, address = entry.sender, _ADDRESS.match(entry.text)
        if scribe := _SCRIBE.match(entry.text):
            scribes.add(_person(scribe[1] or typist))
        elif (more := _GOES_ON.match(entry.text)) and typist in last:
            entry.sender, entry.text = last[typist].sender, entry.text[more.end() :]
            if _MEETING.match(last[typist].text) and len(last[typist].text) < 2000:
                last[typist].text += f" {entry.text}"
                continue
        elif address and address[2] == ":" and _person(typist) in scribes and not _is_marker(address[1]):
            entry.sender, entry.text = address[1], entry.text[address.end() :]
        last[typist] = entry
        kept.append(entry)
    return kept


def _is_marker(label: str) -> bool:
    return is_field(label) or bool(_BOTS.fullmatch(label)) or label.startswith(("#", "[", "ISSUE"))


def _person(nick: str) -> str:
    """A client that reconnects adds to its nick."""
    return nick.lower().rstrip("_0123456789")
