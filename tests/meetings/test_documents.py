"""Whole files, through the format's detection and into minutes."""

import pytest

pytestmark = pytest.mark.usefixtures("either_reader")

BOTH = [("张三", "2026-03-06"), ("李四", "2026-03-05")]


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("# 周会纪要\n## 三、待办事项\n1. 张三：对接支付回调，3月6日前\n2. 李四：写上线公告，3月5日前", BOTH),
        ("周会纪要\n待办事项：\n张三：对接支付回调，3月6日前\n李四：写上线公告，3月5日前", BOTH),
        (
            "# 周会\n## 待办\n| 序号 | 姓名 | 内容 | 时间 |\n|-|-|-|-|\n"
            "| 1 | 张三 | 对接支付回调 | 3月6日 |\n| 2 | 李四 | 写上线公告 | 3月5日 |",
            BOTH,
        ),
        (
            "# 周会\n## 待办\n- 张三：三号楼外墙维修，3月6日前\n- 张三：四号楼外墙维修，3月5日前",
            [BOTH[0], ("张三", "2026-03-05")],
        ),
        ("# Weekly\n## Action items\n- No action items this week", []),
        ("Dana: Bob, can you update the pricing page by Thursday?\nBob: Sorry, I can't, I'm out this week.", []),
        (
            "说话人1 2026-03-02 14:00:05\n支付回调我来对接，周五前完成\n说话人2 2026-03-02 14:00:30\n好的",
            [("说话人1", "2026-03-06")],
        ),
    ],
    ids=["numbered", "plain-list", "table", "numbered-work", "none", "refused", "dated-voices"],
)
def test_owners_and_dates(workspace, tmp_path, text, actions):
    (tmp_path / "meeting.txt").write_text(text, "utf-8")
    found = workspace.minutes(tmp_path / "meeting.txt", date="2026-03-02")["actions"]
    assert [(action["owner"], action["due"]) for action in found] == actions
