"""Tracks real chatter as one group's chat: how many tasks it opens, how fast, and in how much memory.

Takes JSON Lines with a `text`, and keeps only the blocks that `training/corpus.py` holds out.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

BLOCK = 1000
START = datetime(2026, 3, 2, tzinfo=UTC)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    lines = parser.parse_args().file.read_text("utf-8").split("\n")
    texts = [json.loads(line)["text"] for number, line in enumerate(filter(None, lines)) if number // BLOCK % 2]
    with TemporaryDirectory() as home:
        with Path(home, "chatter.jsonl").open("w", encoding="utf-8") as chat:
            for n, text in enumerate(texts):
                said = {
                    "id": n,
                    "sender": f"p{n % 7}",
                    "time": (START + timedelta(minutes=n)).isoformat(),
                    "text": text,
                }
                print(json.dumps(said), file=chat)
        began = time.perf_counter()
        command = [sys.executable, "-m", "yishi", "track", chat.name, "--home", home, "--json"]
        tasks = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["tasks"]
        seconds = time.perf_counter() - began
    for task in tasks:
        print(task["state"], task["title"], "<-", task["evidence"][0]["quote"][:150])
    approved = sum(task["authorizer"] is not None for task in tasks)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024  # in kB, on Linux
    print(f"{len(texts)} lines, {approved} approvals, {1000 * len(tasks) / len(texts):.2f} tasks in 1,000,", end=" ")
    print(f"{len(texts) / seconds:.0f} a second, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
