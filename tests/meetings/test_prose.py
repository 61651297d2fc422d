import json

import pytest

from tests.support.model_server import Status
from yishi.workspace.meetings import as_markdown, minutes, track_meeting

TALK = (
    "Dana: The sign is falling off.\nMarco: I'll order a new sign by Friday.\nDana: Good, and blue\nDana: it shall be."
)


def item(quote, **fields):
    return {"text": "Order a sign.", "work": "order a sign", "quote": quote, "lines": [], "owner": None} | fields


def answer(**fields):
    blank = {"title": "Signs", "objective": "Fix it.", "summary": "A new sign.", "discussion": ["It is loose."]}
    return json.dumps(blank | {"decisions": [], "actions": []} | fields)


def test_prose_cites_the_line_of_its_quote(office, meeting, model):
    action = item("i’ll order a NEW sign", lines=[1, 99], owner="Marco", due="by Friday")
    model.in_turn(answer(actions=[action], decisions=[item("blue it shall be", text="It is blue.", work=None)]))
    view = minutes(office, meeting(TALK), use_model=True)
    assert (view["method"], view["summary"], view["notes"]) == ("model", "A new sign.", [])
    assert view["actions"] == [{"text": "Order a sign.", "owner": "Marco", "due": "2026-03-06", "lines": [2, 1]}]
    assert view["decisions"] == [{"text": "It is blue.", "lines": [3, 4]}]
    assert model.calls[0].body["response_format"]["type"] == "json_schema"


def test_what_was_not_said_is_discarded(office, meeting, model):
    invented = [item("I will repaint the shop", lines=[2]), item(""), "a sign", {"quote": 7}]
    model.in_turn(answer(actions=[*invented, item("order a new sign", owner="Zoe", due="by Tuesday")]))
    view = minutes(office, meeting(TALK), use_model=True)
    assert view["actions"] == [{"text": "Order a sign.", "owner": None, "due": None, "lines": [2]}]
    assert "(4)" in view["notes"][0]


@pytest.mark.parametrize("reply", [Status(500), "Here are your minutes!", '{"summary": "x"}'])
def test_a_failing_model_gives_extractive_minutes_that_say_so(office, meeting, model, reply):
    model.script = lambda call: reply
    view = minutes(office, meeting(TALK), use_model=True)
    assert (view["method"], view["actions"][0]["owner"]) == ("extractive", "Marco")
    assert "wrote no minutes" in view["notes"][0]


def test_no_model_is_no_failure(office, meeting):
    (note,) = minutes(office, meeting(TALK), use_model=True)["notes"]
    assert "extractive" in note


@pytest.mark.parametrize("merges", [True, False])
def test_three_hours_are_written_in_parts_and_merged(office, meeting, model, merges):
    talk = [f"Dana: This is remark number {n}, which goes on for about as long as most do." for n in range(2_500)]
    talk[9], talk[2_400] = "Dana: Paint the door red.", "Dana: No, make the door green."

    def script(call):
        if "superseded" in call.prompt:
            return answer(summary="The whole.", superseded=[0]) if merges else Status(400)
        said = [words for words in ("Paint the door red", "make the door green") if words in call.prompt]
        return answer(decisions=[item(words, text=words, work=words) for words in said])

    model.script = script
    view = minutes(office, meeting("\n".join(talk)), use_model=True)
    assert len(model.calls) > 5 and max(len(call.prompt) for call in model.calls) < 30_000
    assert [decision["lines"] for decision in view["decisions"]] == ([[2_401]] if merges else [[10], [2_401]])
    assert (view["summary"] == "The whole.", bool(view["notes"])) == (merges, not merges)


def test_a_model_is_called_only_when_asked_for(office, meeting, model):
    minutes(office, meeting(TALK), use_model=False)
    track_meeting(office, meeting(TALK))
    assert model.calls == []


def test_tracking_by_model_counts_once_however_it_is_worded(home, office, workspace, meeting, model):
    (home / "yishi.toml").write_text("[reading]\nchat_model = true\nlocal_model = false\n")
    model.in_turn(*(answer(actions=[item("order a new sign", work=work)]) for work in ("order a sign", "buy signage")))
    minutes(office, meeting(TALK), use_model=False)
    for _ in range(2):
        track_meeting(office, meeting(TALK))
    assert [(task["title"], task["state"]) for task in workspace.tasks()] == [("order a sign", "pending_approval")]


def test_peoples_text_stays_text_in_markdown(office, meeting, model):
    text = "a | b <img src=x> [c](d)\n# e \x1b[2J"
    model.in_turn(answer(summary="- 1. **f**", actions=[item("order a new sign", text=text)]))
    page = as_markdown(minutes(office, meeting(TALK), use_model=True))
    assert "| a \\| b \\<img src=x\\> \\[c\\](d) \\# e \ufffd\\[2J |  |  | 2 |" in page
    assert "\n\\- 1. \\*\\*f\\*\\*\n" in page
