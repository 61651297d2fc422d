import io
import json
import zipfile
from zoneinfo import ZoneInfo

import pytest

from yishi.transcripts.files import read_meeting, read_source
from yishi.transcripts.source import Hints

ZONE = ZoneInfo("Asia/Shanghai")


class Files:
    """Writes a file and reads it back. The default name says nothing about the format."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, content, name="export"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.encoded(content))
        return path

    def source(self, content, name="export", **hints):
        return read_source(self.write(content, name), Hints(ZONE, **hints))

    def meeting(self, content, name="export", **hints):
        return read_meeting(self.write(content, name), Hints(ZONE, **hints))

    def messages(self, content, name="export", **hints):
        [messages] = self.source(content, name, **hints).chats.values()
        return messages

    def rows(self, content, name="export", **hints):
        found = self.messages(content, name, **hints)
        return [(m.sender, f"{m.time.astimezone(ZONE):%Y-%m-%d %H:%M}", m.text) for m in found]

    def said(self, content, name="export", **hints):
        return [(turn.line, turn.speaker, turn.text) for turn in self.source(content, name, **hints).meeting.said]

    def zipped(self, members, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
            for name, content in members.items():
                archive.writestr(name, self.encoded(content))
        return packed.getvalue()

    @staticmethod
    def encoded(content):
        if isinstance(content, list | dict):
            content = json.dumps(content, ensure_ascii=False, indent=1)
        return content if isinstance(content, bytes) else content.encode()


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)
