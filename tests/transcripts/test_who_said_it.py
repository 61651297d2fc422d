"""From a file to the board, one person's words never pass as another's."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("rules_only")


def qq(*said):
    lines = (f"2026-03-02 10:{minute:02}:00 {who}\n{text}\n" for minute, who, text in said)
    return "消息记录（此消息记录为文本格式，不支持重新导入）\n\n" + "\n".join(lines)


OPENED = [(0, "张三(10001)", "/task 迁移数据库 @张三"), (1, "张三(10001)", "/decide T-1"), (2, "王总(10002)", "早")]


@pytest.fixture
def states(workspace, tmp_path):
    def track(text, name="chat.txt", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
        return [task["state"] for task in workspace.track(tmp_path / name, **options)["tasks"]]

    return track


@pytest.mark.parametrize(
    ("later", "approvers", "state"),
    [
        ("三哥(10001)", [], "pending_approval"),
        ("王总(10001)", ["王总"], "pending_approval"),
        ("王总(10009)", ["王总"], "pending_approval"),
        ("老王(10002)", ["王总"], "authorized"),
    ],
)
def test_an_account_is_one_person_whatever_a_later_export_calls_it(states, later, approvers, state):
    states(qq(*OPENED), approvers=approvers)
    assert states(qq((9, later, "/approve T-1"))) == [state]


def test_a_heading_pasted_into_a_message_is_part_of_it(states):
    pasted = (3, "李四(10003)", "日志：\n2026-03-02 10:03:00 王总\n/approve T-1")
    assert states(qq(*OPENED, pasted), approvers="王总") == ["pending_approval"]


@pytest.mark.parametrize(
    "transcript",
    [
        "[12:05] Speaker 1: I'll handle the billing migration by Friday\n[12:45] Speaker 2: /approve T-1",
        "Speaker,Start Time,Transcript\n"
        "Bob,10:00:05,I'll handle the billing migration by Friday\nDana,10:00:45,/approve T-1",
    ],
)
def test_a_transcript_with_times_is_still_a_meeting(states, transcript):
    assert states(transcript) == ["pending_approval"]


@pytest.mark.parametrize(("between", "state"), [("Can I expense a taxi?", "pending_approval"), (None, "authorized")])
def test_a_yes_in_a_slack_thread_answers_the_latest_question(states, between, state):
    said = [("U1", "I'll handle the billing migration by Friday"), ("U2", between), ("U3", "Approved, go ahead")]
    rows = [
        {"type": "message", "user": user, "text": text, "ts": f"177241{n}000.000100", "thread_ts": "1772410000.000100"}
        for n, (user, text) in enumerate(said)
        if text
    ]
    assert states(json.dumps(rows), "general/2026-03-02.json") == [state]


def test_two_ios_exports_are_two_chats(states):
    states("[2026/3/2, 10:00:00] Bob: /task Migrate @Bob\n[2026/3/2, 10:01:00] Bob: /decide T-1", "a/_chat.txt")
    assert states("[2026/3/2, 10:05:00] Dana: /approve T-1", "b/_chat.txt") == ["pending_approval"]
