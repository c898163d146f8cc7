"""The pydantic models of the persona file format."""
# ruff: noqa: RUF012 - pydantic copies mutable defaults

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Annotated, Any, override

from pydantic import AfterValidator, BeforeValidator

from persona_engine.errors import PersonaError
from persona_engine.four_letter import traits_of
from persona_engine.persona import LEVELS, MAX_SCORE, TRAIT_LETTERS, TRAITS, Persona
from persona_engine.storage.names import normalize_name, quote_text, suggest_match
from persona_engine.storage.validation import PRIVATE_DEFAULT_ERROR, find_description_error, find_name_error
from persona_engine.storage.yaml_loader import YamlNode, YamlScalar, YamlSequence
from persona_engine.storage.yaml_schema import Boolean, ErrorReport, Info, Scalar, YamlModel, parse_scalar

NATIVE_SCALE = "0-40"
SCALES = {NATIVE_SCALE: (0, MAX_SCORE), "1-5": (1, 5), "0-1": (0, 1), "0-100": (0, 100)}
FILE_REMEDY = "Start the file with `personas:`, and under it begin each persona with `- name: ...`."

_PERSONA_KEYS = "name|description|default|public|scale|type|traits"
_NUMBER = re.compile(r"[+-]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20})")


@dataclass
class PersonaContext:
    """The validation state for a set of entries, among which the names and the default must be unique."""

    report: ErrorReport
    name_locations: dict[str, str] = field(default_factory=dict)
    default_location: str | None = None
    scale: str | None = None  # of the current entry; not in `SCALES` if it is invalid
    has_type: bool = False  # of the current entry


def _validate_name(text: str, info: Info) -> str:
    name, locations = text.strip(), info.context.name_locations
    if error := find_name_error(name):
        raise ValueError(error)
    if (key := normalize_name(name)) in locations:
        raise ValueError(f"{name} is already defined at {locations[key]}. Rename or remove one.")
    locations[key] = f"{info.context.report.path}:{info.data['key_lines']['name']}"
    return name


def _validate_description(text: str) -> str:
    if error := find_description_error(text.strip()):
        raise ValueError(error)
    return text.strip()


def _validate_default(is_default: bool, info: Info) -> bool:
    context, line = info.context, info.data["key_lines"]["default"]
    if is_default and info.data.get("public") is False:
        context.report.add_error(line, PRIVATE_DEFAULT_ERROR)
    if is_default and (location := context.default_location):
        raise ValueError(f"There is already a default, at {location}. Keep `default: true` on one persona.")
    if is_default:
        context.default_location = f"{context.report.path}:{line}"
    return is_default


def _validate_scale(text: str, info: Info) -> str:
    if info.context.scale not in SCALES:
        raise ValueError(f"{quote_text(text)} is not a scale. Use one of {', '.join(SCALES)}.")
    return text


def _parse_type(node: YamlNode, info: Info) -> dict[str, int]:
    try:
        return traits_of(parse_scalar(node, info))
    except PersonaError as error:
        raise ValueError(str(error)) from None


def _parse_number(node: object) -> Fraction | None:
    return Fraction(node) if isinstance(node, str) and _NUMBER.fullmatch(node.strip()) else None


def _parse_score(node: YamlNode, info: Info) -> int | None:
    scale = info.context.scale  # a score cannot be checked against an invalid scale
    return _convert_score(info.field_name, parse_scalar(node, info), scale) if scale in (None, *SCALES) else None


@lru_cache(maxsize=4096)
def _convert_score(key: str, text: str, scale: str | None) -> int:
    """Convert a level, or a number on `scale`, to 0-40. Only a conversion from another scale rounds."""
    level = normalize_name(re.sub(r"[-_]", " ", text))
    if level in LEVELS:
        return LEVELS[level]

    low, high = SCALES[scale or NATIVE_SCALE]
    if (number := _parse_number(text)) is None:
        remedy = suggest_match(level, LEVELS) or f"Give a number from {low} to {high}, or one of {', '.join(LEVELS)}."
        if re.fullmatch(r"\d+,\d+", text):
            remedy = "Write decimals with a point."
        raise ValueError(f"{key} is {quote_text(text) if text else 'empty'}. {remedy}")

    must_be_integer = scale in (None, NATIVE_SCALE)
    if not low <= number <= high or (must_be_integer and not number.is_integer()):
        remedy = f"Give a {'whole ' if must_be_integer else ''}number from {low} to {high}"
        matching = next((name for name, (start, end) in SCALES.items() if start <= number <= end != MAX_SCORE), None)
        if scale is None and matching:
            remedy += f", or name the persona's scale, such as `scale: {matching}`"
        else:
            remedy += f", or {'change' if scale else 'name'} the persona's `scale`"
        raise ValueError(f"{key} is {text.strip()}. {remedy}.")
    return floor((number - low) * MAX_SCORE / (high - low) + Fraction(1, 2))


