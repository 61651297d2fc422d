"""Who drives a run. A lease runs out by itself, and is free at once if its process is gone from this host."""

import json
import os
import socket
from datetime import datetime, timedelta

LEASE = timedelta(seconds=30)


def this_driver() -> str:
    return json.dumps([socket.gethostname(), os.getpid(), _started(os.getpid())])


def is_held(driver: str | None, until: datetime | None, now: datetime) -> bool:
    if driver is None or until is None or until <= now:
        return False
    host, pid, started = json.loads(driver)
    if host != socket.gethostname():
        return True
    # Process ids are reused, so the start time must match as well; it wavers a little with the system clock.
    actual = _started(pid)
    return actual is not None and abs(actual - started) < 2


def _started(pid: int) -> float | None:
    import psutil

    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.create_time()
    except psutil.Error:
        return None
