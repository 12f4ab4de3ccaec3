"""The moments of a weekly schedule."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo


def slots_between(start: datetime, end: datetime, *, weekday: int, at: time, zone: str) -> list[datetime]:
    """Those after `start` and no later than `end`, in UTC. Monday is 0; `at` is the time on the zone's clocks."""
    local = ZoneInfo(zone)
    day = start.astimezone(local).date()
    day += timedelta(days=(weekday - day.weekday()) % 7)
    slots = []
    while (slot := datetime.combine(day, at, local).astimezone(UTC)) <= end:
        if slot > start:
            slots.append(slot)
        day += timedelta(weeks=1)
    return slots
