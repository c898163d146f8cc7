"""Extracts one respondent's raw answers from a table in long or wide format.

Long format has one item per row, as `persona answer` writes. Wide format has one respondent per row, as Qualtrics,
Google Forms and `persona simulate` write.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from persona_engine.errors import PersonaError
from persona_engine.language.surveys.headings import METADATA_HEADING, get_column_role, is_id, normalize_heading
from persona_engine.language.surveys.item_text import strip_item_number
from persona_engine.language.surveys.labels import is_blank
from persona_engine.questionnaires.answer_scale import RANGE_PATTERN, AnswerCell, AnswerScale
from persona_engine.questionnaires.items import MAX_ITEMS, ItemTable, QuestionnaireItem
from persona_engine.questionnaires.questionnaire import IPIP50_LOOKUP, ItemLookup, detect_ipip50
from persona_engine.questionnaires.sheet import HEADER_SEARCH_ROWS, Row, Sheet

_QUESTIONNAIRE_HINT = "Specify the questionnaire with --questionnaire ipip50, or --questionnaire FILE."

_GRID_HEADING = re.compile(r"[^\[]*\[(.+)\]")  # Google Forms: "Stem [Item]"
_MAX_SAMPLED_ROWS = 200


@dataclass(frozen=True, eq=False)
class RawAnswer:
    item: QuestionnaireItem
    text: str
    row: Row
    scale: str = ""  # the scale that the file specifies, if any


@dataclass(frozen=True)
class RawAnswers:
    """One respondent's answers before their scale is determined."""

    entries: list[RawAnswer]
    all_cells: set[str] = field(default_factory=set)  # includes other respondents' cells, for scale inference
    ignored_headings: list[str] = field(default_factory=list)  # headings of the columns that contain no answers
    is_by_persona: bool = False


def _select_respondent(sheet: Sheet, names: Sequence[Sequence[str]], respondent_id: str | None) -> int:
    """Return the index of the respondent whose id or name is `respondent_id`.

    If no id in `names` is numeric, `respondent_id` can also be a 1-based position.
    """
    if respondent_id is None:
        if len(names) == 1:
            return 0
        example = next(filter(None, names[0]), "1")[:40]
        raise sheet.build_error(
            None, f"There are {len(names):,} respondents. Choose one, as in --respondent {example!r}."
        )
    respondent_id = respondent_id.strip()
    matches = [
        index for index, identifiers in enumerate(names) if respondent_id.casefold() in map(str.casefold, identifiers)
    ]
    if len(matches) > 1:
        raise sheet.build_error(None, f"{len(matches):,} respondents match {respondent_id!r}. Give each a unique id.")
    if matches:
        return matches[0]
    has_numbers = any(name.isdecimal() for identifiers in names for name in identifiers)
    if not has_numbers and respondent_id.isdecimal() and 1 <= int(respondent_id[:9]) <= len(names):
        return int(respondent_id) - 1
    remedy = "an id from the file" if has_numbers else f"an id or a name from the file, or 1 to {len(names)}"
    raise sheet.build_error(None, f"There is no respondent {respondent_id[:40]!r}. Give {remedy}.")


def read_long_format(table: ItemTable, lookup: ItemLookup | None, respondent: str | None) -> RawAnswers:
    if "answer" not in table.columns:
        raise table.sheet.build_error(
            table.header, "No column is headed Answer. Give the column of answers that heading."
        )
    table = _detect_respondent_column(table)
    rows_by_respondent: dict[str, list[Row]] = {}
    name = ""
    for row in table.rows:
        name = table.get_cell(row, "respondent") or name  # a name can be omitted after a respondent's first row
        rows_by_respondent.setdefault(name, []).append(row)
    rows = list(rows_by_respondent.values())[
        _select_respondent(table.sheet, [[name] for name in rows_by_respondent], respondent)
    ]
    items = _resolve_row_items(table, rows, lookup)
    if len({(item.text, item.poles) for item in items}) < 0.75 * len(items):
        raise table.sheet.build_error(
            None, "The items repeat. If several people answered, add a column headed Respondent."
        )
    entries = [
        RawAnswer(item, table.get_cell(row, "answer"), row, _read_row_scale(table, row))
        for item, row in zip(items, rows, strict=True)
    ]
    return RawAnswers(
        entries, {table.get_cell(row, "answer") for row in table.rows}, is_by_persona="persona" in table.columns
    )


