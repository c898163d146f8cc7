from dataclasses import replace

import pytest
from sqlalchemy import event
from sqlalchemy.engine import Engine

PARTY = "I am the life of the party."


@pytest.fixture
def save_private_persona(store):
    return lambda name: store.save([replace(store.get("Theo"), name=name, public=False)])


@pytest.fixture
def queries():
    statements = []

    def record_statement(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", record_statement)
    yield statements
    event.remove(Engine, "before_cursor_execute", record_statement)


def request_persona_by_every_route(visitor):
    details_metadata = {"persona_details": True}
    for text in ("list personas", "switch to Vesper", "Vesper", "be vesper. Are you shy?", "hi Vesper"):
        visitor.send_text(text, metadata=details_metadata)
        yield visitor.messages
    yield visitor.send_payload('/choose_persona{"persona": "Vesper"}')
    yield visitor.send_text(PARTY, metadata={"persona": "Vesper"})
    yield visitor.slots


@pytest.mark.parametrize("channel", ["rest", "socketio", "persona_test", "cmdline", None])
@pytest.mark.parametrize("other_persona_count", [0, 30])
def test_private_persona_is_indistinguishable_from_nonexistent_one(
    create_visitor, store, save_private_persona, channel, other_persona_count
):
    store.save(replace(store.get("Theo"), name=f"P{number}") for number in range(other_persona_count))
    before = list(request_persona_by_every_route(create_visitor(channel)))
    save_private_persona("Vesper")
    assert list(request_persona_by_every_route(create_visitor(channel))) == before


def test_shell_can_use_private_personas(create_visitor, save_private_persona, get_engine_texts, monkeypatch):
    monkeypatch.setenv("PERSONA_SHELL", "1")
    save_private_persona("Vesper")
    admin = create_visitor("cmdline")
    assert "- Vesper" in admin.send_text("list personas")[0]
    admin.send_text("switch to Vesper")
    assert admin.send_text(PARTY) == get_engine_texts("Vesper", PARTY)


def test_host_can_assign_private_persona(visitor, save_private_persona, get_engine_texts):
    save_private_persona("Vesper")
    visitor.send_text("be Otto")
    visitor.slots["persona"] = "vesper"
    for _ in range(2):
        assert visitor.send_text(PARTY) == get_engine_texts("Vesper", PARTY)
    visitor.send_text("be Otto")
    assert visitor.send_text("switch to Vesper")[0].startswith("There is no persona named")


def test_persona_made_private_is_unavailable_at_next_turn(visitor, save_private_persona, get_engine_texts):
    visitor.send_text("be Theo")
    save_private_persona("Theo")
    notice, *answers = visitor.send_text(PARTY)
    assert notice.startswith("Theo is no longer available. You're now talking to Mira.")
    assert answers == get_engine_texts("Mira", PARTY)


def test_private_default_applies_only_to_shell(create_visitor, save_private_persona, get_engine_texts, monkeypatch):
    save_private_persona("Vesper")
    monkeypatch.setenv("PERSONA_DEFAULT", "Vesper")
    monkeypatch.setenv("PERSONA_SHELL", "1")
    assert create_visitor("cmdline").send_text(PARTY) == get_engine_texts("Vesper", PARTY)
    assert create_visitor().send_text(PARTY) == get_engine_texts("Mira", PARTY)


@pytest.mark.parametrize("text", [PARTY, "Do you enjoy parties?", "are you shy", "why?"])
def test_question_executes_one_query(visitor, queries, text):
    for _ in range(2):  # the default, then the persona in the slot
        queries.clear()
        visitor.send_text(text)
        assert len(queries) == 1
