"""Due dates as colleagues write them, read against the day of the message."""

from yishi.reading.deadlines.choice import Deadline, find_deadline, parse_deadline

__all__ = ["Deadline", "find_deadline", "parse_deadline"]
