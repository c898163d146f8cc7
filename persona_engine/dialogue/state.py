"""The state that a conversation keeps between turns. Each field's alias is the slot that stores it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import PydanticUseDefault

from persona_engine.answer import LABELS, Answer
from persona_engine.ipip50 import SHORT_TEST
from persona_engine.persona import MAX_SCORE, TRAITS, Persona


def _validate_trait(name: str) -> str:
    if name not in TRAITS:
        raise ValueError(f"{name!r} is not one of {TRAITS}")
    return name


type Trait = Annotated[StrictStr, AfterValidator(_validate_trait)]
type Score = Annotated[StrictInt, Field(ge=0, le=MAX_SCORE)]
type LikertValue = Annotated[StrictInt, Field(ge=1, le=len(LABELS))]
type TraitScores = Annotated[dict[Trait, Score], Field(min_length=len(TRAITS))]


class Rating(BaseModel, frozen=True, extra="forbid"):
    question: StrictStr | None  # stored only if the message had several questions
    trait: Trait
    value: LikertValue


class Explanation(BaseModel, frozen=True, extra="forbid"):
    """A snapshot taken when the ratings are given, so that "why?" stays correct after a switch or an edit."""

    persona: StrictStr
    scores: list[Score] = Field(min_length=len(TRAITS), max_length=len(TRAITS))
    answers: list[Rating] = Field(min_length=1)


class ShortTestProgress(BaseModel, frozen=True, extra="forbid"):
    answers: list[LikertValue] = Field(max_length=len(SHORT_TEST) - 1)
    paused: StrictBool


class DialogueState(BaseModel):
    """Fields are replaced and never mutated in place, so a shallow copy is independent."""

    persona_name: StrictStr | None = Field(default=None, alias="persona")
    # Equal to `persona_name`, unless a host's action set that.
    selected_persona_name: StrictStr | None = Field(default=None, alias="persona_picked")
    # The last name that the client's metadata gave.
    metadata_persona_name: StrictStr | None = Field(default=None, alias="persona_in_metadata")
    last_trait: StrictStr | None = Field(default=None, alias="persona_trait")
    last_value: LikertValue | None = Field(default=None, alias="persona_answer")
    explanation: Explanation | None = Field(default=None, alias="persona_explanation")
    test_progress: ShortTestProgress | None = Field(default=None, alias="persona_test")
    visitor_scores: TraitScores | None = Field(default=None, alias="persona_visitor_scores")
    # While true, the mirror of `visitor_scores` answers instead of `persona_name`.
    is_mirroring: StrictBool = Field(default=False, alias="persona_mirroring")

    @field_validator("*", mode="wrap")
    @classmethod
    def _replace_invalid_value(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        """A host's action can put any value in a slot, so an invalid one is replaced by the field's default."""
        try:
            return validate(value)
        except ValidationError:
            raise PydanticUseDefault from None

    @classmethod
    def from_slots(cls, slots: Mapping[str, Any]) -> Self:
        return cls.model_validate(slots)

    def to_slots(self) -> dict[str, Any]:
        return self.model_dump(by_alias=True)

    def get_changed_slots(self, previous: Self) -> dict[str, Any]:
        """Return the slots that differ from `previous`. A new rating sets its trait and value even if they repeat."""
        changed_fields = {name for name, value in self if value != getattr(previous, name)}
        if self.explanation is not previous.explanation:
            changed_fields |= {"last_trait", "last_value"}
        return self.model_dump(by_alias=True, include=changed_fields)

    @property
    def is_test_active(self) -> bool:
        return self.test_progress is not None and not self.test_progress.paused

    def select_persona(self, persona: Persona) -> None:
        self.persona_name = self.selected_persona_name = persona.name
        self.is_mirroring = False

    def record_answers(self, persona: Persona, answers: Sequence[Answer]) -> None:
        """Store the ratings for "why?". If all of `answers` are declined, clear the previous ratings."""
        ratings = [
            Rating(question=answer.question if len(answers) > 1 else None, trait=answer.trait, value=answer.value)
            for answer in answers
            if answer.trait and answer.value
        ]
        if ratings:
            self.last_trait, self.last_value = ratings[-1].trait, ratings[-1].value
            self.explanation = Explanation(persona=persona.name, scores=list(map(int, persona.scores)), answers=ratings)
        else:
            self.last_trait = self.last_value = self.explanation = None
