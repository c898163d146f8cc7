import pytest

from persona_engine.language.grammar.negation import negate_statement


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("I am shy", "I am not shy"),
        ("I like order", "I do not like order"),
        ("I really like order", "I do not like order"),
        ("I always plan", "I do not always plan"),
        ("I have a soft heart", "I do not have a soft heart"),
        ("I do my best", "I do not do my best"),
        ("I can relax", "I cannot relax"),
        ("I worry a lot", "I do not worry much"),
        ("I sometimes feel sad or lonely", "I rarely feel sad or lonely"),
        ("I do not like crowds", "I do like crowds"),
        ("I am not really shy", "I am shy"),
        ("Noise bothers me", "Noise does not bother me"),
        ("My desk is tidy", "My desk is not tidy"),
        ("I never lie", None),
        ("I seldom feel blue", None),
        ("I have little to say", None),
        ("I have some regrets", None),
        ("I do not have any regrets", None),
        ("I do not like not knowing", None),
        ("I cannot stand noise", None),
        ("I can be rude", None),
        ("I have lied", None),
        ("I am quite shy", None),
        ("I love order but hate planning", None),
        ("When I am tired, I snap", None),
    ],
)
def test_negate_statement_returns_negation_or_none(statement, expected):
    assert negate_statement(statement) == expected
