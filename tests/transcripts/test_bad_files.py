import contextlib
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.transcripts.test_json_exports import NATIVE, SLACK, feishu
from tests.transcripts.test_text_chats import PASTED, ZOOM
from yishi.core.errors import InputError
from yishi.transcripts import archive
from yishi.transcripts.files import read_source
from yishi.transcripts.limits import MAX_BYTES
from yishi.transcripts.source import Hints


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"messages": ' + "[" * 100_000, "deeper than the limit of 64"),
        ('{\n "messages": [\n  {"date_unixtime": 1,,}', "line 3: not valid JSON"),
        ('{"name": "not a chat"}', "formats are"),
        (b"PK\3\4 cut short", "zip file is damaged"),
        (b"%PDF-1.7", "Save it as docx"),
        ("20/03/2026, 09:05 - Mia: " + "x" * 200_001, "line 1: the message is longer"),
        ({"a.txt": "x", "b.txt": "y"}, r"several files \(a.txt, b.txt\)"),
        ({"word/document.xml": "<a>" * 1000}, "deeper"),
        ({"word/document.xml": '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'}, "docx file is damaged"),
        ({"xl/workbook.xml": "<a"}, "xlsx file is damaged"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_the_cause_is_named(files, content, cause):
    with pytest.raises(InputError, match=cause):
        files.source(files.zipped(content) if isinstance(content, dict) else content)


def test_a_named_format_is_not_second_guessed(files):
    with pytest.raises(InputError, match="reads as qq"):
        files.source(PASTED["whatsapp"].replace("/2026,", ""), format="qq")
    with pytest.raises(InputError, match="no such format"):
        files.source(ZOOM, format="pigeon")
    assert files.source(ZOOM, format="minutes").meeting.written


def test_a_large_file_is_refused_unread(files):
    with (path := files.write(PASTED["qq"])).open("r+b") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 128 MB"):
        read_source(path, Hints())


def test_a_zip_is_judged_by_what_it_declares(files, monkeypatch):
    packed = bytearray(files.zipped({"_chat.txt": PASTED["ios"]}))
    size = packed.rindex(b"PK\1\2") + 24
    for declared, cause in [(MAX_BYTES + 1, "limit of 128 MB"), (10, "damaged")]:
        packed[size : size + 4] = declared.to_bytes(4, "little")
        with pytest.raises(InputError, match=cause):
            files.source(bytes(packed))
    with pytest.raises(InputError, match="unusual compression"):
        files.source(files.zipped({"_chat.txt": "x"}, zipfile.ZIP_BZIP2))
    monkeypatch.setattr(archive, "MAX_MEMBERS", 1)
    with pytest.raises(InputError, match="limit of 1 files"):
        files.source(files.zipped(SLACK))


@settings(max_examples=300)
@given(data=st.data(), kind=st.sampled_from([None, "chat", "meeting"]))
def test_a_damaged_file_is_read_or_refused(files, data, kind):
    samples = [*PASTED.values(), ZOOM, NATIVE, SLACK["ops/2026-03-02.json"], [feishu(0, "ou", {"text": "x"})]]
    raw = files.encoded(data.draw(st.sampled_from([*samples, files.zipped(SLACK)])))
    at, cut = data.draw(st.integers(0, len(raw))), data.draw(st.integers(0, 8))
    with contextlib.suppress(InputError):
        files.source(raw[:at] + data.draw(st.text('09:/-\n\t"[]{},', max_size=3)).encode() + raw[at + cut :], kind=kind)


def test_json_lines_loads_no_other_reader(files):
    path = files.write('{"id": "1", "sender": "Mia", "time": "2026-03-02T09:00", "text": "hi"}')
    script = (
        "import pathlib, sys; from yishi.transcripts.files import Hints, read_source;"
        "read_source(pathlib.Path(sys.argv[1]), Hints()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True).stdout
    assert not {"yishi.transcripts.detect", "openpyxl", "dateutil", "charset_normalizer"} & set(loaded.split())
