"""The templates for a persona's answers. Each must suit any statement, whether favorable or unfavorable.

A table has three rows: for a low, a medium and a high score on its trait. In a template, `{}` is the placeholder for a
clause. The first template of each row is compatible with every clause.
"""

type TemplateTable = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]

# Indexed by agreeableness: blunt, plain, warm.
OPENINGS: TemplateTable = (
    ("frankly, ", "look, ", "to be blunt, ", "to put it plainly, ", "if you must know, "),
    ("",),
    ("between us, ", "since you ask, ", "in all honesty, ", "to be open with you, ", "I'm glad you asked: "),
)

# Indexed by extraversion: brief, plain, talkative.
CLOSINGS: TemplateTable = (
    ("",),
    ("",),
    (
        ", and that's the short version",
        ", and I could talk about that for ages",
        ", and I could tell you a story or two about that",
        ", and you're welcome to ask me more",
        ", and there's plenty more I could say about it",
    ),
)

# The remaining tables are indexed by neuroticism: confident, plain, hesitant.
# Assertions take the statement for agreement and its negation for disagreement, so they must not contain "true".
STRONG_ASSERTIONS: TemplateTable = (
    ("there's no doubt that {}", "{}, no question", "I can say for sure that {}", "I'm certain that {}"),
    ("{}", "it's safe to say {}", "I'd certainly say {}"),
    ("I really believe {}", "I'm pretty sure {}", "{}, unless I've got myself all wrong"),
)
MILD_ASSERTIONS: TemplateTable = (
    (
        "I'd say, on balance, that {}",
        "{}, for the most part",
        "{}, by and large",
        "it's fair to say, up to a point, that {}",
    ),
    ("I'm inclined to say {}", "I'd lean toward saying {}", "{}, for the most part"),
    ("I suppose {}", "I guess {}", "I think {}, though I could be wrong", "I'd probably say {}"),
)
WEAK_ASSERTIONS: TemplateTable = (
    ("it's close, but {}", "there's very little in it, but {}"),
    ("it's a close call, but I'd say {}", "there's not much in it, but I'd say {}"),
    ("I keep changing my mind, but I suppose {}", "I'm torn, but I guess {}"),
)
NEUTRAL_ASSERTIONS: TemplateTable = (
    ("it's only half true that {}", "I'm squarely in the middle on whether {}", "it's fifty-fifty whether {}"),
    ("it's only partly true that {}", "I could go either way on whether {}", "I'm in the middle on whether {}"),
    (
        "I suppose it's only half true that {}",
        "I can't quite decide whether {}",
        "I keep going back and forth on whether {}",
    ),
)
# For a statement that `negate_statement` cannot negate.
MILD_DENIALS: TemplateTable = (
    ("it's not quite right to say {}", "it would be a stretch to say {}"),
    ("I wouldn't really say that {}", "I wouldn't go so far as to say {}"),
    ("I don't think it's quite true that {}", "I'd hesitate to say that {}"),
)
STRONG_DENIALS: TemplateTable = (
    ("it's simply not true that {}", "there's no way I'd say that {}"),
    ("it's not true that {}", "I certainly wouldn't say that {}"),
    ("I really don't think it's true that {}", "I just can't bring myself to say that {}"),
)

# For a question that cannot be restated, keyed by rating. Such a question need not be about the persona.
GENERIC_ANSWERS: dict[int, TemplateTable] = {
    1: (
        ("that's a firm no from me", "my answer is no, without a doubt"),
        ("that's a no from me", "I'd have to say no to that"),
        ("I really don't think so", "I do think my answer has to be no"),
    ),
    2: (
        ("that's more no than yes for me", "my answer, on balance, is no"),
        ("I lean toward no on that", "I'm inclined to say no"),
        ("I suppose I lean toward no", "I guess not, though I could be wrong"),
    ),
    3: (
        ("I'm squarely in the middle on that", "that's fifty-fifty for me"),
        ("I could go either way on that", "I'm in the middle on that"),
        ("I can't quite decide on that", "I keep going back and forth on that"),
    ),
    4: (
        ("that's more yes than no for me", "my answer, on balance, is yes"),
        ("I lean toward yes on that", "I'm inclined to say yes"),
        ("I suppose I lean toward yes", "I guess so, though I could be wrong"),
    ),
    5: (
        ("that's a firm yes from me", "my answer is yes, without a doubt"),
        ("that's a yes from me", "I'd certainly say yes to that"),
        ("I really do think so", "I do think my answer has to be yes"),
    ),
}
# For a neutral rating that the requested scale maps to a point other than its midpoint.
GENERIC_WEAK_ANSWERS: TemplateTable = (
    ("I lean that way, but only just",),
    ("it's a close call, and I only just lean that way",),
    ("I'm torn, but I suppose I lean that way",),
)
