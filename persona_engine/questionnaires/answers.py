"""Loads one respondent's answers from a file or a mapping, and scores them by their keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from persona_engine.errors import PersonaError
from persona_engine.language.surveys.headings import get_column_role
from persona_engine.language.surveys.labels import is_blank, normalize_label
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.questionnaires.answer_scale import LABEL_LIST_HINT, AnswerCell, AnswerScale
from persona_engine.questionnaires.items import ItemTable, QuestionnaireItem
from persona_engine.questionnaires.layouts import RawAnswer, RawAnswers, read_long_format, read_wide_format
from persona_engine.questionnaires.questionnaire import IPIP50_LOOKUP, ItemLookup, Questionnaire
from persona_engine.questionnaires.sheet import Row, Sheet, clean_cell, read_sheet


class Response(NamedTuple):
    item: QuestionnaireItem
    value: int  # 1-based and raw: reverse-keyed items are not recoded
    points: int


@dataclass(frozen=True)
class Answers:
    responses: tuple[Response, ...]
    notes: tuple[str, ...] = ()  # a summary of how the file was parsed, for the user to verify
    is_by_persona: bool = False  # true if the source states that a persona gave the answers

    @classmethod
    def from_source(
        cls,
        source: str | Path | Mapping[str, int | str | None],
        *,
        scale: str | None = None,
        questionnaire: Questionnaire | str | Path | None = None,
        respondent: str | int | None = None,
    ) -> Answers:
        explicit_scale = AnswerScale.from_text(scale) if scale is not None else None
        lookup = ItemLookup(Questionnaire.from_source(questionnaire)) if questionnaire is not None else None
        respondent_id = None if respondent is None else str(respondent)
        sheet = _to_sheet(source) if isinstance(source, Mapping) else read_sheet(Path(source))
        # A wide-format file can also have columns headed "ID" and "Score".
        header = sheet.header
        if header and (len(header.cells) <= 10 or "text" in map(get_column_role, header.cells)):
            raw_answers = read_long_format(ItemTable.from_sheet(sheet, header), lookup, respondent_id)
        else:
            raw_answers = read_wide_format(sheet, lookup, respondent_id, explicit_scale)
        return _parse_answers(sheet, raw_answers, explicit_scale)


def _to_sheet(answers: Mapping[str, int | str | None]) -> Sheet:
    if not answers:
        raise PersonaError("There are no answers. Give at least one.")
    cells = [
        [clean_cell(str(item)), "" if answer is None else clean_cell(str(answer))] for item, answer in answers.items()
    ]
    return Sheet("answers", [Row(number, row) for number, row in enumerate([["item", "answer"], *cells])])


def _parse_answers(sheet: Sheet, raw_answers: RawAnswers, explicit_scale: AnswerScale | None) -> Answers:
    answered = [entry for entry in raw_answers.entries if _match_pole(entry) or not is_blank(entry.text)]
    if not answered:
        raise sheet.build_error(None, "Every answer is blank. Fill in at least one.")
    cells = {entry: AnswerCell.from_text(entry.text) for entry in answered if not _match_pole(entry)}
    for entry, cell in cells.items():
        if cell.number is None and (
            entry.item.poles or not (cell.kind is not None or (explicit_scale and explicit_scale.ranks))
        ):
            pole_hint = "Write a number, or one of the poles."
            raise _build_answer_error(
                sheet, entry, "is not an integer or a known label", entry.item.poles and pole_hint
            )
    # Other respondents' answers of the same kind also constrain the scale.
    kinds = {cell.kind for cell in cells.values()} - {None} | {""}
    observed_cells = {
        *cells.values(),
        *(cell for cell in map(AnswerCell.from_text, raw_answers.all_cells) if cell.kind in kinds),
    }
    is_ipip50 = sum(bool(IPIP50_LOOKUP.find_by_text(entry.item.text)) for entry in answered) > len(answered) / 2
    try:
        scales = {
            file_scale: AnswerScale.from_cells(
                observed_cells, explicit_scale or (AnswerScale.from_text(file_scale) if file_scale else None), is_ipip50
            )
            for file_scale in dict.fromkeys(entry.scale for entry in cells)
        }
    except PersonaError as error:
        raise sheet.build_error(None, str(error)) from None
    responses = []
    for entry in answered:
        if pole := _match_pole(entry):
            responses.append(Response(entry.item, pole, 2))
        elif rank := scales[entry.scale].get_rank(cells[entry]):
            responses.append(Response(entry.item, rank, scales[entry.scale].points))
        else:
            remedy = "Correct it, leave it blank, or pass the correct --scale."
            raise _build_answer_error(sheet, entry, f"is not on the scale of {scales[entry.scale]}", remedy)
    return Answers(
        tuple(responses),
        _build_notes(raw_answers, len(answered), [*dict.fromkeys(map(str, scales.values()))]),
        raw_answers.is_by_persona,
    )


def _match_pole(entry: RawAnswer) -> int | None:
    poles = [normalize_label(pole) for pole in entry.item.poles or ()]
    return poles.index(normalize_label(entry.text)) + 1 if poles and normalize_label(entry.text) in poles else None


def _build_answer_error(sheet: Sheet, entry: RawAnswer, problem: str, remedy: str | None) -> PersonaError:
    remedy = remedy or f"Correct it, or {LABEL_LIST_HINT}."
    return sheet.build_error(
        entry.row, f"{entry.text[:40]!r}, the answer to {entry.item.text[:60]!r}, {problem}. {remedy}"
    )


def _build_notes(raw_answers: RawAnswers, answer_count: int, scales: list[str]) -> tuple[str, ...]:
    blank_count = len(raw_answers.entries) - answer_count
    summary = f"Read {answer_count:,} answer{'s' * (answer_count != 1)}" + (
        f" on a scale of {' and '.join(scales)}" if scales else ""
    )
    notes = [f"{summary}; {blank_count:,} left blank." if blank_count else f"{summary}."]
    if raw_answers.ignored_headings:
        notes.append(f"Columns not read as items: {format_truncated_list(raw_answers.ignored_headings)}.")
    return tuple(notes)


def format_truncated_list(texts: list[str], limit: int = 5) -> str:
    suffix = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return ", ".join(repr(text[:60]) for text in texts[:limit]) + suffix


def compute_keyed_scores(responses: Iterable[Response]) -> dict[str, float]:
    """Return the mean keyed answer, scaled to 0..40, of each trait with keyed items.

    On the IPIP-50, this equals the published sum score.
    """
    fractions: dict[str, list[float]] = {trait: [] for trait in TRAITS}
    for item, value, points in responses:
        if item.trait and item.key:
            fractions[item.trait].append((value - 1 if item.key > 0 else points - value) / (points - 1))
    return {trait: round(MAX_SCORE * sum(values) / len(values), 1) for trait, values in fractions.items() if values}
