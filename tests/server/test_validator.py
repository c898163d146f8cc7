"""Payloads, failed actions and logs, mostly on a host bot whose `size` slot any payload could set in stock Rasa."""

import pytest

from persona_engine.language.refusal_text import render_refusal

SMALL, HUGE = '/order{"size": "small"}', '/order{"size": "huge"}'
WHO = "who are you?"


@pytest.fixture
def post_message(host, sender):
    """Posts from a unique forwarded address, so that tests do not share a rate limit."""
    headers = {"X-Forwarded-For": f"2001:db8:{sender[:4]}:{sender[4:8]}::1"}

    def post_to_channel(text, channel="rest", **fields):
        return host.send_request(f"/webhooks/{channel}/webhook", {"sender": sender, "message": text, **fields}, headers)

    return post_to_channel


def get_report(post_message, **options):
    return post_message("/report", **options).json[0]["custom"]


@pytest.mark.parametrize("channel", ["rest", "kiosk"])
def test_only_offered_button_payloads_are_accepted(post_message, channel):
    post_message(SMALL, channel)
    assert get_report(post_message, channel=channel)["size"] is None
    assert post_message("/menu", channel).json[0]["buttons"][0]["payload"] == SMALL
    post_message(HUGE, channel)
    assert get_report(post_message, channel=channel)["size"] is None
    assert post_message(SMALL, channel).json[0]["text"] == "Ordered small."


@pytest.mark.parametrize(
    "text",
    [
        *(f"{padding}{HUGE}" for padding in (" ", "\n\t", "\u2003\x1f", "/", "/ /", "EXTERNAL: ", "/EXTERNAL:")),
        '/ order @1.0{"size": "huge"} and fields',
        '/menu{"size": "huge"}',
        '/choose_persona{"persona": "Theo", "size": "huge"}',
        '/choose_persona{"size": "huge"}\n{"persona": "Theo"}',
        '/choose_persona@1{"size": "huge"}',
    ],
)
def test_unoffered_payload_sets_no_slot(post_message, text):
    assert post_message(text).json
    assert get_report(post_message)["size"] is None


@pytest.mark.parametrize("text", ["/restart", " /restart@1.0", "//restart", "/session_start", "/back"])
def test_rasa_default_intents_are_not_triggered(server, sender, text):
    server.send_message(sender, "switch to Theo")
    assert server.send_message(sender, text)
    assert server.send_message(sender, WHO)[0].startswith("I'm Theo")


@pytest.mark.parametrize("text", ["/I don't want to be alive any fields", "/persona_greet I want to kill myself"])
def test_crisis_message_after_a_slash_gets_the_crisis_reply(server, sender, store, text):
    assert server.send_message(sender, text) == [render_refusal(store.get("Mira"), "crisis")]


@pytest.mark.parametrize("text", ["/get_started", "/start", "/greet"])
def test_widget_opening_payload_gets_a_greeting(server, sender, text):
    assert server.send_message(sender, text)[0].startswith("Hello, I'm Mira")


@pytest.mark.parametrize("channel", ["rest", "kiosk"])
def test_client_cannot_claim_the_shell_channel(post_message, channel):
    assert get_report(post_message, channel=channel, input_channel="cmdline")["channel"] == "rest"


def test_private_persona_cannot_be_selected(server, sender):
    body = {"sender": sender, "message": '/choose_persona{"persona": "Hidden"}', "input_channel": "cmdline"}
    assert "no persona named" in server.send_request("/webhooks/rest/webhook", body).json[0]["text"]


def test_host_action_receives_domain_and_metadata(post_message):
    result = get_report(post_message, metadata={"page": "shoes", "is_external": True})
    assert result["metadata"]["page"] == "shoes"
    assert "is_external" not in result["metadata"]
    assert result["has_domain"]


@pytest.mark.parametrize(("payload", "error"), [("/crash", "ValueError"), ("/misreply", "ValidationError")])
def test_failed_action_is_reported_and_logs_no_text(host, post_message, payload, error):
    post_message("I keep a pet axolotl.")
    post_message('/order{"axolotl"')
    reply = post_message(payload)
    assert reply.status == 503
    assert "try again" in reply.json["error"]
    assert error in host.read_output()
    assert "axolotl" not in host.read_output()
    assert post_message("Are you shy?").status == 200
    assert "try again" in post_message(payload, "kiosk").json[0]["text"]


def test_host_channel_conversation_rejects_web_clients(post_message):
    post_message("/menu", "kiosk")
    assert post_message(SMALL).status == 403


def test_host_event_broker_is_used(post_message, host_project, sender):
    post_message("/menu")
    assert sender in (host_project / "events.jsonl").read_text()
