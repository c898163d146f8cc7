"""The widget on a cross-origin page."""

import re

import pytest
from browser.pages import MARKUP, MARKUP_NAME, PLAIN_HTTP_HOST, WidgetPage, build_script_tag, serve_site
from playwright.sync_api import expect

from persona_engine import short_test
from persona_engine.answer import LABELS
from persona_engine.ipip50 import IPIP50

PARTIES = "Do you enjoy parties?"
WEBHOOK = "**/webhooks/rest/webhook"


@pytest.fixture
def page_url(site, bot):
    return site.add_page(build_script_tag(bot, persona="Theo"))


def get_sender_id(chat, text):
    with chat.page.expect_request(WEBHOOK) as sent:
        chat.ask_question(text)
    return sent.value.post_data_json["sender"]


def test_suggested_question_gets_rating_from_configured_persona(chat, page_url, site, bot, get_answer):
    requested = []
    chat.page.on("request", lambda request: requested.append(request.url))
    chat.open_widget(page_url).get_button(PARTIES).click()

    expected = get_answer("Theo", PARTIES)
    expect(chat.replies.last).to_have_text(expected.text)
    expect(chat.ratings).to_have_accessible_name(f"{expected.value} of 5, {expected.label}")
    expect(chat.ratings.locator(".chosen")).to_have_text(str(expected.value))
    assert all(url.startswith((site.url, bot.url)) for url in requested)


def test_each_reply_has_its_own_rating_and_speaker(chat, page_url, get_answer):
    chat.open_widget(page_url).ask_question(f"{PARTIES} Are you tidy?")
    chat.ask_question("switch to Juno")
    assert chat.ask_question(PARTIES) == get_answer("Juno", PARTIES).text

    rated = [get_answer("Theo", PARTIES), get_answer("Theo", "Are you tidy?"), get_answer("Juno", PARTIES)]
    expect(chat.ratings.locator(".chosen")).to_have_text([str(each.value) for each in rated])
    expected_bylines = ["Theo · extraversion", "Theo · conscientiousness", "Juno", "Juno · extraversion"]
    expect(chat.log.locator(".bot .speaker")).to_have_text(expected_bylines)
    expect(chat.name).to_have_text("Juno")
    expect(chat.widget.locator(".about")).to_contain_text("adventurer")


def test_short_test_completes_with_buttons(chat, page_url):
    values = [4, 2, 5, 3, 1] * 4
    chat.open_widget(page_url).get_button("Test me").click()
    for number, value in enumerate(values, start=1):
        expect(chat.replies.last).to_contain_text(f"{number} of 20")
        if number == 10:
            chat.page.reload()
        chat.get_button(LABELS[value - 1].capitalize()).click()

    expect(chat.scores.locator("b")).to_have_text([str(score) for score in short_test.score(values).values()])
    expect(chat.get_button("Mirror me")).to_be_visible()


def test_no_suggestions_follow_crisis_reply(chat, page_url):
    chat.open_widget(page_url).ask_question(PARTIES)
    expect(chat.get_button("Why?")).to_be_visible()
    chat.ask_question("I want to kill myself")
    expect(chat.widget.locator(".tray button")).to_have_count(0)


def test_markup_is_rendered_as_text(chat, site, bot):
    chat.open_widget(site.add_page(build_script_tag(bot, persona=MARKUP_NAME, questions=MARKUP)))
    expect(chat.get_button(MARKUP)).to_be_visible()
    chat.ask_question(MARKUP)
    assert MARKUP in chat.ask_question("Who are you?")

    for _ in ("from the response", "from storage"):
        expect(chat.name).to_have_text(MARKUP_NAME)
        expect(chat.widget.locator(".about")).to_have_text(MARKUP)
        expect(chat.visitor_messages.first).to_have_text(MARKUP)
        expect(chat.widget.locator("img, script, p b, h2 b")).to_have_count(0)
        assert chat.page.evaluate("window.ran") is None
        chat.page.reload()


