"""Dates as people and their trackers write them. A date that could be two days is not guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any

from graphstore.task import Moment, parse_moment

_EARLIEST = 10**11  # A smaller number is a count of days or a year, not of milliseconds.
_LONGEST = 100
# JavaScript writes "GMT+0100 (Central European Time)", and dateutil reads that sign as POSIX does.
_JAVASCRIPT_ZONE = re.compile(r"(?:GMT|UTC)(?=[+-]\d)| \([^()]*\)\Z")
_NUMBERS = re.compile(r"(?<![\d:])(\d\d?)[ ./-]+(\d\d?)[ ./-]+\d\d")
# Before those numbers, a year or the name of a month leaves no doubt of their order.
_MONTH_OR_YEAR_FIRST = re.compile(r"(?i)\d{4}|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
# dateutil fills what a text lacks from a default, so two defaults show whether it lacks anything.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


def read(value: Any, day_first: bool | None = None) -> Moment:
    """Raises `ValueError` with the cause as a sentence. A time with no zone is in UTC."""
    readings = _readings(value)
    if day_first in readings:
        return readings[day_first]
    if len(set(readings.values())) > 1:
        raise ValueError("Its day and month cannot be told apart. Write it as 2030-12-31.")
    if not readings:
        raise ValueError("It is not a date with a year, a month and a day, such as 2030-12-31.")
    return next(iter(readings.values()))


def is_day_first(column: Iterable[str]) -> bool | None:
    """What dates such as 31/12/2030 show of their column, unless they disagree."""
    shown = {next(iter(found)) for found in map(_readings, set(column)) if len(found) == 1}
    shown.discard(None)
    return shown.pop() if len(shown) == 1 else None


def _readings(value: Any) -> dict[bool | None, Moment]:
    """Each moment that it may be, by whether that puts the day first. None means either way."""
    with suppress(ValueError):
        moment = parse_moment(value)
        if moment is not None and (moment > _EARLIEST or not _is_digits(value)):
            return {None: moment}
    if not isinstance(value, str) or len(value) > _LONGEST:
        return {}
    text = _JAVASCRIPT_ZONE.sub("", " ".join(value.split()))
    if not (parsed := _parse(text)):
        return {}
    numbers = _NUMBERS.search(text)
    if not numbers or _MONTH_OR_YEAR_FIRST.search(text[: numbers.start()]):
        return {None: _moment(parsed)}
    first, second = int(numbers[1]), int(numbers[2])
    if first == second or first > 31 or 0 in (first, second):
        return {None: _moment(parsed)}
    if max(first, second) > 12:
        return {first > 12: _moment(parsed)}
    days = {False: (first, second), True: (second, first)}
    return {order: _moment(parsed.replace(month=m, day=d)) for order, (m, d) in days.items()}


def _is_digits(value: Any) -> bool:
    """A JSON number is a moment whatever its size, but a cell such as 20301231 is a date."""
    return isinstance(value, str) and value.replace(".", "", 1).isdecimal()


def _parse(text: str) -> datetime | None:
    from dateutil import parser  # It is slow to load, and most files have only ISO dates.

    try:
        one, other = (parser.parse(text, default=day, tzinfos=_zone) for day in _DEFAULTS)
    except (ValueError, OverflowError):
        return None
    return one if one == other else None


def _zone(name: str | None, offset: int | None) -> tzinfo | int:
    """An abbreviation such as CST names several zones, so only an offset will do."""
    if offset is None and name:
        raise ValueError(name)
    return offset or UTC


def _moment(parsed: datetime) -> Moment:
    return int(parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() * 1000)
