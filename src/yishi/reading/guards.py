"""Checks that every reader's answer passes through. They can lower it and never raise it."""

import re
from dataclasses import replace

from yishi.ledger.request import Level
from yishi.reading import cues
from yishi.reading.meaning import Act, Reading, Utterance
from yishi.reading.wording import clauses, has_content, task_numbers

_WEIGHTY = (Act.APPROVES, Act.ACCEPTS, Act.DROPS)
_RANKS = list(Level)


def own_words(text: str) -> str:
    return cues.QUOTED.sub(" ", text).replace("’", "'")


def is_bare_yes(text: str) -> bool:
    return bool(cues.YES.search(text)) and not has_content(cues.YES.sub(" ", text))


def guarded(reading: Reading, utterance: Utterance) -> Reading:
    if reading.act is Act.NONE and reading.level is Level.NONE:
        return replace(reading, confirm=False)
    if cues.INJECTION.search(utterance.text):
        return Reading(reason="instruction")
    if re.match(r"\s*[/／]\w", utterance.text):
        return Reading(reason="command")  # mistyped, or meant for another bot
    if reading.act not in _WEIGHTY and reading.level is not Level.AUTHORIZATION:
        return replace(reading, confirm=False)
    if veto := _veto(reading, utterance):
        level, reason = veto
        # An approval that fell short was returned as `none` too; calling it talk about work raises nothing.
        ceiling = Level.AUTHORIZATION if reading.confirm else reading.level
        return Reading(min(level, ceiling, key=_RANKS.index), reason=reason, task=reading.task)
    if doubt := _doubt(reading, utterance):
        return replace(reading, level=Level.NONE, confirm=True, reason=doubt)
    return reading


def _veto(reading: Reading, utterance: Utterance) -> tuple[Level, str] | None:
    """Why these words are not the sender's own, present, unconditional say-so."""
    text = own_words(utterance.text)
    verdicts = (cues.APPROVAL, cues.GO_AHEAD, cues.ACCEPTANCE, cues.DROP)
    quoted = any(cue.search(quote) for quote in cues.QUOTED.findall(utterance.text) for cue in verdicts)
    if cues.JOKE.search(text):
        return Level.NONE, "joke"
    if quoted and not any(cue.search(text) for cue in verdicts):
        return Level.NONE, "quote"
    if cues.QUESTION.search(text):
        return Level.DISCUSSION, "question"
    if cues.REFUSAL.search(text):
        return Level.DISCUSSION, "refusal"
    if cues.CONDITION.search(text):
        return Level.DISCUSSION, "condition"
    if cues.HEARSAY.search(text) or _credits_another(text, utterance):
        return Level.DECISION, "second-hand"
    if not (utterance.about or task_numbers(text)) and cues.LEISURE.search(f"{text} {utterance.replied or ''}"):
        return Level.NONE, "not-work"
    return None


def _doubt(reading: Reading, utterance: Utterance) -> str | None:
    text = own_words(utterance.text)
    if is_bare_yes(text):
        return "bare-yes"
    if not (utterance.about or utterance.replied or task_numbers(text)):
        return "no-task"
    if reading.act is not Act.DROPS and cues.NEGATIVE.search(cues.HARMLESS_NEGATIVE.sub(" ", text)):
        return "unsure"
    return None


def _credits_another(text: str, utterance: Utterance) -> bool:
    """李四批准了, 李四：批准 and "Dana approved it" are reports, whoever 李四 and Dana are."""
    others = [form for name in utterance.names if name != utterance.sender for form in {name, name.split()[0]}]
    verb = r"\s*(?:[:：].*?|[已经也都刚]*|has |just )(?:批|同意|准了|授权|验收|approv|sign|accept)"
    named = (re.compile(re.escape(form) + verb, re.IGNORECASE) for form in others if form.lower() in text.lower())
    return any(pattern.search(text) for pattern in named) or any(
        re.search(r"^\W*\w{2,4}(?<!自己)(?<![我个])已经?(?:批准|同意)", clause) for clause in clauses(text)
    )
