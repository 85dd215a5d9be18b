"""The time, as Discord has it. Every deadline, date and id comes from here.

It runs on a clock that cannot step, and is set by the Date of Discord's replies. So nothing depends on this machine's
own clock, which may be wrong, or be put right at any moment.
"""

import time
from time import monotonic

TOLERANCE = 2  # Seconds. A reply's Date is in whole ones, so a clock that is about right is left alone.
NOTICEABLE = 30  # Seconds by which this machine's clock must be wrong for that to be worth saying.
_offset = time.time() - monotonic()


def now() -> float:
    return monotonic() + _offset


def hear(date: float, asked_at: float) -> None:
    """Discord wrote that date on its reply to a request that set out at `asked_at`."""
    global _offset
    if now() < date - TOLERANCE or asked_at > date + 1 + TOLERANCE:
        _offset = date + 0.5 - monotonic()


def wrong_clock() -> str:
    """What there is to say about this machine's clock, if anything."""
    if abs(error := time.time() - now()) < NOTICEABLE:
        return ""
    how = f"{abs(error) / 60:,.0f} min {'fast' if error > 0 else 'slow'}"
    return f"This machine's clock is {how}. The bot goes by Discord's, but its log and backups don't. Set it by NTP."
