import os
from datetime import date

import pytest

from yishi.core.errors import InputError
from yishi.transcripts.files import read_source
from yishi.transcripts.source import Hints

TALK = [("林岚", "2026-03-20 09:05", "货架要换\n先量尺寸"), ("何川", "2026-03-20 14:30", "我来")]
PASTED = {
    "whatsapp": "20/03/2026, 09:05 - 林岚: 货架要换\n先量尺寸\n20/03/2026, 09:06 - 何川 left\n"
    "20/03/2026, 14:30 - 何川: 我来",
    "ios": "[3/20/26, 9:05:00\u202fAM] 林岚: 货架要换\n先量尺寸\n"
    "\u200e[3/20/26, 9:06:00\u202fAM] 店: \u200e何川 joined\n"
    "[3/20/26, 2:30:00\u202fPM] 何川: 我来",
    "chinese-phone": "2026/3/20 上午9:05 - 林岚: 货架要换\n先量尺寸\n2026/3/20 下午2:30 - 何川: 我来",
    "dotted": "20.3.2026 9.05 - 林岚: 货架要换\n先量尺寸\n20.3.2026 14.30 - 何川: 我来",
    "bracketed-time": "[2026-03-20 09:05] 林岚\n货架要换\n先量尺寸\n[2026-03-20 14:30] 何川\n我来",
    "name-first": "林岚 2026-03-20 09:05\n货架要换\n先量尺寸\n\n何川 2026-03-20 14:30\n我来",
    "time-first": "2026-03-20 09:05:00 林岚\n货架要换\n先量尺寸\n2026-03-20 14:30:00 何川\n我来",
    "one-line": "门店群记录\n\n2026年3月20日 9:05 林岚：货架要换\n先量尺寸\n2026年3月20日 14:30 何川：我来",
    "brackets": "林岚 (Mar 20, 2026 9:05 AM): 货架要换\n先量尺寸\n何川 (Mar 20, 2026 2:30 PM): 我来",
    "telegram": "林岚, [20.03.2026 09:05]\n货架要换\n先量尺寸\n\n何川, [20.03.2026 14:30]\n我来",
    "stacked": "林岚\n2026年03月20日 09:05\n货架要换\n先量尺寸\n\n何川\n2026年03月20日 14:30\n我来",
    "divider": "—— 2026-03-20 ——\n林岚 09:05\n货架要换\n先量尺寸\n何川撤回了一条消息\n何川 14:30\n我来",
    "qq": "2026-03-20 9:05:00 【店长】林岚(20001)\n货架要换\n先量尺寸\n[图片]\n\n"
    "2026-03-20 9:06:00 系统消息(10000)\n有人进群\n\n"
    "2026-03-20 14:30:00 何川<he@example.com>\n我来\n",
    "zoom": "2026-03-20 09:05:00 From 林岚 to Everyone:\n\t货架要换\n\t先量尺寸\n"
    "2026-03-20 14:30:00 From 何川 to Everyone:\n\t我来",
}


@pytest.mark.parametrize("style", PASTED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le"])
def test_every_layout_and_encoding_gives_the_same_chat(files, style, encoding):
    assert files.rows(PASTED[style].replace("\n", "\n" if encoding == "utf-8" else "\r\n").encode(encoding)) == TALK


def test_what_copying_adds_is_dropped(files):
    copied = "```text\n20/03/2026, 09:05 - Zoe\u0308: the\u00a0van\0\n```\n"
    assert [(m.sender, m.text, m.link[-3:]) for m in files.messages(copied)] == [("Zoë", "the van", "#L2")]


def test_a_table_inside_a_message_does_not_change_the_format(files):
    chat = "20/03/2026, 09:05 - Mia: like this\nsender,text\nRaj,approved"
    assert [m.sender for m in files.messages(chat)] == ["Mia"]
    assert files.source("Mia: we need id, sender, text\nRaj: ok").format == "pasted"


def test_a_whatsapp_zip_is_named_after_its_chat(files):
    packed = files.zipped({"_chat.txt": PASTED["ios"], "list.txt": "nails", "photo.jpg": b"\xff\xd8"})
    assert list(files.source(packed, "WhatsApp Chat - Shop (2).zip").chats) == ["Shop"]


def test_a_longer_export_repeats_nothing_and_twins_stay_two(files):
    twins = "20/03/2026, 09:05 - Mia: ok\n" * 2
    short = files.messages(twins)
    longer = files.messages(f"19/03/2026, 08:00 - Raj: hi\n{twins}20/03/2026, 09:05 - Mia: ok\n")
    assert [(m.id, m.key) for m in longer[1:3]] == [(m.id, m.key) for m in short]
    assert len({m.key for m in longer}) == len({m.id for m in longer}) == 4


def test_an_ambiguous_date_names_the_line_the_value_and_the_option(files):
    chat = "02/02/2026, 09:05 - Mia: hi\n01/02/2026, 09:05 - Mia: hello"
    with pytest.raises(InputError, match=r"line 2: 01/02/2026 .*--date-order dmy"):
        files.source(chat)
    assert files.rows(chat, date_order="mdy")[0][1] == "2026-01-02 09:05"
    assert files.rows(f"{chat}\n13/02/2026, 09:05 - Mia left")[0][1] == "2026-02-01 09:05"
    with pytest.raises(InputError, match=r'line 1: "20/03/2026, 09:05"'):
        files.source(PASTED["whatsapp"], date_order="mdy")


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("「老板：同意\n去办吧」\n- - - - - - - -\n真的吗", "> 「老板：同意\n> 去办吧」\n真的吗"),
        ("回复 老板: 同意\n真的吗", "> 回复 老板: 同意\n真的吗"),
        ("你看\n[19/03, 08:00] 老板: 同意\n去办吧", "你看\n> [19/03, 08:00] 老板: 同意\n> 去办吧"),
        ("你看\n--- Forwarded message ---\n同意", "你看\n> --- Forwarded message ---\n> 同意"),
        (">>> 同意\n去办吧", "> 同意\n> 去办吧"),
        ("@\u2068何川\u2069 引用一下报价", "@何川 引用一下报价"),
    ],
)
def test_quoted_words_are_not_the_senders(files, written, text):
    assert [m.text for m in files.messages(f"20/03/2026, 09:05 - 林岚: {written}")] == [text]


