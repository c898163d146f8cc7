import pytest
from persona_rasa.server.limits import RateLimiter, RequestError


def test_allows_a_burst_then_a_steady_rate():
    now = [0.0]
    limiter = RateLimiter(6, lambda: now[0])
    for _ in range(6):
        limiter.consume_token("a")
    for _ in range(20):
        with pytest.raises(RequestError) as caught:
            limiter.consume_token("a")
        assert caught.value.retry_seconds == 10
        now[0] += 10
        limiter.consume_token("a")


def test_bucket_count_is_bounded():
    limiter = RateLimiter(1, lambda: 0.0)
    for number in range(60_000):
        limiter.consume_token(str(number))
    assert len(limiter._buckets) == 50_000
