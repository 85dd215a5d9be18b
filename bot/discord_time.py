"""Keeps the time as Discord has it. Every deadline, date and id comes from here.

It runs on a monotonic clock, and is set by the Date of Discord's replies. So nothing depends on this machine's own
clock, which may be wrong, or be put right at any moment. A Date can be wrong too, so no reply is believed by itself.
"""

import time
from collections import deque
from time import monotonic

TOLERANCE = 2  # Seconds by which the clock may be off and be left alone, since a Date has only whole seconds.
NOTICEABLE = 30  # Seconds by which this machine's clock must be wrong for that to be worth saying.
REMEMBERED = 5  # How many of the latest replies are compared.
ENOUGH = 3  # How many of the remembered replies must agree to set the clock.

_offset = time.time() - monotonic()  # What to add to the monotonic clock to get Discord's time.
_heard = deque[float](maxlen=REMEMBERED)  # The offset that each reply stood for.


def now() -> float:
    """Returns Discord's time, as a Unix timestamp. Until a reply has set the clock, that is this machine's time."""
    return monotonic() + _offset


def note_reply_date(date: float, asked_at: float) -> None:
    """Notes the Date header of a reply from Discord, whose request was sent at `asked_at`, and may set the clock by it.

    A Date that disagrees with `now()` sets the clock only if enough recent replies, or this machine's clock, agree with
    it.
    """
    global _offset
    is_behind, is_ahead = now() < date - TOLERANCE, asked_at > date + 1 + TOLERANCE
    if not is_behind and not is_ahead:
        _heard.append(_offset)
        return
    _heard.append(offset := date + 0.5 - monotonic())
    replies_agree = sum(abs(each - offset) <= 2 * TOLERANCE for each in _heard) >= ENOUGH
    # The monotonic clock stops while the machine sleeps, and then the machine's own clock is the one that is right.
    machine_agrees = abs(time.time() - (date + 0.5)) <= TOLERANCE
    if replies_agree or machine_agrees:
        _offset = offset


def clock_warning() -> str:
    """Returns a warning for the host if this machine's clock is noticeably off Discord's, and otherwise ""."""
    if abs(error := time.time() - now()) < NOTICEABLE:
        return ""
    how = f"{abs(error) / 60:,.0f} min {'fast' if error > 0 else 'slow'}"
    return f"This machine's clock is {how}. The bot goes by Discord's, but the times in its log don't. Set it by NTP."