# A level, or a number on the entry's scale, converted to 0-40.
Score = Annotated[int | None, BeforeValidator(_parse_score, json_schema_input_type=float | str)]


class TraitScores(YamlModel):
    key_aliases = dict(zip(TRAIT_LETTERS.lower(), TRAITS, strict=True)) | {"extroversion": "extraversion"}
    shape_error = (
        f"The persona has no named traits. Under `traits:`, indent a line such as `openness: 20` for each of "
        f"{', '.join(TRAITS)}. Or give a four-letter type, such as `type: INTJ`."
    )
    unknown_key_errors = {
        _PERSONA_KEYS: "{key} belongs to the persona: indent it as far as `traits:`.",
        ".*stability.*": "Unknown key {key}. Give `neuroticism`, its reverse: on 0-40, that is 40 minus stability.",
    }

    openness: Score = None
    conscientiousness: Score = None
    extraversion: Score = None
    agreeableness: Score = None
    neuroticism: Score = None

    @classmethod
    @override
    def check_fields(cls, fields: dict[str, Any], context: PersonaContext) -> None:
        if not context.has_type and (missing := [trait for trait in TRAITS if trait not in fields]):
            remedy = f"Add {'it' if len(missing) == 1 else 'each'} under `traits:`, such as `{missing[0]}: medium`."
            context.report.add_error(fields["line"], f"There is no score for {', '.join(missing)}. {remedy}")
        elif context.scale is None:  # scores that are all small integers were probably meant for another scale
            nodes = [fields[trait] for trait in fields["key_lines"]]
            for low, high in (SCALES["1-5"], SCALES["0-1"]):
                if all(_parse_number(node) in range(low, high + 1) for node in nodes) and any(
                    map(_parse_number, nodes)
                ):
                    remedy = f"Add `scale: {low}-{high}` to the persona, or `scale: 0-40` if they really are that low."
                    context.report.add_error(fields["line"], f"Every score given is between {low} and {high}. {remedy}")
                    break


class PersonaEntry(YamlModel):
    shape_error = "This is not a persona. Give it a `name:` and `traits:`."
    missing_key_errors = {"name": "The persona has no name. Add one, such as `name: Mira`."}
    unknown_key_errors = {"|".join(TraitScores.get_keys()): "{key} is a trait. Indent it under `traits:`."}

    name: Annotated[Scalar, AfterValidator(_validate_name)]
    description: Annotated[Scalar, AfterValidator(_validate_description)] = ""
    public: Boolean = True
    default: Annotated[Boolean, AfterValidator(_validate_default)] = False
    scale: Annotated[Scalar, AfterValidator(_validate_scale)] = NATIVE_SCALE
    type: Annotated[dict[str, int] | None, BeforeValidator(_parse_type, json_schema_input_type=str)] = None
    traits: TraitScores | None = None

    def to_persona(self) -> Persona:
        given = {trait: getattr(self.traits, trait) for trait in self.traits.key_lines} if self.traits else {}
        scores = (self.type or {}) | given
        return Persona(name=self.name, description=self.description, default=self.default, public=self.public, **scores)

    @classmethod
    @override
    def check_fields(cls, fields: dict[str, Any], context: PersonaContext) -> None:
        context.has_type, context.scale = "type" in fields, None
        if "scale" in fields:
            context.scale = re.sub(r" ?(\.\.|to|[-–—]) ?", "-", normalize_name(str(fields["scale"])))
        for key in ("description", "traits"):
            if isinstance(node := fields.get(key), YamlScalar) and node.is_plain and node in ("", "~", "null"):
                del fields[key]
        if fields.get("traits", {}) == {}:
            fields.pop("traits", None)
            if not context.has_type:
                context.report.add_error(fields["key_lines"].get("traits", fields["line"]), TraitScores.shape_error)


def _require_sequence(node: YamlNode) -> YamlSequence:
    if not isinstance(node, YamlSequence):
        raise ValueError(PersonaFile.shape_error)
    return node


PersonaEntries = Annotated[list[PersonaEntry], BeforeValidator(_require_sequence)]


class PersonaFile(YamlModel):
    shape_error = f"There is no list of personas here. {FILE_REMEDY}"
    unknown_key_errors = {_PERSONA_KEYS: f"{{key}} belongs to a persona. {FILE_REMEDY}"}

    personas: PersonaEntries = []
