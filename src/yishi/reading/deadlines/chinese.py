"""Chinese wordings of a date, Cantonese included. The text is already folded to simplified characters."""

import re
from collections.abc import Callable
from datetime import date

from yishi.reading.deadlines import days, holidays
from yishi.reading.deadlines.days import FRIDAY, LAST, MONDAY, SUNDAY, WEDNESDAY, after
from yishi.reading.deadlines.holidays import SPRING_FESTIVAL, Holiday, works
from yishi.reading.deadlines.rule import Kind, Read, rules
from yishi.reading.deadlines.spelling import number

_DIGIT = "[一二两俩三四五六七八九十廿卅]"
_NUMBER = rf"(?:\d{{1,3}}|{_DIGIT}{{1,3}})"
_START = r"(?<![\d.第一二两三四五六七八九十])"
# Of 3-5天, the larger end.
COUNT = rf"{_START}(?:{_NUMBER} ?[-~到至] ?)?({_NUMBER}|几) ?"
_NTH = rf"(?:第|(?=最后))({_NUMBER}|最后一)"
_WEEK = "(?:周|星期|礼拜)"
# Not the 下 of 改一下周五给你, nor the 本 of 脚本周一给你.
_WHICH = "(下个?下|再下|(?<![一线以私剩底])下|(?<![版脚文样成剧基账课])本|这|今|呢|当)一?个?"
# 周一定 is 周 and 一定; 一周三次 is how often.
_DAY_NAME = r"([二三四五六日天]|一(?!定|起|直|下[^班午昼]|些|般|共|样|次)|[1-7](?![\d点:号个]))(?!次)"
_YEAR = r"(?:(20\d\d|[23]\d|今|本|明|后) ?年度?的? ?)?"
_MONTH = rf"{_YEAR}{_START}(1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九元]) ?月份?"
_NOT_A_DAY = (
    "(?![楼线机房厅门床桌仓库馆店车位厂院柜口窗台字码色球板炉井栋池线]|会议|教室|文件|设备|方案|电池|工位|选手)"
)
_WORKDAY = "个?工作[日天]"
_WITHIN = "(?:[之以]?后|(?=左右|[之以]?内))"
_MONTH_PARTS = {"初": 5, "头": 5, "上旬": 10, "中旬": 20, "中上旬": 20, "中下旬": LAST, "下旬": LAST, "中": 15}
_MONTH_PART = "(中?[上下]旬|中旬|初(?![稿步版审])|头|中(?![午心])|底|末|尾)"
_WEEK_PARTS = {"初": MONDAY, "头": MONDAY, "中": WEDNESDAY, "末": SUNDAY, "尾": SUNDAY}
_YEAR_PARTS = {"初": 1, "中": 6}
_HOLIDAY = rf"(?<![\d十点月周期拜第])({'|'.join(holidays.CHINESE)})节?(?:小?长假|假期|放假|放完假|假|大促)?"
_BACK = (
    rf"(?:[之以过]?后|结束后?|回来后?|收假|复工|开工)(?:上班|回来|开工)?的?(?:第({_NUMBER})(天"
    rf"|{_WORKDAY}|个?{_WEEK})|({_NUMBER})(天|{_WORKDAY}|个?{_WEEK}))?"
)
CLOCK = rf"(?:\d\d?:\d\d|{_NUMBER} ?[点时](?:钟|整|半|\d\d分?|{_NUMBER}[分刻])?)"
DAY_PART = "(?:[上下中晌]午|[上下晏]昼|一大?早|清[早晨]|早[上晨]?|朝早|晚(?:上|间|些时候|点)?|傍晚|凌晨|夜里|白天)"
SHIFT = "(?:[上下]班|[放收]工|午饭|晚饭|午休|睡觉?|天[黑亮]|[开关]门|打烊|[开闭]店|收[盘市]|交班|放学)"


def _ahead(word: str | None) -> int | None:
    """How many weeks, months or quarters on 下下, 下 and 本 are."""
    return word.count("下") + word.count("再") if word else None


def _year(word: str | None, today: date) -> int | None:
    if not word:
        return None
    return 2000 + int(word) % 100 if word.isdecimal() else today.year + {"明": 1, "后": 2}.get(word, 0)


def _month_number(word: str) -> int:
    return 1 if word == "元" else number(word)


def _month(m: re.Match[str], today: date) -> date:
    """The end of the month that `_MONTH` matched."""
    return days.named_month(today, _month_number(m[2]), _year(m[1], today))


