"""A chat that a test writes line by line, read by the real ledger."""

import json
import subprocess
import sys
from datetime import datetime, timedelta

MONDAY = datetime.fromisoformat("2026-03-02T09:00:00+08:00")
BOSS, OWNER, OTHER = "李四", "张三", "王五"


class Clock:
    def __init__(self):
        self.now = MONDAY

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Team:
    def __init__(self, workspace, clock, path):
        self.workspace, self.clock, self.path = workspace, clock, path
        self.approvers, self.said, self.notices = [BOSS], 0, []

    def say(self, sender, text, **fields):
        """Returns the message's id."""
        self.clock.advance(minutes=1)
        self.said += 1
        message = {"id": str(self.said), "chat": "研发群", "sender": sender, "time": self.clock().isoformat()}
        write_chat(self.path, [message | {"text": text} | fields])
        self.notices = self.workspace.track(self.path, approvers=self.approvers)["notices"]
        return str(self.said)

    def open(self, state="discussing", title="对接支付回调", owner=OWNER, asker=OTHER, due=""):
        """A task brought to a state by commands. Returns its id."""
        self.say(asker, f"/task {title} @{owner} {due}")
        task = self.workspace.tasks()[-1]["id"]
        steps = [(asker, "decide"), (BOSS, "approve"), (owner, "start"), (owner, "deliver"), (BOSS, "accept")]
        detours = {"blocked": [*steps[:2], (owner, "block")], "dropped": [(BOSS, "drop")]}
        for sender, command in detours.get(state, steps):
            if self.state(task) != state:
                self.say(sender, f"/{command} {task}")
        assert self.state(task) == state
        return task

    def state(self, task="T-1"):
        return self.workspace.task(task)["state"]

    def last_code(self):
        return self.workspace.audit()[-1]["code"]


def write_chat(path, messages):
    path.write_text("".join(json.dumps(message, ensure_ascii=False) + "\n" for message in messages), "utf-8")
    return path


def start_yishi(*arguments, **options):
    command = [sys.executable, "-m", "yishi", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)
