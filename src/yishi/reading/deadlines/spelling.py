"""One spelling for the rules to match, and numbers in words."""

import string

_FOLDED = str.maketrans(
    string.ascii_uppercase
    + "０１２３４５６７８９／．－：（）～–—’\u3000\xa0"
    + "週禮個號後兩這內聽節國慶聖誕雙時點鐘頭過會來間遲從為現歲勞動農曆臘幾兒緊發給於週終當畫晝開結線長數約",
    string.ascii_lowercase
    + "0123456789/.-:()~--'  "
    + "周礼个号后两这内听节国庆圣诞双时点钟头过会来间迟从为现岁劳动农历腊几儿紧发给于周终当画昼开结线长数约",
)
_DIGITS = {
    c: n for n, cs in enumerate(["零〇", "一", "二两俩", "三仨", "四", "五", "六", "七", "八", "九"]) for c in cs
}
CARDINALS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen"
    "|eighteen|nineteen|twenty"
)
ORDINALS = (
    "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|thirteenth|fourteenth"
    "|fifteenth|sixteenth|seventeenth|eighteenth|nineteenth|twentieth"
)
_WORDS = {word: n for words in (CARDINALS, ORDINALS) for n, word in enumerate(words.split("|"), 1)}
_WORDS |= {"thirty": 30, "thirtieth": 30, "forty": 40, "sixty": 60, "ninety": 90, "a": 1, "an": 1, "another": 1}
_WORDS |= {"couple": 2, "few": 3, "several": 3, "几": 3, "last": -1, "final": -1, "最后一": -1}


def fold(text: str) -> str:
    """Lower case, half width and simplified, character for character, so that offsets hold."""
    return text.translate(_FOLDED)


def number(text: str) -> int:
    """A count or an ordinal. "Last" is -1, and a rough count (两三) is its larger end."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0].isdecimal():
        return int(text.rstrip("stndrh"))
    if text.isascii():
        return sum(_WORDS[word] for word in text.replace("-", " ").split())
    tens, ten, units = text.replace("廿", "二十").replace("卅", "三十").rpartition("十")
    ones = _DIGITS[units[-1]] if units else 0
    return (_DIGITS[tens[-1]] if tens else 1) * 10 + ones if ten else ones