def _date(m: re.Match[str], today: date) -> date:
    return days.in_year(today, _month_number(m[2]), number(m[3]), _year(m[1], today))


def _weekday(word: str) -> int:
    return SUNDAY if word in "日天" else number(word) - 1


def span(today: date, count: int, unit: str, half: bool = False) -> date:
    if "工作" in unit:
        return days.working_days(today, count, works)
    if "月" in unit:
        return after(days.months_after(today, count), 15 * half)
    if "年" in unit:
        return days.months_after(today, 12 * count + 6 * half)
    if re.search("小时|钟头|h", unit):
        return after(today, count // 24)
    return today if "分钟" in unit else after(today, count * (1 if unit in "天日" else 7))


def _in_month(tail: str, pick: Callable[..., date]) -> dict[str, Read]:
    """Rules for a part of a month, be it named (10月) or relative (下个月). `pick` gets it and the groups of `tail`."""
    return {
        _MONTH + tail: lambda m, t: pick(_month(m, t), *m.groups()[2:]),
        rf"(?:{_WHICH})?月{tail}": lambda m, t: days.in_some_month(
            t, _ahead(m[1]), lambda month: pick(month, *m.groups()[1:])
        ),
    }


def _back(holiday: Holiday, m: re.Match[str], today: date) -> date:
    """The day that `_BACK` matched."""
    *_, nth, nth_unit, within, within_unit = m.groups()
    count, unit = number(nth or within or "1"), nth_unit or within_unit or "天"
    if re.search(_WEEK, unit):
        return days.part_of_week(holiday.back(today), FRIDAY, count - 1)
    return holiday.back(today, count)


def _before_the_new_year(today: date) -> date:
    """年前 means the Spring Festival once that is in sight, and the calendar year until then."""
    return SPRING_FESTIVAL.before(today) if today.month in (11, 12, 1, 2) else date(today.year, 12, 31)


def _day_of_the_new_year(m: re.Match[str], today: date) -> date | None:
    """A bare 初八 is of the first lunar month only when that is near."""
    since = number(m[1]) - 1
    day = after(SPRING_FESTIVAL.next(today, grace=since), since)
    return day if not m[0].startswith("初") or day <= after(today, 30) else None


def _working_day_of_the_week(m: re.Match[str], today: date) -> date:
    monday, nth = after(today, 7 * (_ahead(m[1]) or 0) - today.weekday()), number(m[2])
    return days.working_days(after(monday, 7 if nth < 0 else -1), nth, works)


def _year_part(m: re.Match[str], today: date) -> date:
    return days.named_month(today, _YEAR_PARTS.get(m[2], 12), _year(m[1], today))


_NO_DEADLINE: dict[str, Read] = dict.fromkeys(
    [
        rf"(?:(?<![马加晚早网线以会])上{{1,2}}|每)一?个?{_WEEK}(?:{_DAY_NAME}|[末初中])?",
        rf"(?:(?<![马加])上{{1,2}}|每)个?(?:月|季度)的?(?:{_NUMBER}[号日]|{_MONTH_PART})?",
        rf"(?:去|每|(?<![提之以目])前)年的?(?:年?[底初中末]|{_NUMBER}月(?:{_NUMBER}[号日]?|{_MONTH_PART})?)",
        rf"(?:昨[天日晚儿]|每[天日晚]|(?<![提之以目])前天|[琴寻]日){DAY_PART}?(?:{CLOCK}|{SHIFT})?",
        rf"(?:{_NUMBER}|[几多半])年[之以]?前",
        # Days that are not worked out here, and that must not pass for a solar date or the next public holiday.
        rf"(?:[农阴旧]历{_NUMBER}|腊)月初?{_NUMBER}[号日]?",
        "(?:重阳|七夕|中元|腊八|父亲|复活|购物|年货|音乐|艺术|电影|文化)节",
    ],
    lambda m, t: None,
)
_DATES: dict[str, Read] = {
    rf"{_MONTH}的? ?(?:{_NUMBER}[-~到至])?({_NUMBER})(?: ?[号日]"
    rf"|(?![\d个家人万元条件单台次款份天周点%])(?!{_DIGIT}))": _date,
    rf"{_WHICH}月的?(?:{_NUMBER}[-~到至])?({_NUMBER})(?:[号日]|(?=[之以]?前))": lambda m, t: days.in_month(
        t, number(m[2]), _ahead(m[1])
    ),
    rf"(?:正月初?|大?年初)({_DIGIT}{{1,2}})": _day_of_the_new_year,
    rf"(?<![月年当最起期周])初({_DIGIT})(?![学生班年的])": _day_of_the_new_year,
    **_in_month(f"[底初]?的?{_NTH}{_WORKDAY}", lambda month, nth: days.nth_working_day(month, number(nth), works)),
    **_in_month(
        f"的?{_NTH}个{_WEEK}{_DAY_NAME}", lambda month, nth, name: days.nth_weekday(month, _weekday(name), number(nth))
    ),
    **_in_month("底?的?最后一天", lambda month: month),
    **_in_month("的?第一天", lambda month: month.replace(day=1)),
}
_DAYS: dict[str, Read] = {
    rf"(?:{_WHICH})?{_WEEK}(?:一、?二|二、?三|三、?四|四、?五|五、?六|六、?日)(?![点时个天十号份人次])": (
        lambda m, t: days.weekday(t, _weekday(m[0][-1]), _ahead(m[1]))
    ),
    rf"{_WHICH}{_WEEK}的?{_WEEK}?{_DAY_NAME}": lambda m, t: days.weekday(t, _weekday(m[2]), _ahead(m[1])),
    r"(?<![如至])今(?:[天日晚早晨夜朝]|儿个?)|(?<![基根日成])本日|即日(?=内)|当[天日](?=内)": lambda m, t: t,
    r"今明两?天|明(?:天(?!气(?!温))|[日早晚晨]"
    r"|朝(?![的那皇])|儿个?|个儿?(?!月))|听[日朝晚]|隔天|次日": lambda m, t: after(t, 1),
    r"(?<![然最之以前随此今])(?:明|(大{1,2}))?后(?:[天日]|儿个?)": lambda m, t: after(t, 2 + len(m[1] or "")),
    rf"下一?{_WORKDAY}": lambda m, t: days.working_days(t, 1, works),
    rf"{COUNT}({_WORKDAY})(?![之以]?前)(?:[之以]?后)?": lambda m, t: span(t, number(m[1]), m[2]),
    rf"{COUNT}(?:个?自然|个(半)?多?)?(天|日(?!后)|{_WEEK}|月|年|小时|钟头|h|分钟)(?:时间)?{_WITHIN}": lambda m, t: span(
        t, number(m[1]), m[3], bool(m[2])
    ),
    rf"半个?(天|月|年|小时|钟头){_WITHIN}": lambda m, t: span(t, 0, m[1], half=True),
    rf"(?:再过|(?<![不超经错难])过|未来|接下来){COUNT}个?(天|{_WEEK}|月)": lambda m, t: span(t, number(m[1]), m[2]),
    r"(?<![环细章调季字情])(?:节|(长假)|(?:放假|假期))(?=[之以]?前)": lambda m, t: holidays.next_break(
        t, at_least=3 if m[1] else 1
    ).before(t),
    rf"(?<![环细章调季字情])(?:过完节|(?:节|长假|假期){_BACK})": lambda m, t: _back(
        holidays.next_break(t, grace=4), m, t
    ),
    r"(?<![\d今明半])年(?=前)": lambda m, t: _before_the_new_year(t),
    rf"(?<![\d几多半明])(?<!{_DIGIT})(?:过完年|开年|年{_BACK})": lambda m, t: _back(SPRING_FESTIVAL, m, t),
    rf"{_HOLIDAY}(?:[之以]?前的?(?:最后)?一(?:天|{_WORKDAY})|(?=[之以]?前(?!{_NUMBER}[个天周])))": lambda m, t: (
        holidays.named(m[1]).before(t)
    ),
    rf"{_HOLIDAY}{_BACK}": lambda m, t: _back(holidays.named(m[1]), m, t),
    rf"{_HOLIDAY}(?:当天|那天|(?=[之以]?前{_NUMBER}[个天周]))": lambda m, t: holidays.named(m[1]).next(t),
    rf"{_WHICH}{_WEEK}的?{_NTH}{_WORKDAY}": _working_day_of_the_week,
}
_PERIODS: dict[str, Read] = {
    rf"{_WHICH}{_WEEK}(?![会报边围期年]|例会)": lambda m, t: days.part_of_week(t, FRIDAY, _ahead(m[1])),
    rf"(?:{_WHICH}{_WEEK}?)?{_WEEK}末(?=[之以]?前)": lambda m, t: days.part_of_week(t, FRIDAY, _ahead(m[1])),
    rf"(?:{_WHICH}{_WEEK}?)?{_WEEK}(初(?![稿步版审])|头|中(?![午心])|末|尾)": lambda m, t: days.part_of_week(
        t, _WEEK_PARTS[m[2]], _ahead(m[1])
    ),
    r"周(?=内)": lambda m, t: days.part_of_week(t, FRIDAY, 0),
    **_in_month(f"月?的?{_MONTH_PART}", lambda month, part: days.part_of_month(month, _MONTH_PARTS.get(part, LAST))),
    **_in_month(f"的?{_NTH}个?{_WEEK}", lambda month, nth: days.nth_weekday(month, FRIDAY, number(nth))),
    rf"{_WHICH}月(?:结束)?(?=[之以]?[内前])|月(?=内)": lambda m, t: days.month_end(t, _ahead(m[1]) or 0),
    rf"(?:{_WHICH})?季度?(?:[末底尾]|结束|(?=内))": lambda m, t: days.quarter_end(t, _ahead(m[1]) or 0),
    r"(?:(20\d\d|今|本|明|后)年?)?年(底|末|尾|终(?=[之以]?前)|初|中(?![总会大标心])|(?=内))": _year_part,
}
# These also say which report or which figures (三季度的数据), or how long something took.
_CUED_PERIODS: dict[str, Read] = {
    _MONTH: _month,
    rf"{_WHICH}月": lambda m, t: days.month_end(t, _ahead(m[1]) or 0),
    rf"{_WHICH}季度?": lambda m, t: days.quarter_end(t, _ahead(m[1]) or 0),
    rf"{_YEAR}(?:第?([1-4一二三四])季度?|\bq([1-4]) ?)(?:[末底尾]|结束)?": lambda m, t: days.named_month(
        t, 3 * number(m[2] or m[3]), _year(m[1], t)
    ),
    rf"{_YEAR}([上下])半年": lambda m, t: days.named_month(t, 6 if m[2] == "上" else 12, _year(m[1], t)),
    r"([上下])半个?月": lambda m, t: days.in_some_month(
        t, None, lambda month: days.part_of_month(month, 15 if m[1] == "上" else LAST)
    ),
    r"今年": lambda m, t: date(t.year, 12, 31),
    rf"(?<![了过每前近那头])(?:这|就这)?{COUNT}(?:个(半)?|(?!月))(天"
    rf"|{_WEEK}(?![一二三四五六日天末])|月|小时|钟头)(?![之以]?前)(?:时间)?": lambda m, t: span(
        t, number(m[1]), m[3], bool(m[2])
    ),
    r"(?<![了过每前近])半个?(天|月|年|小时|钟头)(?![之以]?前)": lambda m, t: span(t, 0, m[1], half=True),
    rf"{_HOLIDAY}(?!\d)": lambda m, t: holidays.named(m[1]).next(t),
    "当[天日]": lambda m, t: t,
}

RULES = [
    *rules(Kind.DATE, _NO_DEADLINE),
    *rules(Kind.DATE, _DATES),
    *rules(Kind.DAY, _DAYS),
    *rules(
        Kind.DAY_OF_MONTH,
        {
            rf"{_START}(?:{_NUMBER}[-~到至])?({_NUMBER}) ?[号日](?![之以]?内){_NOT_A_DAY}": lambda m, t: days.in_month(
                t, number(m[1])
            )
        },
        needs_cue=True,
    ),
    *rules(Kind.WEEKDAY, {rf"{_WEEK}{_DAY_NAME}": lambda m, t: days.weekday(t, _weekday(m[1]))}),
    *rules(Kind.PERIOD, _PERIODS),
    *rules(Kind.PERIOD, _CUED_PERIODS, needs_cue=True),
    *rules(Kind.SHIFT, {rf"(?:{SHIFT}|{DAY_PART})(?=[之以]?前)": lambda m, t: t}),
    *rules(Kind.SHIFT, {"[上下中]午|晚上|傍晚|下昼": lambda m, t: t}, needs_cue=True),
    *rules(
        Kind.HOUR,
        {rf"{DAY_PART} ?{CLOCK}|(?<![\d早晚快有差这那第])(?!一点(?![钟半前])){CLOCK}": lambda m, t: t},
        needs_cue=True,
    ),
]
