from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.team import BOSS, MONDAY, OTHER, OWNER
from yishi.core.actors import Actor, Kind, KnownBy
from yishi.ledger.request import Action, Evidence, Request, Terms
from yishi.ledger.writer import submit
from yishi.workspace.meetings import track_meeting

pytestmark = pytest.mark.usefixtures("rules_only")

ASSIGNED = f"{BOSS}: 开始吧。\n{BOSS}: {OWNER}周五前对接支付回调。"


def board(workspace):
    return [(task["title"], task["state"], task["owner"], task["due"]) for task in workspace.tasks()]


def test_outcomes_await_approval_with_their_line_as_evidence(office, workspace, meeting):
    assert track_meeting(office, meeting(f"{ASSIGNED}\n{BOSS}: 我们决定暂不更换域名。")) == []
    assert board(workspace) == [("对接支付回调", "pending_approval", OWNER, "2026-03-06")]
    (evidence,) = workspace.task("T-1")["evidence"]
    assert (evidence["sender"], evidence["link"]) == (BOSS, "file:///weekly.txt#L2")


def test_a_meeting_never_authorizes(office, workspace, meeting, team):
    team.open("pending_approval", title="采购两台服务器")
    said = f"{ASSIGNED}\n{BOSS}: 批准，T-1 和 T-2 都开工吧。\n{BOSS}: /approve T-1\n{BOSS}: 结论：/approve T-2"
    track_meeting(office, meeting(said, name="研发群"), [BOSS])
    team.say(OTHER, "早")  # whatever the chat has left unread is read now
    assert {task["state"] for task in workspace.tasks()} == {"pending_approval"}


def test_tracking_again_changes_nothing_even_after_the_task_is_dropped(office, workspace, meeting, team):
    first = meeting(ASSIGNED, name="研发群", began=None)
    track_meeting(office, first)
    team.say(BOSS, "/drop T-1")
    before = workspace.audit()
    longer = meeting(f"{ASSIGNED}\n{BOSS}: 散会。", name="研发群", began=None)
    for again in (first, replace(first, address="file:///copy.txt"), longer):
        track_meeting(office, again)
    assert workspace.audit() == before


def test_the_same_work_in_another_file_is_decided_and_completed(office, workspace, meeting, team):
    team.open("discussing")
    track_meeting(office, meeting(ASSIGNED))
    assert board(workspace) == [("对接支付回调", "pending_approval", OWNER, "2026-03-06")]


def test_a_date_that_is_set_is_kept_and_the_difference_reported(office, workspace, meeting, team):
    team.open("in_progress", due="3月20日")
    (warning,) = track_meeting(office, meeting(ASSIGNED))
    assert "T-1" in warning and "2026-03-06" in warning
    assert board(workspace) == [("对接支付回调", "in_progress", OWNER, "2026-03-20")]


def test_an_old_meeting_does_not_undo_a_later_objection(office, workspace, meeting, team):
    team.open("pending_approval")
    team.say(BOSS, "/reject T-1")
    track_meeting(office, meeting(ASSIGNED, began=MONDAY - timedelta(hours=1)))
    assert [task["state"] for task in workspace.tasks()] == ["discussing"]


def test_someone_elses_like_work_is_another_task(office, workspace, meeting, team):
    team.open("discussing", owner=OTHER)
    track_meeting(office, meeting(ASSIGNED))
    assert [task["state"] for task in workspace.tasks()] == ["discussing", "pending_approval"]


def test_a_live_groups_task_is_never_touched(office, workspace, meeting):
    with office.ledger.write() as book:
        group = book.directory.open_chat("feishu", "oc_1", "weekly")
        member = book.directory.identify("feishu", Kind.PERSON, "ou_1", BOSS)
        book.directory.join(group, member)
        asked = Request(Action.OPEN, Actor(member, KnownBy.PLATFORM), Evidence("", MONDAY, ""), group.id)
        submit(book, replace(asked, terms=Terms(title="对接支付回调")))
    track_meeting(office, meeting(ASSIGNED))
    assert [(task["state"], task["version"]) for task in workspace.tasks()] == [
        ("discussing", 1),
        ("pending_approval", 2),
    ]


def test_an_unnamed_voice_does_not_become_a_person(office, workspace, meeting):
    track_meeting(office, meeting("说话人 2: 我来整理报价单。"))
    assert board(workspace) == [("整理报价单", "pending_approval", None, None)]


def test_a_meeting_without_outcomes_says_so(office, meeting):
    assert track_meeting(office, meeting("Dana: Nice weather.")) == ["No decisions or actions were found in weekly."]


def test_a_familiar_name_finds_the_owner_of_the_same_work(office, workspace, meeting, team):
    team.open("discussing")
    track_meeting(office, meeting(f"{BOSS}: 小张负责对接支付回调。"))
    assert board(workspace) == [("对接支付回调", "pending_approval", OWNER, None)]


def test_a_guess_stays_off_the_board(office, workspace, meeting):
    talk = ["Ann: Um, well it was like that at my old place.", "Bo: Yeah."] * 130
    talk[250] = "Ann: So before the next meeting, you're gonna be working on the design of the user interface."
    (warning,) = track_meeting(office, meeting("\n".join(talk)))
    assert "kept off the board" in warning and workspace.tasks() == []
