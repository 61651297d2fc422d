import json

import pytest

from yishi.core.errors import InputError
from yishi.transcripts.files import read_source
from yishi.transcripts.source import Hints

NINE = 1772413200  # 2026-03-02 09:00 in Shanghai
NATIVE = [
    {"id": "1", "sender": "Mia", "time": "2026-03-02T09:00", "text": "Who books the {van}?"},
    {"id": "2", "sender": "Raj", "time": "2026-03-02T09:01", "text": "Me", "reply_to": "1"},
]


def test_an_array_of_native_messages_is_the_same_as_its_lines(files):
    lines, array = files.messages("\n".join(map(json.dumps, NATIVE))), files.messages(NATIVE)
    assert [(m.key, m.text, m.reply_to) for m in array] == [(m.key, m.text, m.reply_to) for m in lines]
    assert [m.link.rpartition("#")[2] for m in array] == ["L2", "L8"]
    assert files.said(NATIVE, kind="meeting") == [(2, "Mia", "Who books the {van}?"), (8, "Raj", "Me")]


@pytest.mark.parametrize("name", ["export", "export.jsonl"])
@pytest.mark.parametrize("first", [json.dumps(NATIVE[0])[:-9], json.dumps(NATIVE[0])[5:], str(NATIVE[0]), "My chat"])
def test_a_broken_first_line_of_json_lines_is_named(files, first, name):
    with pytest.raises(InputError, match=r"export.*, line 1: .*[Ee]ach line must be one"):
        files.source(f"{first}\n{json.dumps(NATIVE[1])}", name)


def feishu(number, sender, content, kind="text", **more):
    return {
        "message_id": f"om_{number}",
        "chat_id": "oc_shop",
        "msg_type": kind,
        "create_time": f"{NINE + 60 * number}000",
        "sender": {"id": sender, "sender_type": "app" if sender.startswith("cli") else "user"},
        "body": {"content": content if isinstance(content, str) else json.dumps(content)},
    } | more


def test_a_feishu_dump(files):
    mentions = [
        {"key": "@_user_1", "id": "ou_lin", "name": "林岚"},
        {"key": "@_user_10", "id": "ou_he", "name": "何川"},
    ]
    post = {"title": "盘点", "content": [[{"tag": "at", "user_id": "ou_he"}, {"tag": "text", "text": "看下"}]]}
    items = [
        feishu(0, "ou_he", {"text": "@_user_1 订货，抄送 @_user_10"}, mentions=mentions),
        feishu(1, "ou_lin", {"zh_cn": post}, "post", parent_id="om_0"),
        feishu(2, "ou_lin", "Merged and Forwarded Message", "merge_forward"),
        feishu(3, "ou_he", {"text": "同意\n就这么办"}, upper_message_id="om_2"),
        feishu(4, "cli_ci", {"text": "构建通过"}),
        feishu(5, "", {"template": "{from_user} 进群"}, "system"),
        feishu(6, "ou_new", {"text": "早"}),
    ]
    pages = [{"code": 0, "data": {"has_more": False, "items": page}} for page in (items[:2], items[1:])]
    source = files.source("\n".join(map(json.dumps, pages)))
    assert [(m.sender, m.text, m.reply_to, m.bot) for m in source.chats["oc_shop"]] == [
        ("何川", "@林岚 订货，抄送 @何川", None, False),
        ("林岚", "盘点\n@何川 看下", "om_0", False),
        ("林岚", "> 何川: 同意\n> 就这么办", None, False),
        ("cli_ci", "构建通过", None, True),
        ("ou_new", "早", None, False),
    ]
    assert ["ou_new" in warning for warning in source.warnings] == [True]


def test_a_feishu_event_is_the_same_message_as_in_a_dump(files):
    message = {"message_id": "om_0", "chat_id": "oc_shop", "create_time": f"{NINE}000", "message_type": "text"}
    sender = {"sender_id": {"open_id": "ou_he"}, "sender_type": "user"}
    [heard] = files.messages({"event": {"sender": sender, "message": message | {"content": '{"text": "早"}'}}})
    [listed] = files.messages([feishu(0, "ou_he", {"text": "早"})])
    assert (heard.key, heard.sender, heard.text) == (listed.key, "ou_he", "早")