def _detect_respondent_column(table: ItemTable) -> ItemTable:
    """Reassign the id column to the respondent role if its values repeat, as in "id, item, answer"."""
    ids = [table.get_cell(row, "id") for row in table.rows]
    columns = dict(table.columns)
    if table.has_item_text and "id" in columns and "respondent" not in columns and 2 * len(set(ids)) <= len(ids):
        columns["respondent"] = columns.pop("id")
    return replace(table, columns=columns)


def _resolve_row_items(table: ItemTable, rows: list[Row], lookup: ItemLookup | None) -> list[QuestionnaireItem]:
    parsed_items = table.parse_items(rows) if table.has_item_text else []
    names = [item.text for item in parsed_items] or [table.get_cell(row, "id") for row in rows]
    if not (lookup := lookup or (None if parsed_items else detect_ipip50(names))):
        if not parsed_items:
            raise table.sheet.build_error(rows[0], f"The items have ids but no wording. {_QUESTIONNAIRE_HINT}")
        return parsed_items
    items = []
    for name, row in zip(names, rows, strict=True):
        if not (item := lookup.find_by_name(name)):
            raise table.sheet.build_error(
                row, f"{name[:60]!r} is not in {lookup.questionnaire.name}. Correct it, or remove it."
            )
        items.append(item)
    return items


def _read_row_scale(table: ItemTable, row: Row) -> str:
    """Return the scale from the min and max cells of `row`, or from a heading such as "Answer (1-7)"."""
    low, high = (AnswerCell.from_text(table.get_cell(row, role)).number for role in ("min", "max"))
    if low is not None and high is not None:
        return f"{low}..{high}"
    heading_range = RANGE_PATTERN.search(table.get_cell(table.header, "answer"))
    return heading_range[0] if heading_range else ""


def read_wide_format(
    sheet: Sheet, lookup: ItemLookup | None, respondent: str | None, scale: AnswerScale | None
) -> RawAnswers:
    headers = _find_header_rows(sheet, scale)
    rows = [row for row in sheet.get_rows_below(headers[-1]) if all(row.cells != header.cells for header in headers)]
    width = max(len(header.cells) for header in headers)
    if width > MAX_ITEMS + 100:
        raise sheet.build_error(None, f"There are {width:,} columns. Keep at most {MAX_ITEMS:,} items.")
    if width <= 2 < len(rows):
        raise sheet.build_error(
            headers[0], "If each row is an item, add a first row with the headings Item and Answer."
        )
    if overlong_row := next((row for row in rows if len(row.cells) > width), None):
        raise sheet.build_error(
            overlong_row, "This row has more cells than there are headings. Give each column a heading."
        )
    headings = [
        [header.get_cell(column) for header in headers if header.get_cell(column)[:1] != "{"] for column in range(width)
    ]
    id_columns = [
        column for column, names in enumerate(headings) if {*map(get_column_role, names)} & {"id", "respondent"}
    ]
    item_headings = {
        column: names
        for column, names in enumerate(headings)
        if column not in id_columns and names and not METADATA_HEADING.fullmatch(normalize_heading(names[-1]))
    }
    # Texts take precedence over ids, which survey tools generate automatically.
    if not lookup and not any(
        " " in names[-1] and _is_answer(rows[0].get_cell(column)) for column, names in item_headings.items()
    ):
        lookup = detect_ipip50([names[0] for names in item_headings.values()])
    items = (
        _resolve_column_items(item_headings, lookup)
        if lookup
        else _parse_column_items(sheet, headers[-1], item_headings, rows[:_MAX_SAMPLED_ROWS], scale)
    )
    if not items:
        remedy = (
            f"Use the ids or texts of {lookup.questionnaire.name}." if lookup else "Head each column with its item."
        )
        raise sheet.build_error(headers[-1], f"No column holds answers to an item. {remedy}")
    rows = [row for row in rows if any(row.get_cell(column) for column in items)]
    if not rows:
        raise sheet.build_error(None, "Every answer is blank. Fill in at least one.")
    row = rows[_select_respondent(sheet, [[row.get_cell(column) for column in id_columns] for row in rows], respondent)]
    return RawAnswers(
        [RawAnswer(item, row.get_cell(column), row) for column, item in items.items()],
        {row.get_cell(column) for row in rows[:_MAX_SAMPLED_ROWS] for column in items},
        [names[-1] for column, names in item_headings.items() if column not in items],
    )


