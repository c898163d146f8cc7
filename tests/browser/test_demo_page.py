from browser.pages import MARKUP, MARKUP_NAME, PHONE, WidgetPage
from playwright.sync_api import expect

PARTIES = "Do you enjoy parties?"


def get_option(page, name):
    return page.get_by_role("radio", name=name, exact=True)


def test_picker_chart_and_widget_stay_synchronized(page, chat, bot, get_answer):
    console_messages = []
    page.on("console", lambda line: console_messages.append(line.text))
    page.goto(bot.url)
    expect(get_option(page, "Mira")).to_be_checked()
    expect(get_option(page, "Secret")).to_have_count(0)
    assert chat.ask_question(PARTIES) == get_answer("Mira", PARTIES).text

    get_option(page, "Theo").check()
    expect(page.locator("#traits b")).to_have_text(["36", "14", "6", "33", "33"])
    assert chat.ask_question(PARTIES) == get_answer("Theo", PARTIES).text

    chat.ask_question("switch to Juno")
    expect(get_option(page, "Juno")).to_be_checked()
    page.reload()
    expect(page.locator("#name")).to_have_text("Juno")
    get_option(page, "Theo").check()
    assert chat.ask_question(PARTIES) == get_answer("Theo", PARTIES).text
    assert console_messages == []


def test_markup_is_escaped_and_copied_snippet_embeds_widget(create_page, site, bot):
    page = create_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{bot.url}/chat")
    get_option(page, MARKUP_NAME).check()
    expect(page.locator("#name")).to_have_text(MARKUP_NAME)
    expect(page.locator("#description")).to_have_text(MARKUP)
    assert page.evaluate("window.ran") is None

    page.get_by_role("button", name="Copy snippet").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    embedded = WidgetPage(create_page()).open_widget(site.add_page(page.evaluate("navigator.clipboard.readText()")))
    assert embedded.ask_question("hello").startswith(f"Hello, I'm {MARKUP_NAME}.")


def test_page_has_no_horizontal_overflow_on_phone(create_page, bot):
    page = create_page(**PHONE)
    page.goto(f"{bot.url}/chat")
    get_option(page, MARKUP_NAME).check()
    WidgetPage(page).ask_question("Who are you?")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
