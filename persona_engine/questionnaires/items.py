"""Questionnaire items, and their parsers for plain lists and for tables with one item per row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from persona_engine.errors import PersonaError
from persona_engine.language.surveys.headings import FOOTER_PATTERN, get_column_role, is_id, normalize_heading
from persona_engine.language.surveys.item_text import (
    ITEM_NUMBER,
    REVERSE_MARK,
    SENTENCE_PATTERN,
    build_pole_statements,
    find_poles,
    strip_item_number,
)
from persona_engine.language.surveys.keys import infer_default_key, parse_key, parse_reverse_flag, parse_trait
from persona_engine.limits import MAX_QUESTION_CHARACTERS
from persona_engine.questionnaires.sheet import COMMENT, Row, Sheet

MAX_ITEMS = 5000
POLE_SEPARATOR = " | "

_HORIZONTAL_RULE = re.compile(r"[-=_*~ ]+$")


@dataclass(frozen=True)
class QuestionnaireItem:
    """One item. If it has `poles`, the lowest answer selects the first pole and the highest selects the second."""

    id: str
    text: str
    trait: str | None = None
    key: int | None = None  # +1 if a high answer indicates a high trait score, -1 if the item is reverse-keyed
    poles: tuple[str, str] | None = None

    @classmethod
    def from_text(cls, id: str, text: str, poles: tuple[str, str] | None = None) -> Self:
        """Parse the poles of "Tidy | Messy" or "Are you tidy or messy?", and the reverse key of a trailing "(R)"."""
        if len(text) + len("".join(poles or ())) > MAX_QUESTION_CHARACTERS:
            raise PersonaError(f"The item is over {MAX_QUESTION_CHARACTERS} characters. Shorten it.")
        text, reverse_mark_count = REVERSE_MARK.subn("", text)
        if not poles and text.count(POLE_SEPARATOR) == 1:
            left, right = text.split(POLE_SEPARATOR)
            poles = (left, right)
        if not all(any(map(str.isalpha, part)) for part in poles or [text]):
            raise PersonaError("An either-or item needs words at both poles." if poles else "The item has no words.")
        item = cls(id, text or POLE_SEPARATOR.join(poles or ()), poles=poles or find_poles(text))
        return replace(item, key=-1) if reverse_mark_count else item

    @property
    def stem(self) -> str:
        """The item's text, or "" if the text consists only of the poles."""
        return "" if self.poles and self.text == POLE_SEPARATOR.join(self.poles) else self.text

    @property
    def statements(self) -> list[str]:
        """The model's input: the item's text, or one statement for each pole."""
        return build_pole_statements(self.stem, self.poles) if self.poles else [self.text]


def parse_item_list(sheet: Sheet) -> list[QuestionnaireItem]:
    rows = sheet.get_rows_below(header) if (header := sheet.header) else sheet.rows
    rows = _remove_title(
        sheet, [row for row in rows if not (COMMENT.match(row.cells[0]) or _HORIZONTAL_RULE.match(row.cells[0]))]
    )
    if not rows:
        raise sheet.build_error(None, "There are no items. Write one item per line.")
    if len(rows) > MAX_ITEMS:
        raise sheet.build_error(None, f"There are {len(rows):,} items. Split them into files of {MAX_ITEMS:,}.")
    is_single_column = all(len(row.cells) == 1 for row in rows)
    if not is_single_column or not (
        sheet.is_plain_text or SENTENCE_PATTERN.search(strip_item_number(rows[0].cells[0]))
    ):
        raise sheet.build_error(
            rows[0], "No column is headed Text, Item or Question. Add a row of headings, with one of those."
        )
    numbers = [int(match[1]) for row in rows if (match := ITEM_NUMBER.match(row.cells[0]))]
    if len(set(numbers)) != len(rows):
        numbers = list(range(1, len(rows) + 1))
    items = []
    for number, row in zip(numbers, rows, strict=True):
        try:
            items.append(QuestionnaireItem.from_text(f"q{number}", strip_item_number(row.cells[0])))
        except PersonaError as error:
            raise sheet.build_error(row, str(error)) from None
    return items


def _remove_title(sheet: Sheet, rows: list[Row]) -> list[Row]:
    """Remove the title and instructions, which are the rows before the first numbered or bulleted row."""
    marked_rows = [row for row in rows if strip_item_number(row.cells[0]) != row.cells[0]]
    if len(marked_rows) > max(1, len(rows) / 2):
        for row in rows:
            line = row.cells[0]
            if strip_item_number(line) == line and (row.number > marked_rows[0].number or line.startswith("I ")):
                remedy = "Number it, join it to the line above, or start it with # if it is not an item."
                raise sheet.build_error(row, f"This line has no number or bullet, unlike the rest. {remedy}")
        return marked_rows
    is_sentence = [bool(SENTENCE_PATTERN.search(row.cells[0])) for row in rows]
    if len(rows) > 2 and not is_sentence[0] and all(is_sentence[1:]) and rows[1].number > rows[0].number + 1:
        raise sheet.build_error(
            rows[0], "This line may be a title. If so, start it with #. If not, end it with a full stop."
        )
    return rows


