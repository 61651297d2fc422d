"""The trained reader, on wordings that the rules do not know. Its accuracy is measured in benchmarks/reader."""

import json

import pytest

from tests.support.model_server import Status
from tests.support.team import BOSS, OTHER, OWNER, write_chat
from yishi.models import base_model
from yishi.reading.local.network import load_network

pytestmark = pytest.mark.usefixtures("local_model")


def board(workspace, *fields):
    return [tuple(task[field] for field in fields) for task in workspace.tasks()]


def test_interleaved_topics_in_loose_words(team, workspace):
    first = team.say(OWNER, "仓库的货架标签我重新贴一遍，周五前弄完")
    second = team.say(OTHER, "客户回访名单我来整理 下周二给")
    team.say("赵六", "楼下新开的面馆还不错")
    team.say(BOSS, "贴吧，不用再问我", reply_to=first)
    team.say(BOSS, "去弄吧，我点头了", reply_to=second)
    team.say(OTHER, "回访名单动起来了")
    team.say(BOSS, "抽了几排都对，验收通过", reply_to=team.say(OWNER, "标签全部贴完了，请验收"))
    assert board(workspace, "state", "owner", "due") == [
        ("done", OWNER, "2026-03-06"),
        ("in_progress", OTHER, "2026-03-10"),
    ]
    titles = [title for (title,) in board(workspace, "title")]
    assert "货架标签" in titles[0] and "回访名单" in titles[1] and max(map(len, titles)) <= 12


def test_the_same_work_three_times_is_one_task(team, workspace):
    team.say(OTHER, "要不要做个销售周报看板？")
    team.say(OWNER, "销售周报看板我来做，周五前给")
    team.say(OWNER, "申请开始做销售周报看板，请批准")
    assert board(workspace, "state", "owner") == [("pending_approval", OWNER)]


def test_an_owner_by_nickname_and_a_question_when_two_fit(team, workspace):
    team.say(OTHER, "早")
    team.say(BOSS, "小王，年会场地你来订，下周三前")
    team.say("王芳", "早")
    team.say(BOSS, "小王，供应商对账你来负责，月底前")
    assert board(workspace, "owner") == [(OTHER,), (None,)]
    [question] = team.notices
    assert (question["kind"], question["to"]) == ("question", BOSS) and f"{OTHER}, 王芳" in question["text"]


def test_a_dependency_from_waiting_words(team, workspace):
    team.open("in_progress", "支付接口", owner=OTHER)
    team.open("in_progress", "订单页联调")
    team.say(OWNER, "订单页联调卡住了，得等支付接口好了才能继续")
    assert board(workspace, "state", "depends_on")[1] == ("blocked", ["T-1"])


def test_an_approval_of_other_work_leaves_a_like_sounding_task_alone(team):
    team.open("pending_approval", "采购笔记本电脑")
    team.say(BOSS, "打印机采购我批准了，去买吧")
    assert team.state() == "pending_approval"


def test_a_yes_straight_after_a_request_is_asked_about(team, workspace):
    team.say(OWNER, "申请更换机房空调，预算八千，请批准")
    team.say(BOSS, "批准，去办吧")
    assert (team.state(), len(workspace.confirmations())) == ("pending_approval", 1)


def test_a_guess_does_not_depend_on_its_neighbours_in_a_batch():
    network, message = load_network(base_model.folder()), ("I'll redo the rota by Monday", None)
    alone, [_, among, _] = network.guess([message])[0], network.guess([("早", None), message, ("ok " * 200, "x")])
    assert among.chances == pytest.approx(alone.chances, abs=1e-3) and among.spans == alone.spans


@pytest.mark.parametrize("text", ["", " ", "\u200b", "🙂" * 900, "批准" * 1000, "> 批准", "\ufffd\x01", "a" * 1999])
def test_odd_text_is_no_approval(workspace, text):
    [answer] = workspace.classify([{"text": text, "context": [{"sender": "A", "text": "申请上线"}]}])
    assert answer["level"] != "authorization"


def test_only_what_is_unsure_goes_to_the_hosted_model(model, home, workspace, monkeypatch):
    (home / "yishi.toml").write_text("[reading]\nchat_model = true\n[calls]\nattempts = 1")
    model.script = lambda _: json.dumps({"level": "authorization", "certain": True, "reason": "hosted"})
    sure = [{"text": "对接支付回调我来做，周五前给"}, {"text": "今天好冷啊"}]
    assert [answer["level"] for answer in workspace.classify(sure)] == ["decision", "none"] and model.calls == []
    monkeypatch.setattr("yishi.reading.escalation.UNSURE_BELOW", 2)
    assert "authorization" not in [answer["level"] for answer in workspace.classify(sure)] and len(model.calls) == 2
    model.script = lambda _: Status(500)
    assert [answer["level"] for answer in workspace.classify(sure)] == ["none", "none"]


def test_eval_scores_a_teams_own_labels(yishi, tmp_path):
    asked = [{"sender": OWNER, "text": "申请今晚上线支付服务"}]
    labelled = [
        {"text": "批准，上吧", "context": asked, "level": "authorization"},
        {"text": "批准，上吧", "context": asked, "level": "none"},
        {"text": "👍", "context": asked, "level": "none"},
        {"text": "报告我来写，周五前交", "time": "2026-03-02T09:00", "level": "decision", "due": "2026-03-06"},
    ]
    scores = yishi("eval", write_chat(tmp_path / "mine.jsonl", labelled), "--json").json
    assert [scores[name] for name in ("false_approvals", "approvals_direct", "level_right", "due_right")] == [
        1,
        1,
        0.75,
        1,
    ]
    assert scores["needless_confirms"] == 0.333 and [miss["line"] for miss in scores["misses"]] == [2]
    assert "75.0%" in yishi("eval", tmp_path / "mine.jsonl").out
    ran = yishi("eval", write_chat(tmp_path / "mine.jsonl", [labelled[0], {"text": "x", "level": "maybe"}]))
    assert ran.code == 2 and "line 2" in ran.err


def test_a_cancellation_may_give_any_reason(team):
    team.open("pending_approval", "门口的外摆")
    team.say(OWNER, "外摆我不弄了，取消，城管说这条街一律不行")
    assert team.state() == "dropped"


def test_a_yes_to_small_talk_is_no_approval(workspace):
    [answer] = workspace.classify([{"text": "批准，算我一个", "context": [{"sender": "A", "text": "周末有人爬山吗"}]}])
    assert answer["level"] == "none"
