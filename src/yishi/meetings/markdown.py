"""Minutes as a Markdown page."""

import re

from yishi.core.words import listed, say
from yishi.meetings.minutes import MinutesView

# Inline markup anywhere, and at the start whatever would open a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&$]|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)]")
# Control and direction characters, with which someone's text could repaint a terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def as_markdown(view: MinutesView) -> str:
    actions = [
        _row(_text(a["text"]), _text(a["owner"] or ""), a["due"] or "", listed(a["lines"])) for a in view["actions"]
    ]
    header = [_row(*(say(f"minutes.column-{name}") for name in ("work", "owner", "due", "lines"))), _row(*["---"] * 4)]
    decisions = [say("minutes.cited", text=_text(d["text"]), lines=listed(d["lines"])) for d in view["decisions"]]
    sections = {
        "minutes.objective": _text(view["objective"]),
        "minutes.summary": _text(view["summary"]),
        "minutes.discussion": "\n".join(f"- {_text(point)}" for point in view["discussion"]),
        "minutes.decisions": "\n".join(f"- {decision}" for decision in decisions) or say("minutes.none"),
        "minutes.actions": "\n".join(header + actions) if actions else say("minutes.none"),
    }
    blocks = [f"# {_text(view['title'])}", *(f"## {say(key)}\n\n{body}" for key, body in sections.items() if body)]
    return "\n\n".join([*blocks, *(f"> {_text(note)}" for note in view["notes"])]) + "\n"


def _text(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _UNPRINTABLE.sub("\ufffd", " ".join(words.split())))


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
