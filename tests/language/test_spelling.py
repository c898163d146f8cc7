import pytest

from persona_engine.language.spelling import BigramModel, remove_typos


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Do you get stresed out easliy?", "Do you get stressed out easily?"),
        ("are you quiet around strangres?", "are you quiet around strangers?"),
        ("Aer you a shy persn", "Are you a shy person"),
        ("do you definately like to recieve gifts", "do you definitely like to receive gifts"),
        ("I am the lifeof the party", "I am the life of the party"),
        ("Trst strangers.", "Trust strangers."),
        ("are you consciencious", "are you conscientious"),
    ],
)
def test_typos_are_corrected(engine, text, expected):
    assert engine.speller.correct_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Do you enjoy karaoke with Priyanka?",
        "do you like priyanka and niamh",
        "I sympathise with others",
        "I find my days colorless",
        "Are you a worrier?",
        "I am tiny",
        "Do you like mead?",
        "do you post selfies on tiktok",
        "Do you like mp3s, or me@exampel.org?",
        "Êtes-vous timide ?",
        "bist du gerne unter leuten",
        "",
    ],
)
def test_valid_words_and_names_are_unchanged(engine, text):
    assert engine.speller.correct_text(text) == text


def test_training_typos_are_not_learned_as_words():
    model = remove_typos(BigramModel.from_sentences(["my freind likes instagram"] * 5))
    assert {"freind", "instagram"}.intersection(model.unigram_counts) == {"instagram"}
