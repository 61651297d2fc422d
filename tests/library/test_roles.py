import pytest


@pytest.fixture
def write_role(home):
    (home / "roles").mkdir()
    return lambda name, text, encoding="utf-8": (home / "roles" / f"{name}.md").write_bytes(text.encode(encoding))


def test_every_built_in_role_answers_in_both_languages(workspace):
    roles = workspace.roles()
    assert len(roles) >= 12
    for role in roles:
        names = [role["name"], *role["aliases"]]
        assert any(name.isascii() for name in names) and not all(name.isascii() for name in names)
        assert workspace.plan(" ".join(f"@{name}" for name in names) + " x")["diagnostics"] == []


def test_a_role_file_hides_a_built_in_and_tags_go_by_name(workspace, write_role, model):
    write_role("b", "---\r\nname: architect\r\ndescription: Ours\r\ntags: [core]\r\n---\r\nLoves COBOL.", "utf-8-sig")
    write_role("a", "---\nname: zed\ndescription: Last\ntags: core, x\naliases: [阿泽]\n---\n")
    assert [turn["role"] for turn in workspace.run("@#core look")["turns"]] == ["architect", "zed"]
    assert "Loves COBOL." in model.to("architect")[0].prompt


def test_a_broken_role_file_is_named_and_the_rest_work(yishi, write_role):
    write_role("broken", "---\nname: a: b: [\n---\n")
    ran = yishi("roles", "--json")
    assert ran.code == 0 and ran.json and "broken.md, line 2" in ran.err
    assert yishi("doctor").code == 1


def test_a_role_never_falls_back_from_a_mistyped_model(workspace, write_role):
    write_role("a", "---\nname: a\nmodel: privat\n---\nx")
    write_role("b", "---\nname: b\nmodel: inherit\n---\nx")
    assert [(d["code"], d["start"]) for d in workspace.plan("@a @b x")["diagnostics"]] == [("unknown-model", 0)]
