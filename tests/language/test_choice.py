import pytest

from persona_engine.language.choices.choice import find_choice
from persona_engine.language.choices.option import Option


def test_option_has_text_statement_and_preference():
    assert find_choice("Would you rather go to a party or trust your gut?") == (
        Option("go to a party", "I like to go to a party", "I would rather go to a party"),
        Option("trust your gut", "I like to trust my gut", "I would rather trust my gut"),
    )


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Do you prefer cats or dogs?", "I like cats", "I like dogs"),
        ("Do you like cats or dogs more?", "I like cats", "I like dogs"),
        ("Parties or books?", "I like parties", "I like books"),
        ("Are you more of an introvert or an extrovert?", "I am an introvert", "I am an extrovert"),
        ("Introvert or extrovert?", "I am an introvert", "I am an extrovert"),
        ("Are you tidy or are you messy?", "I am tidy", "I am messy"),
        ("Are you more logical or more emotional?", "I am logical", "I am emotional"),
        ("Which is more you: calm or anxious?", "I am calm", "I am anxious"),
        ("Is your desk tidy or messy?", "My desk is tidy", "My desk is messy"),
        ("Do you love or hate parties?", "I love parties", "I hate parties"),
        ("Do you trust or doubt new people?", "I trust new people", "I doubt new people"),
        ("Would you rather avoid or face a quarrel?", "I like to avoid a quarrel", "I like to face a quarrel"),
        ("Would you rather read or watch films?", "I like to read", "I like to watch films"),
        ("Do you plan ahead or improvise?", "I plan ahead", "I improvise"),
        ("Are you someone who plans ahead or improvises?", "I plan ahead", "I improvise"),
        ("At a party, do you mingle or hide?", "At a party, I mingle", "At a party, I hide"),
        # The second option shares a prefix with the first.
        ("Would you rather be rich or famous?", "I like to be rich", "I like to be famous"),
        ("Do you prefer to work alone or in a team?", "I like to work alone", "I like to work in a team"),
        ("Do you decide with your head or your heart?", "I decide with my head", "I decide with my heart"),
        ("Do you follow rules or break them?", "I follow rules", "I break rules"),
        ("Are you a cat or a dog person?", "I am a cat person", "I am a dog person"),
        ("Do you prefer book clubs or parties?", "I like book clubs", "I like parties"),
    ],
)
def test_find_choice_returns_both_options(text, first, second):
    assert [option.statement for option in find_choice(text)] == [first, second]


@pytest.mark.parametrize(
    "text",
    [
        "are you shy or not?",
        "Do you ever feel sad or lonely?",
        "Do you often get anxious or nervous?",
        "Do you lie or cheat?",
        "Are you afraid of spiders or snakes?",
        "Do you get upset when people push or shove?",
        "Do you prefer tea or coffee to water?",
        "Do you prefer tea, coffee or water?",
        "I like tea or coffee",
        "You are early or late.",
        "Yes or no?",
        "or",
    ],
)
def test_find_choice_returns_none_without_exclusive_choice(text):
    assert find_choice(text) is None
