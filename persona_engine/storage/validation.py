"""The constraints on stored personas, whether they come from a YAML file or from Python."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from persona_engine.errors import PersonaError
from persona_engine.persona import Persona
from persona_engine.storage.names import MAX_NAME_LENGTH, normalize_name, quote_text

MAX_DESCRIPTION_LENGTH = 1000
PRIVATE_DEFAULT_ERROR = (
    "The default answers any visitor, so it must be public. Remove `default: true` or `public: false`."
)

_ZERO_WIDTH_JOINERS = "\u200c\u200d"  # invisible, but Persian spelling and emoji need them
_BIDI_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def validate_personas(personas: Iterable[Persona]) -> list[Persona]:
    """Return `personas` with names and descriptions stripped, or raise one `PersonaError` that lists every error."""
    stripped = [replace(each, name=each.name.strip(), description=each.description.strip()) for each in personas]
    errors: list[str] = []
    seen_names: set[str] = set()
    for persona in stripped:
        name = normalize_name(persona.name)
        messages = [
            find_name_error(persona.name),
            find_description_error(persona.description),
            PRIVATE_DEFAULT_ERROR if persona.default and not persona.public else None,
            "The name is given twice. Keep one." if name in seen_names else None,
        ]
        errors += [f"{quote_text(persona.name)}: {message}" for message in messages if message]
        seen_names.add(name)
    defaults = [quote_text(persona.name) for persona in stripped if persona.default]
    if len(defaults) > 1:
        errors.append(f"{' and '.join(defaults)} are each the default. Keep one.")
    if errors:
        raise PersonaError("\n".join(errors))
    return stripped


def find_name_error(name: str) -> str | None:
    if len(name) > MAX_NAME_LENGTH:
        return f"The name has {len(name):,} characters. Shorten it to {MAX_NAME_LENGTH}."
    if not name.strip(_ZERO_WIDTH_JOINERS + " "):
        return "The name is empty. Give one, such as `name: Mira`."
    for character in name:
        if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp") and character not in _ZERO_WIDTH_JOINERS:
            return f"The name has a control or invisible character, U+{ord(character):04X}. Remove it."
    return None


def find_description_error(description: str) -> str | None:
    if len(description) > MAX_DESCRIPTION_LENGTH:
        return f"The description has {len(description):,} characters. Shorten it to {MAX_DESCRIPTION_LENGTH:,}."
    for character in description:
        is_control = unicodedata.category(character) in ("Cc", "Cs") and character not in "\n\t"
        if is_control or character in _BIDI_CONTROLS:
            return f"The description has a control character, U+{ord(character):04X}. Remove it."
    return None
