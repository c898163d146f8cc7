"""Formats a simulated sample: its column names, its rows and its codebook."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import numpy as np

from persona_engine.answer import LABELS
from persona_engine.model.predictor import ItemPrediction
from persona_engine.persona import TRAITS
from persona_engine.questionnaires.questionnaire import Questionnaire
from persona_engine.questionnaires.sheet import escape_formula

LEADING_COLUMNS = ("id", *(f"true_{trait}" for trait in TRAITS))

_RESERVED_IN_R = re.compile("if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA")


def build_column_names(ids: Iterable[str]) -> list[str]:
    """Return unique column names for `ids` that R and pandas do not rename. A valid id is used unchanged."""
    ids = list(ids)
    used_names = set(LEADING_COLUMNS)
    names = []
    for number, item_id in enumerate(ids, start=1):
        stem = re.sub(r"[^A-Za-z0-9_.]+", "_", item_id).strip("_.") or str(number)
        if not stem[0].isalpha() or _RESERVED_IN_R.fullmatch(stem) or stem in LEADING_COLUMNS:
            stem = f"item_{stem}"
        name, suffix = stem, 1
        while name in used_names or (name != item_id and name in ids):
            suffix += 1
            name = f"{stem}_{suffix}"
        used_names.add(name)
        names.append(name)
    return names


def format_rows(blocks: Sequence[np.ndarray], separator: str) -> bytes:
    """Concatenate the integer `blocks` horizontally and format them as lines. The csv module is too slow for this."""
    characters = np.hstack([_format_cells(block, separator) for block in blocks])
    characters[:, -1] = ord("\n")
    return characters[characters != 0].tobytes()


def _format_cells(block: np.ndarray, separator: str) -> np.ndarray:
    """Return the ASCII digits of each number and then `separator`, left-padded with zero bytes to a fixed width."""
    width = len(str(block.max()))
    cells = np.full((*block.shape, width + 1), ord(separator), dtype=np.uint8)
    for exponent in range(width):
        quotient = block // 10**exponent
        cells[..., width - 1 - exponent] = (quotient % 10 + ord("0")) * ((quotient > 0) | (exponent == 0))
    return cells.reshape(len(block), -1)


@dataclass(frozen=True, kw_only=True)
class CodebookEntry:
    column: str
    id: str
    text: str
    trait: str | None
    key: int | None
    reverse_keyed: bool | None  # answers stay raw: score a reverse-keyed answer as min + max - answer
    keyed_by: str | None  # "questionnaire", or "model" if the questionnaire has no keys
    min: int
    max: int
    min_label: str
    max_label: str
    doubtful: bool  # the model classifies the item as out of scope
    against_key: bool  # the predicted direction contradicts the key; the answers follow the prediction


def build_codebook(
    questionnaire: Questionnaire, predictions: Sequence[ItemPrediction], points: int
) -> list[CodebookEntry]:
    items = questionnaire.items
    has_keys = any(item.trait for item in items)
    codebook = []
    for column, item, prediction in zip(build_column_names(item.id for item in items), items, predictions, strict=True):
        doubtful = prediction.scope != "personality"
        trait = item.trait if has_keys or doubtful else prediction.item.trait
        predicted_key = (1 if prediction.item.weights[TRAITS.index(trait)] > 0 else -1) if trait else None
        key = item.key if has_keys else predicted_key
        min_label, max_label = item.poles or (LABELS[0], LABELS[-1])
        codebook.append(
            CodebookEntry(
                column=column,
                id=item.id,
                text=item.text,
                trait=trait,
                key=key,
                reverse_keyed=key < 0 if key else None,
                keyed_by=("questionnaire" if has_keys else "model") if key else None,
                min=1,
                max=points,
                min_label=min_label,
                max_label=max_label,
                doubtful=doubtful,
                against_key=bool(key and trait) and key != predicted_key,
            )
        )
    return codebook


def write_codebook(codebook: Sequence[CodebookEntry], path: Path, separator: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(field.name for field in fields(CodebookEntry))
        writer.writerows(map(_format_codebook_value, asdict(entry).values()) for entry in codebook)


def _format_codebook_value(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()  # R, pandas and spreadsheets all parse TRUE and FALSE as booleans
    return escape_formula(value) if isinstance(value, str) else value
