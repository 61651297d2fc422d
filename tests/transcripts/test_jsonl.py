import json
import re

import pytest

from tests.support.team import write_chat
from yishi import Workspace

MESSAGES = [
    {"id": "9", "sender": "张三", "time": "2026-03-02T09:00:00+08:00", "text": "/task 对接支付回调 @张三 周五"},
    {"id": "10", "sender": "张三", "time": "2026-03-02T09:00:00+08:00", "text": "/decide T-1"},
    {"id": "11", "sender": "李四", "time": "2026-03-02T09:05:00+08:00", "text": "/approve T-1", "reply_to": "9"},
]
LINES = [json.dumps(message, ensure_ascii=False) for message in MESSAGES]
CLEAN = "\n".join(LINES)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\n\n  \n").encode(),
        CLEAN.replace("+08:00", "").encode(),
        CLEAN.replace("T09", " 09").encode(),
        CLEAN.replace("T09", "T01").replace("+08:00", "Z").encode(),
        CLEAN.replace('"9"', "9").encode(),
        "\n".join(reversed(LINES)).encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("gbk"),
        CLEAN.replace("2026-03-02T", "2026/3/2 ").encode(),
    ],
    ids=["bom", "crlf", "blank", "no-zone", "space", "utc", "numeric-id", "reversed", "utf-16", "gbk", "slashes"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(workspace, tmp_path, content):
    (tmp_path / "chat.jsonl").write_bytes(content)
    [task] = workspace.track(tmp_path / "chat.jsonl")["tasks"]
    facts = [task[name] for name in ("title", "state", "owner", "due", "updated_at")]
    assert facts == ["对接支付回调", "authorized", "张三", "2026-03-06", "2026-03-02T09:05:00+08:00"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{LINES[0]}\n\n{LINES[1][:-9]}", "line 3: not valid JSON"),
        (f"{LINES[0]}\n[1]", "line 2: each line"),
        (f"{LINES[0]}\n{'[' * 100_000}", "line 2"),
        (CLEAN.replace('"sender": "李四", ', ""), 'line 3: the field "sender"'),
        (CLEAN.replace('"/decide T-1"', "{}"), 'line 2: the field "text"'),
        (CLEAN.replace("2026-03-02T09:05", "soon"), "line 3: .*ISO 8601"),
        (CLEAN.replace("/decide", "x" * 200_001), "line 2: .*longer"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\xff", "not a text file"),
        ("", "empty"),
        (" \n\n", "empty"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_bad_input_names_the_file_and_line_and_writes_nothing(yishi, tmp_path, content, cause):
    good, bad = write_chat(tmp_path / "good.jsonl", MESSAGES), tmp_path / "bad.jsonl"
    bad.write_bytes(content if isinstance(content, bytes) else content.encode())
    ran = yishi("track", good, bad, "--json")
    assert ran.code == 2 and "bad.jsonl" in ran.err
    assert re.search(cause, ran.json["message"])
    assert yishi("audit", "--json").json == []


def test_one_stray_line_does_not_reorder_a_minute(workspace, tmp_path):
    minute = [
        m | {"id": key, "time": MESSAGES[0]["time"]} for m, key in zip(MESSAGES, ("om_f", "om_c", "om_a"), strict=True)
    ]
    stray = {"id": "om_b", "sender": "王五", "time": "2026-03-02T08:00:00+08:00", "text": "早"}
    assert workspace.track(write_chat(tmp_path / "a.jsonl", [*minute, stray]))["tasks"][0]["state"] == "authorized"


def test_a_character_cut_in_half_loses_nothing_else(workspace, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(
        f"{CLEAN}\n".encode() * 9 + LINES[1].encode().replace(b"/decide T-1", b"\xe5\xa5")
    )
    assert workspace.track(tmp_path / "a.jsonl")["tasks"][0]["title"] == "对接支付回调"


def test_reading_twice_changes_nothing(workspace, tmp_path):
    first = workspace.track(write_chat(tmp_path / "chat.jsonl", MESSAGES + MESSAGES[:1]))
    log = workspace.audit()
    again = workspace.track(tmp_path / "chat.jsonl")
    assert (again["messages"], again["tasks"], workspace.audit()) == (4, first["tasks"], log)


def test_files_with_one_chat_value_are_one_chat(workspace, tmp_path):
    named = [message | {"chat": "研发群"} for message in MESSAGES]
    late, early = write_chat(tmp_path / "b.jsonl", named[1:]), write_chat(tmp_path / "a.jsonl", named[:2])
    assert [task["state"] for task in workspace.track([early, late])["tasks"]] == ["authorized"]


def test_a_shared_file_name_does_not_make_different_messages_one(workspace, tmp_path):
    for title in ("写周报", "订会议室"):
        workspace.track(write_chat(tmp_path / "chat.jsonl", [MESSAGES[0] | {"text": f"/task {title}"}]))
    assert len(workspace.tasks()) == 2


def test_one_chat_cannot_move_anothers_task(workspace, tmp_path):
    workspace.track(write_chat(tmp_path / "a.jsonl", MESSAGES[:2]))
    assert workspace.track(write_chat(tmp_path / "b.jsonl", MESSAGES[2:]))["tasks"][0]["state"] == "pending_approval"


def test_the_settings_zone_wins_over_tz(home, tmp_path):
    (home / "yishi.toml").write_text('timezone = "America/Los_Angeles"')
    with Workspace(home) as workspace:
        chat = write_chat(tmp_path / "a.jsonl", [MESSAGES[0] | {"text": "/task 写周报 明天"}])
        assert workspace.track(chat)["tasks"][0]["due"] == "2026-03-02"