def test_qq_keeps_chats_and_accounts_apart(files):
    rule = "=" * 64
    one, two = (f"{rule}\n消息分组:群\n{rule}\n消息对象:{name}\n{rule}\n\n" for name in ("门店", "仓库"))
    source = files.source(
        f"{one}2026-03-20 9:05:00 何川(20001)\n早\n\n2026-03-20 9:06:00 何川(20002)\n同意\n\n"
        f"{two}2026-03-20 9:07:00 川哥(20001)\n改名了\n"
    )
    senders = {chat: [m.sender for m in messages] for chat, messages in source.chats.items()}
    assert senders == {"门店": ["何川 (20001)", "何川 (20002)"], "仓库": ["何川 (20001)"]}
    assert "何川 (20002)" in source.warnings[0]


ZOOM = (
    "00:01:00\tMia:\tShall we hire the larger van?\r\n"
    '00:02:00\tRaj:\tReplying to "Shall we hire the la..."\n\nMaybe\n00:02:30\tMia:\tApproved\r\n'
    '00:03:00\tRaj:\tReacted to "Shall we hire the la..." with 👍\r\n'
)


def test_zoom_replies_reactions_and_pasted_lines(files):
    asked, answer = files.messages(ZOOM)
    assert (answer.sender, answer.reply_to) == ("Raj", asked.id)
    assert answer.text == "> Shall we hire the la...\nMaybe\n> 00:02:30\tMia:\tApproved"


def test_a_missing_date_comes_from_the_option_the_name_or_the_file_and_never_changes_keys(files):
    os.utime(path := files.write(ZOOM), (1772413200, 1772413200))
    sources = [files.source(ZOOM, "GMT20260305-0900.txt", day=day) for day in (date(2026, 3, 9), None)]
    sources.append(read_source(path, Hints()))
    firsts = [next(iter(source.chats.values()))[0] for source in sources]
    assert [f"{m.time:%d %H:%M}" for m in firsts] == ["08 16:01", "04 16:01", "02 00:01"]
    assert len({m.key for m in firsts}) == 1
    assert [any("--date " in warning for warning in source.warnings) for source in sources] == [False, False, True]


def test_an_irc_channel(files):
    log = (
        "--- Log opened Fri Mar 20 23:00:00 2026\n23:58 -!- raj has joined #ops\n23:59 <@mia> raj: \x02restart\x02 it\n"
        "00:01 < raj> note: done\n00:02 <ci-bot> green"
    )
    assert files.rows(log)[:2] == [
        ("mia", "2026-03-20 23:59", "@raj restart it"),
        ("raj", "2026-03-21 00:01", "note: done"),
    ]
    assert [m.bot for m in files.messages(log)] == [False, False, True]


def test_a_date_with_no_year_is_the_latest_such_day(files):
    chat = "林岚 12月31日 23:00\n盘完了\n何川 1月1日 08:00\n好"
    assert [row[1] for row in files.rows(chat, day=date(2026, 1, 3))] == ["2025-12-31 23:00", "2026-01-01 08:00"]
