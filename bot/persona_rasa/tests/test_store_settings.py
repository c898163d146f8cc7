"""The stores' environment variables, and their health check."""

import traceback

import pytest
from persona_rasa.errors import PersonaRasaError
from persona_rasa.redis_queue import RedisLockQueue
from persona_rasa.server.routes import check_stores
from persona_rasa.tracker_store import ConversationStore


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("sqlite://", "a restart would lose"),
        ("sqlite:///missing.db", "the file is missing.*persona list"),
        ("sqlite:///empty.db", "no conversation tables.*persona list"),
        ("postgresql://bot:s3cret@x@127.0.0.1/bot", "not a database URL"),
        ("nosuchdatabase://bot:s3cret@127.0.0.1/bot", "cannot open nosuchdatabase databases"),
    ],
)
def test_unusable_database_url_is_rejected(project, monkeypatch, url, expected):
    (project / "empty.db").touch()
    monkeypatch.setenv("PERSONA_DATABASE_URL", url)
    with pytest.raises(PersonaRasaError, match=expected) as caught:
        ConversationStore()
    assert "s3cret" not in str(caught.value)
    assert not (project / "missing.db").exists()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_postgresql_scheme_works_in_both_runtimes(postgres, migrate_database, monkeypatch, run_async, scheme):
    monkeypatch.setenv("PERSONA_DATABASE_URL", postgres.create_database().replace("postgresql", scheme, 1))
    migrate_database()
    assert run_async(ConversationStore().keys()) == []


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("{}", "not a Redis URL"),
        ("http://:s3cret@{}", "not a Redis URL"),
        ("redis://:s3cret/x@{}", "%2F"),
        ("redis://:s3cret?x@{}", "%3F"),
        ("redis://:s3cret@{}?color=red", "not a Redis URL"),
        ("redis://:s3cret@{}", "Cannot use Redis at 127.0.0.1"),
    ],
)
def test_invalid_redis_url_is_rejected_without_its_password(redis, monkeypatch, url, expected):
    monkeypatch.setenv("PERSONA_REDIS_URL", url.format(f"127.0.0.1:{redis.port}"))
    with pytest.raises(PersonaRasaError, match=expected) as caught:
        RedisLockQueue.from_environment().check_connection()
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


def test_health_check_follows_database_and_redis_outages(postgres, redis, migrate_database, monkeypatch, run_async):
    monkeypatch.setenv("PERSONA_DATABASE_URL", postgres.create_database())
    migrate_database()
    store, queue = ConversationStore(), RedisLockQueue(redis.url)
    for service, expected in ((postgres, "persona database"), (redis, "Redis")):
        with service.simulate_outage(), pytest.raises(PersonaRasaError, match=expected):
            run_async(check_stores(queue))
        run_async(check_stores(queue))
    store.close()