@dataclass(frozen=True)
class ItemTable:
    sheet: Sheet
    header: Row
    rows: list[Row]
    columns: dict[str, int]  # column index by role

    @classmethod
    def from_sheet(cls, sheet: Sheet, header: Row) -> Self:
        rows = [row for row in sheet.get_rows_below(header) if not FOOTER_PATTERN.match(next(filter(None, row.cells)))]
        if not rows:
            raise sheet.build_error(header, "There is nothing under the headings. Write one item per row.")
        for row in rows:
            if len(row.cells) > len(header.cells):
                remedy = "Put quotation marks around an item that has a comma, and give each column a heading."
                raise sheet.build_error(row, f"This row has more cells than there are headings. {remedy}")
        return cls(sheet, header, rows, _assign_column_roles(sheet, header, rows))

    def get_cell(self, row: Row, role: str) -> str:
        return row.get_cell(self.columns.get(role))

    @property
    def has_item_text(self) -> bool:
        return "text" in self.columns or "left" in self.columns

    def parse_items(self, rows: Sequence[Row]) -> list[QuestionnaireItem]:
        if len(rows) > MAX_ITEMS:
            raise self.sheet.build_error(
                None, f"There are {len(rows):,} items. Split them into files of {MAX_ITEMS:,}."
            )
        items, polarities = [], []
        line_by_id: dict[str, int] = {}
        for number, row in enumerate(rows, start=1):
            try:
                item, polarity = self._parse_item(row, number)
            except PersonaError as error:
                raise self.sheet.build_error(row, str(error)) from None
            if (line := line_by_id.setdefault(item.id, row.number)) != row.number:
                raise self.sheet.build_error(row, f"The id {item.id[:40]!r} is already on line {line}. Use unique ids.")
            items.append(item)
            polarities.append(polarity)
        default_key = infer_default_key([item.key for item in items])
        keys = [item.key or (default_key if item.trait else None) for item in items]
        return [
            replace(item, key=key and key * polarity)
            for item, key, polarity in zip(items, keys, polarities, strict=True)
        ]

    def _parse_item(self, row: Row, number: int) -> tuple[QuestionnaireItem, int]:
        """Return the item, keyed relative to the trait name in `row`, and that name's polarity (1 or -1)."""
        left, right, text = (self.get_cell(row, role) for role in ("left", "right", "text"))
        if not (text or left or right):
            raise PersonaError("This row has no item. Write its text, or remove the row.")
        item_id = self.get_cell(row, "id") or f"q{number}"
        item = QuestionnaireItem.from_text(item_id, strip_item_number(text), (left, right) if left or right else None)
        trait, polarity, key_in_trait = parse_trait(self.get_cell(row, "trait"))
        keys = {item.key, key_in_trait, parse_key(self.get_cell(row, "key"))} - {None}
        if "reverse" in self.columns and (self.get_cell(row, "reverse") or (trait and not keys)):
            keys.add(parse_reverse_flag(self.get_cell(row, "reverse")))
        if len(keys) > 1:
            raise PersonaError("The item is keyed both forward and in reverse. Keep one key.")
        return replace(item, trait=trait, key=keys.pop() if keys else None), polarity


def _assign_column_roles(sheet: Sheet, header: Row, rows: list[Row]) -> dict[str, int]:
    columns_by_role: dict[str, list[int]] = {}
    for column, heading in enumerate(header.cells):
        role = get_column_role(heading)
        # A column headed "Item" or "Question" can contain either ids or texts.
        if role == "text" and all(is_id(row.get_cell(column)) for row in rows if row.get_cell(column)):
            role = "id" if any(row.get_cell(column) for row in rows) else None
        if role:
            columns_by_role.setdefault(role, []).append(column)
    if ("left" in columns_by_role) != ("right" in columns_by_role):
        columns_by_role = {role: columns for role, columns in columns_by_role.items() if role not in ("left", "right")}
    for role, columns in columns_by_role.items():
        exact_matches = [column for column in columns if normalize_heading(header.cells[column]) == role]
        if role == "id" and len({row.get_cell(columns[0]) for row in rows}) < len(rows):
            exact_matches = columns[-1:]  # a repeated id can be the respondent's id
        if len(columns) > 1 and len(exact_matches) != 1 and role not in ("id", "respondent"):
            names = " and ".join(repr(header.cells[column]) for column in columns[:3])
            raise sheet.build_error(header, f"{names} could each be the {role}. Name exactly one column {role!r}.")
        columns_by_role[role] = exact_matches or columns
    return {role: columns[0] for role, columns in columns_by_role.items()}
