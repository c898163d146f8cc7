"""The widget during an outage and under a rate limit. This test starts its own server, so that it can stop it."""

from browser.pages import WidgetPage, build_script_tag
from playwright.sync_api import expect
from serving import start_server

TIDY = "Are you tidy?"


def test_unsent_messages_survive_outage_and_rate_limit(create_page, project, settings, site, get_answer):
    typing_chat, clicking_chat = WidgetPage(create_page()), WidgetPage(create_page())
    with start_server(project, "--allow-origin", site.url, env=settings) as bot:
        page_url = site.add_page(build_script_tag(bot, persona="Theo"))
        typing_chat.open_widget(page_url).ask_question("switch to Juno")
        clicking_chat.open_widget(page_url).ask_question("test me")

    typing_chat.send_message(TIDY)
    expect(typing_chat.alert).to_contain_text("can't be reached")
    expect(typing_chat.input).to_have_value(TIDY)
    expect(typing_chat.visitor_messages).to_have_text(["switch to Juno"])
    clicking_chat.get_button("Agree").click()
    expect(clicking_chat.alert).to_contain_text("can't be reached")

    with start_server(project, "--allow-origin", site.url, env={**settings, "PERSONA_RATE_LIMIT": "1"}, port=bot.port):
        clicking_chat.get_button("Try again").click()
        expect(clicking_chat.replies.last).to_contain_text("2 of 20")
        typing_chat.get_button("Try again").click()
        expect(typing_chat.ratings).to_have_count(1)
        expect(typing_chat.alert).to_be_empty()

        typing_chat.send_message("Why?")
        expect(typing_chat.alert).to_contain_text("a minute")
        expect(typing_chat.input).to_have_value("Why?")
        expect(typing_chat.replies.last).to_have_text(get_answer("Juno", TIDY).text)
