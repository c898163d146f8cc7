import pytest

from persona_engine.language.framing import strip_framing
from persona_engine.language.statement import restate_question


def restate_text(text):
    statement = restate_question(strip_framing(text))
    return statement and statement.text


@pytest.mark.parametrize(
    "text",
    [
        "Am the life of the party.",
        "I am the life of the party",
        "I'm the life of the party",
        "You are the life of the party",
        "r u the life of the party??",
        "Am I the life of the party?",
        "Aren't you the life of the party?",
        "I SEE MYSELF AS SOMEONE WHO IS THE LIFE OF THE PARTY",
        "Are you the kind of person who is the life of the party?",
        "Do you think you're the life of the party?",
        "Would you describe yourself as the life of the party?",
        "I bet you're the life of the party",
        "Are you the life of the party or not?",
    ],
)
def test_equivalent_forms_are_identical(text):
    assert restate_text(text) == "I am the life of the party"


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        # Polarity
        ("Don't you like parties?", "I like parties"),
        ("Can't you relax?", "I can relax"),
        ("Do you not like parties?", "I do not like parties"),
        ("Do you never lie?", "I never lie"),
        ("You can't relax", "I cannot relax"),
        # No subject
        ("Worry about things.", "I worry about things"),
        ("Don't like queues.", "I do not like queues"),
        ("Seldom feel blue.", "I seldom feel blue"),
        ("Change my mood a lot.", "I change my mood a lot"),
        ("Is chatty", "I am chatty"),
        ("Tends to dawdle", "I tend to dawdle"),
        ("Writes lists and keeps to his word", "I write lists and keep to my word"),
        ("Likes parties and books", "I like parties and books"),
        ("Gets nervous, worries and cries", "I get nervous, worry and cry"),
        ("Talkative", "I am talkative"),
        ("Good with animals", "I am good with animals"),
        ("you shy?", "I am shy"),
        # Degree and frequency
        ("How outgoing are you?", "I am outgoing"),
        ("How good are you at listening?", "I am good at listening"),
        ("How much of a worrier are you?", "I am a worrier"),
        ("How important is order to you?", "Order is important to me"),
        ("How often do you worry?", "I often worry"),
        ("How often are you late?", "I am often late"),
        ("How much do you worry?", "I worry a lot"),
        ("How well do you sleep when you travel?", "I sleep well when I travel"),
        ("Do you ever feel sad or lonely?", "I sometimes feel sad or lonely"),
        ("Have you ever broken anything?", "I have broken something"),
        ("Do you talk much?", "I talk a lot"),
        ("Do you ever not care?", "I sometimes do not care"),
        ("Are you any good at planning?", "I am good at planning"),
        ("Are you at all nervous?", "I am nervous"),
        # Pronouns
        ("Were you shy as a child?", "I was shy as a child"),
        ("Would you travel if you were rich?", "I would travel if I were rich"),
        ("Do you blame yourself for your slips?", "I blame myself for my slips"),
        ("Do you keep the promises you make?", "I keep the promises I make"),
        ("Do you fret when people around you are upset?", "I fret when people around me are upset"),
        ("Do you like me?", "I like you"),
        ("I say what you want to hear", "I say what you want to hear"),
        ("when you're stressed do you eat?", "When I am stressed, I eat"),
        ("Can you be rude?", "I can be rude"),
        # Other subjects
        ("Do people find you rude?", "People find me rude"),
        ("Does small talk bore you?", "Small talk bores me"),
        ("Do crowds make you feel tense?", "Crowds make me feel tense"),
        ("Is it hard for you to say no?", "It is hard for me to say no"),
        ("Is your desk tidy?", "My desk is tidy"),
        ("Change scares you", "Change scares me"),
        ("Crowded trains stress me out", "Crowded trains stress me out"),
        ("Broken promises upset you", "Broken promises upset me"),
        ("Do you enjoy karaoke with Priyanka?", "I enjoy karaoke with Priyanka"),
    ],
)
def test_restate_question_returns_first_person_statement(text, statement):
    assert restate_text(text) == statement


@pytest.mark.parametrize(
    "text",
    [
        "",
        "hi",
        "asdfgh",
        "Table",
        "Great",
        "Tell me a joke",
        "Set an alarm",
        "Can you tell me the time?",
        "Trust your instincts",
        "Should I take a coat?",
        "Is a tomato a fruit?",
        "What's your favourite film?",
        "Why are you shy?",
        "How are you?",
        "How old are you?",
        "Are you tidy or messy?",
        "Do you prefer tea, coffee or water?",
        "Are you tidy and do you worry?",
        "Êtes-vous timide ?",
    ],
)
def test_restate_question_returns_none_for_unsupported_text(text):
    assert restate_text(text) is None


@pytest.mark.parametrize("text", ["How do you feel about deadlines?", "what do you think of deadlines"])
def test_attitude_question_is_restated_as_preference(text):
    assert restate_text(text) == "I like deadlines"
