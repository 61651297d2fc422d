"""The words around a date: those that belong to its phrase, and those that say whether it is the deadline."""

import re

from yishi.reading.deadlines import chinese, english


def _cue(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


_LIMIT = (
    r"\b(?:(?:due|deadline|ddl|eta)(?: date)?(?: is)?(?: by| on)? ?[:是]? ?"
    r"|(?:on or before|by|before|until|till?|no later than|not later than|nlt|ahead of|prior to|latest)(?: the)? )"
    r"|截[止至](?:到|时间|日期)?[是为:]? ?|(?:最晚|最迟|不[晚迟]于|不超过|限期?(?<![权上下有]限)) ?"
)
_DAY_PART = "(?:morning|afternoon|arvo|evening|night|lunchtime|lunch)"
_ZONE = r"(?: (?:[ecmp][sd]?t|utc|gmt|bst|cest|cet|ist|sgt|(?:my|your|our|their|local) time|sharp)\b)?"
_TIME = rf"(?:{english.CLOCK}{_ZONE}|{english.SHIFT}|first thing|{_DAY_PART}\b)"

# These belong to the phrase, and go with it when it is cut out of a title.
LEAD = _cue(
    rf"(?:{_LIMIT}|\b(?:on|at|sometime|some time|around|later|early"
    rf"|late|between|within|(?:the )?end of|first thing|the {_DAY_PART} of) "
    r"|赶在|(?<![现存实正所])在|(?<![关对由等至属])于){1,4}$"
)
TRAIL = _cue(
    rf"(?:当天|那天)?(?: ?{chinese.DAY_PART})?(?: ?{chinese.CLOCK}(?! ?[ap]m))?"
    rf"(?:{chinese.SHIFT}|(?:结束|[开例周晨早组晚]会)(?=[之以]?前))?"
    rf"(?: (?:at |by |before |around |in the |@ ?)?{_TIME}| [ap]m\b"
    rf"| (?:at|by) \d\d?\b(?!%|[./-]\d)){{0,2}}{_ZONE}(?:左右|前后)?"
    r"(?P<limit> ?[之以]?前(?![端台往面期置提])| ?[之以]?内(?![部容网测存])"
    r"|截止|为止|,? (?:at the (?:very )?)?latest\b)?"
)
LIMIT = _cue(rf"{_LIMIT}|\bwithin\b|赶在")

# Between two wordings of one date, and between the ends of a range or a choice.
SAME = _cue(r",? ?\(?(?:on |of |by |at )?|的|\(")
RANGE = _cue(r" ?(?:[-~/、到至]|或者?|to|or|and|through|thru|till?|until) ?")

# These make a date of what might be something else.
INTRODUCED = _cue(
    r"(?:定在|定于|约在|约|预计|计划|争取|大概|还要|还得|需要|给我|给你|那就|就"
    r"|[等要得]到|\b(?:on|needs?|takes?|aiming for|targeting)) ?$"
)
ACTED_ON = _cue(
    r" ?(?:我们?|你们?|就|能|可以|会|再|要|得|必须|一定|肯定|应该|准时|正式|才|先|全部){0,3}"
    r"(?:[交给发出到把]|提[交测]|上线|完[成工]|[搞做弄写改]|回复|答复|反馈|验收|到货"
    r"|送|寄|开[会始工]|付|结|补|见|定稿|过一|安排|处理|吧|行|可以)"
)
# "I'll send the draft 10/6": what ends a promise is its date.
PROMISED = _cue(
    r"(?:\bwill|'ll) (?:send|deliver|finish|submit|share|post|do) (?:it|that|this|them|(?:the|a|my|our) [a-z]{1,12}) $"
)
CLAUSE_END = _cue(r"\s?(?:[,，。.!！;；?？)\n]|$)")

# Corrections and moves.
MOVE = _cue(r"改|挪|推|延|提前|\b(?:mov|push|pull|br(?:ing|ought)|chang|resched|shift|bump|slip)")
CHOSEN = _cue(
    r"(?:(?:改|挪|推迟?|延[期后迟长]?|顺延|提前|调整?|换)[到至成为在]|改|而是|应该是"
    r"|\b(?:(?:mov|push|pull|chang|reschedul|shift|bump|slipp?|postpon|extend|delay)[a-z]{0,3}(?: [a-z]{1,9}){0,3} to"
    r"|make (?:it|that)|i meant?|actually,?|now|how about)) ?$"
)
DROPPED_BEFORE = _cue(
    r"(?:不是|不要|不用|别等到?|原定于?|原计划|(?:原来|原本|本来|之前)[说定]?[的好]?是?|从|由|赶不上"
    r"|\b(?:not|instead of|rather than|from|since|was|originally|said|can(?:'?t|not) (?:do|make)(?: it)?)) ?$"
)
DROPPED_AFTER = _cue(
    r"[我是]?(?:肯定|可能|估计|怕是|恐怕)?(?:来不及|不行|赶不|[做搞弄交完给出][不唔]"
    r"|没空|没时间|太[赶紧晚]|请假|休假|出差|不在|有事|开始|起(?!草))"
    r"| (?:won'?t|doesn'?t|isn'?t|is (?:too|not|out)|i'?m (?:off|out|away))\b"
)
# A weekday with no week is the last one when the clause is about the past.
PAST_BEFORE = _cue(
    r"\b(?:since |(?:i|we|he|she|they|it) (?:already |just )?"
    r"(?:sent|did|finished|shipped|merged|met|spoke|talked|discussed|emailed|submitted|went|got|had|broke|happened)\b"
    r"(?: (?!to\b|and\b|but\b|will\b)[a-z]{1,12}){0,4} )$"
)
PAST_AFTER = _cue(r"[我们他她就]{0,3}(?:已经|已[发交提]|(?:说|提|发|讲|问|聊|开|看)过(?![去来]))")
