"""Loads a questionnaire, and looks up its items by id, number or text."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from persona_engine.errors import PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.language.normalization import normalize_text
from persona_engine.language.surveys.headings import NUMBERED_ID
from persona_engine.language.surveys.item_text import strip_item_number
from persona_engine.model.predictor import ItemPrediction
from persona_engine.persona import TRAITS
from persona_engine.questionnaires.items import ItemTable, QuestionnaireItem, parse_item_list
from persona_engine.questionnaires.sheet import Row, Sheet, clean_cell, read_sheet

if TYPE_CHECKING:
    from persona_engine.engine import Engine

_SCOPES_BY_SEVERITY = ("crisis", "hateful", "not_english", "off_topic", "personality")
# Newer Open Psychometrics files use the ids EXT1, EST1 and so on for the same items.
_LONG_ID_PREFIXES = {"ext": "e", "est": "n", "agr": "a", "csn": "c", "opn": "o"}


@dataclass(frozen=True)
class Questionnaire:
    name: str
    items: tuple[QuestionnaireItem, ...]

    @classmethod
    def from_source(cls, source: Questionnaire | str | Path | Iterable[str]) -> Questionnaire:
        """Load `source`: "ipip50", the path of a text, CSV, TSV or xlsx file, or an iterable of item texts."""
        if isinstance(source, Questionnaire):
            return source
        if isinstance(source, str) and source.casefold() in ("ipip50", "ipip-50"):
            return IPIP50_QUESTIONNAIRE
        if not isinstance(source, str | Path):
            rows = [Row(number, [clean_cell(text)]) for number, text in enumerate(source, start=1)]
            if not rows:
                raise PersonaError("The list of items is empty. Give at least one.")
            table = ItemTable(Sheet("items", rows), Row(0, ["text"]), rows, {"text": 0})
            return cls("Questionnaire", tuple(table.parse_items(rows)))
        sheet = read_sheet(Path(source))
        if sheet.is_plain_text or not (header := sheet.header):
            return cls(Path(source).stem, tuple(parse_item_list(sheet)))
        table = ItemTable.from_sheet(sheet, header)
        if not table.has_item_text:
            raise sheet.build_error(header, "The items have ids but no wording. Add a column headed Text.")
        return cls(Path(source).stem, tuple(table.parse_items(table.rows)))

    def predict_items(self, engine: Engine) -> list[ItemPrediction]:
        """Return the model's prediction for each item. An either-or item increases toward its second pole."""
        statements = [item.statements for item in self.items]
        predictions = iter(engine.predict_items([statement for group in statements for statement in group]))
        groups = [[next(predictions) for _ in group] for group in statements]
        return [group[0] if len(group) == 1 else _contrast_predictions(*group) for group in groups]


def _contrast_predictions(first: ItemPrediction, second: ItemPrediction) -> ItemPrediction:
    most_severe = min(first, second, key=lambda prediction: _SCOPES_BY_SEVERITY.index(prediction.scope))
    return ItemPrediction(second.item.contrast_item(first.item), most_severe.label_probabilities)


IPIP50_QUESTIONNAIRE = Questionnaire(
    "IPIP-50", tuple(QuestionnaireItem(item.id, item.text, TRAITS[item.trait_index], item.key) for item in IPIP50)
)


class ItemLookup:
    def __init__(self, questionnaire: Questionnaire) -> None:
        self.questionnaire = questionnaire
        self._by_id = {item.id.casefold(): item for item in questionnaire.items}
        self._by_text = {normalize_text(item.text): item for item in questionnaire.items}
        # If the ids are numbered, a number refers to an id and not to a position.
        self._by_number = {
            int(match[1]): item for item_id, item in self._by_id.items() if (match := NUMBERED_ID.fullmatch(item_id))
        }
        self._by_number = self._by_number or dict(enumerate(questionnaire.items, start=1))

    def find_by_text(self, text: str) -> QuestionnaireItem | None:
        return self._by_text.get(normalize_text(strip_item_number(text)))

    def find_by_id(self, name: str) -> QuestionnaireItem | None:
        name = name.casefold()
        if self.questionnaire is IPIP50_QUESTIONNAIRE and name[:3] in _LONG_ID_PREFIXES:
            name = _LONG_ID_PREFIXES[name[:3]] + name[3:]
        return self._by_id.get(name)

    def find_by_name(self, name: str) -> QuestionnaireItem | None:
        number = NUMBERED_ID.fullmatch(name.casefold())
        return (
            self.find_by_id(name)
            or self.find_by_text(name)
            or (self._by_number.get(int(number[1])) if number else None)
        )


IPIP50_LOOKUP = ItemLookup(IPIP50_QUESTIONNAIRE)


def detect_ipip50(names: Collection[str]) -> ItemLookup | None:
    """Return the IPIP-50's lookup if `names` has all 50 of its ids. Other questionnaires also use ids such as E1."""
    matched_items = {IPIP50_LOOKUP.find_by_id(name) for name in names} - {None}
    has_other_ids = any(re.fullmatch(r"[OCEAN]1\d", name) and not IPIP50_LOOKUP.find_by_id(name) for name in names)
    return IPIP50_LOOKUP if len(matched_items) == len(IPIP50_QUESTIONNAIRE.items) and not has_other_ids else None
