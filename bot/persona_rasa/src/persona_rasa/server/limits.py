"""Request limits, and the error that a rejected request receives."""

import math
import time
from collections import OrderedDict
from collections.abc import Callable
from http import HTTPStatus

MAX_BODY_BYTES = 65_536
MAX_METADATA_BYTES = 4096
MAX_METADATA_DEPTH = 10
MAX_SENDER_CHARACTERS = 255  # the column width in Rasa's SQL tracker store
SENDERS_PER_ADDRESS = 10  # an office or a mobile network shares one IP address

_MAX_BUCKETS = 50_000
_REFILL_SECONDS = 60


class RequestError(Exception):
    """Its message is shown to the visitor, so it must not name a path, host or database."""

    def __init__(self, status: HTTPStatus, message: str, retry_seconds: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_seconds = retry_seconds


class UnavailableError(RequestError):
    def __init__(self) -> None:
        super().__init__(HTTPStatus.SERVICE_UNAVAILABLE, "I can't answer just now. Please try again in a moment.")


class RateLimiter:
    """A token bucket for each key. Beyond `_MAX_BUCKETS` keys, the least recently used bucket is evicted."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        """A `per_minute` of 0 disables the limit."""
        self._per_minute = per_minute
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def consume_token(self, key: str) -> None:
        """Raise `RequestError` with status 429 if the bucket of `key` is empty."""
        if not self._per_minute:
            return
        now, per_second = self._clock(), self._per_minute / _REFILL_SECONDS
        tokens, updated_at = self._buckets.get(key, (self._per_minute, now))
        tokens = min(self._per_minute, tokens + (now - updated_at) * per_second)
        if tokens < 1:
            message = f"That is more than {self._per_minute} messages a minute. Please wait a moment and try again."
            raise RequestError(HTTPStatus.TOO_MANY_REQUESTS, message, math.ceil((1 - tokens) / per_second))
        self._buckets[key] = (tokens - 1, now)
        self._buckets.move_to_end(key)
        if len(self._buckets) > _MAX_BUCKETS:
            self._buckets.popitem(last=False)
