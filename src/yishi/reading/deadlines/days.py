"""Calendar arithmetic, in either language."""

import calendar
from collections.abc import Callable
from datetime import date, timedelta

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)
LAST = 31  # the last day of any month, to `part_of_month`
_MISSED = timedelta(days=45)
_MOST_WORKING_DAYS = 120  # they are counted one by one


def after(day: date, days: int) -> date:
    return day + timedelta(days=days)


def month_end(today: date, ahead: int = 0) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    return date(year, month + 1, calendar.monthrange(year, month + 1)[1])


def part_of_month(month: date, day: int) -> date:
    return month.replace(day=min(day, month_end(month).day))


def months_after(today: date, count: int) -> date:
    return part_of_month(month_end(today, count), today.day)


def named_month(today: date, month: int, year: int | None = None) -> date:
    """The last day of that month, this year or next."""
    return month_end(date(year or today.year + (month < today.month), month, 1))


def in_year(today: date, month: int, day: int, year: int | None = None) -> date:
    if year:
        return date(year, month, day)
    # A date a few weeks back is a missed deadline, not next year's.
    earliest = today - _MISSED
    return date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)


def in_month(today: date, day: int, ahead: int | None = None) -> date:
    if ahead is None:
        ahead = int(day < today.day)
        ahead += day > month_end(today, ahead).day
    return month_end(today, ahead).replace(day=day)


def in_some_month(today: date, ahead: int | None, pick: Callable[[date], date]) -> date:
    """What `pick` takes from the month `ahead`; with none stated, from this month unless that has passed."""
    day = pick(month_end(today, ahead or 0))
    return pick(month_end(today, 1)) if ahead is None and day < today else day


def quarter_end(today: date, ahead: int = 0) -> date:
    return month_end(today, -today.month % 3 + 3 * ahead)


def weekday(today: date, day: int, weeks: int | None = None) -> date:
    gap = day - today.weekday()
    # Said at the weekend, "this Tuesday" looks ahead.
    if weeks is None or (weeks == 0 and today.weekday() > FRIDAY):
        return after(today, gap % 7)
    return after(today, gap + 7 * weeks)


def part_of_week(today: date, day: int, weeks: int | None) -> date:
    return max(today, weekday(today, day, weeks))


def nth_weekday(month: date, day: int, nth: int) -> date:
    """An `nth` of -1 is the last."""
    if nth < 0:
        return weekday(after(month_end(month), -6), day)
    return after(weekday(month.replace(day=1), day), 7 * (nth - 1))


def is_weekday(day: date) -> bool:
    return day.weekday() <= FRIDAY


def working_days(day: date, count: int, works: Callable[[date], bool] = is_weekday) -> date:
    """`count` working days on, or back if it is negative."""
    if abs(count) > _MOST_WORKING_DAYS:
        raise ValueError("too far off to be a deadline")
    step = 1 if count > 0 else -1
    while count:
        day = after(day, step)
        count -= step * works(day)
    return day


def nth_working_day(month: date, nth: int, works: Callable[[date], bool] = is_weekday) -> date:
    return working_days(after(month_end(month), 1) if nth < 0 else month_end(month, -1), nth, works)
