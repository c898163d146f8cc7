"""Reads the visible sheets of an xlsx file."""

import warnings
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from persona_engine.errors import PersonaError

MAX_ROWS = 200_000
MAX_UNPACKED_MEGABYTES = 50
_MAX_CELLS = 5_000_000  # one cell in a distant column is small on disk, but openpyxl pads its entire row

type Sheets = dict[str, list[tuple[int, list[str]]]]


def read_workbook(path: Path, data: bytes) -> Sheets:
    """Return the numbered rows of each visible sheet in `data`, keyed by sheet name."""
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise PersonaError(f"{path} unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Keep only the rows that you need.")
        sheets = _read_sheets(path, data, data_only=False)
        formulas = [
            (name, number, cells, column)
            for name, rows in sheets.items()
            for number, cells in rows
            for column, cell in enumerate(cells)
            if cell.startswith("=")
        ]
        computed_sheets = _read_sheets(path, data, data_only=True) if formulas else {}
    except PersonaError:
        raise
    except Exception as error:  # openpyxl propagates any exception of its zip and XML readers
        raise PersonaError(f"{path} is not a readable xlsx file. Save it again as .xlsx, with no password.") from error
    for name, number, cells, column in formulas:
        computed_value = computed_sheets[name][number - 1][1][column]
        # An item that starts with "=" is stored as a formula with no value, or with an error such as #NAME?.
        if computed_value and not computed_value.startswith("#"):
            cells[column] = computed_value
    return sheets


def _read_sheets(path: Path, data: bytes, data_only: bool) -> Sheets:
    from openpyxl import load_workbook

    sheets: Sheets = {}
    cell_count = 0
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # warnings about styles and extensions, which are unused
        with closing(load_workbook(BytesIO(data), read_only=True, data_only=data_only)) as workbook:
            for sheet in (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # some programs write incorrect dimensions
                rows = sheets[sheet.title] = []
                for number, values in enumerate(sheet.values, start=1):
                    cell_count += len(values)
                    if number > MAX_ROWS or cell_count > _MAX_CELLS:
                        limits = f"{MAX_ROWS:,} rows or {_MAX_CELLS:,} cells"
                        raise PersonaError(f"{path} has over {limits}. Copy those that you need to a new file.")
                    rows.append((number, ["" if value is None else str(value) for value in values]))
    return sheets
