from datetime import date

import pytest

from yishi.core.errors import InputError


def test_feishu_minutes(files):
    text = (
        "2026年3月20日 下午 3:10|9分钟 2秒\n\n关键词:\n货架、预算\n\n文字记录:\n林岚 00:04 \n"
        "货架要换。\n\n说话人 2 01:10\n我来。\n"
    )
    assert files.said(text) == [(8, "林岚", "货架要换。"), (11, "说话人 2", "我来。")]
    meeting = files.meeting(text, day=date(2020, 1, 1))
    assert (meeting.began.isoformat(), meeting.assumed) == ("2026-03-20T15:10:00+08:00", False)
    assert files.rows(text, kind="chat")[1] == ("说话人 2", "2026-03-20 15:11", "我来。")


def test_tencent_meeting(files):
    text = "林岚(00:00:04): 货架要换。\n\n何川-发言人1（01:10）:\n我来。\n内容由 AI 生成，仅供参考"
    assert files.said(text) == [(1, "林岚", "货架要换。"), (4, "何川-发言人1", "我来。")]
    meeting = files.meeting(text, "20260320151000-门店周会-转写原文.txt")
    assert (meeting.name, meeting.began.isoformat()) == ("门店周会", "2026-03-20T15:10:00+08:00")


def test_a_sentence_that_spans_cues_is_joined(files):
    zoom = (
        "WEBVTT\n\nNOTE made up\n\n1\n00:00:01.000 --> 00:00:03.000\nMia: Raj will book\n\n"
        "2\n00:00:03.000 --> 00:00:03.500\nRaj: Mm.\n\n3\n00:00:03.500 --> 00:00:05.000\nMia: the van.\n\n"
        "4\n00:00:05.000 --> 00:00:06.000\nMia: ACTION: call them.\n"
    )
    assert files.said(zoom) == [
        (7, "Mia", "Raj will book the van."),
        (11, "Raj", "Mm."),
        (19, "Mia", "ACTION: call them."),
    ]


def test_teams_voices(files):
    teams = "WEBVTT\n\nab/1-0\n00:01.000 --> 00:03.000\n<v Oak, Sam>R&amp;D <b>pays</b>\nfor it.</v><v Mia>Note: fine\n"
    assert files.said(teams) == [(5, "Oak, Sam", "R&D pays for it."), (6, "Mia", "Note: fine")]


def test_srt(files):
    srt = (
        "1\n00:00:01,000 --> 00:00:02,000\n货架下周\n\n2\n00:00:02,000 --> 00:00:03,000\n换掉\n\n3\n"
        "00:00:09,000 --> 00:00:10,000\n散会"
    )
    assert (files.source(srt).format, files.said(srt)) == ("srt", [(3, "", "货架下周换掉"), (11, "", "散会")])
    with pytest.raises(InputError, match="who spoke"):
        files.source(srt, kind="chat")


def test_a_scribed_irc_meeting(files):
    lines = ["scribe: raj", "mia: the van is small", "... and old", "RESOLVED: hire one", "... by May"]
    log = (
        "".join(f"[2026-03-20T07:00:00Z]\t<raj>\t{line}\n" for line in lines)
        + "[2026-03-20T07:01:00Z]\t<sam>\tmia: why?"
    )
    assert files.said(log)[1:] == [
        (2, "mia", "the van is small"),
        (3, "mia", "and old"),
        (4, "raj", "RESOLVED: hire one by May"),
        (6, "sam", "mia: why?"),
    ]


def test_meetbots_own_lines_do_not_count(files):
    log = (
        "15:00:01 <mia> #startmeeting Ops\n15:00:02 <clerk> Useful Commands: #action #agreed\n"
        "15:01:00 <mia> #action raj pay"
    )
    assert files.said(log) == [(1, "mia", "#startmeeting Ops"), (3, "mia", "#action raj pay")]
    assert files.meeting(log).name == "Ops"


def test_pasted_names_are_a_meeting_unless_the_user_says_so(files):
    text = "Mia: we meet at 10:30\nMia: ok\n\n何川：好\nACTION: Raj to pay\nMia: ok"
    assert files.said(text) == [
        (1, "Mia", "we meet at 10:30"),
        (2, "Mia", "ok"),
        (4, "何川", "好"),
        (5, "", "ACTION: Raj to pay"),
        (6, "Mia", "ok"),
    ]
    assert "--kind chat" in files.source(text).warnings[0]
    messages = files.messages(text, kind="chat")
    assert [m.sender for m in messages] == ["Mia", "Mia", "何川", "Mia"] and len({m.key for m in messages}) == 4


@pytest.mark.parametrize(
    "text",
    [
        "# 门店周会\n日期：2026-03-20\n\n## 决议\n  - 林岚：换货架  \n1. 何川月底前量尺寸",
        "2026-03-20 10:00 - 11:00\n1.2.10 版本\n1. 货架 (10:00)\n2. 预算 (10:30)",
        "会议时间：2026年3月20日\n参会人：林岚、何川\n一、货架\n林岚：太旧了\n结论：换",
        "Date: March 20, 2026\nAgenda\n09:00 Budget: Mia\n09:30 Vans: Raj\nDecisions\n- Hire a van\n- Keep the budget",
    ],
)
def test_written_minutes_are_kept_line_for_line(files, text):
    meeting = files.source(text).meeting
    assert (meeting.written, meeting.began.date()) == (True, date(2026, 3, 20))
    assert files.said(text) == [(number, "", line) for number, line in enumerate(text.split("\n"), 1) if line]


def test_prose_is_a_meeting_only_on_request(files):
    prose = "We talked about vans.\n\nRaj will hire one."
    assert [(turn.line, turn.text) for turn in files.meeting(prose).said][1] == (3, "Raj will hire one.")
    with pytest.raises(InputError, match=r"formats are: jsonl, .*whatsapp.*--format"):
        files.source(prose)


def test_a_chat_as_a_meeting_has_only_peoples_own_words(files):
    chat = "20/03/2026, 09:05 - Mia: > approved\nis it?\n20/03/2026, 09:06 - CI Bot: green"
    assert files.said(chat, kind="meeting") == [(1, "Mia", "is it?")]


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(files, *blocks):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    styles = f'<w:styles {space}><w:style w:styleId="1"><w:name w:val="heading 1"/></w:style></w:styles>'
    body = f"<w:document {space}><w:body>{''.join(blocks)}</w:body></w:document>"
    return files.zipped({"word/document.xml": body, "word/styles.xml": styles})


def test_minutes_in_word(files):
    item = paragraph("换货架", '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="3"/></w:numPr>')
    word = docx(
        files,
        paragraph("周会", '<w:pStyle w:val="1"/>'),
        paragraph(""),
        item,
        table(["事项", "负责人"], ["量", "何川"]),
    )
    assert files.said(word) == [
        (1, "", "# 周会"),
        (3, "", "- 换货架"),
        (4, "", "| 事项 | 负责人 |"),
        (5, "", "| 量 | 何川 |"),
    ]


def test_word_is_detected_like_text(files):
    turns = (paragraph(f"{who}   0:0{at}</w:t><w:br/><w:t>Hello.") for at, who in enumerate(["Mia", "Sam Oak"]))
    assert files.said(docx(files, paragraph("Ops call"), *turns)) == [(2, "Mia", "Hello."), (3, "Sam Oak", "Hello.")]
    chat = docx(files, table(["时间", "发送人", "内容"], ["2026-03-20 09:05", "林岚", "甲|乙"]))
    assert files.rows(chat) == [("林岚", "2026-03-20 09:05", "甲|乙")]
