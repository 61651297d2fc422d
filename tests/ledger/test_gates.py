"""The spec's table, written out again by itself and compared with the gates for every state, action and actor."""

from dataclasses import replace
from itertools import product

import pytest

from tests.support.team import MONDAY
from yishi.core.actors import Actor, Kind, KnownBy, Party
from yishi.ledger.gates import Rank, judge
from yishi.ledger.request import Action, Evidence, Level, Refusal, Request
from yishi.ledger.task import State, Task

PEOPLE = {
    name: Party(n, Kind.BOT if name == "bot" else Kind.PERSON, name)
    for n, name in enumerate(["owner", "asker", "approver", "member", "bot"], start=1)
}
EVERYONE = " ".join(PEOPLE)
ALLOWED = {
    ("discussing", "decide"): ("pending_approval", EVERYONE),
    ("pending_approval", "approve"): ("authorized", "approver"),
    ("pending_approval", "reject"): ("discussing", "approver owner"),
    ("authorized", "reject"): ("pending_approval", "approver"),
    ("in_progress", "reject"): ("pending_approval", "approver"),
    ("blocked", "reject"): ("pending_approval", "approver"),
    ("authorized", "start"): ("in_progress", "owner"),
    ("blocked", "start"): ("in_progress", "owner"),
    ("authorized", "block"): ("blocked", "owner approver"),
    ("in_progress", "block"): ("blocked", "owner approver"),
    ("authorized", "deliver"): ("in_review", "owner"),
    ("in_progress", "deliver"): ("in_review", "owner"),
    ("blocked", "deliver"): ("in_review", "owner"),
    ("in_review", "accept"): ("done", "approver asker"),
    ("in_review", "reject"): ("in_progress", "approver asker"),
    ("discussing", "drop"): ("dropped", "approver owner asker"),
    ("pending_approval", "drop"): ("dropped", "approver owner asker"),
    **{(state, "drop"): ("dropped", "approver") for state in ("authorized", "in_progress", "blocked", "in_review")},
}


def verdict(state, action, who, rank=None, owner=PEOPLE["owner"], **fields):
    task = Task(1, 1, "对接支付回调", MONDAY, MONDAY, MONDAY, State(state), owner=owner, requester=PEOPLE["asker"])
    request = Request(Action(action), Actor(PEOPLE.get(who), KnownBy.PLATFORM), Evidence("", MONDAY, ""), 1, 1)
    result = judge(task, replace(request, **fields), rank or (Rank.CONFIGURED if who == "approver" else Rank.MEMBER))
    return result.code if isinstance(result, Refusal) else result[-1].task.state


def test_every_state_action_and_actor():
    actions = ["decide", "approve", "reject", "start", "block", "deliver", "accept", "drop"]
    for state, action, who in product(State, actions, PEOPLE):
        target, entitled = ALLOWED.get((state, action), (None, ""))
        if state in ("done", "dropped"):
            expected = {"terminal"}
        elif target is None:
            expected = {"illegal-transition"}
        else:
            expected = {target} if who in entitled.split() else {"not-permitted", "self-approval"}
        assert verdict(state, action, who) in expected, (state, action, who)


def test_the_five_outcomes():
    assert verdict("discussing", "approve", "approver", level=Level.DISCUSSION) == "illegal-transition"
    assert verdict("pending_approval", "approve", "approver", level=Level.DISCUSSION) == "wrong-level"
    assert verdict("discussing", "decide", None, level=Level.DECISION) == "pending_approval"
    assert verdict("pending_approval", "approve", "approver", level=Level.AUTHORIZATION) == "authorized"
    assert verdict("pending_approval", "approve", "owner", Rank.CONFIGURED) == "self-approval"
    assert verdict("done", "start", "approver", level=Level.AUTHORIZATION) == "terminal"


def test_the_gates_refuse_in_their_order():
    worst = {"level": Level.DECISION, "seen_version": 9}
    assert verdict("done", "approve", "owner", **worst) == "terminal"
    assert verdict("discussing", "approve", "owner", **worst) == "illegal-transition"
    assert verdict("pending_approval", "approve", "owner", **worst) == "wrong-level"
    assert verdict("pending_approval", "approve", "owner", seen_version=9) == "self-approval"
    assert verdict("pending_approval", "approve", None, seen_version=9) == "no-authorizer"
    assert verdict("pending_approval", "approve", "approver", seen_version=9) == "stale-version"


@pytest.mark.parametrize(
    ("rank", "level", "expected"),
    [
        (Rank.CONFIGURED, None, "authorized"),
        (Rank.CONFIGURED, Level.AUTHORIZATION, "wrong-level"),
        (Rank.APPROVER, None, "not-permitted"),
        (Rank.ANYONE, None, "not-permitted"),
    ],
)
def test_an_agents_work_needs_a_command_from_a_configured_approver(rank, level, expected):
    agent = Party(9, Kind.ROLE, "writer")
    assert verdict("pending_approval", "approve", "approver", rank, agent, level=level) == expected
