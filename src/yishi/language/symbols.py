"""The language's symbols, and their twins on a Chinese keyboard."""

import unicodedata

_TWINS = {
    "@": "＠", "&": "＆", "#": "＃", "^": "＾", "(": "（", ")": "）", ":": "：", ",": "，、", "=": "＝", ".": "．",
    "[": "【［", "]": "】］", "{": "｛", "}": "｝", "<": "＜《", ">": "＞》", " ": "\u3000\t\xa0",
    **{str(digit): chr(0xFF10 + digit) for digit in range(10)},
}  # fmt: skip
_FOLD = str.maketrans({twin: plain for plain, twins in _TWINS.items() for twin in twins})

ESCAPABLE = "@&#^<>[]{}()`\\…"


def fold(text: str) -> str:
    """The same text, character for character, with twins made ASCII. Syntax is read here, and prose never is."""
    return text.translate(_FOLD)


def name_end(text: str, start: int) -> int:
    end = start
    while end < len(text) and (text[end].isalnum() or text[end] in "_-" or (end > start and _is_mark(text[end]))):
        end += 1
    return end


def is_name(text: str) -> bool:
    return bool(text) and name_end(text, 0) == len(text)


def _is_mark(character: str) -> bool:
    """The vowel signs and accents that belong to a letter in many scripts."""
    return unicodedata.category(character) in ("Mn", "Mc") and character != "\ufe0f"
