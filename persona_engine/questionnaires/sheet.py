"""Reads a text, CSV, TSV or xlsx file as rows of text, and escapes cells that a spreadsheet would evaluate."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from persona_engine.errors import PersonaError
from persona_engine.language.surveys.headings import count_heading_roles
from persona_engine.questionnaires.workbook import MAX_ROWS, read_workbook

MAX_MEGABYTES = 10
HEADER_SEARCH_ROWS = 30  # the number of leading rows that are searched for the header
COMMENT = re.compile(r"#+(?: |(?=[A-Z][a-z]+ )|$)")  # excludes "#3" and hashtags

_PLAIN_SUFFIXES = (".txt", ".text", ".md", "")
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"
_MAX_SAMPLED_CHARACTERS = 20_000  # per line
_CONTROL_REPLACEMENTS = dict.fromkeys([*range(32), *range(127, 160)], " ") | dict.fromkeys(
    map(ord, "\u200b\u2060\ufeff\u00ad")
)
# Existing leading apostrophes are escaped too, so that `unescape_formula` is an exact inverse.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


class Row(NamedTuple):
    number: int
    cells: list[str]

    def get_cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    source: str
    rows: list[Row]  # excludes empty rows and trailing empty cells
    is_plain_text: bool = False  # each line is one cell

    @property
    def header(self) -> Row | None:
        """The header row of a table with one item per row, or None."""
        best_row = max(self.rows[:HEADER_SEARCH_ROWS], key=lambda row: count_heading_roles(row.cells), default=None)
        return best_row if best_row and count_heading_roles(best_row.cells) else None

    def get_rows_below(self, header: Row) -> list[Row]:
        """Return the rows after `header`, excluding comments and the repeated headers of concatenated files."""
        rows = [row for row in self.rows if row.number > header.number and row.cells != header.cells]
        return [row for row in rows if not COMMENT.match(row.cells[0])]

    def build_error(self, row: Row | None, message: str) -> PersonaError:
        return PersonaError(f"{self.source}:{row.number}: {message}" if row else f"{self.source}: {message}")


def read_sheet(path: Path) -> Sheet:
    suffix = path.suffix.lower()
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        raise PersonaError(f"Cannot read {path}: {error.strerror}. Check the name and its permissions.") from error
    if suffix not in (*_PLAIN_SUFFIXES, ".csv", ".tsv", ".tab", ".xlsx", ".xlsm"):
        raise PersonaError(f"{path}: {suffix} files cannot be read. Save it as .csv, .tsv, .xlsx or .txt.")
    if len(data) > MAX_MEGABYTES * 2**20:
        raise PersonaError(f"{path} is over {MAX_MEGABYTES} MB. Keep only the rows that you need.")
    sheet = _parse_workbook(path, data) if suffix.startswith(".xls") else _parse_text(path, data)
    if not sheet.rows:
        raise sheet.build_error(None, "The file is empty. Write one item per line.")
    return sheet


def clean_cell(cell: str) -> str:
    return " ".join((cell if cell.isprintable() else cell.translate(_CONTROL_REPLACEMENTS)).split())


def _build_rows(numbered_cells: list[tuple[int, list[str]]]) -> list[Row]:
    rows = [Row(number, [clean_cell(cell) for cell in cells]) for number, cells in numbered_cells]
    for row in rows:
        while row.cells and not row.cells[-1]:
            row.cells.pop()
    return [row for row in rows if row.cells]


def _parse_workbook(path: Path, data: bytes) -> Sheet:
    sheets = {name: Sheet(f"{path} [{name}]", _build_rows(rows)) for name, rows in read_workbook(path, data).items()}
    nonempty_sheets = {name: sheet for name, sheet in sheets.items() if sheet.rows}
    names_with_header = [name for name, sheet in nonempty_sheets.items() if sheet.header]
    wide_names = [name for name, sheet in nonempty_sheets.items() if any(len(row.cells) > 2 for row in sheet.rows)]
    names = names_with_header or wide_names or list(nonempty_sheets)
    if len(names) > 1:
        raise PersonaError(f"{path} has several candidate sheets: {', '.join(names)}. Save one as its own file.")
    return sheets[names[0]] if names else Sheet(str(path), [])


def _parse_text(path: Path, data: bytes) -> Sheet:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise PersonaError(f'{path} is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8") or as .xlsx.')
    lines = list(islice(io.StringIO(text, newline=None), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise PersonaError(f"{path} has over {MAX_ROWS:,} lines. Keep only the rows that you need.")
    first_lines = list(islice(filter(str.strip, lines), HEADER_SEARCH_ROWS))
    is_plain_text = path.suffix.lower() in _PLAIN_SUFFIXES
    delimiter = _detect_delimiter(first_lines, is_plain_text)
    if is_plain_text and delimiter == _NO_DELIMITER:
        return Sheet(
            str(path), _build_rows([(number, [line]) for number, line in enumerate(lines, 1)]), is_plain_text=True
        )
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    numbered_cells, start = [], 1
    try:
        for cells in reader:
            numbered_cells.append((start, [unescape_formula(cell) for cell in cells]))
            start = reader.line_num + 1
    except csv.Error as error:
        remedy = "Enclose a cell that contains quotation marks in quotation marks, and double the inner ones."
        raise PersonaError(f"{path}:{start}: This row cannot be parsed ({error}). {remedy}") from error
    return Sheet(str(path), _build_rows(numbered_cells))


def _detect_delimiter(first_lines: list[str], is_plain_text: bool) -> str:
    """Select the delimiter by the recognized headings, then by the consistency of row widths.

    `csv.Sniffer` fails on title rows and on commas in sentences.
    """
    ranks = {}
    has_lone_heading = any(count_heading_roles([line]) and not set(line) & set(_DELIMITERS) for line in first_lines[:3])
    for delimiter in _DELIMITERS:
        rows = [
            next(csv.reader([line[:_MAX_SAMPLED_CHARACTERS]], delimiter=delimiter, skipinitialspace=True))
            for line in first_lines
        ]
        header = max(rows, key=lambda cells: (count_heading_roles(cells), len(cells)), default=[])
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        width, row_count = max(widths.items(), key=lambda pair: pair[0] * pair[1], default=(0, 0))
        if count_heading_roles(header):
            if len(header) > 1:
                ranks[delimiter] = (count_heading_roles(header), width * row_count)
        elif (
            row_count
            and not has_lone_heading
            and (not is_plain_text or (delimiter != "|" and width > 4 and row_count > len(rows) / 2))
        ):
            ranks[delimiter] = (0, width * row_count)
    return max(ranks, key=lambda delimiter: ranks[delimiter], default=_NO_DELIMITER)


def escape_formula(cell: str) -> str:
    """Return `cell` with a leading apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
