import pytest

from persona_engine.language.sentences import split_sentences


@pytest.mark.parametrize(
    ("message", "sentences"),
    [
        ("", []),
        (" \n\n ", []),
        ("Are you tidy? Do you worry a lot?", ["Are you tidy?", "Do you worry a lot?"]),
        ("are you tidy? do you worry", ["are you tidy?", "do you worry"]),
        ("are you tidy?do you worry", ["are you tidy?", "do you worry"]),
        ("I am shy\r\n\r\nI am calm", ["I am shy", "I am calm"]),
        ("17. I like order. 18. I am shy.", ["17. I like order.", "18. I am shy."]),
        ("1.\nI like order.", ["1. I like order."]),
        ('I am shy. "I am calm."', ["I am shy.", '"I am calm."']),
        ("Do you like Dr. Who, e.g. the old ones?", ["Do you like Dr. Who, e.g. the old ones?"]),
        ("I sleep 7.5 hours.", ["I sleep 7.5 hours."]),
        ("r u shy??", ["r u shy??"]),
        ("17.", ["17."]),
    ],
)
def test_split_sentences_finds_boundaries(message, sentences):
    assert split_sentences(message) == sentences


def test_split_sentences_separates_coordinated_questions():
    assert split_sentences("Are you tidy, and do you worry?") == ["Are you tidy?", "do you worry?"]
    assert split_sentences("Hello and are you tidy?") == ["Hello and are you tidy?"]
