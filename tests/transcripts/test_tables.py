import io
from datetime import datetime

import openpyxl
import pytest

from yishi.core.errors import InputError

TALK = [("林岚", "2026-03-20 09:05", "货架要换, 先量"), ("何川", "2026-03-20 14:30", "我来")]


@pytest.mark.parametrize(
    "table",
    [
        'time,sender,text\n2026-03-20T09:05,林岚,"货架要换, 先量"\n2026-03-20T06:30Z,何川,我来',
        "门店群\n导出于三月\n\n发送时间;发送人;消息内容\n2026/3/20 9:05;林岚;货架要换, 先量\n;;\n"
        "2026/3/20 14:30;何川;我来",
        "Date\tTime\t Sender Name \tMessage\n20-Mar-26\t9:05 am\t林岚\t货架要换, 先量\n\t2:30 pm\t何川\t我来",
        "时间（北京）,姓名,内容\n1773968700,林岚,货架要换, 先量\n1773988200000,何川,我来\n",
        "| 时间 | 发言人 | 内容 |\n|--|--|--|\n| 20.03.2026 09:05 | 林岚 | 货架要换, 先量 |\n"
        "| 20.03.2026 14:30 | 何川 | 我来 |",
        "内容|昵称|时间|类型\n我来|何川|2026年3月20日 下午2:30|\n有人进群|群|2026年3月20日 10:00|系统消息\n"
        "货架要换, 先量|林岚|2026年3月20日 星期五 9时05分|",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_table_as_people_save_it(files, table, encoding):
    assert files.rows(table.encode(encoding)) == TALK


def test_a_workbook_with_a_title_and_another_sheet(files):
    book = openpyxl.Workbook()
    book.active.append(["说明"])
    sheet = book.create_sheet()
    for row in [["门店群"], [], [None, "时间", "发送人", "内容"]]:
        sheet.append(row)
    for sender, time, text in TALK:
        sheet.append([None, datetime.fromisoformat(time), sender, text])
    book.save(saved := io.BytesIO())
    assert files.rows(saved.getvalue()) == TALK
    assert [turn.line for turn in files.meeting(saved.getvalue()).said] == [4, 5]


def test_optional_columns(files):
    table = (
        "id,chat,sender id,sender,time,text,reply to,bot\n7,A,1,Sam,2026-03-20,hi,,\n8,A,2,Sam,2026-03-20,yo,7.0,TRUE"
    )
    assert [(m.id, m.sender, m.reply_to, m.bot) for m in files.source(table).chats["A"]] == [
        ("7", "Sam (1)", None, False),
        ("8", "Sam (2)", "7", True),
    ]


def test_a_table_with_no_times_is_a_meeting(files):
    assert files.said('speaker,text\nMia,"two\nlines"\nRaj,ok') == [(2, "Mia", "two\nlines"), (4, "Raj", "ok")]


def test_wechatmsg(files):
    reply = "<msg><title>再等等</title><refermsg><content>同意</content></refermsg></msg>"
    table = (
        "localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime,Remark,NickName,Sender\n"
        "1,5,1,0,0,1.77E+09,2,同意,2026-03-20 09:05:00,林岚,lan,wxid_l\n"
        "2,5,10000,0,0,1773968760,2,有人进群,,,,\n"
        f"3,5,49,57,1,1773988200,2,{reply},,,何川,wxid_h\n"
    )
    assert files.rows(table) == [("林岚", "2026-03-20 09:05", "同意"), ("何川", "2026-03-20 14:30", "再等等\n> 同意")]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('time,sender,text\n2026-03-20,Mia,hi\n2026-03-20,Mia,"open\n2026-03-20,Raj,lost', "line 3: this row"),
        ("text,sender,time\nwell, yes,Mia,2026-03-20", "line 2: this row"),
        ("id,time,sender\n1,2026-03-20,Mia", "no header row names both"),
        ("time,sender,text\n", "no messages"),
        ("time,sender,text\nlast week,Mia,hi", 'line 2: "last week"'),
    ],
)
def test_a_bad_row_is_named(files, table, cause):
    with pytest.raises(InputError, match=cause):
        files.source(table)
