import asyncio
import time

import pytest
from persona_rasa import redis_queue
from persona_rasa.errors import PersonaRasaError
from persona_rasa.lock_store import TurnLock
from redis import Redis


@pytest.fixture
def replicas(redis, monkeypatch):
    monkeypatch.setenv("PERSONA_REDIS_URL", redis.url)
    return TurnLock(), TurnLock()


@pytest.fixture(params=["one process", "one replica", "two replicas"])
def locks(request):
    if request.param == "one process":
        return [TurnLock()]
    return request.getfixturevalue("replicas")[: 1 if request.param == "one replica" else 2]


async def run_turn(lock, sender, log, name):
    async with lock.lock(sender):
        log.append(name)
        await asyncio.sleep(0.005)
        log.append(name)


def test_lock_is_granted_in_arrival_order(locks, run_async, redis):
    async def run_scenario():
        log, turns = [], []
        async with locks[0].lock("\ud800"):
            for number in range(8):
                turns.append(asyncio.create_task(run_turn(locks[number % len(locks)], "\ud800", log, number)))
                while len(locks) > 1 and len(server.keys("persona_engine:*:*")) < number + 2:  # until it is enqueued
                    await asyncio.sleep(0.01)
            await run_turn(locks[-1], "another visitor", log, "free")
        await asyncio.gather(*turns)
        return log

    server = Redis.from_url(redis.url)
    server.flushall()
    assert run_async(run_scenario()) == ["free", "free", *sorted([*range(8)] * 2)]


def test_local_lock_hands_over_immediately_and_is_freed(run_async):
    lock, log = TurnLock(), []

    async def run_scenario():
        async with lock.lock("ann"):
            waiting = asyncio.create_task(run_turn(lock, "ann", log, "next"))
            await asyncio.sleep(0)
            assert not log
        await asyncio.sleep(0)
        assert log
        await waiting

    run_async(run_scenario())
    assert not lock._local_locks


def test_canceled_waiter_does_not_block_the_queue(locks, run_async):
    async def run_scenario():
        log = []
        async with locks[0].lock("ann"):
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(run_turn(locks[-1], "ann", log, "canceled"), 0.1)
        await asyncio.wait_for(run_turn(locks[0], "ann", log, "next"), 30)
        return log

    assert run_async(run_scenario()) == ["next", "next"]


def test_lease_is_renewed_while_event_loop_is_blocked(replicas, redis, run_async, monkeypatch):
    monkeypatch.setattr(redis_queue, "LEASE_SECONDS", 1.5)
    other = redis_queue.RedisLockQueue(redis.url)

    async def run_scenario():
        async with replicas[0].lock("slow"):
            waiting = other.issue_ticket("slow")
            time.sleep(2.5)
            assert not other.try_acquire(waiting)
        assert other.try_acquire(waiting)
        other.stop_renewal(waiting)

    run_async(run_scenario())


def test_lock_recovers_after_redis_outage(replicas, redis, run_async):
    log = []
    with redis.simulate_outage(), pytest.raises(PersonaRasaError, match="Cannot use Redis"):
        run_async(run_turn(replicas[0], "ann", log, "refused"))
    run_async(run_turn(replicas[0], "ann", log, "served"))
    assert log == ["served", "served"]
