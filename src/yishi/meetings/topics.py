"""What a meeting keeps coming back to, and the sentences that say most about it."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from yishi.reading.wording import HAN

_COMMON_EN = frozenset(
    """about actually after again agree agreed all also and another any anything anyway are around back bad basically
    because been before being better big bit both but can cause come coming could day decided did different does doing
    done down each easy either else end enough even every everybody everyone everything few find fine first for from
    get gets getting give goes going gonna good got great guess guys had has have having hello her here him his hmm
    how idea important into its just keep kind kinda know last least less let like little long look looking looks lot
    made make makes making many may maybe mean meeting might more morning most much must need needs new next nice not
    nothing now obviously off okay once one ones only other our out over own part people perhaps please point possible
    pretty probably put quite rather really right said same say saying see seems send she should since some somebody
    someone something sorry sort start still stuff such suppose sure take talk talking than thank thanks that the
    their them then there these they thing things think thinking this those though thought three through time today
    tomorrow too try trying two use used using very wanna want wanted was way week well were what whatever when where
    whether which while who whole why will with without work working would yeah yep yes yet you your alright monday
    tuesday wednesday thursday friday""".split()  # noqa: SIM905
)
_COMMON_ZH = re.compile(
    "我们|你们|他们|咱们|大家|这个|那个|这边|那边|这样|这么|那么|什么|怎么|可以|可能|应该|觉得|就是|还是|但是|因为|所以|如果|然后|已经|现在|今天|明天"
    "|一下|一个|一些|没有|没问题|问题|需要|负责|主要|讨论|会议|决定|同意|建议|完成|时候|知道|比较|其实|之前|[下本这]?周[一二三四五六日]?前?"
    "|[的了吗呢吧啊嗯呀我你他她是在和就都也把被那这个不很还有要来去先再说好给得]"
)
_LONGEST_ZH = 6


def terms(text: str) -> set[str]:
    return set(_terms(text))


def weigh(texts: Sequence[str], names: Sequence[str]) -> dict[str, float]:
    """Terms used in more than one sentence; a phrase counts for more than a word."""
    people = terms(", ".join(names))
    uses = Counter(term for text in texts for term in sorted(terms(text) - people))
    return {term: count * _size(term) for term, count in uses.items() if count > 1}


def main_topics(weights: dict[str, float], most: int) -> list[str]:
    chosen: list[str] = []
    for term in sorted(weights, key=lambda term: -weights[term]):
        if len(chosen) == most:
            break
        if not any(_parts(term) & _parts(other) for other in chosen):
            chosen.append(term)
    return chosen


def telling(texts: Sequence[str], weights: dict[str, float], most: int) -> list[int]:
    """The best sentence of each stretch of the meeting, each about something that those before it were not."""
    left, chosen = dict(weights), []

    def worth(at: int) -> float:
        own = terms(texts[at])
        return sum(1 + math.log1p(left.get(term, 0)) for term in own) / math.sqrt(len(own) + 10)

    stretches = min(most, len(texts))
    for n in range(stretches):
        best = max(range(n * len(texts) // stretches, (n + 1) * len(texts) // stretches), key=worth)
        if len(own := terms(texts[best])) > 2:
            chosen.append(best)
            left |= dict.fromkeys(own, 0)
    return chosen


def _terms(text: str) -> Iterator[str]:
    for run in re.findall(f"[{HAN}]+", _COMMON_ZH.sub(" ", text)):
        for size in range(2, _LONGEST_ZH + 1):
            yield from (run[at : at + size] for at in range(len(run) - size + 1))
    before = ""
    for word in re.findall(r"[a-z][a-z'’_-]*|[^a-z\s]", re.sub(r"https?://\S+", " ", text.lower())):
        word = word if len(word) > 2 and word.isalpha() and word not in _COMMON_EN else ""
        if word:
            yield from (word, f"{before} {word}") if before and before != word else (word,)
        before = word


def _size(term: str) -> float:
    return (2.5 if " " in term else 1) if term.isascii() else len(term) - 1


def _parts(term: str) -> set[str]:
    if term.isascii():
        return {word[:5] for word in term.split()}
    return {term[at : at + 2] for at in range(len(term) - 1)}
