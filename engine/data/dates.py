"""Date columns hold days since 1970-01-01."""

from datetime import datetime, timedelta

SECONDS_PER_DAY = 86_400


def date_text(days: float) -> str:
    try:
        moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * SECONDS_PER_DAY))
    except (OverflowError, ValueError):
        return f"day {days:.6g}"
    return moment.isoformat(sep=" ").removesuffix(" 00:00:00")
