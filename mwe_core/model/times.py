"""Moments. Every one is an aware UTC datetime."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time

from mwe_core.model.errors import InvalidInput

When = datetime | date | str

# Lengths that are not a year, a spreadsheet's count of days, or a date with no dashes.
_UNIX_TIME = re.compile(r"\d{9,10}(\.\d+)?|(?P<milliseconds>\d{13})")
# dateutil reads "GMT+2" as POSIX does, two hours behind, where people mean ahead.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?([+-][\d:]+)(?: \(.*\))?$")


def now() -> datetime:
    return datetime.now(UTC)


def moment(when: When, of_day: time = time.min) -> datetime:
    """Read a time. One without a zone is UTC, and a date alone is taken at `of_day`."""
    try:
        if isinstance(when, str):
            when = _parse(when.strip())
        if not isinstance(when, datetime):
            when = datetime.combine(when, of_day)
        return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except ValueError, OverflowError, TypeError:
        raise InvalidInput(
            f"{str(when)[:40]!r} is not a date. Write it like 2031-03-04 or 2031-03-04T09:30Z."
        ) from None


def optional_moment(when: When | None, of_day: time = time.min) -> datetime | None:
    return None if when is None else moment(when, of_day)


def end(when: When | None) -> datetime | None:
    """Read when a fact stops holding. A date alone includes that whole day."""
    return optional_moment(when, time.max)


def as_of(when: When | None) -> datetime | None:
    """Read a time to look back to. A date alone is its end, just before its facts' `end`."""
    return optional_moment(when, time.max.replace(microsecond=999_998))


def day(at: datetime | None) -> date | None:
    return at.date() if at else None


def _parse(text: str) -> date:
    """A datetime, unless the text gives no time of day."""
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if unix["milliseconds"] else 1), UTC)
    with suppress(ValueError):
        return date.fromisoformat(text)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        if len(text) > 100 or not re.search(r"\d{4}", text):
            raise
    from dateutil.parser import parse

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise ValueError(name)  # "CST" names several zones.
        return offset

    plain = _NAMED_OFFSET.sub(r"\1", text)
    # Two readings with different defaults differ if a part is missing or could be another.
    one = parse(plain, default=datetime(2000, 1, 1), tzinfos=zone)
    other = parse(
        plain, default=datetime(2004, 3, 3, 1), tzinfos=zone, dayfirst=not text[:4].isdigit()
    )
    if one.date() != other.date():
        raise InvalidInput(f"{text!r} could be more than one day. Write it as YYYY-MM-DD.")
    return one if one.hour == other.hour else one.date()
