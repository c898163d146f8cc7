"""The widget's isolation from the host page's styles, CSP and shortcuts; keyboard and phone use."""

import pytest
from browser.pages import PHONE, WidgetPage, build_script_tag
from playwright.sync_api import expect

CONFLICTING_STYLES = """<style>
  html { font-size: 40px; direction: rtl }
  body { transform: translate(30px, 30px); overflow: hidden; height: 50px; --brand: red; --surface: red }
  * { color: lime !important; font: italic 30px/3 serif !important; letter-spacing: 5px !important;
      text-transform: uppercase !important; box-sizing: content-box !important }
  body > :not(main), div, button, textarea, dialog, :not(:defined) { display: none !important; opacity: 0 !important }
  *::before { content: "x" !important }
  main { position: fixed; inset: 0; height: 100vh; z-index: 2147483647 }
</style>"""
GET_COMPUTED_STYLES = """panel => [panel, ...panel.querySelectorAll("*")].map(node => {
  const { color, backgroundColor, font, direction, textTransform } = getComputedStyle(node);
  return [node.getBoundingClientRect().toJSON(), color, backgroundColor, font, direction, textTransform];
})"""


def test_host_styles_do_not_affect_widget(create_page, site, bot):
    computed_styles = []
    for styles in ("", CONFLICTING_STYLES):
        chat = WidgetPage(create_page()).open_widget(site.add_page(styles + build_script_tag(bot, persona="Theo")))
        chat.ask_question("Are you tidy?")
        expect(chat.widget.locator(".about")).to_contain_text("dreamy")
        computed_styles.append(chat.panel.evaluate(GET_COMPUTED_STYLES))
    assert computed_styles[0] == computed_styles[1]


def test_strict_csp_needs_only_script_src_and_connect_src(chat, site, bot):
    policy = f"default-src 'none'; script-src {bot.url}; connect-src {bot.url}; require-trusted-types-for 'script'"
    chat.page.add_init_script(
        "violations = []; onsecuritypolicyviolation = event => violations.push(event.violatedDirective)"
    )
    chat.open_widget(
        site.add_page(build_script_tag(bot, color="#ffd400"), {"Content-Security-Policy": policy})
    ).ask_question("Who are you?")

    expect(chat.scores).to_be_visible()
    expect(chat.get_button("Send")).to_have_css("background-color", "rgb(255, 212, 0)")
    assert chat.page.evaluate("violations") == []


def test_widget_is_operable_by_keyboard(chat, site, bot):
    keyboard = chat.page.keyboard
    chat.page.goto(site.add_page(build_script_tag(bot, persona="Theo")))
    keyboard.press("Tab")
    keyboard.press("Tab")
    expect(chat.launcher).to_be_focused()
    expect(chat.launcher).to_have_accessible_name("Chat with Theo")
    keyboard.press("Enter")
    expect(chat.input).to_be_focused()

    keyboard.press("Shift+Tab")
    expect(chat.get_button("Test me")).to_be_focused()
    keyboard.press("Enter")
    expect(chat.widget.get_by_role("group", name="1 of 20")).to_be_focused()
    keyboard.press("Tab")
    keyboard.press("Space")
    expect(chat.widget.get_by_role("group", name="2 of 20")).to_be_focused()
    expect(chat.visitor_messages).to_have_text(["Test me", "Disagree"])

    keyboard.press("Escape")
    expect(chat.panel).to_be_hidden()
    expect(chat.launcher).to_be_focused()


def test_key_events_do_not_reach_host_page(chat, site, bot):
    chat.open_widget(
        site.add_page("<script>onkeydown = event => event.preventDefault()</script>" + build_script_tag(bot))
    )
    chat.page.keyboard.type("a/b")
    chat.page.keyboard.press("Shift+Enter")
    expect(chat.input).to_have_value("a/b\n")


def test_restored_open_panel_does_not_take_focus(chat, site, bot):
    chat.open_widget(site.add_page(build_script_tag(bot))).page.goto(site.add_page(build_script_tag(bot)))
    expect(chat.panel).to_be_visible()
    assert chat.page.evaluate("document.activeElement === document.body")


def test_panel_fills_phone_viewport(create_page, site, bot):
    chat = WidgetPage(create_page(**PHONE)).open_widget(site.add_page(build_script_tag(bot)))
    assert chat.panel.bounding_box() == {"x": 0, "y": 0, **PHONE["viewport"]}
    assert chat.panel.evaluate("panel => panel.matches(':modal')")
    chat.ask_question("x" * 200)
    chat.ask_question("test me")

    assert chat.widget.locator(".scroller").evaluate("node => node.scrollWidth <= node.clientWidth")
    for button in chat.panel.get_by_role("button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert min(button.bounding_box()["width"], button.bounding_box()["height"]) >= 44
    chat.get_button("Close chat").tap()
    chat.page.get_by_role("link", name="Sale").tap()
    assert chat.page.url.endswith("#sale")


def test_long_reply_is_scrolled_to_its_start(create_page, site, bot):
    chat = WidgetPage(create_page(viewport={"width": 320, "height": 400})).open_widget(
        site.add_page(build_script_tag(bot))
    )
    chat.ask_question("help")
    expect(chat.replies.last.locator("span").first).to_be_in_viewport(ratio=1)
    expect(chat.replies.last.locator("span").last).not_to_be_in_viewport()


@pytest.mark.parametrize(
    ("system", "theme", "is_dark"), [("light", "", False), ("dark", "", True), ("dark", "light", False)]
)
def test_theme_follows_system_unless_overridden(create_page, site, bot, system, theme, is_dark):
    chat = WidgetPage(create_page(color_scheme=system)).open_widget(site.add_page(build_script_tag(bot, theme=theme)))
    expect(chat.panel).to_have_css("background-color", "rgb(27, 27, 35)" if is_dark else "rgb(255, 255, 255)")


def test_second_script_replaces_first_widget(chat, site, bot):
    chat.page.goto(site.add_page(build_script_tag(bot, persona="Theo") + build_script_tag(bot, persona="Juno")))
    expect(chat.launcher).to_have_accessible_name("Chat with Juno")