def slack(number, user, text, **more):
    return {"type": "message", "user": user, "text": text, "ts": f"{NINE + number}.000100"} | more


SLACK = {
    "users.json": [
        {"id": "U1", "name": "mia", "profile": {"display_name": "Mia"}},
        {"id": "U2", "real_name": "Sam Oak"},
        {"id": "U3", "real_name": "sam oak"},
        {"id": "U4", "name": "deploy", "is_bot": True},
    ],
    "ops/2026-03-02.json": [
        slack(0, "U2", "<@U2> has joined", subtype="channel_join"),
        slack(1, "U1", "<@U2> see <https://example.com/q|the quote> &amp; <#C1|sales>"),
        slack(2, "U2", "&gt; go ahead\nwho said so?", thread_ts=f"{NINE + 1}.000100"),
        slack(3, "U3", "fyi", attachments=[{"is_share": True, "text": "Approved"}]),
        slack(4, "U4", "done"),
    ],
}


@pytest.mark.parametrize("given", ["team.zip", "team", "team/ops", "team/ops/2026-03-02.json"])
def test_a_slack_export_in_any_packing(files, given):
    files.write(files.zipped({f"Team/{name}": rows for name, rows in SLACK.items()}), "team.zip")
    for name, rows in SLACK.items():
        files.write(rows, f"team/{name}")
    source = read_source(files.folder / given, Hints())
    messages = source.chats["ops"]
    assert [(m.sender, m.text, m.bot) for m in messages] == [
        ("Mia", "@Sam Oak (U2) see the quote (https://example.com/q) & #sales", False),
        ("Sam Oak (U2)", "> go ahead\nwho said so?", False),
        ("sam oak (U3)", "fyi\n> Approved", False),
        ("deploy", "done", True),
    ]
    assert messages[1].reply_to == messages[0].id and messages[0].link.endswith("ops/2026-03-02.json#L9")
    assert "Sam Oak (U2)" in source.warnings[0]


def test_telegram(files):
    def row(number, text, **more):
        sent = {"id": number, "type": "message", "date_unixtime": str(NINE + 60 * number)}
        return sent | {"from": "Ola", "from_id": "user7", "text": text} | more

    rows = [
        row(0, "", type="service"),
        row(1, ["ask ", {"type": "mention_name", "text": "O", "user_id": 7}]),
        row(2, "Approved", forwarded_from=None),
        row(3, [{"type": "blockquote", "text": "ship it"}, "not yet"], reply_to_message_id=1),
        row(4, "bye", from_id="user9") | {"from": None},
    ]
    chats = [{"name": "Crew", "id": 1, "messages": rows}, {"name": "Crew", "id": 2, "messages": rows[1:2]}]
    found = files.source({"chats": {"list": chats}}).chats
    assert list(found) == ["Crew (1)", "Crew (2)"]
    assert [(m.sender, m.text, m.reply_to) for m in found["Crew (1)"]] == [
        ("Ola", "ask @Ola", None),
        ("Ola", "> Approved", None),
        ("Ola", "> ship it\nnot yet", "1"),
        ("user9", "bye", None),
    ]


def test_weflow(files):
    def row(kind, content):
        return {"createTime": NINE, "type": kind, "content": content, "senderDisplayName": "林岚"}

    rows = [row("系统消息", "何川加入了群聊"), row("图片消息", "[图片]"), row("引用消息", "再等等[引用 何川：同意]")]
    export = {"weflow": {}, "session": {"displayName": "门店群"}, "messages": rows}
    assert files.rows(export) == [("林岚", "2026-03-02 09:00", "再等等\n> [引用 何川：同意]")]
    assert list(files.source(export).chats) == ["门店群"]
