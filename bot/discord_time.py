"""The time, as Discord has it. Every deadline, date and id comes from here.

It runs on a monotonic clock, and is set by the Date of Discord's replies. So nothing depends on this machine's own
clock, which may be wrong, or be put right at any moment. A Date can be wrong too, so no reply is believed by itself.
"""

import time
from collections import deque
from time import monotonic

TOLERANCE = 2  # Seconds. A reply's Date is in whole ones, so a clock that is about right is left alone.
NOTICEABLE = 30  # Seconds by which this machine's clock must be wrong for that to be worth saying.
REMEMBERED, ENOUGH = 5, 3  # Replies: of the last so many, so many must agree to set the clock.

_offset = time.time() - monotonic()
_heard = deque[float](maxlen=REMEMBERED)  # The offset that each reply stood for.


def now() -> float:
    return monotonic() + _offset


def hear(date: float, asked_at: float) -> None:
    """Takes the Date of a reply to a request that set out at `asked_at`, and sets the clock if others bear it out."""
    global _offset
    if date - TOLERANCE <= now() and asked_at <= date + 1 + TOLERANCE:
        _heard.append(_offset)
        return
    _heard.append(offset := date + 0.5 - monotonic())
    replies_agree = sum(abs(each - offset) <= 2 * TOLERANCE for each in _heard) >= ENOUGH
    machine_agrees = abs(time.time() - (date + 0.5)) <= TOLERANCE  # As after it has slept, which stops our clock.
    if replies_agree or machine_agrees:
        _offset = offset


def wrong_clock() -> str:
    """Returns what there is to say about this machine's clock, if anything."""
    if abs(error := time.time() - now()) < NOTICEABLE:
        return ""
    how = f"{abs(error) / 60:,.0f} min {'fast' if error > 0 else 'slow'}"
    return f"This machine's clock is {how}. The bot goes by Discord's, but the times in its log don't. Set it by NTP."
