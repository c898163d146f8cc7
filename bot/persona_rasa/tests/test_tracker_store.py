"""A bot with stories, a form and a fallback behaves the same on `ConversationStore` as on the in-memory store."""

import json
import random
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import yaml
from persona_rasa.endpoints import LOCK_STORE, TRACKER_STORE, StrictStorePlugin
from persona_rasa.errors import PersonaRasaError, raise_store_failures
from persona_rasa.lock_store import TurnLock
from persona_rasa.server.routes import check_stores
from persona_rasa.tracker_store import ConversationStore
from rasa.core.agent import Agent, load_agent
from rasa.core.brokers.file import FileEventBroker
from rasa.core.channels.channel import CollectingOutputChannel
from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.core.utils import AvailableEndpoints
from rasa.model_training import train
from rasa.plugin import plugin_manager
from rasa.shared.core.events import ConversationPaused, ReminderScheduled, SlotSet, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker
from services import connect_database

HOST = Path(__file__).with_name("host_bot")
MESSAGES = {
    "/chat": 12,
    '/chat{"size": "small"}': 1,
    '/chat{"size": "large"}': 1,
    "/order": 1,
    "/affirm": 3,
    "/book": 0.5,
    '/inform{"city": "Oslo"}': 1,
    '/inform{"day": "Monday"}': 1,
    "/nonsense": 2,
    "/back": 2,
    "/restart": 0.2,
    "/session_start": 0.2,
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    directory = tmp_path_factory.mktemp("host")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        return train(
            str(HOST / "domain.yml"), str(HOST / "config.yml"), str(HOST / "training.yml"), str(directory)
        ).model


@pytest.fixture
def store(migrate_database):
    migrate_database()
    opened = ConversationStore()
    yield opened
    opened.close()


@pytest.fixture
def bot(model, store):
    return Agent.load(model, tracker_store=store, lock_store=TurnLock())


@pytest.fixture
def send_messages(bot, run_async):
    def send_all(*texts, agent=bot):
        """Return the replies to the last of `texts`."""
        return [[reply["text"] for reply in run_async(agent.handle_text(text, sender_id="ann"))] for text in texts][-1]

    return send_all


@pytest.fixture
def add_event(store, run_async):
    def append_event(event):
        tracker = run_async(store.retrieve("ann"))
        tracker.update(event)
        run_async(store.save(tracker))

    return append_event


def list_user_texts(tracker):
    return [event.text for event in tracker.events if isinstance(event, UserUttered)]


@pytest.mark.parametrize("seed", range(3))
def test_random_conversation_matches_in_memory_store(model, bot, store, send_messages, run_async, seed):
    def get_state(tracker):
        for_stories = tracker.past_states(bot.domain, ignore_rule_only_turns=True)[-20:]
        for_rules = tracker.past_states(bot.domain)[-6:]
        return tracker.current_slot_values(), tracker.active_loop_name, for_stories, for_rules

    unbounded = Agent.load(model, tracker_store=InMemoryTrackerStore(bot.domain))
    messages = random.Random(seed).choices(list(MESSAGES), list(MESSAGES.values()), k=70)
    for message in messages:
        assert send_messages(message) == send_messages(message, agent=unbounded)
        assert get_state(run_async(store.retrieve("ann"))) == get_state(
            run_async(unbounded.tracker_store.retrieve("ann"))
        )
    assert list_user_texts(run_async(store.retrieve_full_tracker("ann"))) == messages


def test_story_continues_after_many_rule_turns(send_messages):
    send_messages("/order", "/affirm", *["/chat"] * 40)
    assert send_messages("/affirm") == ["Delivered?"]


def test_form_and_story_continue_after_many_rule_turns(send_messages, store, run_async):
    send_messages("/order", "/book", '/inform{"city": "Oslo"}', *["/chat"] * 40)
    assert run_async(store.retrieve("ann")).active_loop.trigger_message["text"] == "/book"
    assert send_messages('/inform{"day": "Monday"}') == ["Booked."]
    assert send_messages("/affirm") == ["With cheese?"]


def test_back_rewinds_beyond_the_window(send_messages, store, run_async):
    send_messages('/chat{"size": "small"}', '/chat{"size": "large"}', *["/chat"] * 12, *["/back"] * 12)
    assert run_async(store.retrieve("ann")).get_slot("size") == "large"
    send_messages("/back")
    assert run_async(store.retrieve("ann")).get_slot("size") == "small"


@pytest.mark.parametrize(
    "messages", [['/chat{"size": "small"}'], ["/nonsense"], ['/chat{"size": "small"}', "/session_start"]], ids=str
)
def test_window_size_is_bounded(send_messages, store, run_async, messages):
    sizes = []
    for _ in range(2):
        send_messages(*messages * 12)
        sizes.append(len(run_async(store.retrieve("ann")).events))
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize(("kill_on_user_message", "replies"), [(False, ["It is time."]), (True, [])])
def test_reminder_survives_leaving_the_window(bot, send_messages, add_event, run_async, kill_on_user_message, replies):
    reminder = ReminderScheduled("remind", datetime.now() + timedelta(days=1), None, "r", kill_on_user_message)
    send_messages("/chat")
    add_event(reminder)
    send_messages(*["/chat"] * 8)
    channel = CollectingOutputChannel()
    run_async(bot.processor.handle_reminder(reminder, "ann", channel))
    assert [message["text"] for message in channel.messages] == replies


def test_pause_survives_leaving_the_window(send_messages, add_event):
    send_messages("/chat")
    add_event(ConversationPaused())
    assert send_messages(*["/chat"] * 8) == []


def test_slots_survive_session_expiry(bot, send_messages, store, run_async):
    send_messages('/chat{"size": "large"}', *["/chat"] * 8)
    bot.domain.session_config = bot.domain.session_config._replace(session_expiration_time=1e-9)
    send_messages("/chat")
    tracker = run_async(store.retrieve("ann"))
    assert (list_user_texts(tracker), tracker.get_slot("size")) == (["/chat"], "large")


def test_external_tracker_is_appended_and_events_are_streamed_once(send_messages, store, run_async):
    store.event_broker = FileEventBroker("events.log")
    send_messages("/chat", "/chat")
    run_async(store.save(DialogueStateTracker.from_events("ann", [SlotSet("size", "small")])))
    assert run_async(store.retrieve("ann")).get_slot("size") == "small"
    assert len(Path("events.log").read_text().splitlines()) == len(run_async(store.retrieve_full_tracker("ann")).events)


@pytest.mark.parametrize("table", ["persona_engine_conversations", "persona_engine_turns"])
def test_read_or_write_failure_fails_the_turn(bot, send_messages, store, run_async, table, caplog):
    send_messages("/order")
    with connect_database("sqlite:///personas.db") as other:
        other.exec_driver_sql(f"ALTER TABLE {table} RENAME TO renamed")
        with pytest.raises(PersonaRasaError, match="Cannot use the persona database"):
            send_messages("/affirm")
        other.exec_driver_sql(f"ALTER TABLE renamed RENAME TO {table}")
    assert send_messages("/affirm") == ["With cheese?"]
    assert "Falling back" not in caplog.text


@pytest.fixture
def load_with_endpoints(model, run_async):
    def load_from_entries(entries):
        Path("endpoints.yml").write_text(yaml.safe_dump(entries))
        return run_async(load_agent(model, endpoints=AvailableEndpoints.read_endpoints("endpoints.yml")))

    plugin_manager().register(plugin := StrictStorePlugin(wrap_operations=True))
    yield load_from_entries
    plugin_manager().unregister(plugin)


def test_configured_file_overrides_the_working_directory(
    load_with_endpoints, migrate_database, project, monkeypatch, run_async
):
    (directory := project / "${HOME} é%20").mkdir()
    monkeypatch.setenv("PERSONA_DATABASE_URL", "sqlite:///mine.db")
    monkeypatch.chdir(directory)
    migrate_database()
    monkeypatch.setenv("PERSONA_RASA_CONFIG", json.dumps({"database": str(directory / "mine.db")}))
    monkeypatch.chdir(project)
    agent = load_with_endpoints({"tracker_store": {"type": TRACKER_STORE}, "lock_store": {"type": LOCK_STORE}})
    run_async(agent.handle_text("/chat", sender_id="ann"))
    run_async(check_stores(None))
    assert list(run_async(agent.tracker_store.keys())) == ["ann"]
    assert list(project.rglob("*.db")) == [directory / "mine.db"]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [({"type": "sqll"}, "cannot load"), ({"recent_turn": 9}, "no option"), ({"story_turns": 0}, "an integer")],
)
def test_invalid_store_entry_is_rejected(load_with_endpoints, entry, expected):
    with pytest.raises(PersonaRasaError, match=expected):
        load_with_endpoints({"tracker_store": {"type": TRACKER_STORE} | entry})


def test_host_store_failure_does_not_fall_back_to_memory(load_with_endpoints, run_async):
    async def run_turn():
        async with raise_store_failures():
            return await agent.handle_text("/chat", sender_id="ann")

    agent = load_with_endpoints({"tracker_store": {"type": "SQL", "db": "own.db"}})
    assert run_async(run_turn())
    with connect_database("sqlite:///own.db") as other:
        other.exec_driver_sql("DROP TABLE events")
    with pytest.raises(PersonaRasaError, match="could not be read or stored"):
        run_async(run_turn())
