import pytest

from tests.support.team import BOSS, OTHER, OWNER
from yishi import YishiError
from yishi.core.clock import utc_now


@pytest.fixture
def request_id(team):
    return team.say(OWNER, "对接支付回调我来做，周五前给")


@pytest.mark.parametrize("yes", ["好", "👍", "ok"])
def test_a_loose_yes_moves_nothing_and_is_asked_about_once(team, workspace, request_id, yes):
    team.say(BOSS, yes, reply_to=request_id)
    team.say(BOSS, yes, reply_to=request_id)
    [question] = workspace.confirmations()
    assert (team.state(), question["to"], question["action"]) == ("pending_approval", BOSS, "approve")
    assert workspace.confirm(question["id"], actor=BOSS)["task"]["state"] == "authorized"
    assert workspace.confirmations() == []


def test_only_an_entitled_person_is_asked_and_only_they_answer(team, workspace, request_id):
    for sender in (OTHER, OWNER, BOSS):
        team.say(sender, "好", reply_to=request_id)
    assert [question["to"] for question in workspace.confirmations()] == [BOSS]
    with pytest.raises(YishiError, match="only they"):
        workspace.confirm("C-1", actor=OTHER)


def test_a_no_is_not_asked_again(team, workspace, request_id):
    team.say(BOSS, "好", reply_to=request_id)
    workspace.confirm("C-1", actor=BOSS, yes=False)
    team.say(BOSS, "好", reply_to=request_id)
    assert (team.state(), workspace.confirmations()) == ("pending_approval", [])


def test_a_question_expires(team, workspace, clock, request_id):
    team.say(BOSS, "好", reply_to=request_id)
    clock.advance(days=8)
    assert workspace.confirmations() == []
    with pytest.raises(YishiError, match="expired"):
        workspace.confirm("C-1", actor=BOSS)


def test_a_question_does_not_cover_terms_edited_since(team, workspace, request_id):
    team.say(BOSS, "好", reply_to=request_id)
    team.say(OWNER, "/rename T-1 重写整个支付系统")
    assert workspace.confirm("C-1", actor=BOSS)["code"] == "stale-version"


def test_approving_terms_since_edited_asks_about_the_new_ones(team, workspace, request_id):
    team.say(OWNER, "/rename T-1 重写整个支付系统")
    team.say(BOSS, "批准", reply_to=request_id)
    assert (team.state(), team.last_code()) == ("pending_approval", "stale-version")
    assert [question["task"]["title"] for question in workspace.confirmations()] == ["重写整个支付系统"]


def test_a_late_approval_saw_the_terms_of_its_own_time(team, clock, request_id):
    clock.advance(hours=1)
    before_the_edit = clock().isoformat()
    team.say(OWNER, "/rename T-1 重写整个支付系统")
    team.say(BOSS, "/approve T-1", time=before_the_edit)
    assert (team.state(), team.last_code()) == ("pending_approval", "stale-version")


@pytest.mark.parametrize(
    ("state", "text", "steps"),
    [
        ("discussing", "/approve T-1", ["pending_approval", "authorized"]),
        ("in_progress", "T-1 验收通过", ["in_review", "done"]),
    ],
)
def test_one_tap_makes_every_step_and_logs_each(team, workspace, state, text, steps):
    team.open(state)
    team.say(BOSS, text)
    assert team.state() == state
    workspace.confirm("C-1", actor=BOSS)
    assert [entry["to"] for entry in workspace.audit()[-2:]] == steps


def test_a_question_lapses_when_the_task_moves_in_the_same_minute(team, workspace, clock, request_id):
    minute = clock().isoformat()
    team.say(BOSS, "好", reply_to=request_id, time=minute)
    team.say(OWNER, "/reject T-1", time=minute)
    assert workspace.confirmations() == []
    assert workspace.confirm("C-1", actor=BOSS)["code"] == "stale-version"


def test_an_approver_named_late_is_asked_about_what_was_refused(team, workspace):
    team.approvers = ["李肆"]
    team.open("pending_approval")
    team.say(BOSS, "/approve T-1")
    workspace.track(team.path, approvers=BOSS)
    assert [(question["to"], question["action"]) for question in workspace.confirmations()] == [(BOSS, "approve")]


def test_one_unknown_id_answers_none_of_a_batch(team, yishi, clock):
    clock.now = utc_now()
    team.open()
    team.say(BOSS, "/approve T-1")
    assert yishi("confirm", "C-1", "C-9", "--as", BOSS).code == 2
    assert team.state() == "discussing"
