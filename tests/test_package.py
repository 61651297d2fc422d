import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import yishi

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_outside_the_checkout(tmp_path, monkeypatch):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    shown = subprocess.run([sys.executable, "-m", "yishi", "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert shown.returncode == 0, shown.stderr
    assert "site/yishi/examples" in shown.stdout and "self-approval" in shown.stdout


def test_the_public_names():
    assert {name: callable(getattr(yishi, name)) for name in yishi.__all__} == dict.fromkeys(
        ["InputError", "Workspace", "YishiError", "parse"], True
    )
