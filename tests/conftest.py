import io
import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from tests.support.model_server import ModelServer
from tests.support.team import Clock, Team
from yishi import Workspace
from yishi.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the developer's workspace, keys or locale."""
    for name in ("YISHI_MODEL", "YISHI_DATABASE_URL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path / "home"
    folder.mkdir()
    for name, value in {"YISHI_HOME": folder, "YISHI_LANG": "en", "YISHI_DEBUG": 1, "TZ": "Asia/Shanghai"}.items():
        monkeypatch.setenv(name, str(value))
    return folder


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def workspace(home, clock):
    with Workspace(home, clock=clock) as opened:
        yield opened


@pytest.fixture
def team(workspace, clock, tmp_path):
    return Team(workspace, clock, tmp_path / "chat.jsonl")


@pytest.fixture
def model(monkeypatch, home):
    (home / "yishi.toml").write_text("[calls]\nbackoff_seconds = 0\nattempts = 3\n")
    with ModelServer() as server:
        monkeypatch.setenv("YISHI_MODEL", "openai:scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test-secret")
        yield server


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def yishi(capsys, monkeypatch):
    def run(*arguments, stdin=""):
        raw = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
        return Ran(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
