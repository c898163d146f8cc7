from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from services import connect_database
from sqlalchemy import Engine, event

from persona_engine.errors import PersonaError
from persona_engine.storage import SaveResult, open_store


@pytest.fixture
def store(any_store):
    return any_store


on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def get_history(store, name="Mira"):
    return [(version.number, version.persona.openness, version.current) for version in store.versions(name)]


def test_names_match_in_any_case_and_unicode_form(store, persona):
    store.save([persona("Zoë Strauß"), persona("Zoe Strauss")])
    for spelling in ("zoë strauß", "ZOE\u0308 STRAUSS", " Zoë\xa0 Strauß "):
        assert store.get(spelling).name == "Zoë Strauß"
    assert store.get("zoe strauss").name == "Zoe Strauss"


@pytest.mark.parametrize("name", ["", "%", "\0", "\ud800", "x" * 100_000], ids=lambda name: ascii(name[:3]))
def test_lookup_accepts_any_text(store, persona, name):
    store.save([persona()])
    assert store.find(name) is None
    with pytest.raises(PersonaError, match="persona list"):
        store.get(name)


def test_unknown_name_error_suggests_closest_match(store, persona):
    store.save([persona(), persona("Theo")])
    with pytest.raises(PersonaError, match=r"Did you mean Mira\?"):
        store.get("mirra")


def test_save_reports_outcome_by_name(store, persona):
    store.save([persona(), persona("Nia")])
    saved = store.save([persona(), persona("Nia", openness=np.int64(1)), persona("Oz")])
    assert saved == SaveResult(added=["Oz"], replaced=["Nia"], unchanged=["Mira"])
    assert store.get("Nia").openness == 1
    assert get_history(store) == [(1, 20, True)]


def test_save_reports_all_errors_and_writes_nothing(store, persona):
    personas = [persona(default=True), persona("MIRA"), persona("a\nb"), persona("Oz", default=True, public=False)]
    with pytest.raises(PersonaError, match=r"(?s)given twice.*U\+000A.*must be public.*each the default"):
        store.save(personas)
    assert store.all() == []


@on_sqlite
def test_failed_write_is_rolled_back(store, persona, database_url):
    store.save([persona()])
    with connect_database(database_url) as other:
        other.exec_driver_sql(
            "CREATE TRIGGER t BEFORE INSERT ON persona_engine_versions BEGIN SELECT RAISE(FAIL, 'no'); END"
        )
    with pytest.raises(PersonaError):
        store.save([persona(openness=1), persona("Nia")])
    assert store.all() == [persona()]


def test_new_default_replaces_previous(store, persona):
    store.save([persona(default=True)])
    store.save([persona("Nia", default=True)])
    assert store.default().name == "Nia"
    assert [each.default for each in store.all()] == [False, True]


def test_default_falls_back_to_oldest_public_persona(store, persona):
    store.save([persona("Hidden", public=False), persona("Zed"), persona("Abe"), persona(default=True)])
    store.delete("Mira")
    store.save([persona("Zed", openness=1)])
    assert store.default().name == "Zed"
    store.restore("Mira")
    assert store.default().name == "Mira"


def test_list_first_and_count_respect_limit_and_visibility(store, persona):
    def list_names(limit, public_only):
        return [each.name for each in store.first(limit, public_only=public_only)]

    assert (list_names(5, True), store.count(public_only=False)) == ([], 0)
    store.save([persona("Hidden", public=False), persona("Zed"), persona("Abe"), persona(default=True)])
    assert list_names(5, True) == list_names(3, False) == ["Mira", "Abe", "Zed"]
    assert list_names(5, False) == ["Mira", "Abe", "Hidden", "Zed"]
    assert list_names(2, True) == ["Mira", "Zed"]
    assert (store.count(public_only=True), store.count(public_only=False)) == (3, 4)
    store.delete("Mira")
    assert list_names(1, True) == [store.default().name]


def test_private_persona_is_never_default(store, persona):
    store.save([persona(public=False)])
    with pytest.raises(PersonaError, match="no public persona"):
        store.default()


def test_restore_does_not_replace_other_default(store, persona):
    store.save([persona(default=True)])
    store.delete("Mira")
    store.save([persona("Nia")])
    store.save([persona("Nia", default=True, openness=1)])
    store.restore("Mira")
    store.restore("Nia")
    assert store.all() == [persona(), persona("Nia", default=True)]


def test_deleted_persona_can_be_restored(store, persona):
    store.save([persona()])
    store.save([persona(openness=1)])
    store.delete("mira")
    assert store.all() == []
    assert store.deleted() == [persona(openness=1)]
    assert get_history(store) == [(1, 20, False), (2, 1, False)]
    with pytest.raises(PersonaError, match="persona restore Mira"):
        store.get("Mira")
    assert store.restore("mira").number == 2
    assert store.all() == [persona(openness=1)]
    assert store.deleted() == []


def test_restore_appends_version(store, persona):
    for openness in (1, 2, 3):
        store.save([persona(openness=openness)])
    store.restore("Mira")
    store.restore("Mira", 1)
    assert get_history(store) == [(1, 1, False), (2, 2, False), (3, 3, False), (4, 2, False), (5, 1, True)]


@pytest.mark.parametrize(
    ("version", "expected"), [(None, "nothing to restore"), (0, "no version 0"), (2, "no version 2")]
)
def test_restore_of_missing_version_raises(store, persona, version, expected):
    store.save([persona()])
    with pytest.raises(PersonaError, match=expected):
        store.restore("Mira", version)


def test_store_sees_changes_from_another_store(store, persona):
    assert store.find("Mira") is None
    open_store().save([persona()])
    assert store.find("Mira") == persona()
    open_store().delete("Mira")
    assert store.find("Mira") is None


@pytest.mark.parametrize(
    ("database_url", "in_memory"),
    [("sqlite", False), ("sqlite", True), ("postgresql", False)],
    indirect=["database_url"],
)
def test_store_is_thread_safe(persona, monkeypatch, database_url, in_memory):
    monkeypatch.setenv("PERSONA_DATABASE_URL", "sqlite://" if in_memory else database_url)

    def save_and_read(openness):
        store.save([persona(openness=openness)])
        return store.default().name

    with closing(open_store()) as store, ThreadPoolExecutor(8) as pool:
        assert set(pool.map(save_and_read, range(24))) == {"Mira"}
        assert sorted(openness for _, openness, _ in get_history(store)) == list(range(24))


@on_sqlite
@pytest.mark.parametrize(
    "lookup",
    [
        lambda s: s.get("p7"),
        lambda s: s.find("nobody"),
        lambda s: s.default(),
        lambda s: s.first(20, public_only=True),
    ],
)
def test_lookup_uses_one_indexed_query(store, persona, lookup, database_url):
    store.save(persona(f"P{number}") for number in range(1200))
    queries = []

    def record_query(connection, cursor, statement, parameters, *_):
        queries.append((statement, parameters))

    event.listen(Engine, "before_cursor_execute", record_query)
    try:
        lookup(store)
    finally:
        event.remove(Engine, "before_cursor_execute", record_query)
    [(statement, parameters)] = queries
    with connect_database(database_url) as connection:
        [step] = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters)
    assert "SEARCH" in step[-1] and "INDEX" in step[-1]
