import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yishi import parse

CASES = json.loads((Path(__file__).parent / "cases.json").read_text("utf-8"))
OPTIONAL = {"persona", "stance", "knowledge", "skills", "params", "refs"}


def agrees(expected, found):
    if isinstance(expected, dict):
        unexpected = any(found.get(name) for name in OPTIONAL - set(expected))
        return not unexpected and all(agrees(value, found.get(name)) for name, value in expected.items())
    if isinstance(expected, list):
        return len(expected) == len(found or []) and all(map(agrees, expected, found or []))
    return expected == (found or "") if isinstance(expected, str) else expected == found


def outline(program):
    """Each step as (sees, units), and each unit as (mode, names, task)."""
    plan = parse(program)
    assert plan.errors == ()
    units = ([(u.mode, " ".join(m.name for m in u.members), u.task.text) for u in step.units] for step in plan.steps)
    return list(zip((step.sees for step in plan.steps), units, strict=True))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_cases(case):
    plan = parse(case["program"])
    errors = [error.code for error in plan.errors]
    if "error" in case["expect"]:
        assert case["expect"]["error"] in errors
    else:
        assert errors == [] and agrees(case["expect"], plan.to_json())


def test_a_chinese_keyboard_gives_the_same_plan():
    wide = parse(
        "＠甲【规范，手册】《temp＝０.２》 ＆＆ ＠（乙：唱反调）\u3000……２ 要不要（拆） 》》 ＠丙 拍板"
    ).to_json()
    assert wide == parse("@甲[规范,手册]<temp=0.2> && @(乙:唱反调) ^2 要不要（拆） >> @丙 拍板").to_json()


@pytest.mark.parametrize(
    "text", ["R&D and x >> 2", "mail a@b.com on C#", "`@b && @c`", "2^10", "https://x.org/@b?a&&@c", "List<List<int>>"]
)
def test_ordinary_text_stays_text(text):
    assert outline(f"@a {text}") == [("all", [("ask", "a", text)])]


@pytest.mark.parametrize(
    ("program", "code", "marked"),
    [
        ("😀 @a[spec check", "unclosed-bracket", "["),
        ("@a[] x", "empty-mount", "[]"),
        ("@a<temperature=1> x", "bad-param", "temperature=1"),
        ("@a & @b && @c x", "mixed-operators", "&&"),
        ("@a & @b ^99 x", "bad-rounds", "^99"),
        ("@a ^3 x", "rounds-without-group", "^3"),
        (">> @a x", "nothing-before", ">>"),
        ("@a x &&", "missing-role", "&&"),
        ("@(red team:attack) x", "bad-persona", "@(red team:attack)"),
    ],
)
def test_an_error_marks_its_place_and_its_fix_works(program, code, marked):
    [error] = parse(program).errors
    assert (error.code, program[error.start : error.end]) == (code, marked)
    assert parse(program[: error.fix.start] + error.fix.text + program[error.fix.end :]).errors == ()


@pytest.mark.parametrize(
    ("program", "turns", "calls"),
    [("@a @b x", 2, 2), ("@a & @b ^3 x", 7, 7), ("@a && @b ^2 x >> @c", 5, 9), ("no call", 1, 2), ("", 0, 0)],
)
def test_the_worst_case_is_known(program, turns, calls):
    assert (parse(program).max_turns, parse(program).max_calls) == (turns, calls)


def test_many_rounds_warn_with_the_call_count():
    [warning] = parse("@a & @b ^6 x").diagnostics
    assert warning.severity == "warning" and "13" in warning.message


def test_comparisons_do_not_swallow_a_pipe():
    assert [sees for sees, _ in outline("@a is p<0.05 or n<30? >> @b decide")] == ["all", "previous"]


def test_roles_listed_with_commas_share_the_task():
    assert outline("@甲、@乙 看看") == [("all", [("ask", "甲", "看看"), ("ask", "乙", "看看")])]


@pytest.mark.parametrize(
    "program", ["x" * 200_001, "@a " * 200 + "#t " * 20_000, "@a x\n" * 1001, "@a & @b ^50 x\n" * 10], ids=len
)
def test_too_large(program):
    assert [error.code for error in parse(program).errors] == ["too-large"]


def check_survives(program):
    for problem in json.loads(json.dumps(parse(program).to_json()))["diagnostics"]:
        assert 0 <= problem["start"] <= problem["end"] <= len(program) and problem["message"]


PIECES = [
    *"@&#^<>[]{}()`\\:,= \n\r＠＆（）【】《》：甲a3.",
    ">>",
    "&&",
    "@a",
    "@(a:b)",
    "……",
    "```",
    "temp=",
    "http://",
]


@settings(max_examples=600)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_the_parser_survives_any_text(program):
    check_survives(program)


def test_the_parser_survives_every_prefix_of_every_case():
    for case in CASES:
        for end in range(len(case["program"])):
            check_survives(case["program"][:end])
