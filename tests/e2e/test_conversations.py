"""The project's conversation tests, and the `persona_bot` fixture that runs them."""

from dataclasses import replace
from pathlib import Path

import pytest

TEST_DIRECTORY = Path(__file__).parent
ITEM = "I am the life of the party."


@pytest.fixture(scope="session", autouse=True)
def shipped_personas_only(request, tmp_path_factory):
    """Isolates the tests from the developer's own database."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(TEST_DIRECTORY.parents[1])
        patch.setenv("PERSONA_DATABASE_URL", f"sqlite:///{tmp_path_factory.mktemp('real') / 'personas.db'}")
        patch.delenv("PERSONA_DEFAULT", raising=False)
        request.getfixturevalue("persona_bot_session").ensure_started()


@pytest.mark.parametrize("file", sorted(TEST_DIRECTORY.glob("*.yml")), ids=lambda file: file.stem)
def test_conversation_file_passes(persona_bot, file):
    assert len(persona_bot.test(file)) == file.read_text(encoding="utf-8").count("- test_case:")
    assert persona_bot.personas.find("Vesper") is None


def test_item_variants_get_the_same_reply(persona_bot):
    forms = ["Am the life of the party.", "You are the life of the party", "r u the life of the party??"]
    chat = persona_bot.conversation()
    assert [chat.say(form).texts for form in forms] == [chat.say(ITEM).texts] * len(forms)


def test_answer_is_stable_across_turns_and_restart(persona_bot):
    chat = persona_bot.conversation()
    first = chat.say(ITEM).texts
    for _ in range(15):
        chat.say("Are you tidy?")
    assert chat.say(ITEM).texts == first
    assert chat.say("/restart").responses == ["utter_restart"]
    assert chat.say(ITEM).texts == first


def test_persona_edit_and_deletion_apply_to_open_conversations(persona_bot):
    personas = persona_bot.personas
    personas.save([replace(personas.get("Juno"), extraversion=40), replace(personas.get("Otto"), extraversion=0)])
    juno, otto = persona_bot.conversation(metadata={"persona": "Juno"}), persona_bot.conversation({"persona": "Otto"})

    def collect_ratings():
        return [chat.say(ITEM).slots["persona_answer"] for chat in (juno, otto, juno)]

    assert collect_ratings() == [5, 1, 5]
    personas.save([replace(personas.get("Otto"), extraversion=40)])
    assert collect_ratings() == [5, 5, 5]
    personas.delete("Otto")
    assert otto.say(ITEM).texts[0].startswith("Otto is no longer available.")
    assert juno.say(ITEM).slots["persona"] == "Juno"


def test_personas_are_restored_between_tests(persona_bot):
    assert persona_bot.personas.get("Otto").extraversion == 5


def test_fixture_fails_on_a_wrong_expectation(persona_bot, tmp_path):
    file = tmp_path / "wrong.yml"
    file.write_text("test_cases:\n- test_case: wrong\n  steps:\n  - user: hello\n  - utter: utter_persona_goodbye\n")
    with pytest.raises(pytest.fail.Exception, match=r"(?s)wrong.yml:5: wrong.*goodbye.*Hello, I'm Mira.*1 failed"):
        persona_bot.test(file)


def test_unknown_fixture_persona_fails_instead_of_using_the_default(persona_bot, tmp_path):
    file = tmp_path / "typo.yml"
    file.write_text("fixtures: [a: [persona: Teho]]\ntest_cases: [{test_case: a, fixtures: a, steps: [user: hi]}]")
    with pytest.raises(pytest.fail.Exception, match="no persona named 'Teho'"):
        persona_bot.test(file)


def test_fixture_fails_on_no_test_and_on_an_unknown_slot(persona_bot, tmp_path):
    with pytest.raises(pytest.fail.Exception, match="Found no conversation test"):
        persona_bot.test(tmp_path)
    with pytest.raises(pytest.fail.Exception, match="no slot named 'presona'"):
        persona_bot.conversation({"presona": "Theo"})
