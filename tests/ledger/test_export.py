import csv
import io
import json
from datetime import datetime

import pytest
from openpyxl import load_workbook

TITLES = ['=HYPERLINK("x")', "+1", "@SUM(A1)", "-2+3", '对接, "支付" | <b>回调</b>', "007", "<r>raw</r>"]


@pytest.fixture(autouse=True)
def board(workspace):
    for title in TITLES:
        workspace.add_task(title, owner="张三", due="2026-03-06")


def test_csv_has_a_bom_and_no_formula(workspace):
    content = workspace.export("csv")
    assert content.startswith(b"\xef\xbb\xbf")
    titles = [row[1] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))][1:]
    assert titles == [f"'{title}" for title in TITLES[:4]] + TITLES[4:]


def test_xlsx_keeps_titles_as_text_and_dates_as_dates(yishi, tmp_path):
    assert yishi("export", tmp_path / "看板.xlsx").code == 0
    rows = list(load_workbook(tmp_path / "看板.xlsx").active.iter_rows(min_row=2))
    assert [(row[1].data_type, row[1].value.strip()) for row in rows] == [("s", title) for title in TITLES]
    assert rows[0][4].value.isoformat() == datetime.fromisoformat("2026-03-06").isoformat()


def test_markdown_keeps_its_table_and_shows_no_markup(workspace):
    lines = workspace.export("md").decode().splitlines()
    assert {line.replace("\\|", "").count("|") for line in lines} == {14}
    assert r"\<b\>回调" in lines[6]


def test_json_is_the_board(workspace):
    assert json.loads(workspace.export("json")) == workspace.tasks()


@pytest.mark.parametrize("name", ["board.pdf", "missing/board.csv"])
def test_a_bad_target_is_refused(yishi, tmp_path, name):
    assert yishi("export", tmp_path / name).code == 2
    assert not (tmp_path / name).exists()
