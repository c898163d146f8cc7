from datetime import datetime, timedelta
from typing import override

from rasa_sdk import Action
from rasa_sdk.events import ReminderScheduled

import persona_engine.rasa_plugin.actions  # noqa: F401


def list_user_texts(tracker):
    return [event["text"] for event in tracker.events if event["event"] == "user"]


class Crash(Action):
    @override
    def name(self):
        return "action_crash"

    @override
    def run(self, dispatcher, tracker, domain):
        raise ValueError(list_user_texts(tracker))


class Misreply(Action):
    @override
    def name(self):
        return "action_misreply"

    @override
    def run(self, dispatcher, tracker, domain):
        return [{"event": "no such event", "text": list_user_texts(tracker)}]


class Remind(Action):
    @override
    def name(self):
        return "action_remind"

    @override
    def run(self, dispatcher, tracker, domain):
        return [ReminderScheduled("reminded", datetime.now() + timedelta(seconds=2), kill_on_user_message=False)]


class Report(Action):
    @override
    def name(self):
        return "action_report"

    @override
    def run(self, dispatcher, tracker, domain):
        message = tracker.get_last_event_for("user")
        dispatcher.utter_message(
            json_message={
                "size": tracker.get_slot("size"),
                "channel": message["input_channel"],
                "metadata": message["metadata"],
                "has_domain": "utter_menu" in domain["responses"],
            }
        )
        return []