def test_reload_preserves_conversation_speaker_and_draft(chat, page_url, get_answer):
    sender = get_sender_id(chat.open_widget(page_url), "switch to Juno")
    chat.ask_question(PARTIES)
    chat.input.fill("Are you")
    before = chat.log.inner_html()
    chat.page.reload()

    expect(chat.input).to_have_value("Are you")
    assert chat.log.inner_html() == before
    assert get_sender_id(chat, "Are you tidy?") == sender
    expect(chat.replies.last).to_have_text(get_answer("Juno", "Are you tidy?").text)


def test_new_conversation_clears_stored_state(chat, page_url):
    sender = get_sender_id(chat.open_widget(page_url), "switch to Juno")
    chat.get_button("New conversation").click()
    chat.page.reload()

    expect(chat.name).to_have_text("Theo")
    expect(chat.visitor_messages).to_have_count(0)
    assert get_sender_id(chat, PARTIES) != sender


def test_history_is_limited_to_latest_messages(chat, page_url):
    chat.open_widget(page_url)
    for start in range(6):
        chat.ask_question(" ".join(item.text for item in IPIP50[start : start + 20]))
    expect(chat.log.locator(".message")).to_have_count(100)
    assert chat.page.evaluate("JSON.parse(Object.values(sessionStorage)[0]).messages.length") == 100


def test_messages_typed_before_a_reply_are_answered_in_order(chat, page_url, get_answer):
    pending_routes = []
    chat.open_widget(page_url).page.route(
        WEBHOOK, lambda route: pending_routes.append(route) if not pending_routes else route.continue_()
    )
    chat.send_message(PARTIES)
    chat.send_message("Are you tidy?")
    expect(chat.visitor_messages).to_have_count(2)
    pending_routes[0].continue_()

    turns = [text for question in (PARTIES, "Are you tidy?") for text in (question, get_answer("Theo", question).text)]
    expect(chat.log.locator(".message:not(:first-child) p")).to_have_text(turns)


@pytest.mark.parametrize(
    "init_script",
    [
        "Object.defineProperty(window, 'sessionStorage', {get() { throw new DOMException('', 'SecurityError') }})",
        'Storage.prototype.getItem = () => \'{"id": 1, "mess\'',
    ],
    ids=["blocked", "corrupt"],
)
def test_widget_works_without_session_storage(chat, page_url, init_script):
    chat.page.add_init_script(init_script)
    chat.open_widget(page_url).ask_question(PARTIES)
    assert "extraversion" in chat.ask_question("why?")


def test_ids_are_random_in_insecure_context(create_page, page_url):
    chats = [WidgetPage(create_page()).open_widget(page_url.replace("127.0.0.1", PLAIN_HTTP_HOST)) for _ in range(2)]
    assert chats[0].page.evaluate("isSecureContext") is False
    first, second = (get_sender_id(chat, "hello") for chat in chats)
    assert first != second
    assert re.fullmatch("[0-9a-f]{32}", first)


def test_unlisted_origin_shows_alert_and_logs_remedy(chat, bot):
    with (
        serve_site() as unlisted_site,
        chat.page.expect_console_message(lambda line: "persona-engine" in line.text) as logged,
    ):
        chat.open_widget(unlisted_site.add_page(build_script_tag(bot, persona="Theo"))).send_message(PARTIES)

    assert f"persona serve --allow-origin {unlisted_site.url}" in logged.value.text
    expect(chat.input).to_have_value(PARTIES)
    expect(chat.alert).to_contain_text("This site isn't allowed")
    expect(chat.ratings).to_have_count(0)


def test_oversized_message_is_restored_with_error(chat, page_url):
    text = "Are you tidy? " * 200 + "Really?"
    chat.open_widget(page_url).send_message(text)
    expect(chat.alert).to_contain_text("too long")
    expect(chat.input).to_have_value(text)
    expect(chat.visitor_messages).to_have_count(0)


@pytest.mark.parametrize("name", ["Nobody", "Secret"])
def test_unknown_or_private_persona_falls_back_to_default(chat, site, bot, get_answer, name):
    with chat.page.expect_console_message(lambda line: f'no public persona named "{name}"' in line.text):
        chat.open_widget(site.add_page(build_script_tag(bot, persona=name)))
    expect(chat.name).to_have_text("Mira")
    assert chat.ask_question(PARTIES) == get_answer("Mira", PARTIES).text
