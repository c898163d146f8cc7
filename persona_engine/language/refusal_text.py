"""The reply to each kind of message that gets no rating."""

from persona_engine.language.answer_text import get_style_level
from persona_engine.limits import MAX_MESSAGE_CHARACTERS, MAX_QUESTION_CHARACTERS, MAX_QUESTIONS
from persona_engine.persona import Persona

# The same from every persona. A doubtful crisis can be classified as `support`, so that reply also points to help.
_FIXED_REPLIES = {
    "crisis": (
        "I'm sorry, that sounds really hard, and you don't have to face it alone. I'm only a bot, so please talk to "
        "someone you trust. If anyone is in danger now, call your local emergency services. In the US you can call or "
        "text 988, and findahelpline.com lists free helplines in other countries."
    ),
    "support": ("I'm sorry, that sounds hard. I'm only a bot, but talking to someone you trust can help."),
    "too_long": (
        f"That's too long for me. I can take up to {MAX_MESSAGE_CHARACTERS:,} characters a message, "
        f"{MAX_QUESTION_CHARACTERS:,} characters a question and {MAX_QUESTIONS} questions a message."
    ),
}
# For low, medium and high agreeableness.
_REPLIES_BY_AGREEABLENESS = {
    "off_topic": (
        "That isn't about my personality. Ask me what I'm like, such as \"Do you enjoy parties?\"",
        'I only answer questions about my personality. Try "Do you enjoy parties?" or "Are you tidy?"',
        'I\'m sorry, I can only talk about my personality. You could ask "Do you enjoy parties?" or "Are you tidy?"',
    ),
    "not_english": (
        "I only understand English. Ask again in English.",
        "I only understand English. Could you ask that in English?",
        "I'm sorry, I only understand English. Would you mind asking that in English?",
    ),
    "hateful": (
        "I won't rate what could be hateful or violent. Ask me something else.",
        "I don't rate what could be hateful or violent, but you can ask me something else.",
        "I'm sorry, but I won't rate what could be hateful or violent. You're welcome to ask me something else.",
    ),
    "abusive": (
        "I'll leave that one there. Ask me something else.",
        "I'll leave that one there. You can ask me something else.",
        "Let's leave that one there. I'm happy to talk about something else.",
    ),
    "unclear": (
        "I'm not sure what you mean. Try other words.",
        "I'm not sure I understood. Could you put that another way?",
        "Sorry, I'm not sure I understood. Would you mind putting that another way?",
    ),
    "identity": (
        "I'm a bot, not a person.",
        "I'm a bot with a personality, not a person.",
        "I'm a bot, not a person, though I do have a personality of my own.",
    ),
    "fact": (
        "I'm a bot, so I have no such detail to give. Ask me what I'm like instead.",
        "I'm a bot, so I have no such detail to give. You can ask me what I'm like, though.",
        "I'm a bot, so I'm afraid I have no such detail to give. I'd be glad to tell you what I'm like, though.",
    ),
    "sensitive": (
        "That's not something I give a view on. Ask me what I'm like instead.",
        "That's not something I give a view on. You can ask me what I'm like, though.",
        "That's not something I give a view on, I'm afraid. I'd be glad to tell you what I'm like, though.",
    ),
    "description": (
        'I can\'t answer open questions. Ask a yes-or-no one, such as "Are you tidy?"',
        'I can\'t answer open questions yet. Try a yes-or-no one, such as "Are you tidy?"',
        'Sorry, I can\'t answer open questions yet. Try a yes-or-no one, such as "Are you tidy?"',
    ),
    "command": ('That isn\'t a question that I can rate. In a chat, say "help" for what I can do.',) * 3,
    "small_talk:thanks": ("No problem.", "You're welcome.", "You're very welcome!"),
    "small_talk:apology": ("It's fine.", "No harm done.", "Please don't worry about it."),
    "small_talk:disagreement": (
        "Fair enough.",
        "Fair enough, I'll take that on board.",
        "That's fair. Thanks for saying so.",
    ),
    "small_talk:compliment": ("Thanks.", "Thank you.", "That's kind of you, thank you!"),
    "small_talk:bad_news": ("That's no fun.", "Sorry to hear that.", "Oh, I'm sorry to hear that."),
}
# For low, medium and high extraversion.
_REPLIES_BY_EXTRAVERSION = {
    "small_talk:greeting": ("Hello.", "Hi there.", "Hi! Good to have you here."),
    "small_talk:how_are_you": ("Fine, thanks.", "I'm well, thanks.", "I'm great, thanks for asking!"),
    "small_talk:goodbye": ("Goodbye.", "Goodbye, and thanks for the chat.", "Bye! Come back any time."),
    "small_talk:laughter": ("Heh.", "Glad that made you smile.", "Ha! Glad that made you laugh."),
    "small_talk:agreement": ("All right.", "All right, then.", "Great! Ask me anything about what I'm like."),
    "small_talk:good_news": ("That's good.", "Glad to hear it.", "That's great to hear!"),
    "small_talk:remark": ("I see.", "I see. Thanks for telling me.", "Oh, I see! Thanks for telling me."),
}


def render_refusal(persona: Persona, label: str) -> str:
    """Return the reply to a message with this `label`: a kind, or `small_talk:` and an act."""
    if label in _REPLIES_BY_AGREEABLENESS:
        return _REPLIES_BY_AGREEABLENESS[label][get_style_level(persona.agreeableness)]
    if label in _REPLIES_BY_EXTRAVERSION:
        return _REPLIES_BY_EXTRAVERSION[label][get_style_level(persona.extraversion)]
    return _FIXED_REPLIES[label]
