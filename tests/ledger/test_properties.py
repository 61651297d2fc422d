"""Whatever anyone does in whatever order, the gates hold and the log agrees with the tasks."""

import random
from dataclasses import replace
from datetime import date

import pytest

from yishi.core.actors import Actor, Kind, KnownBy
from yishi.ledger.directory import FILE
from yishi.ledger.request import Action, Evidence, Level, Request
from yishi.ledger.task import OPEN, Dependency
from yishi.ledger.writer import submit

ONWARD = {
    "discussing": Action.DECIDE,
    "pending_approval": Action.APPROVE,
    "authorized": Action.START,
    "in_progress": Action.DELIVER,
    "in_review": Action.ACCEPT,
}
PAST_APPROVAL = {"authorized", "in_progress", "blocked", "in_review", "done"}


def random_request(dice, book, chat, parties):
    numbers = range(max(1, book.tasks.next_number() - 5), book.tasks.next_number() + 1)
    task = book.tasks.get(dice.choice(numbers)) if dice.random() < 0.2 else None
    if task is None and dice.random() < 0.95 and (live := book.tasks.in_states(OPEN)):
        task = dice.choice(live[-4:])
    action = ONWARD.get(task.state, Action.START) if task and dice.random() < 0.6 else dice.choice(list(Action))
    likely = task.owner if task and action in (Action.START, Action.DELIVER) else parties[0]
    who = likely if dice.random() < 0.4 else dice.choice([*parties, None])
    actor = Actor(who, dice.choice([KnownBy.FILE, KnownBy.OPERATOR]))
    terms = {"title": f"work {dice.randrange(9)}", "owner": dice.choice([*parties, None]), "due": date(2026, 3, 9)}
    request = Request(action, actor, Evidence("words", book.now, "link"), chat.id, task.id if task else numbers[-1])
    if action is Action.OPEN or task is None:
        request = replace(request, action=Action.OPEN, task=None, terms=terms)
    elif action in (Action.EDIT, Action.CLAIM):
        request = replace(request, terms=dict(dice.sample(list(terms.items()), dice.randint(1, 2))))
    elif action in (Action.DEPEND, Action.UNDEPEND):
        request = replace(request, dependency=Dependency(dice.choice(numbers)))
    return replace(
        request,
        into=dice.choice(numbers) if request.action is Action.MERGE else None,
        level=dice.choice([None, None, None, *Level]),
        confirmed=action in (Action.APPROVE, Action.ACCEPT, Action.DROP) and dice.random() < 0.2,
        seen_version=dice.choice([None] * 9 + [dice.randint(1, 4)]),
    )


def check_step(request, before, after, approvers):
    who = request.actor.party
    if before.state in ("done", "dropped"):
        assert after == before
    if after != before:
        assert after.version > before.version
    if after.state in PAST_APPROVAL and before.state not in PAST_APPROVAL:
        assert after.id == request.task and request.level in (None, Level.AUTHORIZATION)
        assert who.is_person and who != after.owner and who == after.authorizer
        assert who in approvers or not (approvers or after.for_agent)
        assert request.seen_version in (None, before.version)
        assert request.level is None or not after.for_agent
    if after.state == "done" and before.state != "done":
        assert request.action is Action.ACCEPT and who.is_person and who != after.owner
        assert who in approvers or who == after.requester or not approvers
        assert before.state == "in_review" or request.confirmed
    if after.state in PAST_APPROVAL:
        assert after.authorizer is not None
        assert not after.for_agent or after.authorized_digest == after.digest


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_actions_gets_past_the_gates(workspace, seed):
    dice, reached = random.Random(seed), set()
    with workspace._home.ledger.write() as book:
        chat = book.directory.open_chat(FILE, "c", "c")
        parties = [book.directory.named(name) for name in "ABCD"]
        approvers = parties[: seed % 3]
        parties += [book.directory.named("A", Kind.BOT), book.directory.named("writer", Kind.ROLE)]
        book.directory.set_approvers(chat, approvers)
        now = {}
        for _ in range(500):
            request, earlier = random_request(dice, book, chat, parties), now
            outcome = submit(book, request)
            now = {task.id: task for task in book.tasks.where()}
            assert outcome.refusal is None or now == earlier
            for number, task in now.items():
                if number in earlier:
                    check_step(request, earlier[number], task, approvers)
                else:
                    assert task.state not in PAST_APPROVAL
            reached |= {task.state for task in now.values()}
        assert not any(book.tasks.waits_for([d.task for d in task.depends_on], task.id) for task in now.values())
    assert workspace.verify() == []
    assert {"authorized", "done", "dropped"} <= reached
