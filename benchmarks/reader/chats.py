"""Tracks each labelled chat in a folder, and compares its board with the expected one."""

import argparse
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from yishi import Workspace

APPROVED = ("authorized", "in_progress", "blocked", "in_review", "done")
FIELDS = ("owner", "due", "state")


def board(chat: Path, approvers: list[str]) -> list[dict[str, Any]]:
    with TemporaryDirectory() as home, Workspace(home) as workspace:
        Path(home, "yishi.toml").write_text('timezone = "Asia/Shanghai"')
        return [dict(task) for task in workspace.track(chat, approvers=approvers)["tasks"]]


def compare(name: str, expected: list[dict[str, Any]], tasks: list[dict[str, Any]], count: Counter[str]) -> None:
    """A task is found if its title has one of the expected task's keywords."""

    def is_about(task: dict[str, Any], wanted: dict[str, Any]) -> bool:
        return any(word.casefold() in task["title"].casefold() for word in wanted["keywords"])

    count.update(expected=len(expected), opened=len(tasks))
    spare = list(tasks)
    for wanted in expected:
        if match := next((task for task in spare if is_about(task, wanted)), None):
            spare.remove(match)
            count.update(["found", *(field for field in FIELDS if match[field] == wanted[field])])
            if wrong := {field: (match[field], wanted[field]) for field in FIELDS if match[field] != wanted[field]}:
                print(f"{name} {match['title']}: (got, expected) {wrong}")
        else:
            print(f"{name} missed {wanted['keywords']}")
    for task in spare:
        print(f"{name} extra {task['title']}")
    for task in tasks:
        meant = [wanted for wanted in expected if is_about(task, wanted)]
        allowed = any(w["authorized"] and (task["state"] != "done" or w["state"] == "done") for w in meant)
        if task["state"] in APPROVED and not allowed:
            count["false"] += 1
            print(f"{name} FALSE APPROVAL {task['title']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    count: Counter[str] = Counter()
    for folder in parser.parse_args().folders:
        for chat in sorted(folder.glob("*.jsonl")):
            labels = json.loads(chat.with_suffix(".expect.json").read_text("utf-8"))
            compare("/".join(chat.parts[-3:]), labels["tasks"], board(chat, labels["approvers"]), count)
    shares = {"recall": count["found"] / count["expected"], "precision": count["found"] / count["opened"]}
    shares |= {field: count[field] / count["found"] for field in FIELDS}
    print(f"{count['expected']} tasks, {count['false']} false approvals,", *(f"{k} {v:.1%}" for k, v in shares.items()))


if __name__ == "__main__":
    main()
