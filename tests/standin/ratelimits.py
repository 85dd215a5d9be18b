"""Discord's rate limits, with the headers that a library steers by. An interaction's response is exempt."""

import re
import time

PER_CHANNEL, PER_SECOND = 5, 50  # The first is a working figure: Discord does not publish it.
FOLLOW_UPS_A_MINUTE = 30  # In one channel, as other bots' authors report.
UNLIMITED = {"X-RateLimit-Limit": "9999", "X-RateLimit-Remaining": "9998", "X-RateLimit-Reset-After": "1"}


class RateLimits:
    def __init__(self, window=5.0, per_second=PER_SECOND):
        self.window, self.per_second = window, per_second
        self._buckets = {}

    def _take(self, key, most, window):
        now = time.monotonic()
        ends, used = self._buckets.get(key, (0, 0))
        if now >= ends:
            ends, used = now + window, 0
        self._buckets[key] = ends, used + 1
        return most - used - 1, ends - now

    def wait_for_a_follow_up(self, channel_id):
        """The seconds to wait, if this one is one too many."""
        left, wait = self._take(("follow-ups", channel_id), FOLLOW_UPS_A_MINUTE, 60)
        return wait if left < 0 else 0

    def check(self, line):
        """The headers for this request, and the body of a 429 if it is one too many."""
        if re.match(r"\w+ /(interactions|webhooks)/", line):
            return UNLIMITED, None
        left, wait = self._take("global", self.per_second, 1)
        if left < 0:
            return {"X-RateLimit-Global": "true", "X-RateLimit-Scope": "global"}, {"retry_after": wait, "global": True}
        if not (match := re.match(r"(?:POST|PATCH) /channels/(\d+)/messages", line)):
            return UNLIMITED, None
        left, wait = self._take(match[1], PER_CHANNEL, self.window)
        headers = {
            "X-RateLimit-Bucket": "messages",
            "X-RateLimit-Limit": str(PER_CHANNEL),
            "X-RateLimit-Remaining": str(max(left, 0)),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": f"{wait + 0.001:.3f}",
        }
        return headers, {"retry_after": wait, "global": False} if left < 0 else None