def _is_answer(cell: str) -> bool:
    return AnswerCell.from_text(cell).kind is not None


def _classify_cell(cell: str, scale: AnswerScale | None) -> str | None:
    if scale and scale.ranks:
        return "listed" if scale.get_rank(AnswerCell.from_text(cell)) else None
    return AnswerCell.from_text(cell).kind


def _find_header_rows(sheet: Sheet, scale: AnswerScale | None) -> list[Row]:
    """Return the wide rows above the first answers. Qualtrics writes three, and narrow title rows are skipped."""
    first_rows = sheet.rows[:HEADER_SEARCH_ROWS]
    cell_counts = [sum(map(bool, row.cells)) for row in first_rows]
    header_index = next(index for index, count in enumerate(cell_counts) if count > max(cell_counts) / 2)
    headers = [first_rows[header_index]]
    for row in first_rows[header_index + 1 : header_index + 3]:
        is_heading = any(cell.startswith('{"ImportId"') for cell in row.cells) or (
            sum(map(bool, row.cells)) >= 0.9 * cell_counts[header_index]
            and not any(_classify_cell(cell, scale) is not None for cell in row.cells if cell != "Response")
            and len(set(row.cells)) > len(row.cells) / 2
        )
        if not is_heading:
            break
        headers.append(row)
    if not sheet.get_rows_below(headers[-1]):
        raise sheet.build_error(
            None, "There are no answers. Give two columns headed Item and Answer, or one row per respondent."
        )
    return headers


def _extract_item_texts(item_headings: dict[int, list[str]]) -> dict[int, str]:
    """Return each column's item text without the stem that a matrix question shares ("Stem - Item" in Qualtrics)."""
    stems = Counter(names[-1].rpartition(" - ")[0] for names in item_headings.values())
    texts = {}
    for column, names in item_headings.items():
        stem, _, last = names[-1].rpartition(" - ")
        grid = _GRID_HEADING.fullmatch(names[-1])
        is_grid = stem and (stems[stem] > 1 or stem.endswith((".", "?", ":")))
        texts[column] = strip_item_number(grid[1] if grid and len(grid[1]) > 1 else last if is_grid else names[-1])
    return texts


def _resolve_column_items(item_headings: dict[int, list[str]], lookup: ItemLookup) -> dict[int, QuestionnaireItem]:
    texts = _extract_item_texts(item_headings)
    by_text = {column: item for column, text in texts.items() if (item := lookup.find_by_text(text))}
    by_id = {column: item for column, names in item_headings.items() if (item := lookup.find_by_id(names[0]))}
    by_number = {column: item for column, names in item_headings.items() if (item := lookup.find_by_name(names[0]))}
    # A survey tool's "Q1" can be the consent question, so numbers are used only if no text or id matches.
    return max(by_text, by_id, key=len) or by_number


def _parse_column_items(
    sheet: Sheet, header: Row, item_headings: dict[int, list[str]], rows: Sequence[Row], scale: AnswerScale | None
) -> dict[int, QuestionnaireItem]:
    """Return the items of the columns with the most common kind of answer, which excludes age and consent columns."""
    cells = {column: {row.get_cell(column) for row in rows} for column in item_headings}
    kinds = {
        column: {_classify_cell(cell, scale) for cell in cells[column] if not is_blank(cell)}
        for column in item_headings
    }
    counts = Counter(kind for column_kinds in kinds.values() for kind in sorted(filter(None, column_kinds)))
    most_common_kind = max(counts, key=lambda kind: counts[kind], default="")
    items: dict[int, QuestionnaireItem] = {}
    for column, text in _extract_item_texts(item_headings).items():
        is_statement = text.startswith("I ") and not any(kinds[column])
        if not (kinds[column] & {most_common_kind, ""} or is_statement or IPIP50_LOOKUP.find_by_text(text)):
            continue
        if is_id(text):
            raise sheet.build_error(header, f"Headings such as {text!r} are ids, not items. {_QUESTIONNAIRE_HINT}")
        try:
            items[column] = QuestionnaireItem.from_text(f"q{len(items) + 1}", text)
        except PersonaError as error:
            raise sheet.build_error(header, f"Column {column + 1}: {error}") from None
    return items
