import pytest
from services import postgres, redis  # noqa: F401


@pytest.fixture(autouse=True)
def default_store_settings(monkeypatch):
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    monkeypatch.delenv("PERSONA_REDIS_URL", raising=False)
